//! One node of the search, as a list of steps.

use std::sync::atomic::Ordering::Relaxed;

use tabiya_rules::{Move, Position};

use super::move_loop::Outcome;
use super::searcher::{Searched, Searcher};
use super::{extensions, pruning};
use crate::score::{Bound, MAX_PLY, Score};
use crate::table::Entry;
use crate::tablebase::Wdl;

/// From this halfmove clock on, a stored score may not know that the fifty-move rule is about to strike.
const LAST_CLOCK_FOR_CUTOFFS: u32 = 89;
/// A tablebase result is stored as if searched this much deeper.
const TABLEBASE_DEPTH_BONUS: i32 = 6;

/// The kind of a node, known at compile time so that the branches of the other kinds vanish.
pub(super) trait Kind {
    const IS_ROOT: bool = false;
    /// Whether the window may be open, and a best line is wanted.
    const IS_PV: bool = true;
}

pub(super) struct Root;
pub(super) struct Pv;
pub(super) struct NonPv;

impl Kind for Root {
    const IS_ROOT: bool = true;
}

impl Kind for Pv {}

impl Kind for NonPv {
    const IS_PV: bool = false;
}

/// What a node is asked to find out.
#[derive(Clone, Copy)]
pub(super) struct Query {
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
    pub(super) fn null_window(ply: usize, depth: i32, beta: Score, is_cut: bool) -> Self {
        Self { ply, depth, alpha: beta - 1, beta, is_cut, excluded: None }
    }
}

/// The static view of a position that is not in check.
#[derive(Clone, Copy)]
pub(super) struct Evaluation {
    pub raw: Score,
    pub corrected: Score,
    pub correction: i32,
    /// The corrected evaluation, or the stored score where its bound shows that to be closer.
    pub refined: Score,
}

/// The facts about a node, gathered once for all the heuristics.
pub(super) struct Node<'a> {
    pub position: &'a Position,
    pub query: Query,
    pub entry: Option<Entry>,
    pub stored_move: Option<Move>,
    /// Whether this is a PV node, or once was.
    pub was_pv: bool,
    pub eval: Option<Evaluation>,
    /// Whether the evaluation is above that of the mover's last turn.
    pub is_improving: bool,
}

impl Node<'_> {
    #[inline(always)]
    pub(super) fn stored_result(&self) -> Option<(Score, Bound)> {
        self.entry.and_then(|entry| entry.result)
    }

    #[inline(always)]
    pub(super) fn stored_depth(&self) -> i32 {
        self.entry.map_or(-1, |entry| entry.depth)
    }

    #[inline(always)]
    pub(super) fn entry_for(
        &self,
        depth: i32,
        result: Option<(Score, Bound)>,
        best_move: Option<Move>,
    ) -> Entry {
        Entry { best_move, result, raw_eval: self.eval.map(|eval| eval.raw), depth, was_pv: self.was_pv }
    }
}

