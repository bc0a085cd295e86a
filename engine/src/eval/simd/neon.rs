//! The NEON kernel.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::layout::{Inputs, LANES, QuadWeights, for_each_live_quad};

#[inline]
#[target_feature(enable = "neon")]
pub(super) fn sums<const N: usize>(inputs: &[Inputs], weights: &[[QuadWeights; N]]) -> [[i32; LANES]; N] {
    let bits: uint32x4_t = cast([1u32, 2, 4, 8]);
    let live = |&block: &Inputs| {
        let quarters = cast::<_, [uint32x4_t; 4]>(block).into_iter().rev();
        quarters
            .fold(0, |mask, quads| mask << 4 | vaddvq_u32(vandq_u32(vtstq_u32(quads, quads), bits)) as u16)
    };
    let mut sums = [[vdupq_n_s32(0); 4]; N];
    for_each_live_quad(inputs, weights, live, |quad, weights| {
        let quad = vreinterpretq_s8_s32(vdupq_n_s32(quad));
        for (sums, &weights) in sums.iter_mut().zip(weights) {
            for (sum, weights) in sums.iter_mut().zip(cast::<_, [int8x16_t; 4]>(weights)) {
                let low = vmull_s8(vget_low_s8(quad), vget_low_s8(weights));
                *sum = vpadalq_s16(*sum, vpaddq_s16(low, vmull_high_s8(quad, weights)));
            }
        }
    });
    sums.map(cast)
}
