//! Splitting a file into games.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::lexer::{self, Token};
use super::{Entry, Fault, FaultyGame, MAX_GAME_BYTES, MAX_LINE_BYTES, parser};
use crate::text::{FileLines, Line, Lines};

/// Reads the [entries](Entry) of a PGN file, holding only one game in memory at a time.
pub struct Reader<R> {
    lines: FileLines<R>,
    draft: Draft,
    ready: VecDeque<Entry>,
    games: usize,
    follows_blank: bool,
    has_ended: bool,
}

/// The game that is being collected.
#[derive(Default)]
struct Draft {
    tokens: Vec<(usize, Token)>,
    text: String,
    /// A comment that runs over several lines, with the first of them.
    comment: Option<(usize, String)>,
    tag_names: std::collections::HashSet<String>,
    has_moves: bool,
    last_number: u32,
    nesting: usize,
}

impl Draft {
    /// Comments alone are text between games.
    fn is_game(&self) -> bool {
        self.has_moves || !self.tag_names.is_empty()
    }

    /// Whether this token shows that the next game has begun, although this one gave no result.
    fn is_ended_by(&self, token: &Token, opens_paragraph: bool) -> bool {
        match token {
            Token::Tag(tag) => {
                self.has_moves || !self.is_game() || (opens_paragraph && self.tag_names.contains(&tag.name))
            }
            Token::Number(1) => opens_paragraph && self.nesting == 0 && self.last_number > 1,
            _ => false,
        }
    }

    fn add(&mut self, line: usize, token: Token) {
        match &token {
            Token::OpenComment(text) => return self.comment = Some((line, text.clone())),
            Token::Tag(tag) => drop(self.tag_names.insert(tag.name.clone())),
            Token::Comment(_) => {}
            // A damaged tag must not split its game in two.
            Token::Fault(_) if !self.has_moves => drop(self.tag_names.insert(String::new())),
            other => {
                self.has_moves = true;
                match *other {
                    Token::Open => self.nesting += 1,
                    Token::Close => self.nesting = self.nesting.saturating_sub(1),
                    Token::Number(number) if self.nesting == 0 => self.last_number = number,
                    _ => {}
                }
            }
        }
        self.tokens.push((line, token));
    }
}

impl<R: Read> Reader<R> {
    /// Reads from a file or any other source of bytes, which needs no buffering.
    pub fn new(input: R) -> Self {
        let lines = Lines::of_file(input);
        Self {
            lines,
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
        } else if follows_blank && self.draft.has_moves && lexer::is_prose(rest) {
            self.finish_game();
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
            if self.draft.is_ended_by(&token, std::mem::take(&mut opens_paragraph)) {
                self.finish_game();
            }
            self.draft.text += &before[..before.len() - rest.len()];
            let is_last = matches!(token, Token::Result(_)) && self.draft.nesting == 0;
            self.draft.add(number, token);
            if is_last {
                self.finish_game();
            }
        }
    }

    fn finish_game(&mut self) {
        let mut draft = std::mem::take(&mut self.draft);
        if let Some((line, _)) = draft.comment.take() {
            draft.add(line, Token::Fault(Fault::Syntax("the comment that opens here is never closed")));
        }
        let is_game =
            draft.is_game() && !draft.tokens.iter().all(|(_, token)| matches!(token, Token::Number(_)));
        if !is_game {
            let lines = draft.text.lines().map(str::trim).filter(|line| !line.is_empty());
            return self.ready.extend(lines.map(|line| Entry::Text(line.to_owned())));
        }
        self.games += 1;
        self.ready.push_back(match parser::parse(draft.tokens) {
            Ok(record) => Entry::Game(record),
            Err((line, fault)) => Entry::Faulty(Box::new(FaultyGame {
                number: self.games,
                line,
                fault,
                text: draft.text.trim().to_owned(),
            })),
        });
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.has_ended {
            match self.lines.next().map(|line| self.read_line(&line?)) {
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
