//! Labelling without a round trip: the teacher's network file is evaluated in this process.

mod evaluator;
mod game;
mod habits;
mod network;
mod trees;

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::Student;
use tabiya_rules::{Color, File, Position};

use super::{Labeller, openings};
use crate::data::Sample;
pub use evaluator::Evaluator;
use habits::Habits;
pub use network::TeacherNetwork;

/// The teacher's centipawns for the side to move.
type Teacher<'a> = &'a mut dyn FnMut(&Position) -> i32;

pub(super) fn labeller(network: &TeacherNetwork, from_trees: bool) -> Result<Box<dyn Labeller + '_>> {
    let teacher = Evaluator::new(network);
    Ok(if from_trees {
        Box::new(Tutor { teacher, student: Student::new().map_err(anyhow::Error::msg)? })
    } else {
        Box::new(Sparring { teacher, habits: Habits::new() })
    })
}

/// XORed onto a square's index, to look from the viewer's back rank with its king on files e to h.
#[inline(always)]
fn flip(position: &Position, viewer: Color) -> usize {
    56 * viewer.index() + if position.king(viewer).file() < File::E { 7 } else { 0 }
}

/// The teacher plays itself, one ply deep.
struct Sparring<'a> {
    teacher: Evaluator<'a>,
    habits: Habits,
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
struct Tutor<'a> {
    teacher: Evaluator<'a>,
    student: Student,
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
