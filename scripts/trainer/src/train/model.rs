//! The whole network in training: its tiles, the loss, and checkpoints.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use fastrand::Rng;
use rayon::prelude::*;
use tabiya::training::{ACTIVATION_ONE, HIDDEN, OUTPUT_BUCKETS, WEIGHT_ONE, Weights};

use super::adam::{Parameters, Step};
use super::batch::{CHUNK, Chunk};
use super::tile::{Learnt, Tile, WIDTH};
use crate::data::{Sample, sigmoid, write_atomically};

/// The magic number and the format version.
const CHECKPOINT_HEADER: &[u8; 12] = b"TABIYACK\x01\0\0\0";
const BIAS_ONE: f32 = ACTIVATION_ONE as f32 * WEIGHT_ONE as f32;
const BIAS_LIMIT: f32 = 4.0;
/// The sigmoid hides the difference between winning and crushing. A faint pull on the raw output keeps it.
const RAW_PULL: f32 = 0.002;

pub struct Model {
    tiles: Vec<Tile>,
    output_bias: Parameters<OUTPUT_BUCKETS>,
    batch: Vec<Chunk>,
    /// Batches learnt so far.
    pub steps: u64,
}

impl Model {
    pub fn random(rng: &mut Rng) -> Self {
        let tiles = (0..HIDDEN / WIDTH).map(|_| Tile::random(rng)).collect();
        Self { tiles, output_bias: Parameters::new([0.0; OUTPUT_BUCKETS]), batch: Vec::new(), steps: 0 }
    }

    pub fn outputs(&mut self, samples: &[Sample]) -> Vec<f32> {
        self.batch.resize(samples.len().div_ceil(CHUNK), Chunk::default());
        self.batch
            .par_iter_mut()
            .zip(samples.par_chunks(CHUNK))
            .for_each(|(chunk, samples)| chunk.fill(samples));
        self.tiles.par_iter_mut().for_each(|tile| tile.forward(&self.batch));
        let decoded = self.batch.iter().flat_map(|chunk| &chunk.samples);
        let mut outputs: Vec<_> = decoded.map(|sample| self.output_bias.values()[sample.bucket]).collect();
        for tile in &self.tiles {
            outputs.iter_mut().zip(&tile.outputs).for_each(|(output, part)| *output += part);
        }
        outputs
    }

    /// The summed squared error in winning chances.
    pub fn loss(&mut self, samples: &[Sample]) -> f64 {
        let pairs = self.outputs(samples).into_iter().zip(self.batch.iter().flat_map(|chunk| &chunk.samples));
        pairs.map(|(output, sample)| f64::from(sigmoid(output) - sigmoid(sample.target)).powi(2)).sum()
    }

    pub fn learn(&mut self, samples: &[Sample], rate: f32) {
        let mut errors = self.outputs(samples);
        let mut bias_gradient = [0.0; OUTPUT_BUCKETS];
        for (slot, sample) in errors.iter_mut().zip(self.batch.iter().flat_map(|chunk| &chunk.samples)) {
            let (output, chance) = (*slot, sigmoid(*slot));
            let squared_error = 2.0 * (chance - sigmoid(sample.target)) * chance * (1.0 - chance);
            *slot =
                (squared_error + RAW_PULL * (output - sample.target).clamp(-1.0, 1.0)) / samples.len() as f32;
            bias_gradient[sample.bucket] += *slot;
        }
        let step = Step::new(self.steps, rate);
        self.tiles.par_iter_mut().for_each(|tile| tile.backward(&self.batch, &errors, &step));
        self.output_bias.update(&bias_gradient, &step, BIAS_LIMIT);
        self.steps += 1;
    }

    pub fn to_network_file(&self) -> Vec<u8> {
        let mut weights = bytemuck::zeroed_box::<Weights>();
        self.tiles.iter().enumerate().for_each(|(index, tile)| tile.export(&mut weights, index * WIDTH));
        weights.output_bias = self.output_bias.values().map(|bias| (bias * BIAS_ONE).round() as i32);
        weights.to_file()
    }

    pub fn read_network_file(&mut self, file: &[u8]) -> Result<()> {
        let mut weights = bytemuck::zeroed_box::<Weights>();
        weights.read_from(file).map_err(|reason| anyhow!(reason))?;
        self.tiles.iter_mut().enumerate().for_each(|(index, tile)| tile.import(&weights, index * WIDTH));
        self.output_bias = Parameters::new(weights.output_bias.map(|bias| bias as f32 / BIAS_ONE));
        Ok(())
    }

    pub fn save_checkpoint(&self, path: &Path) -> Result<()> {
        let mut parts =
            vec![CHECKPOINT_HEADER, bytemuck::bytes_of(&self.steps), bytemuck::bytes_of(&self.output_bias)];
        parts.extend(self.tiles.iter().map(|tile| bytemuck::bytes_of(&*tile.learnt)));
        write_atomically(path, &parts)
    }

    pub fn load_checkpoint(&mut self, path: &Path) -> Result<()> {
        let name = path.display();
        let file = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
        let mut rest = file
            .strip_prefix(CHECKPOINT_HEADER)
            .with_context(|| format!("{name} is not a version 1 checkpoint"))?;
        let size = size_of::<u64>() + size_of_val(&self.output_bias) + self.tiles.len() * size_of::<Learnt>();
        ensure!(rest.len() == size, "{name} is damaged, or holds a network of another shape");
        let mut fill = |part: &mut [u8]| std::io::Read::read_exact(&mut rest, part);
        fill(bytemuck::bytes_of_mut(&mut self.steps))?;
        fill(bytemuck::bytes_of_mut(&mut self.output_bias))?;
        for tile in &mut self.tiles {
            fill(bytemuck::bytes_of_mut(&mut *tile.learnt))?;
            tile.quantise();
        }
        Ok(())
    }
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
