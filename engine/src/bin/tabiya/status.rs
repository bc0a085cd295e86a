//! `tabiya status`.

use std::io::{self, Write};

use serde_json::json;
use tabiya::rules::{Ending, dead};
use tabiya::{Color, Game, Move};

use super::failure::{Failure, Finish};
use super::position::PositionArguments;
use super::show::{json, text};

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
    let game = options.position.game()?;
    let mut ruled = game.clone();
    match (options.out_of_time, options.resigns) {
        _ if game.ending().is_some() => Ok(()),
        (Some(side), _) => ruled.run_out_of_time(Color::ALL[side as usize]),
        (_, Some(side)) => ruled.resign(Color::ALL[side as usize]),
        _ => Ok(()),
    }
    .map_err(Failure::new)?;
    let winner = ruled.ending().filter(|_| game.ending().is_none()).and_then(Ending::winner);
    let mate = winner.and_then(|winner| dead::find_mate(game.position(), winner, dead::DEFAULT_BUDGET));

    let output = if options.json {
        let variant = json::variant_for(&game, options.position.variant());
        let mut object = json::status_in_full(&game);
        object["result"] = json!(ruled.ending().map(Ending::result));
        object["mating_line"] = json!(mate.map(|moves| json::variation(game.position(), &moves, variant)));
        object.to_string()
    } else {
        describe(&ruled, winner, mate.as_deref())
    };
    writeln!(io::stdout(), "{output}")?;
    Ok(Finish::Complete)
}

fn describe(game: &Game, winner: Option<Color>, mate: Option<&[Move]>) -> String {
    let evidence = winner.map(|winner| match mate {
        Some(moves) => format!(" {winner} could still mate: {}", text::numbered(game.position(), moves)),
        None => {
            format!(" No line was found in which {winner} mates, but nor was it proved that there is none.")
        }
    });
    text::standing_in_full(game) + &evidence.unwrap_or_default()
}
