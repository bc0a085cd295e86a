//! One entry of the input, made ready for every output.

use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};
use tabiya::rules::pgn::{Entry, FaultyGame, Reader, Record};
use tabiya::show::json;
use tabiya::{Engine, Limits, Performance, Profile, Request};

use super::{html, rows};
use crate::batch::{Content, Item};
use crate::failure::Failure;
use crate::files::{input::Input, unpack::Bytes};
use crate::{interrupt::INTERRUPT, terminal};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Table {
    Json,
    Csv,
}

/// All that decides what a piece holds.
#[derive(Clone, Debug)]
pub(super) struct Task {
    pub limits: Limits,
    pub player: Option<String>,
    pub table: Option<Table>,
    pub wants_html: bool,
    pub wants_puzzles: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Piece {
    pub is_game: bool,
    pub is_faulty: bool,
    pub pgn: String,
    pub table: String,
    pub html: String,
    pub puzzles: String,
    pub messages: Vec<String>,
    /// For whoever watches the terminal. Only a reviewed game has one.
    pub summary: Option<String>,
    pub performance: Option<Performance>,
}

/// An entry of a PGN file.
#[derive(Debug)]
pub(super) struct Part(Entry);

impl Content for Part {
    type Reader = std::iter::Map<Reader<Bytes>, fn(std::io::Result<Entry>) -> std::io::Result<Self>>;
    type Context = ();

    fn read(input: &Input, (): &()) -> Result<Self::Reader, Failure> {
        Ok(Reader::from_lines(input.lines()?).map(|entry| entry.map(Self)))
    }

    fn is_counted(&self) -> bool {
        !matches!(self.0, Entry::Text(_))
    }

    fn steps(&self) -> u64 {
        if let Entry::Game(record) = &self.0 { record.line.nodes.len() as u64 } else { 0 }
    }
}

impl Task {
    /// `None` if it was stopped.
    pub(super) fn piece(&self, engine: &mut Engine, item: &Item<Part>, bar: &ProgressBar) -> Option<Piece> {
        let Part(entry) = &item.content;
        let is_wanted = |record: &Record| {
            self.player.as_ref().is_none_or(|name| Profile::side_of(record, name).is_some())
        };
        let untouched =
            || Piece { is_game: item.content.is_counted(), pgn: entry.to_string(), ..Piece::default() };
        Some(match entry {
            Entry::Game(record) if is_wanted(record) => self.reviewed(engine, item, record, bar)?,
            Entry::Faulty(game)
                if game.tags.is_empty()
                    || is_wanted(&Record::from_game(&Default::default(), game.tags.clone())) =>
            {
                self.faulty(item, game, untouched())
            }
            _ => {
                bar.inc(item.content.steps());
                untouched()
            }
        })
    }

    fn reviewed(
        &self,
        engine: &mut Engine,
        item: &Item<Part>,
        record: &Record,
        bar: &ProgressBar,
    ) -> Option<Piece> {
        let request = Request::new(self.limits).exercises(self.wants_html).signals(&INTERRUPT);
        let review = &engine.review(record, request.on_progress(|_| bar.inc(1)))?;
        let number = item.number;
        let player = self.player.as_ref().and_then(|name| Some((name, Profile::side_of(record, name)?)));
        let side = player.map(|(_, side)| side);
        let performance = side.map(|side| Performance::new(number, review, side));
        let warnings = record.warnings.iter().map(ToString::to_string).chain(review.omission_in_words());
        let table = self.table.map(|table| match table {
            Table::Csv => rows::rows(item.file.as_deref(), number, review),
            Table::Json => {
                let share = player
                    .zip(performance.clone())
                    .map(|((name, _), performance)| json::Share::new(name, performance));
                json_line(json::Review::new(number, review).with_share(share), item)
            }
        });
        let puzzles = if self.wants_puzzles { review.puzzles(side) } else { Vec::new() };
        Some(Piece {
            is_game: true,
            is_faulty: false,
            pgn: review.annotated().to_string(),
            table: table.unwrap_or_default(),
            html: if self.wants_html {
                html::Game::new(number, review, side).to_string()
            } else {
                String::new()
            },
            puzzles: puzzles.iter().map(ToString::to_string).collect(),
            messages: warnings.map(|warning| format!("warning: {}, {warning}", place(item))).collect(),
            summary: Some(format!("Game {number}: {}", review.summary())),
            performance,
        })
    }

    fn faulty(&self, item: &Item<Part>, game: &FaultyGame, untouched: Piece) -> Piece {
        let fault = format!("{}, line {}: {}", place(item), game.line, game.fault);
        let record =
            (self.table == Some(Table::Json)).then(|| json_line(json::BadGame::new(item.number, game), item));
        Piece {
            is_faulty: true,
            table: record.unwrap_or_default(),
            messages: vec![format!("error: {fault}")],
            html: html::FaultyGame(fault).to_string(),
            ..untouched
        }
    }
}

fn place(item: &Item<Part>) -> String {
    format!("game {}{}", item.number, item.file.as_ref().map_or(String::new(), |file| format!(", {file}")))
}

fn json_line(record: impl Serialize, item: &Item<Part>) -> String {
    terminal::json(&json::Filed::new(record, item.file.clone())) + "\n"
}
