//! A supply of samples that never runs dry: a window that mixes many games, from which batches are drawn.

use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::prefetch;

use crate::data::{self, Sample};
use crate::label::Feed;

/// How many draws ahead a sample is fetched.
const LOOK_AHEAD: usize = 16;

pub struct Stream {
    shards: Vec<PathBuf>,
    /// How many shards, from the front, the current pass over them has yet to read.
    unread: usize,
    /// Takes over when the shards have been read once. Without it, they are read again.
    feed: Option<Feed>,
    /// How often a sample from the feed is drawn.
    reuse: usize,
    window: Vec<Sample>,
    window_size: usize,
    rng: Rng,
}

impl Stream {
    pub fn new(
        mut shards: Vec<PathBuf>,
        feed: Option<Feed>,
        reuse: usize,
        window_size: usize,
        seed: u64,
    ) -> Self {
        let mut rng = Rng::with_seed(seed);
        rng.shuffle(&mut shards);
        Self { unread: shards.len(), shards, feed, reuse, window: Vec::new(), window_size, rng }
    }

    /// Fills the window, or the first games would be learnt by heart, but with no more than the run still `needs`.
    pub fn fill(&mut self, needs: usize) -> Result<()> {
        self.fill_to(self.window_size.min(needs))
    }

    fn fill_to(&mut self, size: usize) -> Result<()> {
        while self.window.len() < size {
            self.take_in()?;
        }
        Ok(())
    }

    /// Fills the window, and takes samples out of it.
    pub fn draw(&mut self, count: usize, needs: usize) -> Result<Vec<Sample>> {
        self.fill_to(self.window_size.min(needs).max(count))?;
        // Choosing the places first lets their cache misses overlap.
        let places: Vec<_> = (0..count).map(|taken| self.rng.usize(..self.window.len() - taken)).collect();
        let take = |(index, &place): (usize, &usize)| {
            places.get(index + LOOK_AHEAD).into_iter().for_each(|&ahead| prefetch(&self.window[ahead]));
            self.window.swap_remove(place)
        };
        Ok(places.iter().enumerate().map(take).collect())
    }

    fn take_in(&mut self) -> Result<()> {
        if let Some(feed) = self.feed.as_mut().filter(|_| self.unread == 0) {
            self.window.extend(feed.next()?.repeat(self.reuse));
            return Ok(());
        }
        self.unread = self.unread.checked_sub(1).unwrap_or(self.shards.len() - 1);
        data::read_shard(&self.shards[self.unread], &mut self.window)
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
        let mut stream = Stream::new(data::list_shards(folder.path()).unwrap(), None, 1, 40, 0);
        let mut counts = [0; 60];
        for _ in 0..600 {
            let batch = stream.draw(20, usize::MAX).unwrap();
            assert!(batch.iter().any(|sample| sample.centipawns / 10 != batch[0].centipawns / 10));
            batch.iter().for_each(|sample| counts[sample.centipawns as usize] += 1);
        }
        assert_eq!(stream.window.len(), 40 - 20);
        assert!(counts.iter().all(|count| (195..=205).contains(count)), "{counts:?}");
    }
}
