//! Networks of format version 2, which have ten king buckets and no inputs for passed pawns.
//! Each becomes a current network with exactly the same output.

use super::body;
use super::header::{File, NetworkError};
use crate::eval::inputs::numbering::{self, COUPLES, OWN_KING, PLACEMENTS};
use crate::eval::weights::Weights;

pub(super) const VERSION: u32 = 2;
/// Units of the first layer.
pub const WIDTH: usize = 256;
/// All inputs: the placements by piece, square and king bucket, and then the couples.
pub const INPUTS: usize = 64_048;
/// How many sets of weights the place of the viewer's king chooses between.
pub const KING_BUCKETS: usize = 10;
pub(super) const SHAPE: [u32; 5] = [WIDTH as u32, INPUTS as u32, 8, 32, 32];
/// The king's bucket, by rank and by file from a to d.
const BUCKETS: [[usize; 4]; 8] =
    [[0, 1, 2, 3], [4, 4, 5, 5], [6, 6, 7, 7], [8; 4], [9; 4], [9; 4], [9; 4], [9; 4]];
const OWN_KING_PIECE: usize = 10;
const FIRST_COUPLE: usize = 12 * 64 * KING_BUCKETS;

const _: () = assert!(INPUTS - FIRST_COUPLE == COUPLES.end - COUPLES.start);

pub(super) fn read(file: &File) -> Result<Weights<'static>, NetworkError> {
    let Weights { inputs, bias, heads } = body::read(file, SHAPE)?;
    let old_rows = inputs.as_chunks::<WIDTH>().0;
    let rows = (0..numbering::INPUTS).map(|input| old_input(input).map_or([0; WIDTH], |old| old_rows[old]));
    Ok(Weights { inputs: rows.collect::<Vec<_>>().into_flattened().into(), bias, heads })
}

/// The input of version 2 that is on whenever this current one is.
pub fn old_input(input: usize) -> Option<usize> {
    let placement =
        |piece: usize, square: usize, bucket: usize| (piece * 64 + square) * KING_BUCKETS + bucket;
    if PLACEMENTS.contains(&input) {
        let family = input / numbering::PLACEMENT_STRIDE;
        let king = input % numbering::PLACEMENT_STRIDE;
        let piece = family / 64 + usize::from(family / 64 == OWN_KING_PIECE);
        BUCKETS.as_flattened().get(king).map(|&bucket| placement(piece, family % 64, bucket))
    } else if OWN_KING.contains(&input) {
        let square = input - OWN_KING.start;
        Some(placement(OWN_KING_PIECE, square, BUCKETS[square / 8][square % 4]))
    } else {
        COUPLES.contains(&input).then(|| FIRST_COUPLE + input - COUPLES.start)
    }
}
