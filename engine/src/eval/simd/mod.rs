//! The output layer's inner product, once for each instruction set. All give exactly the same result.
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::network::{ACTIVATION_ONE, Row};
use crate::cpu::{Cpu, Level};

/// The sum of `clip(value)² × weight` over a row, wrapping on overflow.
///
/// The kernels multiply by the weight first, because that product fits in 16 bits and the square does not.
#[inline(always)]
pub(super) fn squared_clipped_dot(cpu: Cpu, values: &Row, weights: &Row) -> i32 {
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
        Level::Neon => unsafe { neon::dot(values, weights) },
    }
}

#[inline(never)]
fn scalar(values: &Row, weights: &Row) -> i32 {
    values.0.iter().zip(&weights.0).fold(0, |sum: i32, (&value, &weight)| {
        let clipped = value.clamp(0, ACTIVATION_ONE);
        sum.wrapping_add(i32::from(clipped.wrapping_mul(weight)) * i32::from(clipped))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::network::MAX_OUTPUT_WEIGHT;

    #[test]
    fn every_kernel_matches_wide_arithmetic() {
        let mut rng = fastrand::Rng::with_seed(3);
        for round in 0..300 {
            let (reach, lowest_weight) =
                [(300, -MAX_OUTPUT_WEIGHT), (i16::MAX, MAX_OUTPUT_WEIGHT - 1)][round % 2];
            let values = Row(std::array::from_fn(|_| rng.i16(-reach..=reach)));
            let weights = Row(std::array::from_fn(|_| rng.i16(lowest_weight..=MAX_OUTPUT_WEIGHT)));
            let terms = values
                .0
                .iter()
                .zip(weights.0)
                .map(|(&v, w)| i64::from(v).clamp(0, ACTIVATION_ONE.into()).pow(2) * i64::from(w));
            let expected = terms.sum::<i64>() as i32;
            for cpu in Cpu::available() {
                assert_eq!(squared_clipped_dot(cpu, &values, &weights), expected, "{cpu:?}");
            }
        }
    }
}
