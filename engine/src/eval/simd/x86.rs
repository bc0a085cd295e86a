//! AVX2 and AVX-512 kernels.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};

use crate::eval::network::{ACTIVATION_ONE, Row};

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn avx2(values: &Row, weights: &Row) -> i32 {
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(ACTIVATION_ONE));
    let mut sums = zero;
    for (&value, &weight) in cast_slice(&values.0).iter().zip(cast_slice(&weights.0)) {
        let clipped = _mm256_min_epi16(_mm256_max_epi16(value, zero), one);
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_mullo_epi16(clipped, weight), clipped));
    }
    cast::<_, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add)
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
pub(super) fn avx512(values: &Row, weights: &Row) -> i32 {
    let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(ACTIVATION_ONE));
    let mut sums = zero;
    for (&value, &weight) in cast_slice(&values.0).iter().zip(cast_slice(&weights.0)) {
        let clipped = _mm512_min_epi16(_mm512_max_epi16(value, zero), one);
        sums = _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_mullo_epi16(clipped, weight), clipped));
    }
    _mm512_reduce_add_epi32(sums)
}
