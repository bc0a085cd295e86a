//! Labels positions with a teacher engine, and trains Tabiya's network on them.

mod data;
mod import;
mod kit;
mod label;
mod progress;
mod train;
mod yardstick;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Play quick games with a teacher engine, and store the positions that it scores.
    Label(label::Options),
    /// Store the positions of Tabiya's own games, scored by its search and by their results.
    Import(import::Options),
    /// Store quiet positions of real games, with the teacher's scores, to measure networks on.
    Yardstick(yardstick::Options),
    /// Train a network on labelled positions.
    Train(train::Options),
    /// Pack what `scripts/gpu` needs to train on a graphics card.
    Kit(kit::Options),
    /// Average networks of one run, which cancels the noise of its steps.
    Average(train::average::Options),
    /// Make a network file of a checkpoint.
    Convert(train::convert::Options),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Label(options) => label::run(&options),
        Command::Import(options) => import::run(&options),
        Command::Yardstick(options) => yardstick::run(&options),
        Command::Train(options) => train::run(&options),
        Command::Kit(options) => kit::run(&options),
        Command::Average(options) => train::average::run(&options),
        Command::Convert(options) => train::convert::run(&options),
    }
}
