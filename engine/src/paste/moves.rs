//! Lists of moves, as people type them.

use super::error::PasteError;
use crate::Game;

/// The moves in a list, without move numbers, commas or a result.
pub fn move_words(list: &str) -> impl Iterator<Item = &str> {
    let is_number_mark = |c| c == '.' || c == '…';
    let words = list.split(|c: char| c.is_whitespace() || c == ',').map(move |word| {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        if rest.starts_with(is_number_mark) { rest.trim_start_matches(is_number_mark) } else { word }
    });
    words.filter(|word| !matches!(*word, "" | "e.p." | "*" | "1-0" | "0-1" | "1/2-1/2"))
}

pub(super) fn play_words<'a>(
    game: &mut Game,
    words: impl Iterator<Item = &'a str>,
) -> Result<(), PasteError> {
    for word in words {
        let position = game.position();
        let mv = position.parse_move(word).map_err(|cause| PasteError::Move {
            side: position.side_to_move(),
            number: position.fullmove_number(),
            cause,
        })?;
        game.play_on(mv)?;
    }
    Ok(())
}
