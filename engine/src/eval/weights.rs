//! A network's weights as plain data: what a file holds, and what the trainer makes.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};

use super::shape::{DENSE, PRODUCT_ONE, SPARSE, SPARSE_WEIGHT_ONE};
use super::simd::{SparseWeights, Sums};

/// The quantised weights. In a row of the first layer, the first factors of all products come before the second.
#[derive(Clone)]
pub struct Weights<'a> {
    /// A row for each input, end to end.
    pub inputs: Cow<'a, [i8]>,
    /// The first layer on an empty board.
    pub bias: Vec<i16>,
    /// By the number of pieces.
    pub heads: Vec<Head>,
}

impl Weights<'_> {
    /// A network that says nothing.
    #[cfg(any(test, feature = "training"))]
    pub fn zeroed(width: usize) -> Self {
        let head = Head { sparse: bytemuck::zeroed_vec(width / 4), tail: Tail::zeroed() };
        let inputs = vec![0; super::inputs::INPUTS * width].into();
        Self { inputs, bias: vec![0; width], heads: vec![head; super::shape::HEADS] }
    }

    /// The units of the first layer.
    pub fn width(&self) -> usize {
        self.bias.len()
    }
}

/// All that follows the products.
#[derive(Clone)]
pub struct Head {
    /// By quad of products: those of the mover's view, then those of the opponent's.
    pub sparse: Vec<SparseWeights>,
    /// The rest.
    pub tail: Tail,
}

/// The weights that are stored as floats.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tail {
    /// The sparse units when every product is zero.
    pub sparse_bias: [f32; SPARSE],
    /// What each sparse unit adds to each dense one: clipped, and then squared.
    pub dense: [[[f32; DENSE]; SPARSE]; 2],
    /// The dense units when every sparse one is zero.
    pub dense_bias: [f32; DENSE],
    /// What each dense unit adds to the output.
    pub output: [f32; DENSE],
    /// What each sparse unit adds straight to the output.
    pub shortcut: [f32; SPARSE],
    /// The output when every unit is zero.
    pub output_bias: f32,
    padding: [f32; 15],
}

impl Tail {
    /// The sparse units, from their weighted sums of the products.
    #[inline(always)]
    pub fn sparse_units(&self, sums: &Sums) -> [f32; SPARSE] {
        // Added in place, the sums would go through memory in pieces.
        let mut units = [0.0; SPARSE];
        for i in 0..SPARSE {
            units[i] = self.sparse_bias[i] + sums[i] as f32 * (PRODUCT_ONE * SPARSE_WEIGHT_ONE).recip();
        }
        units
    }
}
