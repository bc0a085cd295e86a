//! The blocks of numbers that the kernels read and write.

use bytemuck::{Pod, Zeroable, cast_slice};

use crate::eval::shape::{DENSE, HALF_TILE, SPARSE};

/// Units that are computed together: one AVX-512 register of sums.
pub const LANES: usize = 16;

/// One view's first layer: by tile, the first factors of the products, and then the second.
#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
#[repr(C, align(64))]
pub(in crate::eval) struct Factors<const TILES: usize>(pub [[[i16; HALF_TILE]; TILES]; 2]);

/// One input's weights in one tile. Each word has the weight of a first factor and, above it, that of the second.
/// Summing the words and their high bytes gives both sums, sooner than widening each byte would.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(in crate::eval) struct PackedWeights(pub [i16; HALF_TILE]);

/// Rows of weights that can be gone through more than once.
pub(in crate::eval) trait Rows<'a, const TILES: usize>:
    ExactSizeIterator<Item = &'a [PackedWeights; TILES]> + Clone
{
}

impl<'a, const TILES: usize, T> Rows<'a, TILES> for T where
    T: ExactSizeIterator<Item = &'a [PackedWeights; TILES]> + Clone
{
}

/// What four neighbouring inputs add to each of sixteen units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct QuadWeights(pub [[i8; 4]; LANES]);

/// What a quad of products adds to each sparse unit.
pub type SparseWeights = [QuadWeights; SPARSE / LANES];

/// Sixty-four inputs of at most 127, so that no pair of products can overflow sixteen bits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Inputs(pub [u8; 64]);

/// The quads in one block of inputs.
pub const QUADS: usize = size_of::<Inputs>() / 4;

/// The weighted sums of a layer's inputs. Both layers of a head have as many units.
pub type Sums = [i32; SPARSE];

/// What two 16-bit inputs add to each unit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(in crate::eval) struct PairWeights(pub [[i16; 2]; DENSE]);

/// Visits each quad that is not zero, with its weights. `live` gives a bit for each such quad of a block.
#[inline(always)]
pub(super) fn for_each_live_quad<W>(
    inputs: &[Inputs],
    weights: &[W],
    live: impl Fn(&Inputs) -> u16,
    mut visit: impl FnMut(i32, &W),
) {
    for (inputs, weights) in inputs.chunks(4).zip(weights.chunks(4 * QUADS)) {
        let mut mask = inputs.iter().rev().fold(0, |mask, block| mask << QUADS | u64::from(live(block)));
        let quads: &[i32] = cast_slice(inputs);
        while mask != 0 {
            let index = mask.trailing_zeros() as usize;
            mask &= mask - 1;
            visit(quads[index], &weights[index]);
        }
    }
}
