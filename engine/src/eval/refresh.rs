//! A cache that makes a change of view cheap: each view keeps its last board, and only the difference is applied.

use tabiya_rules::{Bitboard, Piece, Position};

use super::features::View;
use super::network::{HIDDEN, Row, Weights};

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

    #[inline(always)]
    pub(super) fn refresh(&mut self, weights: &Weights, position: &Position, view: View) -> &Row {
        let entry = &mut self.0[view.index()];
        for piece in Piece::ALL {
            let now = position.pieces(piece.color(), piece.role());
            let before = std::mem::replace(&mut entry.pieces[piece], now);
            for square in now & !before {
                adjust(&mut entry.row, &weights.features[view.feature(piece, square)], i16::wrapping_add);
            }
            for square in before & !now {
                adjust(&mut entry.row, &weights.features[view.feature(piece, square)], i16::wrapping_sub);
            }
        }
        &entry.row
    }
}

#[inline(always)]
fn adjust(row: &mut Row, by: &Row, operation: impl Fn(i16, i16) -> i16) {
    for i in 0..HIDDEN {
        row.0[i] = operation(row.0[i], by.0[i]);
    }
}
