//! `tabiya solve`.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};
use tabiya::rules::{Game, Variant};
use tabiya::{MAX_MATE_MOVES, Solution};

use super::arguments::{PositionArguments, parse_duration, up_to};
use super::failure::{Failure, Finish};
use super::show::{json, text};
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
    let solution = tabiya::solve(&game, options.mate, options.time, &INTERRUPT, |length, moves_tried| {
        if moves_tried == 0 {
            bar.reset();
            bar.set_message(format!("trying each move for mate in {length}"));
        }
        bar.set_position(moves_tried as u64);
    });
    bar.finish_and_clear();

    let variant = json::variant_for(&game, options.position.variant());
    let output = if options.json {
        to_json(&game, &solution, variant).to_string()
    } else {
        describe(&game, &solution)
    };
    writeln!(io::stdout(), "{output}")?;
    Ok(if solution.is_complete { Finish::Complete } else { Finish::Unknown })
}

fn key_names(game: &Game, solution: &Solution) -> Vec<String> {
    solution.keys.iter().filter_map(|&key| game.position().to_san(key)).collect()
}

fn to_json(game: &Game, solution: &Solution, variant: Variant) -> Value {
    let result = match solution {
        Solution { is_complete: false, .. } => "unknown",
        Solution { mate: Some(_), .. } => "mate",
        _ => "no_mate",
    };
    json!({
        "fen": game.position().to_string(),
        "result": result,
        "mate": solution.mate,
        "keys": json::moves(&solution.keys, variant),
        "san": key_names(game, solution),
        "refuted": solution.refuted,
    })
}

fn describe(game: &Game, solution: &Solution) -> String {
    let (us, keys, refuted) = (game.position().side_to_move(), key_names(game, solution), solution.refuted);
    let listed = format!("{}: {}", if keys.len() == 1 { "Key move" } else { "Key moves" }, keys.join(", "));
    match (solution.mate, solution.is_complete) {
        _ if game.ending().is_some() => text::standing(game),
        (Some(moves), true) => format!("{us} mates in {moves}. {listed}"),
        (Some(moves), false) => format!(
            "{us} mates in {moves}. {listed}. Whether there are others is unknown: the search was cut short."
        ),
        (None, true) => format!("{us} has no mate in {refuted} or fewer moves."),
        (None, false) => format!("Unknown: the search was cut short while trying length {}.", refuted + 1),
    }
}
