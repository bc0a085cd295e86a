//! `tabiya solve`.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};
use tabiya::rules::{Game, Move, Position, Variant};
use tabiya::{Attack, Defence, MAX_MATE_MOVES, Solution};

use super::arguments::{parse_duration, up_to};
use super::failure::{Failure, Finish};
use super::position::PositionArguments;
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
        let play =
            solution.play.iter().map(|key| format!("\n\n{}", write_attack(game.position(), key, &[], 1)));
        describe(&game, &solution) + &play.collect::<String>()
    };
    writeln!(io::stdout(), "{output}")?;
    Ok(if solution.is_complete { Finish::Complete } else { Finish::Unknown })
}

fn names(position: &Position, moves: &[Move]) -> Vec<String> {
    moves.iter().filter_map(|&mv| position.to_san(mv)).collect()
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
        "san": names(game.position(), &solution.keys),
        "refuted": solution.refuted,
        "play": solution.play.iter().map(|key| attack_to_json(game.position(), key)).collect::<Value>(),
    })
}

fn describe(game: &Game, solution: &Solution) -> String {
    let (us, keys, refuted) =
        (game.position().side_to_move(), names(game.position(), &solution.keys), solution.refuted);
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

fn threat_names(after: &Position, attack: &Attack) -> Vec<String> {
    after.pass().map_or(Vec::new(), |passed| names(&passed, &attack.threats))
}

fn attack_to_json(position: &Position, attack: &Attack) -> Value {
    let after = position.play_unchecked(attack.mv);
    let defence = |defence: &Defence| {
        let next = after.play_unchecked(defence.mv);
        json!({ "san": after.to_san(defence.mv), "answer": attack_to_json(&next, &defence.answer), "duals": names(&next, &defence.duals) })
    };
    json!({ "san": position.to_san(attack.mv), "threats": threat_names(&after, attack), "defences": attack.defences.iter().map(defence).collect::<Value>() })
}

/// As problemists write it: moves count from the key, and defences with the same answer share a line.
fn write_attack(position: &Position, attack: &Attack, duals: &[Move], number: usize) -> String {
    let after = position.play_unchecked(attack.mv);
    let mut text = format!("{number}. {}", position.to_san(attack.mv).unwrap_or_default());
    if number == 1 {
        text += if attack.threats.is_empty() && !after.in_check() { "! zugzwang" } else { "!" };
    }
    if !duals.is_empty() {
        text += &format!(" (dual: {})", names(position, duals).join(", "));
    }
    if !attack.threats.is_empty() {
        text += &format!(" threatens {}. {}", number + 1, threat_names(&after, attack).join(", "));
    }

    let mut variations: Vec<(Vec<Move>, String)> = Vec::new();
    for Defence { mv, answer, duals, .. } in &attack.defences {
        let answer = write_attack(&after.play_unchecked(*mv), answer, duals, number + 1);
        match variations.iter_mut().find(|(_, known)| *known == answer) {
            Some((replies, _)) => replies.push(*mv),
            None => variations.push((vec![*mv], answer)),
        }
    }
    let runs_on = variations.len() == 1 && number > 1 && attack.threats.is_empty();
    let lead = if runs_on { " ".to_owned() } else { format!("\n{}{number}... ", "    ".repeat(number)) };
    for (replies, answer) in variations {
        text += &format!("{lead}{} {answer}", names(&after, &replies).join("/"));
    }
    text
}
