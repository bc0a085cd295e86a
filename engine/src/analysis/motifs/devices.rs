//! The tactical devices. Each function looks at one of our moves, with those around it.

use tabiya_rules::{Bitboard, Move, Position, Role, Square, attacks};

use super::{Motif, Tactic};
use crate::analysis::course::Course;
use crate::analysis::glance::{
    attackers, is_in_danger, is_protected, pinner, reach, role_at, worth, worth_at,
};

/// The pieces that a device works on, and the board on which they stand.
type Found<'a> = Option<(&'a Position, Bitboard)>;
type Device = for<'a> fn(&Turn<'a>) -> Found<'a>;

const DEVICES: [(Motif, Device); 12] = [
    (Motif::HangingPiece, hanging_piece),
    (Motif::Fork, fork),
    (Motif::Skewer, skewer),
    (Motif::Pin, pin),
    (Motif::DoubleCheck, double_check),
    (Motif::DiscoveredAttack, discovered_attack),
    (Motif::TrappedPiece, trapped_piece),
    (Motif::CapturingDefender, capturing_defender),
    (Motif::Deflection, deflection),
    (Motif::Attraction, attraction),
    (Motif::Promotion, promotion),
    (Motif::Sacrifice, sacrifice),
];

/// The first occurrence of each device.
pub(super) fn find(course: &Course) -> Vec<Tactic> {
    let first = |&(motif, device): &(Motif, Device)| {
        (0..course.moves.len()).step_by(2).find_map(|ply| {
            let (position, squares) = device(&Turn::at(course, ply)?)?;
            let targets =
                squares.into_iter().filter_map(|square| Some((role_at(position, square)?, square))).collect();
            Some(Tactic { motif, ply, targets })
        })
    };
    DEVICES.iter().filter_map(first).collect()
}

#[derive(Clone, Copy)]
struct Turn<'a> {
    course: &'a Course,
    ply: usize,
    mv: Move,
    before: &'a Position,
    after: &'a Position,
}

impl<'a> Turn<'a> {
    fn at(course: &'a Course, ply: usize) -> Option<Self> {
        Some(Self {
            course,
            ply,
            mv: *course.moves.get(ply)?,
            before: &course.positions[ply],
            after: &course.positions[ply + 1],
        })
    }

    /// The opponent's reply, and our next move.
    fn sequel(&self) -> Option<(Self, Self)> {
        Self::at(self.course, self.ply + 1).zip(Self::at(self.course, self.ply + 2))
    }

    fn victim(&self) -> Option<Role> {
        self.before.captured_by(self.mv)
    }

    fn mover(&self) -> Option<Role> {
        role_at(self.before, self.mv.from())
    }

    /// The other side's pieces, without its pawns.
    fn enemy_pieces(&self) -> Bitboard {
        self.after.by_color(self.after.side_to_move()) & !self.after.by_role(Role::Pawn)
    }

    /// Whether one of our later moves captures on a square.
    fn later_takes(&self, square: Square) -> bool {
        let mut later = (self.ply + 2..).step_by(2).map_while(|ply| Self::at(self.course, ply));
        later.any(|turn| turn.mv.to() == square && turn.victim().is_some())
    }
}

fn hanging_piece<'a>(turn: &Turn<'a>) -> Found<'a> {
    let is_piece = turn.victim().is_some_and(|role| role != Role::Pawn);
    let keeps_it = turn.course.gain(turn.course.moves.len().min(3)) >= turn.course.gain(1);
    (turn.ply == 0 && is_piece && keeps_it && !is_protected(turn.before, turn.mv.to()))
        .then(|| (turn.before, turn.mv.to().bitboard()))
}

fn fork<'a>(turn: &Turn<'a>) -> Found<'a> {
    let after = turn.after;
    let at = turn.mv.to();
    let is_prey = |&square: &Square| {
        worth_at(after, square) > worth_at(after, at)
            || (!is_protected(after, square) && !reach(after, square).contains(at))
    };
    let prey: Bitboard = (reach(after, at) & turn.enemy_pieces()).into_iter().filter(is_prey).collect();
    (prey.several()
        && turn.sequel().is_some()
        && turn.mover() != Some(Role::King)
        && !is_in_danger(after, at))
    .then_some((after, prey))
}

fn skewer<'a>(turn: &Turn<'a>) -> Found<'a> {
    let (flight, capture) = turn.sequel()?;
    let front = flight.mv.from();
    let behind = capture.mv.to();
    let is_skewer = attacks::between(capture.mv.from(), behind).contains(front)
        && flight.mv.to() != behind
        && worth(flight.mover()?) > worth(capture.victim()?)
        && is_in_danger(capture.before, behind);
    is_skewer.then(|| (turn.after, front.bitboard() | behind))
}

