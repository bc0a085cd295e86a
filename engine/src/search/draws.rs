//! The draw rules inside the tree.

use tabiya_rules::{Game, Move, Position, dead, repetition};

use crate::score::Score;

#[derive(Clone, Copy)]
struct Visit {
    key: u64,
    /// How many earlier positions could still recur: the plies since a capture, a pawn move or a pass.
    reach: u32,
    /// Whether the game had already seen this position when it came up. Set only up to the root.
    is_repeat: bool,
}

/// The positions of the game that can still recur, followed by those of the search path.
#[derive(Default)]
pub(super) struct Path {
    visits: Vec<Visit>,
    has_repeats: bool,
}

impl Path {
    pub(super) fn reset(&mut self, game: &Game) {
        let keys = recent_keys(game);
        let visit =
            |(index, &key)| Visit { key, reach: index as u32, is_repeat: keys[..index].contains(&key) };
        self.visits.clear();
        self.visits.extend(keys.iter().enumerate().map(visit));
        self.has_repeats = self.visits.iter().any(|visit| visit.is_repeat);
    }

    /// Whether the game has a position that would be a draw the next time it comes up.
    #[inline(always)]
    pub(super) fn has_repeats(&self) -> bool {
        self.has_repeats
    }

    #[inline(always)]
    pub(super) fn push(&mut self, position: &Position, is_pass: bool) {
        let previous = self.visits.last().filter(|_| !is_pass && position.halfmove_clock() > 0);
        let reach = previous.map_or(0, |visit| visit.reach + 1);
        self.visits.push(Visit { key: position.key(), reach, is_repeat: false });
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.visits.pop();
    }

    /// The positions that can recur, ending with the current one.
    #[inline(always)]
    fn recent(&self) -> &[Visit] {
        let reach = self.visits.last().map_or(0, |visit| visit.reach as usize);
        &self.visits[self.visits.len() - 1 - reach..]
    }

    /// Whether the position at `ply` is a third occurrence, or a second one inside the tree, which the side
    /// that wants the draw could turn into a third.
    #[inline(always)]
    fn is_repetition(&self, key: u64, ply: usize) -> bool {
        let recent = self.recent();
        let mut distance = 4;
        while distance < recent.len() {
            let visit = recent[recent.len() - 1 - distance];
            if visit.key == key {
                return distance < ply || visit.is_repeat;
            }
            distance += 2;
        }
        false
    }

    /// Whether the side to move has a move to a position that `is_repetition` would call a draw.
    #[inline(always)]
    pub(super) fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let recent = self.recent();
        let back = |distance: usize| recent[recent.len() - 1 - distance];
        // The opponent's moves must have cancelled out, which leaves only the key of the side to move.
        let mut opponent_moves = 0;
        let mut distance = 1;
        while distance < recent.len() {
            let visit = back(distance);
            opponent_moves ^= back(distance - 1).key ^ visit.key ^ repetition::SIDE_KEY;
            if opponent_moves == 0
                && (distance < ply || visit.is_repeat)
                && repetition::is_one_move_from(position, visit.key)
            {
                return true;
            }
            distance += 2;
        }
        false
    }

    /// The score of a position that the rules decide, other than by an ordinary checkmate.
    #[inline(always)]
    pub(super) fn verdict(&self, position: &Position, ply: usize) -> Option<Score> {
        let clock = position.halfmove_clock();
        if clock >= 100 {
            return Some(if position.is_checkmate() { Score::mated_in(ply) } else { Score::DRAW });
        }
        // Only a capture or a pawn move changes the material or closes a wall.
        let is_drawn =
            if clock == 0 { dead::is_evident(position) } else { self.is_repetition(position.key(), ply) };
        // Testing for stalemate first keeps pruning and standing pat from hiding it.
        (is_drawn || position.is_stalemate()).then_some(Score::DRAW)
    }
}

/// How many of `moves` can be played before the game ends or a draw can be claimed, and whether the last of
/// those is checkmate.
pub(super) fn playable_prefix(game: &Game, moves: &[Move]) -> (usize, bool) {
    let (mut position, mut keys) = (game.position().clone(), recent_keys(game).to_vec());
    for (index, &mv) in moves.iter().enumerate() {
        let Ok(next) = position.play(mv) else { return (index, false) };
        position = next;
        let is_third = keys.iter().filter(|&&key| key == position.key()).count() >= 2;
        if is_third
            || position.halfmove_clock() >= 100
            || !position.has_legal_move()
            || dead::is_evident(&position)
        {
            return (index + 1, position.is_checkmate());
        }
        keys.push(position.key());
    }
    (moves.len(), false)
}

/// Further back than this, the fifty-move rule draws before any repetition could.
pub(super) fn recent_keys(game: &Game) -> &[u64] {
    let keys = game.reversible_keys();
    &keys[keys.len().saturating_sub(101)..]
}

/// The score to show for a root that the rules have already drawn, or in which the mover may claim a draw.
/// The search itself ignores this, so that a client that plays on still gets good moves.
pub(super) fn shown_at_root(game: &Game, score: Score) -> Score {
    match (game.position().halfmove_clock(), game.occurrences()) {
        (150.., _) | (_, 5..) => Score::DRAW,
        (100.., _) | (_, 3..) => score.max(Score::DRAW),
        _ => score,
    }
}
