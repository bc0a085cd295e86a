//! `tabiya status`.

use std::io::{self, Write};

use super::arguments::PositionArguments;
use super::failure::{Failure, Finish};
use super::show::{json, text};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tabiya status \"8/3k4/8/p1p1p1p1/P1P1P1P1/8/4K3/5B2 w\"
  tabiya status --moves \"Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8\" --json")]
pub(super) struct Options {
    #[command(flatten)]
    position: PositionArguments,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let game = options.position.game()?;
    writeln!(
        io::stdout(),
        "{}",
        if options.json { json::standing(&game).to_string() } else { text::standing(&game) }
    )?;
    Ok(Finish::Complete)
}
