//! Labelling: a teacher engine plays quick games, and every line that it scores becomes a sample.

mod game;
mod openings;
mod teacher;

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result};
use fastrand::Rng;
use tabiya::training::Student;

use crate::{data, progress::Progress};
use game::Players;
use teacher::Teacher;

#[derive(clap::Args)]
pub struct Options {
    /// Folder for the shards. Those already there are kept, so a stopped run resumes.
    #[arg(long)]
    data: PathBuf,
    /// Number of shards that the folder should hold.
    #[arg(long, default_value_t = 400)]
    shards: u64,
    /// Positions in a shard.
    #[arg(long, default_value_t = 250_000)]
    shard_size: usize,
    /// The UCI engine that scores the positions. It needs the options MultiPV and UCI_Chess960.
    #[arg(long, default_value = "/usr/games/stockfish")]
    teacher: PathBuf,
    /// Lines that the teacher scores in each search.
    #[arg(long, default_value_t = 12)]
    lines: usize,
    /// Depth of each search.
    #[arg(long, default_value_t = 1)]
    depth: u32,
    /// Teacher processes. One more than there are cores fills the gaps between searches.
    #[arg(long, default_value_t = 3)]
    jobs: usize,
}

pub fn run(options: &Options) -> Result<()> {
    std::fs::create_dir_all(&options.data)
        .with_context(|| format!("cannot create {}", options.data.display()))?;
    let missing: Vec<_> =
        (0..options.shards).filter(|&n| !data::shard_path(&options.data, n).exists()).collect();
    let size = options.shard_size as u64;
    let progress = Progress::new((options.shards - missing.len() as u64) * size, options.shards * size);
    let queue = Mutex::new(missing.into_iter());
    let next_shard = || queue.lock().expect("no worker panics with the lock").next();
    let work = || -> Result<()> {
        let teacher = Teacher::start(&options.teacher, options.lines, options.depth)?;
        let mut players = Players { teacher, student: Student::new().map_err(anyhow::Error::msg)? };
        while let Some(number) = next_shard() {
            label_shard(options, number, &mut players, &progress)?;
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..options.jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("workers do not panic"))
    })
}

/// A shard depends only on its number, which seeds its games.
fn label_shard(options: &Options, number: u64, players: &mut Players, progress: &Progress) -> Result<()> {
    let mut rng = Rng::with_seed(number);
    let (mut samples, mut games) = (Vec::new(), 0);
    players.teacher.forget()?;
    players.student.forget();
    while samples.len() < options.shard_size {
        let before = samples.len();
        game::play(openings::random_start(&mut rng), players, &mut rng, &mut samples)?;
        games += u32::from(samples.len() > before);
        progress.advance((samples.len() - before) as u64);
    }
    data::write_shard(&data::shard_path(&options.data, number), games, &samples)?;
    progress.note(&format!("shard {number} has {games} games"));
    Ok(())
}
