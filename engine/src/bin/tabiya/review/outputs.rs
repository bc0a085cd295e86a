//! Everywhere that a review goes. No file is replaced by one that holds less.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use indicatif::ProgressBar;
use tabiya::rules::pgn::Entry;
use tabiya::show::{ProfileTable, json};
use tabiya::{Performance, Profile, Review};

use super::html;
use crate::failure::{Failure, Finish};
use crate::files::input::{self, Input};
use crate::files::output::{OutputFile, check_distinct};
use crate::{interrupt::INTERRUPT, terminal};

#[derive(clap::Args)]
pub(super) struct Destinations {
    /// Write the annotated PGN here instead of to stdout; it may be the input
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a report in which to replay the games
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write the mistakes that had one clear answer, as PGN for a Lichess study
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,
    /// Review only this player's games, and print a summary of them instead of PGN
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
    /// Print one JSON object for each game to stdout, instead of PGN
    #[arg(long)]
    json: bool,
}

pub(super) struct Outputs {
    pgn: Option<OutputFile>,
    original: Option<Original>,
    html: Option<OutputFile>,
    puzzles: Option<OutputFile>,
    has_puzzles: bool,
    player: Option<(String, Profile)>,
    reviewed: usize,
    as_json: bool,
    bar: ProgressBar,
    /// The files are still finished after stdout has failed.
    stdout_error: Option<io::Error>,
    finish: Finish,
    pub games: usize,
    /// After Ctrl-C a file still gets the remaining games, without notes, since it may be replacing the input.
    pub needs_every_game: bool,
}

/// The input, when the output is to take its place.
struct Original {
    path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
    is_decoded: bool,
}

impl Original {
    fn new(path: &Path, input: &Input) -> Result<Self, Failure> {
        let mut start = Vec::new();
        std::fs::File::open(path)?.take(1 << 13).read_to_end(&mut start)?;
        if input::packing(&start).is_some() {
            return Err(Failure::cannot("replace", path)("it is compressed, and Tabiya writes plain files"));
        }
        Ok(Self { path: path.to_owned(), stamp: stamp(path), is_decoded: input.encoding.encoding.is_some() })
    }

    fn keep(&self, reason: &str) -> Result<(), Failure> {
        Err(Failure::cannot("replace", &self.path)(reason))
    }
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}

impl Outputs {
    pub(super) fn create(to: &Destinations, input: &Input, bar: ProgressBar) -> Result<Self, Failure> {
        let pgn = to.output.as_deref().filter(|&path| path != Path::new("-"));
        let others = [("--html", to.html.as_deref()), ("--puzzles", to.puzzles.as_deref())];
        check_distinct(&others, input.identity())?;
        check_distinct(&[&[("--output", pgn)], &others[..]].concat(), None)?;
        let in_place =
            pgn.filter(|&path| input::identity(path).is_some_and(|file| Some(file) == input.identity()));

        let mut html = to.html.as_deref().map(OutputFile::create).transpose()?;
        html.as_mut().map(|html| html.write(html::Head.to_string())).transpose()?;
        Ok(Self {
            needs_every_game: pgn.is_some_and(|path| !input.is_stdin() || path.exists()),
            original: in_place.map(|path| Original::new(path, input)).transpose()?,
            pgn: pgn.map(OutputFile::create).transpose()?,
            html,
            puzzles: to.puzzles.as_deref().map(OutputFile::create).transpose()?,
            has_puzzles: false,
            player: to.player.clone().map(|name| (name, Profile::default())),
            reviewed: 0,
            as_json: to.json,
            bar,
            stdout_error: None,
            finish: Finish::Complete,
            games: 0,
        })
    }

    pub(super) fn write(&mut self, entry: &Entry, review: Option<&Review>) -> Result<(), Failure> {
        self.games += usize::from(!matches!(entry, Entry::Text(_)));
        if let Some(review) = review {
            self.write_review(review)?;
            return self.write_pgn(&review.annotated().to_string());
        }
        if let Entry::Faulty(game) = entry {
            self.finish = Finish::Partial;
            self.tell(&format!("error: {game}"));
            let record = json::BadGame::new(self.games, game);
            self.report(|| record, || html::FaultyGame(game.to_string()).to_string())?;
        }
        self.write_pgn(&entry.to_string())
    }

