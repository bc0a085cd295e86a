//! The rows of a CSV or the like, as people really save them.

use tabiya::rules::Epd;

const DELIMITERS: [u8; 3] = [b',', b'\t', b';'];
/// The names of a column of positions, the likeliest first.
const FEN_COLUMNS: [&str; 6] = ["fen", "epd", "position", "fenstring", "startfen", "board"];
/// Stands in for a character while the CSV reader must not act on it.
const PLACEHOLDER: char = '\u{fdd0}';

#[derive(Clone)]
pub(super) struct Table {
    delimiter: u8,
    fen: usize,
    id: Option<usize>,
    /// None without a header.
    names: Vec<String>,
}

fn records(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).trim(csv::Trim::All);
    let fields =
        |record: csv::StringRecord| record.iter().map(|field| field.replace(PLACEHOLDER, "\"")).collect();
    builder.from_reader(text.as_bytes()).into_records().flatten().map(fields).collect()
}

fn fields(text: &str, delimiter: u8) -> Vec<String> {
    records(text, delimiter).into_iter().next().unwrap_or_default()
}

fn column(names: &[String], wanted: &[&str]) -> Option<usize> {
    wanted.iter().find_map(|wanted| {
        names.iter().position(|name| name.to_lowercase().replace([' ', '_'], "") == *wanted)
    })
}

fn is_fen(field: &str) -> bool {
    field.parse::<Epd>().is_ok()
}

impl Table {
    pub(super) fn from_header(line: &str) -> Option<Self> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let names = fields(line, delimiter);
            let fen = column(&names, &FEN_COLUMNS).filter(|_| !names.iter().any(|name| is_fen(name)))?;
            Some(Self { delimiter, fen, id: column(&names, &["puzzleid", "id"]), names })
        })
    }

    /// `above` is the line before, which is the header if it has as many fields.
    pub(super) fn from_first_row(line: &str, above: Option<&str>) -> Option<Self> {
        let table = |delimiter| {
            let row = fields(line, delimiter);
            let names = above
                .map(|above| fields(above, delimiter))
                .filter(|names| names.len() == row.len())
                .unwrap_or_default();
            let fen = row.iter().position(|field| is_fen(field))?;
            // A bad FEN in the same column makes it a row, and no header.
            let names =
                if names.get(fen).is_some_and(|name| name.contains('/')) { Vec::new() } else { names };
            Some(Self { delimiter, fen, id: column(&names, &["puzzleid", "id"]), names })
        };
        // A line of EPD may have semicolons, commas and tabs too.
        let is_table = |table: &Self| {
            table.names.len() > 1 || (!is_fen(line) && (table.fen > 0 || table.delimiter == b','))
        };
        DELIMITERS.into_iter().filter_map(table).find(is_table)
    }

    pub(super) fn has_header(&self) -> bool {
        !self.names.is_empty()
    }

    /// Whether the text ends inside a quoted field.
    pub(super) fn is_open(&self, text: &str) -> bool {
        text.contains('"') && records(&format!("{text}\n{PLACEHOLDER}"), self.delimiter).len() == 1
    }

    /// Whether a line can be the rest of a quoted field: it closes that as CSV does, or else is no row in its own right.
    pub(super) fn can_continue(&self, line: &str) -> bool {
        match line.replace("\"\"", "").split_once('"') {
            Some((_, after)) => after.trim_end().bytes().next().is_none_or(|next| next == self.delimiter),
            None => !fields(line, self.delimiter).get(self.fen).is_some_and(|field| is_fen(field)),
        }
    }

    /// The line with a quote that is never closed as a plain character.
    pub(super) fn close(&self, line: &str) -> String {
        let start =
            line.rfind(&format!("{}\"", char::from(self.delimiter))).map_or(0, |delimiter| delimiter + 1);
        match line[start..].strip_prefix('"').filter(|_| self.is_open(line)) {
            Some(rest) => format!("{}{PLACEHOLDER}{rest}", &line[..start]),
            None => line.to_owned(),
        }
    }

    /// The row's FEN, its name, and all its cells with the names of their columns.
    pub(super) fn read(&self, text: &str) -> (String, Option<String>, Vec<(String, String)>) {
        let mut row = fields(text, self.delimiter);
        row.resize(row.len().max(self.names.len()), String::new());
        // A column may be called Position and hold a rank.
        let named = row.get(self.fen).filter(|field| field.contains('/'));
        let fen = named
            .or(row.iter().find(|field| is_fen(field)))
            .or(row.get(self.fen))
            .cloned()
            .unwrap_or_default();
        let id = self.id.and_then(|id| row.get(id).cloned());
        let name = |index: usize| {
            let own =
                self.names.get(index).filter(|name| !name.is_empty() && !self.names[..index].contains(name));
            own.cloned().unwrap_or(format!("column_{}", index + 1))
        };
        (fen, id, row.into_iter().enumerate().map(|(index, cell)| (name(index), cell)).collect())
    }
}