impl Searcher<'_> {
    /// Fail-soft alpha-beta: a score outside the window is a bound on the true one.
    #[inline(always)]
    pub(super) fn search<K: Kind>(&mut self, position: &Position, query: Query) -> Searched {
        if query.depth <= 0 {
            return self.quiesce::<K>(position, query.ply, query.alpha, query.beta);
        }
        self.cpu.run(
            #[inline(always)]
            || self.search_node::<K>(position, query),
        )
    }

    #[inline(always)]
    fn search_node<K: Kind>(&mut self, position: &Position, query: Query) -> Searched {
        if let Some(score) = self.enter::<K>(position, query.ply, query.alpha, query.beta)? {
            return Ok(score);
        }
        let mut node = self.look_up::<K>(position, query);
        if let Some(score) = self.stored_cutoff::<K>(&node) {
            return Ok(score);
        }
        if let Some(score) = self.tablebase_cutoff::<K>(&node) {
            return Ok(score);
        }

        self.evaluate(&mut node);
        self.learn_from_eval_change(&node);
        node.query.depth += extensions::in_hindsight(&node, self.stack.before(query.ply, 1));
        if let Some(score) = self.prune_node::<K>(&node)? {
            return Ok(score);
        }
        node.query.depth -= pruning::for_being_unexplored::<K>(&node);

        match self.search_moves::<K>(&node)? {
            Outcome::Settled(score) => Ok(score),
            Outcome::Searched { score, bound, best_move } => {
                self.conclude::<K>(&node, score, bound, best_move);
                Ok(score)
            }
        }
    }

    /// Checks the limits, and scores the node if the rules or the window leave nothing to search.
    #[inline(always)]
    pub(super) fn enter<K: Kind>(
        &mut self,
        position: &Position,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Searched<Option<Score>> {
        self.check_limits()?;
        if K::IS_PV {
            self.variations.clear(ply);
            self.selective_depth = self.selective_depth.max(ply);
        }
        if K::IS_ROOT {
            return Ok(None);
        }
        Ok(if let Some(score) = self.path.verdict(position, ply) {
            Some(score)
        } else if beta <= Score::DRAW && self.path.can_repeat(position, ply) {
            Some(Score::DRAW)
        } else if alpha >= Score::mate_in(ply + 1) {
            Some(alpha)
        } else if beta <= Score::mated_in(ply) {
            Some(beta)
        } else {
            (ply >= MAX_PLY - 1)
                .then(|| if position.in_check() { Score::DRAW } else { self.raw_eval(position) })
        })
    }

    #[inline(always)]
    fn look_up<'p, K: Kind>(&mut self, position: &'p Position, mut query: Query) -> Node<'p> {
        query.depth = query.depth.min(MAX_PLY as i32);
        let entry = self.recall(position, query.ply);
        let stored_move =
            if K::IS_ROOT { self.root_moves.leader() } else { entry.and_then(|entry| entry.best_move) };
        let was_pv = K::IS_PV || entry.is_some_and(|entry| entry.was_pv);
        self.stack[query.ply].was_pv = was_pv;
        self.stack[query.ply + 2].cutoffs = 0;
        Node { position, query, entry, stored_move, was_pv, eval: None, is_improving: false }
    }

    /// PV nodes take no cutoff, so that every line, and above all every mate, is whole.
    #[inline(always)]
    fn stored_cutoff<K: Kind>(&mut self, node: &Node) -> Option<Score> {
        let Query { depth, beta, is_cut, excluded, .. } = node.query;
        let (score, bound) = node.stored_result().filter(|_| !K::IS_PV && excluded.is_none())?;
        let fails_high = score >= beta;
        let is_usable = bound.settles(score, beta)
            && node.stored_depth() >= depth + i32::from(fails_high)
            && (is_cut == fails_high || depth > 5)
            && node.position.halfmove_clock() <= LAST_CLOCK_FOR_CUTOFFS;
        if is_usable && fails_high {
            self.learn_from_stored_cutoff(node);
        }
        is_usable.then_some(score)
    }

    /// Tablebases assume a fresh clock, so they are asked only just after a capture or a pawn move.
    #[inline(always)]
    fn tablebase_cutoff<K: Kind>(&mut self, node: &Node) -> Option<Score> {
        let Query { ply, depth, alpha, beta, excluded, .. } = node.query;
        let tablebases = self.shared.tablebases_in_tree?;
        if K::IS_ROOT || excluded.is_some() || node.position.halfmove_clock() > 0 {
            return None;
        }
        let (score, bound) = match tablebases.probe_in_tree(node.position, depth)? {
            Wdl::Win => (Score::tablebase_win_in(ply), Bound::Lower),
            Wdl::Draw => (Score::DRAW, Bound::Exact),
            Wdl::Loss => (-Score::tablebase_win_in(ply), Bound::Upper),
        };
        self.shared.tablebase_hits.fetch_add(1, Relaxed);
        // Only a window that looks for a mate has anything left to ask.
        let wants_mate =
            (bound == Bound::Lower && alpha >= score) || (bound == Bound::Upper && beta <= score);
        if wants_mate {
            return None;
        }
        self.remember(
            node.position,
            ply,
            &node.entry_for(depth + TABLEBASE_DEPTH_BONUS, Some((score, bound)), None),
        );
        Some(score)
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &mut Node) {
        let ply = node.query.ply;
        if !node.position.in_check() {
            let eval = self.evaluation(node.position, ply, node.entry);
            let earlier = self.stack.before(ply, 2).eval.or(self.stack.before(ply, 4).eval);
            node.is_improving = earlier.is_some_and(|earlier| eval.corrected > earlier);
            node.eval = Some(eval);
            if node.entry.is_none() {
                self.remember(node.position, ply, &node.entry_for(-1, None, None));
            }
        }
        self.stack[ply].eval = node.eval.map(|eval| eval.corrected);
    }

    #[inline(always)]
    pub(super) fn evaluation(&mut self, position: &Position, ply: usize, entry: Option<Entry>) -> Evaluation {
        let raw = match entry.and_then(|entry| entry.raw_eval) {
            Some(raw) => raw,
            None => self.raw_eval(position),
        };
        let (corrected, correction) = self.corrected(position, ply, raw);
        let refined = match entry.and_then(|entry| entry.result) {
            Some((score, bound)) if !score.is_decisive() && bound.settles(score, corrected) => score,
            _ => corrected,
        };
        Evaluation { raw, corrected, correction, refined }
    }

    #[inline(always)]
    fn conclude<K: Kind>(&mut self, node: &Node, score: Score, bound: Bound, best_move: Option<Move>) {
        let Query { ply, depth, excluded, .. } = node.query;
        // With a move left out, the score is not that of the position.
        if excluded.is_some() || (K::IS_ROOT && !self.root_moves.is_on_first_line()) {
            return;
        }
        let mut entry = node.entry_for(depth, Some((score, bound)), best_move);
        if bound == Bound::Upper {
            self.learn_from_fail_low(node, score);
            // The move that led here was good, so this position probably joins its parent's PV.
            entry.was_pv |= depth > 3 && self.stack.before(ply, 1).was_pv;
        }
        self.learn_correction(node, score, bound, best_move);
        if !K::IS_ROOT || self.root_moves.has_every_move() {
            self.remember(node.position, ply, &entry);
        }
    }
}

/// Whether quiescence may cut off on a stored score.
#[inline(always)]
pub(super) fn trusts_table(position: &Position) -> bool {
    position.halfmove_clock() <= LAST_CLOCK_FOR_CUTOFFS
}
