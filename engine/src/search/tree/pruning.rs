//! Pruning: of a whole node before any move is searched, and of single moves.

use tabiya_rules::{Position, Role};

use super::node::{Candidate, Evaluation, Kind, Node, Query, trusts_table};
use super::reductions::{self, PLY};
use super::stack::Frame;
use crate::params;
use crate::score::{Bound, Score};
use crate::search::order::{exchange, threats::gives_check};

/// With only pawns, zugzwang is common and a single step decides, so neither passing nor skipping moves is safe.
#[inline(always)]
pub(crate) fn has_pieces(position: &Position) -> bool {
    (position.by_color(position.side_to_move()) & !position.by_role(Role::Pawn)).several()
}

/// ProbCut for nothing: the table already has a shallower search that beat beta by a wide margin.
#[inline(always)]
pub(super) fn stored_probcut(node: &Node) -> Option<Score> {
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
pub(super) fn reverse_futility(node: &Node, eval: Evaluation) -> Option<Score> {
    let Query { depth, beta, is_cut, .. } = node.query;
    let margin = params::reverse_futility_base()
        + params::reverse_futility_per_depth() * depth
        + params::reverse_futility_per_square_depth() * depth * depth
        - params::reverse_futility_improving() * i32::from(node.is_improving)
        - params::reverse_futility_cut_node() * i32::from(is_cut)
        + params::reverse_futility_correction() * eval.correction.abs() / 100;
    (!node.was_pv && depth <= params::reverse_futility_depth() && eval.refined >= beta + margin.max(0))
        .then(|| eval.refined.towards(beta, params::reverse_futility_caution()))
}

/// Whether the position looks strong enough to hold beta after a pass.
#[inline(always)]
pub(super) fn allows_null_move(node: &Node, eval: Evaluation, parent: &Frame) -> bool {
    let Query { depth, beta, is_cut, .. } = node.query;
    let margin = params::null_move_margin() - params::null_move_margin_per_depth() * depth
        + params::null_move_margin_was_pv() * i32::from(node.was_pv);
    is_cut
        && eval.refined >= beta.max(eval.corrected)
        && eval.corrected >= beta + margin
        && has_pieces(node.position)
        && parent.played.is_some()
}

/// The plies taken off the search after a pass.
#[inline(always)]
pub(super) fn null_move_reduction(node: &Node, eval: Evaluation) -> i32 {
    let Query { depth, beta, .. } = node.query;
    let for_eval = ((eval.refined - beta) * params::null_move_reduction_per_unit())
        .min(params::null_move_reduction_eval_cap());
    (params::null_move_reduction() + params::null_move_reduction_per_depth() * depth + for_eval) / PLY
}

/// A node that should have a good move but has none stored was not important before, so it loses a ply.
#[inline(always)]
pub(crate) fn internal_iterative_reduction<K: Kind>(node: &Node) -> i32 {
    let Query { depth, is_cut, .. } = node.query;
    let least_depth = if K::IS_PV { params::unexplored_pv_depth() } else { params::unexplored_cut_depth() };
    let is_unexplored = node.stored_move.is_none() && !node.is_on_last_pv;
    i32::from((K::IS_PV || is_cut) && is_unexplored && depth >= least_depth)
}

/// What to do about a move.
pub(crate) enum Verdict {
    Search,
    Skip,
    /// Skip it and all later quiet moves. It might have scored up to this much.
    SkipQuiets(Score),
}

/// Whether so many moves have failed that this quiet one, and those after it, are not worth a try.
#[inline(always)]
pub(crate) fn late_move_pruning(node: &Node, candidate: &Candidate) -> bool {
    let Query { depth, beta, .. } = node.query;
    let is_hopeful = node.is_improving || node.eval.is_some_and(|eval| eval.corrected >= beta);
    let allowed = ((params::late_move_base() + depth * depth) >> u32::from(!is_hopeful))
        + candidate.history * params::late_move_history() / 16_384;
    !candidate.played.is_noisy && candidate.number > allowed && !checks(node, candidate)
}

/// The most that a noisy move is expected to gain.
#[inline(always)]
fn noisy_hope(node: &Node, candidate: &Candidate) -> i32 {
    let depth = node.query.depth;
    let gain = exchange::gain(node.position, candidate.played.mv);
    let hope = params::capture_futility_per_depth() * (depth + 1) + gain;
    if candidate.loses_exchange && depth <= params::bad_capture_futility_depth() {
        hope.min(
            params::bad_capture_futility_per_depth() * depth + gain / params::bad_capture_victim_divisor(),
        )
    } else {
        hope
    }
}

/// Judges one move. The caller must hold a score that is not a loss, or a mate would be invented.
#[inline(always)]
pub(crate) fn judge_move(node: &Node, candidate: &Candidate, alpha: Score) -> Verdict {
    let depth = node.query.depth;
    if candidate.played.is_noisy {
        if capture_futility_pruning(node, candidate, alpha) {
            return Verdict::Skip;
        }
        return see_pruning(node, candidate, params::noisy_loss_per_depth() * depth);
    }
    if node.is_on_last_pv {
        return Verdict::Search;
    }
    if history_pruning(node, candidate) {
        return Verdict::Skip;
    }
    let reduction = reductions::by_lateness(depth, candidate.number) / PLY;
    let reduced = (depth - 1 - reduction + candidate.history / params::pruning_history_per_ply()).max(0);
    if let Some(ceiling) = futility_pruning(node, candidate, alpha, reduced) {
        return Verdict::SkipQuiets(ceiling);
    }
    if !candidate.is_exposed {
        return Verdict::Search;
    }
    see_pruning(node, candidate, params::quiet_loss_per_square_depth() * reduced * reduced)
}

#[inline(always)]
fn checks(node: &Node, Candidate { played, .. }: &Candidate) -> bool {
    gives_check(node.position, played.piece.role(), played.mv)
}

/// Even with what it takes, the move stays below alpha.
#[inline(always)]
fn capture_futility_pruning(node: &Node, candidate: &Candidate, alpha: Score) -> bool {
    node.eval.is_some_and(|eval| eval.corrected + noisy_hope(node, candidate) <= alpha)
        && !checks(node, candidate)
}

/// The quiet move has failed too often elsewhere.
#[inline(always)]
fn history_pruning(node: &Node, candidate: &Candidate) -> bool {
    candidate.history < -params::bad_history_per_depth() * node.query.depth && !checks(node, candidate)
}

/// The most that a quiet move might score at its `reduced` depth, if that is too little to reach alpha.
#[inline(always)]
fn futility_pruning(node: &Node, candidate: &Candidate, alpha: Score, reduced: i32) -> Option<Score> {
    let eval = node.eval?;
    let hope = params::futility_base()
        + params::futility_per_depth() * reduced
        + candidate.history / params::futility_history_divisor()
        + params::futility_correction() * eval.correction.abs() / 100;
    let ceiling = eval.corrected + hope;
    if ceiling <= alpha && reduced < params::futility_depth() && !checks(node, candidate) {
        Some(ceiling)
    } else {
        None
    }
}

/// Skips a move that loses more than `allowed_loss` by static exchange evaluation.
#[inline(always)]
fn see_pruning(node: &Node, candidate: &Candidate, allowed_loss: i32) -> Verdict {
    let threshold = -(allowed_loss + candidate.history / params::loss_history_divisor()).max(0);
    if exchange::wins_at_least(node.position, candidate.played.mv, threshold) {
        Verdict::Search
    } else {
        Verdict::Skip
    }
}
