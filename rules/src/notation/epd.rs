//! EPD: a position followed by operations such as `bm Nf3; id "test 1";`.

use std::{fmt, str::FromStr};

use super::excerpt;
use super::fields::{self, FenError, starts_operation};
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

fn split_operations(text: &str) -> Vec<(String, Vec<String>)> {
    let mut operations = Vec::new();
    let mut words = Vec::new();
    let mut chars = text.chars().peekable();
    loop {
        match chars.next() {
            end @ (None | Some(';')) => {
                if !words.is_empty() {
                    operations.push((words.remove(0), std::mem::take(&mut words)));
                }
                if end.is_none() {
                    return operations;
                }
            }
            Some('"') => {
                let mut word = String::new();
                while let Some(c) = chars.next().filter(|&c| c != '"') {
                    let escaped = chars.next_if(|&next| c == '\\' && matches!(next, '"' | '\\'));
                    word.push(escaped.unwrap_or(c));
                }
                words.push(word);
            }
            Some(blank) if blank.is_whitespace() => {}
            Some(first) => {
                let rest = std::iter::from_fn(|| chars.next_if(|&c| !c.is_whitespace() && c != ';'));
                words.push(std::iter::once(first).chain(rest).collect());
            }
        }
    }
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
        let (clock, number) = (self.position.halfmove_clock(), self.position.fullmove_number());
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
            let takes_text = matches!(opcode.as_bytes(), b"id" | [b'c', b'0'..=b'9']);
            write_word(f, opcode, false)?;
            operands.iter().try_for_each(|operand| write_word(f, operand, takes_text))?;
            f.write_str(";")?;
        }
        Ok(())
    }
}

fn write_word(f: &mut fmt::Formatter<'_>, word: &str, is_text: bool) -> fmt::Result {
    if is_text || word.is_empty() || word.contains(|c: char| c.is_whitespace() || c == ';' || c == '"') {
        write!(f, " \"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        write!(f, " {word}")
    }
}
