//! Labelling without a round trip: the teacher's network file is evaluated in this process.

mod evaluator;
mod game;
mod habits;
mod network;
mod trees;

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::Student;
use tabiya_rules::Position;

use super::{Labeller, openings};
use crate::data::Sample;
pub use evaluator::Evaluator;
use habits::Habits;
pub use network::TeacherNetwork;

/// The teacher's centipawns for the side to move.
type Teacher<'a> = &'a mut dyn FnMut(&Position) -> i32;

/// The teacher plays itself, one ply deep.
pub struct Sparring<'a> {
    teacher: Evaluator<'a>,
    habits: Habits,
}

impl<'a> Sparring<'a> {
    pub fn new(network: &'a TeacherNetwork) -> Self {
        Self { teacher: Evaluator::new(network), habits: Habits::new() }
    }
}

impl Labeller for Sparring<'_> {
    fn forget(&mut self) -> Result<()> {
        self.habits = Habits::new();
        Ok(())
    }

    fn play(&mut self, rng: &mut Rng, samples: &mut Vec<Sample>) -> Result<()> {
        let teacher = &mut |position: &_| self.teacher.centipawns(position);
        game::play(openings::random_start(rng), teacher, &mut self.habits, rng, samples);
        Ok(())
    }
}

/// Tabiya plays, and the teacher scores the positions in its search trees.
pub struct Tutor<'a> {
    teacher: Evaluator<'a>,
    student: Student,
}

impl<'a> Tutor<'a> {
    pub fn new(network: &'a TeacherNetwork) -> Result<Self> {
        Ok(Self { teacher: Evaluator::new(network), student: Student::new().map_err(anyhow::Error::msg)? })
    }
}

impl Labeller for Tutor<'_> {
    fn forget(&mut self) -> Result<()> {
        self.student.forget();
        Ok(())
    }

    fn play(&mut self, rng: &mut Rng, samples: &mut Vec<Sample>) -> Result<()> {
        let (start, teacher) =
            (openings::random_opening(rng), &mut |position: &_| self.teacher.centipawns(position));
        trees::play(start, &mut self.student, teacher, rng, samples)
    }
}
