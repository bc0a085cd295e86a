//! The squares that pieces attack, from tables built at compile time.
//!
//! ```
//! use tabiya_rules::{Square, attacks};
//!
//! let seen = attacks::rook(Square::A1, Square::A3.bitboard());
//! assert!(seen.contains(Square::A3) && !seen.contains(Square::A4));
//! ```

mod leapers;
mod lines;
mod magic;
mod multipliers;

pub use leapers::{king, knight, pawn, pawns};
pub use lines::{between, diagonals, line, straights};
pub use magic::{bishop, rook};

use crate::{Bitboard, Piece, Role, Square};

/// The squares that a queen attacks, up to and including the first occupied one on each ray.
#[inline(always)]
pub fn queen(square: Square, occupied: Bitboard) -> Bitboard {
    bishop(square, occupied) | rook(square, occupied)
}

/// The squares that any piece attacks.
#[inline(always)]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role() {
        Role::Pawn => pawn(piece.color(), square),
        Role::Knight => knight(square),
        Role::Bishop => bishop(square, occupied),
        Role::Rook => rook(square, occupied),
        Role::Queen => queen(square, occupied),
        Role::King => king(square),
    }
}
