//! Attacks on the king.

use tabiya_rules::{Bitboard, Color, Position, Role, attacks};

use super::comparison::{Comparison, Finding, centipawns};
use super::reason::Fact;
use crate::analysis::course::Course;
use crate::analysis::glance::{attackers, officers, reach, role_at};
use crate::search::exchange;

/// What each piece that bears on a king adds to the pressure, from the pawn on.
const PRESSURE: [i32; 6] = [1, 2, 2, 3, 4, 0];
/// What a check adds to a line's.
const PRESSURE_OF_CHECK: i32 = 2;
/// The least pressure of an attack, and its least lead over the other line's. An opened king needs less.
const ATTACK: (i32, i32) = (9, 3);
const ATTACK_ON_OPENED_KING: (i32, i32) = (6, 1);
/// The centipawns that each point of pressure can account for.
const WEIGHT: i32 = 25;
/// An attack is called one only if it leaves the victim worse, or costs so much that it is no longer clearly better.
const WORSE: i32 = -50;
const STILL_BETTER: i32 = 80;
const SQUANDERED: i32 = 180;
/// So many pieces, or a queen within so many steps, are an attack even without a check.
const SIEGE: u32 = 3;
const NEAR: u8 = 3;
/// A king that is opened later is not opened by this move.
const PLIES_TO_OPEN: usize = 4;

pub(super) fn find(comparison: &Comparison) -> Option<Finding> {
    let Comparison { shown, other, victim, .. } = *comparison;
    let (plies, pressure) = peak(shown, victim)?;
    let lead = pressure - peak(other, victim).map_or(0, |(_, pressure)| pressure);
    let cover_at =
        |course: &Course, plies: usize| cover(&course.positions[plies.min(course.plies())], victim);
    let kept = cover_at(shown, 0).min(cover_at(other, other.plies()));
    let is_opened = [PLIES_TO_OPEN.min(plies), plies].iter().all(|&plies| cover_at(shown, plies) < kept)
        && shown.positions[plies].king(victim).distance(shown.start().king(victim)) <= 1;
    let (fact, (least, least_lead)) =
        if is_opened { (Fact::OpenedKing, ATTACK_ON_OPENED_KING) } else { (Fact::KingAttack, ATTACK) };
    let position = &shown.positions[plies];
    let king = position.king(victim);
    let besiegers = besiegers(position, victim);
    let squares = [king].into_iter().chain(besiegers);
    let score = centipawns(comparison.score);
    let is_borne_out = score < WORSE || (score < STILL_BETTER && comparison.cost() >= SQUANDERED);
    // Two pieces that look at a king from afar are no attack until it has to answer them.
    let is_felt = besiegers.count() >= SIEGE
        || shown.turns(!victim).any(|ply| shown.gives_check(ply))
        || (besiegers & position.by_role(Role::Queen)).into_iter().any(|queen| queen.distance(king) <= NEAR);
    let has_queen = |position: &Position| position.pieces(!victim, Role::Queen).any();
    let keeps_queen = has_queen(shown.start()) == has_queen(position);
    (is_felt && keeps_queen && pressure >= least && lead >= least_lead && is_borne_out)
        .then(|| comparison.finding(fact, plies, squares, WEIGHT * pressure))
}

/// The first move of the attacker after which the pressure is greatest, as the plies up to it, with that pressure.
fn peak(course: &Course, victim: Color) -> Option<(usize, i32)> {
    let turns = course.turns(!victim);
    let pressure_after = |ply: usize| {
        let checks =
            turns.clone().filter(|&earlier| earlier <= ply && course.gives_check(earlier)).count() as i32;
        let position = &course.positions[ply + 1];
        // A piece that can be taken at no loss has been traded, not brought up.
        let square = course.moves[ply].to();
        let is_traded = position
            .legal_moves()
            .into_iter()
            .any(|reply| reply.to() == square && exchange::wins_at_least(position, reply, 0));
        let is_attack = !is_traded && has_force(position, !victim) && besiegers(position, victim).any();
        is_attack.then(|| (ply + 1, pressure(position, victim) + PRESSURE_OF_CHECK * checks))
    };
    turns.clone().filter_map(pressure_after).min_by_key(|&(_, pressure)| -pressure)
}

/// Whether a side has enough left to mate a king among its pieces.
fn has_force(position: &Position, color: Color) -> bool {
    let pieces = officers(position, color).count();
    (position.pieces(color, Role::Queen).any() && pieces >= 2)
        || (position.pieces(color, Role::Rook).several() && pieces >= 3)
}

/// The pieces that attack the king or a square beside it.
fn besiegers(position: &Position, victim: Color) -> Bitboard {
    let king = position.king(victim);
    let bears_on_king = |&square: &_| (reach(position, square) & (attacks::king(king) | king)).any();
    officers(position, !victim).into_iter().filter(bears_on_king).collect()
}

/// The besiegers, and a point for each attacked square that only the king guards.
fn pressure(position: &Position, victim: Color) -> i32 {
    let king = position.king(victim);
    let is_weak = |&square: &_| {
        attackers(position, square, !victim).any() && !attackers(position, square, victim).several()
    };
    let pieces = besiegers(position, victim).into_iter().filter_map(|square| role_at(position, square));
    pieces.map(|role| PRESSURE[role]).sum::<i32>()
        + attacks::king(king).into_iter().filter(is_weak).count() as i32
}

/// How many of the three files at the king have a pawn of its own within two steps ahead.
fn cover(position: &Position, color: Color) -> usize {
    let king = position.king(color).bitboard();
    let pawns = position.pieces(color, Role::Pawn);
    let is_covered =
        |&square: &Bitboard| ((square.forward(color) | square.forward(color).forward(color)) & pawns).any();
    [king.west(), king, king.east()].iter().filter(|square| is_covered(square)).count()
}
