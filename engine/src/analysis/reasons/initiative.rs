//! What the first move of a line does at once: a pawn break, a piece that comes in, a pin, an attack on a pawn, a
//! chase, a trade, or in an ending a step forward.

use tabiya_rules::{Bitboard, File, Move, Position, Rank, Role, Square, attacks};

use super::comparison::{Comparison, Finding};
use super::ending::is_ending;
use super::features::scope;
use super::reason::Fact;
use crate::analysis::course::Course;
use crate::analysis::glance::{attackers, is_in_danger, officers, pinner, reach, role_at, worth};

/// The centipawns that each can account for.
const BREAK_WEIGHT: i32 = 105;
const ENTRY_WEIGHT: i32 = 78;
const PIN_WEIGHT: i32 = 86;
const TIE_WEIGHT: i32 = 88;
const LOST_TIME_WEIGHT: i32 = 108;
const MAJORITY_WEIGHT: i32 = 79;
const KING_MARCH_WEIGHT: i32 = 100;
const RETURN_WEIGHT: i32 = 70;
const HELP_WEIGHT: i32 = 72;
const TRADE_WEIGHT: i32 = 76;

pub(super) fn find(comparison: &Comparison) -> impl Iterator<Item = Finding> {
    [
        lost_time(comparison),
        pawn_break(comparison),
        entry(comparison),
        pin(comparison),
        tying_attack(comparison),
        trade(comparison),
        majority(comparison),
        king_march(comparison),
        round_trip(comparison),
        helping_capture(comparison),
    ]
    .into_iter()
    .flatten()
}

/// The opponent's first move with its index and the board after it, unless it is their first in the other line too.
fn first_move<'a>(comparison: &Comparison<'a>) -> Option<(usize, Move, &'a Position)> {
    let first = |course: &Course| course.turns(!comparison.victim).next().map(|ply| (ply, course.moves[ply]));
    let (ply, mv) = first(comparison.shown)?;
    let is_anyway = first(comparison.other).is_some_and(|(_, other)| other == mv);
    (!is_anyway).then(|| (ply, mv, &comparison.shown.positions[ply + 1]))
}

/// A pawn or a developing move attacks a piece, which has to run. The mover is blamed only for the piece just
/// moved, or for one that the best move would have taken care of.
fn lost_time(comparison: &Comparison) -> Option<Finding> {
    let course = comparison.shown;
    let (ply, attack, after) = first_move(comparison)?;
    let flight = *course.moves.get(ply + 1)?;
    // A piece that had to run itself gains no time.
    let is_fleeing = is_in_danger(&course.positions[ply], attack.from());
    let is_developing = Bitboard::BACK_RANKS.contains(attack.from()) && !is_fleeing;
    let is_useful = role_at(after, attack.to()) == Some(Role::Pawn) || is_developing;
    let is_chased = reach(after, attack.to()).contains(flight.from()) && is_in_danger(after, flight.from());
    let is_piece = officers(after, comparison.victim).contains(flight.from());
    let is_quiet = !course.is_capture(ply) && !course.is_capture(ply + 1) && !course.gives_check(ply + 1);
    let is_chased_anyway = comparison.other.moves.contains(&attack);
    let is_to_blame = match comparison.is_missed() {
        // Where more was lost than a tempo is worth, the chase is only how the best line happens to begin.
        true => comparison.cost() <= LOST_TIME_WEIGHT,
        false => course.moves[0].to() == flight.from() || !is_chased_anyway,
    };
    (is_useful && is_chased && is_piece && is_quiet && is_to_blame && !is_ending(after))
        .then(|| comparison.finding(Fact::LostTime, ply + 2, [flight.from(), flight.to()], LOST_TIME_WEIGHT))
}

