//! What a player sees on a board at a glance: what attacks what, and what is protected.

use tabiya_rules::{Bitboard, Color, Position, Role, Square, attacks};

pub(super) fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 99][role]
}

/// A side's knights, bishops, rooks and queens.
pub(super) fn officers(position: &Position, color: Color) -> Bitboard {
    position.by_color(color) & !position.by_role(Role::Pawn) & !position.by_role(Role::King)
}

pub(super) fn role_at(position: &Position, square: Square) -> Option<Role> {
    position.piece_at(square).map(|piece| piece.role())
}

pub(super) fn worth_at(position: &Position, square: Square) -> i32 {
    role_at(position, square).map_or(0, worth)
}

/// What the piece on a square attacks.
pub(super) fn reach(position: &Position, square: Square) -> Bitboard {
    position.piece_at(square).map_or(Bitboard::EMPTY, |piece| attacks::of(piece, square, position.occupied()))
}

pub(super) fn attackers(position: &Position, square: Square, color: Color) -> Bitboard {
    position.attackers_to(square, position.occupied()) & position.by_color(color)
}

pub(super) fn enemies_of(position: &Position, square: Square) -> Bitboard {
    position.piece_at(square).map_or(Bitboard::EMPTY, |piece| attackers(position, square, !piece.color()))
}

/// Whether a piece could be taken back, also from behind the piece that takes it.
pub(super) fn is_protected(position: &Position, square: Square) -> bool {
    let Some(piece) = position.piece_at(square) else { return false };
    let occupied = position.occupied() & !enemies_of(position, square);
    (position.attackers_to(square, occupied) & position.by_color(piece.color())).any()
}

/// Whether a piece is attacked while unprotected, or by a cheaper one.
pub(super) fn is_in_danger(position: &Position, square: Square) -> bool {
    let is_threat =
        |enemy| !is_protected(position, square) || worth_at(position, enemy) < worth_at(position, square);
    enemies_of(position, square).into_iter().any(is_threat)
}

/// The enemy slider that pins the piece on `square` to the one on `behind`.
pub(super) fn pinner(position: &Position, square: Square, behind: Square) -> Option<Square> {
    let color = position.piece_at(square)?.color();
    let through = position.attackers_to(behind, position.occupied() ^ square) & position.by_color(!color);
    through.into_iter().find(|&slider| attacks::between(slider, behind).contains(square))
}

/// By how many pawns' worth a side is ahead in material.
pub(super) fn lead(position: &Position, side: Color) -> i32 {
    position
        .placements()
        .map(|(_, piece)| worth(piece.role()) * if piece.color() == side { 1 } else { -1 })
        .sum()
}
