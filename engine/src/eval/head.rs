//! The end of the network: a small dense layer that lets one reading of the hidden layer bend another.

use bytemuck::{Pod, Zeroable};

/// Weighted sums that are taken of each view's hidden units.
pub const READINGS: usize = 4;
/// Units of the dense layer.
pub const DENSE: usize = 32;

/// The readings of the mover's view, then of the opponent's.
pub type Readings = [[f32; READINGS]; 2];

/// The dense layer's weights. The floats are only ever multiplied and added, in a fixed order, so every
/// platform gets the same result.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    /// What each reading adds to each unit.
    pub inputs: [[[f32; DENSE]; READINGS]; 2],
    /// The units when every reading is zero.
    pub bias: [f32; DENSE],
    /// What each unit adds to the output.
    pub output: [f32; DENSE],
}

impl Head {
    /// The dense units, after their ReLU.
    #[inline(always)]
    pub fn units(&self, readings: &Readings) -> [f32; DENSE] {
        let mut units = self.bias;
        for (reading, weights) in readings.as_flattened().iter().zip(self.inputs.as_flattened()) {
            for i in 0..DENSE {
                units[i] += reading * weights[i];
            }
        }
        for unit in &mut units {
            *unit = if *unit > 0.0 { *unit } else { 0.0 };
        }
        units
    }

    /// Each view's first reading, which does most of the work, and what the dense layer adds to them.
    #[inline(always)]
    pub fn apply(&self, readings: &Readings) -> f32 {
        readings[0][0] + readings[1][0] + dense_dot(self.units(readings), &self.output)
    }
}

/// The inner product over the dense units. Adding by halves vectorises, which a running sum of floats may not.
#[inline(always)]
pub fn dense_dot(mut terms: [f32; DENSE], weights: &[f32; DENSE]) -> f32 {
    for i in 0..DENSE {
        terms[i] *= weights[i];
    }
    for half in [DENSE / 2, DENSE / 4, DENSE / 8] {
        for i in 0..half {
            terms[i] += terms[half + i];
        }
    }
    terms[..DENSE / 8].iter().sum()
}
