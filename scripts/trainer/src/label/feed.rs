//! Labelling beside the training, so that no disk of data is needed.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anyhow::{Context, Result};
use fastrand::Rng;

use super::direct::School;
use crate::data::Sample;

const BLOCK: usize = 1_500_000;
/// How many blocks may be labelled ahead of their use.
const BACKLOG: usize = 1;

type Blocks = Receiver<Result<Vec<Sample>>>;

/// Blocks of fresh samples, from the teacher's games and from Tabiya's search trees.
pub struct Feed {
    sources: [Blocks; 2],
    trees_percent: u8,
    rng: Rng,
}

impl Feed {
    pub fn start(teacher: &Path, trees_percent: u8, seed: u64) -> Result<Self> {
        let network = Arc::new(School::open(teacher)?);
        let mut rng = Rng::with_seed(seed);
        let sources = [(false, 100 - trees_percent), (true, trees_percent)].map(|(from_trees, percent)| {
            let threads = (rayon::current_num_threads() * usize::from(percent)).div_ceil(100);
            let (sender, receiver) = sync_channel(BACKLOG);
            for _ in 0..threads {
                let sender = sender.clone();
                let network = network.clone();
                let rng = rng.fork();
                std::thread::spawn(move || {
                    label(&network, from_trees, rng, &sender).or_else(|error| sender.send(Err(error))).ok()
                });
            }
            receiver
        });
        Ok(Self { sources, trees_percent, rng })
    }

    pub fn next(&mut self) -> Result<Vec<Sample>> {
        let from_trees = self.rng.u8(0..100) < self.trees_percent;
        self.sources[usize::from(from_trees)].recv().context("labelling has stopped")?
    }
}

/// Labels until nobody listens.
fn label(
    network: &School,
    from_trees: bool,
    mut rng: Rng,
    sender: &SyncSender<Result<Vec<Sample>>>,
) -> Result<()> {
    let mut labeller = network.labeller(from_trees)?;
    while sender.send(Ok(labeller.label(&mut rng, BLOCK)?.samples)).is_ok() {}
    Ok(())
}
