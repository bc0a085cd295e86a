//! The positions in a file: lines of FEN or EPD, or the rows of a table that has a column of FENs.

use std::collections::VecDeque;
use std::io::{self, Read};

use tabiya::rules::text::{FileLines, Line, Lines};
use tabiya::rules::{Epd, Variant};

const DELIMITERS: [u8; 3] = [b',', b'\t', b';'];
/// A quoted field may run over this many lines.
const MOST_LINES_IN_A_ROW: usize = 100;

/// A header may come after so many lines of titles.
const MOST_TITLES: usize = 20;

/// A position, or why there is none, with the number of its line.
pub(super) type Row = (usize, Result<Epd, String>);

pub(super) struct Positions<R> {
    lines: FileLines<R>,
    variant: Variant,
    /// Decided by the first line that is a header or holds a position.
    layout: Option<Layout>,
    /// Lines before that wait here: above a header they are titles, and otherwise errors.
    waiting: VecDeque<Row>,
    /// Whoever writes to stdin may be waiting for each answer.
    may_wait: bool,
}

#[derive(Clone, Copy)]
enum Layout {
    Epd,
    Table { delimiter: u8, fen: usize, id: Option<usize> },
}

fn fields(text: &str, delimiter: u8) -> Vec<String> {
    let mut table = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    table
        .records()
        .flatten()
        .take(1)
        .flat_map(|row| row.iter().map(str::to_owned).collect::<Vec<_>>())
        .collect()
}

impl Layout {
    fn from_header(line: &str) -> Option<Self> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let names = fields(&line.to_lowercase().replace([' ', '_'], ""), delimiter);
            let column = |wanted: &[&str]| names.iter().position(|name| wanted.contains(&name.as_str()));
            Some(Self::Table { delimiter, fen: column(&["fen", "epd"])?, id: column(&["puzzleid", "id"]) })
        })
    }

    fn from_first_row(line: &str) -> Option<Self> {
        let table = |delimiter| {
            let fen = fields(line, delimiter).iter().position(|field| field.parse::<Epd>().is_ok())?;
            Some(Self::Table { delimiter, fen, id: None })
        };
        DELIMITERS
            .into_iter()
            .filter(|_| line.parse::<Epd>().is_err())
            .find_map(table)
            .filter(|table| !matches!(table, Self::Table { delimiter: b';' | b'\t', fen: 0, .. }))
            .or((line.matches('/').count() >= 7).then_some(Self::Epd))
    }
}

impl<R: Read> Positions<R> {
    pub(super) fn new(input: R, variant: Variant, may_wait: bool) -> Self {
        Self { lines: Lines::of_file(input), variant, layout: None, waiting: VecDeque::new(), may_wait }
    }

    fn read(&mut self) -> io::Result<Option<Row>> {
        while let Some(Line { number, mut text, is_too_long }) = self.lines.next().transpose()? {
            if is_too_long {
                return Ok(Some((number, Err("the line is longer than 1 MB".to_owned()))));
            }
            if self.layout.is_none()
                && let Some(layout) = Layout::from_header(&text)
            {
                self.layout = Some(layout);
                self.waiting.clear();
                continue;
            }
            let start = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
            let is_blank = start.chars().all(|c| matches!(c, ',' | ';' | '"' | '-' | '=' | '\t' | ' '));
            if is_blank || start.starts_with(['#', '%', ';', '\u{1a}']) || start.starts_with("//") {
                continue;
            }
            let variant = self.variant;
            let parse = |text: &str| Epd::parse(text, variant).map_err(|error| error.to_string());
            self.layout = self.layout.or_else(|| Layout::from_first_row(&text));
            let Some(Layout::Table { delimiter, fen, id }) = self.layout else {
                return Ok(Some((number, parse(&text))));
            };
            let opens_field = text.starts_with('"') || text.contains(&format!("{}\"", char::from(delimiter)));
            for _ in 1..MOST_LINES_IN_A_ROW {
                let is_open = opens_field && text.matches('"').count() % 2 == 1;
                let Some(more) = is_open.then(|| self.lines.next()).flatten() else { break };
                text.extend([" ", &more?.text]);
            }
            let row = fields(&text, delimiter);
            let mut epd = parse(row.get(fen).map_or("", String::as_str));
            if let (Ok(epd), Some(id)) = (&mut epd, id.and_then(|id| row.get(id))) {
                epd.operations.push(("id".to_owned(), vec![id.clone()]));
            }
            return Ok(Some((number, epd)));
        }
        Ok(None)
    }
}

impl<R: Read> Iterator for Positions<R> {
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
