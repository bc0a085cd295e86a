//! `tabiya review`: whole games, annotated.

mod html;
mod outputs;

use std::io;
use std::path::PathBuf;

use tabiya::rules::pgn::{Entry, Reader};
use tabiya::{Engine, Limits, Profile, Request};

use super::arguments::{EngineArguments, LimitArguments, up_to};
use super::failure::{Failure, Finish};
use super::files::input::{Bytes, EncodingArgument, Input};
use super::interrupt::{self, INTERRUPT};
use super::pipeline;
use outputs::{Destinations, Outputs};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tabiya review games.pgn --output notes.pgn --html report.html
  tabiya review games.pgn --jobs 2 --time 1s --json
  tabiya review games.pgn --player Carlsen --puzzles practice.pgn")]
pub(super) struct Options {
    /// The PGN file, which may be compressed; - is stdin
    file: PathBuf,
    #[command(flatten)]
    encoding: EncodingArgument,
    #[command(flatten)]
    destinations: Destinations,
    /// Games to review at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = up_to::<usize>(pipeline::MAX_JOBS))]
    jobs: usize,
    #[command(flatten)]
    limits: LimitArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let (path, input) = (&options.file, Input { path: options.file.clone(), encoding: options.encoding });
    let entries = Reader::new(input.open()?);
    let bar = pipeline::progress(&input, count_moves);
    interrupt::catch();
    let mut outputs = Outputs::create(&options.destinations, &input, bar.clone())?;

    let limits = options.limits.or(Limits::default());
    let name = options.destinations.player.clone();
    let has_report = options.destinations.html.is_some();
    let work = move |engine: &mut Engine, entry: io::Result<Entry>| {
        let entry = entry?;
        let review = match &entry {
            Entry::Game(record)
                if name.as_ref().is_none_or(|name| Profile::side_of(record, name).is_some()) =>
            {
                engine.review(
                    record,
                    Request::new(limits)
                        .exercises(has_report)
                        .signals(&INTERRUPT)
                        .on_progress(|_| bar.inc(1)),
                )
            }
            _ => None,
        };
        io::Result::Ok((entry, review))
    };
    let mut results = pipeline::run(entries, options.jobs, &options.engine, work)?;
    let must_finish = outputs.needs_every_game;
    while let Some(result) = if must_finish { results.wait() } else { results.next() } {
        let (entry, review) = result.map_err(Failure::cannot("read", path))?;
        if matches!(entry, Entry::Game(_)) && review.is_none() && INTERRUPT.is_stopped() && !must_finish {
            break;
        }
        outputs.write(&entry, review.as_ref())?;
    }
    if outputs.games == 0 && !INTERRUPT.is_stopped() {
        return Err(Failure::new(format_args!("there is no game in {}", path.display())));
    }
    outputs.commit()
}

fn count_moves(input: Bytes) -> usize {
    let moves = |entry| if let Entry::Game(record) = entry { record.line.nodes.len() } else { 0 };
    Reader::new(input).map_while(Result::ok).map(moves).sum()
}
