//! AVX2 and AVX-512 kernels.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Inputs, LANES, QuadWeights, for_each_live_quad};

#[inline]
#[target_feature(enable = "avx2,bmi1")]
pub(super) fn avx2<const N: usize>(inputs: &[Inputs], weights: &[[QuadWeights; N]]) -> [[i32; LANES]; N] {
    let (zero, ones) = (_mm256_setzero_si256(), _mm256_set1_epi16(1));
    let positive = |half| _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(half, zero))) as u16;
    let live = |&block: &Inputs| {
        let [low, high]: [__m256i; 2] = cast(block);
        positive(low) | positive(high) << 8
    };
    let mut sums = [[zero; 2]; N];
    for_each_live_quad(inputs, weights, live, |quad, weights| {
        for (sums, &weights) in sums.iter_mut().zip(weights) {
            for (sum, weights) in sums.iter_mut().zip(cast::<_, [__m256i; 2]>(weights)) {
                let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(quad), weights);
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, ones));
            }
        }
    });
    sums.map(cast)
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,bmi1")]
pub(super) fn avx512<const N: usize>(inputs: &[Inputs], weights: &[[QuadWeights; N]]) -> [[i32; LANES]; N] {
    let live = |&block: &Inputs| _mm512_test_epi32_mask(cast(block), cast(block));
    let mut sums = [_mm512_setzero_si512(); N];
    for_each_live_quad(inputs, weights, live, |quad, weights| {
        for (sum, &weights) in sums.iter_mut().zip(weights) {
            let pairs = _mm512_maddubs_epi16(_mm512_set1_epi32(quad), cast(weights));
            *sum = _mm512_add_epi32(*sum, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)));
        }
    });
    sums.map(cast)
}
