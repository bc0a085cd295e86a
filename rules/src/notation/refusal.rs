//! Why a move is illegal, in words that a beginner can follow.

use std::fmt;

use super::request::{Request, Step};
use crate::{Bitboard, Move, Piece, Position, Rank, Role, Square, attacks};

/// The reason why a move is illegal. Its text is for people, and its wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Position {
    pub(super) fn refusal(&self, request: &Request) -> Refusal {
        let us = self.side_to_move();
        Refusal(match (self.castlings_fitting(request).next(), request) {
            _ if self.is_checkmate() => format!("{us} is already checkmated"),
            (Some(castling), _) => self.why_not_castling(castling),
            (None, Request::Castling { .. }) => format!("{us} has lost the right to castle on that side"),
            (None, Request::Step(step)) => self.why_not_step(step),
        })
    }

    /// "the knight on f3", for the first of some pieces.
    fn name(&self, pieces: Bitboard) -> String {
        let named = self.placements().find(|&(square, _)| pieces.contains(square));
        named.map_or("a piece".to_owned(), |(square, piece)| format!("the {} on {square}", piece.role()))
    }

    fn enemy_attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        self.attackers_to(square, occupied) & self.by_color(!self.side_to_move()) & occupied
    }

    fn why_not_castling(&self, mv: Move) -> String {
        let (king_to, rook_to) = mv.castling_destinations();
        let crossed = attacks::between(mv.from(), king_to);
        let others = self.occupied() ^ mv.from() ^ mv.to();
        let blockers = (crossed | king_to | attacks::between(mv.to(), rook_to) | rook_to) & others;
        if blockers.any() {
            return format!("{} is in the way", self.name(blockers));
        }
        if self.in_check() {
            return format!("the king may not castle out of the check from {}", self.name(self.checkers()));
        }
        let (verb, square) =
            match crossed.into_iter().find(|&square| self.enemy_attackers(square, others).any()) {
                Some(square) => ("cross", square),
                None => ("land on", king_to),
            };
        format!(
            "the king would {verb} {square}, which {} attacks",
            self.name(self.enemy_attackers(square, others))
        )
    }

    fn why_not_step(&self, step: &Step) -> String {
        let us = self.side_to_move();
        let movers = self.movers(step);
        // Explain the piece that comes closest to making the move.
        let closest =
            self.placements().filter(|&(from, _)| movers.contains(from)).max_by_key(|&(from, piece)| {
                let reaches = |occupied| pattern(piece, from, occupied).contains(step.to);
                (reaches(self.occupied()), reaches(Bitboard::EMPTY), 8 - from.distance(step.to))
            });
        match (closest, step.role) {
            (Some((from, piece)), _) => self
                .why_out_of_reach(piece, from, step)
                .unwrap_or_else(|| self.why_king_unsafe(piece.role(), from, step.to)),
            (None, Some(role)) => format!("{us} has no {role} that can go to {}", step.to),
            (None, None) => format!("{us} has no piece on {}", step.origins.first().unwrap_or(step.to)),
        }
    }

    fn why_out_of_reach(&self, piece: Piece, from: Square, step: &Step) -> Option<String> {
        let to = step.to;
        let is_pawn = piece.role() == Role::Pawn;
        let blockers = attacks::between(from, to) & self.occupied();
        let promotes = is_pawn && Bitboard::BACK_RANKS.contains(to);
        Some(if !pattern(piece, from, Bitboard::EMPTY).contains(to) {
            format!("{} cannot reach {to}", self.name(from.bitboard()))
        } else if blockers.any() {
            format!("{} is in the way", self.name(blockers))
        } else if self.by_color(piece.color()).contains(to) {
            format!("{} is {}'s own piece", self.name(to.bitboard()), piece.color())
        } else if is_pawn && !self.pawn_reach(from).contains(to) && self.en_passant() != Some(to) {
            if from.file() == to.file() {
                format!("{} blocks the pawn, which captures only diagonally", self.name(to.bitboard()))
            } else {
                format!("a pawn moves diagonally only to capture, and it can take nothing on {to}")
            }
        } else if promotes && matches!(step.promotion, None | Some(Role::Pawn | Role::King)) {
            format!("the pawn must become a queen, rook, bishop or knight, as in {to}=Q")
        } else if !promotes && step.promotion.is_some() {
            "only a pawn that reaches the last rank is promoted".to_owned()
        } else {
            return None;
        })
    }

    fn why_king_unsafe(&self, role: Role, from: Square, to: Square) -> String {
        let king = if role == Role::King { to } else { self.king(self.side_to_move()) };
        let attackers = self.enemy_attackers(king, self.occupied() ^ from | to) & !to.bitboard();
        if role == Role::King {
            format!("the king would be in check on {to}, which {} attacks", self.name(attackers))
        } else if (attackers & self.checkers()).any() {
            format!("the king would still be in check from {}", self.name(attackers & self.checkers()))
        } else {
            format!("the {role} is pinned to its king by {}", self.name(attackers))
        }
    }
}

/// Where a piece could go if it had whatever it needs to capture.
fn pattern(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    let mut reach = attacks::of(piece, from, occupied);
    if piece.role() == Role::Pawn {
        let ahead = from.bitboard().forward(piece.color());
        let may_go_twice = ahead & Rank::Third.relative_to(piece.color()).bitboard() & !occupied;
        reach |= ahead | may_go_twice.forward(piece.color());
    }
    reach
}
