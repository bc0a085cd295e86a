//! Samples from the search trees of Tabiya's own games. These are the positions that the network will meet, and its
//! own errors lead the search to them.

use std::collections::HashSet;

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::Student;
use tabiya_rules::Position;

use super::self_play;
use crate::data::{Sample, is_quiet};

/// Neighbours in a tree are much alike, so at most one in so many is kept.
const THINNING: f32 = 10.0;
/// A position with this score, in the search's units, is half as likely to be kept as a level one.
const LOPSIDED: f32 = 700.0;
/// Of the positions with a capture pending, one in so many counts.
const UNSETTLED_SHARE: u32 = 3;

/// Plays a game, and adds positions from its trees to `samples`, without their scores. Returns the trees' roots.
pub fn play(
    start: Position,
    student: &mut Student,
    rng: &mut Rng,
    samples: &mut Vec<Sample>,
) -> Result<Vec<Position>> {
    let mut roots = Vec::new();
    let mut seen = HashSet::new();
    let mut chooser = rng.fork();
    self_play::play(start, student, rng, |game, findings| {
        roots.push(game.position().clone());
        for (position, score) in &findings.evaluated {
            let odds = THINNING * (1.0 + (*score as f32 / LOPSIDED).powi(2));
            let is_kept = chooser.f32() * odds < 1.0
                && (chooser.u32(0..UNSETTLED_SHARE) == 0 || is_quiet(position))
                && !position.in_check()
                && seen.insert(position.key());
            if is_kept {
                samples.push(Sample::new(position, 0));
            }
        }
    })?;
    Ok(roots)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_samples_come_from_the_trees_and_each_only_once() {
        let mut student = self_play::student().unwrap();
        let mut most = 0;
        for seed in 1..=6 {
            let mut samples = Vec::new();
            play(Position::start(), &mut student, &mut Rng::with_seed(seed), &mut samples).unwrap();
            let boards: HashSet<_> = samples.iter().map(bytemuck::bytes_of).collect();
            // Two positions can differ only in their rights, or be each other with the colours changed.
            assert!(boards.len() * 100 >= samples.len() * 98);
            most = most.max(samples.len());
        }
        // No game has as many plies.
        assert!(most > 300, "{most}");
    }
}
