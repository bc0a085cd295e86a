//! From the first layer to the output: pairwise products, a sparse layer, and a small dense one.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::network::{ACTIVATION_ONE, HIDDEN, Row};
use super::simd::{self, Inputs, LANES, PairWeights, ProductWeights, QuadWeights, Sums};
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
/// An input or a weight of 1 in the dense layer, which runs on 16-bit integers. Training keeps its weights within 8.
const DENSE_ONE: f32 = 4096.0;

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

/// All that follows the products, as in the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    /// The sparse layer's weights, by quad of products.
    pub sparse: [[QuadWeights; SPARSE / LANES]; HIDDEN / 4],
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
        let mut units = self.sparse_bias;
        for (unit, &sum) in units.iter_mut().zip(sums) {
            *unit += sum as f32 * (PRODUCT_ONE * SPARSE_WEIGHT_ONE).recip();
        }
        units
    }
}

/// All that follows the products, ready to run.
#[derive(Zeroable)]
pub(super) struct ReadyHead {
    sparse: ProductWeights,
    /// By sparse unit: the weights of its clipped and of its squared value.
    dense: [PairWeights; SPARSE],
    tail: Tail,
}

impl ReadyHead {
    pub(super) fn new(Head { sparse, tail }: &Head) -> Self {
        let pair = |input: usize, unit: usize| {
            tail.dense.each_ref().map(|weights| (weights[input][unit] * DENSE_ONE).round() as i16)
        };
        let dense = from_fn(|input| PairWeights(from_fn(|unit| pair(input, unit))));
        Self { sparse: ProductWeights::new(sparse), dense, tail: *tail }
    }

    /// The network's output. Floats are only multiplied and added, in a fixed order, so all platforms agree.
    #[inline(always)]
    pub(super) fn apply(&self, cpu: Cpu, products: &Products) -> f32 {
        // Each step overwrites an array, since WebAssembly fills or copies one by a slow call into the host.
        let mut words = simd::product_layer(cpu, products, &self.sparse);
        let mut units = self.tail.sparse_units(&words);
        for (pair, &unit) in words.iter_mut().zip(&units) {
            *pair = fixed_point(rectify(unit)) | fixed_point(unit * unit) << 16;
        }
        let sums = simd::pair_layer(cpu, &words, &self.dense);
        for i in 0..DENSE {
            let dense = rectify(self.tail.dense_bias[i] + sums[i] as f32 * (DENSE_ONE * DENSE_ONE).recip());
            units[i] = dense * self.tail.output[i] + units[i] * self.tail.shortcut[i];
        }
        sum_of(&mut units) + self.tail.output_bias
    }
}

/// Clips a value that is not negative. Adding 2^23 leaves the nearest integer in the low bits; unlike a cast, it vectorises.
#[inline(always)]
fn fixed_point(value: f32) -> i32 {
    (at_most_one(value) * DENSE_ONE + 8_388_608.0).to_bits() as i32 & 0xffff
}

/// Adding by halves vectorises, which a running sum of floats may not.
#[inline(always)]
fn sum_of(terms: &mut [f32; DENSE]) -> f32 {
    // Seeing through to the sum, the compiler would compute the terms two at a time.
    let terms = std::hint::black_box(terms);
    for half in [DENSE / 2, DENSE / 4, DENSE / 8] {
        for i in 0..half {
            terms[i] += terms[half + i];
        }
    }
    terms[..DENSE / 8].iter().sum()
}

/// Unlike `f32::max`, this is one instruction.
#[inline(always)]
pub fn rectify(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// Unlike `f32::min`, this is one instruction.
#[inline(always)]
pub fn at_most_one(value: f32) -> f32 {
    if value < 1.0 { value } else { 1.0 }
}
