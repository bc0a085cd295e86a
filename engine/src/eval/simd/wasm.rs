//! Kernels for WebAssembly's 128-bit vectors, for which the compiler vectorises the plain loops poorly.

use std::arch::wasm32::*;

use bytemuck::{Zeroable, cast, cast_mut, cast_ref};

use super::{Inputs, LANES, QuadWeights, for_each_live_quad};
use crate::eval::head::{DENSE, Products, SPARSE, Tail};
use crate::eval::network::{ACTIVATION_ONE, HIDDEN, InputRow, Row};

/// The vectors of sums that stay in registers on any host.
const BLOCK: usize = 8;

/// There is no product of bytes. So each weight is put in the high byte of a 16-bit lane, and the sums are scaled back.
#[inline]
pub(super) fn sums<const N: usize>(inputs: &[Inputs], weights: &[[QuadWeights; N]]) -> [[i32; LANES]; N] {
    let (zero, high_bytes) = (i32x4_splat(0), u16x8_splat(0xff00));
    let live = |&block: &Inputs| {
        let quarters = cast::<_, [v128; 4]>(block).into_iter().rev();
        quarters.fold(0, |mask, quads| mask << 4 | u16::from(i32x4_bitmask(i32x4_gt(quads, zero))))
    };
    let mut sums = [[zero; 4]; N];
    for_each_live_quad(inputs, weights, live, |quad, weights| {
        let (even, odd) = (i32x4_splat(quad & 0x00ff_00ff), i32x4_splat(quad >> 8 & 0x00ff_00ff));
        for (sums, &weights) in sums.iter_mut().zip(weights) {
            for (sum, weights) in sums.iter_mut().zip(cast::<_, [v128; 4]>(weights)) {
                let from_even = i32x4_dot_i16x8(i16x8_shl(weights, 8), even);
                let from_odd = i32x4_dot_i16x8(v128_and(weights, high_bytes), odd);
                *sum = i32x4_add(*sum, i32x4_add(from_even, from_odd));
            }
        }
    });
    let mut scaled = [[0; LANES]; N];
    for (scaled, &sum) in scaled.as_flattened_mut().as_chunks_mut::<4>().0.iter_mut().zip(sums.as_flattened())
    {
        *scaled = cast(i32x4_shr(sum, 8));
    }
    scaled
}

#[inline(always)]
pub(crate) fn combine<'a>(
    result: &mut Row,
    base: &Row,
    add: impl Iterator<Item = &'a InputRow> + Clone,
    subtract: impl Iterator<Item = &'a InputRow> + Clone,
) {
    type Blocks<T> = [[T; BLOCK]; HIDDEN / 8 / BLOCK];
    for block in 0..HIDDEN / 8 / BLOCK {
        let widened = |row: &InputRow, i: usize| {
            i16x8_extend_low_i8x16(u64x2(cast_ref::<_, Blocks<u64>>(row)[block][i], 0))
        };
        let mut sums = [i16x8_splat(0); BLOCK];
        for row in add.clone() {
            (0..BLOCK).for_each(|i| sums[i] = i16x8_add(sums[i], widened(row, i)));
        }
        for row in subtract.clone() {
            (0..BLOCK).for_each(|i| sums[i] = i16x8_sub(sums[i], widened(row, i)));
        }
        for (i, result) in cast_mut::<_, Blocks<v128>>(result)[block].iter_mut().enumerate() {
            *result = i16x8_add(cast_ref::<_, Blocks<v128>>(base)[block][i], sums[i]);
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

/// The same operations in the same order as the plain loop, so the floats agree to the last bit.
#[inline(always)]
pub(crate) fn dense_units(tail: &Tail, clipped: &[f32; SPARSE], squared: &[f32; SPARSE]) -> [f32; DENSE] {
    let mut units: [v128; DENSE / 4] = cast(tail.dense_bias);
    for input in 0..SPARSE {
        let term = |kind: usize, factor: f32, i: usize| {
            f32x4_mul(f32x4_splat(factor), cast(tail.dense[kind][input].as_chunks::<4>().0[i]))
        };
        for (i, unit) in units.iter_mut().enumerate() {
            *unit = f32x4_add(*unit, f32x4_add(term(0, clipped[input], i), term(1, squared[input], i)));
        }
    }
    units.iter_mut().for_each(|unit| *unit = f32x4_pmax(f32x4_splat(0.0), *unit));
    cast(units)
}
