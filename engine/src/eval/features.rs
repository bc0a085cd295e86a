//! The network's inputs: which piece stands where, as one side sees it.

use tabiya_rules::{Color, File, Piece, Square};

/// How many sets of weights the place of the viewer's own king chooses between.
pub const KING_BUCKETS: usize = 10;
/// Inputs in one set: twelve pieces on 64 squares.
pub const PIECE_SQUARES: usize = 12 * 64;
/// All inputs.
pub const FEATURES: usize = KING_BUCKETS * PIECE_SQUARES;
/// How many output layers the number of pieces chooses between.
pub const OUTPUT_BUCKETS: usize = 8;

/// The king's bucket, by rank and by file from a to d. They are finest where kings mostly stand.
const BUCKETS: [[u8; 4]; 8] =
    [[0, 1, 2, 3], [4, 4, 5, 5], [6, 6, 7, 7], [8; 4], [9; 4], [9; 4], [9; 4], [9; 4]];

/// One side's way of looking at the board: from its own back rank, with its king on files a to d.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    color: Color,
    /// XORed onto a square's index, to flip the ranks and mirror the files.
    flip: u8,
    bucket: u8,
}

impl View {
    /// The number of different views.
    pub(crate) const COUNT: usize = 2 * 2 * KING_BUCKETS;

    /// The view of the side whose king is on `king`.
    #[inline(always)]
    pub fn new(color: Color, king: Square) -> Self {
        let flip = 56 * color as u8 + if king.file() >= File::E { 7 } else { 0 };
        let bucket = BUCKETS[usize::from(king as u8 ^ flip) / 8][usize::from(king as u8 ^ flip) % 4];
        Self { color, flip, bucket }
    }

    /// The input that a piece on a square switches on.
    #[inline(always)]
    pub fn feature(self, piece: Piece, square: Square) -> usize {
        let piece = piece.index() ^ self.color.index();
        usize::from(self.bucket) * PIECE_SQUARES + piece * 64 + usize::from(square as u8 ^ self.flip)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.bucket) * 4 + usize::from(self.flip & 1) * 2 + self.color.index()
    }
}

/// The output layer for a board with this many pieces, from 2 to 32.
#[inline(always)]
pub fn output_bucket(pieces: u32) -> usize {
    (pieces.saturating_sub(2) as usize / 4).min(OUTPUT_BUCKETS - 1)
}
