//! Labelling without a round trip: the teacher's network file is evaluated in this process.

mod evaluator;
mod network;
mod policy;
mod traits;
mod trees;
mod walks;

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::Student;
use tabiya_rules::{Color, File, Square};

use super::{Block, Labeller};
use crate::knob;
pub use network::TeacherNetwork;
use policy::Policy;

/// What all threads that label have in common.
pub struct School {
    teacher: TeacherNetwork,
    policy: Policy,
}

impl School {
    pub fn open(teacher_network: &Path) -> Result<Self> {
        Ok(Self { teacher: TeacherNetwork::load(teacher_network)?, policy: Policy::imitating_tabiya()? })
    }

    pub(super) fn labeller(&self, from_trees: bool) -> Result<Box<dyn Labeller + '_>> {
        Ok(if from_trees { Box::new(Trees { school: self, student: student()? }) } else { Box::new(self) })
    }
}

fn student() -> Result<Student> {
    Student::new().map_err(anyhow::Error::msg)
}

/// XORed onto a square's index, to look from the viewer's back rank with its king on files e to h.
#[inline(always)]
fn flip(viewer: Color, king: Square) -> usize {
    56 * viewer.index() + if king.file() < File::E { 7 } else { 0 }
}

impl Labeller for &School {
    fn label(&mut self, rng: &mut Rng, size: usize) -> Result<Block> {
        Ok(walks::play(&self.policy, &|samples| self.teacher.label(samples), rng, size, &mut |_| {}))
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
        let mut block = if knob!("OFFWALKS", 0) > 0.0 {
            let mut roots = Vec::new();
            let mut pick = rng.fork();
            let teacher = &|samples: &mut [_]| self.school.teacher.label(samples);
            walks::play(&self.school.policy, teacher, rng, size / 2, &mut |position| {
                if pick.u8(..4) > 0 { roots.push(position.clone()) }
            });
            pick.shuffle(&mut roots);
            Block::of_games(size, |samples| {
                let game = tabiya_rules::Game::new(roots[rng.usize(..roots.len())].clone());
                let findings = self.student.search(&game, knob!("NODES", 150) as u64);
                trees::harvest(&findings, &mut Default::default(), rng, samples);
                Ok(())
            })?
        } else {
            Block::of_games(size, |samples| trees::play(&mut self.student, rng, samples))?
        };
        self.school.teacher.label(&mut block.samples);
        Ok(block)
    }
}
