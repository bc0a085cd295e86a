//! Labels positions with a teacher engine, and trains Tabiya's network on them.

mod data;
mod label;
mod progress;
mod train;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Play quick games with a teacher engine, and store the positions that it scores.
    Label(label::Options),
    /// Train a network on labelled positions.
    Train(train::Options),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Label(options) => label::run(&options),
        Command::Train(options) => train::run(&options),
    }
}
