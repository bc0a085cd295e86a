//! Two lines from one position, side by side. Each kind of reason is sought twice: in the line of the move played
//! against the mover, and in the best line against the opponent.

use tabiya_rules::{Color, Position, Square};

use super::reason::{Fact, Reason};
use crate::analysis::course::Course;
use crate::score::Score;

/// Beyond this a game is decided, and further centipawns mean nothing.
const DECIDED: i32 = 800;

#[derive(Clone, Copy)]
pub(super) struct Comparison<'a> {
    /// The line in which something befalls the victim.
    pub shown: &'a Course,
    /// The line in which it does not.
    pub other: &'a Course,
    pub victim: Color,
    /// Of the line shown, for the victim.
    pub score: Score,
    /// Of the other line, for the victim.
    pub other_score: Score,
}

/// A reason, with the centipawns that it stands for.
pub(super) struct Finding {
    pub reason: Reason,
    pub weight: i32,
}

impl Comparison<'_> {
    pub(super) fn reversed(self) -> Self {
        Self {
            shown: self.other,
            other: self.shown,
            victim: !self.victim,
            score: -self.other_score,
            other_score: -self.score,
        }
    }

    pub(super) fn start(&self) -> &Position {
        self.shown.start()
    }

    pub(super) fn is_missed(&self) -> bool {
        self.victim != self.shown.us
    }

    /// What the move cost, in centipawns.
    pub(super) fn cost(&self) -> i32 {
        centipawns(self.other_score) - centipawns(self.score)
    }

    /// A fact that holds after so many plies of the line shown.
    pub(super) fn finding(
        &self,
        fact: Fact,
        plies: usize,
        squares: impl IntoIterator<Item = Square>,
        weight: i32,
    ) -> Finding {
        let squares = squares.into_iter().collect();
        let line = self.shown.moves[..plies].to_vec();
        Finding { reason: Reason { fact, missed: self.is_missed(), squares, line }, weight }
    }
}

pub(super) fn centipawns(score: Score) -> i32 {
    score.centipawns_within(DECIDED)
}
