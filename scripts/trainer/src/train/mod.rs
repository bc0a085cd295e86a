//! Training: the schedule, the held-out set, and saving.

mod adam;
mod batch;
mod head;
mod model;
mod stream;
mod tile;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use crate::data::{self, Sample};
use crate::progress::Progress;
use model::Model;
use stream::Stream;

const BATCH: usize = 32_768;
const WARM_UP_STEPS: f32 = 100.0;
const FINAL_RATE: f32 = 0.000_005;
const STEPS_BETWEEN_SAVES: u64 = 1500;

#[derive(clap::Args)]
pub struct Options {
    /// Folders of shards. The first shard of the first is held out, to measure the loss on unseen games.
    #[arg(long, required = true)]
    data: Vec<PathBuf>,
    /// The network file to write. A checkpoint is kept beside it, from which a stopped run resumes.
    #[arg(long)]
    output: PathBuf,
    /// Samples to train on, in millions.
    #[arg(long, default_value_t = 900)]
    millions: u64,
    /// The learning rate at the start; it falls linearly.
    #[arg(long, default_value_t = 0.0015)]
    rate: f32,
    /// A network to continue from, instead of random weights.
    #[arg(long)]
    from: Option<PathBuf>,
    /// Positions that are held in memory and shuffled together, in millions. Each takes 26 bytes.
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..))]
    window: u32,
}

pub fn run(options: &Options) -> Result<()> {
    let (shards, held_out) = survey(&options.data)?;
    let checkpoint = options.output.with_extension("checkpoint");
    let mut model = Model::random(&mut Rng::with_seed(0));
    if checkpoint.exists() {
        model.load_checkpoint(&checkpoint)?;
    } else if let Some(path) = &options.from {
        let loaded = std::fs::read(path).map_err(Into::into).and_then(|file| model.read_network_file(&file));
        loaded.with_context(|| format!("cannot continue from {}", path.display()))?;
    }

    let total_steps = options.millions * 1_000_000 / BATCH as u64;
    let progress = Progress::new(model.steps * BATCH as u64, total_steps * BATCH as u64);
    let mut stream = Stream::new(shards, options.window as usize * 1_000_000, model.steps);
    while model.steps < total_steps {
        let samples = stream.next_window()?;
        samples.par_chunks_exact_mut(BATCH).for_each(batch::cluster);
        for batch in samples.chunks_exact(BATCH).take((total_steps - model.steps) as usize) {
            model.learn(batch, learning_rate(options.rate, model.steps, total_steps));
            progress.advance(BATCH as u64);
            if model.steps.is_multiple_of(STEPS_BETWEEN_SAVES) || model.steps == total_steps {
                data::write_atomically(&options.output, &[&model.to_network_file()])?;
                model.save_checkpoint(&checkpoint)?;

                progress.note(&format!("held-out loss {:.6}", mean_loss(&mut model, &held_out)));
            }
        }
    }
    eprintln!("{}: held-out loss {:.6}", options.output.display(), mean_loss(&mut model, &held_out));
    Ok(())
}

/// Checks every shard before any time is spent, and returns those to train on with the held-out samples.
fn survey(folders: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<Sample>)> {
    let mut shards =
        folders.iter().map(|folder| data::list_shards(folder)).collect::<Result<Vec<_>>>()?.concat();
    let (mut held_out, mut positions, mut games) = (Vec::new(), 0, 0);
    if !shards.is_empty() {
        data::read_shard(&shards.remove(0), &mut held_out)?;
    }
    for path in &shards {
        let (header, _) = data::open_shard(path)?;
        (positions, games) = (positions + header.samples, games + u64::from(header.games));
    }
    ensure!(positions >= BATCH as u64, "training needs a shard to hold out and {BATCH} more positions");
    eprintln!("{positions} positions from {games} games, and {} held out", held_out.len());
    Ok((shards, held_out))
}

fn learning_rate(initial: f32, step: u64, total_steps: u64) -> f32 {
    let remaining = 1.0 - step as f32 / total_steps as f32;
    (FINAL_RATE + (initial - FINAL_RATE) * remaining) * ((step + 1) as f32 / WARM_UP_STEPS).min(1.0)
}

fn mean_loss(model: &mut Model, samples: &[Sample]) -> f64 {
    samples.chunks(BATCH).map(|batch| model.loss(batch)).sum::<f64>() / samples.len() as f64
}
