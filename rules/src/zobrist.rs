//! Zobrist keys: a position's key is the XOR of one random number for each of its features.

use crate::{Bitboard, Piece, Square};

static PIECES: [[u64; 64]; 12] = {
    let mut keys = [[0; 64]; 12];
    let mut piece = 0;
    while piece < 12 {
        keys[piece] = row(piece as u64);
        piece += 1;
    }
    keys
};
static CASTLING_ROOKS: [u64; 64] = row(12);
static EN_PASSANT: [u64; 64] = row(13);
pub(crate) const BLACK_TO_MOVE: u64 = row(14)[0];

/// Sixty-four consecutive outputs of the SplitMix64 generator.
const fn row(number: u64) -> [u64; 64] {
    let mut keys = [0; 64];
    let mut index = 0;
    while index < 64 {
        let mut key = (number * 64 + index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        keys[index] = key ^ key >> 31;
        index += 1;
    }
    keys
}

#[inline(always)]
pub(crate) fn piece(piece: Piece, square: Square) -> u64 {
    PIECES[piece][square]
}

#[inline(always)]
pub(crate) fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ CASTLING_ROOKS[rook])
}

#[inline(always)]
pub(crate) fn en_passant(square: Option<Square>) -> u64 {
    square.map_or(0, |square| EN_PASSANT[square])
}
