//! Averaging networks. At a steady rate the weights wander around better ones, and remember the latest games.
//! The mean of many snapshots lies near the centre, and the run can go on as it was.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::{bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};
use tabiya::training::{Weights, read_weights, write_weights};

use super::model::Model;
use super::rounding;
use crate::data::Sample;
use crate::{data, yardstick};

#[derive(clap::Args)]
pub struct Options {
    /// Networks of which each descends from the one before. One that is named twice counts twice.
    #[arg(required = true)]
    networks: Vec<PathBuf>,
    /// A shard of about a million positions, in which the errors of rounding are made to cancel.
    #[arg(long)]
    positions: Option<PathBuf>,
    /// The network file to write.
    #[arg(long)]
    output: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let mut total = Total::default();
    for path in &options.networks {
        total.add_file(path).with_context(|| format!("cannot average {}", path.display()))?;
    }
    let mut positions = Vec::new();
    if let Some(shard) = &options.positions {
        data::read_shard(shard, &mut positions)?;
    }
    let mean = total.mean(&positions);
    data::write_atomically(&options.output, &[&write_weights(&mean)])?;
    let loss = Model::import(&mean).mean_loss(&yardstick::samples());
    eprintln!("{}: {} networks, loss on real games {loss:.6}", options.output.display(), total.networks);
    Ok(())
}

#[derive(Default)]
struct Total {
    /// For each weight, in the order of [`numbers`].
    sums: Vec<f32>,
    networks: u32,
    width: usize,
}

impl Total {
    fn add_file(&mut self, path: &Path) -> Result<()> {
        self.add(&read_weights(&std::fs::read(path)?)?.context("it is of version 1, and of another shape")?)
    }

    fn add(&mut self, weights: &Weights) -> Result<()> {
        let numbers = numbers(weights);
        if self.networks == 0 {
            self.width = weights.width();
            self.sums = vec![0.0; numbers.len()];
        }
        ensure!(
            weights.width() == self.width,
            "it has {} units, and the first {}",
            weights.width(),
            self.width
        );
        self.sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
        self.networks += 1;
        Ok(())
    }

    fn mean(&self, positions: &[Sample]) -> Weights<'static> {
        let mut mean = Weights::zeroed(self.width);
        let means: Vec<_> = self.sums.iter().map(|sum| sum / self.networks as f32).collect();
        let (inputs, others) = means.split_at(mean.inputs.len());
        mean.inputs = rounding::round(inputs, positions).into();
        let mut others = others.iter().copied();
        let mut next = || others.next().unwrap_or_default();
        mean.bias.fill_with(|| next().round_ties_even() as i16);
        for head in &mut mean.heads {
            cast_slice_mut(&mut head.sparse).fill_with(|| next().round_ties_even() as i8);
            cast_slice_mut(bytes_of_mut(&mut head.tail)).fill_with(&mut next);
        }
        mean
    }
}

/// All weights, end to end.
fn numbers(weights: &Weights) -> Vec<f32> {
    let mut numbers: Vec<_> = weights.inputs.iter().copied().map(f32::from).collect();
    numbers.extend(weights.bias.iter().copied().map(f32::from));
    for head in &weights.heads {
        numbers.extend(cast_slice::<_, i8>(&head.sparse).iter().copied().map(f32::from));
        numbers.extend_from_slice(cast_slice(bytes_of(&head.tail)));
    }
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A network with one weight of each kind.
    fn network(input: i8, bias: i16, sparse: i8, output: f32) -> Weights<'static> {
        let mut weights = Weights::zeroed(64);
        weights.inputs.to_mut()[70_001] = input;
        weights.bias[63] = bias;
        weights.heads[3].sparse[5][1].0[2][3] = sparse;
        weights.heads[7].tail.output[9] = output;
        weights
    }

    #[test]
    fn each_weight_becomes_the_nearest_to_its_mean() {
        let mut total = Total::default();
        for weights in [network(127, -300, -1, 0.5), network(127, 0, -2, 1.0), network(120, 1, -2, 3.0)] {
            total.add(&weights).unwrap();
        }
        assert!(write_weights(&total.mean(&[])) == write_weights(&network(125, -100, -2, 1.5)));
        assert!(total.add(&Weights::zeroed(128)).unwrap_err().to_string().contains("128 units"));
    }
}
