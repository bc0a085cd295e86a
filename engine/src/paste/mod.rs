//! A game from whatever people paste: a FEN, moves, PGN or, with the feature `links`, a Lichess link.
//!
//! ```
//! use tabiya::{paste, rules::Variant};
//!
//! let by_moves = paste::read("1. e4 e5 2. Nf3", Variant::Standard, 1)?.game(None)?;
//! let by_fen = paste::read(&by_moves.position().to_string(), Variant::Standard, 1)?.game(None)?;
//! assert_eq!(by_moves.position(), by_fen.position());
//! # Ok::<(), paste::PasteError>(())
//! ```

mod error;
#[cfg(feature = "links")]
mod lichess;
mod moves;

use std::io::Read;

use crate::rules::Variant;
use crate::rules::pgn::{Entry, Fault, Reader, Record, Warning};
use crate::{Game, Position};
pub use error::{PasteError, PgnError};
pub use moves::move_words;

/// What a text turned out to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pasted {
    /// The game. For a FEN it has no moves.
    pub record: Record,
    /// Whether the text was a game, and not a position or a link.
    pub is_pgn: bool,
    /// Whether more games follow it.
    pub has_more: bool,
}

impl Pasted {
    /// The game after so many half-moves, or after all. A null move cuts off the history.
    ///
    /// # Errors
    /// If it has fewer.
    pub fn game(&self, plies: Option<usize>) -> Result<Game, PasteError> {
        let nodes = &self.record.line.nodes;
        let wanted = plies.unwrap_or(nodes.len());
        let mut game = Game::new(self.record.start.clone());
        for node in nodes.get(..wanted).ok_or(PasteError::NoSuchPly { wanted, last: nodes.len() })? {
            match node.mv {
                Some(mv) => game.play_on(mv)?,
                None => game = Game::new(game.position().pass().ok_or(PasteError::PassInCheck)?),
            }
        }
        Ok(game)
    }
}

impl From<&Game> for Pasted {
    fn from(game: &Game) -> Self {
        Self { record: game.into(), is_pgn: false, has_more: false }
    }
}

/// Reads any of the forms. `variant` is for the castling rights of a FEN, and `number` chooses among games, from 1.
///
/// # Errors
/// If it is none of them, with the cause for the form that it looks like.
pub fn read(text: &str, variant: Variant, number: usize) -> Result<Pasted, PasteError> {
    #[cfg(feature = "links")]
    if let Some(link) = lichess::read_url(text) {
        let link = link.map_err(PasteError::Link)?;
        let mut game =
            Game::new(read_fen(&link.fen, if link.is_chess960 { Variant::Chess960 } else { variant })?);
        moves::play_words(&mut game, move_words(&link.moves).take(link.ply.unwrap_or(usize::MAX)))?;
        return Ok(Pasted::from(&game));
    }
    if has_tags_or_numbers(text) {
        return Ok(read_pgn(text.as_bytes(), number)?);
    }
    match read_fen(text, variant) {
        Ok(start) => {
            let mut pasted = Pasted::from(&Game::new(start));
            let is_doubtful = variant == Variant::Standard && Position::may_be_chess960(text);
            pasted.record.warnings.extend(is_doubtful.then(|| Warning::new(1, Fault::Castling)));
            Ok(pasted)
        }
        Err(as_fen) if move_words(text).any(|word| word.contains('/')) || text.trim().is_empty() => {
            Err(as_fen.into())
        }
        Err(as_fen) => {
            read_pgn(text.as_bytes(), number).map_err(|as_pgn| PasteError::Neither(as_fen, as_pgn))
        }
    }
}

