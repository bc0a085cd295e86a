//! A position's key, with all of its history that a score can depend on.

use tabiya_rules::{Game, Move, Position};

use crate::draws;

/// No search gets from a lower halfmove clock to the fifty-move rule, except along a mate, which is checked on its own.
const FIRST_CLOCK_THAT_COUNTS: u32 = 16;

/// `repeats_key` stands for the positions that a third occurrence would draw.
pub(super) fn of(position: &Position, repeats_key: u64) -> u64 {
    let clock =
        Some(position.halfmove_clock()).filter(|&clock| clock >= FIRST_CLOCK_THAT_COUNTS).unwrap_or(0);
    position.key() ^ u64::from(clock).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ repeats_key
}

pub(super) fn of_game(game: &Game) -> u64 {
    of(game.position(), draws::repeats_key(game))
}

/// The key after each legal move, without the cost of playing it in the game.
pub(super) fn of_children(game: &Game) -> impl Iterator<Item = (Move, u64)> {
    let repeats_key = draws::repeats_key(game);
    game.position().legal_moves().into_iter().map(move |mv| {
        let child = game.position().play_unchecked(mv);
        (mv, of(&child, draws::repeats_key_after(game, repeats_key, &child)))
    })
}

/// The last positions before the game's current one, the latest first, each with the move that was played in it.
pub(super) fn on_the_way(game: &Game) -> impl Iterator<Item = (u64, Move)> {
    let mut earlier = game.clone();
    std::iter::from_fn(move || earlier.undo().map(|mv| (of_game(&earlier), mv))).take(LONGEST_WAY)
}

/// How many plies up a game a result is made known.
pub(super) const LONGEST_WAY: usize = 64;
