//! `tabiya bench`.

use std::io::{self, Write};

use tabiya::Signals;

use super::arguments::up_to;
use super::failure::{Failure, Finish};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The depth of each search
    #[arg(default_value_t = tabiya::BENCH_DEPTH, value_parser = up_to::<u32>(64))]
    depth: u32,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    writeln!(io::stdout(), "Instruction set: {}", tabiya::instruction_set())?;
    let total = tabiya::bench(options.depth, &Signals::new())?;
    writeln!(io::stdout(), "{} nodes {} nps", total.nodes, total.nodes_per_second())?;
    Ok(Finish::Complete)
}
