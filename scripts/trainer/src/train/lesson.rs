//! One head's share of a batch: from the first layer's units to the loss, and back. One thread does it alone,
//! so there are no gradients to merge, and the result is the same on any number of threads.

use bytemuck::Zeroable;
use fastrand::Rng;
use tabiya::training::{ACTIVATION_ONE, HIDDEN, Head, Products, Row, SPARSE, multiply_halves, sparse_units};

use super::adam::{Step, to_byte};
use super::head::{HeadGradient, LearningHead};
use super::loss::{self, Slope};
use super::tail;
use super::tile::{Units, WIDTH};
use crate::data::Sample;

const HALF: usize = HIDDEN / 2;
/// Samples in a chunk: few enough that what they leave for the way back stays in the L2 cache.
const CHUNK: usize = 192;
/// One in so many samples goes into the estimate of the loss.
const LOSS_STRIDE: usize = 8;

pub struct Lesson<'a> {
    pub samples: &'a [Sample],
    /// By tile and sample. For the samples that are kept, they are replaced by their blames.
    pub units: Vec<&'a mut [[Units; 2]]>,
    pub is_kept: &'a mut [bool],
}

/// What one sample leaves for the way back. Up to the sparse units the engine's own code computes it, on quantised
/// weights, so the loss is that of the network that ships.
#[derive(Clone, Copy, Zeroable)]
struct Trace {
    rows: [Row; 2],
    products: Products,
    sparse: [f32; SPARSE],
    output: f32,
}

impl Lesson<'_> {
    #[inline(never)]
    fn forward(&self, sample: usize, head: &Head, trace: &mut Trace) {
        for (side, row) in trace.rows.iter_mut().enumerate() {
            for (part, tile) in row.0.as_chunks_mut::<WIDTH>().0.iter_mut().zip(&self.units) {
                widen(&tile[sample][side], part);
            }
        }
        trace.products = multiply_halves(trace.rows.each_ref());
        trace.sparse = sparse_units(head, &trace.products);
        trace.output = tail::output(&head.tail, &trace.sparse);
    }

    /// The summed loss of the samples.
    pub fn loss(&self, head: &Head) -> f32 {
        let mut trace = Trace::zeroed();
        let loss = |(index, sample): (_, &Sample)| {
            self.forward(index, head, &mut trace);
            loss::loss(trace.output, sample.target())
        };
        self.samples.iter().enumerate().map(loss).sum()
    }

    /// Teaches the head, and estimates the summed loss. `scales` take the first layer's gradients to bytes.
    pub fn teach(
        &mut self,
        learning: &mut LearningHead,
        head: &Head,
        scales: &[f32; HIDDEN],
        step: Step,
    ) -> f32 {
        let (mut rng, mut gradient) = (Rng::with_seed(step.number), learning.blank_gradient());
        let (mut traces, mut mean_shift, mut total) = (vec![Trace::zeroed(); CHUNK], 0.0, 0.0);
        for (first, samples) in (0..).step_by(CHUNK).zip(self.samples.chunks(CHUNK)) {
            let traces = &mut traces[..samples.len()];
            traces.iter_mut().zip(first..).for_each(|(trace, sample)| self.forward(sample, head, trace));
            let results = traces.iter().zip(samples).map(|(trace, sample)| (trace.output, sample.target()));
            total += results
                .clone()
                .step_by(LOSS_STRIDE)
                .map(|(output, target)| loss::loss(output, target))
                .sum::<f32>();
            let slopes: Vec<_> = results.map(|(output, target)| Slope::new(output, target)).collect();
            let shift = loss::best_shift(&slopes);
            mean_shift += shift * samples.len() as f32 / self.samples.len() as f32;
            let mistakes = loss::thin_out(&slopes, shift, &mut rng);
            let mistakes = mistakes.into_iter().map(|(index, error)| (first + index, &traces[index], error));
            self.pass_back(mistakes, learning, &mut gradient, scales);
        }
        learning.descend(&gradient, mean_shift, step);
        total * LOSS_STRIDE as f32
    }

    /// Each layer takes all the samples in turn, while its weights are in the L1 cache.
    fn pass_back<'t>(
        &mut self,
        mistakes: impl Iterator<Item = (usize, &'t Trace, f32)> + Clone,
        learning: &LearningHead,
        gradient: &mut HeadGradient,
        scales: &[f32; HIDDEN],
    ) {
        let through_tail = |(_, trace, error): (_, &'t Trace, _)| {
            (&trace.products, learning.pass_back_tail(&trace.sparse, error, gradient))
        };
        let blamed: Vec<_> = mistakes.clone().map(through_tail).collect();
        gradient.add_sparse(&blamed);
        for ((sample, trace, _), (_, blames)) in mistakes.zip(&blamed) {
            self.is_kept[sample] = true;
            for (side, products) in learning.pass_back_sparse(blames).as_chunks().0.iter().enumerate() {
                let blames = pass_back_products(&trace.rows[side], products, scales);
                for (tile, part) in self.units.iter_mut().zip(blames.as_flattened().as_chunks::<WIDTH>().0) {
                    tile[sample][side] = bytemuck::cast(*part);
                }
            }
        }
    }
}

#[inline(never)]
fn widen(units: &Units, result: &mut [i16; WIDTH]) {
    result.iter_mut().zip(&units.0).for_each(|(result, &unit)| *result = unit.into());
}

/// From the blame of one view's products to that of its units, which are clipped already.
#[inline(never)]
fn pass_back_products(row: &Row, products: &[f32; HALF], scales: &[f32; HIDDEN]) -> [[i8; HALF]; 2] {
    let mut blames = [[0; HALF]; 2];
    for (half, blames) in blames.iter_mut().enumerate() {
        let (ours, theirs) = (half * HALF, HALF - half * HALF);
        for (i, blame) in blames.iter_mut().enumerate() {
            let is_free = (row.0[ours + i] > 0) & (row.0[ours + i] < ACTIVATION_ONE);
            let slope = row.0[theirs + i] & -i16::from(is_free);
            *blame = to_byte(f32::from(slope) * products[i] * scales[ours + i]);
        }
    }
    blames
}
