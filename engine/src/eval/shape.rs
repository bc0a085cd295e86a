//! The network's shape, and the scales of its numbers. `docs/network.md` draws it.

/// Units of the first layer that belong together: one half is multiplied by the other. A network has a whole
/// number of tiles, and the weights of one input fill a cache line in each.
pub const TILE: usize = 64;
/// The products of a tile.
pub const HALF_TILE: usize = TILE / 2;
/// The numbers of units in the first layer that the evaluator is compiled for.
pub const WIDTHS: [usize; 4] = [64, 128, 256, 384];
/// How many heads the number of pieces chooses between.
pub const HEADS: usize = 8;
/// Units of the layer that reads the products.
pub const SPARSE: usize = 32;
/// Units of the layer after it.
pub const DENSE: usize = 32;

/// A first-layer unit's value of 1, and its ceiling. Its square just fits in fifteen bits.
pub const ACTIVATION_ONE: i16 = 181;
/// A product of 1.
pub const PRODUCT_ONE: f32 = 128.0;
/// A weight of 1 in the sparse layer.
pub const SPARSE_WEIGHT_ONE: f32 = 128.0;
/// An output of 1, in the search's units.
pub const OUTPUT_ONE: i32 = 400;

/// The head for a board with this many pieces, from 2 to 32.
#[inline(always)]
pub fn head_index(pieces: u32) -> usize {
    (pieces.saturating_sub(2) as usize / 4).min(HEADS - 1)
}
