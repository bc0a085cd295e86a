//! Positional reasons: a feature that comes early in one line and stays, and does not come in the other.

use tabiya_rules::{Bitboard, Color, Position};

use super::comparison::{Comparison, Finding};
use super::features;
use super::reason::Fact;
use crate::analysis::course::Course;
use crate::analysis::glance::officers;

type Feature = fn(&Position, Color) -> Bitboard;

/// Each with the plies within which it must come, and the centipawns that it can account for.
const FEATURES: [(Fact, Feature, usize, i32); 13] = [
    (Fact::AdvancedPassedPawn, features::passed_pawns_on_seventh, 8, 400),
    (Fact::AdvancedPassedPawn, features::passed_pawns_on_sixth, 8, 220),
    (Fact::NewPassedPawn, features::passed_pawns, 5, 110),
    (Fact::KingInvasion, features::invading_king, 8, 220),
    (Fact::LostCastling, features::stranded_king, 5, 130),
    (Fact::SeventhRank, features::rooks_on_seventh, 4, 120),
    (Fact::ShutInBishop, features::shut_in_bishops, 4, 70),
    (Fact::Outpost, features::outposts, 4, 90),
    (Fact::Undeveloped, features::undeveloped_pieces, 4, 70),
    (Fact::BishopPair, features::unopposed_bishop_pair, 4, 82),
    (Fact::DoubledPawns, features::doubled_pawns, 5, 84),
    (Fact::IsolatedPawn, features::isolated_pawns, 5, 60),
    (Fact::OpenFile, features::rooks_on_open_files, 3, 55),
];
/// The least lead in squares that cramps a side, and the least by which it must exceed the other line's.
const CRAMP: (i32, i32) = (6, 6);
const CRAMP_WEIGHT: i32 = 74;

pub(super) fn find(comparison: &Comparison) -> Vec<Finding> {
    let arises = |(fact, feature, latest, weight): (Fact, Feature, usize, i32)| {
        let (plies, squares) = arrival(comparison, feature).filter(|&(plies, _)| plies <= latest)?;
        // What comes with a capture that is not answered is only the trace of that capture.
        let is_by_the_way =
            comparison.shown.gain_of(comparison.victim, plies) < 0 && fact != Fact::AdvancedPassedPawn;
        (!is_by_the_way).then(|| comparison.finding(fact, plies, squares, weight))
    };
    let could_castle = features::may_castle(comparison.start(), comparison.victim);
    let possible = FEATURES.into_iter().filter(|(fact, ..)| could_castle || *fact != Fact::LostCastling);
    possible.filter_map(arises).chain(cramp(comparison)).collect()
}

/// The first rest from which on the line has more of a feature than the start, and than the other line ever has.
fn arrival(comparison: &Comparison, feature: Feature) -> Option<(usize, Bitboard)> {
    let Comparison { shown, other, victim, .. } = *comparison;
    let squares = |course: &Course, plies: usize| feature(&course.positions[plies], victim);
    let checkpoints = |course: &Course| -> Vec<_> { course.rests().chain([course.plies()]).collect() };
    let anyway =
        checkpoints(other).into_iter().chain([0]).map(|plies| squares(other, plies).count()).max()?;
    let is_there = |plies: usize| squares(shown, plies).count() > anyway;
    let rest = shown.rests().find(|&rest| is_there(rest))?;
    let stays = checkpoints(shown).into_iter().filter(|&later| later > rest).all(is_there);
    let plies = (1..=rest).rev().take_while(|&plies| squares(shown, plies) == squares(shown, rest)).last()?;
    // The line is quoted to the end of the exchange that brings the feature about.
    let plies = (plies..rest).find(|&ply| !shown.takes_back(ply)).unwrap_or(rest);
    let new = squares(shown, plies) & !squares(shown, 0);
    (stays && new.any()).then_some((plies, new))
}

/// With equal pieces, the opponent's have many more squares at each of the last two rests, and not in the other line.
fn cramp(comparison: &Comparison) -> Option<Finding> {
    let Comparison { shown, other, victim, .. } = *comparison;
    let scope = |position: &Position, color| -> u32 {
        officers(position, color).into_iter().map(|square| features::scope(position, square, color)).sum()
    };
    let lead = |position: &Position| scope(position, !victim) as i32 - scope(position, victim) as i32;
    let last_rests = |course: &Course| course.rests().collect::<Vec<_>>().into_iter().rev().take(2);
    let anyway = last_rests(other).map(|rest| lead(&other.positions[rest])).max()?;
    let (least, least_more) = CRAMP;
    let is_cramped = |rest: usize| {
        let position = &shown.positions[rest];
        let is_even = officers(position, victim).count() == officers(position, !victim).count();
        is_even && lead(position) >= least.max(anyway + least_more)
    };
    let plies = last_rests(shown).next_back().filter(|_| last_rests(shown).all(is_cramped))?;
    let end = &shown.positions[plies];
    let worst = officers(end, victim).into_iter().min_by_key(|&square| features::scope(end, square, victim));
    let fact = Fact::Cramped { scope: scope(end, victim), other_scope: scope(end, !victim) };
    Some(comparison.finding(fact, plies, worst, CRAMP_WEIGHT))
}
