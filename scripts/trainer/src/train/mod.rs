//! Training: the schedule, the held-out sets, and saving.

mod adam;
mod batch;
pub mod convert;
mod head;
mod lesson;
mod loss;
mod model;
mod stream;
mod tail;
mod tile;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use tabiya::training::read_weights;

use crate::data::{self, Sample};
use crate::label::Feed;
use crate::progress::Progress;
use batch::BATCH;
use model::Model;
use stream::Stream;

const WARM_UP_STEPS: f32 = 100.0;
const FINAL_RATE: f32 = 0.000_005;
const STEPS_BETWEEN_SAVES: u64 = 5000;
/// A step that takes longer was suspended, which costs a timed run nothing.
const LONGEST_STEP_SECONDS: f64 = 2.0;
const USUAL_STEP_SECONDS: f64 = 0.04;
/// The weight of the latest step in the estimate of how many are left.
const PACE_SMOOTHING: f64 = 0.0005;
/// The weight of the latest batch in the training loss that is shown.
const LOSS_SMOOTHING: f32 = 0.02;
const PROGRESS_MARKS: u64 = 10_000;

#[derive(clap::Args)]
pub struct Options {
    /// The teacher's network file, to label fresh positions with while training.
    #[arg(long)]
    teacher_network: Option<PathBuf>,
    /// Folders of shards. The first shard of each is held out, to measure the loss on unseen games.
    #[arg(long, required_unless_present = "teacher_network")]
    data: Vec<PathBuf>,
    /// The network file to write. A checkpoint is kept beside it, from which a stopped run resumes.
    #[arg(long)]
    output: PathBuf,
    /// Samples to train on, in millions.
    #[arg(long, default_value_t = 900)]
    millions: u64,
    /// Train for this long instead.
    #[arg(long, conflicts_with = "millions")]
    minutes: Option<f64>,
    /// The learning rate at the start; it falls linearly.
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// A network to continue from, instead of random weights.
    #[arg(long)]
    from: Option<PathBuf>,
    /// Positions that are held in memory, from which batches are drawn, in millions. Each takes 26 bytes.
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..))]
    window: u32,
    /// How often each freshly labelled position is trained on.
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..))]
    reuse: u16,
    /// The share of the fresh positions that come from Tabiya's search trees, in percent.
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=100))]
    trees: u8,
}

impl Options {
    fn share_of_step(&self, seconds: f64) -> f64 {
        match self.minutes {
            Some(minutes) => seconds.min(LONGEST_STEP_SECONDS) / (60.0 * minutes),
            None => BATCH as f64 / (self.millions as f64 * 1e6),
        }
    }
}

pub fn run(options: &Options) -> Result<()> {
    let (shards, mut held_out) = survey(&options.data)?;
    let checkpoint = options.output.with_extension("checkpoint");
    let mut model = starting_point(&checkpoint, options.from.as_deref())?;
    // The weights seed the games, so a run that goes on from another meets new ones.
    let mut hasher = DefaultHasher::new();
    bytemuck::bytes_of(&model.weights().heads).hash(&mut hasher);
    let seed = hasher.finish();
    let feed = options
        .teacher_network
        .as_deref()
        .map(|teacher| Feed::start(teacher, options.trees, seed, &mut held_out));
    ensure!(feed.is_some() || !shards.is_empty(), "training needs a shard besides the one that is held out");
    let window = options.window as usize * 1_000_000;
    let mut stream = Stream::new(shards, feed.transpose()?, options.reuse.into(), window, seed);

    let mark = |model: &Model| (model.progress.min(1.0) * PROGRESS_MARKS as f64) as u64;
    let (progress, mut training_loss) = (Progress::new(mark(&model), PROGRESS_MARKS), 0.0);
    // The share of the run that a step takes.
    let (mut last_step, mut pace) = (Instant::now(), options.share_of_step(USUAL_STEP_SECONDS));
    while model.progress < 1.0 {
        let (rate, before) = (learning_rate(options.rate, &model), mark(&model));
        let batch = stream.draw(BATCH, (BATCH as f64 * (1.0 - model.progress) / pace) as usize)?;
        training_loss += LOSS_SMOOTHING * (model.learn(&batch, rate) - training_loss);
        let seconds = std::mem::replace(&mut last_step, Instant::now()).elapsed().as_secs_f64();
        model.progress += options.share_of_step(seconds);
        pace += PACE_SMOOTHING * (options.share_of_step(seconds) - pace);
        progress.advance(mark(&model) - before);
        if model.steps.is_multiple_of(STEPS_BETWEEN_SAVES) || model.progress >= 1.0 {
            data::write_atomically(&options.output, &[&model.weights().to_file()])?;
            model.save_checkpoint(&checkpoint)?;
            progress.note(&format!("training loss {training_loss:.6}, {}", describe(&mut model, &held_out)));
        }
    }
    eprintln!("{}: {}", options.output.display(), describe(&mut model, &held_out));
    Ok(())
}

