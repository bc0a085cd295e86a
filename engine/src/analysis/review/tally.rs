//! The figures of a set of moves.

use serde::{Deserialize, Serialize};

use super::judgement::Judgement;
use super::scale::{ACCURACY_SCALE, Mark};

/// No single move may drag the harmonic mean to nothing.
const LEAST_ACCURACY: f64 = 10.0;
/// A mate counts as this many centipawns, and no score as more.
const MOST_CENTIPAWNS: i32 = 1000;

/// The figures of some moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    moves: usize,
    marks: [usize; 3],
    accuracies: f64,
    reciprocals: f64,
    centipawns_lost: u64,
}

impl Tally {
    pub(in crate::analysis) fn add(&mut self, judgement: &Judgement) {
        if judgement.played.is_some() {
            let accuracy = (100.0 * (-judgement.loss / ACCURACY_SCALE).exp()).max(LEAST_ACCURACY);
            self.moves += 1;
            self.accuracies += accuracy;
            self.reciprocals += accuracy.recip();
            judgement.mark.into_iter().for_each(|mark| self.marks[mark as usize] += 1);
            if judgement.loss > 0.0 {
                let [before, after] = [judgement.score_before, judgement.score_after]
                    .map(|score| score.centipawns_within(MOST_CENTIPAWNS));
                self.centipawns_lost += u64::from(before.abs_diff(after));
            }
        }
    }

    pub(in crate::analysis) fn merge(&mut self, other: &Self) {
        self.moves += other.moves;
        self.marks = std::array::from_fn(|mark| self.marks[mark] + other.marks[mark]);
        self.accuracies += other.accuracies;
        self.reciprocals += other.reciprocals;
        self.centipawns_lost += other.centipawns_lost;
    }

    /// How many moves there are.
    pub fn moves(&self) -> usize {
        self.moves
    }

    /// How many of them have this mark.
    pub fn count(&self, mark: Mark) -> usize {
        self.marks[mark as usize]
    }

    /// In percent: the mean of the arithmetic and harmonic means of the moves' accuracies, so that one
    /// blunder is not lost among many easy moves.
    pub fn accuracy(&self) -> Option<f64> {
        let moves = self.moves as f64;
        (self.moves > 0).then(|| ((self.accuracies / moves + moves / self.reciprocals) * 5.0).round() / 10.0)
    }

    /// The average centipawn loss, with no score counted as more than ten pawns.
    pub fn centipawn_loss(&self) -> Option<u32> {
        (self.moves > 0).then(|| (self.centipawns_lost as f64 / self.moves as f64).round() as u32)
    }
}
