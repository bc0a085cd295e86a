//! Shallow searches that may spare a node its deep one: razoring, the null move, ProbCut and the singular test.

use super::extensions::{self, Grade, Singularity};
use super::node::{Evaluation, Kind, Node, NonPv, Query};
use super::searcher::Searcher;
use super::{pruning, reductions::PLY};
use crate::params;
use crate::score::{Bound, Score};
use crate::search::order::histories::{Continuation, Played};
use crate::search::order::move_picker::MovePicker;
use crate::search::watch::Searched;
use crate::table::key;

impl Searcher<'_> {
    /// A score for a node that is not worth searching. It is never a mate, since no whole line backs it.
    #[inline(always)]
    pub(crate) fn prune_node<K: Kind>(&mut self, node: &Node) -> Searched<Option<Score>> {
        let Query { beta, excluded, .. } = node.query;
        if K::IS_PV || excluded.is_some() || beta.is_decisive() {
            return Ok(None);
        }
        if let Some(score) = pruning::stored_probcut(node) {
            return Ok(Some(score));
        }
        let Some(eval) = node.eval else { return Ok(None) };
        if let Some(score) = self.razoring(node, eval)? {
            return Ok(Some(score));
        }
        if let Some(score) = pruning::reverse_futility(node, eval) {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(node, eval)? {
            return Ok(Some(score));
        }
        self.probcut(node, eval)
    }

    /// So far below alpha that only a capture could help, unless a quiet move has done so before.
    #[inline(always)]
    fn razoring(&mut self, node: &Node, eval: Evaluation) -> Searched<Option<Score>> {
        let Query { ply, depth, alpha, beta, .. } = node.query;
        let margin = params::razor_base() + params::razor_per_square_depth() * depth * depth;
        if eval.refined >= alpha - margin || node.has_quiet_stored_move() {
            return Ok(None);
        }
        Ok(Some(self.quiesce::<NonPv>(node.position, ply, alpha, beta)?).filter(|score| !score.is_decisive()))
    }

    /// So strong that even passing holds beta.
    #[inline(always)]
    fn null_move(&mut self, node: &Node, eval: Evaluation) -> Searched<Option<Score>> {
        let Query { ply, depth, beta, .. } = node.query;
        if !pruning::allows_null_move(node, eval, self.stack.before(ply, 1)) || ply < self.first_null_move_ply
        {
            return Ok(None);
        }
        let Some(child) = node.position.pass() else { return Ok(None) };
        self.table.prefetch(key::of(&child));
        let reduced = depth - pruning::null_move_reduction(node, eval);

        let frame = &mut self.stack[ply];
        frame.played = None;
        frame.context = Continuation::NONE;
        self.repetitions.push(&child, true);
        let score = -self.search::<NonPv>(&child, Query::null_window(ply + 1, reduced, -beta + 1, false))?;
        self.repetitions.pop();
        if score < beta {
            return Ok(None);
        }
        // A mate after a pass is no mate.
        let score = if score.is_win() { beta } else { score };
        if depth < params::null_move_verify_depth() || self.first_null_move_ply > 0 {
            return Ok(Some(score));
        }

        // A deep cutoff must also hold with real moves, or zugzwang would never be seen.
        self.first_null_move_ply =
            ply + 1 + (reduced.max(0) * params::null_move_verify_percent() / 100) as usize;
        let verified = self.search::<NonPv>(node.position, Query::null_window(ply, reduced, beta, false))?;
        self.first_null_move_ply = 0;
        Ok((verified >= beta).then_some(score))
    }

    /// A capture that beats beta by a wide margin in a shallow search would almost surely beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node, eval: Evaluation) -> Searched<Option<Score>> {
        let position = node.position;
        let Query { ply, depth, beta, is_cut, .. } = node.query;
        let margin = params::probcut_margin() - params::probcut_improving() * i32::from(node.is_improving);
        let target = beta + margin;
        let expects_noisy_cutoff = is_cut && !node.has_quiet_stored_move();
        if !expects_noisy_cutoff
            || depth < params::probcut_depth()
            || node.stored_result().is_some_and(|(score, _)| score < target)
        {
            return Ok(None);
        }
        let for_eval = (eval.corrected - beta) * params::probcut_reduction_per_unit() / PLY;
        let reduced = (depth - params::probcut_reduction() - for_eval).clamp(0, depth - 1);
        let mut picker = MovePicker::new(node.stored_move.filter(|&mv| position.is_noisy(mv)));
        picker.only_noisy(target - eval.corrected);
        while let Some(mv) = picker.next_promising(position, self.heuristics.histories) {
            let played = Played::new(position, mv);
            self.prefetch(position, played);
            let mut child = position.clone();
            self.play(&mut child, ply, played);
            let mut score = -self.quiesce::<NonPv>(&child, ply + 1, -target, -target + 1)?;
            if score >= target && reduced > 0 {
                score = -self
                    .search::<NonPv>(&child, Query::null_window(ply + 1, reduced, -target + 1, !is_cut))?;
            }
            self.take_back();
            if score >= target {
                self.store_in_table(
                    position,
                    ply,
                    &node.entry_for(reduced + 1, Some((score, Bound::Lower)), Some(mv)),
                );
                return Ok((!score.is_decisive()).then_some(score - margin));
            }
        }
        Ok(None)
    }

    /// Searches the other moves shallowly, to see whether the stored move stands alone.
    #[inline(always)]
    pub(super) fn test_singularity<K: Kind>(&mut self, node: &Node) -> Searched<Singularity> {
        let Query { ply, depth, is_cut, .. } = node.query;
        let Some(test) = extensions::singular_test::<K>(node, self.root_depth) else {
            let extension = extensions::untested(node, self.root_depth);
            return Ok(Singularity::Graded(Grade { extension, lead: 0 }));
        };
        let query = Query {
            excluded: Some(test.mv),
            ..Query::null_window(ply, (depth - 1) / 2, test.target, is_cut)
        };
        let best_other = self.search::<NonPv>(node.position, query)?;
        self.stack[ply].was_pv = node.was_pv;
        Ok(test.verdict::<K>(node, best_other))
    }
}
