//! The first layer's weights, and adding up their rows.

use bytemuck::{Pod, Zeroable};

use super::network::{HIDDEN, Row};
use crate::platform::{cpu::Cpu, memory::prefetch_all};

const HALF: usize = HIDDEN / 2;
/// Makes a weight unsigned, so that it borrows nothing from the one above it.
const LOW_BIAS: i16 = 128;

/// One input's weights. Each word has one for the lower half of the units and, above it, one for the upper half.
/// Summing the words and their high bytes gives both sums, sooner than widening each byte would.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct PackedRow([i16; HALF]);

#[derive(Zeroable)]
pub(super) struct FirstLayer {
    /// There is one for any `u16`, which spares the bounds checks.
    rows: [PackedRow; 1 << 16],
    pub bias: Row,
}

/// Rows of weights that can be gone through more than once.
pub(super) trait Rows<'a>: ExactSizeIterator<Item = &'a PackedRow> + Clone {}
impl<'a, T: ExactSizeIterator<Item = &'a PackedRow> + Clone> Rows<'a> for T {}

impl FirstLayer {
    pub(super) fn set_rows(&mut self, rows: &[[i8; HIDDEN]]) {
        for (packed, row) in self.rows.iter_mut().zip(rows) {
            for (i, word) in packed.0.iter_mut().enumerate() {
                *word = i16::from(row[HALF + i]) << 8 | (i16::from(row[i]) + LOW_BIAS);
            }
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, inputs: &[u16]) {
        for &input in inputs {
            prefetch_all(&self.rows[usize::from(input)].0);
        }
    }

    #[inline(always)]
    pub(super) fn rows(&self, inputs: impl ExactSizeIterator<Item = u16> + Clone) -> impl Rows<'_> {
        inputs.map(|input| &self.rows[usize::from(input)])
    }
}

/// Copies, adds and subtracts in one pass, in blocks that just fit the registers.
#[inline(always)]
pub(super) fn combine<'a>(
    cpu: Cpu,
    result: &mut Row,
    base: &Row,
    add: impl Rows<'a>,
    subtract: impl Rows<'a>,
) {
    let excess = LOW_BIAS.wrapping_mul(add.len() as i16 - subtract.len() as i16);
    #[cfg(target_feature = "simd128")]
    if cfg!(target_feature = "simd128") {
        return super::simd::wasm::combine(result, base, add, subtract, excess);
    }
    if cpu.has_wide_vectors() {
        combine_blocks::<HALF>(result, base, add, subtract, excess);
    } else {
        combine_blocks::<{ HALF / 2 }>(result, base, add, subtract, excess);
    }
}

#[inline(always)]
fn combine_blocks<'a, const BLOCK: usize>(
    result: &mut Row,
    base: &Row,
    add: impl Rows<'a>,
    subtract: impl Rows<'a>,
    excess: i16,
) {
    for block in 0..HALF / BLOCK {
        let part_of = |row: &'a PackedRow| &row.0.as_chunks::<BLOCK>().0[block];
        let (mut words, mut highs) = ([0; BLOCK], [0; BLOCK]);
        for part in add.clone().map(part_of) {
            update(&mut words, part, i16::wrapping_add);
            update(&mut highs, part, |sum, word| sum.wrapping_add(word >> 8));
        }
        for part in subtract.clone().map(part_of) {
            update(&mut words, part, i16::wrapping_sub);
            update(&mut highs, part, |sum, word| sum.wrapping_sub(word >> 8));
        }
        update(&mut words, &highs, |sum, high| sum.wrapping_sub(high << 8).wrapping_sub(excess));
        for (mut sums, place) in [(words, block), (highs, HALF / BLOCK + block)] {
            update(&mut sums, &base.0.as_chunks().0[place], i16::wrapping_add);
            result.0.as_chunks_mut().0[place] = sums;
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
    use std::array::from_fn;

    use super::*;

    #[test]
    fn packed_rows_add_up_like_plain_ones() {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut rows: Vec<[i8; HIDDEN]> = (0..30).map(|_| from_fn(|_| rng.i8(..))).collect();
        rows.extend([[i8::MIN; HIDDEN], [i8::MAX; HIDDEN]]);
        let mut layer = bytemuck::zeroed_box::<FirstLayer>();
        layer.set_rows(&rows);
        for counts in [[0, 0], [1, 0], [0, 1], [7, 9], [256, 0], [600, 20]] {
            let [on, off] = counts.map(|count| (0..count).map(|_| rng.u16(..32)).collect::<Vec<_>>());
            let sum = |inputs: &[u16], i: usize| {
                inputs.iter().map(|&n| i32::from(rows[usize::from(n)][i])).sum::<i32>()
            };
            let (base, mut result) = (Row(from_fn(|_| rng.i16(..))), Row::zeroed());
            let expected = from_fn(|i| (i32::from(base.0[i]) + sum(&on, i) - sum(&off, i)) as i16);
            for cpu in Cpu::available() {
                combine(
                    cpu,
                    &mut result,
                    &base,
                    layer.rows(on.iter().copied()),
                    layer.rows(off.iter().copied()),
                );
                assert_eq!(result.0, expected, "{cpu:?}");
            }
        }
    }
}
