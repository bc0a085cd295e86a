//! A slice of the hidden layer, which one thread trains alone.
//!
//! Splitting the work by hidden units keeps each thread's weights in its own cache, leaves no gradients to
//! merge, and gives the same result on any number of threads. The forward pass runs on the quantised
//! weights, so the loss is that of the network that ships. The loops are written to vectorise.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use tabiya::training::{
    ACTIVATION_ONE, FEATURES, KING_BUCKETS, OUTPUT_BUCKETS, PIECE_SQUARES, READING_ONE, READINGS, Readings,
    Row, WEIGHT_ONE, Weights,
};

use super::adam::{Parameters, Step};
use super::batch::{CHUNK, Chunk, Lesson};

/// Hidden units in a tile.
pub const WIDTH: usize = 128;
const HALF: usize = WIDTH / 2;
const ACTIVATION: f32 = ACTIVATION_ONE as f32;
const WEIGHT: f32 = WEIGHT_ONE as f32;
const FEATURE_LIMIT: f32 = i8::MAX as f32 / ACTIVATION;
const BIAS_LIMIT: f32 = 4.0;
const OUTPUT_LIMIT: f32 = 2.0;
const INITIAL_FEATURE_SPREAD: f32 = 0.08;
const INITIAL_OUTPUT_SPREAD: f32 = 0.04;
/// The rows of reading weights: by bucket, view and reading.
const OUTPUT_ROWS: usize = OUTPUT_BUCKETS * 2 * READINGS;

