//! The openings that club players choose. A weak search would play moves that nobody does.

use std::collections::HashMap;

use once_cell::sync::Lazy;
use tabiya_rules::{Move, Position};

/// By the position's key. Each line of the file is a weight and the moves, and a move stands here that many times.
static BOOK: Lazy<HashMap<u64, Vec<Move>>> = Lazy::new(|| {
    let mut book = HashMap::<_, Vec<_>>::new();
    for (weight, moves) in include_str!("book.txt").lines().filter_map(|line| line.split_once(' ')) {
        let weight = weight.parse().expect("a line begins with its weight");
        let mut position = Position::start();
        for text in moves.split_whitespace() {
            let mv = position.parse_move(text).expect("the book's moves are legal");
            book.entry(position.key()).or_default().extend(std::iter::repeat_n(mv, weight));
            position = position.play_unchecked(mv);
        }
    }
    book
});

pub(super) fn choose(position: &Position, seed: u64) -> Option<Move> {
    fastrand::Rng::with_seed(seed ^ position.key()).choice(BOOK.get(&position.key())?).copied()
}
