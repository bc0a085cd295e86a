//! `tabiya review`: whole games, annotated.

mod annotate;
mod html;
mod summary;

use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use serde_json::json;
use tabiya::rules::pgn::{Entry, Reader};
use tabiya::{Engine, Limits, Request, Review};

use super::arguments::{EngineArguments, LimitArguments, open_input, up_to};
use super::failure::{Failure, Finish};
use super::output_file::{OutputFile, is_same_file};
use super::pipeline;
use super::{interrupt::INTERRUPT, terminal};

const DEFAULT_NODES: u64 = 50_000;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tabiya review games.pgn --output notes.pgn --html report.html
  tabiya review games.pgn --jobs 2 --time 1s --json")]
pub(super) struct Options {
    /// The PGN file; - is stdin
    file: PathBuf,
    /// Write the annotated PGN here instead of to stdout; it may be the input
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a report with graphs and diagrams
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print one JSON object for each game to stdout, instead of PGN
    #[arg(long)]
    json: bool,
    /// Games to review at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = up_to::<usize>(pipeline::MAX_JOBS))]
    jobs: usize,
    #[command(flatten)]
    limits: LimitArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let path = &options.file;
    let input = Reader::new(open_input(path)?);
    let bar = pipeline::progress(path, count_moves);
    let mut outputs = Outputs::create(options, bar.clone())?;
    crate::interrupt::catch();

    let limits = options.limits.or(Limits::nodes(DEFAULT_NODES));
    let work = move |engine: &mut Engine, entry: io::Result<Entry>| {
        entry.map(|entry| review_entry(engine, entry, limits, &bar))
    };
    let mut results = pipeline::run(input, options.jobs, &options.engine, work)?;
    // After Ctrl-C a file still gets the remaining games, without notes, since it may be replacing the input.
    let must_finish = options.output.is_some()
        && (path != Path::new("-") || options.output.as_ref().is_some_and(|output| output.exists()));
    while let Some(result) = if must_finish { results.wait() } else { results.next() } {
        let (entry, review) = result.map_err(Failure::cannot("read", path))?;
        if matches!(entry, Entry::Game(_)) && review.is_none() && !must_finish {
            break;
        }
        outputs.write(&entry, review.as_ref())?;
    }
    if outputs.games == 0 && !INTERRUPT.is_stopped() {
        return Err(Failure::new(format_args!("there is no game in {}", path.display())));
    }
    outputs.commit()
}

fn count_moves(input: Box<dyn Read + Send>) -> usize {
    let moves = |entry| if let Entry::Game(record) = entry { record.line.nodes.len() } else { 0 };
    Reader::new(input).map_while(Result::ok).map(moves).sum()
}

fn review_entry(
    engine: &mut Engine,
    mut entry: Entry,
    limits: Limits,
    bar: &ProgressBar,
) -> (Entry, Option<Review>) {
    let mut review = None;
    if let Entry::Game(record) = &mut entry
        && !INTERRUPT.is_stopped()
    {
        review = engine
            .review_record(record, Request::new(limits).signals(&INTERRUPT), || bar.inc(1))
            .inspect(|review| annotate::annotate(record, review));
    }
    (entry, review)
}

/// Everywhere that the results go.
struct Outputs {
    pgn: Option<OutputFile>,
    html: Option<OutputFile>,
    as_json: bool,
    bar: ProgressBar,
    games: usize,
    finish: Finish,
}

impl Outputs {
    fn create(options: &Options, bar: ProgressBar) -> Result<Self, Failure> {
        if let Some(html) = &options.html
            && options.output.iter().chain([&options.file]).any(|pgn| is_same_file(html, pgn))
        {
            return Err(Failure::new(format_args!("--html would overwrite the games in {}", html.display())));
        }
        let pgn = options
            .output
            .as_deref()
            .filter(|&path| path != Path::new("-"))
            .map(OutputFile::create)
            .transpose()?;
        let mut html = options.html.as_deref().map(OutputFile::create).transpose()?;
        html.as_mut().map(|html| html.write(html::HEAD)).transpose()?;
        Ok(Self { pgn, html, as_json: options.json, bar, games: 0, finish: Finish::Complete })
    }

    fn write(&mut self, entry: &Entry, review: Option<&Review>) -> Result<(), Failure> {
        match &mut self.pgn {
            Some(file) => file.write(&entry.to_string())?,
            None if !self.as_json => self.print(&entry.to_string())?,
            None => {}
        }
        self.games += usize::from(!matches!(entry, Entry::Text(_)));
        let number = self.games;
        match (entry, review) {
            (Entry::Game(record), Some(review)) => {
                if io::stderr().is_terminal() {
                    self.bar.suspend(|| terminal::tell(summary::for_terminal(number, record, review)));
                }
                self.report(
                    || summary::to_json(number, record, review),
                    || html::game(number, record, review),
                )
            }
            (Entry::Faulty(game), _) => {
                self.finish = Finish::Partial;
                self.bar.suspend(|| terminal::tell(format_args!("error: {game}")));
                let record = || json!({ "game": number, "line": game.line, "error": game.fault.to_string() });
                self.report(record, || html::faulty_game(&game.to_string()))
            }
            _ => Ok(()),
        }
    }

    fn report(
        &mut self,
        json: impl FnOnce() -> serde_json::Value,
        html: impl FnOnce() -> String,
    ) -> Result<(), Failure> {
        if self.as_json {
            self.print(&format!("{}\n", json()))?;
        }
        self.html.as_mut().map_or(Ok(()), |file| file.write(&html()))
    }

    fn print(&self, text: &str) -> io::Result<()> {
        self.bar.suspend(|| io::stdout().write_all(text.as_bytes()))
    }

    fn commit(self) -> Result<Finish, Failure> {
        self.bar.finish_and_clear();
        self.pgn.map(OutputFile::commit).transpose()?;
        if let Some(mut html) = self.html {
            html.write(html::FOOT)?;
            html.commit()?;
        }
        Ok(if INTERRUPT.is_stopped() { Finish::Interrupted } else { self.finish })
    }
}
