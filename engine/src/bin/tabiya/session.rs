//! `tabiya session`: what a session holds.

use std::path::{Path, PathBuf};

use tabiya::rules::pgn::Record;
use tabiya::show::{self, json};
use tabiya::{Engine, Session, Study};

use super::failure::{Failure, Finish};
use super::files::output::{OutputFile, check_distinct};
use super::terminal;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tabiya session game.tabiya
  tabiya session game.tabiya --pgn analysis.pgn
  tabiya session game.tabiya --json")]
pub(super) struct Options {
    /// The session, in which another process may be analysing
    file: PathBuf,
    /// Write all of it as a tree of variations, to this file or else to stdout
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pgn: Option<PathBuf>,
    /// Print one JSON object for each result
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let pgn_file = options.pgn.as_deref().filter(|&path| path != Path::new("-"));
    let prints_pgn = options.pgn.is_some() && pgn_file.is_none();
    if prints_pgn && options.json {
        return Err(Failure::new("--json takes stdout, so --pgn needs a file"));
    }
    check_distinct(&[("the session", Some(&options.file)), ("--pgn", pgn_file)], None)?;
    let studies = Engine::new()?
        .read_session(&options.file)
        .map_err(Failure::cannot("read the session", &options.file))?;
    let pgn = || show::pgn::session_tree(&studies).iter().map(ToString::to_string).collect::<String>();
    if let Some(path) = pgn_file {
        if studies.is_empty() {
            return Err(Failure::new("the session holds no analysis yet"));
        }
        let mut file = OutputFile::create(path)?;
        file.write(pgn())?;
        file.commit()?;
    }
    if options.json {
        studies
            .iter()
            .try_for_each(|study| terminal::print(&(terminal::json(&json::Study::new(study)) + "\n")))?;
    } else if prints_pgn {
        terminal::print(&pgn())?;
    } else if pgn_file.is_none() {
        list(studies)?;
    }
    Ok(Finish::Complete)
}

/// Opens a session to analyse a game in.
pub(super) fn open(engine: &Engine, path: &Path, record: &Record) -> Result<Session, Failure> {
    let mut session = engine.open_session(path).map_err(Failure::cannot("use the session", path))?;
    session.keep_tags(record);
    Ok(session)
}

/// Each position comes before those below it.
fn list(mut studies: Vec<Study>) -> std::io::Result<()> {
    studies.sort_by_cached_key(|study| {
        let moves: Vec<_> = study.game.moves().iter().map(|mv| mv.to_bits()).collect();
        (study.game.start().to_string(), moves, std::cmp::Reverse(study.depth))
    });
    terminal::print(&format!(
        "{} result{}. Scores are for White.\n",
        studies.len(),
        if studies.len() == 1 { "" } else { "s" }
    ))?;
    studies.iter().try_for_each(|study| terminal::print(&format!("\n{}\n", study.entry())))
}
