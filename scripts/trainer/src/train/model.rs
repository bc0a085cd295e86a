//! The whole network in training, and its checkpoints.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{bytes_of_mut, cast_slice_mut};
use fastrand::Rng;
use rayon::prelude::*;
use tabiya::training::{HEADS, HIDDEN, Head, Weights};

use super::adam::Step;
use super::batch::Batch;
use super::head::LearningHead;
use super::lesson::Lesson;
use super::tile::{Tile, WIDTH};
use crate::data::{Sample, write_atomically};

pub const CHECKPOINT_MAGIC: &[u8; 8] = b"TABIYACK";
const CHECKPOINT_VERSION: u32 = 2;
const WEIGHT_DECAY: f32 = 0.02;

pub struct Model {
    tiles: Vec<Tile>,
    heads: Vec<LearningHead>,
    batch: Batch,
    /// Batches learnt so far.
    pub steps: u64,
    /// How much of the run is over, from 0 to 1.
    pub progress: f64,
}

impl Model {
    fn new(tile: impl FnMut(usize) -> Tile, heads: Vec<LearningHead>) -> Self {
        let tiles = (0..HIDDEN / WIDTH).map(tile).collect();
        Self { tiles, heads, batch: Batch::default(), steps: 0, progress: 0.0 }
    }

    pub fn random(rng: &mut Rng) -> Self {
        let heads = vec![LearningHead::random(rng); HEADS];
        Self::new(|_| Tile::random(rng), heads)
    }

    pub fn import(weights: &Weights) -> Self {
        Self::new(
            |index| Tile::import(weights, index),
            weights.heads.iter().map(LearningHead::import).collect(),
        )
    }

    /// Puts the units that have died back to work. The network's output stays as it is.
    pub fn revived(mut self, rng: &mut Rng) -> Self {
        self.heads.iter_mut().for_each(|head| head.revive(rng));
        self
    }

    /// The network as it stands.
    pub fn weights(&mut self) -> Box<Weights> {
        let mut weights = bytemuck::zeroed_box::<Weights>();
        self.tiles.iter_mut().enumerate().for_each(|(index, tile)| tile.export(&mut weights, index));
        self.heads.iter().zip(&mut weights.heads).for_each(|(learning, head)| learning.export(head));
        weights
    }

    /// Runs the first layer on a batch, and then `work` for each head. Returns the mean of what that sums.
    fn with_lessons(
        &mut self,
        samples: &[Sample],
        work: impl Fn(Lesson, &mut LearningHead, &Head) -> f32 + Sync,
    ) -> f32 {
        self.batch.fill(samples);
        self.tiles.par_iter_mut().with_max_len(1).for_each(|tile| tile.forward(&self.batch));
        let mut units: Vec<_> = self.tiles.iter_mut().map(|tile| &mut tile.units[..]).collect();
        let lessons = self.batch.by_head().map(|(samples, is_kept)| {
            let units = units.iter_mut().filter_map(|rest| rest.split_off_mut(..samples.len())).collect();
            Lesson { samples, units, is_kept }
        });
        let run = |(lesson, learning): (_, &mut LearningHead)| {
            let mut head = bytemuck::zeroed_box();
            learning.export(&mut head);
            work(lesson, learning, &head)
        };
        let jobs: Vec<_> = lessons.zip(&mut self.heads).collect();
        jobs.into_par_iter().with_max_len(1).map(run).collect::<Vec<_>>().iter().sum::<f32>()
            / samples.len() as f32
    }

    /// Learns from one batch, and returns an estimate of its mean loss.
    pub fn learn(&mut self, samples: &[Sample], rate: f32) -> f32 {
        let step = Step { number: self.steps, rate, decay: WEIGHT_DECAY };
        let scales = std::array::from_fn(|unit| self.tiles[unit / WIDTH].scales()[unit % WIDTH]);
        let loss = self
            .with_lessons(samples, |mut lesson, learning, head| lesson.teach(learning, head, &scales, step));
        self.batch.sort_by_input();
        self.tiles.par_iter_mut().with_max_len(1).for_each(|tile| tile.descend(&self.batch, step));
        self.steps += 1;
        loss
    }