/// What is learnt, and so what a checkpoint holds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Learnt {
    /// Added to every king bucket's weights, so that a rare bucket learns from the others.
    shared: [Parameters<WIDTH>; PIECE_SQUARES],
    features: [Parameters<WIDTH>; FEATURES],
    bias: Parameters<WIDTH>,
    output: [Parameters<WIDTH>; OUTPUT_ROWS],
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Quantised {
    features: [[i8; WIDTH]; FEATURES],
    bias: [i16; WIDTH],
    output: [[i16; WIDTH]; OUTPUT_ROWS],
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Gradients {
    features: [[f32; WIDTH]; FEATURES],
    bias: [f32; WIDTH],
    output: [[f32; WIDTH]; OUTPUT_ROWS],
    /// For each view of a chunk, the hidden units' gradients as two 16-bit floats to a word.
    hidden: [[u32; HALF]; 2 * CHUNK],
}

pub struct Tile {
    pub learnt: Box<Learnt>,
    quantised: Box<Quantised>,
    gradients: Box<Gradients>,
    activations: Vec<[[u8; WIDTH]; 2]>,
    /// This tile's part of each sample's readings.
    pub readings: Vec<Readings>,
}

impl Tile {
    pub fn random(rng: &mut Rng) -> Self {
        let mut random = |spread: f32| Parameters::new(from_fn(|_| (rng.f32() * 2.0 - 1.0) * spread));
        let mut learnt = bytemuck::zeroed_box::<Learnt>();
        learnt.shared.fill_with(|| random(INITIAL_FEATURE_SPREAD));
        let first_bucket: [_; 2 * READINGS] = from_fn(|_| random(INITIAL_OUTPUT_SPREAD));
        learnt.output = from_fn(|row| first_bucket[row % first_bucket.len()]);
        let (quantised, gradients) = (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        let mut tile = Self { learnt, quantised, gradients, activations: Vec::new(), readings: Vec::new() };
        tile.quantise();
        tile
    }

    /// Takes over the hidden units from `first` of a finished network.
    pub fn import(&mut self, weights: &Weights, first: usize) {
        let part = |row: &Row, one: f32| Parameters::new(from_fn(|i| f32::from(row.0[first + i]) / one));
        for index in 0..PIECE_SQUARES {
            let rows: [[f32; WIDTH]; KING_BUCKETS] = from_fn(|bucket| {
                let row = &weights.features[bucket * PIECE_SQUARES + index];
                from_fn(|i| f32::from(row.0[first + i]) / ACTIVATION)
            });
            let mean = from_fn(|i| rows.iter().map(|row| row[i]).sum::<f32>() / KING_BUCKETS as f32);
            self.learnt.shared[index] = Parameters::new(mean);
            for (bucket, row) in rows.iter().enumerate() {
                self.learnt.features[bucket * PIECE_SQUARES + index] =
                    Parameters::new(from_fn(|i| row[i] - mean[i]));
            }
        }
        self.learnt.bias = part(&weights.hidden_bias, ACTIVATION);
        self.learnt.output =
            from_fn(|row| part(&weights.readings.as_flattened().as_flattened()[row], WEIGHT));
        self.quantise();
    }

    /// Writes the hidden units from `first` of a finished network.
    pub fn export(&self, weights: &mut Weights, first: usize) {
        let ours = &self.quantised;
        for (row, part) in weights.features.iter_mut().zip(&ours.features) {
            row.0[first..first + WIDTH].copy_from_slice(part);
        }
        let rows = weights
            .readings
            .as_flattened_mut()
            .as_flattened_mut()
            .iter_mut()
            .chain([&mut weights.hidden_bias]);
        for (row, part) in rows.zip(ours.output.iter().chain([&ours.bias])) {
            row.0[first..first + WIDTH].copy_from_slice(part);
        }
    }

    pub fn quantise(&mut self) {
        (0..PIECE_SQUARES).for_each(|index| self.quantise_piece_square(index));
        self.quantise_bias_and_output();
    }

    #[inline(always)]
    fn quantise_piece_square(&mut self, index: usize) {
        let shared = self.learnt.shared[index].values();
        for feature in (index..FEATURES).step_by(PIECE_SQUARES) {
            let (own, quantised) =
                (self.learnt.features[feature].values_mut(), &mut self.quantised.features[feature]);
            for i in 0..WIDTH {
                // It is the sum that must fit in a byte.
                own[i] = own[i].max(-FEATURE_LIMIT - shared[i]).min(FEATURE_LIMIT - shared[i]);
                quantised[i] = round((shared[i] + own[i]) * ACTIVATION) as i8;
            }
        }
    }

    fn quantise_bias_and_output(&mut self) {
        self.quantised.bias = self.learnt.bias.values().map(|bias| round(bias * ACTIVATION));
        self.quantised.output =
            self.learnt.output.each_ref().map(|row| row.values().map(|w| round(w * WEIGHT)));
    }

    pub fn forward(&mut self, batch: &[Chunk]) {
        self.activations.resize(batch.len() * CHUNK, [[0; WIDTH]; 2]);
        self.readings.clear();
        for (chunk, activations) in batch.iter().zip(self.activations.chunks_mut(CHUNK)) {
            for (index, label) in chunk.labels.iter().enumerate() {
                let mut readings = Readings::default();
                for (side, activations) in activations[index].iter_mut().enumerate() {
                    let sums = add_rows(&self.quantised, chunk.features.get(2 * index + side));
                    let weights = &self.quantised.output.as_chunks().0[2 * label.bucket + side];
                    readings[side] = activate(&sums, weights, activations);
                }
                self.readings.push(readings);
            }
        }
    }

    /// Learns from mistakes of the last forward pass.
    pub fn backward(&mut self, lessons: &[Lesson], step: &Step) {
        let Gradients { features, bias, output, hidden } = &mut *self.gradients;
        for lesson in lessons {
            for (index, mistake) in lesson.mistakes.iter().enumerate() {
                for (side, activations) in self.activations[mistake.sample].iter().enumerate() {
                    let view = 2 * mistake.bucket + side;
                    let weights = &self.learnt.output.as_chunks().0[view];
                    let (output, hidden) =
                        (&mut output.as_chunks_mut().0[view], &mut hidden[2 * index + side]);
                    pass_back(lesson.errors[index][side], activations, weights, output, bias, hidden);
                }
            }
            for (gradient, views) in
                features.iter_mut().zip(lesson.views.iter()).filter(|(_, views)| !views.is_empty())
            {
                gather(hidden, views, gradient);
            }
        }
        self.descend(step);
    }

    #[inline(never)]
    fn descend(&mut self, step: &Step) {
        let take = |gradient: &mut [f32; WIDTH]| std::mem::replace(gradient, [0.0; WIDTH]);
        for index in 0..PIECE_SQUARES {
            let mut total = [0.0; WIDTH];
            for feature in (index..FEATURES).step_by(PIECE_SQUARES) {
                let gradient = take(&mut self.gradients.features[feature]);
                self.learnt.features[feature].update(&gradient, step, 2.0 * FEATURE_LIMIT);
                (0..WIDTH).for_each(|i| total[i] += gradient[i]);
            }
            self.learnt.shared[index].update(&total, step, FEATURE_LIMIT);
            self.quantise_piece_square(index);
        }
        self.learnt.bias.update(&take(&mut self.gradients.bias), step, BIAS_LIMIT);
        for (weights, gradient) in self.learnt.output.iter_mut().zip(&mut self.gradients.output) {
            weights.update(&take(gradient), step, OUTPUT_LIMIT);
        }
        self.quantise_bias_and_output();
    }
}

/// Adding 1.5 x 2^23 leaves the nearest integer in the low bits. Unlike a saturating cast, this vectorises.
#[inline(always)]
fn round(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}

#[inline(never)]
fn add_rows(network: &Quantised, features: &[u16]) -> [i16; WIDTH] {
    let mut sums = network.bias;
    for &feature in features {
        let row = &network.features[usize::from(feature)];
        for i in 0..WIDTH {
            sums[i] = sums[i].wrapping_add(row[i].into());
        }
    }
    sums
}

/// Computes one view's activations, and returns their part of its readings.
#[inline(never)]
fn activate(
    sums: &[i16; WIDTH],
    weights: &[[i16; WIDTH]; READINGS],
    activations: &mut [u8; WIDTH],
) -> [f32; READINGS] {
    let mut squares = [0; WIDTH];
    for i in 0..WIDTH {
        let clipped = sums[i].clamp(0, ACTIVATION_ONE);
        activations[i] = clipped as u8;
        squares[i] = clipped * clipped;
    }
    from_fn(|reading| dot(&squares, &weights[reading]) as f32 * READING_ONE.recip())
}

#[inline(never)]
fn dot(squares: &[i16; WIDTH], weights: &[i16; WIDTH]) -> i32 {
    (0..WIDTH).fold(0, |sum, i| sum.wrapping_add(i32::from(squares[i]) * i32::from(weights[i])))
}

/// Takes one view's errors back through the readings and the squared, clipped activation.
#[inline(never)]
fn pass_back(
    errors: [f32; READINGS],
    activations: &[u8; WIDTH],
    weights: &[Parameters<WIDTH>; READINGS],
    output: &mut [[f32; WIDTH]; READINGS],
    bias: &mut [f32; WIDTH],
    hidden: &mut [u32; HALF],
) {
    let mut unit = |i: usize| {
        let value = f32::from(activations[i]) * (1.0 / ACTIVATION);
        let (square, mut blame) = (value * value, 0.0);
        for (reading, error) in errors.into_iter().enumerate() {
            output[reading][i] = error.mul_add(square, output[reading][i]);
            blame = error.mul_add(weights[reading].values()[i], blame);
        }
        let gradient = if activations[i] == ACTIVATION_ONE as u8 { 0.0 } else { 2.0 * value * blame };
        bias[i] += gradient;
        gradient.to_bits()
    };
    for (i, pair) in hidden.iter_mut().enumerate() {
        *pair = unit(i) & 0xffff_0000 | unit(HALF + i) >> 16;
    }
}

/// Adds up the hidden gradients of the views that have one input on.
#[inline(never)]
fn gather(hidden: &[[u32; HALF]; 2 * CHUNK], views: &[u16], gradient: &mut [f32; WIDTH]) {
    let (mut high, mut low) = ([0.0f32; HALF], [0.0f32; HALF]);
    for &view in views {
        let pairs = &hidden[usize::from(view) % (2 * CHUNK)];
        for i in 0..HALF {
            // The low half is left in: as noise below the high half's precision, it is harmless.
            high[i] += f32::from_bits(pairs[i]);
            low[i] += f32::from_bits(pairs[i] << 16);
        }
    }
    for i in 0..HALF {
        gradient[i] += high[i];
        gradient[HALF + i] += low[i];
    }
}
