//! Rays and lines on an empty board.

use crate::{Bitboard, Square};

/// The first four directions lead to higher indices, and direction `d + 4` is opposite to `d`.
/// Even directions are a rook's, odd ones a bishop's.
const DIRECTIONS: [(i8, i8); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// The squares from a square (excluded) to the edge, by direction.
pub(super) static RAYS: [[u64; 8]; 64] = {
    let mut rays = [[0; 8]; 64];
    let mut case = 0;
    while case < 64 * 8 {
        let (files, ranks) = DIRECTIONS[case % 8];
        let mut square = Square::wrapping(case / 8);
        while let Some(next) = square.offset(files, ranks) {
            rays[case / 8][case % 8] |= next.bitboard().0;
            square = next;
        }
        case += 1;
    }
    rays
};

static STRAIGHTS: [Bitboard; 64] = every_other_ray(0);
static DIAGONALS: [Bitboard; 64] = every_other_ray(1);
static BETWEEN: [[Bitboard; 64]; 64] = aligned_pairs(false);
static LINE: [[Bitboard; 64]; 64] = aligned_pairs(true);

const fn every_other_ray(first: usize) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut square = 0;
    while square < 64 {
        let rays = &RAYS[square];
        table[square].0 = rays[first] | rays[first + 2] | rays[first + 4] | rays[first + 6];
        square += 1;
    }
    table
}

const fn aligned_pairs(edge_to_edge: bool) -> [[Bitboard; 64]; 64] {
    let mut table = [[Bitboard::EMPTY; 64]; 64];
    let mut case = 0;
    while case < 64 * 8 {
        let from = case / 8;
        let direction = case % 8;
        let outward = RAYS[from][direction];
        let mut targets = outward;
        while targets != 0 {
            let to = targets.trailing_zeros() as usize;
            let back = RAYS[to][direction ^ 4];
            table[from][to].0 = if edge_to_edge { outward | back } else { outward & back };
            targets &= targets - 1;
        }
        case += 1;
    }
    table
}

/// The squares strictly between two squares on one rank, file or diagonal; otherwise none.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    BETWEEN[a][b]
}

/// The whole rank, file or diagonal through two different squares; otherwise none.
#[inline(always)]
pub fn line(a: Square, b: Square) -> Bitboard {
    LINE[a][b]
}

/// What a rook attacks on an empty board.
#[inline(always)]
pub fn straights(square: Square) -> Bitboard {
    STRAIGHTS[square]
}

/// What a bishop attacks on an empty board.
#[inline(always)]
pub fn diagonals(square: Square) -> Bitboard {
    DIAGONALS[square]
}
