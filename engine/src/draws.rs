//! The one home of repetition and the fifty-move rule, for the search, the proofs and the tablebases.

use tabiya_rules::{Game, Move, Position, dead, repetition};

use crate::score::Score;

/// The halfmove clock at which a draw can be claimed.
const CLAIM_CLOCK: u32 = 100;
/// The halfmove clock at which the game ends by itself.
pub(crate) const FINAL_CLOCK: u32 = 150;

/// The plies that may pass without a capture or a pawn move before a draw can be claimed.
#[inline(always)]
pub(crate) fn plies_left(position: &Position) -> u32 {
    CLAIM_CLOCK.saturating_sub(position.halfmove_clock())
}

/// The same just after a capture or a pawn move.
pub(crate) const MOST_PLIES_LEFT: u32 = CLAIM_CLOCK;

#[derive(Clone, Copy)]
struct Visit {
    key: u64,
    /// How many earlier positions could still recur: the plies since a capture, a pawn move or a pass.
    reach: u32,
    /// Whether the game had already seen this position when it came up. Set only up to the root.
    is_repeat: bool,
}

/// The positions of the game that can still recur, followed by those of the search path.
#[derive(Clone)]
pub(crate) struct RepetitionStack {
    visits: Vec<Visit>,
    has_repeats: bool,
}

impl RepetitionStack {
    pub(crate) fn new(game: &Game) -> Self {
        // Further back than this, the fifty-move rule draws before any repetition could.
        let keys = game.reversible_keys();
        let keys = &keys[keys.len().saturating_sub(CLAIM_CLOCK as usize + 1)..];
        let visit =
            |(index, &key)| Visit { key, reach: index as u32, is_repeat: keys[..index].contains(&key) };
        let visits: Vec<_> = keys.iter().enumerate().map(visit).collect();
        Self { has_repeats: visits.iter().any(|visit| visit.is_repeat), visits }
    }

    /// Whether the game has a position that would be a draw the next time it comes up.
    #[inline(always)]
    pub(crate) fn has_repeats(&self) -> bool {
        self.has_repeats
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, position: &Position, is_pass: bool) {
        let previous = self.visits.last().filter(|_| !is_pass && position.halfmove_clock() > 0);
        let reach = previous.map_or(0, |visit| visit.reach + 1);
        self.visits.push(Visit { key: position.key(), reach, is_repeat: false });
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.visits.pop();
    }

    /// The positions that can recur, ending with the current one.
    #[inline(always)]
    fn recent(&self) -> &[Visit] {
        let reach = self.visits.last().map_or(0, |visit| visit.reach as usize);
        &self.visits[self.visits.len() - 1 - reach..]
    }

    /// How often a position that is yet to be pushed has already stood on the board.
    pub(crate) fn times_seen(&self, position: &Position) -> usize {
        self.recent().iter().filter(|visit| visit.key == position.key()).count()
    }

    /// Whether either rule lets a draw be claimed in a position that is yet to be pushed, unless it is checkmate.
    pub(crate) fn allows_claim_in(&self, position: &Position) -> bool {
        plies_left(position) == 0 || self.times_seen(position) >= 2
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
    pub(crate) fn can_repeat(&self, position: &Position, ply: usize) -> bool {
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
    pub(crate) fn verdict(&self, position: &Position, ply: usize) -> Option<Score> {
        let clock = position.halfmove_clock();
        if clock >= CLAIM_CLOCK {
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
pub(crate) fn playable_prefix(game: &Game, moves: &[Move]) -> (usize, bool) {
    let mut position = game.position().clone();
    let mut repetitions = RepetitionStack::new(game);
    for (index, &mv) in moves.iter().enumerate() {
        let Ok(next) = position.play(mv) else { return (index, false) };
        position = next;
        if repetitions.allows_claim_in(&position) || !position.has_legal_move() || dead::is_evident(&position)
        {
            return (index + 1, position.is_checkmate());
        }
        repetitions.push(&position, false);
    }
    (moves.len(), false)
}

/// Stands for the positions that would be a draw the next time they come up. It is 0 if there are none.
pub(crate) fn repeats_key(game: &Game) -> u64 {
    let visits = RepetitionStack::new(game).visits.into_iter();
    visits.filter(|visit| visit.is_repeat).fold(0, |sum, visit| with_repeat(sum, visit.key))
}

/// The same once a move has led to `next`, from that of the game.
pub(crate) fn repeats_key_after(game: &Game, repeats_key: u64, next: &Position) -> u64 {
    match next.halfmove_clock() {
        0 => 0,
        _ if game.reversible_keys().contains(&next.key()) => with_repeat(repeats_key, next.key()),
        _ => repeats_key,
    }
}

/// Mixed, so that it cannot cancel the key of a position.
fn with_repeat(repeats_key: u64, key: u64) -> u64 {
    repeats_key.wrapping_add(key.rotate_left(17))
}

/// Whether the clock or repetition has ended the game without any claim.
pub(crate) fn has_ended(game: &Game) -> bool {
    game.position().halfmove_clock() >= FINAL_CLOCK || game.occurrences() >= 5
}

/// Whether the side to move may claim a draw as the position stands.
pub(crate) fn may_claim(game: &Game) -> bool {
    plies_left(game.position()) == 0 || game.occurrences() >= 3
}
