//! Trades that help the side that is ahead in material, or the side that is under pressure.

use tabiya_rules::{Position, Role, Square};

use super::comparison::{Comparison, Finding, centipawns};
use super::reason::Fact;
use crate::analysis::course::Course;
use crate::analysis::glance::{lead, officers};

/// The centipawns that a trade can account for: of queens, and of other pieces.
const QUEENS_WEIGHT: i32 = 125;
const PIECES_WEIGHT: i32 = 100;
/// A later trade is not this move's doing. Queens are traded only by force or by choice, so they may take longer.
const PLIES_TO_TRADE: usize = 3;
const PLIES_TO_TRADE_QUEENS: usize = 7;
/// From this score on, a side is clearly better.
const BETTER: i32 = 100;

pub(super) fn find(comparison: &Comparison) -> Option<Finding> {
    simplification(comparison).or_else(|| relief(comparison))
}

/// The victim is behind, in material and by the score, and a pair of pieces goes that stays in the other line.
fn simplification(comparison: &Comparison) -> Option<Finding> {
    let Comparison { shown, other, victim, .. } = *comparison;
    let pairs =
        |position: &Position| officers(position, victim).count().min(officers(position, !victim).count());
    let plies = even_trade(shown, PLIES_TO_TRADE, |position| pairs(position) < pairs(shown.start()))?;
    let end = &shown.positions[plies];
    let deficit = lead(end, !victim);
    let weight = if has_queens(shown.start()) && !has_queens(end) { QUEENS_WEIGHT } else { PIECES_WEIGHT };
    let is_avoided = pairs(&other.positions[other.plies().min(PLIES_TO_TRADE + 1)]) > pairs(end);
    (deficit > 0 && is_avoided && centipawns(comparison.score) <= -BETTER).then(|| {
        comparison.finding(Fact::Simplification { deficit }, plies, [last_target(shown, plies)], weight)
    })
}

/// The victim was better without being ahead in material, and the queens go.
fn relief(comparison: &Comparison) -> Option<Finding> {
    let Comparison { shown, other, victim, .. } = *comparison;
    let plies = even_trade(shown, PLIES_TO_TRADE_QUEENS, |position| !position.by_role(Role::Queen).any())?;
    let was_pressing =
        centipawns(comparison.other_score) >= BETTER && lead(&shown.positions[plies], victim) <= 0;
    (was_pressing && has_queens(shown.start()) && has_queens(other.end()))
        .then(|| comparison.finding(Fact::QueensOff, plies, [last_target(shown, plies)], QUEENS_WEIGHT))
}

/// The first plies of the line after which a piece has been taken back, nothing is won, and the board `is_changed`.
fn even_trade(course: &Course, latest: usize, is_changed: impl Fn(&Position) -> bool) -> Option<usize> {
    (2..=latest.min(course.plies())).find(|&plies| {
        let is_over = course.takes_back(plies - 1) && !course.takes_back(plies);
        is_over && course.gain(plies) == 0 && is_changed(&course.positions[plies])
    })
}

fn last_target(course: &Course, plies: usize) -> Square {
    course.moves[plies - 1].to()
}

fn has_queens(position: &Position) -> bool {
    position.by_role(Role::Queen).several()
}
