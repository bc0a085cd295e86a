//! The game that is being collected, and the signs that the next one has begun.

use std::collections::HashSet;

use super::lexer::{self, Token};
use super::parser::Placed;
use super::{Entry, FaultyGame, MAX_NESTING, Tag, parser};
use crate::Position;

#[derive(Default)]
pub(super) struct Draft {
    pub tokens: Vec<Placed>,
    pub text: String,
    /// A comment that runs over several lines, with the first of them.
    pub comment: Option<(usize, String)>,
    /// Where prose began in `text`, which is a comment if the moves go on after it.
    pub prose: Option<usize>,
    pub has_moves: bool,
    pub nesting: usize,
    tag_names: HashSet<String>,
    /// A FEN on a line of its own, which counts only if moves follow.
    has_bare_fen: bool,
    last_number: u32,
    is_too_deep: bool,
}

impl Draft {
    /// Comments alone are text between games.
    pub(super) fn is_game(&self) -> bool {
        self.has_moves || !self.tag_names.is_empty()
    }

    /// Whether a line is a sentence that stands after some of the moves, in a paragraph of its own.
    pub(super) fn is_at_prose(&self, line: &str, follows_blank: bool) -> bool {
        match self.prose {
            None => follows_blank && self.has_moves && lexer::is_prose(line),
            Some(_) => {
                !lexer::starts_with_moves(line)
                    && !matches!(
                        lexer::tokens(line).next(),
                        Some(Token::Tag(_) | Token::Result(_) | Token::Open | Token::Close)
                    )
            }
        }
    }

    pub(super) fn takes_fen(&self) -> bool {
        !self.has_moves && !self.has_bare_fen && !self.tag_names.contains("FEN")
    }

    pub(super) fn add_fen(&mut self, line: usize, text: &str) {
        let fen = text.parse().map_or(text.to_owned(), |position: Position| position.to_string());
        let set_up = (!self.tag_names.contains("SetUp")).then(|| Tag::new("SetUp", "1"));
        self.tokens.extend(set_up.into_iter().chain([Tag::new("FEN", &fen)]).map(|tag| Placed {
            line,
            offset: 0,
            token: Token::Tag(tag),
        }));
        self.text += text;
        self.has_bare_fen = true;
    }

    /// Whether this token shows that the next game has begun, although this one gave no result. `ahead` has the
    /// tokens after it.
    pub(super) fn is_ended_by(
        &self,
        token: &Token,
        opens_paragraph: bool,
        ahead: impl Iterator<Item = Token>,
    ) -> bool {
        match token {
            Token::Tag(tag) => {
                self.has_moves || !self.is_game() || (opens_paragraph && self.tag_names.contains(&tag.name))
            }
            Token::Number(1, _) if self.prose.is_some() && self.last_number > 1 => true,
            Token::Number(1, false) if self.nesting == 0 && self.has_moves => {
                (opens_paragraph && self.last_number > 1) || opens_game(ahead)
            }
            Token::Word(word) => self.prose.is_some() && self.last_number == 0 && is_first_move(word),
            _ => false,
        }
    }

    pub(super) fn add(&mut self, line: usize, token: Token) {
        if let Some(start) = self.prose.take() {
            self.tokens.push(Placed {
                line,
                offset: start,
                token: Token::Comment(self.text[start..].trim().to_owned()),
            });
        }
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
                    Token::Number(number, _) if self.nesting == 0 => self.last_number = number,
                    _ => {}
                }
            }
        }
        // The parser stops at the first variation that is too deep.
        if !self.is_too_deep {
            self.tokens.push(Placed { line, offset: self.text.len(), token });
        }
        self.is_too_deep |= self.nesting > MAX_NESTING;
    }

    /// The game, if it is one, and the text after it. `games` counts those of the file.
    pub(super) fn finish(mut self, games: &mut usize) -> Vec<Entry> {
        let mut stray = self.prose.take().map_or(String::new(), |start| self.text.split_off(start));
        if let Some((line, _)) = self.comment.take() {
            self.add(line, Token::syntax("the comment that opens here is never closed"));
        }
        let mut entries = Vec::new();
        if self.is_game() && !self.tokens.iter().all(|placed| matches!(placed.token, Token::Number(..))) {
            *games += 1;
            let tag =
                |placed: &Placed| if let Token::Tag(tag) = &placed.token { Some(tag.clone()) } else { None };
            let tags = self.tokens.iter().filter_map(tag).collect();
            let faulty = |(line, fault)| FaultyGame {
                number: *games,
                line,
                fault,
                tags,
                text: self.text.trim().to_owned(),
            };
            entries.push(
                parser::parse(self.tokens, &self.text)
                    .map_or_else(|error| Entry::Faulty(Box::new(faulty(error))), Entry::Game),
            );
        } else {
            stray.insert_str(0, &self.text);
        }
        entries.extend(
            stray
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .map(|line| Entry::Text(line.to_owned())),
        );
        entries
    }
}

/// Whether what follows a `1.` is a game's opening, and not the rest of a game with a mistyped number.
fn opens_game(ahead: impl Iterator<Item = Token>) -> bool {
    const LOOK_AHEAD: usize = 16;
    let mut ahead = ahead
        .take(LOOK_AHEAD)
        .take_while(|token| !matches!(token, Token::Open | Token::Tag(_) | Token::Result(_)));
    matches!(ahead.next(), Some(Token::Word(word)) if is_first_move(&word))
        && !matches!(ahead.find(|token| matches!(token, Token::Number(..))), Some(Token::Number(3.., _)))
}

fn is_first_move(word: &str) -> bool {
    Position::start().parse_move(word).is_ok()
}
