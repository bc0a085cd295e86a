//! Training: where a run starts, what it learns from, and saving.

mod adam;
pub mod average;
mod batch;
mod checkpoint;
pub mod convert;
mod head;
mod lesson;
mod loss;
mod model;
mod narrow;
mod rounding;
mod schedule;
mod stream;
mod tail;
mod ties;
mod tile;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use tabiya::training::{WIDTHS, read_weights, write_weights};

use crate::data::{self, Sample};
use crate::label::{Feed, School};
use crate::progress::Progress;
use crate::yardstick;
use batch::BATCH;
use model::Model;
use schedule::Schedule;
use stream::Stream;

const DEFAULT_WIDTH: usize = 256;
const STEPS_BETWEEN_SAVES: u64 = 1000;
/// The weight of the latest batch in the training loss that is shown.
const LOSS_SMOOTHING: f32 = 0.02;
const PROGRESS_MARKS: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Options {
    /// The teacher's network file, to label fresh positions with while training.
    #[arg(long)]
    teacher_network: Option<PathBuf>,
    /// PGN files of real games, near whose positions most of the labelled ones then lie.
    #[arg(long, num_args = 1.., requires = "teacher_network")]
    games: Vec<PathBuf>,
    /// Folders of shards. The first shard of each is held out, to measure the loss on unseen games.
    #[arg(long, required_unless_present = "teacher_network")]
    data: Vec<PathBuf>,
    /// The network file to write. A checkpoint is kept beside it, from which a stopped run resumes.
    #[arg(long)]
    output: PathBuf,
    #[command(flatten)]
    schedule: Schedule,
    /// A folder in which to keep each network that is saved, for `average`.
    #[arg(long)]
    snapshots: Option<PathBuf>,
    /// A checkpoint or a network to continue from, instead of random weights.
    #[arg(long)]
    from: Option<PathBuf>,
    /// Units of the first layer: 64, 128, 256 or 384. Another network grows or shrinks to it. [default: as it is, or 256]
    #[arg(long)]
    width: Option<usize>,
    /// Give weights of their own to only so many inputs, the most used, so that the file compresses well.
    #[arg(long)]
    own_rows: Option<usize>,
    /// Positions that are held in memory, from which batches are drawn, in millions. Each takes 26 bytes.
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..))]
    window: u32,
    /// How often each freshly labelled position is trained on.
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..))]
    reuse: u16,
    /// The share of the fresh positions that come from Tabiya's own games, in percent.
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=100))]
    trees: u8,
}

pub fn run(options: &Options) -> Result<()> {
    let (shards, held_out) = survey(&options.data)?;
    let checkpoint = options.output.with_extension("checkpoint");
    let mut model = starting_point(&checkpoint, options)?;
    let mut stream = open_stream(shards, &model, options)?;

    let schedule = &options.schedule;
    let mark = |model: &Model| (model.progress.min(1.0) * PROGRESS_MARKS as f64) as u64;
    let mut pace = schedule.pace();
    stream.fill(pace.samples_left(model.progress))?;
    if let Some(common) = options.own_rows {
        let samples = stream.draw(ties::SAMPLES_COUNTED, pace.samples_left(model.progress))?;
        model.tie(&ties::rare_inputs(&samples, common));
    }
    let progress = Progress::new(mark(&model), PROGRESS_MARKS);
    let mut training_loss = None;
    while model.progress < 1.0 {
        let started = Instant::now();
        let batch = stream.draw(BATCH, pace.samples_left(model.progress))?;
        let loss = model.learn(&batch, schedule.rate(model.steps, model.progress));
        let smoothed = training_loss.get_or_insert(loss);
        *smoothed += LOSS_SMOOTHING * (loss - *smoothed);

        let before = mark(&model);
        model.progress += pace.count_step(started.elapsed());
        progress.advance(mark(&model) - before);
        if model.steps.is_multiple_of(STEPS_BETWEEN_SAVES) || model.progress >= 1.0 {
            save_network(&mut model, options)?;
            checkpoint::save(&mut model, &checkpoint)?;
            progress.note(&format!("training loss {smoothed:.6}, {}", describe(&mut model, &held_out)));
        }
    }
    eprintln!("{}: {}", options.output.display(), describe(&mut model, &held_out));
    Ok(())
}

