//! A supply of samples that never runs dry: a window of the latest ones, from which batches are drawn.

use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;

use crate::data::{self, Sample};
use crate::label::Feed;

pub struct Stream {
    shards: Vec<PathBuf>,
    /// How many shards, from the front, the current pass over them has yet to read.
    unread: usize,
    /// Takes over when the shards have been read once. Without it, they are read again.
    feed: Option<Feed>,
    /// How often a sample from the feed is drawn, on average.
    reuse: usize,
    window: Vec<Sample>,
    window_size: usize,
    /// The place of the oldest sample, once the window is full.
    oldest: usize,
    /// Draws left before more samples are due.
    credit: usize,
    rng: Rng,
}

impl Stream {
    pub fn new(
        mut shards: Vec<PathBuf>,
        feed: Option<Feed>,
        reuse: usize,
        window_size: usize,
        seed: u64,
    ) -> Result<Self> {
        let mut rng = Rng::with_seed(seed);
        rng.shuffle(&mut shards);
        let (unread, window) = (shards.len(), Vec::new());
        let mut stream = Self { shards, unread, feed, reuse, window, window_size, oldest: 0, credit: 0, rng };
        while stream.unread > 0 && stream.window.len() < window_size {
            stream.take_in()?;
        }
        stream.credit = 0;
        Ok(stream)
    }

    pub fn draw(&mut self, count: usize) -> Result<Vec<Sample>> {
        while self.credit < count {
            self.take_in()?;
        }
        self.credit -= count;
        Ok((0..count).map(|_| self.window[self.rng.usize(..self.window.len())]).collect())
    }

    fn take_in(&mut self) -> Result<()> {
        let mut new = Vec::new();
        if let Some(feed) = self.feed.as_mut().filter(|_| self.unread == 0) {
            new = feed.next()?;
            self.credit += self.reuse * new.len();
        } else {
            self.unread = self.unread.checked_sub(1).unwrap_or(self.shards.len() - 1);
            data::read_shard(&self.shards[self.unread], &mut new)?;
            self.credit += new.len();
        }
        for sample in new {
            if self.window.len() < self.window_size {
                self.window.push(sample);
            } else {
                self.window[self.oldest] = sample;
                self.oldest = (self.oldest + 1) % self.window_size;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tabiya_rules::Position;

    use super::*;

    #[test]
    fn a_small_window_mixes_the_shards_and_draws_on_all_alike() {
        let folder = tempfile::tempdir().unwrap();
        for shard in 0..6 {
            let samples: Vec<_> = (0..10).map(|n| Sample::new(&Position::start(), 10 * shard + n)).collect();
            data::write_shard(&data::shard_path(folder.path(), shard as u64), 1, &samples).unwrap();
        }
        let mut stream = Stream::new(data::list_shards(folder.path()).unwrap(), None, 1, 40, 0).unwrap();
        let mut counts = [0; 60];
        for _ in 0..600 {
            let batch = stream.draw(20).unwrap();
            assert!(batch.iter().any(|sample| sample.centipawns / 10 != batch[0].centipawns / 10));
            batch.iter().for_each(|sample| counts[sample.centipawns as usize] += 1);
        }
        assert_eq!(stream.window.len(), 40);
        assert!(counts.iter().all(|count| (140..260).contains(count)), "{counts:?}");
    }
}
