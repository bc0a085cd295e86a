//! The readings of the hidden layer, once for each instruction set. All give exactly the same result.
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::head::READINGS;
use super::network::{ACTIVATION_ONE, Row};
use crate::cpu::{Cpu, Level};

/// The sum of `clip(value)² × weight` for each row of weights, wrapping on overflow.
#[inline(always)]
pub(super) fn read(cpu: Cpu, values: &Row, weights: &[Row; READINGS]) -> [i32; READINGS] {
    match cpu.level() {
        Level::Scalar => scalar(values, weights),
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a `Cpu` holds only a level that was detected.
        Level::Avx2 => unsafe { x86::avx2(values, weights) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        Level::Avx512 => unsafe { x86::avx512(values, weights) },
        #[cfg(target_arch = "aarch64")]
        // SAFETY: as above.
        Level::Neon => unsafe { neon::read(values, weights) },
    }
}

#[inline(never)]
fn scalar(values: &Row, weights: &[Row; READINGS]) -> [i32; READINGS] {
    let squares = values.0.map(|value| value.clamp(0, ACTIVATION_ONE).pow(2));
    weights.each_ref().map(|row| {
        let terms =
            squares.iter().zip(&row.0).map(|(&square, &weight)| i32::from(square) * i32::from(weight));
        terms.fold(0, i32::wrapping_add)
    })
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    #[test]
    fn every_kernel_matches_wide_arithmetic() {
        let mut rng = fastrand::Rng::with_seed(3);
        for reach in [300, i16::MAX].repeat(50) {
            let mut row = || Row(from_fn(|_| rng.i16(-reach - 1..=reach)));
            let (values, weights) = (row(), from_fn(|_| row()));
            let term = |(&v, w)| i64::from(v).clamp(0, ACTIVATION_ONE.into()).pow(2) * i64::from(w);
            let expected = weights.map(|row| values.0.iter().zip(row.0).map(term).sum::<i64>() as i32);
            for cpu in Cpu::available() {
                assert_eq!(read(cpu, &values, &weights), expected, "{cpu:?}");
            }
        }
    }
}
