//! AVX2 and AVX-512 kernels.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};

use super::layout::{Inputs, LANES, PairWeights, QuadWeights, SparseWeights, Sums, for_each_live_quad};
use crate::eval::shape::SPARSE;

/// Quads that may share a 16-bit sum.
pub(super) const GROUP: usize = 4;

/// Each 16-bit sum takes two weights of each quad. Those of either sign must leave room for the greatest products.
pub(super) fn is_light(group: &[SparseWeights; GROUP]) -> bool {
    (0..2 * SPARSE).all(|sum| {
        let weights = group.iter().flat_map(|quad| cast_slice::<_, [i8; 2]>(quad)[sum]).map(i32::from);
        [1, -1].into_iter().all(|sign| {
            weights.clone().map(|weight| (sign * weight).max(0)).sum::<i32>() * 127 <= i16::MAX.into()
        })
    })
}

/// Nine quads in ten are live, so none is skipped. A light group is widened once, instead of for each quad.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn products_avx2(products: &[Inputs], weights: &[SparseWeights], is_light: &[bool]) -> Sums {
    let mut sums = [_mm256_setzero_si256(); 4];
    let mut add = |quads: &[i32], weights: &[SparseWeights]| {
        let mut narrow = [_mm256_setzero_si256(); 4];
        for (&quad, &weights) in quads.iter().zip(weights) {
            for (sum, weights) in narrow.iter_mut().zip(cast::<_, [__m256i; 4]>(weights)) {
                *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(_mm256_set1_epi32(quad), weights));
            }
        }
        for (sum, narrow) in sums.iter_mut().zip(narrow) {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(narrow, _mm256_set1_epi16(1)));
        }
    };
    let groups = cast_slice::<_, [i32; GROUP]>(products).iter().zip(weights.as_chunks::<GROUP>().0);
    for ((quads, weights), &is_light) in groups.zip(is_light) {
        if is_light {
            add(quads, weights);
        } else {
            (0..GROUP).for_each(|i| add(&quads[i..=i], &weights[i..=i]));
        }
    }
    cast(sums)
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn pairs_avx2(pairs: &[i32; SPARSE], weights: &[PairWeights; SPARSE]) -> Sums {
    let mut sums = [_mm256_setzero_si256(); 4];
    for (&pair, &weights) in pairs.iter().zip(weights) {
        for (sum, weights) in sums.iter_mut().zip(cast::<_, [__m256i; 4]>(weights)) {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_set1_epi32(pair), weights));
        }
    }
    cast(sums)
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub(super) fn pairs_avx512(pairs: &[i32; SPARSE], weights: &[PairWeights; SPARSE]) -> Sums {
    let mut sums = [[_mm512_setzero_si512(); 2]; CHAINS];
    for (pairs, weights) in pairs.as_chunks::<CHAINS>().0.iter().zip(weights.as_chunks::<CHAINS>().0) {
        for chain in 0..CHAINS {
            for (sum, weights) in sums[chain].iter_mut().zip(cast::<_, [__m512i; 2]>(weights[chain])) {
                *sum = _mm512_dpwssd_epi32(*sum, _mm512_set1_epi32(pairs[chain]), weights);
            }
        }
    }
    cast(total(sums))
}

#[inline]
#[target_feature(enable = "avx2,bmi1")]
pub(super) fn avx2<const N: usize>(inputs: &[Inputs], weights: &[[QuadWeights; N]]) -> [[i32; LANES]; N] {
    let zero = _mm256_setzero_si256();
    let ones = _mm256_set1_epi16(1);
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

/// Up to so many blocks, multiplying the zeros is quicker than finding them.
const DENSE_BLOCKS: usize = 6;
/// Sums that are kept apart, so that no multiplication waits for the last.
const CHAINS: usize = 4;
/// Blocks whose live quads are listed at a time.
const LISTED_BLOCKS: usize = 24;

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni,popcnt")]
pub(super) fn avx512<const N: usize>(inputs: &[Inputs], weights: &[[QuadWeights; N]]) -> [[i32; LANES]; N] {
    let mut sums = [[_mm512_setzero_si512(); N]; CHAINS];
    let mut add = |chain: usize, quad: i32, weights: &[QuadWeights; N]| {
        for (sum, &weights) in sums[chain].iter_mut().zip(weights) {
            *sum = _mm512_dpbusd_epi32(*sum, _mm512_set1_epi32(quad), cast(weights));
        }
    };
    if inputs.len() <= DENSE_BLOCKS {
        for (quads, weights) in
            cast_slice::<_, [i32; CHAINS]>(inputs).iter().zip(weights.as_chunks::<CHAINS>().0)
        {
            (0..CHAINS).for_each(|chain| add(chain, quads[chain], &weights[chain]));
        }
    } else {
        for (inputs, weights) in inputs.chunks(LISTED_BLOCKS).zip(weights.chunks(LISTED_BLOCKS * LANES)) {
            let mut list = [[0; (LISTED_BLOCKS + 1) * LANES]; 2];
            let mut count = 0;
            let mut places: __m512i = cast(std::array::from_fn::<_, LANES, _>(|place| place as i32));
            for &block in inputs {
                let live = _mm512_test_epi32_mask(cast(block), cast(block));
                for (list, values) in list.iter_mut().zip([cast(block), places]) {
                    let packed: [i32; LANES] = cast(_mm512_maskz_compress_epi32(live, values));
                    list[count..][..LANES].copy_from_slice(&packed);
                }
                count += live.count_ones() as usize;
                places = _mm512_add_epi32(places, _mm512_set1_epi32(LANES as i32));
            }
            let [quads, places] = list.each_ref().map(|list| list.as_chunks::<CHAINS>().0);
            for (quads, places) in quads.iter().zip(places).take(count.div_ceil(CHAINS)) {
                (0..CHAINS).for_each(|chain| add(chain, quads[chain], &weights[places[chain] as usize]));
            }
        }
    }
    total(sums).map(cast)
}

#[inline]
#[target_feature(enable = "avx512f")]
fn total<const N: usize>([mut total, rest @ ..]: [[__m512i; N]; CHAINS]) -> [__m512i; N] {
    for chain in rest {
        total.iter_mut().zip(chain).for_each(|(total, sum)| *total = _mm512_add_epi32(*total, sum));
    }
    total
}
