//! One node of the search, as a list of steps.

use tabiya_rules::{Move, Position};

use super::move_loop::Outcome;
use super::node::{Evaluation, Kind, Node, Query, trusts_table};
use super::searcher::Searcher;
use super::{adjustment, extensions, pruning};
use crate::eval::endings;
use crate::params;
use crate::score::{Bound, MAX_PLY, Score};
use crate::search::order::threats::Threats;
use crate::search::watch::Searched;
use crate::table::Entry;
use crate::tablebase::Wdl;

impl Searcher<'_> {
    /// Fail-soft alpha-beta: a score outside the window is a bound on the true one.
    #[inline(always)]
    pub(crate) fn search<K: Kind>(&mut self, position: &Position, query: Query) -> Searched {
        if query.depth <= 0 {
            return self.quiesce::<K>(position, query.ply, query.alpha, query.beta);
        }
        let result = self.cpu.run(
            #[inline(always)]
            || self.search_node::<K>(position, query),
        );
        debug_assert!(
            result.iter().all(|&score| -Score::INFINITE < score && score < Score::INFINITE),
            "{position}"
        );
        result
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
        if let Some(score) = self.tablebase_cutoff(&node) {
            return Ok(score);
        }

        self.evaluate(&mut node);
        self.heuristics.after_evaluation(&node, self.stack.before(query.ply, 1));
        node.query.depth += extensions::in_hindsight(&node, self.stack.before(query.ply, 1));
        if let Some(score) = self.prune_node::<K>(&node)? {
            return Ok(score);
        }
        node.query.depth -= pruning::internal_iterative_reduction::<K>(&node);
        self.heuristics.histories.prefetch(position, self.stack.last_contexts(query.ply));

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
    pub(crate) fn enter<K: Kind>(
        &mut self,
        position: &Position,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Searched<Option<Score>> {
        debug_assert!(-Score::INFINITE <= alpha && alpha < beta && beta <= Score::INFINITE);
        debug_assert!(K::IS_PV || beta - alpha == 1);
        self.watch.check()?;
        if K::IS_PV {
            self.variations.clear(ply);
            self.selective_depth = self.selective_depth.max(ply);
        }
        if K::IS_ROOT {
            return Ok(None);
        }
        Ok(if let Some(score) = self.repetitions.verdict(position, ply) {
            Some(score)
        } else if endings::is_known_draw(position)
            || (beta <= Score::DRAW && self.repetitions.can_repeat(position, ply))
        {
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
    pub(crate) fn look_up<'p, K: Kind>(&mut self, position: &'p Position, mut query: Query) -> Node<'p> {
        query.depth = query.depth.min(MAX_PLY as i32);
        let entry = self.probe_table(position, query.ply);
        let stored_move = entry.and_then(|entry| entry.best_move);
        let was_pv = K::IS_PV || entry.is_some_and(|entry| entry.was_pv);
        self.stack[query.ply].was_pv = was_pv;
        self.stack[query.ply + 2].cutoffs = 0;
        let is_on_last_pv = K::IS_PV && self.stack.follows(&self.last_pv, query.ply);
        Node { position, query, entry, stored_move, was_pv, is_on_last_pv, eval: None, is_improving: false }
    }

    /// PV nodes take no cutoff, so that every line, and above all every mate, is whole.
    #[inline(always)]
    fn stored_cutoff<K: Kind>(&mut self, node: &Node) -> Option<Score> {
        let Query { depth, beta, is_cut, excluded, .. } = node.query;
        let (score, bound) = node.stored_result().filter(|_| !K::IS_PV && excluded.is_none())?;
        let fails_high = score >= beta;
        let is_usable = bound.settles(score, beta)
            && node.stored_depth() >= depth + i32::from(fails_high)
            && (is_cut == fails_high || depth > params::expected_cutoff_depth())
            && trusts_table(node.position);
        if is_usable
            && fails_high
            && let Some(mv) = node.stored_move.filter(|&mv| !node.position.is_noisy(mv))
        {
            let around = self.stack.surroundings(node.position, node.query.ply, &Threats::new(node.position));
            self.heuristics.after_stored_cutoff(node, &around, mv);
        }
        is_usable.then_some(score)
    }

    /// Tablebases assume a fresh clock, so they are asked only just after a capture or a pawn move.
    #[inline(always)]
    fn tablebase_cutoff(&mut self, node: &Node) -> Option<Score> {
        let Query { ply, depth, alpha, beta, excluded, .. } = node.query;
        let tablebases = self.tablebases?;
        if excluded.is_some() || node.position.halfmove_clock() > 0 {
            return None;
        }
        let (score, bound) = match tablebases.probe_in_tree(node.position, depth)? {
            Wdl::Win => (Score::tablebase_win_in(ply), Bound::Lower),
            Wdl::Draw => (Score::DRAW, Bound::Exact),
            Wdl::Loss => (-Score::tablebase_win_in(ply), Bound::Upper),
        };
        self.watch.count_tablebase_hit();
        // Only a window that looks for a mate has anything left to ask.
        let wants_mate =
            (bound == Bound::Lower && alpha >= score) || (bound == Bound::Upper && beta <= score);
        if wants_mate {
            return None;
        }
        self.store_in_table(
            node.position,
            ply,
            &node.entry_for(depth + params::tablebase_depth_bonus(), Some((score, bound)), None),
        );
        Some(score)
    }

    #[inline(always)]
    pub(crate) fn evaluate(&mut self, node: &mut Node) {
        let ply = node.query.ply;
        if !node.position.in_check() {
            let eval = self.evaluation(node.position, ply, node.entry);
            let earlier = self.stack.before(ply, 2).eval.or(self.stack.before(ply, 4).eval);
            node.is_improving = earlier.is_some_and(|earlier| eval.corrected > earlier);
            node.eval = Some(eval);
            if node.entry.is_none() {
                self.store_in_table(node.position, ply, &node.entry_for(-1, None, None));
            }
        }
        self.stack[ply].eval = node.eval.map(|eval| eval.corrected);
    }

    #[inline(always)]
    pub(crate) fn evaluation(&mut self, position: &Position, ply: usize, entry: Option<Entry>) -> Evaluation {
        let raw = match entry.and_then(|entry| entry.raw_eval) {
            Some(raw) => raw,
            None => self.raw_eval(position),
        };
        let (corrected, correction) = adjustment::corrected(
            position,
            raw,
            self.optimism,
            &self.heuristics.corrections,
            self.stack.last_moves(ply),
        );
        let refined = match entry.and_then(|entry| entry.result) {
            Some((score, bound)) if !score.is_decisive() && bound.settles(score, corrected) => score,
            _ => corrected,
        };
        Evaluation { raw, corrected, correction, refined }
    }

    #[inline(always)]
    fn conclude<K: Kind>(&mut self, node: &Node, score: Score, bound: Bound, best_move: Option<Move>) {
        let Query { ply, depth, is_cut, excluded, .. } = node.query;
        // With a move left out, the score is not that of the position.
        if excluded.is_some() {
            return;
        }
        let mut entry = node.entry_for(depth, Some((score, bound)), best_move);
        let parent = self.stack.before(ply, 1);
        if bound == Bound::Upper {
            // Where a fail-low was expected, it says nothing new about the parent's move.
            if K::IS_PV || is_cut {
                self.heuristics.after_fail_low(node, parent, score);
            }
            // The move that led here was good, so this position probably joins its parent's PV.
            entry.was_pv |= depth > params::inherited_pv_depth() && parent.was_pv;
        }
        self.heuristics.after_result(node, self.stack.last_moves(ply), score, bound, best_move);
        self.store_in_table(node.position, ply, &entry);
    }
}
