//! Endings: entering the wrong one, and what decides those of kings and pawns.

use tabiya_rules::{Bitboard, Color, File, Position, Rank, Role, Square};

use super::Case;
use super::comparison::{Comparison, Finding, centipawns};
use super::reason::Fact;
use crate::analysis::course::Course;
use crate::analysis::glance::officers;

/// In an ending, no side has more knights, bishops, rooks and queens.
const MOST_PIECES: u32 = 2;
/// Scores from which an ending is called bad, and up to which it is called level.
const LOST: i32 = 100;
const DRAWN: i32 = 40;
/// An exchange that comes later is not this move's doing.
const PLIES_TO_LIQUIDATE: usize = 5;
const PLIES_TO_KEY_SQUARE: usize = 6;
/// Each of these decides the game, and the more telling weighs more.
const TABLES_WEIGHT: i32 = 1200;
const KEY_SQUARE_WEIGHT: i32 = 700;
const OPPOSITION_WEIGHT: i32 = 650;
const PAWN_ENDING_WEIGHT: i32 = 600;
const OTHER_ENDING_WEIGHT: i32 = 180;

pub(super) fn is_ending(position: &Position) -> bool {
    Color::ALL.into_iter().all(|color| officers(position, color).count() <= MOST_PIECES)
}

fn pieces(position: &Position) -> Bitboard {
    officers(position, Color::White) | officers(position, Color::Black)
}

pub(super) fn by_tables(case: &Case, allowed: &Comparison) -> Option<Finding> {
    let before = case.best.tablebase?.outcome;
    let after = case.played.tablebase?.outcome;
    (before != after).then(|| allowed.finding(Fact::TableResult { before, after }, 1, [], TABLES_WEIGHT))
}

pub(super) fn find(comparison: &Comparison) -> Option<Finding> {
    if pieces(comparison.start()).any() {
        return liquidation(comparison);
    }
    key_square(comparison).or_else(|| opposition(comparison))
}

fn liquidation(comparison: &Comparison) -> Option<Finding> {
    let Comparison { shown, other, .. } = *comparison;
    let rest = shown.rests().find(|&rest| {
        pieces(&shown.positions[rest]).count() + 2 <= pieces(shown.start()).count()
            || pieces(&shown.positions[rest]).is_empty()
    })?;
    let plies = (0..rest).rfind(|&ply| shown.is_capture(ply))? + 1;
    let end = &shown.positions[plies];
    let left = pieces(end);
    let is_trade = shown.gain(plies).abs() <= 1 || left.is_empty();
    let has_queens = |position: &Position| position.by_role(Role::Queen).any();
    let is_new_kind = left.count() <= 2 || (has_queens(shown.start()) && !has_queens(end));
    let is_avoided = pieces(other.end()).count() > left.count();
    let score = centipawns(comparison.score);
    let other_score = centipawns(comparison.other_score);
    let is_lost = score <= -LOST && 2 * other_score > score;
    let is_drawn = score.abs() <= DRAWN && other_score.abs() > DRAWN;
    let is_only = |&role: &Role| (left & !end.by_role(role)).is_empty() && end.by_role(role).any();
    let fact = Fact::Liquidation { role: Role::ALL.into_iter().find(is_only), is_lost };
    let weight = if left.is_empty() { PAWN_ENDING_WEIGHT } else { OTHER_ENDING_WEIGHT };
    let is_reached = plies <= PLIES_TO_LIQUIDATE && is_trade && is_ending(end) && is_new_kind;
    (is_reached && is_avoided && (is_lost || is_drawn))
        .then(|| comparison.finding(fact, plies, [shown.moves[plies - 1].to()], weight))
}

/// The opponent's first move is one of the king that takes the opposition, and in the other line it is not.
fn opposition(comparison: &Comparison) -> Option<Finding> {
    let taker = !comparison.victim;
    let takes_it = |course: &Course| {
        let ply = course.turns(taker).next()?;
        let after = &course.positions[ply + 1];
        let kings = [after.king(taker), after.king(!taker)];
        let is_in_line = kings[0].file() == kings[1].file() || kings[0].rank() == kings[1].rank();
        let is_quiet_step = course.moves[ply].to() == kings[0] && !course.is_capture(ply);
        (is_quiet_step && is_in_line && kings[0].distance(kings[1]) == 2).then_some((ply + 1, kings))
    };
    let (plies, kings) = takes_it(comparison.shown)?;
    takes_it(comparison.other)
        .is_none()
        .then(|| comparison.finding(Fact::Opposition, plies, kings, OPPOSITION_WEIGHT))
}

/// With one pawn on the board, its king reaches a square from which it promotes by force.
fn key_square(comparison: &Comparison) -> Option<Finding> {
    let attacker = !comparison.victim;
    let reached = |position: &Position| {
        let pawn =
            position.pieces(attacker, Role::Pawn).first().filter(|_| position.occupied().count() == 3)?;
        let king = position.king(attacker);
        key_squares(pawn, attacker).contains(king).then_some([king, pawn])
    };
    let positions = comparison.shown.positions.iter().take(PLIES_TO_KEY_SQUARE + 1);
    let (plies, squares) =
        positions.enumerate().find_map(|(plies, position)| Some((plies, reached(position)?)))?;
    let is_avoided = comparison.other.positions.iter().all(|position| reached(position).is_none());
    (is_avoided && centipawns(comparison.score) <= -LOST)
        .then(|| comparison.finding(Fact::KeySquare, plies, squares, KEY_SQUARE_WEIGHT))
}

fn key_squares(pawn: Square, color: Color) -> Bitboard {
    let beside = pawn.bitboard().east() | pawn.bitboard().west();
    if matches!(pawn.file(), File::A | File::H) {
        let last_two: Bitboard = [Rank::Seventh, Rank::Eighth]
            .map(|rank| rank.relative_to(color).bitboard())
            .into_iter()
            .collect();
        return beside.first().map_or(Bitboard::EMPTY, |square| square.file().bitboard() & last_two);
    }
    let ahead = (beside | pawn).forward(color);
    if pawn.relative_to(color).rank() >= Rank::Fifth {
        ahead | ahead.forward(color)
    } else {
        ahead.forward(color)
    }
}
