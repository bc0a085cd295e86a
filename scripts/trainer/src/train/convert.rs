//! Turning a checkpoint of any version into a network file.

use std::path::PathBuf;

use anyhow::{Context, Result};
use tabiya::training::write_weights;

use super::checkpoint::{self, Checkpoint};
use crate::data::write_atomically;

#[derive(clap::Args)]
pub struct Options {
    /// The checkpoint to read.
    pub checkpoint: PathBuf,
    /// The network file to write.
    #[arg(long)]
    pub output: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let read = || checkpoint::read(&std::fs::read(&options.checkpoint)?);
    let network = match read().with_context(|| format!("cannot read {}", options.checkpoint.display()))? {
        Checkpoint::Trainable(mut model) => write_weights(&model.weights()),
        Checkpoint::Version1 { network } => network,
    };
    write_atomically(&options.output, &[&network])
}
