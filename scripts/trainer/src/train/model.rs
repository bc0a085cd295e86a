//! The whole network in training: its tiles, the loss, and checkpoints.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use bytemuck::Zeroable;
use fastrand::Rng;
use rayon::prelude::*;
use tabiya::training::{HIDDEN, Head, OUTPUT_BUCKETS, Readings, Weights};

use super::adam::Step;
use super::batch::{CHUNK, Chunk, Label, Lesson, Mistake};
use super::head::{HASTE, LearningHead};
use super::tile::{Tile, WIDTH};
use crate::data::{Sample, sigmoid, write_atomically};

/// The magic number and the format version.
const CHECKPOINT_HEADER: &[u8; 12] = b"TABIYACK\x01\0\0\0";
/// Steadies the bias of a bucket that has few samples in a batch. A level position adds about 0.2.
const BIAS_INERTIA: f32 = 2.0;
/// The sigmoid hides the difference between winning and crushing. A faint pull on the raw output keeps it.
const RAW_PULL: f32 = 0.002;
/// Steepens the sigmoid, which spends the network on the level positions that decide games.
const SHARPNESS: f32 = 1.4;
/// As a multiple of the mean error.
const LEAST_KEPT_ERROR: f32 = 1.6;

pub struct Model {
    tiles: Vec<Tile>,
    heads: [LearningHead; OUTPUT_BUCKETS],
    output_bias: [f32; OUTPUT_BUCKETS],
    batch: Vec<Chunk>,
    /// Of each sample in the batch.
    readings: Vec<Readings>,
    lessons: Vec<Lesson>,
    /// Batches learnt so far.
    pub steps: u64,
}

impl Model {
    pub fn random(rng: &mut Rng) -> Self {
        let tiles = (0..HIDDEN / WIDTH).map(|_| Tile::random(rng)).collect();
        Self {
            tiles,
            heads: std::array::from_fn(|_| LearningHead::random(rng)),
            output_bias: [0.0; OUTPUT_BUCKETS],
            batch: Vec::new(),
            readings: Vec::new(),
            lessons: Vec::new(),
            steps: 0,
        }
    }

    pub fn outputs(&mut self, samples: &[Sample]) -> Vec<f32> {
        self.batch.resize(samples.len().div_ceil(CHUNK), Chunk::default());
        self.batch
            .par_iter_mut()
            .zip(samples.par_chunks(CHUNK))
            .for_each(|(chunk, samples)| chunk.fill(samples));
        self.tiles.par_iter_mut().for_each(|tile| tile.forward(&self.batch));
        self.readings.resize(samples.len(), Readings::default());
        let output = |(sample, total): (usize, &mut Readings)| {
            *total = Readings::default();
            for tile in &self.tiles {
                let parts = tile.readings[sample].as_flattened();
                total.as_flattened_mut().iter_mut().zip(parts).for_each(|(total, part)| *total += part);
            }
            let bucket = self.batch[sample / CHUNK].labels[sample % CHUNK].bucket;
            self.heads[bucket].weights().apply(total) + self.output_bias[bucket]
        };
        self.readings.par_iter_mut().enumerate().map(output).collect()
    }

    fn labels(&self) -> impl Iterator<Item = &Label> {
        self.batch.iter().flat_map(|chunk| &chunk.labels)
    }

    /// The summed squared error in winning chances.
    pub fn loss(&mut self, samples: &[Sample]) -> f64 {
        let pairs = self.outputs(samples).into_iter().zip(self.labels());
        pairs.map(|(output, label)| f64::from(chance(output) - chance(label.target)).powi(2)).sum()
    }

    pub fn learn(&mut self, samples: &[Sample], rate: f32) {
        let outputs = self.outputs(samples);
        let shifts = self.fit_output_bias(&outputs);
        let mistake = |(sample, (output, label)): (usize, (f32, &Label))| {
            let error =
                loss_slope(output + shifts[label.bucket], label.target).gradient / samples.len() as f32;
            Mistake { sample, bucket: label.bucket, error }
        };
        let mut mistakes = outputs.into_iter().zip(self.labels()).enumerate().map(mistake).collect();
        thin_out(&mut mistakes, &mut Rng::with_seed(self.steps));
        let errors = self.teach_heads(&mistakes, &Step::new(self.steps, HASTE * rate));
        self.lessons.resize(mistakes.len().div_ceil(CHUNK), Lesson::default());
        let lessons =
            self.lessons.par_iter_mut().zip(mistakes.par_chunks(CHUNK).zip(errors.par_chunks(CHUNK)));
        lessons.for_each(|(lesson, (mistakes, errors))| lesson.fill(mistakes, errors, &self.batch));

        let step = Step::new(self.steps, rate);
        self.tiles.par_iter_mut().for_each(|tile| tile.backward(&self.lessons, &step));
        self.steps += 1;
    }

