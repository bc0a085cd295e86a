//! `tabiya play`: a game in the terminal.

mod clocks;
mod collection;
mod table;

use std::io::{self, Write};

use tabiya::rules::text::Lines;
use tabiya::show::text;
use tabiya::{Clock, Color, Limits, Strength};

use super::arguments::{EngineArguments, LimitArguments};
use super::failure::{Failure, Finish};
use super::position::PositionArguments;
use clocks::{Clocks, parse_time_control};
use table::{Reply, Table};

const HELP: &str = "Type a move (Nf3 or g1f3), or one of: undo, hint, moves, review, draw, claim [MOVE], resign, save FILE, board, help, quit.";

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tabiya play --elo 1200 --clock 5+3\n  tabiya play --black --fen \"8/8/8/3k4/8/8/8/R3K3 w\""
)]
pub(super) struct Options {
    /// Tabiya's strength [default: full]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(i64::from(Strength::MIN_ELO)..=i64::from(Strength::MAX_ELO)))]
    elo: Option<u32>,
    /// Play the black pieces
    #[arg(long)]
    black: bool,
    /// Play with clocks: minutes for the game, and seconds for each move, such as 5+3
    #[arg(long, value_name = "TIME", value_parser = parse_time_control)]
    clock: Option<Clock>,
    /// The position to start from
    #[arg(long, num_args = 1..)]
    fen: Vec<String>,
    #[command(flatten)]
    limits: LimitArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let mut table = Table {
        game: PositionArguments {
            fen: options.fen.clone(),
            moves: None,
            chess960: false,
            ..Default::default()
        }
        .game()?,
        human: if options.black { Color::Black } else { Color::White },
        engine: options.engine.build()?,
        limits: options.limits.or(Limits::default()),
        clocks: options.clock.map(Clocks::new),
        strength: options.elo.map(|elo| Strength::new(elo, fastrand::u64(..))),
    };
    let mut out = anstream::stdout();
    writeln!(out, "You play {}. {HELP}", table.human)?;
    writeln!(out, "{}", table.carry_on())?;
    let mut lines = Lines::new(io::stdin().lock());
    loop {
        write!(out, "> ")?;
        out.flush()?;
        let Some(line) = lines.next().transpose()? else { break };
        let (word, argument) = line.text.trim().split_once(' ').unwrap_or((line.text.trim(), ""));
        let was_over = table.game.ending().is_some();
        let reply = match word.to_lowercase().as_str() {
            "quit" | "exit" => break,
            _ if table.has_flag_fallen(table.human) => Ok(table.picture()),
            "" => continue,
            word => obey(&mut table, word, argument.trim()).unwrap_or_else(|| table.play(&line.text)),
        };
        writeln!(out, "{}", reply.unwrap_or_else(|error| text::harmless(&format!("Sorry, {error}."))))?;
        if !was_over
            && table.game.ending().is_some()
            && let Ok(review) = table.review()
        {
            writeln!(out, "\n{review}")?;
        }
        table.clocks.iter_mut().for_each(Clocks::resume);
    }
    writeln!(out)?;
    Ok(Finish::Complete)
}

/// `None` if the word is no command.
fn obey(table: &mut Table, word: &str, argument: &str) -> Option<Reply> {
    Some(match word {
        "help" | "?" => Ok(HELP.to_owned()),
        "board" | "clock" => Ok(table.picture()),
        "moves" => Ok(table.moves()),
        "review" => table.review(),
        "undo" => table.undo(),
        "hint" => table.hint(),
        "draw" => table.offer_draw(),
        "claim" => table.claim(argument),
        "resign" => table.game.resign(table.human).map(|()| table.verdict()).map_err(Into::into),
        "save" => collection::add(argument.trim_matches('"'), &table.record()),
        _ => return None,
    })
}
