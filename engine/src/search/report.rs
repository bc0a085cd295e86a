//! What a search tells its caller.

use std::time::Duration;

use tabiya_rules::Move;

use crate::score::Score;

/// A legal line that stops where the game would end. With a mate score, it runs to the checkmate.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub score: Score,
    pub moves: Vec<Move>,
    /// The deepest ply reached.
    pub selective_depth: usize,
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub depth: i32,
    /// Best first, with different first moves. Without a legal move there is one line, with no moves.
    pub lines: Vec<Line>,
    pub nodes: u64,
    pub elapsed: Duration,
    pub table_per_mille: usize,
    pub tablebase_hits: u64,
}

impl Report {
    pub(crate) fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    pub(crate) fn score(&self) -> Score {
        self.lines.first().map_or(Score::DRAW, |line| line.score)
    }

    pub(crate) fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-4)) as u64
    }
}

/// Follows a search as it runs, on the thread that called it.
pub(crate) trait Observer {
    fn iteration(&mut self, _report: &Report) {}

    /// Called only once a search has run for some seconds. `number` counts from 1.
    fn root_move(&mut self, _depth: i32, _mv: Move, _number: i32) {}
}

impl Observer for () {}
