//! The AdamW optimiser: in full for the heads, and with less state for the first layer's many rows.

use bytemuck::{Pod, Zeroable};
use tabiya::training::TILE;
use wide::f32x16;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.995;
const EPSILON: f32 = 1e-8;
/// A row that fewer samples than this use in a batch takes smaller steps, or it would learn their noise.
const RARE_SQUARE: f32 = 30.0;
/// Added to every gradient, so that the moments of unused weights never decay into slow denormals.
const GRADIENT_FLOOR: f32 = 1e-15;

#[derive(Clone, Copy)]
pub struct Step {
    pub number: u64,
    pub rate: f32,
    pub decay: f32,
}

impl Step {
    /// The same step, with the rate multiplied.
    pub fn hastened(self, factor: f32) -> Self {
        Self { rate: self.rate * factor, ..self }
    }
}

/// `N` weights with their running moments.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Parameters<const N: usize>(pub [[f32; N]; 3]);

impl<const N: usize> Parameters<N> {
    pub fn values(&self) -> &[f32; N] {
        &self.0[0]
    }

    pub fn values_mut(&mut self) -> &mut [f32; N] {
        &mut self.0[0]
    }

    pub fn update(&mut self, gradients: &[f32; N], step: Step, limit: f32) {
        let filled = |decay: f32| 1.0 - decay.powf(step.number as f32 + 1.0);
        let rate = step.rate * filled(SQUARE_DECAY).sqrt() / filled(MEAN_DECAY);
        let [values, means, squares] = &mut self.0;
        for (i, gradient) in gradients.iter().map(|gradient| gradient + GRADIENT_FLOOR).enumerate() {
            means[i] = MEAN_DECAY * means[i] + (1.0 - MEAN_DECAY) * gradient;
            squares[i] = SQUARE_DECAY * squares[i] + (1.0 - SQUARE_DECAY) * gradient * gradient;
            let change = rate * means[i] / (squares[i].sqrt() + EPSILON);
            values[i] = (values[i] * (1.0 - step.rate * step.decay) - change).clamp(-limit, limit);
        }
    }
}

/// One input's weights in one tile. Memory traffic bounds the speed of training, so the first moments have sixteen bits,
/// the row has one second moment, and time passes for it only in the batches that use it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LearningRow {
    pub square: f32,
    /// How far `square` has come from its start at zero.
    pub filled: f32,
    pub means: [u16; TILE],
    pub values: [f32; TILE],
}

impl LearningRow {
    /// The units' gradients must be of one scale.
    #[inline(always)]
    pub fn update(&mut self, gradients: &[f32; TILE], step: Step, limit: f32) {
        let vectors = gradients.as_chunks().0.iter().map(|&chunk| f32x16::new(chunk));
        let square = vectors.fold(f32x16::ZERO, |sum, vector| vector.mul_add(vector, sum)).reduce_add();
        self.square += (1.0 - SQUARE_DECAY) * (square / TILE as f32 - self.square);
        self.filled += (1.0 - SQUARE_DECAY) * (1.0 - self.filled);
        let weight = (1.0 - MEAN_DECAY) * (self.square / self.filled + RARE_SQUARE).sqrt().recip();
        let kept = 1.0 - step.rate * step.decay;
        for (i, gradient) in gradients.iter().enumerate() {
            let mean = MEAN_DECAY * f32::from_bits(u32::from(self.means[i]) << 16)
                + (weight * gradient + GRADIENT_FLOOR);
            self.means[i] = (mean.to_bits() >> 16) as u16;
            self.values[i] = within(self.values[i] * kept - step.rate * mean, limit);
        }
    }
}

/// Unlike `f32::clamp`, this needs no check of the limit.
#[inline(always)]
pub fn within(value: f32, limit: f32) -> f32 {
    (if value.abs() < limit { value.abs() } else { limit }).copysign(value)
}

/// Adding 1.5 x 2^23 leaves the nearest integer in the low bits. Unlike a saturating cast, this vectorises.
#[inline(always)]
pub fn to_byte(value: f32) -> i8 {
    (within(value, i8::MAX.into()) + 12_582_912.0).to_bits() as i8
}
