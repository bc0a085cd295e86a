//! One head's share of a batch: from the first layer's units to the loss, and back. One thread does it alone,
//! so there are no gradients to merge, and the result is the same on any number of threads.

use bytemuck::Zeroable;
use fastrand::Rng;
use tabiya::training::{
    ACTIVATION_ONE, HALF_TILE, Head, Inputs, SPARSE, TILE, WIDTHS, product, sparse_layer,
};

use super::adam::{Step, to_byte};
use super::head::{HeadGradient, LearningHead};
use super::loss::{self, Slope};
use super::tail;
use super::tile::Units;
use crate::data::Sample;

const MOST_TILES: usize = WIDTHS[WIDTHS.len() - 1] / TILE;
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
    /// By tile.
    products: [Inputs; MOST_TILES],
    sparse: [f32; SPARSE],
    output: f32,
}

impl Lesson<'_> {
    #[inline(never)]
    fn forward(&self, sample: usize, head: &Head, trace: &mut Trace) {
        for (products, tile) in trace.products.iter_mut().zip(&self.units) {
            multiply(&tile[sample], products);
        }
        let sums = sparse_layer(&trace.products[..self.units.len()], &head.sparse);
        trace.sparse = head.tail.sparse_units(&bytemuck::cast(sums));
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
        scales: &[[f32; TILE]],
        step: Step,
    ) -> f32 {
        let mut rng = Rng::with_seed(step.number);
        let mut gradient = learning.blank_gradient();
        let mut traces = vec![Trace::zeroed(); CHUNK];
        let mut mean_shift = 0.0;
        let mut total = 0.0;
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
        scales: &[[f32; TILE]],
    ) {
        let through_tail =
            |(_, trace, error): (_, &Trace, _)| learning.pass_back_tail(&trace.sparse, error, gradient);
        let blames: Vec<_> = mistakes.clone().map(through_tail).collect();
        for (tile, (units, scales)) in self.units.iter_mut().zip(scales).enumerate() {
            let products: Vec<_> = mistakes.clone().map(|(_, trace, _)| trace.products[tile]).collect();
            gradient.add_sparse(tile, &products, &blames);
            for ((sample, ..), blames) in mistakes.clone().zip(&blames) {
                let of_products = learning.pass_back_sparse(tile, blames);
                for (units, of_products) in units[sample].iter_mut().zip(of_products.as_chunks().0) {
                    *units = pass_back_products(units, of_products, scales);
                }
            }
        }
        mistakes.for_each(|(sample, ..)| self.is_kept[sample] = true);
    }
}

#[inline(never)]
fn multiply(views: &[Units; 2], products: &mut Inputs) {
    for (products, units) in products.0.as_chunks_mut::<HALF_TILE>().0.iter_mut().zip(views) {
        (0..HALF_TILE).for_each(|i| products[i] = product(units.0[i].into(), units.0[HALF_TILE + i].into()));
    }
}

/// From the blame of one view's products to that of its units, which are clipped already.
#[inline(never)]
fn pass_back_products(Units(units): &Units, products: &[f32; HALF_TILE], scales: &[f32; TILE]) -> Units {
    let mut blames = [[0; HALF_TILE]; 2];
    for (half, blames) in blames.iter_mut().enumerate() {
        let ours = half * HALF_TILE;
        let theirs = HALF_TILE - half * HALF_TILE;
        for (i, blame) in blames.iter_mut().enumerate() {
            let is_free = (units[ours + i] > 0) & (units[ours + i] < ACTIVATION_ONE as u8);
            let slope = units[theirs + i] & u8::from(is_free).wrapping_neg();
            *blame = to_byte(f32::from(slope) * products[i] * scales[ours + i]);
        }
    }
    bytemuck::cast(blames)
}
