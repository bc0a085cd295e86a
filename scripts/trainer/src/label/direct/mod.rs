//! Labelling without a round trip: the teacher's network file is evaluated in this process.

mod evaluator;
mod mirror;
mod network;
mod policy;
mod repertoire;
mod self_play;
mod traits;
mod trees;
mod walks;

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::Student;
use tabiya_rules::Position;

use super::{Block, Labeller, openings};
use crate::data::Sample;
pub use network::TeacherNetwork;
use policy::Policy;

/// The games from which the policy learns. They take about half a minute of one core.
const GAMES_WATCHED: u64 = 2000;
/// Enough for the longest line of the repertoire.
const REPERTOIRE_STEPS: usize = 30;
/// Of the games that Tabiya plays.
const NAMED_OPENINGS_PERCENT: u32 = 50;
/// About this much of what such games give comes from their searches, and the rest from the walks that branch off.
const SEARCHED_PERCENT: usize = 45;

/// What all threads that label have in common.
pub struct School {
    teacher: TeacherNetwork,
    policy: Policy,
    repertoire: Vec<Position>,
}

impl School {
    pub fn open(teacher_network: &Path) -> Result<Self> {
        Ok(Self {
            teacher: TeacherNetwork::load(teacher_network)?,
            policy: Policy::imitating_tabiya(GAMES_WATCHED)?,
            repertoire: repertoire::named_positions(REPERTOIRE_STEPS),
        })
    }

    /// Where one of Tabiya's games starts.
    fn opening(&self, rng: &mut Rng) -> Position {
        let named = rng.choice(&self.repertoire).filter(|_| rng.u32(0..100) < NAMED_OPENINGS_PERCENT);
        let start = named.cloned().unwrap_or_else(|| openings::random_opening(rng));
        self.policy.vary(start, rng)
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
        Ok(walks::play(&self.policy, &|samples| self.teacher.label(samples), rng, size))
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
            roots.extend(trees::play(school.opening(rng), &mut self.student, rng, samples)?);
            Ok(())
        })?;
        let teacher = |samples: &mut [Sample]| school.teacher.label(samples);
        teacher(&mut block.samples);
        block.samples.extend(walks::branch_off(roots, &school.policy, &teacher, rng));
        Ok(block)
    }
}