    /// Returns, for each mistake, the errors of its readings.
    fn teach_heads(&mut self, mistakes: &[Mistake], step: &Step) -> Vec<Readings> {
        let mut gradients = [Head::zeroed(); OUTPUT_BUCKETS];
        let pass_back = |&Mistake { sample, bucket, error }: &Mistake| {
            self.heads[bucket].pass_back(&self.readings[sample], error, &mut gradients[bucket])
        };
        let errors = mistakes.iter().map(pass_back).collect();
        self.heads.iter_mut().zip(&mut gradients).for_each(|(head, gradient)| head.descend(gradient, step));
        errors
    }

    /// Takes each bucket's mean error into its bias by a Newton step, and returns the changes.
    ///
    /// Otherwise all the weights chase that error at once and overshoot, and their swinging drowns the gradient.
    fn fit_output_bias(&mut self, outputs: &[f32]) -> [f32; OUTPUT_BUCKETS] {
        let mut sums = [Slope { gradient: 0.0, curvature: BIAS_INERTIA }; OUTPUT_BUCKETS];
        for (&output, label) in outputs.iter().zip(self.labels()) {
            let slope = loss_slope(output, label.target);
            sums[label.bucket].gradient += slope.gradient;
            sums[label.bucket].curvature += slope.curvature;
        }
        let shifts = sums.map(|sum| -sum.gradient / sum.curvature);
        self.output_bias.iter_mut().zip(shifts).for_each(|(bias, shift)| *bias += shift);
        shifts
    }

    pub fn to_network_file(&self) -> Vec<u8> {
        let mut weights = bytemuck::zeroed_box::<Weights>();
        self.tiles.iter().enumerate().for_each(|(index, tile)| tile.export(&mut weights, index * WIDTH));
        weights.heads = self.heads.map(|head| *head.weights());
        weights.output_bias = self.output_bias;
        weights.to_file()
    }

    pub fn read_network_file(&mut self, file: &[u8]) -> Result<()> {
        let mut weights = bytemuck::zeroed_box::<Weights>();
        weights.read_from(file).map_err(|reason| anyhow!(reason))?;
        self.tiles.iter_mut().enumerate().for_each(|(index, tile)| tile.import(&weights, index * WIDTH));
        self.heads = weights.heads.each_ref().map(LearningHead::new);
        self.output_bias = weights.output_bias;
        Ok(())
    }

    /// All that is learnt, in the order of a checkpoint.
    fn state(&mut self) -> Vec<&mut [u8]> {
        let mut parts = vec![
            bytemuck::bytes_of_mut(&mut self.steps),
            bytemuck::bytes_of_mut(&mut self.output_bias),
            bytemuck::bytes_of_mut(&mut self.heads),
        ];
        parts.extend(self.tiles.iter_mut().map(|tile| bytemuck::bytes_of_mut(&mut *tile.learnt)));
        parts
    }

    pub fn save_checkpoint(&mut self, path: &Path) -> Result<()> {
        let mut parts = vec![&CHECKPOINT_HEADER[..]];
        parts.extend(self.state().into_iter().map(|part| &*part));
        write_atomically(path, &parts)
    }

    pub fn load_checkpoint(&mut self, path: &Path) -> Result<()> {
        let name = path.display();
        let file = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
        let mut rest = file
            .strip_prefix(CHECKPOINT_HEADER)
            .with_context(|| format!("{name} is not a version 1 checkpoint"))?;
        let parts = self.state();
        let size: usize = parts.iter().map(|part| part.len()).sum();
        ensure!(rest.len() == size, "{name} is damaged, or holds a network of another shape");
        parts.into_iter().try_for_each(|part| std::io::Read::read_exact(&mut rest, part))?;
        self.tiles.iter_mut().for_each(Tile::quantise);
        Ok(())
    }
}

fn chance(output: f32) -> f32 {
    sigmoid(SHARPNESS * output)
}

/// How the loss changes with the output.
#[derive(Clone, Copy)]
struct Slope {
    gradient: f32,
    /// The Gauss-Newton estimate, which is never negative.
    curvature: f32,
}

