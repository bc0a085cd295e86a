//! Labelling without a round trip: the teacher's network file is evaluated in this process.

mod evaluator;
mod mirror;
mod network;
mod policy;
mod self_play;
mod traits;
mod trees;
mod walks;

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::Student;

use super::{Block, Labeller};
pub use network::TeacherNetwork;
use policy::Policy;

/// The games from which the policy learns. They take about half a minute of one core.
const GAMES_WATCHED: u64 = 4000;

/// What all threads that label have in common.
pub struct School {
    teacher: TeacherNetwork,
    policy: Policy,
}

impl School {
    pub fn open(teacher_network: &Path) -> Result<Self> {
        Ok(Self {
            teacher: TeacherNetwork::load(teacher_network)?,
            policy: Policy::imitating_tabiya(GAMES_WATCHED)?,
        })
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

/// Tabiya searches, and the teacher scores the positions in its trees.
struct Trees<'a> {
    school: &'a School,
    student: Student,
}

impl Labeller for Trees<'_> {
    fn label(&mut self, rng: &mut Rng, size: usize) -> Result<Block> {
        self.student.forget();
        let mut block = Block::of_games(size, |samples| {
            let start = self.school.policy.opening(rng);
            trees::play(start, &mut self.student, rng, samples)
        })?;
        self.school.teacher.label(&mut block.samples);
        Ok(block)
    }
}
