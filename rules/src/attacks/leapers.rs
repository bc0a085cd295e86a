//! Attacks that nothing can block.

use crate::{Bitboard, Color, Square};

static KNIGHT: [Bitboard; 64] =
    table(&[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]);
static KING: [Bitboard; 64] = table(&[(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]);
static PAWN: [[Bitboard; 64]; 2] = [table(&[(-1, 1), (1, 1)]), table(&[(-1, -1), (1, -1)])];

const fn table(steps: &[(i8, i8)]) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut case = 0;
    while case < 64 * steps.len() {
        let (files, ranks) = steps[case / 64];
        if let Some(target) = Square::wrapping(case).offset(files, ranks) {
            table[case % 64].0 |= target.bitboard().0;
        }
        case += 1;
    }
    table
}

/// The squares that a knight attacks.
#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    KNIGHT[square]
}

/// The squares that a king attacks.
#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    KING[square]
}

/// The squares that a pawn attacks.
#[inline(always)]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    PAWN[color][square]
}

/// The squares that a set of pawns attacks.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    let ahead = pawns.forward(color);
    ahead.east() | ahead.west()
}