/// A pawn that is not on the rim steps up to attack a pawn.
fn pawn_break(comparison: &Comparison) -> Option<Finding> {
    let (ply, mv, after) = first_move(comparison)?;
    let is_push = role_at(after, mv.to()) == Some(Role::Pawn) && mv.from().file() == mv.to().file();
    let targets = attacks::pawn(!comparison.victim, mv.to()) & after.by_color(comparison.victim);
    let meets_pawn = (targets & after.by_role(Role::Pawn)).any();
    (is_push && (File::B..=File::G).contains(&mv.to().file()) && meets_pawn).then(|| {
        comparison.finding(Fact::PawnBreak, ply + 1, [mv.to()].into_iter().chain(targets), BREAK_WEIGHT)
    })
}

/// A piece crosses into the victim's half, attacks something there, and is not simply traded.
fn entry(comparison: &Comparison) -> Option<Finding> {
    let Comparison { shown, victim, .. } = *comparison;
    let (ply, mv, after) = first_move(comparison)?;
    let is_in_their_half = |square: Square| square.relative_to(victim).rank() <= Rank::Fourth;
    let enters = officers(after, !victim).contains(mv.to())
        && is_in_their_half(mv.to())
        && !is_in_their_half(mv.from());
    let is_traded =
        shown.is_capture(ply) || (shown.is_capture(ply + 1) && shown.moves[ply + 1].to() == mv.to());
    let targets = reach(after, mv.to()) & after.by_color(victim);
    // Any other piece that looks at a pawn has achieved little.
    let is_felt =
        role_at(after, mv.to()) == Some(Role::Knight) || (targets & !after.by_role(Role::Pawn)).any();
    (enters && !is_traded && is_felt && targets.any() && !after.in_check()).then(|| {
        comparison.finding(Fact::PieceEntry, ply + 1, [mv.to()].into_iter().chain(targets), ENTRY_WEIGHT)
    })
}

/// A piece that is not traded at once pins a knight or a bishop to its king or its queen.
fn pin(comparison: &Comparison) -> Option<Finding> {
    let Comparison { shown, victim, .. } = *comparison;
    let (ply, mv, after) = first_move(comparison)?;
    let minors = after.pieces(victim, Role::Knight) | after.pieces(victim, Role::Bishop);
    let prizes = after.pieces(victim, Role::Queen) | after.king(victim);
    let is_dearer =
        |behind: Square| behind == after.king(victim) || role_at(after, mv.to()) != Some(Role::Queen);
    let (pinned, behind) = (minors.into_iter())
        .flat_map(|pinned| prizes.into_iter().map(move |behind| (pinned, behind)))
        .find(|&(pinned, behind)| pinner(after, pinned, behind) == Some(mv.to()) && is_dearer(behind))?;
    let holds =
        !reach(after, pinned).contains(mv.to()) && !shown.is_capture(ply) && !shown.is_capture(ply + 1);
    holds.then(|| comparison.finding(Fact::Pinned, ply + 1, [mv.to(), pinned, behind], PIN_WEIGHT))
}

/// A piece attacks a pawn so that it could be won, and the victim answers by bringing up a defender.
fn tying_attack(comparison: &Comparison) -> Option<Finding> {
    let Comparison { shown, victim, .. } = *comparison;
    let (ply, attack, after) = first_move(comparison)?;
    let defence = *shown.moves.get(ply + 1)?;
    let defended = &shown.positions[ply + 2];
    let is_outnumbered = |position: &Position, pawn: Square| {
        attackers(position, pawn, !victim).count() > attackers(position, pawn, victim).count()
            && !attacks::pawns(victim, position.pieces(victim, Role::Pawn)).contains(pawn)
    };
    let pawns =
        reach(after, attack.to()) & reach(defended, defence.to()) & defended.pieces(victim, Role::Pawn);
    let pawn = pawns.into_iter().find(|&pawn| {
        !is_outnumbered(&shown.positions[ply], pawn)
            && is_outnumbered(after, pawn)
            && !is_outnumbered(defended, pawn)
    })?;
    let is_quiet = !shown.is_capture(ply) && !shown.is_capture(ply + 1) && !after.in_check();
    let are_pieces = [attack, defence].iter().all(|mv| role_at(defended, mv.to()) != Some(Role::Pawn));
    (is_quiet && are_pieces && !attack.is_castling() && !defence.is_castling())
        .then(|| comparison.finding(Fact::TiedDown, ply + 2, [attack.to(), pawn, defence.to()], TIE_WEIGHT))
}

