//! Showing that a mate is possible, by finding one.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::lacks_material;
use crate::{Bitboard, Color, Move, Position, Role, Square, attacks};

/// At this halfmove clock the game ends by itself.
const FINAL_CLOCK: u32 = 150;
/// Bounds the memory.
const MOST_STEPS: usize = 400_000;

const PLIES_PER_TRY: usize = 120;

/// Plays seeded random games from `root`, looking at every move along the way for a mate by one of `winners`.
pub(super) fn stumble_on(root: &Position, winners: &[Color], budget: usize) -> bool {
    let mut position = root.clone();
    let mut plies = 0;
    let mut spent = 0;
    let mut dice = root.key() | 1;
    while spent < budget {
        let moves = position.legal_moves();
        let is_mate = |&mv: &Move| position.play_unchecked(mv).is_checkmate();
        if winners.contains(&position.side_to_move()) && moves.iter().any(is_mate) {
            return true;
        }
        spent += moves.len() + 1;
        dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (position, plies) = match moves.get((dice >> 33) as usize % moves.len().max(1)) {
            Some(&mv) if plies < PLIES_PER_TRY && !position.has_insufficient_material() => {
                (position.play_unchecked(mv), plies + 1)
            }
            _ => (root.clone(), 0),
        };
    }
    false
}

/// A position that is known by the way to it.
struct Step {
    parent: usize,
    mv: Move,
    plies: u32,
}

/// Best-first search, in which both sides head for `winner`'s mate.
pub(super) fn steer_towards(root: &Position, winner: Color, budget: usize) -> Option<Vec<Move>> {
    let is_goal = |position: &Position| position.side_to_move() != winner && position.is_checkmate();
    if is_goal(root) {
        return Some(Vec::new());
    }
    // Each expanded position, with the step that led to it.
    let mut expanded: Vec<(Position, Option<usize>)> = vec![(root.clone(), None)];
    let mut steps = Vec::<Step>::new();
    let mut waiting = BinaryHeap::new();
    let mut seen = HashSet::from([root.key()]);
    while steps.len() < budget.min(MOST_STEPS) {
        let parent = expanded.len() - 1;
        let (position, via) = expanded.last()?;
        let plies = via.map_or(0, |via| steps[via].plies) + 1;
        for mv in position.legal_moves() {
            let child = position.play_unchecked(mv);
            if is_goal(&child) {
                let way_back = std::iter::successors(*via, |&step| expanded[steps[step].parent].1);
                let mut line: Vec<_> =
                    std::iter::once(mv).chain(way_back.map(|step| steps[step].mv)).collect();
                line.reverse();
                return Some(line);
            }
            if child.halfmove_clock() < FINAL_CLOCK
                && !lacks_material(&child, winner)
                && seen.insert(child.key())
            {
                waiting.push(Reverse((plies + distance_from_mate(&child, winner), steps.len())));
                steps.push(Step { parent, mv, plies });
            }
        }
        let Reverse((_, next)) = waiting.pop()?;
        expanded.push((expanded[steps[next].parent].0.play_unchecked(steps[next].mv), Some(next)));
    }
    None
}

/// A rough guess: the loser's king belongs in a corner, with the winner's pieces around it.
fn distance_from_mate(position: &Position, winner: Color) -> u32 {
    let king = position.king(!winner);
    let ours = position.by_color(winner);
    let pawns = position.by_role(Role::Pawn);
    let away = |pieces: Bitboard| pieces.into_iter().map(|square| u32::from(square.distance(king)));
    // Among many pieces, the quickest way is for the king to walk into the other camp.
    if (ours & !pawns).count() > 3 && position.by_color(!winner).count() > 4 {
        return 16 * away(ours).sum::<u32>() / ours.count();
    }
    let steps_to_promote = |color: Color| {
        let steps = position
            .pieces(color, Role::Pawn)
            .into_iter()
            .map(|pawn| 7 - pawn.relative_to(color).rank() as u32);
        steps.min().map_or(0, |steps| 4 + 2 * steps)
    };
    let bishops = position.pieces(winner, Role::Bishop);
    let has_heavy = (ours & position.straight_sliders()).any();
    let suits_bishops = |corner: &Square| {
        let colour = if Bitboard::DARK.contains(*corner) { Bitboard::DARK } else { !Bitboard::DARK };
        has_heavy || bishops.is_empty() || (bishops & colour).any()
    };
    let corners: Bitboard =
        [Square::A1, Square::H1, Square::A8, Square::H8].into_iter().filter(suits_bishops).collect();
    let is_flight = |&square: &Square| (position.attackers_to(square, position.occupied()) & ours).is_empty();
    let flights =
        (attacks::king(king) & !position.by_color(!winner)).into_iter().filter(is_flight).count() as u32;
    // A heavy piece mates unaided. Anything less needs a promotion, or the loser's pieces around their own king.
    let help = match (has_heavy, (ours & pawns).any()) {
        (true, _) => 0,
        (false, true) => 16 + steps_to_promote(winner),
        (false, false) => {
            40 + steps_to_promote(!winner) + away(position.by_color(!winner) & !pawns).sum::<u32>()
        }
    };
    let nearest = away(ours & !pawns & !position.by_role(Role::King)).min().unwrap_or(7);
    3 * (flights
        + help
        + nearest
        + away(corners).min().unwrap_or(0)
        + u32::from(position.king(winner).distance(king)))
}
