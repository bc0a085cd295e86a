//! Histories: which moves have done well, in which surroundings.

use bytemuck::Zeroable;
use tabiya_rules::{Bitboard, Move, Piece, Position, Role, Square};

use super::threats::is_guarded;
use crate::params;
use crate::platform::memory::{PREFETCH_WAITS, prefetch_all};

const PAWN_STRUCTURES: usize = 512;

/// A running score that saturates softly at `LIMIT`, so that recent results weigh most.
#[derive(Clone, Copy, Zeroable)]
#[repr(transparent)]
pub(crate) struct HistoryScore<const LIMIT: i32>(i16);

impl<const LIMIT: i32> HistoryScore<LIMIT> {
    #[inline(always)]
    pub(crate) fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, bonus: i32) {
        self.0 = Self::moved(self.0, bonus);
    }

    /// What a score becomes with a bonus.
    #[inline(always)]
    pub(crate) fn moved(score: i16, bonus: i32) -> i16 {
        let score = i32::from(score);
        let bonus = bonus.clamp(-LIMIT, LIMIT);
        (score + bonus - score * bonus.abs() / LIMIT) as i16
    }
}

pub(crate) type ByPieceAndTarget<T> = [[T; 64]; 12];

/// A move on the search path, with what histories need to know about it.
#[derive(Clone, Copy)]
pub(crate) struct Played {
    pub mv: Move,
    pub piece: Piece,
    pub victim: Option<Role>,
    pub is_noisy: bool,
    /// Whether it is noisy, and the opponent guards its target.
    pub meets_guard: bool,
}

impl Played {
    #[inline(always)]
    pub(crate) fn new(position: &Position, mv: Move) -> Self {
        let victim = position.captured_by(mv);
        let is_noisy = victim.is_some() || mv.promotion() == Some(Role::Queen);
        let meets_guard = is_noisy && is_guarded(position, mv.to());
        Self { mv, piece: mover(position, mv), victim, is_noisy, meets_guard }
    }

    #[inline(always)]
    pub(crate) fn to(self) -> Square {
        self.mv.to()
    }
}

#[inline(always)]
pub(crate) fn mover(position: &Position, mv: Move) -> Piece {
    position.piece_at(mv.from()).unwrap_or(Piece::WhitePawn)
}

/// Names the continuation table that follows an earlier move.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Continuation(u16);

impl Continuation {
    /// After a pass, or before the root. Its table stays zero.
    pub(crate) const NONE: Self = Self(0);
    const COUNT: usize = 1 + 2 * 12 * 64;

    #[inline(always)]
    pub(crate) fn after(played: Played) -> Self {
        Self(1 + (u16::from(played.is_noisy) * 12 + played.piece as u16) * 64 + played.to() as u16)
    }
}

/// The surroundings of a quiet move.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surroundings {
    pub threats: Bitboard,
    pub pawn_key: u64,
    /// The moves 1, 2, 4 and 6 plies ago.
    pub contexts: [Continuation; 4],
}

/// A quiet move's record. The common part lets a rare kind of exposure learn from the others.
#[derive(Clone, Copy, Zeroable)]
struct QuietRecord {
    common: HistoryScore<{ params::QUIET_HISTORY_LIMIT }>,
    /// By whether its origin and its target are attacked.
    by_exposure: [HistoryScore<{ params::EXPOSURE_HISTORY_LIMIT }>; 4],
}

#[derive(Zeroable)]
pub(crate) struct Histories {
    /// By colour, origin and target.
    quiet: [[[QuietRecord; 64]; 64]; 2],
    by_pawns: [ByPieceAndTarget<HistoryScore<{ params::PAWN_HISTORY_LIMIT }>>; PAWN_STRUCTURES],
    continuation:
        [ByPieceAndTarget<HistoryScore<{ params::CONTINUATION_HISTORY_LIMIT }>>; Continuation::COUNT],
    /// By victim, with the king standing for none, and last by whether the target is guarded.
    noisy: [ByPieceAndTarget<[HistoryScore<{ params::NOISY_HISTORY_LIMIT }>; 2]>; 6],
}

