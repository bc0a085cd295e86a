//! The facts about a node and its moves, gathered once for all the heuristics.

use tabiya_rules::{Move, Position};

use crate::params;
use crate::score::{Bound, Score};
use crate::search::order::histories::{Histories, Played, Surroundings};
use crate::table::Entry;

/// The kind of a node, known at compile time so that the branches of the other kinds vanish.
pub(crate) trait Kind {
    const IS_ROOT: bool = false;
    /// Whether the window may be open, and a best line is wanted.
    const IS_PV: bool = true;
}

pub(crate) struct Root;
pub(crate) struct Pv;
pub(crate) struct NonPv;

impl Kind for Root {
    const IS_ROOT: bool = true;
}

impl Kind for Pv {}

impl Kind for NonPv {
    const IS_PV: bool = false;
}

/// What a node is asked to find out.
#[derive(Clone, Copy)]
pub(crate) struct Query {
    pub ply: usize,
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    /// Whether the node is expected to fail high.
    pub is_cut: bool,
    /// The move to leave out, when testing whether it is singular.
    pub excluded: Option<Move>,
}

impl Query {
    /// Whether the position at `ply` reaches `beta`.
    #[inline(always)]
    pub(crate) fn null_window(ply: usize, depth: i32, beta: Score, is_cut: bool) -> Self {
        Self { ply, depth, alpha: beta - 1, beta, is_cut, excluded: None }
    }
}

/// The static view of a position that is not in check.
#[derive(Clone, Copy)]
pub(crate) struct Evaluation {
    pub raw: Score,
    pub corrected: Score,
    pub correction: i32,
    /// The corrected evaluation, or the stored score where its bound shows that to be closer.
    pub refined: Score,
}

pub(crate) struct Node<'a> {
    pub position: &'a Position,
    pub query: Query,
    pub entry: Option<Entry>,
    pub stored_move: Option<Move>,
    /// Whether this is a PV node, or once was.
    pub was_pv: bool,
    /// Whether the moves from the root are the first of the last iteration's best line.
    pub is_on_last_pv: bool,
    pub eval: Option<Evaluation>,
    /// Whether the evaluation is above that of the mover's last turn.
    pub is_improving: bool,
}

impl Node<'_> {
    #[inline(always)]
    pub(crate) fn stored_result(&self) -> Option<(Score, Bound)> {
        self.entry.and_then(|entry| entry.result)
    }

    #[inline(always)]
    pub(crate) fn stored_depth(&self) -> i32 {
        self.entry.map_or(-1, |entry| entry.depth)
    }

    #[inline(always)]
    pub(crate) fn has_quiet_stored_move(&self) -> bool {
        self.stored_move.is_some_and(|mv| !self.position.is_noisy(mv))
    }

    #[inline(always)]
    pub(crate) fn entry_for(
        &self,
        depth: i32,
        result: Option<(Score, Bound)>,
        best_move: Option<Move>,
    ) -> Entry {
        Entry { best_move, result, raw_eval: self.eval.map(|eval| eval.raw), depth, was_pv: self.was_pv }
    }
}

/// A move that is up for searching.
pub(crate) struct Candidate {
    pub played: Played,
    /// Its place in the order, from 1.
    pub number: i32,
    pub history: i32,
    pub loses_exchange: bool,
    /// Whether the opponent attacks its origin or its target.
    pub is_exposed: bool,
}

impl Candidate {
    #[inline(always)]
    pub(crate) fn new(
        position: &Position,
        histories: &Histories,
        around: &Surroundings,
        mv: Move,
        number: i32,
        loses_exchange: bool,
    ) -> Self {
        let played = Played::new(position, mv);
        let history = if played.is_noisy {
            histories.of_noisy(played)
        } else {
            histories.of_quiet(around, played.piece, mv)
        };
        let is_exposed = (around.threats & (mv.from().bitboard() | mv.to())).any();
        Self { played, number, history, loses_exchange, is_exposed }
    }
}

/// Whether a stored score may cut a search off.
#[inline(always)]
pub(super) fn trusts_table(position: &Position) -> bool {
    position.halfmove_clock() <= params::last_clock_for_cutoffs() as u32
}
