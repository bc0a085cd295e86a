//! Labelling without a round trip: the teacher's network file is evaluated in this process.

mod evaluator;
mod library;
mod mirror;
mod network;
mod policy;
mod self_play;
mod traits;
mod trees;
mod walks;

use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::Student;
use tabiya_rules::Position;

use super::{Block, Labeller, openings};
use crate::data::Sample;
pub use library::LAST_PLY;
use library::Library;
pub use network::TeacherNetwork;
use policy::Policy;
use walks::{BRANCH, Gait, LONG};

/// Tabiya's games from which the policy learns. They take about half a minute of one core.
const GAMES_WATCHED: u64 = 1500;
/// The moves of real games from which it also learns.
const MOVES_STUDIED: usize = 500_000;
/// The share of the walks' samples that are a few moves away from a real game.
const BRANCHES_PERCENT: usize = 35;
/// The share of the games that start in a real one. The others bring what people seldom play.
const REAL_STARTS_PERCENT: u32 = 50;
/// About this much of what Tabiya's games give comes from their searches, and the rest from the walks that branch off.
const SEARCHED_PERCENT: usize = 45;

/// What all threads that label have in common.
pub struct School {
    pub teacher: TeacherNetwork,
    pub policy: Policy,
    pub library: Library,
}

impl School {
    /// `games` are PGN files of real games, and may be none.
    pub fn open(teacher_network: &Path, games: &[PathBuf]) -> Result<Self> {
        let teacher = TeacherNetwork::load(teacher_network)?;
        let library = Library::read(games)?;
        let mut rng = Rng::with_seed(0);
        let mut examples = policy::tabiyas_choices(GAMES_WATCHED)?;
        examples.extend((0..MOVES_STUDIED).map_while(|_| library.draw(&mut rng)));
        Ok(Self { teacher, policy: Policy::fitted_to(examples), library })
    }

    fn real_position(&self, rng: &mut Rng) -> Option<Position> {
        self.library.draw(rng).map(|moment| moment.position)
    }

    /// Where a game starts: in a real one, or at a position that `invent` gives.
    fn start(&self, invent: fn(&mut Rng) -> Position, rng: &mut Rng) -> Position {
        let real = (rng.u32(0..100) < REAL_STARTS_PERCENT).then(|| self.real_position(rng));
        real.flatten().unwrap_or_else(|| invent(rng))
    }

    fn walk(&self, starts: Vec<Position>, gait: &Gait, rng: &mut Rng) -> Vec<Sample> {
        gait.walk(starts, &self.policy, &|samples| self.teacher.label(samples), rng)
    }

    pub(super) fn labeller(&self, from_trees: bool) -> Result<Box<dyn Labeller + '_>> {
        Ok(if from_trees {
            Box::new(Trees { school: self, student: self_play::student()? })
        } else {
            Box::new(self)
        })
    }
}

impl Labeller for &School {
    fn label(&mut self, rng: &mut Rng, size: usize) -> Result<Block> {
        let from_branches = if self.library.is_empty() { 0 } else { size * BRANCHES_PERCENT / 100 };
        let branches = BRANCH.walks_for(from_branches);
        let long_walks = LONG.walks_for(size - from_branches);
        let roots = (0..branches).map_while(|_| self.real_position(rng)).collect();
        let starts = (0..long_walks).map(|_| self.start(openings::random_start, rng)).collect();
        let samples = [self.walk(roots, &BRANCH, rng), self.walk(starts, &LONG, rng)].concat();
        Ok(Block { samples, games: (branches + long_walks) as u32 })
    }
}

/// Tabiya plays, and the teacher scores the positions in its trees, and on short walks from its games.
struct Trees<'a> {
    school: &'a School,
    student: Student,
}

impl Labeller for Trees<'_> {
    fn label(&mut self, rng: &mut Rng, size: usize) -> Result<Block> {
        self.student.forget();
        let school = self.school;
        let mut roots = Vec::new();
        let mut block = Block::of_games((size * SEARCHED_PERCENT).div_ceil(100), |samples| {
            let start = school.policy.vary(school.start(openings::random_opening, rng), rng);
            roots.extend(trees::play(start, &mut self.student, rng, samples)?);
            Ok(())
        })?;
        school.teacher.label(&mut block.samples);
        block.samples.extend(school.walk(roots, &BRANCH, rng));
        Ok(block)
    }
}