fn pin<'a>(turn: &Turn<'a>) -> Found<'a> {
    let after = turn.after;
    let us = turn.course.us;
    let is_exploited = |&pinned: &Square| {
        let to_king = pinner(after, pinned, after.king(!us));
        let to_queen =
            after.pieces(!us, Role::Queen).first().filter(|&queen| queen != pinned).and_then(|queen| {
                pinner(after, pinned, queen).filter(|&slider| worth_at(after, slider) < worth(Role::Queen))
            });
        let Some(slider) = to_king.or(to_queen) else { return false };
        let line = attacks::line(slider, pinned);
        let theirs = worth_at(after, pinned);
        let would_take = |ours: Square| worth_at(after, ours) > theirs || !is_protected(after, ours);
        let cannot_take = (reach(after, pinned) & after.by_color(us) & !line).into_iter().any(would_take);
        let is_cheaper = |attacker: Square| worth_at(after, attacker) < theirs;
        let is_piled_on =
            reach(after, turn.mv.to()).contains(pinned) && turn.mv.to() != slider && is_cheaper(turn.mv.to());
        let cannot_flee = role_at(after, pinned) != Some(Role::Pawn)
            && (is_cheaper(slider) || !is_protected(after, pinned));
        (is_piled_on && turn.later_takes(pinned)) || (to_king.is_some() && (cannot_take || cannot_flee))
    };
    after.by_color(!us).into_iter().find(is_exploited).map(|pinned| (after, pinned.bitboard()))
}

fn double_check<'a>(turn: &Turn<'a>) -> Found<'a> {
    turn.after.checkers().several().then_some((turn.after, Bitboard::EMPTY))
}

fn discovered_attack<'a>(turn: &Turn<'a>) -> Found<'a> {
    let after = turn.after;
    if turn.mv.is_castling() {
        return None;
    }
    if after.in_check() && !after.checkers().contains(turn.mv.to()) {
        return Some((after, after.king(after.side_to_move()).bitboard()));
    }
    let (reply, capture) = turn.sequel()?;
    let from = capture.mv.from();
    let target = capture.mv.to();
    let is_discovered = capture.victim().is_some()
        && attacks::between(from, target).contains(turn.mv.from())
        && from != turn.mv.to()
        && ![turn.mv.to(), reply.mv.to()].contains(&target);
    is_discovered.then(|| (after, target.bitboard()))
}

fn trapped_piece<'a>(turn: &Turn<'a>) -> Found<'a> {
    let (reply, capture) = turn.sequel()?;
    let after = turn.after;
    let square = if reply.mv.to() == capture.mv.to() { reply.mv.from() } else { capture.mv.to() };
    let escapes = |mv: Move| {
        after.captured_by(mv).map_or(0, worth) >= worth_at(after, square)
            || !is_in_danger(&after.play_unchecked(mv), mv.to())
    };
    let is_trapped = capture.victim()? != Role::Pawn
        && !after.in_check()
        && !after.pinned().contains(square)
        && is_in_danger(after, square)
        && !after.legal_moves().into_iter().filter(|mv| mv.from() == square).any(escapes);
    is_trapped.then(|| (after, square.bitboard()))
}

fn capturing_defender<'a>(turn: &Turn<'a>) -> Found<'a> {
    let (reply, next) = turn.sequel()?;
    let defender = turn.mv.to();
    let target = next.mv.to();
    let falls = next.victim().is_some_and(|role| role != Role::Pawn) && !is_protected(next.before, target);
    let was_defended = turn.victim().is_some()
        && target != defender
        && turn.before.by_color(!turn.course.us).contains(target) != next.victim().is_none()
        && reach(turn.before, defender).contains(target);
    (was_defended && reply.mv.to() != target && (falls || next.after.is_checkmate()))
        .then(|| (turn.before, defender.bitboard()))
}

fn deflection<'a>(turn: &Turn<'a>) -> Found<'a> {
    let (reply, next) = turn.sequel()?;
    let guard = reply.mv.from();
    let target = next.mv.to();
    let is_forced = reply.mv.to() == turn.mv.to() || turn.after.in_check();
    let is_paid_for = turn.victim().map_or(0, worth) >= worth(turn.mover()?) && reply.mv.to() == turn.mv.to();
    let has_left =
        reach(turn.after, guard).contains(target) && !reach(reply.after, reply.mv.to()).contains(target);
    let is_cashed = next.victim().is_some() || next.mv.promotion().is_some();
    (is_forced && !is_paid_for && has_left && is_cashed && ![turn.mv.to(), reply.mv.to()].contains(&target))
        .then(|| (turn.after, guard.bitboard()))
}

fn attraction<'a>(turn: &Turn<'a>) -> Found<'a> {
    let (reply, next) = turn.sequel()?;
    let square = turn.mv.to();
    let is_attacked =
        reply.mv.to() == square && attackers(next.after, square, turn.course.us).contains(next.mv.to());
    let pays = match reply.mover()? {
        Role::King => true,
        Role::Queen | Role::Rook => next.later_takes(square),
        _ => false,
    };
    (is_attacked && pays).then(|| (turn.after, reply.mv.from().bitboard()))
}

fn promotion<'a>(turn: &Turn<'a>) -> Found<'a> {
    turn.mv.promotion().map(|_| (turn.after, Bitboard::EMPTY))
}

/// We are still two pawns or more down after our own next move.
fn sacrifice<'a>(turn: &Turn<'a>) -> Found<'a> {
    let (reply, next) = turn.sequel()?;
    (reply.victim().is_some() && reply.mv.promotion().is_none() && turn.course.gain(next.ply + 1) <= -2)
        .then_some((turn.after, Bitboard::EMPTY))
}
