//! Kernels for WebAssembly's 128-bit vectors, for which the compiler vectorises the plain loops poorly.

use std::arch::wasm32::*;
use std::array::from_fn;
use std::hint::black_box;

use bytemuck::{Zeroable, cast, cast_ref};

use super::layout::{Factors, Inputs, LANES, PairWeights, QUADS, Rows, SparseWeights, Sums};
use crate::eval::shape::{ACTIVATION_ONE, HALF_TILE, SPARSE};

/// The vectors of a tile's packed weights. Their two sums stay in registers on any host.
const BLOCK: usize = 4;

type Block = [v128; BLOCK];

/// The weights of a quad's first or second `half`.
pub(super) fn widen(quad: &SparseWeights, half: usize) -> PairWeights {
    PairWeights(from_fn(|unit| from_fn(|i| quad[unit / LANES].0[unit % LANES][2 * half + i].into())))
}

#[inline(always)]
fn add_pair(sums: &mut [Block; 2], half: usize, pair: i32, weights: &PairWeights) {
    for (sum, &weights) in sums[half].iter_mut().zip(&cast_ref::<_, [Block; 2]>(weights)[half]) {
        *sum = i32x4_add(*sum, i32x4_dot_i16x8(i32x4_splat(pair), weights));
    }
}

/// Adds the pairs that have a bit in `live`.
#[inline(always)]
fn add_pairs<const N: usize>(
    sums: &mut [Block; 2],
    pairs: &[i32; N],
    weights: &[PairWeights; N],
    mut live: u64,
) {
    let end = black_box(N);
    while live != 0 {
        let index = live.trailing_zeros() as usize % N;
        live &= live - 1;
        add_pair(sums, 0, pairs[index], &weights[index]);
        // Never taken. Between two exits V8 makes all loads first, and with both halves' it runs out of registers.
        if index == end {
            break;
        }
        add_pair(sums, 1, pairs[index], &weights[index]);
    }
}

/// Skips the pairs of zeros, which are over a quarter.
#[inline(always)]
pub(super) fn products(products: &[Inputs], weights: &[[PairWeights; 2 * QUADS]]) -> Sums {
    let mut sums = Zeroable::zeroed();
    for (block, weights) in products.iter().zip(weights) {
        let mut wide = [<[v128; 2]>::zeroed(); BLOCK];
        let mut live = 0;
        for (i, &bytes) in cast_ref::<_, Block>(block).iter().enumerate() {
            wide[i] = [u16x8_extend_low_u8x16(bytes), u16x8_extend_high_u8x16(bytes)];
            live |= u64::from(i16x8_bitmask(i16x8_gt(bytes, i16x8_splat(0)))) << (8 * i);
        }
        add_pairs(&mut sums, cast_ref(&wide), weights, live);
    }
    cast(sums)
}

#[inline(always)]
pub(super) fn pairs(pairs: &[i32; SPARSE], weights: &[PairWeights; SPARSE]) -> Sums {
    let mut sums = Zeroable::zeroed();
    add_pairs(&mut sums, pairs, weights, black_box((1 << SPARSE) - 1));
    cast(sums)
}

#[inline(always)]
pub(in crate::eval) fn combine<'a, const TILES: usize>(
    result: &mut Factors<TILES>,
    base: &Factors<TILES>,
    add: impl Rows<'a, TILES>,
    subtract: impl Rows<'a, TILES>,
    excess: i16,
) {
    for tile in 0..TILES {
        let [mut words, mut highs] = [[i16x8_splat(0); BLOCK]; 2];
        for row in add.clone() {
            for (i, &word) in cast_ref::<_, Block>(&row[tile]).iter().enumerate() {
                words[i] = i16x8_add(words[i], word);
                highs[i] = i16x8_add(highs[i], i16x8_shr(word, 8));
            }
        }
        for row in subtract.clone() {
            for (i, &word) in cast_ref::<_, Block>(&row[tile]).iter().enumerate() {
                words[i] = i16x8_sub(words[i], word);
                highs[i] = i16x8_sub(highs[i], i16x8_shr(word, 8));
            }
        }
        let mut first: Block = cast(base.0[0][tile]);
        let mut second: Block = cast(base.0[1][tile]);
        for i in 0..BLOCK {
            let lows = i16x8_sub(words[i], i16x8_add(i16x8_shl(highs[i], 8), i16x8_splat(excess)));
            first[i] = i16x8_add(first[i], lows);
            second[i] = i16x8_add(second[i], highs[i]);
        }
        result.0[0][tile] = cast(first);
        result.0[1][tile] = cast(second);
    }
}

#[inline(always)]
pub(in crate::eval) fn multiply_tile(
    first: &[i16; HALF_TILE],
    second: &[i16; HALF_TILE],
    products: &mut [u8; HALF_TILE],
) {
    let clip = |units| i16x8_min(i16x8_max(units, i16x8_splat(0)), i16x8_splat(ACTIVATION_ONE));
    let [first, second]: [Block; 2] = [cast(*first), cast(*second)];
    let product = |i: usize| u16x8_shr(i16x8_mul(clip(first[i]), clip(second[i])), 8);
    for (i, bytes) in products.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        *bytes = cast(u8x16_narrow_i16x8(product(2 * i), product(2 * i + 1)));
    }
}
