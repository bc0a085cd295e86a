//! Labelling beside the training, so that no disk of data is needed.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anyhow::{Context, Result};
use fastrand::Rng;

use super::direct::School;
use crate::data::Sample;

/// The teacher is quick only on the positions of many games at once.
const BLOCK: usize = 1_500_000;
/// How many blocks may be labelled ahead of their use.
const BACKLOG: usize = 1;

type Blocks = Receiver<Result<Vec<Sample>>>;

/// Blocks of fresh samples, from the policy's walks and from Tabiya's own games.
pub struct Feed {
    sources: [Blocks; 2],
    trees_percent: u8,
    /// The samples from each so far.
    taken: [u64; 2],
}

impl Feed {
    pub fn start(school: School, trees_percent: u8, seed: u64) -> Self {
        let school = Arc::new(school);
        let mut rng = Rng::with_seed(seed);
        let sources = [(false, 100 - trees_percent), (true, trees_percent)].map(|(from_trees, percent)| {
            let threads = if percent > 0 { rayon::current_num_threads() } else { 0 };
            let (sender, receiver) = sync_channel(BACKLOG);
            for _ in 0..threads {
                let sender = sender.clone();
                let school = school.clone();
                let rng = rng.fork();
                std::thread::spawn(move || {
                    label(&school, from_trees, rng, &sender).or_else(|error| sender.send(Err(error))).ok()
                });
            }
            receiver
        });
        Self { sources, trees_percent, taken: [0; 2] }
    }

    /// A block of whichever kind is behind its share.
    pub fn next(&mut self) -> Result<Vec<Sample>> {
        let [walks, trees] = self.taken;
        let wants_trees = 100 * trees < u64::from(self.trees_percent) * (walks + trees + 1);
        let block = self.sources[usize::from(wants_trees)].recv().context("labelling has stopped")??;
        self.taken[usize::from(wants_trees)] += block.len() as u64;
        Ok(block)
    }
}

/// Labels until nobody listens.
fn label(
    school: &School,
    from_trees: bool,
    mut rng: Rng,
    sender: &SyncSender<Result<Vec<Sample>>>,
) -> Result<()> {
    let mut labeller = school.labeller(from_trees)?;
    while sender.send(Ok(labeller.label(&mut rng, BLOCK)?.samples)).is_ok() {}
    Ok(())
}