fn save_network(model: &mut Model, options: &Options) -> Result<()> {
    let file = write_weights(&model.weights());
    if let Some(folder) = &options.snapshots {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let name = format!("{:06}.nnue", model.samples / 1_000_000);
        data::write_atomically(&folder.join(name), &[&file])?;
    }
    data::write_atomically(&options.output, &[&file])
}

fn open_stream(shards: Vec<PathBuf>, model: &Model, options: &Options) -> Result<Stream> {
    // The weights seed the games, so a run that goes on from another meets new ones.
    let mut hasher = DefaultHasher::new();
    bytemuck::bytes_of(&model.heads[0].tail).hash(&mut hasher);
    let seed = hasher.finish();
    let school = options.teacher_network.as_deref().map(|teacher| School::open(teacher, &options.games));
    let feed = school.transpose()?.map(|school| Feed::start(school, options.trees, seed));
    ensure!(feed.is_some() || !shards.is_empty(), "training needs a shard besides the one that is held out");
    let window = options.window as usize * 1_000_000;
    Ok(Stream::new(shards, feed, options.reuse.into(), window, seed))
}

/// The run's own checkpoint if it has one, else what it goes on from, else random weights.
fn starting_point(own_checkpoint: &Path, options: &Options) -> Result<Model> {
    let mut rng = Rng::with_seed(0);
    let earlier = match &options.from {
        _ if own_checkpoint.exists() => Some(checkpoint::load(own_checkpoint)?),
        Some(path) => {
            earlier_model(path).with_context(|| format!("cannot continue from {}", path.display()))?
        }
        None => None,
    };
    let mut model =
        earlier.unwrap_or_else(|| Model::random(options.width.unwrap_or(DEFAULT_WIDTH), &mut rng));
    let width = options.width.unwrap_or(model.width());
    ensure!(WIDTHS.contains(&width), "the width must be one of {WIDTHS:?}");
    if width < model.width() {
        ensure!(
            !own_checkpoint.exists(),
            "this run has {} units; give another --output for {width}",
            model.width()
        );
        model = Model::import(&narrow::narrowed(&model.weights(), width));
    }
    model.grow(width, &mut rng);
    Ok(model)
}

/// The start of a new run, from a checkpoint or a network file.
fn earlier_model(path: &Path) -> Result<Option<Model>> {
    let file = std::fs::read(path)?;
    if file.starts_with(checkpoint::MAGIC) {
        let mut model = checkpoint::read(&file)?.into_model()?;
        model.progress = 0.0;
        return Ok(Some(model));
    }
    let model = read_weights(&file)?.map(|weights| Model::import(&weights).revived(&mut Rng::with_seed(0)));
    if model.is_none() {
        eprintln!("{} is of version 1 and another shape: starting from random weights", path.display());
    }
    Ok(model)
}

/// Checks every shard before any time is spent, and returns those to train on with the held-out sets.
fn survey(folders: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<Vec<Sample>>)> {
    let mut shards = Vec::new();
    let mut held_out = Vec::new();
    let mut positions = 0;
    let mut games = 0;
    for folder in folders {
        let mut paths = data::list_shards(folder)?;
        if paths.len() > 1 {
            let mut samples = Vec::new();
            data::read_shard(&paths.remove(0), &mut samples)?;
            held_out.push(samples);
        }
        for path in paths {
            let (header, _) = data::open_shard(&path)?;
            positions += header.samples;
            games += u64::from(header.games);
            shards.extend((header.samples > 0).then_some(path));
        }
    }
    eprintln!("{positions} stored positions from {games} games");
    Ok((shards, held_out))
}

fn describe(model: &mut Model, held_out: &[Vec<Sample>]) -> String {
    let on_real_games = model.mean_loss(&yardstick::samples());
    let mut text =
        format!("{} million samples, loss on real games {on_real_games:.6}", model.samples / 1_000_000);
    for samples in held_out {
        text += &format!(", held-out {:.6}", model.mean_loss(samples));
    }
    text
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
        let mut model = Model::random(64, &mut Rng::with_seed(0));
        let position = ["7k/8/8/8/8/8/8/KR6 w".parse().unwrap()];
        let value =
            |model: &mut Model| tabiya::training::evaluate_with(&write_weights(&model.weights()), &position);
        let before = value(&mut model).unwrap()[0];
        (0..3).for_each(|_| _ = model.learn(&batch, 0.002));
        assert!(value(&mut model).unwrap()[0] > before + 20);
    }
}
