//! One head in training, and the way back through it.

use std::array::from_fn;

use bytemuck::{Zeroable, cast_mut, cast_ref};
use fastrand::Rng;
use tabiya::training::{
    DENSE, Head, Inputs, LANES, PRODUCT_ONE, QUADS, SPARSE, SPARSE_WEIGHT_ONE, SparseWeights, TILE, Tail,
};
use wide::f32x16;

use super::adam::{Parameters, Step, to_byte};
use super::tail::{activate, dense_units};
use super::tile::unit_in_file;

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
const VECTORS: usize = TILE / LANES;

/// What one tile's products add to each sparse unit: those of the mover's view, then those of the opponent's.
pub type SparseTile = [Parameters<TILE>; SPARSE];

#[derive(Clone)]
pub struct LearningHead {
    pub sparse: Vec<SparseTile>,
    pub tail: Parameters<TAIL_WEIGHTS>,
}

pub struct HeadGradient {
    /// By tile.
    sparse: Vec<[[f32x16; VECTORS]; SPARSE]>,
    tail: Tail,
    /// The dense layer's weights by dense unit, which is how the way back reads them.
    transposed: [[f32x16; 2 * SPARSE / LANES]; DENSE],
}

impl LearningHead {
    pub fn blank(tiles: usize) -> Self {
        Self { sparse: bytemuck::zeroed_vec(tiles), tail: Parameters::zeroed() }
    }

    pub fn random(tiles: usize, rng: &mut Rng) -> Self {
        let mut fill =
            |weights: &mut [f32], spread: f32| weights.fill_with(|| (rng.f32() * 2.0 - 1.0) * spread);
        let mut head = Self::blank(tiles);
        let [sparse, dense, shortcut] = INITIAL_SPREADS;
        head.sparse.as_flattened_mut().iter_mut().for_each(|unit| fill(unit.values_mut(), sparse));
        let tail = head.tail_mut();
        fill(tail.dense.as_flattened_mut().as_flattened_mut(), dense);
        fill(&mut tail.output, dense);
        fill(&mut tail.shortcut, shortcut);
        tail.sparse_bias.fill(INITIAL_BIAS);
        head
    }

    pub fn import(head: &Head) -> Self {
        let width = 4 * head.sparse.len();
        let mut learning = Self::blank(width / TILE);
        for (tile, rows) in learning.sparse.iter_mut().enumerate() {
            for (unit, row) in rows.iter_mut().enumerate() {
                let weight = |i: usize| head.sparse[i / 4][unit / LANES].0[unit % LANES][i % 4];
                *row.values_mut() =
                    from_fn(|i| f32::from(weight(unit_in_file(width, tile, i))) / SPARSE_WEIGHT_ONE);
            }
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
            tail.dense_bias[unit] = tail.dense_bias[twin];
            tail.output[unit] = 0.0;
        }
    }

    /// The head as the engine would run it, but with the products in the order of the tiles.
    pub fn quantised(&self) -> Head {
        let mut sparse: Vec<SparseWeights> = bytemuck::zeroed_vec(QUADS * self.sparse.len());
        for (quads, rows) in sparse.chunks_mut(QUADS).zip(&self.sparse) {
            for (unit, row) in rows.iter().enumerate() {
                let bytes = row.values().map(|weight| to_byte(weight * SPARSE_WEIGHT_ONE));
                for (quad, &weights) in quads.iter_mut().zip(bytes.as_chunks().0) {
                    quad[unit / LANES].0[unit % LANES] = weights;
                }
            }
        }
        Head { sparse, tail: *self.tail() }
    }

    pub fn export(&self) -> Head {
        let by_tile = self.quantised();
        let mut head = by_tile.clone();
        let width = TILE * self.sparse.len();
        for (quad, &weights) in by_tile.sparse.iter().enumerate() {
            head.sparse[unit_in_file(width, quad / QUADS, quad % QUADS * 4) / 4] = weights;
        }
        head
    }

    fn tail(&self) -> &Tail {
        cast_ref(self.tail.values())
    }

    fn tail_mut(&mut self) -> &mut Tail {
        cast_mut(self.tail.values_mut())
    }

    pub fn blank_gradient(&self) -> HeadGradient {
        let dense = self.tail().dense.as_flattened();
        HeadGradient {
            sparse: bytemuck::zeroed_vec(self.sparse.len()),
            tail: Tail::zeroed(),
            transposed: from_fn(|unit| {
                from_fn(|part| f32x16::new(from_fn(|i| dense[part * LANES + i][unit])))
            }),
        }
    }

    /// Adds one sample's part to the tail's gradient, and returns the blame of each sparse unit.
    #[inline(never)]
    pub fn pass_back_tail(
        &self,
        sparse: &[f32; SPARSE],
        error: f32,
        gradient: &mut HeadGradient,
    ) -> [f32; SPARSE] {
        let tail = self.tail();
        let sums = &mut gradient.tail;
        let activations = activate(sparse);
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

    /// The blame of each product of one tile.
    #[inline(never)]
    pub fn pass_back_sparse(&self, tile: usize, blames: &[f32; SPARSE]) -> [f32; TILE] {
        // With two sets of sums, no multiplication waits for the last.
        let mut sums = [[f32x16::ZERO; VECTORS]; 2];
        for (rows, blames) in self.sparse[tile].as_chunks::<2>().0.iter().zip(blames.as_chunks::<2>().0) {
            for ((sums, row), &blame) in sums.iter_mut().zip(rows).zip(blames) {
                for (sum, &weights) in sums.iter_mut().zip(row.values().as_chunks().0) {
                    *sum = f32x16::new(weights).mul_add(f32x16::splat(blame), *sum);
                }
            }
        }
        bytemuck::cast(from_fn::<_, VECTORS, _>(|vector| sums[0][vector] + sums[1][vector]))
    }

    pub fn descend(&mut self, gradient: &HeadGradient, shift: f32, step: Step) {
        for (row, gradient) in self.sparse.as_flattened_mut().iter_mut().zip(gradient.sparse.as_flattened()) {
            row.update(cast_ref(gradient), step.hastened(SPARSE_HASTE), SPARSE_LIMIT);
        }
        let tail_step = Step { decay: TAIL_DECAY, ..step.hastened(TAIL_HASTE) };
        self.tail.update(cast_ref(&gradient.tail), tail_step, TAIL_LIMIT);
        self.tail_mut().output_bias += shift;
    }
}

impl HeadGradient {
    /// Adds one tile's part of the sparse layer's gradient, for samples with these products and blames.
    #[inline(never)]
    pub fn add_sparse(&mut self, tile: usize, products: &[Inputs], blames: &[[f32; SPARSE]]) {
        for vector in 0..VECTORS {
            for first in (0..SPARSE).step_by(LANES) {
                let mut sums = [f32x16::ZERO; LANES];
                for (products, blames) in products.iter().zip(blames) {
                    let products = cast_ref::<_, [[u8; LANES]; VECTORS]>(products)[vector];
                    let products = f32x16::new(products.map(f32::from));
                    for (sum, &blame) in sums.iter_mut().zip(&blames[first..]) {
                        *sum = products.mul_add(f32x16::splat(blame), *sum);
                    }
                }
                for (row, sum) in self.sparse[tile][first..].iter_mut().zip(sums) {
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
        let mut rng = Rng::with_seed(1);
        let dead = 5;
        let mut head = LearningHead::random(4, &mut rng);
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
        let head = LearningHead::random(4, &mut rng);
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
