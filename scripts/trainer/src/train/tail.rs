//! The way forward through a head's last layers, in floats. The engine rounds the dense one to sixteen bits.

use std::array::from_fn;

use tabiya::training::{DENSE, SPARSE, Tail, at_most_one, rectify};
use wide::f32x16;

/// Each sparse unit clipped, and each squared.
#[inline(always)]
pub fn activate(sparse: &[f32; SPARSE]) -> [[f32; SPARSE]; 2] {
    let mut activations = [[0.0; SPARSE]; 2];
    for (i, &unit) in sparse.iter().enumerate() {
        activations[0][i] = at_most_one(rectify(unit));
        activations[1][i] = at_most_one(unit * unit);
    }
    activations
}

/// The dense units, after their ReLU.
#[inline(always)]
pub fn dense_units(tail: &Tail, [clipped, squared]: &[[f32; SPARSE]; 2]) -> [f32; DENSE] {
    let mut units = tail.dense_bias;
    for input in 0..SPARSE {
        for (i, unit) in units.iter_mut().enumerate() {
            *unit += clipped[input] * tail.dense[0][input][i] + squared[input] * tail.dense[1][input][i];
        }
    }
    from_fn(|i| rectify(units[i]))
}

/// The network's output.
#[inline(always)]
pub fn output(tail: &Tail, sparse: &[f32; SPARSE]) -> f32 {
    let dense = dense_units(tail, &activate(sparse));
    let terms: [f32; DENSE] = from_fn(|i| dense[i] * tail.output[i] + sparse[i] * tail.shortcut[i]);
    let vectors = terms.as_chunks().0.iter().map(|&chunk| f32x16::new(chunk));
    vectors.fold(f32x16::ZERO, |sum, vector| sum + vector).reduce_add() + tail.output_bias
}
