//! Late move reductions: the less a move promises, the shallower its first search.

use super::node::{Candidate, Kind, Node};
use crate::params;
use crate::score::Score;

/// One ply. Terms are summed as fractions and rounded once.
pub(crate) const PLY: i32 = 1024;

/// 1024 x ln(n), in integers so that every platform searches the same tree.
static LOGARITHMS: [i32; 256] = {
    let mut table = [0; 256];
    let mut n = 2;
    let mut logarithm = 0i64;
    while n < 256 {
        // ln(n / (n - 1)) = 2 (x + x³/3 + ...) for x = 1 / (2n - 1).
        let odd = 2 * n as i64 - 1;
        logarithm += (2 << 30) / odd + (2 << 30) / (3 * odd * odd * odd);
        table[n] = (logarithm >> 20) as i32;
        n += 1;
    }
    table
};

/// The part of the reduction that depends only on the depth and the move's place in the order.
#[inline(always)]
pub(crate) fn by_lateness(depth: i32, move_number: i32) -> i32 {
    let ln = |n: i32| LOGARITHMS[n.clamp(0, 255) as usize];
    params::reduction_base() + ln(depth) * ln(move_number) / PLY * params::reduction_slope() / PLY
}

/// What else is known once the move has been played.
pub(crate) struct AfterMove {
    pub gives_check: bool,
    pub refuted_siblings: i32,
    pub has_raised_alpha: bool,
    pub stored_move_lead: i32,
    pub alpha: Score,
    pub root_window: i32,
}

#[inline(always)]
pub(crate) fn late_move_reduction<K: Kind>(node: &Node, candidate: &Candidate, after: &AfterMove) -> i32 {
    by_lateness(node.query.depth, candidate.number) + for_move(node, candidate, after) + for_node(node, after)
        - for_pv::<K>(node, after)
}

#[inline(always)]
fn when(condition: bool, amount: i32) -> i32 {
    i32::from(condition) * amount
}

#[inline(always)]
fn for_move(node: &Node, candidate: &Candidate, after: &AfterMove) -> i32 {
    let by_kind = if candidate.played.is_noisy {
        -params::reduction_noisy() - candidate.history * params::reduction_noisy_history() / PLY
    } else {
        let stored_is_noisy = node.stored_move.is_some_and(|mv| node.position.is_noisy(mv));
        let cap = params::reduction_deficit_cap();
        let deficit = node.eval.map_or(0, |eval| (after.alpha - eval.refined).clamp(-cap, cap));
        when(stored_is_noisy, params::reduction_noisy_stored_move()) + deficit * params::reduction_deficit()
            - candidate.history * params::reduction_quiet_history() / PLY
    };
    by_kind
        - when(after.gives_check, params::reduction_check())
        - candidate.number.min(params::reduction_moves_counted()) * params::reduction_per_move()
}

#[inline(always)]
fn for_node(node: &Node, after: &AfterMove) -> i32 {
    let has_failed_low = node.stored_result().is_some_and(|(score, _)| score <= after.alpha);
    when(node.query.is_cut, params::reduction_cut_node())
        + when(node.query.is_cut && node.stored_move.is_none(), params::reduction_cut_node_unexplored())
        + when(has_failed_low, params::reduction_stored_fail_low())
        + when(!node.is_improving, params::reduction_not_improving())
        + when(after.refuted_siblings > params::few_refuted_siblings(), params::reduction_refuted_siblings())
        + when(after.has_raised_alpha, params::reduction_alpha_raised())
        + after.stored_move_lead.min(params::reduction_lead_cap()) * params::reduction_lead()
        - node.eval.map_or(0, |eval| eval.correction.abs()) * params::reduction_correction()
}

#[inline(always)]
fn for_pv<K: Kind>(node: &Node, after: &AfterMove) -> i32 {
    if !node.was_pv {
        return 0;
    }
    let is_promising = node.stored_result().is_some_and(|(score, _)| score > after.alpha);
    let window = (node.query.beta - after.alpha).min(after.root_window);
    params::reduction_was_pv()
        + when(is_promising, params::reduction_was_pv_promising())
        + when(node.stored_depth() >= node.query.depth, params::reduction_was_pv_deep())
        + when(node.query.is_cut, params::reduction_was_pv_cut())
        + when(
            K::IS_PV,
            params::reduction_pv() + params::reduction_wide_window() * window / after.root_window,
        )
}

/// The depth of a move's first search. Only where a good move is expected may a negative reduction add a ply.
#[inline(always)]
pub(crate) fn reduced_depth<K: Kind>(depth: i32, reduction: i32, is_cut: bool) -> i32 {
    let greatest = depth + i32::from(K::IS_PV || is_cut);
    (depth - reduction / PLY).min(greatest).max(1) + when(K::IS_PV, params::pv_plies_back())
}

/// Helpers reduce a little more or less from one node to the next, so that each searches a tree of its own.
#[inline(always)]
pub(crate) fn waver(thread: u32, nodes: u64) -> i32 {
    if thread == 0 {
        return 0;
    }
    // The top byte of a Fibonacci hash.
    let noise = (nodes as u32).wrapping_add(thread << 16).wrapping_mul(0x9e37_79b9) as i32 >> 24;
    noise * params::helper_waver() / 128
}

/// After a reduced move has beaten alpha: a ply more if it stands out, a ply less if it barely got there.
#[inline(always)]
pub(crate) fn research_adjustment(score: Score, best_score: Score, depth: i32) -> i32 {
    let stands_out = score > best_score + params::deeper_margin() + params::deeper_margin_per_depth() * depth;
    i32::from(stands_out) - i32::from(score < best_score + depth)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_holds_logarithms() {
        for n in 1..256 {
            assert!((f64::from(super::LOGARITHMS[n]) - 1024.0 * (n as f64).ln()).abs() < 4.0, "{n}");
        }
    }
}