/// The move played begins an even trade of a piece that had the more squares, and the best move takes nothing.
fn trade(comparison: &Comparison) -> Option<Finding> {
    let Comparison { shown, other, .. } = *comparison;
    let start = shown.start();
    let mv = *shown.moves.first().filter(|_| !comparison.is_missed())?;
    let taken = start.captured_by(mv).filter(|&role| role != Role::Pawn)?;
    let is_even = shown.takes_back(1) && role_at(start, mv.from()).map(worth) == Some(worth(taken));
    let is_better = scope(start, mv.from(), comparison.victim) > scope(start, mv.to(), !comparison.victim);
    (is_even && is_better && !other.is_capture(0))
        .then(|| comparison.finding(Fact::BadTrade, 2, [mv.from(), mv.to()], TRADE_WEIGHT))
}

/// In an ending, a pawn advances on the wing where its side has more of them.
fn majority(comparison: &Comparison) -> Option<Finding> {
    let (ply, mv, after) = first_move(comparison)?;
    let is_on_wing = |square: &Square| (square.file() <= File::D) == (mv.to().file() <= File::D);
    let pawns = |color| after.pieces(color, Role::Pawn).into_iter().filter(is_on_wing);
    let is_push = role_at(after, mv.to()) == Some(Role::Pawn) && mv.from().file() == mv.to().file();
    let opposing = pawns(comparison.victim).count();
    (is_push && is_ending(after) && pawns(!comparison.victim).count() > opposing.max(1)).then(|| {
        comparison.finding(Fact::Majority { opposing }, ply + 1, pawns(!comparison.victim), MAJORITY_WEIGHT)
    })
}

/// In an ending, the king sets out, and gets further up the board than it ever does in the other line.
fn king_march(comparison: &Comparison) -> Option<Finding> {
    let Comparison { shown, other, victim, .. } = *comparison;
    let (ply, mv, after) = first_move(comparison)?;
    let rank = |position: &Position| position.king(!victim).relative_to(!victim).rank();
    let anyway = other.positions.iter().map(rank).max()?;
    let plies =
        (ply + 1..=shown.plies()).find(|&plies| rank(&shown.positions[plies]) > anyway.max(Rank::Third))?;
    let is_free_step =
        mv.to() == after.king(!victim) && !shown.positions[ply].in_check() && !shown.is_capture(ply);
    (is_free_step && is_ending(shown.start())).then(|| {
        comparison.finding(Fact::KingMarch, plies, [shown.positions[plies].king(!victim)], KING_MARCH_WEIGHT)
    })
}

/// The piece that has just moved goes back where it came from, having taken nothing.
fn round_trip(comparison: &Comparison) -> Option<Finding> {
    let course = comparison.shown;
    let out = *course.moves.first().filter(|_| !comparison.is_missed() && !course.is_capture(0))?;
    let back = course.turns(comparison.victim).skip(1).find(|&ply| course.moves[ply].from() == out.to())?;
    let is_taken = course.moves[1..back].iter().any(|mv| mv.capture_square() == out.to());
    let returns = !is_taken && course.moves[back].to() == out.from() && !course.is_capture(back);
    (returns && !is_ending(course.start()))
        .then(|| comparison.finding(Fact::RoundTrip, back + 1, [out.from(), out.to()], RETURN_WEIGHT))
}

/// The move takes, and a knight or a bishop comes out by taking back.
fn helping_capture(comparison: &Comparison) -> Option<Finding> {
    let course = comparison.shown;
    let (_, mv, after) =
        first_move(comparison).filter(|_| !comparison.is_missed() && course.takes_back(1))?;
    let is_minor = matches!(role_at(after, mv.to())?, Role::Knight | Role::Bishop);
    (is_minor && mv.from().relative_to(!comparison.victim).rank() == Rank::First && course.gain(2) == 0)
        .then(|| comparison.finding(Fact::HelpedDevelopment, 2, [mv.to()], HELP_WEIGHT))
}
