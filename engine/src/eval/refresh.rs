//! A cache that makes a change of view cheap: each view keeps its last board, and only the difference is applied.

use arrayvec::ArrayVec;
use tabiya_rules::{Bitboard, Piece, Position};

use super::features::View;
use super::network::{HIDDEN, InputRow, Row, Weights};

/// Units summed at a time: few enough to stay in registers.
const BLOCK: usize = 192;
const _: () = assert!(HIDDEN.is_multiple_of(BLOCK));

/// The weights of some of a board's pieces.
type Rows<'a> = ArrayVec<&'a InputRow, 32>;

#[derive(Clone, Copy)]
struct Entry {
    row: Row,
    pieces: [Bitboard; 12],
}

pub(super) struct RefreshCache(Box<[Entry]>);

impl RefreshCache {
    pub(super) fn new(weights: &Weights) -> Self {
        Self(vec![Entry { row: weights.hidden_bias, pieces: [Bitboard::EMPTY; 12] }; View::COUNT].into())
    }

    /// Writes the hidden layer of `position`, as `view` sees it, to `result`.
    #[inline(always)]
    pub(super) fn refresh(&mut self, weights: &Weights, position: &Position, view: View, result: &mut Row) {
        let entry = &mut self.0[view.index()];
        let (mut arrived, mut left) = (Rows::new(), Rows::new());
        for piece in Piece::ALL {
            let now = position.pieces(piece.color(), piece.role());
            let before = std::mem::replace(&mut entry.pieces[piece], now);
            for square in now ^ before {
                let rows = if now.contains(square) { &mut arrived } else { &mut left };
                rows.push(&weights.features[view.feature(piece, square)]);
            }
        }
        for first in (0..HIDDEN).step_by(BLOCK) {
            let mut sums = [0; BLOCK];
            sums.copy_from_slice(&entry.row.0[first..first + BLOCK]);
            adjust(&mut sums, &arrived, first, i16::wrapping_add);
            adjust(&mut sums, &left, first, i16::wrapping_sub);
            entry.row.0[first..first + BLOCK].copy_from_slice(&sums);
            result.0[first..first + BLOCK].copy_from_slice(&sums);
        }
    }
}

#[inline(always)]
fn adjust(sums: &mut [i16; BLOCK], rows: &Rows, first: usize, operation: impl Fn(i16, i16) -> i16) {
    for row in rows {
        let weights = &row.0[first..first + BLOCK];
        for i in 0..BLOCK {
            sums[i] = operation(sums[i], weights[i].into());
        }
    }
}
