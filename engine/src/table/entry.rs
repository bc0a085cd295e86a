//! What the table remembers about a position, packed into 64 bits.

use tabiya_rules::Move;

use crate::score::{Bound, Score};

/// Searches are numbered modulo this.
pub(super) const AGES: u8 = 32;
/// Added to a depth, so that an empty slot is the only one with zero.
const DEPTH_OFFSET: i32 = 2;
const NO_EVALUATION: i16 = i16::MIN;

/// What is known about a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Entry {
    pub best_move: Option<Move>,
    pub result: Option<(Score, Bound)>,
    /// The evaluation before any correction. Positions in check have none.
    pub raw_eval: Option<Score>,
    /// From -1, for an entry with only an evaluation.
    pub depth: i32,
    pub was_pv: bool,
}

/// From the low bits up: move 16, score 16, evaluation 16, depth 8, bound 2, was-PV 1, age 5.
#[derive(Clone, Copy)]
pub(super) struct Packed(pub u64);

impl Packed {
    #[inline(always)]
    pub(super) fn new(entry: &Entry, ply: usize, age: u8) -> Self {
        let (score, bound) =
            entry.result.map_or((0, 0), |(score, bound)| (score.to_stored(ply), bound as u8));
        let eval = entry.raw_eval.map_or(NO_EVALUATION, |eval| eval.units() as i16);
        let depth = (entry.depth + DEPTH_OFFSET).min(255) as u8;
        let flags = bound | u8::from(entry.was_pv) << 2 | age << 3;
        let fields = [
            entry.best_move.map_or(0, Move::to_bits),
            score as u16,
            eval as u16,
            u16::from_le_bytes([depth, flags]),
        ];
        Self(bytemuck::cast(fields))
    }

    #[inline(always)]
    pub(super) fn unpack(self, ply: usize, plies_left: u32) -> Entry {
        let bound =
            [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)][(self.0 >> 56 & 3) as usize];
        let eval = (self.0 >> 32) as i16;
        Entry {
            best_move: self.best_move(),
            result: Score::from_stored((self.0 >> 16) as i16, ply, plies_left).zip(bound),
            raw_eval: (eval != NO_EVALUATION).then(|| Score::evaluation(eval.into())),
            depth: self.depth(),
            was_pv: self.0 >> 58 & 1 != 0,
        }
    }

    #[inline(always)]
    pub(super) fn best_move(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }

    #[inline(always)]
    pub(super) fn with_move(self, mv: Option<Move>) -> Self {
        Self(self.0 & !0xffff | u64::from(mv.map_or(0, Move::to_bits)))
    }

    #[inline(always)]
    pub(super) fn depth(self) -> i32 {
        i32::from((self.0 >> 48) as u8) - DEPTH_OFFSET
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many searches ago the entry was written.
    #[inline(always)]
    pub(super) fn staleness(self, age: u8) -> i32 {
        (age.wrapping_sub((self.0 >> 59) as u8) % AGES).into()
    }
}
