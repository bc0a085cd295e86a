//! Before the search: which root moves compete, and what the prover and the tablebases know about them.

use tabiya_rules::{Position, dead};

use super::root::{RootMove, RootMoves};
use super::threads::Request;
use super::time::Budget;
use crate::tablebase::Tablebases;

/// Positions that the prover may visit for each millisecond of the search: a few percent of it.
const PROVER_POSITIONS_PER_MILLISECOND: u128 = 200;
/// The same for each node of a node limit.
const PROVER_POSITIONS_PER_NODE: u64 = 2;
/// With fewer, the prover finds nothing that the search does not.
const LEAST_PROVER_POSITIONS: usize = 256;
/// The prover looks at the stop signal only between proofs, so none may take long.
const MOST_PROVER_POSITIONS: usize = 300_000;

pub(super) fn root_moves(request: &Request, budget: &Budget, tablebases: Option<&Tablebases>) -> RootMoves {
    let position = request.game.position();
    let legal = position.legal_moves();
    let wanted = legal.iter().filter(|mv| request.only.is_empty() || request.only.contains(mv));
    let mut moves: Vec<_> = wanted.copied().map(RootMove::new).collect();
    mark_dead_ends(request, budget, &mut moves);
    if let Some(tablebases) = tablebases {
        rank(request, budget, tablebases, &mut moves);
    }
    let mut root_moves = RootMoves::new(moves, legal.len());
    root_moves.sort_open_moves();
    root_moves
}

/// Half the prover's budget goes to the root, and the other half is shared among its moves.
fn mark_dead_ends(request: &Request, budget: &Budget, moves: &mut [RootMove]) {
    let by_time = budget
        .soft
        .or(budget.hard)
        .map(|time| time.as_millis().saturating_mul(PROVER_POSITIONS_PER_MILLISECOND));
    let by_nodes = request.limits.nodes.map(|nodes| nodes.saturating_mul(PROVER_POSITIONS_PER_NODE).into());
    let half =
        by_time.into_iter().chain(by_nodes).fold(2 * MOST_PROVER_POSITIONS as u128, u128::min) as usize / 2;
    let is_dead = |position: &Position, positions: usize| {
        positions >= LEAST_PROVER_POSITIONS
            && !request.signals.is_stopped()
            && dead::is_dead(position, positions)
    };

    let (root, share) = (request.game.position(), half / moves.len().max(1));
    let root_is_dead = is_dead(root, half);
    for root_move in moves {
        root_move.is_dead = root_is_dead || is_dead(&root.play_unchecked(root_move.mv), share);
    }
}

/// Ranks every move or none: a table may be missing, or on a disk too slow for the clock.
fn rank(request: &Request, budget: &Budget, tablebases: &Tablebases, moves: &mut [RootMove]) {
    let deadline = budget.hard.filter(|_| request.limits.clock.is_some() && !request.signals.is_pondering());
    let rank_in_time = |root_move: &RootMove| {
        let is_late = deadline.is_some_and(|deadline| request.started.elapsed() >= deadline);
        if is_late { None } else { tablebases.rank_root_move(request.game, root_move.mv) }
    };
    let ranks: Option<Vec<_>> = moves.iter().map(rank_in_time).collect();
    for (root_move, rank) in moves.iter_mut().zip(ranks.unwrap_or_default()) {
        root_move.rank = Some(rank);
    }
}
