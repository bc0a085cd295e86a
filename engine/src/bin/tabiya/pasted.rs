//! A game from what people paste: a FEN, or PGN with its numbers and comments. The browser's module shares it.

use std::io::Read;

use tabiya::rules::pgn::{Entry, Reader, Record};
use tabiya::rules::{Game, Position, Variant};

/// Whether the text has tags or numbered moves. A lone `[FEN]` tag counts as a FEN, and so does an EPD line that quotes moves.
pub(crate) fn is_pgn(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default().trim_start_matches('\u{feff}');
    let has_numbered_move = text
        .split_whitespace()
        .any(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.'));
    let is_lone_tag = text.matches('[').count() == 1 && text.contains('/') && text.trim_end().ends_with(']');
    (first_word.starts_with(['[', '{']) && !is_lone_tag)
        || (has_numbered_move && (!first_word.contains('/') || text.trim().contains('\n')))
}

pub(crate) fn read_fen(fen: &str, variant: Variant) -> Result<Game, String> {
    let start = if fen == "startpos" { Ok(Position::start()) } else { Position::from_fen(fen, variant) };
    start.map(Game::new).map_err(|error| format!("bad FEN: {error}"))
}

/// The game with this number, from 1, and whether more follow.
pub(crate) fn read_pgn(bytes: impl Read, number: usize) -> Result<(Record, bool), String> {
    let mut games = Reader::new(bytes).filter(|entry| !matches!(entry, Ok(Entry::Text(_))));
    for count in 1.. {
        match games.next().transpose().map_err(|error| error.to_string())? {
            Some(Entry::Game(record)) if count == number => return Ok((record, games.next().is_some())),
            Some(Entry::Faulty(game)) if count == number => return Err(game.to_string()),
            Some(_) => {}
            None if count == 1 => break,
            None => return Err(format!("there is no game {number}: the last is game {}", count - 1)),
        }
    }
    Err("it holds no game".to_owned())
}

/// The game after so many half-moves, or after all. A null move cuts off the history.
pub(crate) fn play_out(record: &Record, plies: Option<usize>) -> Result<Game, String> {
    let nodes = &record.line.nodes;
    let plies = plies.unwrap_or(nodes.len());
    let nodes = nodes.get(..plies).ok_or(format!("there is no ply {plies}: the game has {}", nodes.len()))?;
    let mut game = Game::new(record.start.clone());
    for node in nodes {
        match node.mv {
            Some(mv) => game.play_on(mv).map_err(|error| error.to_string())?,
            None => game = Game::new(game.position().pass().ok_or("a side in check cannot pass")?),
        }
    }
    Ok(game)
}
