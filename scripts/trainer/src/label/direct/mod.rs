//! Labelling without a round trip: the teacher's network file is evaluated in this process.

mod evaluator;
mod game;
mod network;

use anyhow::Result;
use fastrand::Rng;
use tabiya_rules::Position;

use super::Labeller;
use crate::data::Sample;
pub use evaluator::Evaluator;
pub use network::TeacherNetwork;

impl Labeller for Evaluator<'_> {
    fn play(&mut self, start: Position, rng: &mut Rng, samples: &mut Vec<Sample>) -> Result<()> {
        game::play(start, &mut |position| self.centipawns(position), rng, samples);
        Ok(())
    }
}
