//! From the first layer to the output: pairwise products, a sparse layer, and a small dense one.

use std::array::from_fn;

use bytemuck::{Zeroable, cast_slice_mut};

use super::shape::{ACTIVATION_ONE, DENSE, HALF_TILE, SPARSE};
use super::simd::{self, Factors, Inputs, PairWeights, ProductWeights};
use super::weights::{Head, Tail};
use crate::platform::cpu::Cpu;

/// An input or a weight of 1 in the dense layer, which runs on 16-bit integers. Training keeps its weights within 8.
const DENSE_ONE: f32 = 4096.0;

/// The products of the mover's view, then of the opponent's.
#[inline(always)]
pub(super) fn multiply<const TILES: usize>(views: [&Factors<TILES>; 2]) -> [Inputs; TILES] {
    let mut products = <[Inputs; TILES]>::zeroed();
    for (products, view) in cast_slice_mut::<_, [u8; HALF_TILE]>(&mut products).chunks_mut(TILES).zip(views) {
        let [first, second] = &view.0;
        for (tile, products) in products.iter_mut().enumerate() {
            multiply_tile(&first[tile], &second[tile], products);
        }
    }
    products
}

#[inline(always)]
fn multiply_tile(first: &[i16; HALF_TILE], second: &[i16; HALF_TILE], products: &mut [u8; HALF_TILE]) {
    #[cfg(target_feature = "simd128")]
    if cfg!(target_feature = "simd128") {
        return simd::wasm::multiply_tile(first, second, products);
    }
    for (i, result) in products.iter_mut().enumerate() {
        *result = product(first[i], second[i]);
    }
}

/// Clips two units of the first layer, and multiplies them.
#[inline(always)]
pub fn product(first: i16, second: i16) -> u8 {
    let clip = |unit: i16| unit.clamp(0, ACTIVATION_ONE) as u16;
    ((clip(first) * clip(second)) >> 8) as u8
}

/// All that follows the products, ready to run.
#[derive(Zeroable)]
pub(super) struct ReadyHead<const TILES: usize> {
    sparse: ProductWeights<TILES>,
    /// By sparse unit: the weights of its clipped and of its squared value.
    dense: [PairWeights; SPARSE],
    tail: Tail,
}

impl<const TILES: usize> ReadyHead<TILES> {
    pub(super) fn new(Head { sparse, tail }: &Head) -> Self {
        let pair = |input: usize, unit: usize| {
            tail.dense.each_ref().map(|weights| (weights[input][unit] * DENSE_ONE).round() as i16)
        };
        let dense = from_fn(|input| PairWeights(from_fn(|unit| pair(input, unit))));
        Self { sparse: ProductWeights::new(sparse), dense, tail: *tail }
    }

    /// The network's output. Floats are only multiplied and added, in a fixed order, so all platforms agree.
    #[inline(always)]
    pub(super) fn apply(&self, cpu: Cpu, products: &[Inputs; TILES]) -> f32 {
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
