//! `tabiya analyse`: one position, explained, or a file of them.

mod answer;
mod batch;
mod live;
mod positions;
mod single;
mod table;
mod test;

use std::{path::PathBuf, time::Duration};

use tabiya::{Limits, Request};

use super::arguments::{EngineArguments, LimitArguments, up_to};
use super::batch::{MAX_JOBS, Selection};
use super::failure::{Failure, Finish};
use super::files::input::EncodingArgument;
use super::position::PositionArguments;

const DEFAULT_TIME: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tabiya analyse \"r1bqkbnr/pppp1ppp/2n5/4p3/2B1P3/5Q2/PPPP1PPP/RNB1K1NR b KQkq - 3 3\"
  tabiya analyse --moves \"e4 c5 Nf3\" --lines 3 --time 5s
  tabiya analyse --moves \"d4 d5\" --except c4 --depth 18 --json
  tabiya analyse game.pgn --ply 40 --infinite --session game.tabiya --pgn lines.pgn
  tabiya analyse --moves \"e4 e5 Nf3\" --why f6
  tabiya analyse game.pgn --session game.tabiya --expand --jobs 2 --time 8h
  tabiya analyse --file suite.epd --jobs 2 --nodes 100000 --json")]
pub(super) struct Options {
    #[command(flatten)]
    position: PositionArguments,
    /// How many best lines to show [default: 1, or one for each move of --only]
    #[arg(long, value_name = "N", value_parser = up_to::<usize>(Request::MAX_LINES))]
    lines: Option<usize>,
    /// Consider only these first moves, such as "e4 d4"
    #[arg(long, value_name = "MOVES")]
    only: Vec<String>,
    /// Leave out these first moves
    #[arg(long, value_name = "MOVES")]
    except: Vec<String>,
    /// Say why this move is not the best: its loss, its refutation and the reasons
    #[arg(long, value_name = "MOVE", conflicts_with_all = ["only", "except", "infinite", "file"])]
    why: Option<String>,
    /// Analyse each line of these FEN, EPD or CSV files, which may be compressed; - is stdin
    #[arg(long, num_args = 1.., conflicts_with_all = ["fen", "moves", "only", "except", "ply", "game", "session", "pgn", "infinite"])]
    file: Vec<PathBuf>,
    /// Write the results of --file here instead of to stdout; after a stop, the same command goes on
    #[arg(long, short, value_name = "FILE", requires = "file")]
    output: Option<PathBuf>,
    /// Print one row of CSV for each position of --file
    #[arg(long, requires = "file", conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    encoding: EncodingArgument,
    /// Positions of the file, or of --expand, to analyse at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = up_to::<usize>(MAX_JOBS))]
    jobs: usize,
    /// Keep the analysis in this file, and go on from what it holds
    #[arg(long, value_name = "FILE")]
    session: Option<PathBuf>,
    /// Spend the limit on growing the session's tree, where the result is most in doubt
    #[arg(long, requires = "session")]
    expand: bool,
    /// Write the analysis, with all that the session holds, as a tree of variations
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Search until Ctrl-C
    #[arg(long, conflicts_with_all = ["depth", "nodes", "time"])]
    infinite: bool,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    limits: LimitArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

impl Options {
    fn limits(&self) -> Limits {
        self.limits.or(if self.infinite { Limits::default() } else { Limits::time(DEFAULT_TIME) })
    }
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    crate::interrupt::catch();
    match options.file[..] {
        [] if !options.selection.is_all() => {
            Err(Failure::new("--games and --shard need --file; --game N takes one game of a PGN"))
        }
        [] => single::run(options),
        _ => batch::run(options),
    }
}