fn starting_point(checkpoint: &Path, network: Option<&Path>) -> Result<Model> {
    if checkpoint.exists() {
        return Model::from_checkpoint(checkpoint);
    }
    if let Some(path) = network {
        let read = || anyhow::Ok(read_weights(&std::fs::read(path)?)?);
        match read().with_context(|| format!("cannot continue from {}", path.display()))? {
            Some(weights) => return Ok(Model::import(&weights).revived(&mut Rng::with_seed(0))),
            None => eprintln!(
                "{} is of version 1 and another shape: starting from random weights",
                path.display()
            ),
        }
    }
    Ok(Model::random(&mut Rng::with_seed(0)))
}

/// Checks every shard before any time is spent, and returns those to train on with the held-out sets.
fn survey(folders: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<Vec<Sample>>)> {
    let (mut shards, mut held_out, mut positions, mut games) = (Vec::new(), Vec::new(), 0, 0);
    for folder in folders {
        let mut paths = data::list_shards(folder)?;
        if paths.len() > 1 {
            let mut samples = Vec::new();
            data::read_shard(&paths.remove(0), &mut samples)?;
            held_out.push(samples);
        }
        for path in paths {
            let (header, _) = data::open_shard(&path)?;
            (positions, games) = (positions + header.samples, games + u64::from(header.games));
            shards.extend((header.samples > 0).then_some(path));
        }
    }
    eprintln!("{positions} stored positions from {games} games");
    Ok((shards, held_out))
}

fn learning_rate(initial: f32, model: &Model) -> f32 {
    let warmth = ((model.steps + 1) as f32 / WARM_UP_STEPS).min(1.0);
    (FINAL_RATE + (initial - FINAL_RATE) * (1.0 - model.progress as f32)) * warmth
}

fn describe(model: &mut Model, held_out: &[Vec<Sample>]) -> String {
    let losses: Vec<_> = held_out.iter().map(|samples| format!("{:.6}", model.mean_loss(samples))).collect();
    format!(
        "{} million samples, held-out loss {}",
        model.steps * BATCH as u64 / 1_000_000,
        losses.join(" and ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_shard_trains_a_network() {
        // White's king on a1 and rook on b1, and Black's king on h8, written from `docs/network.md`.
        let sample = [&(3u64 | 1 << 63).to_le_bytes()[..], &[0x6a, 0x0b], &[0; 14], &900i16.to_le_bytes()];
        let header = [&b"TABIYADT\x01\0\0\0\x01\0\0\0"[..], &1u64.to_le_bytes()];
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(data::shard_path(folder.path(), 0), [header.concat(), sample.concat()].concat())
            .unwrap();

        let (shards, _) = survey(&[folder.path().to_owned()]).unwrap();
        let batch = Stream::new(shards, None, 1, 1, 0).draw(BATCH, BATCH).unwrap();
        let mut model = Model::random(&mut Rng::with_seed(0));
        let position = ["7k/8/8/8/8/8/8/KR6 w".parse().unwrap()];
        let value =
            |model: &mut Model| tabiya::training::evaluate_with(&model.weights().to_file(), &position);
        let before = value(&mut model).unwrap()[0];
        (0..3).for_each(|_| _ = model.learn(&batch, 0.002));
        assert!(value(&mut model).unwrap()[0] > before + 20);
    }
}
