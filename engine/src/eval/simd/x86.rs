//! AVX2 and AVX-512 kernels.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};

use crate::eval::head::READINGS;
use crate::eval::network::{ACTIVATION_ONE, Row};

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn avx2(values: &Row, weights: &[Row; READINGS]) -> [i32; READINGS] {
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(ACTIVATION_ONE));
    let mut sums = [zero; READINGS];
    for (index, &value) in cast_slice(&values.0).iter().enumerate() {
        let clipped = _mm256_min_epi16(_mm256_max_epi16(value, zero), one);
        let square = _mm256_mullo_epi16(clipped, clipped);
        for (sum, row) in sums.iter_mut().zip(weights) {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(square, cast_slice(&row.0)[index]));
        }
    }
    totals(sums)
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
pub(super) fn avx512(values: &Row, weights: &[Row; READINGS]) -> [i32; READINGS] {
    let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(ACTIVATION_ONE));
    let mut sums = [zero; READINGS];
    for (index, &value) in cast_slice(&values.0).iter().enumerate() {
        let clipped = _mm512_min_epi16(_mm512_max_epi16(value, zero), one);
        let square = _mm512_mullo_epi16(clipped, clipped);
        for (sum, row) in sums.iter_mut().zip(weights) {
            *sum = _mm512_add_epi32(*sum, _mm512_madd_epi16(square, cast_slice(&row.0)[index]));
        }
    }
    let fold = |sum| _mm256_add_epi32(_mm512_castsi512_si256(sum), _mm512_extracti64x4_epi64::<1>(sum));
    totals([fold(sums[0]), fold(sums[1]), fold(sums[2]), fold(sums[3])])
}

/// Adds up the lanes of each vector.
#[inline]
#[target_feature(enable = "avx2")]
fn totals([a, b, c, d]: [__m256i; READINGS]) -> [i32; READINGS] {
    let halves = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
    cast(_mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256::<1>(halves)))
}