    fn write_review(&mut self, review: &Review) -> Result<(), Failure> {
        let number = self.games;
        let is_first = self.reviewed == 0;
        self.reviewed += 1;
        for warning in &review.record.warnings {
            self.tell(&format!("warning: game {number}, {warning}"));
        }
        if let Some(omission) = review.omission_in_words() {
            self.tell(&format!("warning: game {number}: {omission}"));
        }
        if io::stderr().is_terminal() {
            self.tell(&format!("Game {number}: {}", review.summary()));
        }
        let side = self.player.as_ref().and_then(|(name, _)| Profile::side_of(&review.record, name));
        if let Some(((_, profile), side)) = self.player.as_mut().zip(side) {
            profile.add(Performance::new(number, review, side));
        }
        if let Some(file) = &mut self.puzzles {
            for puzzle in review.puzzles(side) {
                self.has_puzzles = true;
                file.write(puzzle.to_string())?;
            }
        }
        self.report(
            || json::Review::new(number, review),
            || html::Game::new(is_first, number, review, side).to_string(),
        )
    }

    fn write_pgn(&mut self, text: &str) -> Result<(), Failure> {
        match (&mut self.pgn, &self.original) {
            (_, Some(original)) if original.is_decoded && text.contains(char::REPLACEMENT_CHARACTER) => {
                original.keep("some of its bytes mean nothing in that encoding, and would be lost")
            }
            (Some(file), _) => file.write(text),
            _ if self.as_json || self.player.is_some() => Ok(()),
            _ => self.print(text),
        }
    }

    fn report<R: serde::Serialize>(
        &mut self,
        record: impl FnOnce() -> R,
        html: impl FnOnce() -> String,
    ) -> Result<(), Failure> {
        if self.as_json {
            self.print(&format!("{}\n", terminal::json(&record())))?;
        }
        self.html.as_mut().map_or(Ok(()), |file| file.write(html()))
    }

    fn tell(&self, message: &str) {
        self.bar.suspend(|| terminal::tell(message));
    }

    fn print(&mut self, text: &str) -> Result<(), Failure> {
        if self.stdout_error.is_none() {
            self.stdout_error = self.bar.suspend(|| terminal::print(text)).err();
        }
        let has_files = self.pgn.is_some() || self.html.is_some() || self.puzzles.is_some();
        self.stdout_error.take_if(|_| !has_files).map_or(Ok(()), |error| Err(error.into()))
    }

    fn sum_up_player(&mut self) -> Result<Option<ProfileTable>, Failure> {
        let Some((name, profile)) = self.player.take() else { return Ok(None) };
        if profile.games == 0 && !INTERRUPT.is_stopped() {
            return Err(Failure::new(format_args!("no game has '{name}' in its White or Black tag")));
        }
        let summary = ProfileTable::new(&name, &profile);
        self.print(&if self.as_json {
            format!("{}\n", terminal::json(&json::Player::new(&name, &profile)))
        } else {
            summary.to_string()
        })?;
        Ok(Some(summary))
    }

    pub(super) fn commit(mut self) -> Result<Finish, Failure> {
        self.bar.finish_and_clear();
        let summary = self.sum_up_player()?;
        if let Some(original) = self.original.filter(|original| stamp(&original.path) != original.stamp) {
            original.keep("another program has changed it during the review")?;
        }
        self.pgn.filter(|_| self.games > 0).map(OutputFile::commit).transpose()?;
        if let Some(mut html) = self.html.filter(|_| self.games > 0) {
            html.write(html::Foot { summary }.to_string())?;
            html.commit()?;
        }
        match self.puzzles {
            Some(file) if self.has_puzzles || !file.replaces_something() => file.commit()?,
            Some(_) => terminal::tell(
                "warning: no mistake had one clear answer, so the file of puzzles is left as it was",
            ),
            None => {}
        }
        match self.stdout_error.map(Failure::from) {
            _ if INTERRUPT.is_stopped() => Ok(Finish::Interrupted),
            Some(Failure::ClosedPipe) | None => Ok(self.finish),
            Some(failure) => Err(failure),
        }
    }
}
