//! The AdamW optimiser.

use bytemuck::{Pod, Zeroable};

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.01;
const EPSILON: f32 = 1e-8;
/// Added to every gradient, so that the moments of unused weights never decay into slow denormals.
const GRADIENT_FLOOR: f32 = 1e-15;

/// `N` weights with their running moments.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Parameters<const N: usize>([[f32; N]; 3]);

pub struct Step {
    rate: f32,
    corrected_rate: f32,
}

impl Step {
    /// Step number `number`, from 0, at this learning rate.
    pub fn new(number: u64, rate: f32) -> Self {
        let filled = |decay: f32| 1.0 - decay.powf(number as f32 + 1.0);
        Self { rate, corrected_rate: rate * filled(SQUARE_DECAY).sqrt() / filled(MEAN_DECAY) }
    }
}

impl<const N: usize> Parameters<N> {
    pub fn new(values: [f32; N]) -> Self {
        Self([values, [0.0; N], [0.0; N]])
    }

    pub fn values(&self) -> &[f32; N] {
        &self.0[0]
    }

    pub fn values_mut(&mut self) -> &mut [f32; N] {
        &mut self.0[0]
    }

    #[inline(always)]
    pub fn update(&mut self, gradients: &[f32; N], step: &Step, limit: f32) {
        let [values, means, squares] = &mut self.0;
        for (i, gradient) in gradients.iter().map(|gradient| gradient + GRADIENT_FLOOR).enumerate() {
            means[i] = MEAN_DECAY * means[i] + (1.0 - MEAN_DECAY) * gradient;
            squares[i] = SQUARE_DECAY * squares[i] + (1.0 - SQUARE_DECAY) * gradient * gradient;
            let change = step.corrected_rate * means[i] / (squares[i].sqrt() + EPSILON);
            values[i] = (values[i] * (1.0 - step.rate * WEIGHT_DECAY) - change).clamp(-limit, limit);
        }
    }
}
