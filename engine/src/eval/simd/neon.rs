//! The NEON kernel.

use std::arch::aarch64::*;

use bytemuck::cast_slice;

use crate::eval::head::READINGS;
use crate::eval::network::{ACTIVATION_ONE, Row};

#[inline]
#[target_feature(enable = "neon")]
pub(super) fn read(values: &Row, weights: &[Row; READINGS]) -> [i32; READINGS] {
    let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(ACTIVATION_ONE));
    let mut sums = [[vdupq_n_s32(0); 2]; READINGS];
    for (index, &value) in cast_slice(&values.0).iter().enumerate() {
        let clipped = vminq_s16(vmaxq_s16(value, zero), one);
        let square = vmulq_s16(clipped, clipped);
        for ([low, high], row) in sums.iter_mut().zip(weights) {
            let weight = cast_slice(&row.0)[index];
            *low = vmlal_s16(*low, vget_low_s16(square), vget_low_s16(weight));
            *high = vmlal_high_s16(*high, square, weight);
        }
    }
    sums.map(|[low, high]| vaddvq_s32(vaddq_s32(low, high)))
}
