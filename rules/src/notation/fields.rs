//! Reading the fields with which both a FEN and a line of EPD begin.

use std::str::FromStr;

use super::{FenError, castling, excerpt};
use crate::{Color, File, Piece, Rank, Setup, Square, Variant};

/// Reads the FEN fields, and returns what follows them.
pub(super) fn read_fields(text: &str, variant: Variant) -> Result<(Setup, &str), FenError> {
    let mut fields = Fields(unwrap_pasted(text));
    let mut setup = Setup::default();
    read_board(fields.next().ok_or(FenError::Empty)?, &mut setup)?;
    setup.side_to_move = match fields.next() {
        None | Some("w" | "W") => Color::White,
        Some("b" | "B") => Color::Black,
        Some(other) => return Err(FenError::SideToMove(excerpt(other))),
    };
    setup.castling_rooks = castling::read(fields.next().unwrap_or("-"), &setup, variant)?;
    if let Some(field) = fields.next().filter(|field| !field.chars().all(castling::is_dash)) {
        let square = Square::from_name(&field.to_ascii_lowercase());
        setup.en_passant = Some(square.ok_or_else(|| FenError::EnPassant(excerpt(field)))?);
    }
    if let Some(field) = fields.next_counter() {
        setup.halfmove_clock = read_halfmove_clock(field)?;
    }
    if let Some(field) = fields.next_counter() {
        setup.fullmove_number = read_fullmove_number(field)?;
    }
    Ok((setup, fields.0))
}

pub(super) fn read_halfmove_clock(field: &str) -> Result<u16, FenError> {
    read_counter(field).ok_or_else(|| FenError::HalfmoveClock(excerpt(field)))
}

pub(super) fn read_fullmove_number(field: &str) -> Result<u32, FenError> {
    read_counter(field).ok_or_else(|| FenError::FullmoveNumber(excerpt(field)))
}

fn read_counter<T: FromStr + Default>(field: &str) -> Option<T> {
    if field == "-" { Some(T::default()) } else { field.parse().ok() }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\0' | '\u{1a}')
}

/// Strips what copying leaves around a FEN: blanks, a PGN tag, a `FEN:` label, quotes.
fn unwrap_pasted(text: &str) -> &str {
    let is_quote = |c| matches!(c, '"' | '\'' | '`' | '‘' | '’' | '“' | '”' | '„' | '«' | '»');
    let mut text = text.trim_matches(is_blank);
    if let Some(tag) = text.strip_prefix('[').and_then(|tag| tag.strip_suffix(']')) {
        text = tag.trim_matches(is_blank);
    }
    if text.get(..3).is_some_and(|label| label.eq_ignore_ascii_case("fen")) {
        text = text[3..].trim_start_matches(|c| is_blank(c) || c == ':');
    }
    if text.starts_with(is_quote) {
        text = text.trim_matches(is_quote);
    }
    text
}

/// The text that is still to be read.
struct Fields<'a>(&'a str);

impl<'a> Fields<'a> {
    fn next(&mut self) -> Option<&'a str> {
        let is_gap = |c| is_blank(c) || c == '_';
        let text = self.0.trim_start_matches(is_gap);
        let (field, rest) = text.split_at(text.find(|c| is_gap(c) || c == ';').unwrap_or(text.len()));
        self.0 = rest;
        Some(field).filter(|field| !field.is_empty())
    }

    /// The next field, unless EPD operations begin there.
    fn next_counter(&mut self) -> Option<&'a str> {
        let mut ahead = Fields(self.0);
        let field = ahead.next()?;
        if starts_operation(field, ahead.0) {
            return None;
        }
        *self = ahead;
        Some(field)
    }
}

fn read_board(field: &str, setup: &mut Setup) -> Result<(), FenError> {
    let rows = field.strip_suffix('/').unwrap_or(field).split('/');
    let count = rows.clone().count();
    if count != 8 {
        return Err(FenError::RankCount(count));
    }
    for (row, rank) in rows.zip(Rank::ALL.into_iter().rev()) {
        let mut squares = 0;
        for letter in row.chars() {
            if let Some(gap @ 1..) = letter.to_digit(10) {
                squares += gap as usize;
                continue;
            }
            let piece = Piece::from_char(letter).ok_or(FenError::UnknownPiece { rank, letter })?;
            if let Some(file) = File::from_index(squares) {
                setup.board[Square::new(file, rank)] = Some(piece);
            }
            squares += 1;
        }
        if squares != 8 {
            return Err(FenError::RankLength { rank, squares });
        }
    }
    Ok(())
}

/// Whether `word` is an opcode: a name with a semicolon somewhere after it, or a common one without.
pub(super) fn starts_operation(word: &str, after: &str) -> bool {
    is_common_opcode(word)
        || (word.starts_with(|c: char| c.is_ascii_alphabetic()) && word != "moves" && after.contains(';'))
}

pub(super) fn is_common_opcode(word: &str) -> bool {
    matches!(
        word,
        "bm" | "am"
            | "sm"
            | "pm"
            | "dm"
            | "id"
            | "ce"
            | "pv"
            | "c0"
            | "c9"
            | "acd"
            | "acn"
            | "acs"
            | "eco"
            | "hmvc"
            | "fmvn"
    )
}
