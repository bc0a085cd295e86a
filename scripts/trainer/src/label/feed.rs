//! Labelling beside the training, so that no disk of data is needed.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};

use anyhow::{Context, Result};
use fastrand::Rng;

use super::direct::{Evaluator, TeacherNetwork, Tutor};
use super::{Labeller, play_games};
use crate::data::Sample;

const BLOCK: usize = 100_000;
/// How many blocks a thread may label ahead of their use.
const BACKLOG: usize = 16;
/// The held-out games are the same in every run, so that losses can be compared.
const HELD_OUT_SEED: u64 = u64::MAX;
const HELD_OUT_SIZE: usize = 300_000;

/// Blocks of fresh samples from two threads: one plays the teacher's games, and one searches Tabiya's trees.
pub struct Feed {
    sources: [Receiver<Result<Vec<Sample>>>; 2],
    trees_percent: u8,
    rng: Rng,
}

impl Feed {
    /// Also adds a set of the teacher's games to `held_out`.
    pub fn start(
        teacher: &Path,
        trees_percent: u8,
        seed: u64,
        held_out: &mut Vec<Vec<Sample>>,
    ) -> Result<Self> {
        let (network, mut rng) = (Arc::new(TeacherNetwork::load(teacher)?), Rng::with_seed(seed));
        held_out.push(play_games(&mut Evaluator::new(&network), HELD_OUT_SEED, HELD_OUT_SIZE)?.0);
        let sources = [false, true].map(|from_trees| {
            let ((sender, receiver), network, mut rng) = (sync_channel(BACKLOG), network.clone(), rng.fork());
            std::thread::spawn(move || {
                let mut send_all = |labeller: &mut dyn Labeller| {
                    while sender
                        .send(play_games(labeller, rng.u64(..), BLOCK).map(|(samples, _)| samples))
                        .is_ok()
                    {}
                };
                if !from_trees {
                    send_all(&mut Evaluator::new(&network));
                } else if let Ok(mut tutor) = Tutor::new(&network) {
                    send_all(&mut tutor);
                }
            });
            receiver
        });
        Ok(Self { sources, trees_percent, rng })
    }

    pub fn next(&mut self) -> Result<Vec<Sample>> {
        let from_trees = self.rng.u8(0..100) < self.trees_percent;
        self.sources[usize::from(from_trees)].recv().context("labelling has stopped")?
    }
}
