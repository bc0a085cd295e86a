//! Aspiration windows. Their width and their widening follow Stockfish's formulas.

use crate::params;
use crate::score::Score;
use crate::search::tree::Query;

/// A narrow window around the expected score, which widens until the score falls inside.
pub(super) struct Window {
    alpha: Score,
    beta: Score,
    width: i32,
    /// Plies taken off the next try, after fail-highs.
    depth_cut: i32,
}

impl Window {
    /// `calm` is the number of iterations in a row whose score has stayed inside the first window.
    pub(super) fn new(expected: Option<Score>, depth: i32, calm: i32) -> Self {
        let expected = expected.filter(|_| depth >= params::aspiration_depth());
        let size = expected.filter(|score| !score.is_decisive()).map_or(0, Score::units);
        let width = params::aspiration_width() + size * size / params::aspiration_score_divisor()
            - calm.min(params::aspiration_calm());
        let alpha = expected.map_or(-Score::INFINITE, |score| below(score, width));
        Self {
            alpha,
            beta: expected.map_or(Score::INFINITE, |score| above(score, width)),
            width,
            depth_cut: 0,
        }
    }

    pub(super) fn query(&self, depth: i32) -> Query {
        let Self { alpha, beta, .. } = *self;
        Query { ply: 0, depth: (depth - self.depth_cut).max(1), alpha, beta, is_cut: false, excluded: None }
    }

    /// Widens the window if `score` fell outside it, and says whether it did.
    pub(super) fn widen_for(&mut self, score: Score) -> bool {
        if score <= self.alpha {
            self.beta = self.beta.towards(self.alpha, params::aspiration_fail_low_percent());
            self.alpha = below(score, self.width);
            self.depth_cut = 0;
        } else if score >= self.beta {
            if !score.is_decisive() {
                self.alpha = self.alpha.max(below(self.beta, self.width));
            }
            self.beta = above(score, self.width);
            self.depth_cut = if score.is_decisive() {
                0
            } else {
                (self.depth_cut + 1).min(params::aspiration_depth_cut())
            };
        } else {
            return false;
        }
        let growth = 1 + self.width * params::aspiration_growth() / 100;
        self.width = (self.width + growth).min(2 * Score::INFINITE.units());
        true
    }
}

fn below(score: Score, width: i32) -> Score {
    (score - width).max(-Score::INFINITE)
}

fn above(score: Score, width: i32) -> Score {
    (score + width).min(Score::INFINITE)
}
