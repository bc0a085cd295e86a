//! The answer for one position of a file, in each format.

use serde::{Deserialize, Serialize};
use tabiya::rules::{Epd, Game, Variant};
use tabiya::show::{json, text};
use tabiya::{Engine, Limits, Report, Request};

use super::positions::Row;
use super::test;
use crate::batch::{Item, csv::cell};
use crate::{interrupt::INTERRUPT, terminal};

pub(super) const COLUMNS: [&str; 14] = [
    "file",
    "line",
    "id",
    "fen",
    "ply",
    "halfmove_clock",
    "score",
    "mate",
    "best_move",
    "best_san",
    "depth",
    "nodes",
    "solved",
    "error",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub limits: Limits,
    pub lines: usize,
    pub variant: Variant,
    pub format: Format,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Answer {
    /// A line of text or JSON, or a cell for each of [`COLUMNS`].
    pub output: Vec<String>,
    /// The input's own cells, with the names of their columns.
    pub carried: Vec<(String, String)>,
    pub warning: Option<String>,
    /// Whether the position's test was passed, if it has one.
    pub is_solved: Option<bool>,
    pub is_bad: bool,
}

/// `None` if it was stopped.
pub(super) fn find(engine: &mut Engine, item: Item<Row>, task: Task) -> Option<Answer> {
    let Item { file, content: Row { line, epd, may_be_chess960, cells }, .. } = item;
    let place = Place { file, line };
    let answer = match epd.and_then(|epd| Ok((test::read(&epd)?, epd))) {
        Ok((test, epd)) => {
            // Starting afresh makes the result independent of which job takes the position, and after what.
            engine.clear();
            let game = Game::new(epd.position.clone());
            let report =
                engine.search(&game, Request::new(task.limits).lines(task.lines).signals(&INTERRUPT));
            let is_solved = test.is_passed_by(&report);
            Answer {
                output: place.result(engine, &game, &epd, &report, is_solved, task),
                is_solved,
                ..Answer::default()
            }
        }
        Err(error) => Answer { output: place.error(error, task.format), is_bad: true, ..Answer::default() },
    };
    let warning = may_be_chess960
        .then(|| format!("warning: {}line {line}: {}", place.prefix(), tabiya::rules::pgn::Fault::Castling));
    let carried = if task.format == Format::Csv { cells } else { Vec::new() };
    (!INTERRUPT.is_stopped()).then_some(Answer { carried, warning, ..answer })
}

struct Place {
    file: Option<String>,
    line: usize,
}

impl Place {
    fn prefix(&self) -> String {
        self.file.as_ref().map_or(String::new(), |file| format!("{}, ", text::harmless(file)))
    }

    fn error(&self, error: String, format: Format) -> Vec<String> {
        match format {
            Format::Text => vec![format!("{}{:>4}  error: {error}", self.prefix(), self.line)],
            Format::Json => vec![terminal::json(&json::Filed::new(
                json::BadLine::new(self.line, error),
                self.file.clone(),
            ))],
            Format::Csv => {
                let blanks = vec![String::new(); COLUMNS.len() - 3];
                [vec![cell(self.file.as_ref()), self.line.to_string()], blanks, vec![error]].concat()
            }
        }
    }

    fn result(
        &self,
        engine: &Engine,
        game: &Game,
        epd: &Epd,
        report: &Report,
        is_solved: Option<bool>,
        task: Task,
    ) -> Vec<String> {
        let id = epd.operands("id").map(|words| words.join(" "));
        let position = game.position();
        match task.format {
            Format::Text => {
                let verdict =
                    is_solved.map_or("", |is_solved| if is_solved { "solved  " } else { "missed  " });
                let name = id.map(|id| text::harmless(&id) + "  ").unwrap_or_default();
                vec![describe(game, report, &format!("{}{:>4}  {name}{verdict}", self.prefix(), self.line))]
            }
            Format::Json => {
                let search =
                    json::Search::new(game, report, task.variant).by(&engine.provenance(task.limits));
                let record = json::FiledPosition::new(search, self.line, id, is_solved);
                vec![terminal::json(&json::Filed::new(record, self.file.clone()))]
            }
            Format::Csv => {
                let variant =
                    if task.variant == Variant::Chess960 { task.variant } else { position.variant() };
                vec![
                    cell(self.file.as_ref()),
                    self.line.to_string(),
                    cell(id),
                    position.to_string(),
                    (2 * u64::from(position.fullmove_number().max(1) - 1) + position.side_to_move() as u64)
                        .to_string(),
                    position.halfmove_clock().to_string(),
                    cell(report.score().and_then(|score| score.centipawns())),
                    cell(report.score().and_then(|score| score.moves_to_mate())),
                    cell(report.best_move().map(|mv| mv.to_uci(variant))),
                    cell(report.best_move().and_then(|mv| position.to_san(mv))),
                    report.depth.to_string(),
                    report.nodes.to_string(),
                    cell(is_solved),
                    String::new(),
                ]
            }
        }
    }
}

fn describe(game: &Game, report: &Report, label: &str) -> String {
    let position = game.position();
    if report.best_move().is_none() {
        return format!("{label}{}", text::standing(game));
    }
    if report.score().is_none() {
        return format!("{label}{}", text::NO_RESULT);
    }
    let row = |line: &tabiya::Line| {
        format!(
            "{:>7}  {}{}",
            line.score.for_white(position.side_to_move()),
            text::numbered(position, &line.moves),
            line.tablebase.map_or(String::new(), |_| text::grounds(game, line))
        )
    };
    let rows: Vec<_> = report.lines.iter().map(row).collect();
    format!("{label}{}", rows.join(&format!("\n{}", " ".repeat(label.chars().count()))))
}
