//! The sparse layer, once for each instruction set. All give exactly the same result.
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_feature = "simd128")]
pub(super) mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable, cast_slice};

use crate::platform::cpu::{Cpu, Level};

/// Units that are computed together: one AVX-512 register of sums.
pub const LANES: usize = 16;

/// What four neighbouring inputs add to each of sixteen units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct QuadWeights(pub [[i8; 4]; LANES]);

/// Sixty-four inputs of at most 127, so that no pair of products can overflow sixteen bits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Inputs(pub [u8; 64]);

/// The weighted sums of `inputs`, for `N` times sixteen units. Quads of zeros, which are most, are skipped.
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
        Level::Simd128 => wasm::sums(inputs, weights),
    }
}

/// Visits each quad that is not zero, with its weights. `live` gives a bit for each such quad of a block.
#[inline(always)]
fn for_each_live_quad<W>(
    inputs: &[Inputs],
    weights: &[W],
    live: impl Fn(&Inputs) -> u16,
    mut visit: impl FnMut(i32, &W),
) {
    for (inputs, weights) in inputs.chunks(4).zip(weights.chunks(64)) {
        let mut mask = inputs.iter().rev().fold(0, |mask, block| mask << 16 | u64::from(live(block)));
        let quads: &[i32] = cast_slice(inputs);
        while mask != 0 {
            let index = mask.trailing_zeros() as usize;
            mask &= mask - 1;
            visit(quads[index], &weights[index]);
        }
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
    use std::array::from_fn;

    use super::*;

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
