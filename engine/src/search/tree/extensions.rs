//! Extensions: more depth for a move on which everything hangs.

use tabiya_rules::Move;

use super::node::{Kind, Node, Query};
use super::stack::Frame;
use crate::params;
use crate::score::{Bound, Score};

pub(super) enum Singularity {
    Graded(Grade),
    /// Another move beats beta as well, so the node will fail high.
    MultiCut(Score),
}

/// How far the stored move stands out.
pub(super) struct Grade {
    /// Plies to add to its search, or to take off.
    pub extension: i32,
    /// By how much the best other move fell short of the test's target.
    pub lead: i32,
}

/// The stored move is singular if no other reaches `target`. The test and its graded extensions follow Stockfish's.
pub(super) struct SingularTest {
    pub mv: Move,
    pub target: Score,
    stored_score: Score,
}

/// The bound on the ply keeps extensions from feeding on each other for ever.
#[inline(always)]
pub(super) fn is_in_reach(ply: usize, root_depth: i32) -> bool {
    (ply as i32) < params::extension_reach() * root_depth
}

/// The stored score, if it is deep and good enough for its move to be tested for singularity.
#[inline(always)]
fn vouched_score(node: &Node) -> Option<Score> {
    let depth = node.query.depth;
    let is_deep =
        depth >= params::singular_depth() && node.stored_depth() >= depth - params::singular_depth_slack();
    let (score, bound) = node.stored_result()?;
    (is_deep && bound != Bound::Upper && !score.is_decisive()).then_some(score)
}

/// The test to make, if the table vouches for its move.
#[inline(always)]
pub(super) fn singular_test<K: Kind>(node: &Node, root_depth: i32) -> Option<SingularTest> {
    let Query { ply, depth, excluded, .. } = node.query;
    let stored_score = vouched_score(node).filter(|_| excluded.is_none() && is_in_reach(ply, root_depth))?;
    let margin =
        params::singular_margin() + params::singular_margin_was_pv() * i32::from(node.was_pv && !K::IS_PV);
    Some(SingularTest { mv: node.stored_move?, target: stored_score - margin * depth / 16, stored_score })
}

/// Where a test costs too much, a move that has failed high although the position looks poor probably stands alone.
#[inline(always)]
pub(super) fn untested(node: &Node, root_depth: i32) -> i32 {
    let Query { ply, depth, alpha, is_cut, .. } = node.query;
    i32::from(
        is_cut
            && depth < params::singular_depth()
            && node.eval.is_some_and(|eval| eval.corrected + params::untested_singular_margin() <= alpha)
            && node.stored_result().is_some_and(|(_, bound)| bound == Bound::Lower)
            && is_in_reach(ply, root_depth),
    )
}

impl SingularTest {
    #[inline(always)]
    pub(super) fn verdict<K: Kind>(&self, node: &Node, best_other: Score) -> Singularity {
        let Query { beta, is_cut, .. } = node.query;
        if best_other < self.target {
            let lead = self.target - best_other;
            let gap = lead - params::extension_margin_pv() * i32::from(K::IS_PV);
            let is_triple = gap > params::triple_extension_margin() && !node.position.is_noisy(self.mv);
            let extension = 1 + i32::from(gap > params::double_extension_margin()) + i32::from(is_triple);
            Singularity::Graded(Grade { extension, lead })
        } else if !K::IS_PV && best_other >= beta && !best_other.is_decisive() {
            Singularity::MultiCut(best_other)
        } else {
            let extension = -params::singular_reduction() * i32::from(self.stored_score >= beta || is_cut);
            Singularity::Graded(Grade { extension, lead: 0 })
        }
    }
}

/// Revises the parent's reduction, now that the evaluation shows what its move did.
#[inline(always)]
pub(crate) fn in_hindsight(node: &Node, parent: &Frame) -> i32 {
    let Some((eval, before)) = node.eval.zip(parent.eval).filter(|_| node.query.excluded.is_none()) else {
        return 0;
    };
    let movers_gain = -eval.corrected - before;
    let deepen = parent.reduction >= params::hindsight_deepen_reduction() && movers_gain > 0;
    let shorten = parent.reduction >= params::hindsight_shorten_reduction()
        && movers_gain < -params::hindsight_shorten_margin()
        && node.query.depth >= 2
        && !node.was_pv;
    i32::from(deepen) - i32::from(shorten)
}
