//! `tabiya status`.

use std::io::{self, Write};

use tabiya::show::json;
use tabiya::{Color, Forfeit, Status};

use super::failure::{Failure, Finish};
use super::position::PositionArguments;
use super::terminal;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tabiya status \"8/3k4/8/p1p1p1p1/P1P1P1P1/8/4K3/5B2 w\"
  tabiya status --moves \"Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8\" --json
  tabiya status \"7k/8/8/8/8/8/1q6/6NK w\" --out-of-time black")]
pub(super) struct Options {
    #[command(flatten)]
    position: PositionArguments,
    /// Rule on this side's running out of time
    #[arg(long, value_name = "SIDE", ignore_case = true, conflicts_with = "resigns")]
    out_of_time: Option<Side>,
    /// Rule on this side's resigning
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    resigns: Option<Side>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let color = |side: Side| Color::ALL[side as usize];
    let out_of_time = options.out_of_time.map(color).map(Forfeit::OutOfTime);
    let resignation = options.resigns.map(color).map(Forfeit::Resignation);
    let status = Status::new(&options.position.game()?, out_of_time.or(resignation));
    let output = if options.json {
        terminal::json(&json::Status::new(&status, options.position.variant()))
    } else {
        status.describe()
    };
    writeln!(io::stdout(), "{output}")?;
    Ok(Finish::Complete)
}
