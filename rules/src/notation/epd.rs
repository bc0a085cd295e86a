//! EPD: a position followed by operations such as `bm Nf3; id "test 1";`.

use std::{fmt, str::FromStr};

use super::fields::{self, is_common_opcode, starts_operation};
use super::{FenError, excerpt};
use crate::{Position, Variant};

/// A position with its EPD operations.
///
/// ```
/// use tabiya_rules::Epd;
///
/// let epd: Epd = "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id \"back rank; easy\";".parse()?;
/// assert_eq!(epd.operands("bm"), Some(&["Ra8#".to_owned()][..]));
/// assert_eq!(epd.operands("id").unwrap()[0], "back rank; easy");
/// # Ok::<(), tabiya_rules::FenError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Epd {
    /// The position, with the counters from its FEN fields or its `hmvc` and `fmvn` operations.
    pub position: Position,
    /// The other operations in their order: each opcode with its operands, unquoted.
    pub operations: Vec<(String, Vec<String>)>,
}

impl Epd {
    /// A position without operations.
    pub fn new(position: Position) -> Self {
        Self { position, operations: Vec::new() }
    }

    /// Reads a line of EPD, or a FEN with or without operations after it.
    ///
    /// # Errors
    /// As for [`Position::from_fen`].
    pub fn parse(text: &str, variant: Variant) -> Result<Self, FenError> {
        let (mut setup, rest) = fields::read_fields(text, variant)?;
        let (first_word, after) = rest.trim().split_once(char::is_whitespace).unwrap_or((rest.trim(), ""));
        // Moves or a second FEN here must not be dropped in silence.
        if !(first_word.is_empty() || first_word.contains(';') || starts_operation(first_word, after)) {
            return Err(FenError::TrailingText(excerpt(rest.trim())));
        }
        let mut operations = Vec::new();
        for (opcode, operands) in split_operations(rest) {
            match (opcode.as_str(), operands.as_slice()) {
                ("hmvc", [clock]) => setup.halfmove_clock = fields::read_halfmove_clock(clock)?,
                ("fmvn", [number]) => setup.fullmove_number = fields::read_fullmove_number(number)?,
                _ => operations.push((opcode, operands)),
            }
        }
        Ok(Self { position: setup.build()?, operations })
    }

    /// The operands of the first operation with this opcode.
    pub fn operands(&self, opcode: &str) -> Option<&[String]> {
        self.operations.iter().find(|(name, _)| name == opcode).map(|(_, operands)| operands.as_slice())
    }
}

/// Splits at semicolons, and where one is evidently missing.
fn split_operations(text: &str) -> Vec<(String, Vec<String>)> {
    let mut operations = Vec::<(String, Vec<String>)>::new();
    let mut is_open = false;
    let mut follows_quote = false;
    let mut rest = text.trim_start();
    while let Some((word, is_quoted)) = next_word(&mut rest) {
        rest = rest.trim_start();
        let opens_comment = matches!(word.as_bytes(), [b'c', b'0'..=b'9']) && rest.starts_with('"');
        let is_opcode = !is_quoted && (is_common_opcode(&word) || opens_comment);
        match operations.last_mut().filter(|_| is_open) {
            _ if word == ";" && !is_quoted => is_open = false,
            // In a comment without quotes, `am` is only a word.
            Some((opcode, operands))
                if !is_opcode || operands.is_empty() || (is_comment(opcode) && !follows_quote) =>
            {
                match operands.last_mut().filter(|_| !is_quoted && !takes_text(opcode) && is_mark(&word)) {
                    Some(mv) => mv.push_str(&word),
                    None => operands.push(word),
                }
            }
            _ => {
                operations.push((word, Vec::new()));
                is_open = true;
            }
        }
        follows_quote = is_quoted;
    }
    operations
}

/// Takes a word or a semicolon off the front, and says whether it was quoted.
fn next_word(rest: &mut &str) -> Option<(String, bool)> {
    let Some(quoted) = rest.strip_prefix('"') else {
        let end = rest.find(|c: char| c.is_whitespace() || c == ';').map_or(rest.len(), |end| end.max(1));
        let word;
        (word, *rest) = rest.split_at(end);
        return (end > 0).then(|| (word.to_owned(), false));
    };
    let mut word = String::new();
    let mut chars = quoted.chars();
    while let Some(c) = chars.next().filter(|&c| c != '"') {
        let is_escape = c == '\\' && chars.as_str().starts_with(['"', '\\']);
        word.extend(if is_escape { chars.next() } else { Some(c) });
    }
    *rest = chars.as_str();
    Some((word, true))
}

fn is_comment(opcode: &str) -> bool {
    matches!(opcode.as_bytes(), [b'c', b'0'..=b'9'])
}

fn takes_text(opcode: &str) -> bool {
    opcode == "id" || is_comment(opcode)
}

/// Whether a word is only what may follow a move, such as `+`.
fn is_mark(word: &str) -> bool {
    word.chars().all(|c| matches!(c, '+' | '#' | '!' | '?'))
}

impl FromStr for Epd {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        Self::parse(text, Variant::Standard)
    }
}

impl fmt::Display for Epd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fen = self.position.to_string();
        f.write_str(&fen.split(' ').take(4).collect::<Vec<_>>().join(" "))?;
        let clock = self.position.halfmove_clock();
        let number = self.position.fullmove_number();
        if (clock, number) != (0, 1) {
            write!(f, " hmvc {clock}; fmvn {number};")?;
        }
        // An opcode that is no plain name would be read as a counter.
        let is_plain =
            |opcode: &str| starts_operation(opcode, ";") && opcode.chars().all(char::is_alphanumeric);
        if self.operations.first().is_some_and(|(opcode, _)| !is_plain(opcode)) {
            f.write_str(" ;")?;
        }
        for (opcode, operands) in &self.operations {
            // Otherwise an operand could be read as an opcode, or as the end of a move.
            let is_text = takes_text(opcode)
                || operands.iter().any(|word| is_mark(word) || is_common_opcode(word) || needs_quotes(word));
            write_word(f, opcode, false)?;
            operands.iter().try_for_each(|operand| write_word(f, operand, is_text))?;
            f.write_str(";")?;
        }
        Ok(())
    }
}

fn needs_quotes(word: &str) -> bool {
    word.is_empty() || word.contains(|c: char| c.is_whitespace() || c == ';' || c == '"')
}

fn write_word(f: &mut fmt::Formatter<'_>, word: &str, is_text: bool) -> fmt::Result {
    if is_text || needs_quotes(word) {
        write!(f, " \"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        write!(f, " {word}")
    }
}