/// A lone `[FEN]` tag counts as a FEN, and so does an EPD line that quotes moves.
fn has_tags_or_numbers(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default().trim_start_matches('\u{feff}');
    let has_numbered_move = text
        .split_whitespace()
        .any(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.'));
    let is_lone_tag = text.matches('[').count() == 1 && text.contains('/') && text.trim_end().ends_with(']');
    (first_word.starts_with(['[', '{']) && !is_lone_tag)
        || (has_numbered_move && (!first_word.contains('/') || text.trim().contains('\n')))
}

fn read_fen(fen: &str, variant: Variant) -> Result<Position, crate::rules::FenError> {
    if fen == "startpos" { Ok(Position::start()) } else { Position::from_fen(fen, variant) }
}

/// The game with this number, from 1, in text that is known to be PGN. To go through all games, use [`Reader`].
///
/// # Errors
/// If there is no such game, or it cannot be read.
pub fn read_pgn(bytes: impl Read, number: usize) -> Result<Pasted, PgnError> {
    choose(Reader::new(bytes), number)
}

/// The game with this number, from 1, among those of a [`Reader`].
///
/// # Errors
/// If there is no such game, or its main line cannot be read to its end.
pub fn choose(
    entries: impl Iterator<Item = std::io::Result<Entry>>,
    number: usize,
) -> Result<Pasted, PgnError> {
    let mut games = entries.filter(|entry| !matches!(entry, Ok(Entry::Text(_))));
    let mut count = 0;
    while let Some(entry) = games.next().transpose()? {
        count += 1;
        match entry {
            _ if count != number => {}
            Entry::Game(mut record) => {
                let last_unread =
                    record.warnings.iter().rposition(|warning| matches!(warning.fault, Fault::Unread { .. }));
                if let Some(Warning { line, fault: Fault::Unread { side, number, error }, .. }) = last_unread
                    .filter(|_| !record.line.unread.is_empty())
                    .map(|index| record.warnings.remove(index))
                {
                    return Err(PgnError::Illegal(Warning::new(line, Fault::Move { side, number, error })));
                }
                return Ok(Pasted { record, is_pgn: true, has_more: games.next().is_some() });
            }
            Entry::Faulty(game) => return Err(PgnError::Faulty(game)),
            _ => {}
        }
    }
    Err(if count == 0 { PgnError::NoGame } else { PgnError::NoSuchGame { wanted: number, last: count } })
}

/// Plays on in a game, from a list of moves or from PGN with comments. Returns that PGN's warnings.
///
/// # Errors
/// If a move is illegal or cannot be read. The game then has those before it, or none of them.
pub fn play(game: &mut Game, list: &str) -> Result<Vec<Warning>, PasteError> {
    if !list.contains(['{', '(', '[', '$']) {
        return moves::play_words(game, move_words(list)).map(|()| Vec::new());
    }
    let has_start = list.to_lowercase().contains("[fen ");
    let tag = if has_start { String::new() } else { format!("[FEN \"{}\"] ", game.position()) };
    let pasted = read_pgn((tag + list).as_bytes(), 1)?;
    let sequel = pasted.game(None)?;
    if sequel.start().key() == game.position().key() {
        sequel.moves().iter().try_for_each(|&mv| game.play_on(mv))?;
    } else if game.moves().is_empty() && *game.position() == Position::start() || !has_start {
        // Without a FEN tag, only a null move cuts off the history.
        *game = sequel;
    } else {
        return Err(PasteError::OtherStart);
    }
    Ok(pasted.record.warnings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_is_told_from_the_others_and_its_faults_are_named() {
        let read = |text| read(text, Variant::Standard, 1);
        let after = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2";
        for text in
            [after, "e4 e5 Nf3", "e4 e5 Nf3 1/2-1/2", "1.e4 e5 2.Nf3", "[Event \"?\"]\n\n1. e4 e5 2. Nf3 *"]
        {
            assert_eq!(read(text).unwrap().game(None).unwrap().position().to_string(), after, "{text}");
        }
        for (text, cause) in
            [("8/8 w", "bad FEN"), ("1. e4 e4", "bad PGN"), ("e4 e4", "neither"), ("", "bad FEN")]
        {
            assert!(read(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
