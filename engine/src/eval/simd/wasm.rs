//! Kernels for WebAssembly's 128-bit vectors, for which the compiler vectorises the plain loops poorly.

use std::arch::wasm32::*;
use std::array::from_fn;
use std::hint::black_box;

use bytemuck::{Zeroable, cast, cast_mut, cast_ref};

use super::{LANES, PairWeights, QUADS, QuadWeights, Sums};
use crate::eval::first_layer::Rows;
use crate::eval::head::{Products, SPARSE};
use crate::eval::network::{ACTIVATION_ONE, HIDDEN, Row};

/// The vectors of a packed row whose two sums stay in registers on any host.
const BLOCK: usize = 4;

type Block = [v128; BLOCK];

/// The weights of a quad's first or second `half`.
pub(super) fn widen(quad: &[QuadWeights; SPARSE / LANES], half: usize) -> PairWeights {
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
pub(super) fn products(products: &Products, weights: &[PairWeights; 2 * QUADS]) -> Sums {
    let mut sums = Zeroable::zeroed();
    for (view, weights) in cast_ref::<_, [[v128; 8]; 2]>(products).iter().zip(weights.as_chunks::<64>().0) {
        let (mut wide, mut live) = ([<[v128; 2]>::zeroed(); 8], 0);
        for (i, &bytes) in view.iter().enumerate() {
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
pub(in crate::eval) fn combine<'a>(
    result: &mut Row,
    base: &Row,
    add: impl Rows<'a>,
    subtract: impl Rows<'a>,
    excess: i16,
) {
    const BLOCKS: usize = HIDDEN / 16 / BLOCK;
    type Half = [Block; BLOCKS];
    let ([lower, upper], base) = (cast_mut::<_, [Half; 2]>(result), cast_ref::<_, [Half; 2]>(base));
    for block in 0..BLOCKS {
        let [mut words, mut highs] = [[i16x8_splat(0); BLOCK]; 2];
        for row in add.clone() {
            for (i, &word) in cast_ref::<_, Half>(row)[block].iter().enumerate() {
                (words[i], highs[i]) = (i16x8_add(words[i], word), i16x8_add(highs[i], i16x8_shr(word, 8)));
            }
        }
        for row in subtract.clone() {
            for (i, &word) in cast_ref::<_, Half>(row)[block].iter().enumerate() {
                (words[i], highs[i]) = (i16x8_sub(words[i], word), i16x8_sub(highs[i], i16x8_shr(word, 8)));
            }
        }
        for i in 0..BLOCK {
            let lows = i16x8_sub(words[i], i16x8_add(i16x8_shl(highs[i], 8), i16x8_splat(excess)));
            lower[block][i] = i16x8_add(base[0][block][i], lows);
            upper[block][i] = i16x8_add(base[1][block][i], highs[i]);
        }
    }
}

#[inline(always)]
pub(crate) fn multiply_halves(rows: [&Row; 2]) -> Products {
    let clip = |units| i16x8_min(i16x8_max(units, i16x8_splat(0)), i16x8_splat(ACTIVATION_ONE));
    let mut products = Products::zeroed();
    for (products, row) in cast_mut::<_, [[v128; HIDDEN / 32]; 2]>(&mut products).iter_mut().zip(rows) {
        let [low, high] = cast_ref::<_, [[v128; HIDDEN / 16]; 2]>(row);
        let product = |i: usize| u16x8_shr(i16x8_mul(clip(low[i]), clip(high[i])), 8);
        for (i, bytes) in products.iter_mut().enumerate() {
            *bytes = u8x16_narrow_i16x8(product(2 * i), product(2 * i + 1));
        }
    }
    products
}
