//! Writing PGN.

use std::fmt::{self, Display, Formatter};

use super::{Entry, Record, Variation};
use crate::{Color, Position};

const LINE_WIDTH: usize = 80;

/// The entry as it stands in a file, with the blank line after a game.
impl Display for Entry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game(record) => record.fmt(f),
            Self::Faulty(game) => write!(f, "{}\n\n", game.text),
            Self::Text(text) => {
                fill_lines(text.split([' ', '\r', '\n'])).iter().try_for_each(|line| writeln!(f, "% {line}"))
            }
        }
    }
}

/// The game in PGN's export format, with its tags as they came and a blank line after it. A line stops before any move that is illegal.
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
    fn word(&mut self, word: &str) -> fmt::Result {
        let width = word.chars().count();
        if self.column > 0 && self.column + 1 + width >= LINE_WIDTH {
            self.end_line()?;
        }
        let gap = if self.column > 0 { " " } else { "" };
        self.column += gap.len() + width;
        write!(self.f, "{gap}{word}")
    }

    fn end_line(&mut self) -> fmt::Result {
        self.column = 0;
        self.f.write_str("\n")
    }

    fn comments(&mut self, comments: &[String]) -> fmt::Result {
        for comment in comments {
            if comment.contains('}') {
                let pieces = comment.split(['\r', '\n']).flat_map(unbreakable_pieces);
                fill_lines(pieces).iter().try_for_each(|line| self.comment(line.trim()))?;
            } else {
                self.comment(comment)?;
            }
        }
        Ok(())
    }

    fn comment(&mut self, text: &str) -> fmt::Result {
        // Only a rest-of-line comment can hold a closing brace. Some readers drop those, so nothing else gets one.
        if text.contains('}') {
            self.word(&format!("; {text}"))?;
            return self.end_line();
        }
        // A blank line would end the game for some readers.
        for (index, line) in
            format!("{{ {text} }}").lines().filter(|line| !line.trim().is_empty()).enumerate()
        {
            if index > 0 {
                self.end_line()?;
            }
            unbreakable_pieces(line).into_iter().try_for_each(|piece| self.word(piece))?;
        }
        Ok(())
    }

    fn variation(&mut self, variation: &Variation, start: &Position) -> fmt::Result {
        self.comments(&variation.comments)?;
        let mut position = start.clone();
        let mut needs_number = true;
        for node in &variation.nodes {
            let Some(next) = node.play(&position) else { break };
            let number = number_in(&position, needs_number);
            let san = node.mv.and_then(|mv| position.to_san(mv)).unwrap_or("--".to_owned());
            self.word(&format!("{number}{san}"))?;
            node.nags.iter().try_for_each(|nag| self.word(&format!("${nag}")))?;
            self.comments(&node.comments)?;
            for alternative in &node.variations {
                self.word("(")?;
                self.variation(alternative, &position)?;
                self.word(")")?;
            }
            needs_number = !node.comments.is_empty() || !node.variations.is_empty();
            position = next;
        }
        // Its last line may end in a rest-of-line comment.
        let unread = format!("{}{}", number_in(&position, needs_number), variation.unread);
        for line in unread.lines().filter(|line| !variation.unread.is_empty() && !line.trim().is_empty()) {
            self.word(line)?;
            self.end_line()?;
        }
        Ok(())
    }
}

/// What stands before the move in this position.
fn number_in(position: &Position, follows_a_break: bool) -> String {
    match position.side_to_move() {
        Color::White => format!("{}. ", position.fullmove_number()),
        Color::Black if follows_a_break => format!("{}... ", position.fullmove_number()),
        Color::Black => String::new(),
    }
}

/// Joins words into lines that leave room for a mark and a space before them.
fn fill_lines<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if "% ".len() + line.chars().count() + 1 + word.chars().count() < LINE_WIDTH => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// Splits a line of a comment at its spaces, but not beside a brace, inside a command like `[%clk 0:05:00]`, or
/// before a `%`, which at the start of a line is PGN's escape.
fn unbreakable_pieces(line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (space, _) in line.match_indices(' ') {
        let piece = &line[start..space];
        let after = &line[space + 1..];
        let is_in_command = piece.len() < LINE_WIDTH / 2
            && piece.rsplit_once("[%").is_some_and(|(_, rest)| !rest.contains(']'));
        if !(piece.is_empty() || piece == "{" || is_in_command || after.starts_with(['%', '}', ' '])) {
            pieces.push(piece);
            start = space + 1;
        }
    }
    pieces.push(&line[start..]);
    pieces
}
