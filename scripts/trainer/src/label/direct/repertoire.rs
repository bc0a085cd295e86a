//! The openings that people play. Quick games seldom find their closed structures by themselves.

use std::collections::HashSet;

use rayon::prelude::*;
use tabiya::Opening;
use tabiya_rules::{Game, Position};

/// The named positions that so many steps reach from the start. A step is one or two plies, and ends on a name.
pub fn named_positions(steps: usize) -> Vec<Position> {
    let mut named = Vec::new();
    let mut seen = HashSet::new();
    let mut latest = vec![Position::start()];
    for _ in 0..steps {
        latest = latest.par_iter().flat_map_iter(named_near).collect();
        latest.retain(|position| seen.insert(position.key()));
        named.extend_from_slice(&latest);
    }
    named
}

/// The list can only be asked about a position, so every move and every reply is tried.
fn named_near(position: &Position) -> Vec<Position> {
    let after_one_ply: Vec<_> = children(position).collect();
    let after_two_plies = after_one_ply.iter().flat_map(children);
    after_one_ply.iter().cloned().chain(after_two_plies).filter(has_name).collect()
}

fn children(position: &Position) -> impl Iterator<Item = Position> {
    position.legal_moves().into_iter().map(|mv| position.play_unchecked(mv))
}

fn has_name(position: &Position) -> bool {
    Opening::of(&Game::new(position.clone())).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_french_defence_once_and_no_nameless_reply() {
        let named = named_positions(1);
        let times = |fen: &str| {
            let key = fen.parse::<Position>().unwrap().key();
            named.iter().filter(|position| position.key() == key).count()
        };
        assert_eq!(times("rnbqkbnr/pppp1ppp/4p3/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq"), 1);
        assert_eq!(times("r1bqkbnr/pppppppp/n7/8/8/7P/PPPPPPP1/RNBQKBNR w KQkq"), 0);
    }
}
