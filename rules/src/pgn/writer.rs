//! Writing PGN.

use std::fmt::{self, Display, Formatter};

use super::{Entry, Record, SUFFIXES, Variation};
use crate::{Color, Position};

const LINE_WIDTH: usize = 80;

/// The entry as it stands in a file, with the blank line after a game.
impl Display for Entry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game(record) => record.fmt(f),
            Self::Faulty(game) => write!(f, "{}\n\n", game.text),
            Self::Text(text) => writeln!(f, "% {}", text.replace(['\r', '\n'], " ")),
        }
    }
}

/// The game in standard PGN, with a blank line after it. A line stops before any move that is illegal.
impl Display for Record {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.tags.iter().try_for_each(|tag| writeln!(f, "[{} \"{}\"]", tag.name, tag.spelling))?;
        // A result alone would be taken for stray text.
        let is_bare = self.tags.is_empty() && self.line.nodes.is_empty();
        if is_bare {
            writeln!(f, "[Result \"{}\"]", self.result)?;
        }
        if is_bare || !self.tags.is_empty() {
            writeln!(f)?;
        }
        let mut writer = Writer { f, column: 0 };
        writer.variation(&self.line, &self.start)?;
        writer.word(self.result)?;
        f.write_str("\n\n")
    }
}

struct Writer<'a, 'b> {
    f: &'a mut Formatter<'b>,
    column: usize,
}

impl Writer<'_, '_> {
    /// Lines break only between words, so that no comment changes.
    fn word(&mut self, word: &str) -> fmt::Result {
        if self.column > 0 {
            let fits = self.column + 1 + word.chars().count() < LINE_WIDTH;
            self.f.write_str(if fits { " " } else { "\n" })?;
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.column = word
            .rsplit_once('\n')
            .map_or(self.column + word.chars().count(), |(_, last)| last.chars().count());
        self.f.write_str(word)
    }

    fn comments(&mut self, comments: &[String]) -> fmt::Result {
        for comment in comments {
            if comment.contains('}') {
                // Only a rest-of-line comment can hold a closing brace.
                comment.split(['\r', '\n']).try_for_each(|line| self.word(&format!("; {line}\n")))?;
            } else {
                self.word(&format!("{{ {comment} }}"))?;
            }
        }
        Ok(())
    }

    fn variation(&mut self, variation: &Variation, start: &Position) -> fmt::Result {
        self.comments(&variation.comments)?;
        let (mut position, mut needs_number) = (start.clone(), true);
        for node in &variation.nodes {
            let Some(next) = node.play(&position) else { break };
            let number = match position.side_to_move() {
                Color::White => format!("{}. ", position.fullmove_number()),
                Color::Black if needs_number => format!("{}... ", position.fullmove_number()),
                Color::Black => String::new(),
            };
            let san = node.mv.and_then(|mv| position.to_san(mv)).unwrap_or("--".to_owned());
            let (suffix, nags) = match &node.nags[..] {
                [first @ 1..=6, others @ ..] => (SUFFIXES[usize::from(first - 1)], others),
                nags => ("", nags),
            };
            self.word(&format!("{number}{san}{suffix}"))?;
            nags.iter().try_for_each(|nag| self.word(&format!("${nag}")))?;
            self.comments(&node.comments)?;
            for alternative in &node.variations {
                self.word("(")?;
                self.variation(alternative, &position)?;
                self.word(")")?;
            }
            needs_number = !node.comments.is_empty() || !node.variations.is_empty();
            position = next;
        }
        Ok(())
    }
}
