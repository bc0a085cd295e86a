//! Pruning: of a whole node before any move is searched, and of single moves.

use tabiya_rules::{Position, Role};

use super::history::{Context, Played};
use super::move_loop::Candidate;
use super::node::{Evaluation, Kind, Node, NonPv, Query, trusts_table};
use super::picker::Picker;
use super::reductions::{self, PLY};
use super::searcher::{Searched, Searcher};
use super::threats::gives_check;
use super::{params, see};
use crate::score::{Bound, Score};

impl Searcher<'_> {
    /// A score for a node that is not worth searching. It is never a mate, since no whole line backs it.
    #[inline(always)]
    pub(super) fn prune_node<K: Kind>(&mut self, node: &Node) -> Searched<Option<Score>> {
        let Query { beta, excluded, .. } = node.query;
        if K::IS_PV || excluded.is_some() || beta.is_decisive() {
            return Ok(None);
        }
        if let Some(score) = stored_probcut(node) {
            return Ok(Some(score));
        }
        let Some(eval) = node.eval else { return Ok(None) };
        if let Some(score) = self.razor(node, eval)? {
            return Ok(Some(score));
        }
        if let Some(score) = reverse_futility(node, eval) {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(node, eval)? {
            return Ok(Some(score));
        }
        self.probcut(node, eval)
    }

    /// So far below alpha that only a capture could help.
    #[inline(always)]
    fn razor(&mut self, node: &Node, eval: Evaluation) -> Searched<Option<Score>> {
        let Query { ply, depth, alpha, beta, .. } = node.query;
        let margin = params::razor_base() + params::razor_per_square_depth() * depth * depth;
        if eval.refined >= alpha - margin {
            return Ok(None);
        }
        Ok(Some(self.quiesce::<NonPv>(node.position, ply, alpha, beta)?).filter(|score| !score.is_decisive()))
    }

    /// So strong that even passing holds beta.
    #[inline(always)]
    fn null_move(&mut self, node: &Node, eval: Evaluation) -> Searched<Option<Score>> {
        let Query { ply, depth, beta, .. } = node.query;
        if !self.may_pass(node, eval) {
            return Ok(None);
        }
        let Some(child) = node.position.pass() else { return Ok(None) };
        let for_eval = ((eval.refined - beta) * params::null_move_reduction_per_unit())
            .min(params::null_move_reduction_eval_cap());
        let reduced = depth
            - (params::null_move_reduction() + params::null_move_reduction_per_depth() * depth + for_eval)
                / PLY;

        let frame = &mut self.stack[ply];
        (frame.played, frame.context) = (None, Context::NONE);
        self.path.push(&child, true);
        let score = -self.search::<NonPv>(&child, Query::null_window(ply + 1, reduced, -beta + 1, false))?;
        self.path.pop();
        if score < beta {
            return Ok(None);
        }
        // A mate after a pass is no mate.
        let score = if score.is_win() { beta } else { score };
        if depth < params::null_move_verify_depth() || self.first_ply_to_pass > 0 {
            return Ok(Some(score));
        }

        // A deep cutoff must also hold with real moves, or zugzwang would never be seen.
        self.first_ply_to_pass = ply + 1 + 3 * reduced.max(0) as usize / 4;
        let verified = self.search::<NonPv>(node.position, Query::null_window(ply, reduced, beta, false))?;
        self.first_ply_to_pass = 0;
        Ok((verified >= beta).then_some(score))
    }

    #[inline(always)]
    fn may_pass(&self, node: &Node, eval: Evaluation) -> bool {
        let (position, Query { ply, depth, beta, is_cut, .. }) = (node.position, node.query);
        let margin = params::null_move_margin() - params::null_move_margin_per_depth() * depth
            + params::null_move_margin_was_pv() * i32::from(node.was_pv);
        is_cut
            && eval.refined >= beta.max(eval.corrected)
            && eval.corrected >= beta + margin
            && has_pieces(position)
            && ply >= self.first_ply_to_pass
            && self.stack.before(ply, 1).played.is_some()
    }

    /// A capture that beats beta by a wide margin in a shallow search would almost surely beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node, eval: Evaluation) -> Searched<Option<Score>> {
        let (position, Query { ply, depth, beta, is_cut, .. }) = (node.position, node.query);
        let margin = params::probcut_margin() - params::probcut_improving() * i32::from(node.is_improving);
        let (target, reduced) = (beta + margin, (depth - params::probcut_reduction()).max(0));
        if depth < 3 || node.stored_result().is_some_and(|(score, _)| score < target) {
            return Ok(None);
        }
        let mut picker = Picker::new(node.stored_move.filter(|&mv| position.is_noisy(mv)));
        picker.only_noisy(target - eval.corrected);
        while let Some(mv) = picker.next_promising(position, &self.learnt.histories) {
            let played = Played::new(position, mv);
            self.prefetch(position, played);
            let child = self.play(position, ply, played);
            let mut score = -self.quiesce::<NonPv>(&child, ply + 1, -target, -target + 1)?;
            if score >= target && reduced > 0 {
                score = -self
                    .search::<NonPv>(&child, Query::null_window(ply + 1, reduced, -target + 1, !is_cut))?;
            }
            self.take_back();
            if score >= target {
                self.remember(
                    position,
                    ply,
                    &node.entry_for(reduced + 1, Some((score, Bound::Lower)), Some(mv)),
                );
                return Ok((!score.is_decisive()).then_some(score - margin));
            }
        }
        Ok(None)
    }
}

