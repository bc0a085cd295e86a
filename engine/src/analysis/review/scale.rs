//! The scale on which moves are judged: points of a person's winning chances, out of 100. The curve and the
//! thresholds of the marks are close to Lichess's, so that players find the verdicts they are used to.

use serde::{Deserialize, Serialize};

use crate::score::Score;

/// Engines convert an edge far more surely than people, so their own curve would call every slip a blunder.
const CHANCES_PER_CENTIPAWN: f64 = 0.004;
/// The least loss for each mark.
const MARK_LOSSES: [f64; 3] = [5.0, 10.0, 15.0];
/// The loss at which a move's accuracy has fallen to 1/e.
pub(super) const ACCURACY_SCALE: f64 = 20.0;
/// A search's noise could carry such a loss across the threshold of a mark. A greater one is in doubt too, since
/// only the move that was played has been judged with hindsight: the better one may have a hidden flaw.
pub(super) const DOUBTFUL_LOSS: f64 = 3.5;
/// Two moves that are nearer than this are equally good.
pub(super) const NOISE: f64 = 3.0;
/// The lead over every other move that makes one the only move.
pub(super) const CLEAR_LEAD: f64 = 12.0;
/// With less, a side is in trouble: it should claim any draw, and its best move saves nothing.
pub(super) const HOLDING: f64 = 40.0;
/// With more, a side wins anyway.
pub(in crate::analysis) const WINNING: f64 = 80.0;
/// A longer mate is no reproach to miss, in a move that is good otherwise.
pub(super) const LONGEST_MISSED_MATE: i32 = 7;

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mark {
    /// `?!`
    Inaccuracy,
    /// `?`
    Mistake,
    /// `??`
    Blunder,
}

impl Mark {
    /// The mark for giving away so many points of winning chances, if that deserves one.
    pub fn for_loss(loss: f64) -> Option<Self> {
        [Self::Inaccuracy, Self::Mistake, Self::Blunder]
            .into_iter()
            .rfind(|&mark| loss >= MARK_LOSSES[mark as usize])
    }
}

/// Winning chances, counting a draw as half.
pub(super) fn chances(score: Score) -> f64 {
    match score.centipawns() {
        Some(centipawns) => 100.0 / (1.0 + (-CHANCES_PER_CENTIPAWN * f64::from(centipawns)).exp()),
        None => 100.0 * f64::from(score.is_win()),
    }
}

/// By how many points one score is better than another.
pub(super) fn lead(score: Score, other: Score) -> f64 {
    chances(score) - chances(other)
}
