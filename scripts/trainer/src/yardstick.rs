//! The yardstick: quiet positions of real games, on which no network is trained. A network can fit the trainer's
//! own quick games ever better while it gets worse at these.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use tabiya_rules::Position;
use tabiya_rules::pgn::Record;

use crate::data::{self, Sample, is_quiet};
use crate::import::for_each_game;
use crate::label::TeacherNetwork;

/// A game's positions are much alike, so a long one must not count for too much.
const MOST_FROM_A_GAME: usize = 50;

/// The project's own yardstick, made as `docs/network.md` says.
pub fn samples() -> Vec<Sample> {
    bytemuck::pod_collect_to_vec(&include_bytes!("../yardstick.shard")[size_of::<data::Header>()..])
}

#[derive(clap::Args)]
pub struct Options {
    /// PGN files of games between strong players.
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The teacher's network file.
    #[arg(long)]
    teacher_network: PathBuf,
    /// The shard to write.
    #[arg(long)]
    output: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let teacher = TeacherNetwork::load(&options.teacher_network)?;
    let mut rng = Rng::with_seed(0);
    let mut seen = HashSet::new();
    let mut samples = Vec::new();
    let mut games = 0;
    for_each_game(&options.games, |record| {
        let unseen = quiet_positions(record).filter(|position| seen.insert(position.key()));
        let chosen = rng.choose_multiple(unseen, MOST_FROM_A_GAME);
        games += u32::from(!chosen.is_empty());
        samples.extend(chosen.iter().map(|position| Sample::new(position, 0)));
        Ok(())
    })?;
    ensure!(games > 0, "found no game with a quiet position");
    teacher.label(&mut samples);
    eprintln!("{} positions from {games} games", samples.len());
    data::write_shard(&options.output, games, &samples)
}

fn quiet_positions(record: &Record) -> impl Iterator<Item = Position> {
    let mut nodes = record.line.nodes.iter();
    std::iter::successors(Some(record.start.clone()), move |position| nodes.next()?.play(position))
        .filter(is_quiet)
}
