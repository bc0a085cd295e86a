//! `tabiya solve`.

use std::io::{self, Write};
use std::time::Duration;

use tabiya::show::json;
use tabiya::{Limits, MAX_MATE_MOVES, Progress, Request};

use super::arguments::{parse_duration, up_to};
use super::failure::{Failure, Finish};
use super::position::PositionArguments;
use super::{interrupt::INTERRUPT, terminal};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tabiya solve \"7k/8/5K2/8/8/8/8/R7 w\" --mate 3 --time 10s")]
pub(super) struct Options {
    #[command(flatten)]
    position: PositionArguments,
    /// The most moves that the side to move may take to mate
    #[arg(long, value_name = "N", value_parser = up_to::<u32>(MAX_MATE_MOVES as usize))]
    mate: u32,
    /// Give up after this long, such as 30s or 5m, with exit code 3
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let game = options.position.game()?;
    crate::interrupt::catch();
    let bar = terminal::progress(Some(game.position().count_legal_moves() as u64));
    let mut limits = Limits::mate(options.mate);
    limits.time = options.time;
    let request = Request::new(limits).signals(&INTERRUPT).on_progress(|progress| {
        if let Progress::Proving { length, tried, .. } = progress {
            if tried == 0 {
                bar.reset();
                bar.set_message(format!("trying each move for mate in {length}"));
            }
            bar.set_position(tried as u64);
        }
    });
    let solution = tabiya::solve(&game, request);
    bar.finish_and_clear();

    let output = if options.json {
        terminal::json(&json::Solution::new(&game, &solution, options.position.variant()))
    } else {
        solution.describe(&game)
    };
    writeln!(io::stdout(), "{output}")?;
    Ok(if solution.is_complete { Finish::Complete } else { Finish::Unknown })
}
