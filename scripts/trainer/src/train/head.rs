//! One head in training, and the way back through it.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast_mut, cast_ref};
use fastrand::Rng;
use tabiya::training::{DENSE, HIDDEN, Head, LANES, PRODUCT_ONE, Products, SPARSE, SPARSE_WEIGHT_ONE, Tail};
use wide::f32x16;

use super::adam::{Parameters, Step, to_byte};
use super::tail::{activate, dense_units};

const TAIL_WEIGHTS: usize = size_of::<Tail>() / size_of::<f32>();
const TAIL_LIMIT: f32 = 8.0;
const SPARSE_LIMIT: f32 = i8::MAX as f32 / SPARSE_WEIGHT_ONE;
/// Every sample has a say in these few weights, so they can learn faster than the rest.
const SPARSE_HASTE: f32 = 1.25;
const TAIL_HASTE: f32 = 2.5;
const TAIL_DECAY: f32 = 0.01;
/// The spread of the first weights: sparse, dense and output, and shortcut.
const INITIAL_SPREADS: [f32; 3] = [0.15, 0.3, 0.5];
const INITIAL_BIAS: f32 = 0.2;
/// A dense unit with less effect on the output is dead.
const LEAST_SWAY: f32 = 0.01;
const TWIN_SPREAD: f32 = 0.15;
const VECTORS: usize = HIDDEN / LANES;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LearningHead {
    /// By sparse unit.
    sparse: [Parameters<HIDDEN>; SPARSE],
    tail: Parameters<TAIL_WEIGHTS>,
}

#[derive(Clone, Copy, Zeroable)]
pub struct HeadGradient {
    sparse: [[f32x16; VECTORS]; SPARSE],
    tail: Tail,
    /// The dense layer's weights by dense unit, which is how the way back reads them.
    transposed: [[f32x16; 2 * SPARSE / LANES]; DENSE],
}

impl LearningHead {
    pub fn random(rng: &mut Rng) -> Self {
        let mut fill =
            |weights: &mut [f32], spread: f32| weights.fill_with(|| (rng.f32() * 2.0 - 1.0) * spread);
        let (mut head, [sparse, dense, shortcut]) = (Self::zeroed(), INITIAL_SPREADS);
        head.sparse.iter_mut().for_each(|unit| fill(unit.values_mut(), sparse));
        let tail = head.tail_mut();
        fill(tail.dense.as_flattened_mut().as_flattened_mut(), dense);
        fill(&mut tail.output, dense);
        fill(&mut tail.shortcut, shortcut);
        tail.sparse_bias.fill(INITIAL_BIAS);
        head
    }

    pub fn import(head: &Head) -> Self {
        let mut learning = Self::zeroed();
        for (unit, row) in learning.sparse.iter_mut().enumerate() {
            let weight = |i: usize| head.sparse[i / 4][unit / LANES].0[unit % LANES][i % 4];
            *row.values_mut() = from_fn(|i| f32::from(weight(i)) / SPARSE_WEIGHT_ONE);
        }
        *learning.tail_mut() = head.tail;
        learning
    }

    /// A dense unit that is never on gets no gradient, and decays for good. It starts again as a live one's
    /// noisy twin, with no say in the output yet.
    pub fn revive(&mut self, rng: &mut Rng) {
        let tail = self.tail_mut();
        let sway = |unit: usize| {
            let inputs = tail.dense.as_flattened().iter().map(|weights| weights[unit].powi(2));
            tail.output[unit].abs() * inputs.sum::<f32>().sqrt()
        };
        let (dead, live): (Vec<_>, Vec<_>) = (0..DENSE).partition(|&unit| sway(unit) < LEAST_SWAY);
        for (unit, &twin) in dead.into_iter().zip(live.iter().cycle()) {
            for weights in tail.dense.as_flattened_mut() {
                weights[unit] = weights[twin] + (rng.f32() * 2.0 - 1.0) * TWIN_SPREAD;
            }
            (tail.dense_bias[unit], tail.output[unit]) = (tail.dense_bias[twin], 0.0);
        }
    }

