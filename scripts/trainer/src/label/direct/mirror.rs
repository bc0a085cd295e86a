//! One way of turning the board, for the teacher and the policy.

use tabiya_rules::{Color, File, Square};

/// XORed onto a square's index, to look from the viewer's back rank with its king on files e to h.
#[inline(always)]
pub fn flip(viewer: Color, king: Square) -> usize {
    56 * viewer.index() + if king.file() < File::E { 7 } else { 0 }
}
