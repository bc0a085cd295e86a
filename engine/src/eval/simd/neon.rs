//! The NEON kernel.

use std::arch::aarch64::*;

use bytemuck::cast_slice;

use crate::eval::network::{ACTIVATION_ONE, Row};

#[inline]
#[target_feature(enable = "neon")]
pub(super) fn dot(values: &Row, weights: &Row) -> i32 {
    let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(ACTIVATION_ONE));
    let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for (&value, &weight) in cast_slice(&values.0).iter().zip(cast_slice(&weights.0)) {
        let clipped = vminq_s16(vmaxq_s16(value, zero), one);
        let weighted = vmulq_s16(clipped, weight);
        low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(clipped));
        high = vmlal_high_s16(high, weighted, clipped);
    }
    vaddvq_s32(vaddq_s32(low, high))
}