    pub fn export(&self, head: &mut Head) {
        for (unit, row) in self.sparse.iter().enumerate() {
            let bytes = row.values().map(|weight| to_byte(weight * SPARSE_WEIGHT_ONE));
            for (quad, &weights) in head.sparse.iter_mut().zip(bytes.as_chunks().0) {
                quad[unit / LANES].0[unit % LANES] = weights;
            }
        }
        head.tail = *self.tail();
    }

    fn tail(&self) -> &Tail {
        cast_ref(self.tail.values())
    }

    fn tail_mut(&mut self) -> &mut Tail {
        cast_mut(self.tail.values_mut())
    }

    pub fn blank_gradient(&self) -> Box<HeadGradient> {
        let mut gradient = bytemuck::zeroed_box::<HeadGradient>();
        let dense = self.tail().dense.as_flattened();
        gradient.transposed =
            from_fn(|unit| from_fn(|part| f32x16::new(from_fn(|i| dense[part * LANES + i][unit]))));
        gradient
    }

    /// Adds one sample's part to the tail's gradient, and returns the blame of each sparse unit.
    #[inline(never)]
    pub fn pass_back_tail(
        &self,
        sparse: &[f32; SPARSE],
        error: f32,
        gradient: &mut HeadGradient,
    ) -> [f32; SPARSE] {
        let (tail, sums, activations) = (self.tail(), &mut gradient.tail, activate(sparse));
        let mut blame = [0.0; DENSE];
        for (i, unit) in dense_units(tail, &activations).into_iter().enumerate() {
            sums.output[i] += error * unit;
            blame[i] = if unit > 0.0 { error * tail.output[i] } else { 0.0 };
            sums.dense_bias[i] += blame[i];
        }
        for (sums, activation) in sums.dense.as_flattened_mut().iter_mut().zip(activations.as_flattened()) {
            for (sums, &blame) in sums.as_chunks_mut().0.iter_mut().zip(blame.as_chunks().0) {
                *sums = f32x16::new(blame).mul_add(f32x16::splat(*activation), f32x16::new(*sums)).to_array();
            }
        }
        let mut back = [f32x16::ZERO; 2 * SPARSE / LANES];
        for (weights, blame) in gradient.transposed.iter().zip(blame) {
            back.iter_mut()
                .zip(weights)
                .for_each(|(sum, weight)| *sum = weight.mul_add(f32x16::splat(blame), *sum));
        }
        let ([clipped, squared], mut blames): ([[f32; SPARSE]; 2], _) = (bytemuck::cast(back), [0.0; SPARSE]);
        for (i, &unit) in sparse.iter().enumerate() {
            let by_clipped = if (unit > 0.0) & (unit < 1.0) { clipped[i] } else { 0.0 };
            let by_squared = if unit * unit < 1.0 { 2.0 * unit * squared[i] } else { 0.0 };
            blames[i] = by_clipped + by_squared + error * tail.shortcut[i];
            sums.shortcut[i] += error * unit;
            sums.sparse_bias[i] += blames[i];
        }
        blames
    }

    /// The blame of each product.
    #[inline(never)]
    pub fn pass_back_sparse(&self, blames: &[f32; SPARSE]) -> [f32; HIDDEN] {
        const BLOCK: usize = 8;
        let mut result = [[f32x16::ZERO; BLOCK]; VECTORS / BLOCK];
        for (block, result) in result.iter_mut().enumerate() {
            let mut sums = [f32x16::ZERO; BLOCK];
            for (row, &blame) in self.sparse.iter().zip(blames) {
                for (sum, &weights) in sums.iter_mut().zip(&row.values().as_chunks().0[block * BLOCK..]) {
                    *sum = f32x16::new(weights).mul_add(f32x16::splat(blame), *sum);
                }
            }
            *result = sums;
        }
        bytemuck::cast(result)
    }

