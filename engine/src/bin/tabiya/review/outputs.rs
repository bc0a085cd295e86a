//! Everywhere that a review goes. A file is replaced only by a complete one.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use tabiya::show::ProfileTable;
use tabiya::{Limits, Profile};

use super::original::Original;
use super::piece::{Piece, Table, Task};
use super::{html, rows};
use crate::failure::{Failure, Finish};
use crate::files::input::{self, Input};
use crate::files::output::{OutputFile, check_distinct};
use crate::{summary, terminal};

#[derive(clap::Args)]
pub(super) struct Destinations {
    /// Write the annotated PGN here instead of to stdout; it may be the input. A .csv or .json gets that table instead
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a report in which to replay the games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the mistakes that had one clear answer, as PGN for a Lichess study
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,
    /// Review only this player's games, and print a summary of them instead of PGN
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Print one JSON object for each game, instead of PGN
    #[arg(long)]
    json: bool,
    /// Print one row of CSV for each move, instead of PGN
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl Destinations {
    pub(super) fn task(&self, limits: Limits) -> Task {
        Task {
            limits,
            player: self.player.clone(),
            table: self.json.then_some(Table::Json).or(self.csv.then_some(Table::Csv)),
            wants_html: self.html.is_some(),
            wants_puzzles: self.puzzles.is_some(),
        }
    }

    fn output(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != Path::new("-"))
    }

    pub(super) fn first_file(&self) -> Option<&Path> {
        self.output().or(self.html.as_deref()).or(self.puzzles.as_deref())
    }

    /// Whether the name of the output asks for the table.
    fn output_is_table(&self) -> bool {
        let extension =
            self.output().and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
        (self.csv && extension == "csv")
            || (self.json && ["json", "jsonl", "ndjson"].contains(&extension.as_str()))
    }
}

pub(super) struct Outputs {
    task: Task,
    pgn: Option<OutputFile>,
    original: Option<Original>,
    table: Option<OutputFile>,
    html: Option<OutputFile>,
    puzzles: Option<OutputFile>,
    has_puzzles: bool,
    has_script: bool,
    /// The files are still finished after stdout has failed.
    stdout_error: Option<io::Error>,
    finish: Finish,
    pub profile: Profile,
    pub games: usize,
}

impl Outputs {
    /// `is_whole` says that every game of the inputs is taken.
    pub(super) fn create(
        to: &Destinations,
        task: &Task,
        inputs: &[Input],
        is_whole: bool,
    ) -> Result<Self, Failure> {
        let (pgn, table) = if to.output_is_table() { (None, to.output()) } else { (to.output(), None) };
        let others =
            [("--output", table), ("--html", to.html.as_deref()), ("--puzzles", to.puzzles.as_deref())];
        inputs.iter().try_for_each(|input| check_distinct(&others, input.identity()))?;
        check_distinct(&[&[("--output", pgn)], &others[..]].concat(), None)?;
        let replaced = |path: &Path| {
            inputs
                .iter()
                .find(|input| input::identity(path).is_some_and(|file| Some(file) == input.identity()))
        };
        let in_place = pgn.and_then(|path| Some((path, replaced(path)?)));

        let create = |path: Option<&Path>| path.map(OutputFile::create).transpose();
        let mut outputs = Self {
            task: task.clone(),
            original: in_place.map(|(path, input)| Original::new(path, input)).transpose()?,
            pgn: create(pgn)?,
            table: create(table)?,
            html: create(to.html.as_deref())?,
            puzzles: create(to.puzzles.as_deref())?,
            has_puzzles: false,
            has_script: false,
            stdout_error: None,
            finish: Finish::Complete,
            profile: Profile::default(),
            games: 0,
        };
        if let Some((path, _)) = in_place.filter(|_| !is_whole || inputs.len() > 1) {
            return Err(Failure::cannot("replace", path)(
                "it is an input, and the output would hold other games than it does",
            ));
        }
        outputs.html.iter_mut().try_for_each(|file| file.write(html::Head.to_string()))?;
        if task.table == Some(Table::Csv) {
            outputs.write_table(&rows::header())?;
        }
        Ok(outputs)
    }

    pub(super) fn write(&mut self, piece: Piece) -> Result<(), Failure> {
        self.games += usize::from(piece.is_game);
        self.finish = if piece.is_faulty { Finish::Partial } else { self.finish };
        piece.messages.iter().for_each(terminal::tell);
        piece.summary.iter().filter(|_| io::stderr().is_terminal()).for_each(terminal::tell);
        piece.performance.into_iter().for_each(|performance| self.profile.add(performance));
        if let Some(file) = &mut self.html {
            file.write(piece.html)?;
            // The first game can be replayed while the others load.
            if piece.summary.is_some() && !std::mem::replace(&mut self.has_script, true) {
                file.write(html::script())?;
            }
        }
        self.has_puzzles |= !piece.puzzles.is_empty();
        self.puzzles.iter_mut().try_for_each(|file| file.write(&piece.puzzles))?;
        self.write_table(&piece.table)?;
        match (&mut self.pgn, &self.original) {
            (Some(file), Some(original)) => file.write(original.encode(&piece.pgn)),
            (Some(file), None) => file.write(piece.pgn),
            _ if self.task.table.is_some() || self.task.player.is_some() => Ok(()),
            _ => self.print(&piece.pgn),
        }
    }

    fn write_table(&mut self, text: &str) -> Result<(), Failure> {
        match &mut self.table {
            Some(file) => file.write(text),
            None => self.print(text),
        }
    }

    fn print(&mut self, text: &str) -> Result<(), Failure> {
        if self.stdout_error.is_none() {
            self.stdout_error = terminal::print(text).err();
        }
        let has_files = [&self.pgn, &self.table, &self.html, &self.puzzles].iter().any(|file| file.is_some());
        self.stdout_error.take_if(|_| !has_files).map_or(Ok(()), |error| Err(error.into()))
    }

    /// Gives the player's summary, unless that would spoil a CSV on stdout.
    pub(super) fn sum_up_player(&mut self) -> Result<(), Failure> {
        let Some(name) = &self.task.player else { return Ok(()) };
        let text = summary::write(name, &self.profile, self.task.table == Some(Table::Json));
        match self.task.table {
            Some(Table::Json) => self.write_table(&text),
            Some(Table::Csv) if self.table.is_none() => Ok(()),
            _ => self.print(&text),
        }
    }

    /// Puts the files in place. What stdout met with is the outcome.
    pub(super) fn commit(self) -> Result<Result<Finish, Failure>, Failure> {
        self.original.iter().try_for_each(Original::check_unchanged)?;
        if let Some(mut html) = self.html {
            let summary = self.task.player.map(|name| ProfileTable::new(&name, &self.profile));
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
        [self.table, self.pgn].into_iter().flatten().try_for_each(OutputFile::commit)?;
        Ok(match self.stdout_error.map(Failure::from) {
            Some(Failure::ClosedPipe) | None => Ok(self.finish),
            Some(failure) => Err(failure),
        })
    }
}
