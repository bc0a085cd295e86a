//! Reading more data than memory holds: a window of shards at a time, drawn at random and shuffled together.

use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;

use crate::data::{self, Sample};

pub struct Stream {
    shards: Vec<PathBuf>,
    /// How many shards, from the front, the current pass over the data has yet to read.
    unread: usize,
    window_size: usize,
    window: Vec<Sample>,
    rng: Rng,
}

impl Stream {
    pub fn new(shards: Vec<PathBuf>, window_size: usize, seed: u64) -> Self {
        Self { shards, unread: 0, window_size, window: Vec::new(), rng: Rng::with_seed(seed) }
    }

    /// Whole shards up to the window's size, or to the end of the pass, so that it holds none twice.
    pub fn next_window(&mut self) -> Result<&mut [Sample]> {
        self.window.clear();
        if self.unread == 0 {
            self.rng.shuffle(&mut self.shards);
            self.unread = self.shards.len();
        }
        while self.unread > 0 && self.window.len() < self.window_size {
            self.unread -= 1;
            data::read_shard(&self.shards[self.unread], &mut self.window)?;
        }
        self.rng.shuffle(&mut self.window);
        Ok(&mut self.window)
    }
}

#[cfg(test)]
mod tests {
    use tabiya_rules::Position;

    use super::*;

    #[test]
    fn a_pass_gives_each_sample_once_in_small_mixed_windows() {
        let folder = tempfile::tempdir().unwrap();
        for shard in 0..6 {
            let samples: Vec<_> = (0..10).map(|n| Sample::new(&Position::start(), 10 * shard + n)).collect();
            data::write_shard(&data::shard_path(folder.path(), shard as u64), 1, &samples).unwrap();
        }
        let mut stream = Stream::new(data::list_shards(folder.path()).unwrap(), 40, 0);
        for _pass in 0..2 {
            let mut labels = Vec::new();
            for size in [40, 20] {
                let window = stream.next_window().unwrap();
                assert_eq!(window.len(), size);
                assert!(
                    window[..10].iter().any(|sample| sample.centipawns / 10 != window[0].centipawns / 10)
                );
                labels.extend(window.iter().map(|sample| sample.centipawns));
            }
            labels.sort_unstable();
            assert!(labels.into_iter().eq(0..60));
        }
    }
}
