//! `tabiya perft`.

use std::io::{self, Write};
use std::time::Instant;

use tabiya::Signals;

use super::failure::{Failure, Finish};
use super::position::PositionArguments;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tabiya perft 5 \"8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w\"")]
pub(super) struct Options {
    /// Plies to count
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(tabiya::MAX_PERFT_DEPTH)))]
    depth: u32,
    #[command(flatten)]
    position: PositionArguments,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let game = options.position.game()?;
    let signals = Signals::default();
    let started = Instant::now();
    let mut written = Ok(());
    let total = tabiya::perft(game.position(), options.depth, &signals, |mv, leaves| {
        written = writeln!(io::stdout(), "{}: {leaves}", mv.to_uci(options.position.variant()));
        if written.is_err() {
            signals.stop();
        }
    });
    written?;
    let total = total.unwrap_or(0);
    let seconds = started.elapsed().as_secs_f64().max(1e-6);
    writeln!(io::stdout(), "Time: {seconds:.4} s ({:.0} million a second)", total as f64 / seconds / 1e6)?;
    writeln!(io::stdout(), "Nodes searched: {total}")?;
    Ok(Finish::Complete)
}
