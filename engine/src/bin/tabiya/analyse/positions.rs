//! The positions in a file: lines of FEN or EPD, or the rows of a table that has a column of FENs.

use std::collections::VecDeque;
use std::io;

use tabiya::rules::text::{FileLines, Line};
use tabiya::rules::{Epd, Position, Variant};

use super::table::Table;
use crate::batch::Content;
use crate::failure::Failure;
use crate::files::{input::Input, unpack::Bytes};

/// A quoted field may run over this many lines.
const MOST_LINES_IN_A_ROW: usize = 100;
/// A header may come after so many lines of titles.
const MOST_TITLES: usize = 20;

#[derive(Debug)]
pub(super) struct Row {
    pub line: usize,
    /// The position, or why there is none.
    pub epd: Result<Epd, String>,
    /// Whether it has lost castling rights that it would keep in Chess960.
    pub may_be_chess960: bool,
    /// A table's cells, with the names of their columns.
    pub cells: Vec<(String, String)>,
}

impl Row {
    fn new(line: usize, text: &str, variant: Variant) -> Self {
        let epd = Epd::parse(text, variant).map_err(|error| error.to_string());
        Self {
            line,
            epd,
            may_be_chess960: variant == Variant::Standard && Position::may_be_chess960(text),
            cells: Vec::new(),
        }
    }
}

impl Content for Row {
    type Reader = Positions;
    type Context = Variant;

    fn read(input: &Input, &variant: &Variant) -> Result<Positions, Failure> {
        Ok(Positions {
            lines: input.lines()?,
            put_back: VecDeque::new(),
            variant,
            layout: None,
            last_title: None,
            waiting: VecDeque::new(),
            may_wait: !input.is_stdin(),
        })
    }

    fn is_counted(&self) -> bool {
        true
    }

    fn steps(&self) -> u64 {
        1
    }
}

pub(super) struct Positions {
    lines: FileLines<Bytes>,
    put_back: VecDeque<Line>,
    variant: Variant,
    /// Decided by the first line that is a header or holds a position.
    layout: Option<Layout>,
    last_title: Option<String>,
    /// Lines before that wait here: above a header they are titles, and otherwise errors.
    waiting: VecDeque<Row>,
    /// Whoever writes to stdin may be waiting for each answer.
    may_wait: bool,
}

enum Layout {
    Epd,
    Table(Table),
}

fn is_skipped(line: &str) -> bool {
    let start = line.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    let is_blank = start.chars().all(|c| matches!(c, ',' | ';' | '"' | '-' | '=' | '\t' | ' '));
    is_blank
        || start.starts_with(['#', '%', ';', '\u{1a}'])
        || start.starts_with("//")
        || start.starts_with("```")
}

impl Positions {
    fn next_line(&mut self) -> io::Result<Option<Line>> {
        self.put_back.pop_front().map_or_else(|| self.lines.next().transpose(), |line| Ok(Some(line)))
    }

    fn read(&mut self) -> io::Result<Option<Row>> {
        while let Some(Line { number, text, is_too_long }) = self.next_line()? {
            if is_too_long {
                let epd = Err("the line is longer than 1 MB".to_owned());
                return Ok(Some(Row { epd, ..Row::new(number, "", self.variant) }));
            }
            if self.layout.is_none()
                && let Some(table) = Table::from_header(&text)
            {
                self.adopt(table);
                continue;
            }
            if is_skipped(&text) {
                continue;
            }
            if self.layout.is_none() {
                match Table::from_first_row(&text, self.last_title.replace(text.clone()).as_deref()) {
                    Some(table) => self.adopt(table),
                    None => self.layout = (text.matches('/').count() >= 7).then_some(Layout::Epd),
                }
            }
            return match &self.layout {
                Some(Layout::Table(table)) => self.read_row(&table.clone(), number, &text).map(Some),
                _ => Ok(Some(Row::new(number, &text, self.variant))),
            };
        }
        Ok(None)
    }

    fn adopt(&mut self, table: Table) {
        self.waiting.retain(|_| !table.has_header());
        self.layout = Some(Layout::Table(table));
    }

    fn read_row(&mut self, table: &Table, number: usize, first: &str) -> io::Result<Row> {
        let mut text = first.to_owned();
        let mut more = Vec::new();
        while table.is_open(&text) && more.len() < MOST_LINES_IN_A_ROW {
            let Some(line) = self.next_line()? else { break };
            let is_own_row = !table.can_continue(&line.text) || line.is_too_long;
            text.extend(["\n", &line.text].into_iter().filter(|_| !is_own_row));
            more.push(line);
            if is_own_row {
                break;
            }
        }
        // A quote that is not closed before the next row was a stray one.
        if table.is_open(&text) {
            more.into_iter().rev().for_each(|line| self.put_back.push_front(line));
            text = table.close(first);
        }
        let (fen, id, cells) = table.read(&text);
        let mut row = Row { cells, ..Row::new(number, &fen, self.variant) };
        if let (Ok(epd), Some(id)) = (&mut row.epd, id) {
            epd.operations.push(("id".to_owned(), vec![id]));
        }
        Ok(row)
    }
}

impl Iterator for Positions {
    type Item = io::Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.waiting.is_empty()
            || (self.may_wait && self.layout.is_none() && self.waiting.len() < MOST_TITLES)
        {
            match self.read() {
                Ok(Some(row)) => self.waiting.push_back(row),
                Ok(None) => break,
                Err(error) => return Some(Err(error)),
            }
        }
        self.waiting.pop_front().map(Ok)
    }
}
