//! The first layer's weights, and adding up their rows.

use std::array::from_fn;

use bytemuck::{Zeroable, cast_slice};

use super::inputs::{INPUTS, numbering::Input};
use super::shape::HALF_TILE;
use super::simd::{Factors, PackedWeights, Rows};
use super::weights::Weights;
use crate::platform::{cpu::Cpu, memory::prefetch_all};

/// Makes a weight unsigned, so that it borrows nothing from the one above it.
const LOW_BIAS: i16 = 128;

#[derive(Zeroable)]
pub(super) struct FirstLayer<const TILES: usize> {
    rows: [[PackedWeights; TILES]; INPUTS],
    pub bias: Factors<TILES>,
}

impl<const TILES: usize> FirstLayer<TILES> {
    pub(super) fn set(&mut self, weights: &Weights) {
        for (packed, row) in self.rows.iter_mut().zip(weights.inputs.chunks(weights.width())) {
            let halves = row.as_chunks::<HALF_TILE>().0;
            for (tile, packed) in packed.iter_mut().enumerate() {
                let first = &halves[tile];
                let second = &halves[TILES + tile];
                for (i, word) in packed.0.iter_mut().enumerate() {
                    *word = i16::from(second[i]) << 8 | (i16::from(first[i]) + LOW_BIAS);
                }
            }
        }
        let halves = weights.bias.as_chunks().0;
        self.bias = Factors(from_fn(|factor| from_fn(|tile| halves[factor * TILES + tile])));
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, input: Input) {
        prefetch_all(self.row(input));
    }

    #[inline(always)]
    pub(super) fn row(&self, input: Input) -> &[PackedWeights; TILES] {
        &self.rows[input as usize]
    }
}

/// Copies, adds and subtracts in one pass, as many tiles at a time as fit the registers.
#[inline(always)]
pub(super) fn combine<'a, const TILES: usize>(
    cpu: Cpu,
    result: &mut Factors<TILES>,
    base: &Factors<TILES>,
    add: impl Rows<'a, TILES>,
    subtract: impl Rows<'a, TILES>,
) {
    let excess = LOW_BIAS.wrapping_mul(add.len() as i16 - subtract.len() as i16);
    #[cfg(target_feature = "simd128")]
    if cfg!(target_feature = "simd128") {
        return super::simd::wasm::combine(result, base, add, subtract, excess);
    }
    match (TILES, cpu.has_wide_vectors()) {
        (1, _) => combine_blocks::<TILES, HALF_TILE>(result, base, add, subtract, excess),
        (4, true) => combine_blocks::<TILES, { 4 * HALF_TILE }>(result, base, add, subtract, excess),
        (6, true) => combine_blocks::<TILES, { 6 * HALF_TILE }>(result, base, add, subtract, excess),
        _ => combine_blocks::<TILES, { 2 * HALF_TILE }>(result, base, add, subtract, excess),
    }
}

#[inline(always)]
fn combine_blocks<'a, const TILES: usize, const WORDS: usize>(
    result: &mut Factors<TILES>,
    base: &Factors<TILES>,
    add: impl Rows<'a, TILES>,
    subtract: impl Rows<'a, TILES>,
    excess: i16,
) {
    let tiles = WORDS / HALF_TILE;
    for block in 0..TILES / tiles {
        let part_of =
            |row: &'a [PackedWeights; TILES]| &cast_slice::<_, i16>(row).as_chunks::<WORDS>().0[block];
        let mut words = [0; WORDS];
        let mut highs = [0; WORDS];
        for part in add.clone().map(part_of) {
            update(&mut words, part, i16::wrapping_add);
            update(&mut highs, part, |sum, word| sum.wrapping_add(word >> 8));
        }
        for part in subtract.clone().map(part_of) {
            update(&mut words, part, i16::wrapping_sub);
            update(&mut highs, part, |sum, word| sum.wrapping_sub(word >> 8));
        }
        update(&mut words, &highs, |sum, high| sum.wrapping_sub(high << 8).wrapping_sub(excess));
        for (mut sums, factor) in [(words, 0), (highs, 1)] {
            update(&mut sums, &base.0[factor].as_flattened().as_chunks().0[block], i16::wrapping_add);
            result.0[factor].as_flattened_mut().as_chunks_mut().0[block] = sums;
        }
    }
}

/// The compiler keeps sums in registers only if each loop over them is this simple.
#[inline(always)]
fn update<const N: usize>(sums: &mut [i16; N], values: &[i16; N], operation: impl Fn(i16, i16) -> i16) {
    for i in 0..N {
        sums[i] = operation(sums[i], values[i]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_rows_add_up_like_plain_ones() {
        const TILES: usize = 4;
        let mut rng = fastrand::Rng::with_seed(4);
        let mut rows: Vec<[i8; 256]> = (0..30).map(|_| from_fn(|_| rng.i8(..))).collect();
        rows.extend([[i8::MIN; 256], [i8::MAX; 256]]);
        let mut layer = bytemuck::zeroed_box::<FirstLayer<TILES>>();
        layer.set(&Weights { inputs: rows.as_flattened().into(), bias: vec![0; 256], heads: Vec::new() });
        for counts in [[0, 0], [1, 0], [0, 1], [7, 9], [256, 0], [600, 20]] {
            let [on, off] = counts.map(|count| (0..count).map(|_| rng.u32(..32)).collect::<Vec<_>>());
            let base = Factors::<TILES>(from_fn(|_| from_fn(|_| from_fn(|_| rng.i16(..)))));
            let expected = |tile: usize, factor: usize, i: usize| {
                let weight = |&input: &Input| i32::from(rows[input as usize][128 * factor + 32 * tile + i]);
                let change = on.iter().map(weight).sum::<i32>() - off.iter().map(weight).sum::<i32>();
                (i32::from(base.0[factor][tile][i]) + change) as i16
            };
            let expected = Factors(from_fn(|factor| from_fn(|tile| from_fn(|i| expected(tile, factor, i)))));
            for cpu in Cpu::available() {
                let mut result = Zeroable::zeroed();
                let row = |&input: &Input| layer.row(input);
                combine(cpu, &mut result, &base, on.iter().map(row), off.iter().map(row));
                assert_eq!(result, expected, "{cpu:?}");
            }
        }
    }
}
