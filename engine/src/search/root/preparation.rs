//! Before the search: which root moves compete, and what the prover and the tablebases know about them.

use tabiya_rules::{Color, Game, Move, Position, dead};

use super::moves::{RootMove, RootMoves};
use super::time::Budget;
use crate::draws::RepetitionStack;
use crate::platform;
use crate::search::options::SearchOptions;
use crate::tablebase::{Rank, Tablebases};

/// Positions that the prover may visit for each millisecond of the search: a few percent of it.
const PROVER_POSITIONS_PER_MILLISECOND: u128 = 200;
/// The same for each node of a node limit.
const PROVER_POSITIONS_PER_NODE: u64 = 2;
/// With fewer, the prover finds nothing that the search does not.
const LEAST_PROVER_POSITIONS: usize = 256;
/// The prover looks at the stop signal only between proofs, so none may take long.
const MOST_PROVER_POSITIONS: usize = 300_000;

pub(crate) fn root_moves(
    game: &Game,
    options: &SearchOptions,
    budget: &Budget,
    tablebases: Option<&Tablebases>,
) -> RootMoves {
    let position = game.position();
    let legal = position.legal_moves();
    let is_free = options.only.is_empty() && options.lines == 1;
    let from_book = options.strength.filter(|_| is_free).and_then(|strength| strength.book_move(position));
    let only = from_book.as_ref().map_or(&options.only[..], std::slice::from_ref);
    let is_open_to_all = !legal.iter().any(|mv| only.contains(mv));
    let wanted = legal.iter().filter(|mv| is_open_to_all || only.contains(mv));
    let mut moves: Vec<_> = wanted.copied().map(RootMove::new).collect();
    mark_dead_ends(game, options, budget, &mut moves);
    let has_distances =
        tablebases.is_some_and(|tablebases| rank(game, options, budget, tablebases, &mut moves));
    let mut root_moves = RootMoves::new(moves, legal.len());
    root_moves.has_distances = has_distances;
    root_moves.sort_open_moves();
    root_moves
}

fn prover_budget(options: &SearchOptions, budget: &Budget) -> usize {
    let by_time = budget
        .soft
        .or(budget.hard)
        .map(|time| time.as_millis().saturating_mul(PROVER_POSITIONS_PER_MILLISECOND));
    let by_nodes = options.limits.nodes.map(|nodes| nodes.saturating_mul(PROVER_POSITIONS_PER_NODE).into());
    by_time.into_iter().chain(by_nodes).fold(2 * MOST_PROVER_POSITIONS as u128, u128::min) as usize
}

/// For each side, whether it is proved never to mate. Only what is shown depends on it, so a clock gives it no time.
pub(super) fn who_cannot_mate(game: &Game, options: &SearchOptions, budget: &Budget) -> [bool; 2] {
    let positions = if options.limits.clock.is_some() { 0 } else { prover_budget(options, budget) / 4 };
    Color::ALL.map(|color| dead::cannot_mate(game.position(), color, positions))
}

/// Half the prover's budget goes to the root, and the other half is shared among its moves.
fn mark_dead_ends(game: &Game, options: &SearchOptions, budget: &Budget, moves: &mut [RootMove]) {
    let half = prover_budget(options, budget) / 2;
    let is_dead = |position: &Position, positions: usize| {
        platform::let_host_run();
        positions >= LEAST_PROVER_POSITIONS
            && !options.signals.is_stopped()
            && dead::is_dead(position, positions)
    };

    let root = game.position();
    let share = half / moves.len().max(1);
    let root_is_dead = is_dead(root, half);
    for root_move in moves {
        root_move.is_dead = root_is_dead || is_dead(&root.play_unchecked(root_move.mv), share);
    }
}

/// Ranks every move or none: a table may be missing, or on a disk too slow for the clock. Says whether
/// the ranks rest on distances.
fn rank(
    game: &Game,
    options: &SearchOptions,
    budget: &Budget,
    tablebases: &Tablebases,
    moves: &mut [RootMove],
) -> bool {
    let deadline = budget.hard.filter(|_| options.limits.clock.is_some() && !options.signals.is_pondering());
    let repetitions = RepetitionStack::new(game);
    let rank_all = |rank: fn(&Tablebases, &Position, &RepetitionStack, Move) -> Option<Rank>| {
        let is_late =
            || deadline.zip(options.started).is_some_and(|(deadline, started)| started.elapsed() >= deadline);
        let rank_in_time =
            |mv| if is_late() { None } else { rank(tablebases, game.position(), &repetitions, mv) };
        moves.iter().map(|root_move| rank_in_time(root_move.mv)).collect::<Option<Vec<_>>>()
    };
    let by_distance = rank_all(Tablebases::rank_root_move);
    let has_distances = by_distance.is_some();
    let ranks = by_distance.or_else(|| rank_all(Tablebases::rank_by_result));
    for (root_move, rank) in moves.iter_mut().zip(ranks.unwrap_or_default()) {
        root_move.rank = Some(rank);
    }
    has_distances
}
