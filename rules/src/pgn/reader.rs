//! Splitting a file into games.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::draft::Draft;
use super::lexer::{self, Token};
use super::{Entry, MAX_GAME_BYTES, MAX_GAME_TOKENS, MAX_LINE_BYTES};
use crate::text::{FileLines, Line, Lines};

/// Reads the [entries](Entry) of a PGN file, holding only one game in memory at a time.
pub struct Reader<R> {
    lines: FileLines<R>,
    /// The next line, if it had to be looked at early.
    peeked: Option<io::Result<Line>>,
    draft: Draft,
    ready: VecDeque<Entry>,
    games: usize,
    follows_blank: bool,
    has_ended: bool,
}

impl<R: Read> Reader<R> {
    /// Reads from a file or any other source of bytes, which needs no buffering.
    pub fn new(input: R) -> Self {
        Self::from_lines(Lines::of_file(input))
    }

    /// The same for a file that has been opened as text, as with a known encoding.
    pub fn from_lines(lines: FileLines<R>) -> Self {
        Self {
            lines,
            peeked: None,
            draft: Draft::default(),
            ready: VecDeque::new(),
            games: 0,
            follows_blank: true,
            has_ended: false,
        }
    }

    fn read_line(&mut self, line: &Line) -> io::Result<()> {
        let refuse = |what, limit: usize| {
            Err(io::Error::other(format!("line {}: {what} is longer than {} MB", line.number, limit >> 20)))
        };
        if line.is_too_long {
            return refuse("the line", MAX_LINE_BYTES);
        }
        if self.draft.text.len() > MAX_GAME_BYTES {
            return refuse("the game", MAX_GAME_BYTES);
        }
        if self.draft.tokens.len() > MAX_GAME_TOKENS {
            return Err(io::Error::other(format!(
                "line {}: the game has over {MAX_GAME_TOKENS} moves and marks",
                line.number
            )));
        }
        let follows_blank = std::mem::replace(&mut self.follows_blank, line.text.trim().is_empty());
        // A comment that was never closed must not swallow the games after it.
        if follows_blank && line.text.starts_with("[Event \"") && self.draft.comment.is_some() {
            self.finish_game();
        }

        let mut rest = line.text.as_str();
        if let Some((first_line, mut comment)) = self.draft.comment.take() {
            let (inside, after) =
                rest.split_once('}').map_or((rest, None), |(inside, after)| (inside, Some(after)));
            comment.extend(["\n", inside]);
            self.draft.text += &rest[..rest.len() - after.map_or(0, str::len)];
            match after {
                Some(_) => self.draft.add(first_line, Token::Comment(comment.trim().to_owned())),
                None => self.draft.comment = Some((first_line, comment)),
            }
            rest = after.unwrap_or_default();
        } else if let Some(escaped) = rest.strip_prefix('%') {
            self.ready.push_back(Entry::Text(escaped.trim().to_owned()));
            return Ok(());
        } else if let Some((fen, moves)) = lexer::split_fen(rest) {
            if !self.draft.takes_fen() {
                self.finish_game();
            }
            self.draft.add_fen(line.number, fen);
            rest = moves;
        } else if self.draft.is_at_prose(rest, follows_blank) {
            self.draft.prose.get_or_insert(self.draft.text.len());
            self.draft.text += std::mem::take(&mut rest);
        }
        self.read_tokens(line.number, rest, follows_blank);
        if !self.draft.text.is_empty() {
            self.draft.text.push('\n');
        }
        Ok(())
    }

    fn read_tokens(&mut self, number: usize, mut rest: &str, mut opens_paragraph: bool) {
        loop {
            let before = rest;
            let Some(token) = lexer::next_token(&mut rest) else { return };
            let is_tag = matches!(token, Token::Tag(_))
                || (before.trim_start().starts_with('[') && before.contains('"'));
            if !self.draft.is_game() && !is_tag && !lexer::starts_with_moves(before) {
                self.finish_game();
                return self.ready.push_back(Entry::Text(before.trim().to_owned()));
            }
            if matches!(token, Token::Number(1, false)) && self.draft.has_moves && self.peeked.is_none() {
                self.peeked = self.lines.next();
            }
            let next_line = self.peeked.iter().flatten().flat_map(|line| lexer::tokens(&line.text));
            if self.draft.is_ended_by(
                &token,
                std::mem::take(&mut opens_paragraph),
                lexer::tokens(rest).chain(next_line),
            ) {
                self.finish_game();
            }
            let is_last = matches!(token, Token::Result(_)) && self.draft.nesting == 0;
            self.draft.add(number, token);
            self.draft.text += &before[..before.len() - rest.len()];
            if is_last {
                self.finish_game();
            }
        }
    }

    fn finish_game(&mut self) {
        self.ready.extend(std::mem::take(&mut self.draft).finish(&mut self.games));
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.has_ended {
            match self.peeked.take().or_else(|| self.lines.next()).map(|line| self.read_line(&line?)) {
                Some(Ok(())) => {}
                Some(Err(error)) => {
                    self.has_ended = true;
                    return Some(Err(error));
                }
                None => {
                    self.has_ended = true;
                    self.finish_game();
                }
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
