//! From the first layer to the output: pairwise products, a sparse layer, and a small dense one.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::network::{ACTIVATION_ONE, HIDDEN, Row};
use super::simd::{self, Inputs, LANES, QuadWeights};
use crate::platform::cpu::Cpu;

/// How many heads the number of pieces chooses between.
pub const HEADS: usize = 8;
/// Units of the sparse layer.
pub const SPARSE: usize = 32;
/// Units of the dense layer.
pub const DENSE: usize = 32;
/// A product of 1.
pub const PRODUCT_ONE: f32 = 128.0;
/// A weight of 1 in the sparse layer.
pub const SPARSE_WEIGHT_ONE: f32 = 128.0;

/// The products of the mover's view, then of the opponent's.
pub type Products = [Inputs; HIDDEN / size_of::<Inputs>()];

/// The head for a board with this many pieces, from 2 to 32.
#[inline(always)]
pub fn head_index(pieces: u32) -> usize {
    (pieces.saturating_sub(2) as usize / 4).min(HEADS - 1)
}

/// Clips each view's units, and multiplies one half of them by the other.
#[inline(always)]
pub fn multiply_halves(rows: [&Row; 2]) -> Products {
    const HALF: usize = HIDDEN / 2;
    #[cfg(target_feature = "simd128")]
    if cfg!(target_feature = "simd128") {
        return simd::wasm::multiply_halves(rows);
    }
    let clip = |unit: i16| unit.clamp(0, ACTIVATION_ONE) as u16;
    let mut products = Products::zeroed();
    for (products, row) in bytemuck::cast_mut::<_, [[u8; HALF]; 2]>(&mut products).iter_mut().zip(rows) {
        for (i, product) in products.iter_mut().enumerate() {
            *product = ((clip(row.0[i]) * clip(row.0[HALF + i])) >> 8) as u8;
        }
    }
    products
}

/// All that follows the products.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    /// The sparse layer's weights, by quad of products.
    pub sparse: [[QuadWeights; SPARSE / LANES]; HIDDEN / 4],
    /// The rest.
    pub tail: Tail,
}

/// The weights that are floats. They are only ever multiplied and added, in a fixed order, so every platform
/// gets the same result.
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

impl Head {
    #[inline(always)]
    pub(crate) fn sparse_units(&self, cpu: Cpu, products: &Products) -> [f32; SPARSE] {
        let sums = simd::sparse_layer(cpu, products, &self.sparse);
        let mut units = self.tail.sparse_bias;
        for (unit, &sum) in units.iter_mut().zip(sums.as_flattened()) {
            *unit += sum as f32 * (PRODUCT_ONE * SPARSE_WEIGHT_ONE).recip();
        }
        units
    }
}

impl Tail {
    /// Each sparse unit clipped, and each squared.
    #[inline(always)]
    pub fn activate(sparse: &[f32; SPARSE]) -> [[f32; SPARSE]; 2] {
        let mut activations = [[0.0; SPARSE]; 2];
        for (i, &unit) in sparse.iter().enumerate() {
            (activations[0][i], activations[1][i]) = (at_most_one(rectify(unit)), at_most_one(unit * unit));
        }
        activations
    }

    /// The dense units, after their ReLU.
    #[inline(always)]
    pub fn dense_units(&self, [clipped, squared]: &[[f32; SPARSE]; 2]) -> [f32; DENSE] {
        #[cfg(target_feature = "simd128")]
        if cfg!(target_feature = "simd128") {
            return simd::wasm::dense_units(self, clipped, squared);
        }
        let mut units = self.dense_bias;
        for input in 0..SPARSE {
            for (i, unit) in units.iter_mut().enumerate() {
                *unit += clipped[input] * self.dense[0][input][i] + squared[input] * self.dense[1][input][i];
            }
        }
        for unit in &mut units {
            *unit = rectify(*unit);
        }
        units
    }

    /// The network's output.
    #[inline(always)]
    pub fn apply(&self, sparse: &[f32; SPARSE]) -> f32 {
        let dense = self.dense_units(&Self::activate(sparse));
        let mut terms: [f32; DENSE] = from_fn(|i| dense[i] * self.output[i]);
        for i in 0..SPARSE {
            terms[i] += sparse[i] * self.shortcut[i];
        }
        // Seeing through to the sum, the compiler would compute the terms two at a time.
        let mut terms = std::hint::black_box(terms);
        // Adding by halves vectorises, which a running sum of floats may not.
        for half in [DENSE / 2, DENSE / 4, DENSE / 8] {
            for i in 0..half {
                terms[i] += terms[half + i];
            }
        }
        terms[..DENSE / 8].iter().sum::<f32>() + self.output_bias
    }
}

// Unlike `f32::max` and `f32::min`, these are one instruction.
#[inline(always)]
fn rectify(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

#[inline(always)]
fn at_most_one(value: f32) -> f32 {
    if value < 1.0 { value } else { 1.0 }
}
