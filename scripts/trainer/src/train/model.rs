//! The whole network in training.

use fastrand::Rng;
use rayon::prelude::*;
use tabiya::training::{HEADS, Head, TILE, Weights};

use super::adam::Step;
use super::batch::Batch;
use super::head::LearningHead;
use super::lesson::Lesson;
use super::tile::Tile;
use crate::data::Sample;

const WEIGHT_DECAY: f32 = 0.02;

pub struct Model {
    pub tiles: Vec<Tile>,
    pub heads: Vec<LearningHead>,
    batch: Batch,
    /// Batches learnt so far.
    pub steps: u64,
    /// The samples in them.
    pub samples: u64,
    /// How much of the run is over, from 0 to 1.
    pub progress: f64,
}

impl Model {
    pub fn new(tiles: Vec<Tile>, heads: Vec<LearningHead>) -> Self {
        Self { tiles, heads, batch: Batch::default(), steps: 0, samples: 0, progress: 0.0 }
    }

    pub fn random(width: usize, rng: &mut Rng) -> Self {
        let heads = vec![LearningHead::random(width / TILE, rng); HEADS];
        Self::new((0..width / TILE).map(|_| Tile::random(rng)).collect(), heads)
    }

    pub fn import(weights: &Weights) -> Self {
        let tiles = (0..weights.width() / TILE).map(|index| Tile::import(weights, index));
        Self::new(tiles.collect(), weights.heads.iter().map(LearningHead::import).collect())
    }

    pub fn width(&self) -> usize {
        TILE * self.tiles.len()
    }

    /// Adds units with random placements. The heads give them no weight yet, so the network's output stays as it is.
    pub fn grow(&mut self, width: usize, rng: &mut Rng) {
        while self.width() < width {
            self.tiles.push(Tile::random(rng));
            self.heads.iter_mut().for_each(|head| head.sparse.push(bytemuck::Zeroable::zeroed()));
        }
    }

    /// Puts the units that have died back to work. The network's output stays as it is.
    pub fn revived(mut self, rng: &mut Rng) -> Self {
        self.heads.iter_mut().for_each(|head| head.revive(rng));
        self
    }

    /// From now on, these inputs have only the weights of their families.
    pub fn tie(&mut self, is_tied: &[bool]) {
        self.tiles.iter_mut().for_each(|tile| tile.tie(is_tied));
    }

    /// The network as it stands.
    pub fn weights(&mut self) -> Weights<'static> {
        let heads = self.heads.iter().map(LearningHead::export).collect();
        let mut weights = Weights { heads, ..Weights::zeroed(self.width()) };
        self.tiles.iter_mut().enumerate().for_each(|(index, tile)| tile.export(&mut weights, index));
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
            let head = learning.quantised();
            work(lesson, learning, &head)
        };
        let jobs: Vec<_> = lessons.zip(&mut self.heads).collect();
        jobs.into_par_iter().with_max_len(1).map(run).collect::<Vec<_>>().iter().sum::<f32>()
            / samples.len() as f32
    }

    /// Learns from one batch, and returns an estimate of its mean loss.
    pub fn learn(&mut self, samples: &[Sample], rate: f32) -> f32 {
        let step = Step { number: self.steps, rate, decay: WEIGHT_DECAY };
        let scales: Vec<_> = self.tiles.iter().map(|tile| tile.gauge.scales).collect();
        let loss = self
            .with_lessons(samples, |mut lesson, learning, head| lesson.teach(learning, head, &scales, step));
        self.batch.sort_by_input();
        self.tiles.par_iter_mut().with_max_len(1).for_each(|tile| tile.descend(&self.batch, step));
        self.steps += 1;
        self.samples += samples.len() as u64;
        loss
    }

    pub fn mean_loss(&mut self, samples: &[Sample]) -> f32 {
        let summed =
            |batch: &[_]| self.with_lessons(batch, |lesson, _, head| lesson.loss(head)) * batch.len() as f32;
        samples.chunks(super::batch::BATCH).map(summed).sum::<f32>() / samples.len() as f32
    }
}

#[cfg(test)]
pub mod tests {
    use tabiya::training::{OUTPUT_ONE, evaluate_with, read_weights, write_weights};
    use tabiya_rules::Position;

    use super::*;
    use crate::train::loss::loss;

    /// Positions of random games, labelled with the difference in the number of pieces.
    pub fn counted_positions(count: usize, rng: &mut Rng) -> (Vec<Position>, Vec<Sample>) {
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
        let mut model = Model::random(128, &mut rng);
        let before = model.mean_loss(&unseen);
        for batch in samples.chunks(1000).cycle().take(40) {
            model.learn(batch, 0.002);
        }
        let file = write_weights(&model.weights());
        let after = model.mean_loss(&unseen);
        assert!(after < before / 3.0, "{before} {after}");

        let scores = evaluate_with(&file, &unseen_positions).unwrap();
        let of_engine = scores
            .into_iter()
            .zip(&unseen)
            .map(|(score, sample)| loss(score as f32 / OUTPUT_ONE as f32, sample.target()));
        assert!((of_engine.sum::<f32>() / 500.0 / after - 1.0).abs() < 0.02);
        assert!(write_weights(&Model::import(&read_weights(&file).unwrap().unwrap()).weights()) == file);
    }

    #[test]
    fn growing_leaves_the_output_alone_and_the_new_units_learn() {
        let mut rng = Rng::with_seed(2);
        let (positions, samples) = counted_positions(1000, &mut rng);
        let mut model = Model::random(64, &mut rng);
        let scores = |model: &mut Model| evaluate_with(&write_weights(&model.weights()), &positions).unwrap();
        let before = scores(&mut model);
        model.grow(128, &mut rng);
        assert_eq!((model.width(), scores(&mut model)), (128, before));

        let placements =
            |model: &Model| model.tiles[1].shared.iter().map(|row| row.values).collect::<Vec<_>>();
        (0..5).for_each(|_| _ = model.learn(&samples, 0.002));
        let early = placements(&model);
        model.learn(&samples, 0.002);
        let changes = early.as_flattened().iter().zip(placements(&model).into_flattened());
        assert!(changes.filter(|&(early, late)| (early - late).abs() > 0.000_1).count() > 1000);
    }
}
