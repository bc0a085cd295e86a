//! The layers of the head, once for each instruction set. All give exactly the same result.
#![allow(unsafe_code)]

mod layout;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_feature = "simd128")]
pub(super) mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::array::from_fn;

use bytemuck::{Zeroable, cast, cast_slice};

use super::shape::SPARSE;
use crate::platform::cpu::{Cpu, Level};
use layout::for_each_live_quad;
pub(super) use layout::{Factors, PackedWeights, PairWeights, Rows};
pub use layout::{Inputs, LANES, QUADS, QuadWeights, SparseWeights, Sums};

/// The weights of the layer that reads the products, as each instruction set wants them.
#[derive(Zeroable)]
pub(super) struct ProductWeights<const TILES: usize> {
    quads: [[SparseWeights; QUADS]; TILES],
    /// By group of quads: whether its weights are so small that no products can overflow a 16-bit sum.
    #[cfg(target_arch = "x86_64")]
    is_light: [[bool; QUADS / x86::GROUP]; TILES],
    /// WebAssembly cannot multiply bytes.
    #[cfg(target_feature = "simd128")]
    pairs: [[PairWeights; 2 * QUADS]; TILES],
}

impl<const TILES: usize> ProductWeights<TILES> {
    pub(super) fn new(quads: &[SparseWeights]) -> Self {
        let blocks = quads.as_chunks::<QUADS>().0;
        Self {
            quads: from_fn(|block| blocks[block]),
            #[cfg(target_arch = "x86_64")]
            is_light: from_fn(|block| from_fn(|group| x86::is_light(&blocks[block].as_chunks().0[group]))),
            #[cfg(target_feature = "simd128")]
            pairs: from_fn(|block| from_fn(|pair| wasm::widen(&blocks[block][pair / 2], pair % 2))),
        }
    }
}

/// The weighted sums of the products.
#[inline(always)]
pub(super) fn product_layer<const TILES: usize>(
    cpu: Cpu,
    products: &[Inputs; TILES],
    weights: &ProductWeights<TILES>,
) -> Sums {
    let quads = weights.quads.as_flattened();
    match cpu.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a `Cpu` holds only a level that was detected.
        Level::Avx2 => unsafe { x86::products_avx2(products, quads, weights.is_light.as_flattened()) },
        #[cfg(target_feature = "simd128")]
        Level::Simd128 => wasm::products(products, &weights.pairs),
        _ => cast(sparse_layer(cpu, products, quads)),
    }
}

/// The weighted sums of inputs that come two to a word and are not negative. A sum that overflows wraps.
#[inline(always)]
pub(super) fn pair_layer(cpu: Cpu, pairs: &[i32; SPARSE], weights: &[PairWeights; SPARSE]) -> Sums {
    match cpu.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a `Cpu` holds only a level that was detected.
        Level::Avx2 => unsafe { x86::pairs_avx2(pairs, weights) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        Level::Avx512 => unsafe { x86::pairs_avx512(pairs, weights) },
        #[cfg(target_feature = "simd128")]
        Level::Simd128 => wasm::pairs(pairs, weights),
        _ => plain_pairs(pairs, weights),
    }
}

#[inline(never)]
fn plain_pairs(pairs: &[i32], weights: &[PairWeights]) -> Sums {
    let mut sums: Sums = from_fn(|_| 0);
    for (&pair, weights) in pairs.iter().zip(weights) {
        let [first, second] = cast::<_, [i16; 2]>(pair).map(i32::from);
        for (sum, weights) in sums.iter_mut().zip(&weights.0) {
            *sum = sum.wrapping_add(first * i32::from(weights[0]) + second * i32::from(weights[1]));
        }
    }
    sums
}