    pub fn descend(&mut self, gradient: &HeadGradient, shift: f32, step: Step) {
        for (row, gradient) in self.sparse.iter_mut().zip(&gradient.sparse) {
            row.update(cast_ref(gradient), step.hastened(SPARSE_HASTE), SPARSE_LIMIT);
        }
        let tail_step = Step { decay: TAIL_DECAY, ..step.hastened(TAIL_HASTE) };
        self.tail.update(cast_ref(&gradient.tail), tail_step, TAIL_LIMIT);
        self.tail_mut().output_bias += shift;
    }
}

impl HeadGradient {
    /// Adds the sparse layer's gradient for samples with these products and blames.
    #[inline(never)]
    pub fn add_sparse(&mut self, samples: &[(&Products, [f32; SPARSE])]) {
        for vector in 0..VECTORS {
            for first in (0..SPARSE).step_by(LANES) {
                let mut sums = [f32x16::ZERO; LANES];
                for (products, blames) in samples {
                    let products = cast_ref::<_, [[u8; LANES]; VECTORS]>(*products)[vector];
                    let products = f32x16::new(products.map(f32::from));
                    for (sum, &blame) in sums.iter_mut().zip(&blames[first..]) {
                        *sum = products.mul_add(f32x16::splat(blame), *sum);
                    }
                }
                for (row, sum) in self.sparse[first..].iter_mut().zip(sums) {
                    row[vector] += sum * PRODUCT_ONE.recip();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::train::tail::output;

    #[test]
    fn a_revived_unit_leaves_the_output_alone_and_learns_again() {
        let (mut rng, dead) = (Rng::with_seed(1), 5);
        let mut head = LearningHead::random(&mut rng);
        head.tail_mut().dense.as_flattened_mut().iter_mut().for_each(|weights| weights[dead] = 0.0);
        let inputs: Vec<[f32; SPARSE]> = (0..50).map(|_| from_fn(|_| 3.0 * rng.f32() - 1.5)).collect();
        let observe = |head: &LearningHead| {
            let mut gradient = head.blank_gradient();
            inputs.iter().for_each(|sparse| _ = head.pass_back_tail(sparse, 1.0, &mut gradient));
            let outputs: Vec<_> = inputs.iter().map(|sparse| output(head.tail(), sparse)).collect();
            (outputs, gradient.tail.output[dead] != 0.0)
        };
        let (outputs, learns) = observe(&head);
        assert!(!learns);
        head.revive(&mut rng);
        assert_eq!(observe(&head), (outputs, true));
    }

    #[test]
    fn gradients_match_finite_differences() {
        const NUDGE: f32 = 0.001;
        let mut rng = Rng::with_seed(1);
        let head = LearningHead::random(&mut rng);
        let sparse: [f32; SPARSE] = from_fn(|_| 3.0 * rng.f32() - 1.5);
        let mut gradient = head.blank_gradient();
        let blames = head.pass_back_tail(&sparse, 1.0, &mut gradient);
        let slope = |tail: &Tail, units| (output(tail, &units) - output(head.tail(), &sparse)) / NUDGE;
        for (index, blame) in blames.iter().enumerate() {
            let mut nudged = sparse;
            nudged[index] += NUDGE;
            assert!((slope(head.tail(), nudged) - blame).abs() < 0.01, "unit {index}");
        }
        // The biases at either end are not the tail's to apply or to learn by gradient.
        for index in SPARSE..TAIL_WEIGHTS - LANES {
            let mut nudged = *head.tail.values();
            nudged[index] += NUDGE;
            let expected = cast_ref::<_, [f32; TAIL_WEIGHTS]>(&gradient.tail)[index];
            assert!((slope(cast_ref(&nudged), sparse) - expected).abs() < 0.01, "weight {index}");
        }
    }
}