/// With only pawns, zugzwang is common and a single step decides, so neither passing nor skipping moves is safe.
#[inline(always)]
pub(super) fn has_pieces(position: &Position) -> bool {
    (position.by_color(position.side_to_move()) & !position.by_role(Role::Pawn)).several()
}

/// ProbCut for nothing: the table already has a shallower search that beat beta by a wide margin.
#[inline(always)]
fn stored_probcut(node: &Node) -> Option<Score> {
    let target = node.query.beta + params::probcut_stored_margin();
    let (score, bound) = node.stored_result()?;
    let is_deep_enough = node.stored_depth() >= (node.query.depth - params::probcut_reduction()).max(1);
    (bound != Bound::Upper
        && score >= target
        && !score.is_decisive()
        && is_deep_enough
        && trusts_table(node.position))
    .then_some(target)
}

/// So far above beta that the opponent will not catch up in the plies left.
#[inline(always)]
fn reverse_futility(node: &Node, eval: Evaluation) -> Option<Score> {
    let Query { depth, beta, is_cut, .. } = node.query;
    let margin = params::reverse_futility_base() + params::reverse_futility_per_depth() * depth
        - params::reverse_futility_improving() * i32::from(node.is_improving)
        - params::reverse_futility_cut_node() * i32::from(is_cut)
        + params::reverse_futility_correction() * eval.correction.abs() / 100;
    (!node.was_pv && depth <= params::reverse_futility_depth() && eval.refined >= beta + margin.max(0))
        .then(|| eval.refined.towards(beta, 50))
}

/// A node that should have a good move but has none stored was not important before, so it loses a ply.
#[inline(always)]
pub(super) fn for_being_unexplored<K: Kind>(node: &Node) -> i32 {
    let Query { depth, is_cut, .. } = node.query;
    let least_depth = if K::IS_PV { params::unexplored_pv_depth() } else { params::unexplored_cut_depth() };
    i32::from(!K::IS_ROOT && (K::IS_PV || is_cut) && node.stored_move.is_none() && depth >= least_depth)
}

/// What to do about a move.
pub(super) enum Verdict {
    Search,
    Skip,
    /// Skip it and all later quiet moves. It might have scored up to this much.
    SkipQuiets(Score),
}

/// Whether so many moves have failed that the later quiet ones are not worth a try.
#[inline(always)]
pub(super) fn has_tried_enough(node: &Node, moves_tried: i32) -> bool {
    let Query { depth, beta, .. } = node.query;
    let is_hopeful = node.is_improving || node.eval.is_some_and(|eval| eval.corrected >= beta);
    moves_tried >= (params::late_move_base() + depth * depth) >> u32::from(!is_hopeful)
}

/// Judges one move. The caller must hold a score that is not a loss, or a mate would be invented.
#[inline(always)]
pub(super) fn judge_move(node: &Node, candidate: &Candidate, alpha: Score) -> Verdict {
    let (position, depth) = (node.position, node.query.depth);
    let Candidate { played, history, .. } = *candidate;
    let checks = || gives_check(position, played.piece.role(), played.mv);

    let allowed_loss = if played.is_noisy {
        let hope = params::bad_capture_futility_per_depth() * depth + see::gain(position, played.mv) / 4;
        let is_futile = candidate.loses_exchange
            && depth <= params::bad_capture_futility_depth()
            && node.eval.is_some_and(|eval| eval.corrected + hope <= alpha);
        if is_futile && !checks() {
            return Verdict::Skip;
        }
        params::noisy_loss_per_depth() * depth
    } else {
        if history < -params::bad_history_per_depth() * depth && !checks() {
            return Verdict::Skip;
        }
        let reduction = reductions::by_lateness(depth, candidate.number) / PLY;
        let reduced = (depth - 1 - reduction + history / params::pruning_history_per_ply()).max(0);
        let hope = params::futility_base()
            + params::futility_per_depth() * reduced
            + history / params::futility_history_divisor();
        let ceiling = node.eval.map(|eval| eval.corrected + hope).filter(|&ceiling| ceiling <= alpha);
        if let Some(ceiling) = ceiling
            && reduced < params::futility_depth()
            && !checks()
        {
            return Verdict::SkipQuiets(ceiling);
        }
        if !candidate.is_exposed {
            return Verdict::Search;
        }
        params::quiet_loss_per_square_depth() * reduced * reduced
    };
    let threshold = -(allowed_loss + history / params::loss_history_divisor()).max(0);
    if see::wins_at_least(position, played.mv, threshold) { Verdict::Search } else { Verdict::Skip }
}
