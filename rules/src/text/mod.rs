//! Lines of text from bytes, however the file was saved.

mod decoder;

use std::io::{self, BufRead, Read};

pub use decoder::Decoder;
use encoding_rs::Encoding;

/// The longest line that is held in memory.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// How much of a longer line is kept, to tell what it was.
const KEPT_BYTES: usize = 64;
/// In a file, a line that has not ended after this much more never will.
const MOST_SKIPPED_BYTES: u64 = 16 << 20;

/// A line without its line end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// The text; only its start if the line is too long.
    pub text: String,
    /// Whether the line had more than [`MAX_LINE_BYTES`].
    pub is_too_long: bool,
}

/// Splits at LF, CRLF or CR.
pub struct Lines<R> {
    input: R,
    number: usize,
    follows_cr: bool,
    /// How much has been skipped of a line that was too long, until its end is found.
    skipped: Option<u64>,
    most_skipped: u64,
    to_text: fn(&[u8]) -> String,
}

/// The lines of a file, which is in one encoding throughout.
pub type FileLines<R> = Lines<Decoder<R>>;

impl<R: Read> FileLines<R> {
    /// Reads a file.
    pub fn of_file(input: R) -> Self {
        Self::of_file_in(input, None)
    }

    /// Reads a file whose encoding may be known.
    pub fn of_file_in(input: R, encoding: Option<&'static Encoding>) -> Self {
        // Only a line that was cut for its length can end within a letter.
        let to_text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { most_skipped: MOST_SKIPPED_BYTES, to_text, ..Self::new(Decoder::new(input, encoding)) }
    }

    /// That of the lines so far.
    pub fn encoding(&self) -> &'static Encoding {
        self.input.encoding()
    }

    /// The rest of the file, in UTF-8.
    pub fn into_text(self) -> Decoder<R> {
        self.input
    }
}

impl<R: BufRead> Lines<R> {
    /// Reads a stream of commands, each a text of its own, and never waits for more than the end of the line.
    pub fn new(input: R) -> Self {
        let to_text =
            |bytes: &[u8]| decoder::guess(bytes, true).decode_without_bom_handling(bytes).0.into_owned();
        Self { input, number: 0, follows_cr: false, skipped: None, most_skipped: u64::MAX, to_text }
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        let mut is_too_long = false;
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            if buffer.is_empty() {
                if bytes.is_empty() {
                    return Ok(None);
                }
                break;
            }
            if std::mem::take(&mut self.follows_cr) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let part = &buffer[..end.unwrap_or(buffer.len())];
            match &mut self.skipped {
                Some(skipped) => *skipped += part.len() as u64,
                None => bytes.extend_from_slice(part),
            }
            self.follows_cr = end.is_some_and(|end| buffer[end] == b'\r');
            let used = part.len() + usize::from(end.is_some());
            self.input.consume(used);
            if self.skipped.is_some_and(|skipped| skipped > self.most_skipped) {
                return Err(io::Error::other(format!("line {} has no end, so this is no text", self.number)));
            }
            if bytes.len() > MAX_LINE_BYTES {
                bytes.truncate(KEPT_BYTES);
                is_too_long = true;
                self.skipped = end.is_none().then_some(0);
                break;
            }
            if end.is_some() && self.skipped.take().is_none() {
                break;
            }
        }
        self.number += 1;
        // Files that were joined together have a byte order mark in the middle.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        Ok(Some(Line { number: self.number, text: (self.to_text)(bytes), is_too_long }))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(bytes: &[u8]) -> Vec<String> {
        Lines::of_file(bytes).map(|line| line.unwrap().text).collect()
    }

    #[test]
    fn line_ends_and_encodings_make_no_difference() {
        let expected = ["Réti", "", "a", "b"];
        assert_eq!(texts("\u{feff}Réti\r\n\r\na\rb".as_bytes()), expected);
        assert_eq!(texts(b"R\xe9ti\n\na\nb\n"), expected);
        assert_eq!(texts(b"H\xe9l\xe8ne"), ["Hélène"]);
        let utf_16: Vec<_> = "\u{feff}Réti\r\n\r\na\r\nb".encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_eq!(texts(&utf_16), expected);
    }

    #[test]
    fn a_code_page_is_told_however_late_it_shows_and_a_mixture_is_refused() {
        let late = [&b"1. e4\n".repeat(300_000)[..], b"[White \"\xca\xe0\xf0\xef\xee\xe2\"]"].concat();
        assert_eq!(texts(&late).last().unwrap(), "[White \"Карпов\"]");
        let far_apart = [&b"R\xc3\xa9ti\n"[..], &late].concat();
        for mixed in [&b"R\xe9ti\nR\xc3\xa9ti\n"[..], b"R\xc3\xa9ti\nR\xe9ti\n", &far_apart] {
            let error = Lines::of_file(mixed).find_map(Result::err).unwrap();
            assert!(error.to_string().contains("in one encoding"), "{error}");
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        let mut lines = Lines::of_file(io::repeat(0));
        assert!(lines.next().unwrap().unwrap().is_too_long && lines.next().unwrap().is_err());
    }

    #[test]
    fn an_overlong_line_is_flagged_and_the_next_is_whole() {
        let input = io::repeat(b'x').take(3 * MAX_LINE_BYTES as u64).chain(&b"\nnext"[..]);
        let lines: Vec<_> = Lines::of_file(input).map(Result::unwrap).collect();
        assert!(lines[0].is_too_long && lines[0].text.len() == KEPT_BYTES);
        assert_eq!(lines[1], Line { number: 2, text: "next".to_owned(), is_too_long: false });
    }
}