/// The weighted sums of `inputs`, for `N` times sixteen units. Quads of zeros are skipped.
#[inline(always)]
pub(crate) fn sparse_layer<const N: usize>(
    cpu: Cpu,
    inputs: &[Inputs],
    weights: &[[QuadWeights; N]],
) -> [[i32; LANES]; N] {
    match cpu.level() {
        Level::Scalar => scalar(inputs, weights),
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a `Cpu` holds only a level that was detected.
        Level::Avx2 => unsafe { x86::avx2(inputs, weights) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        Level::Avx512 => unsafe { x86::avx512(inputs, weights) },
        #[cfg(target_arch = "aarch64")]
        // SAFETY: as above.
        Level::Neon => unsafe { neon::sums(inputs, weights) },
        #[cfg(target_feature = "simd128")]
        Level::Simd128 => scalar(inputs, weights),
    }
}

#[inline(never)]
fn scalar<const N: usize>(inputs: &[Inputs], weights: &[[QuadWeights; N]]) -> [[i32; LANES]; N] {
    let live =
        |block: &Inputs| block.0.chunks(4).rev().fold(0, |mask, quad| mask << 1 | u16::from(quad != [0; 4]));
    let mut sums = [[0; LANES]; N];
    for_each_live_quad(inputs, weights, live, |quad, weights| {
        let quad = quad.to_le_bytes().map(i32::from);
        for (sum, weights) in sums.as_flattened_mut().iter_mut().zip(cast_slice::<_, [i8; 4]>(weights)) {
            *sum += (0..4).map(|i| quad[i] * i32::from(weights[i])).sum::<i32>();
        }
    });
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_weights_overflow_the_layer_of_the_products() {
        let mut rng = fastrand::Rng::with_seed(6);
        // Eight weights of 32 are the most that a 16-bit sum can take.
        for range in [-128..=127, -40..=40, 32..=32, 31..=33, -33..=-32, -128..=-128] {
            let quads: [SparseWeights; 6 * QUADS] =
                from_fn(|_| from_fn(|_| QuadWeights(from_fn(|_| from_fn(|_| rng.i8(range.clone()))))));
            for least in [-127, 0, 127] {
                let products: [_; 6] = from_fn(|_| Inputs(from_fn(|_| rng.i8(least..).max(0) as u8)));
                let weights = ProductWeights::new(&quads);
                let term = |unit: usize, i: usize| {
                    let weight = quads[i / 4][unit / LANES].0[unit % LANES][i % 4];
                    i32::from(products[i / 64].0[i % 64]) * i32::from(weight)
                };
                let expected: Sums = from_fn(|unit| (0..4 * quads.len()).map(|i| term(unit, i)).sum());
                for cpu in Cpu::available() {
                    assert_eq!(product_layer(cpu, &products, &weights), expected, "{cpu:?} {range:?}");
                }
            }
        }
    }

    #[test]
    fn pairs_give_the_plain_sums_even_when_they_wrap() {
        let mut rng = fastrand::Rng::with_seed(7);
        let inputs: [[i16; 2]; SPARSE] = from_fn(|_| from_fn(|_| rng.i16(0..)));
        let weights = from_fn(|_| PairWeights(from_fn(|_| from_fn(|_| rng.i16(..)))));
        for cpu in Cpu::available() {
            for (unit, sum) in pair_layer(cpu, &cast(inputs), &weights).into_iter().enumerate() {
                let term =
                    |i: usize| i64::from(inputs[i / 2][i % 2]) * i64::from(weights[i / 2].0[unit][i % 2]);
                assert_eq!(sum, (0..2 * SPARSE).map(term).sum::<i64>() as i32, "{cpu:?}");
            }
        }
    }

    #[test]
    fn every_kernel_matches_plain_arithmetic() {
        let mut rng = fastrand::Rng::with_seed(3);
        let kinds = [(1, 0), (8, 0), (40, 0), (40, 127)].repeat(9);
        for ((density, least), blocks) in kinds.into_iter().zip([4, 6, 30].into_iter().cycle()) {
            let inputs: [_; 30] = from_fn(|_| {
                Inputs(from_fn(|_| if rng.u8(0..40) < density { rng.u8(least..=127) } else { 0 }))
            });
            let weights: [[_; 2]; 480] =
                from_fn(|_| from_fn(|_| QuadWeights(from_fn(|_| from_fn(|_| rng.i8(..))))));
            let expected: [[i32; LANES]; 2] = from_fn(|group| {
                let term = |unit: usize, i: usize| {
                    i32::from(inputs[i / 64].0[i % 64]) * i32::from(weights[i / 4][group].0[unit][i % 4])
                };
                from_fn(|unit| (0..64 * blocks).map(|i| term(unit, i)).sum())
            });
            for cpu in Cpu::available() {
                assert_eq!(
                    sparse_layer(cpu, &inputs[..blocks], &weights[..16 * blocks]),
                    expected,
                    "{cpu:?}"
                );
            }
        }
    }
}
