//! Extensions: more depth for a move on which everything hangs.

use super::node::{Kind, Node, NonPv, Query};
use super::params;
use super::searcher::{Searched, Searcher};
use super::stack::Frame;
use crate::score::{Bound, Score};

/// The stored result may be this much shallower than the node and still vouch for its move.
const STORED_DEPTH_SLACK: i32 = 3;

pub(super) enum Singularity {
    /// Plies to add to the stored move's search, or to take off.
    Extension(i32),
    /// Another move beats beta as well, so the node will fail high.
    MultiCut(Score),
}

impl Searcher<'_> {
    /// Searches the other moves shallowly, to see whether the stored move stands alone.
    #[inline(always)]
    pub(super) fn test_singularity<K: Kind>(&mut self, node: &Node) -> Searched<Singularity> {
        let Query { ply, depth, beta, is_cut, excluded, .. } = node.query;
        // The ply bound keeps extensions from feeding on each other for ever.
        let is_eligible = !K::IS_ROOT
            && excluded.is_none()
            && depth >= params::singular_depth()
            && node.stored_depth() >= depth - STORED_DEPTH_SLACK
            && (ply as i32) < 2 * self.root_depth;
        let vouches =
            |&(score, bound): &(Score, Bound)| is_eligible && bound != Bound::Upper && !score.is_decisive();
        let Some(((stored_score, _), stored_move)) =
            node.stored_result().filter(vouches).zip(node.stored_move)
        else {
            return Ok(Singularity::Extension(0));
        };

        let margin = params::singular_margin()
            + params::singular_margin_was_pv() * i32::from(node.was_pv && !K::IS_PV);
        let target = stored_score - margin * depth / 16;
        let query =
            Query { excluded: Some(stored_move), ..Query::null_window(ply, (depth - 1) / 2, target, is_cut) };
        let best_other = self.search::<NonPv>(node.position, query)?;
        self.stack[ply].was_pv = node.was_pv;

        Ok(if best_other < target {
            let gap = target - best_other - params::extension_margin_pv() * i32::from(K::IS_PV);
            let is_triple = gap > params::triple_extension_margin() && !node.position.is_noisy(stored_move);
            Singularity::Extension(
                1 + i32::from(gap > params::double_extension_margin()) + i32::from(is_triple),
            )
        } else if !K::IS_PV && best_other >= beta && !best_other.is_decisive() {
            Singularity::MultiCut(best_other)
        } else {
            Singularity::Extension(if stored_score >= beta || is_cut { -2 } else { 0 })
        })
    }
}

/// Revises the parent's reduction, now that the evaluation shows what its move did.
#[inline(always)]
pub(super) fn in_hindsight(node: &Node, parent: &Frame) -> i32 {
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
