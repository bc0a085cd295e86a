//! Labelling through UCI: any engine can teach, at any depth, but each search takes a round trip.

mod game;
mod teacher;

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::Student;

use super::{Block, Labeller, openings};
use teacher::Teacher;

pub struct Players {
    teacher: Teacher,
    student: Student,
}

impl Players {
    pub fn start(program: &Path, lines: usize, depth: u32) -> Result<Self> {
        let teacher = Teacher::start(program, lines, depth)?;
        Ok(Self { teacher, student: Student::new().map_err(anyhow::Error::msg)? })
    }
}

impl Labeller for Players {
    fn label(&mut self, rng: &mut Rng, size: usize) -> Result<Block> {
        self.student.forget();
        self.teacher.forget()?;
        Block::of_games(size, |samples| game::play(openings::random_start(rng), self, rng, samples))
    }
}
