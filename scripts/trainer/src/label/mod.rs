//! Labelling: a teacher engine plays quick games, and every position that it scores becomes a sample.

mod direct;
mod feed;
pub mod openings;
mod uci;

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result};
use fastrand::Rng;
use tabiya_rules::Position;

use crate::data::{self, Sample};
use crate::progress::Progress;
pub use direct::{LAST_PLY, School, TeacherNetwork};
pub use feed::Feed;

const DEFAULT_TEACHER: &str = "/usr/games/stockfish";
const STALLED_PLIES: u32 = 30;

trait Labeller {
    /// Plays whole games for about `size` samples. They depend on nothing but `rng`.
    fn label(&mut self, rng: &mut Rng, size: usize) -> Result<Block>;
}

/// The samples of some games.
#[derive(Default)]
struct Block {
    samples: Vec<Sample>,
    games: u32,
}

impl Block {
    /// Has `play` add the samples of one game after another.
    fn of_games(size: usize, mut play: impl FnMut(&mut Vec<Sample>) -> Result<()>) -> Result<Self> {
        let mut block = Self::default();
        while block.samples.len() < size {
            let before = block.samples.len();
            play(&mut block.samples)?;
            block.games += u32::from(block.samples.len() > before);
        }
        Ok(block)
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// Folder for the shards. Those already there are kept, so a stopped run resumes.
    #[arg(long)]
    data: PathBuf,
    /// Number of shards that the folder should hold.
    #[arg(long, default_value_t = 400)]
    shards: u64,
    /// The number of the first shard. A shard's number seeds its games, so new numbers give new games.
    #[arg(long, default_value_t = 0)]
    first_shard: u32,
    /// About how many positions a shard has. With --teacher-network, larger ones are labelled faster.
    #[arg(long, default_value_t = 250_000)]
    shard_size: usize,
    /// The UCI engine that scores the positions. It needs the options MultiPV and UCI_Chess960.
    #[arg(long, default_value = DEFAULT_TEACHER)]
    teacher: PathBuf,
    /// Label with the big network of Stockfish 17.1, or the network of 15.1, which is far quicker than UCI.
    #[arg(long, conflicts_with_all = ["teacher", "lines", "depth"])]
    teacher_network: Option<PathBuf>,
    /// PGN files of real games, near whose positions most of the labelled ones then lie.
    #[arg(long, num_args = 1.., requires = "teacher_network")]
    games: Vec<PathBuf>,
    /// Let Tabiya play, and label the positions that its search evaluates, and short walks from its games.
    #[arg(long, requires = "teacher_network")]
    trees: bool,
    /// Lines that the teacher scores in each search.
    #[arg(long, default_value_t = 12)]
    lines: usize,
    /// Depth of each search.
    #[arg(long, default_value_t = 1)]
    depth: u32,
    /// Games played at once. With UCI, one more than there are cores fills the gaps between searches.
    #[arg(long, default_value_t = 3)]
    jobs: usize,
}

pub fn run(options: &Options) -> Result<()> {
    std::fs::create_dir_all(&options.data)
        .with_context(|| format!("cannot create {}", options.data.display()))?;
    let numbers = (0..options.shards).map(|n| n + u64::from(options.first_shard));
    let missing: Vec<_> = numbers.filter(|&n| !data::shard_path(&options.data, n).exists()).collect();
    let size = options.shard_size as u64;
    let progress = Progress::new((options.shards - missing.len() as u64) * size, options.shards * size);
    let queue = Mutex::new(missing.into_iter());
    let next_shard = || queue.lock().expect("no worker panics with the lock").next();
    let school = options
        .teacher_network
        .as_deref()
        .map(|teacher| School::open(teacher, &options.games))
        .transpose()?;
    let work = || -> Result<()> {
        let mut labeller: Box<dyn Labeller> = match &school {
            Some(school) => school.labeller(options.trees)?,
            None => Box::new(uci::Players::start(&options.teacher, options.lines, options.depth)?),
        };
        while let Some(number) = next_shard() {
            let Block { samples, games } = labeller.label(&mut Rng::with_seed(number), options.shard_size)?;
            data::write_shard(&data::shard_path(&options.data, number), games, &samples)?;
            progress.advance(size);
            progress.note(&format!("shard {number} has {games} games"));
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..options.jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("workers do not panic"))
    })
}

fn is_over(position: &Position) -> bool {
    position.halfmove_clock() >= STALLED_PLIES
        || position.has_insufficient_material()
        || !position.has_legal_move()
}