fn loss_slope(output: f32, target: f32) -> Slope {
    let predicted = chance(output);
    let spread = predicted * (1.0 - predicted);
    Slope {
        gradient: 2.0 * (predicted - chance(target)) * spread + RAW_PULL * (output - target).clamp(-1.0, 1.0),
        curvature: 2.0 * SHARPNESS * spread * spread + RAW_PULL,
    }
}

/// Small errors teach little, so most are dropped and the rest count for more. The mean gradient is unchanged.
fn thin_out(mistakes: &mut Vec<Mistake>, rng: &mut Rng) {
    let mean = mistakes.iter().map(|mistake| mistake.error.abs()).sum::<f32>() / mistakes.len() as f32;
    let least = LEAST_KEPT_ERROR * mean;
    mistakes.retain_mut(|mistake| {
        let size = mistake.error.abs();
        mistake.error = size.max(least).copysign(mistake.error);
        size > least * rng.f32()
    });
}

#[cfg(test)]
mod tests {
    use tabiya::training::{OUTPUT_ONE, evaluate_with};
    use tabiya_rules::Position;

    use super::*;

    /// Positions of random games, labelled with the difference in the number of pieces.
    fn counted_positions(count: usize, rng: &mut Rng) -> (Vec<Position>, Vec<Sample>) {
        let next = |position: &Position| match rng.choice(position.legal_moves()) {
            Some(mv) if position.fullmove_number() < 70 => Some(position.play_unchecked(mv)),
            _ => Some(Position::start()),
        };
        let positions: Vec<_> =
            std::iter::successors(Some(Position::start()), next).step_by(7).take(count).collect();
        let label = |position: &Position| {
            let count = |color| position.by_color(color).count() as i16;
            Sample::new(position, 100 * (count(position.side_to_move()) - count(!position.side_to_move())))
        };
        let samples = positions.iter().map(label).collect();
        (positions, samples)
    }

    #[test]
    fn training_generalises_and_the_engine_agrees_with_the_result() {
        let mut rng = Rng::with_seed(1);
        let (_, samples) = counted_positions(20_000, &mut rng);
        let (unseen_positions, unseen) = counted_positions(500, &mut rng);
        let mut model = Model::random(&mut rng);
        let before = model.loss(&unseen);
        samples.chunks(2000).cycle().take(60).for_each(|batch| model.learn(batch, 0.002));
        assert!(model.loss(&unseen) < before / 3.0);

        let (file, outputs) = (model.to_network_file(), model.outputs(&unseen));
        for (score, output) in evaluate_with(&file, &unseen_positions).unwrap().into_iter().zip(&outputs) {
            assert!((score as f32 - output * OUTPUT_ONE as f32).abs() < 1.5);
        }

        let mut continued = Model::random(&mut rng);
        continued.read_network_file(&file).unwrap();
        assert!(continued.to_network_file() == file);
    }

    #[test]
    fn thinning_out_keeps_the_mean_gradient() {
        let errors = [0.1, 0.1, -0.3, 0.2, 3.0].into_iter().cycle().take(50_000);
        let mut mistakes: Vec<_> =
            errors.zip(0..).map(|(error, sample)| Mistake { sample, bucket: 0, error }).collect();
        thin_out(&mut mistakes, &mut Rng::with_seed(3));
        assert!(mistakes.len() < 20_000);
        let of_kind = |kind| mistakes.iter().filter(move |mistake| mistake.sample % 5 == kind);
        for (kind, error) in [(0, 0.1), (2, -0.3), (4, 3.0)] {
            assert!(
                (of_kind(kind).map(|mistake| mistake.error).sum::<f32>() / 10_000.0 / error - 1.0).abs()
                    < 0.1
            );
        }
    }

    #[test]
    fn a_checkpoint_resumes_exactly() {
        let mut rng = Rng::with_seed(2);
        let (_, samples) = counted_positions(300, &mut rng);
        let (mut model, mut resumed) = (Model::random(&mut rng), Model::random(&mut rng));
        let path = std::env::temp_dir().join(format!("tabiya-{}.checkpoint", std::process::id()));
        model.learn(&samples, 0.01);
        model.save_checkpoint(&path).unwrap();
        resumed.load_checkpoint(&path).unwrap();
        std::fs::remove_file(path).unwrap();
        model.learn(&samples, 0.01);
        resumed.learn(&samples, 0.01);
        assert!(model.to_network_file() == resumed.to_network_file());
    }
}