    pub fn mean_loss(&mut self, samples: &[Sample]) -> f32 {
        let summed =
            |batch: &[_]| self.with_lessons(batch, |lesson, _, head| lesson.loss(head)) * batch.len() as f32;
        samples.chunks(super::batch::BATCH).map(summed).sum::<f32>() / samples.len() as f32
    }

    /// All that is learnt, in the order of a checkpoint.
    fn state(&mut self) -> Vec<&mut [u8]> {
        let mut parts = vec![
            bytes_of_mut(&mut self.steps),
            bytes_of_mut(&mut self.progress),
            cast_slice_mut(&mut self.heads),
        ];
        parts.extend(self.tiles.iter_mut().flat_map(Tile::state));
        parts
    }

    pub fn save_checkpoint(&mut self, path: &Path) -> Result<()> {
        self.tiles.iter_mut().for_each(Tile::quantise);
        let version = CHECKPOINT_VERSION.to_le_bytes();
        let mut parts = vec![&CHECKPOINT_MAGIC[..], &version];
        parts.extend(self.state().into_iter().map(|part| &*part));
        write_atomically(path, &parts)
    }

    pub fn from_checkpoint(path: &Path) -> Result<Self> {
        let name = path.display();
        let file = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
        let header = file.strip_prefix(CHECKPOINT_MAGIC).and_then(<[u8]>::split_first_chunk);
        let (&version, mut rest) = header.with_context(|| format!("{name} is not a Tabiya checkpoint"))?;
        match u32::from_le_bytes(version) {
            CHECKPOINT_VERSION => {}
            1 => bail!(
                "{name} holds a version 1 network, of another shape; `convert` makes a network file of it"
            ),
            other => {
                bail!("{name} has format version {other}, and this trainer reads 1 and {CHECKPOINT_VERSION}")
            }
        }
        let mut model = Self::random(&mut Rng::with_seed(0));
        let parts = model.state();
        let size: usize = parts.iter().map(|part| part.len()).sum();
        ensure!(rest.len() == size, "{name} is damaged, or holds a network of another shape");
        parts.into_iter().try_for_each(|part| std::io::Read::read_exact(&mut rest, part))?;
        model.tiles.iter_mut().for_each(Tile::quantise);
        Ok(model)
    }
}

#[cfg(test)]
mod tests {
    use tabiya::training::{OUTPUT_ONE, evaluate_with, read_weights};
    use tabiya_rules::Position;

    use super::*;
    use crate::train::loss::loss;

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
        let before = model.mean_loss(&unseen);
        for batch in samples.chunks(1000).cycle().take(40) {
            model.learn(batch, 0.002);
        }
        let file = model.weights().to_file();
        let after = model.mean_loss(&unseen);
        assert!(after < before / 3.0, "{before} {after}");

        let scores = evaluate_with(&file, &unseen_positions).unwrap();
        let of_engine = scores
            .into_iter()
            .zip(&unseen)
            .map(|(score, sample)| loss(score as f32 / OUTPUT_ONE as f32, sample.target()));
        assert!((of_engine.sum::<f32>() / 500.0 / after - 1.0).abs() < 0.02);
        assert!(Model::import(&read_weights(&file).unwrap().unwrap()).weights().to_file() == file);
    }

    #[test]
    fn a_checkpoint_resumes_exactly() {
        let mut rng = Rng::with_seed(2);
        let (_, samples) = counted_positions(300, &mut rng);
        let (mut model, file) = (Model::random(&mut rng), tempfile::NamedTempFile::new().unwrap());
        model.learn(&samples, 0.01);
        model.save_checkpoint(file.path()).unwrap();
        let mut resumed = Model::from_checkpoint(file.path()).unwrap();
        model.learn(&samples, 0.01);
        resumed.learn(&samples, 0.01);
        assert!(bytemuck::bytes_of(&*model.weights()) == bytemuck::bytes_of(&*resumed.weights()));
    }
}
