//! What a search tells its caller.

use std::time::Duration;

use tabiya_rules::Move;

use crate::eval::wdl::Chances;
use crate::score::Score;
use crate::tablebase::TablebaseVerdict;

/// A legal line that stops where the game would end. With a mate score, it runs to the checkmate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// For the side to move.
    pub score: Score,
    /// How that side's games would end.
    pub chances: Chances,
    /// What the endgame tables say, if the score rests on them.
    pub tablebase: Option<TablebaseVerdict>,
    /// The moves, from the position that was searched.
    pub moves: Vec<Move>,
    /// The deepest ply reached.
    pub selective_depth: usize,
    /// A search on a clock was stopped just as this line took the lead, so it is worth its score or more.
    pub is_lower_bound: bool,
}

impl Line {
    pub(crate) fn new(score: Score, moves: Vec<Move>, selective_depth: usize) -> Self {
        Self { score, chances: score.into(), tablebase: None, moves, selective_depth, is_lower_bound: false }
    }
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The last iteration that was finished, in plies.
    pub depth: u32,
    /// Best first, with different first moves. Without a legal move there is one line, with no moves. There is none
    /// if the search was stopped before it had a score.
    pub lines: Vec<Line>,
    /// The positions visited by all threads.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
    /// How many of a thousand slots of the hash table this search has filled.
    pub table_per_mille: usize,
    /// The positions found in tablebases.
    pub tablebase_hits: u64,
    /// Stands in for the best move while there is no line.
    pub(crate) unsearched_move: Option<Move>,
}

impl Report {
    /// The move to play, unless there is no legal one.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first().map_or(self.unsearched_move, |line| line.moves.first().copied())
    }

    /// The score of the best line, for the side to move, unless the search was stopped before it had one.
    pub fn score(&self) -> Option<Score> {
        self.lines.first().map(|line| line.score)
    }

    /// The speed of all threads together.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-4)) as u64
    }
}

/// News of work that is under way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Progress {
    /// An iteration has been finished.
    Iteration(Report),
    /// The search turns to a move. This comes only once it has run for some seconds.
    #[non_exhaustive]
    RootMove {
        /// The depth of the iteration.
        depth: u32,
        /// The move.
        mv: Move,
        /// Its place in the order, from 1.
        number: usize,
    },
    /// There has been no other news for a moment. The report has the counts and no lines.
    Tick(Report),
    /// The session cannot be saved, for this cause. The work goes on, and so do the attempts.
    SaveFailed(String),
    /// The session has been saved after all.
    SavedAgain,
    /// A review has judged one more move.
    #[non_exhaustive]
    Reviewed {
        /// The moves judged so far.
        done: usize,
        /// The moves of the game.
        total: usize,
        /// White's winning chances after this move, which is the `done`th from the end, out of 100.
        chances: f64,
        /// What the move seems to give away, in points. The verdict at the end may differ.
        loss: f64,
    },
    /// A proof turns to a first move.
    #[non_exhaustive]
    Proving {
        /// The length of the mate that is being tried.
        length: u32,
        /// The first moves already tried at that length.
        tried: usize,
    },
}
