//! `tabiya review`: whole games, annotated.

mod html;
mod original;
mod outputs;
mod piece;
mod rows;

use std::path::PathBuf;

use tabiya::Limits;

use super::arguments::{EngineArguments, LimitArguments, up_to};
use super::batch::{self, Batch, Selection};
use super::failure::{Failure, Finish};
use super::files::input::{self, EncodingArgument, Input};
use super::interrupt::{self, INTERRUPT};
use super::terminal;
use outputs::{Destinations, Outputs};
use piece::Part;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tabiya review games.pgn --output notes.pgn --html report.html
  tabiya review games.pgn --jobs 2 --time 1s --json
  tabiya review games.pgn --player Carlsen --puzzles practice.pgn
  tabiya review a.pgn b.pgn --shard 1/4 --csv -o part1.csv")]
pub(super) struct Options {
    /// The PGN files, which may be compressed; - is stdin
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    encoding: EncodingArgument,
    #[command(flatten)]
    destinations: Destinations,
    /// Games to review at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = up_to::<usize>(batch::MAX_JOBS))]
    jobs: usize,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    limits: LimitArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let Options { destinations, selection, engine, .. } = options;
    let inputs = Input::all_of(&options.files, options.encoding, input::GAMES)?;
    let task = destinations.task(options.limits.or(Limits::default()));
    interrupt::catch();
    let mut outputs = Outputs::create(destinations, &task, &inputs, selection.is_all())?;

    let bar = terminal::progress(None);
    let journal = Batch::journal(destinations.first_file(), engine, (&task, selection))?;
    let mut batch =
        Batch { inputs: &inputs, selection, jobs: options.jobs, engine, journal, bar: bar.clone() };
    let player = task.player.clone();
    batch.run::<Part, _>(
        (),
        move |engine, item, bar| task.piece(engine, &item, bar),
        |piece| bar.suspend(|| outputs.write(piece)),
    )?;
    if INTERRUPT.is_stopped() {
        outputs.sum_up_player()?;
        return Ok(batch.suspend());
    }

    // A shard may well be empty.
    let range = if selection.is_all() { "" } else { "that range of " };
    let refusal = match player {
        _ if selection.is_shard() => None,
        _ if outputs.games == 0 => {
            Some(format!("there is no game in {range}{}", input::names(&options.files)))
        }
        Some(name) if outputs.profile.games == 0 => {
            Some(format!("no game has '{name}' in its White or Black tag"))
        }
        _ => None,
    };
    if let Some(refusal) = refusal {
        batch.conclude();
        return Err(Failure::new(refusal));
    }
    outputs.sum_up_player()?;
    let outcome = outputs.commit()?;
    batch.conclude();
    outcome
}