#[inline(always)]
fn exposure(threats: Bitboard, mv: Move) -> usize {
    usize::from(threats.contains(mv.from())) * 2 + usize::from(threats.contains(mv.to()))
}

impl Histories {
    /// Starts loading the rows that the nodes nearby have probably not used. Too few are read to wait for them.
    #[inline(always)]
    pub(crate) fn prefetch(&self, position: &Position, [last, before]: [Continuation; 2]) {
        if PREFETCH_WAITS {
            return;
        }
        let by_pawns = &self.by_pawns[position.pawn_key() as usize % PAWN_STRUCTURES];
        for role in Role::ALL {
            let piece = Piece::new(position.side_to_move(), role);
            prefetch_all(&self.continuation[usize::from(last.0)][piece]);
            prefetch_all(&self.continuation[usize::from(before.0)][piece]);
            prefetch_all(&by_pawns[piece]);
        }
    }

    /// The history that steers pruning and reductions.
    #[inline(always)]
    pub(crate) fn of_quiet(&self, around: &Surroundings, piece: Piece, mv: Move) -> i32 {
        let record = &self.quiet[piece.color()][mv.from()][mv.to()];
        let by_squares = record.common.get() + record.by_exposure[exposure(around.threats, mv)].get();
        let as_countermove = self.following(around.contexts[0], piece, mv) * params::countermove_weight();
        let as_follow_up = self.following(around.contexts[1], piece, mv) * params::follow_up_weight();
        by_squares + (as_countermove + as_follow_up) / 128
    }

    /// The history that orders quiet moves, which can afford weaker hints as well.
    #[inline(always)]
    pub(crate) fn for_ordering(&self, around: &Surroundings, piece: Piece, mv: Move) -> i32 {
        let distant =
            self.following(around.contexts[2], piece, mv) + self.following(around.contexts[3], piece, mv);
        let by_pawns = self.by_pawns[around.pawn_key as usize % PAWN_STRUCTURES][piece][mv.to()].get();
        self.of_quiet(around, piece, mv) + by_pawns + distant * params::order_distant_percent() / 100
    }

    #[inline(always)]
    fn following(&self, context: Continuation, piece: Piece, mv: Move) -> i32 {
        self.continuation[usize::from(context.0)][piece][mv.to()].get()
    }

    #[inline(always)]
    pub(crate) fn of_noisy(&self, played: Played) -> i32 {
        let record = &self.noisy[played.victim.unwrap_or(Role::King)][played.piece][played.to()];
        record[usize::from(played.meets_guard)].get()
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, around: &Surroundings, played: Played, bonus: i32) {
        if played.is_noisy {
            self.add_to_noisy(played, bonus);
        } else {
            self.add_to_squares(around, played, bonus);
            self.by_pawns[around.pawn_key as usize % PAWN_STRUCTURES][played.piece][played.to()].add(bonus);
            self.add_to_continuations(around, played, bonus);
        }
    }

    #[inline(always)]
    pub(crate) fn add_to_noisy(&mut self, played: Played, bonus: i32) {
        let record = &mut self.noisy[played.victim.unwrap_or(Role::King)][played.piece][played.to()];
        record[usize::from(played.meets_guard)].add(bonus);
    }

    #[inline(always)]
    pub(crate) fn add_to_squares(
        &mut self,
        around: &Surroundings,
        Played { mv, piece, .. }: Played,
        bonus: i32,
    ) {
        let record = &mut self.quiet[piece.color()][mv.from()][mv.to()];
        record.common.add(bonus * params::common_history_percent() / 100);
        record.by_exposure[exposure(around.threats, mv)].add(bonus);
    }

    #[inline(always)]
    pub(crate) fn add_to_continuations(&mut self, around: &Surroundings, played: Played, bonus: i32) {
        for context in around.contexts {
            if context != Continuation::NONE {
                self.continuation[usize::from(context.0)][played.piece][played.to()].add(bonus);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_history_score_saturates_without_overflow() {
        for bonus in [1500, -1500, i32::MAX] {
            let mut tally = HistoryScore::<16384>(0);
            (0..1000).for_each(|_| tally.add(bonus));
            assert!((16_000..=16_384).contains(&(tally.get() * bonus.signum())));
        }
    }
}
