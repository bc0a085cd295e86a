//! What each ply of the search path leaves for its neighbours.

use std::ops::{Index, IndexMut};

use tabiya_rules::{Move, Position};

use super::correction::LastMoves;
use crate::score::{MAX_PLY, Score};
use crate::search::order::histories::{Continuation, Played, Surroundings};
use crate::search::order::threats::Threats;

/// Blank frames below the root, so that looking back needs no test.
const PADDING: usize = 6;

#[derive(Clone, Copy, Default)]
pub(crate) struct Frame {
    /// The corrected evaluation; `None` in check.
    pub eval: Option<Score>,
    /// The move being searched; `None` for a pass.
    pub played: Option<Played>,
    pub context: Continuation,
    pub around: Surroundings,
    /// The number of that move among those tried here, from 1.
    pub move_number: i32,
    /// By how much its search is reduced, in 1/1024 ply.
    pub reduction: i32,
    /// The beta cutoffs at this ply since the grandparent was entered.
    pub cutoffs: i32,
    pub was_pv: bool,
}

pub(crate) struct Stack([Frame; PADDING + MAX_PLY + 3]);

impl Stack {
    pub(crate) fn new() -> Self {
        Self([Frame::default(); PADDING + MAX_PLY + 3])
    }

    /// The frame so many plies before `ply`.
    #[inline(always)]
    pub(crate) fn before(&self, ply: usize, plies: usize) -> &Frame {
        &self.0[PADDING + ply - plies]
    }

    #[inline(always)]
    pub(crate) fn surroundings(&self, position: &Position, ply: usize, threats: &Threats) -> Surroundings {
        let context = |plies| self.before(ply, plies).context;
        let contexts = [context(1), context(2), context(4), context(6)];
        Surroundings { threats: threats.all, pawn_key: position.pawn_key(), contexts }
    }

    /// Whether `line` begins with the moves that lead to `ply`.
    pub(crate) fn follows(&self, line: &[Move], ply: usize) -> bool {
        let is_played = |(ply, &mv): (usize, &Move)| self[ply].played.is_some_and(|played| played.mv == mv);
        line.get(..ply).is_some_and(|moves| moves.iter().enumerate().all(is_played))
    }

    #[inline(always)]
    pub(crate) fn last_contexts(&self, ply: usize) -> [Continuation; 2] {
        [self.before(ply, 1).context, self.before(ply, 2).context]
    }

    #[inline(always)]
    pub(crate) fn last_moves(&self, ply: usize) -> LastMoves {
        let last = self.before(ply, 1).played;
        [last.zip(self.before(ply, 2).played), last.zip(self.before(ply, 4).played)]
    }
}

impl Index<usize> for Stack {
    type Output = Frame;

    #[inline(always)]
    fn index(&self, ply: usize) -> &Frame {
        &self.0[PADDING + ply]
    }
}

impl IndexMut<usize> for Stack {
    #[inline(always)]
    fn index_mut(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[PADDING + ply]
    }
}

/// The best line found from each ply.
pub(crate) struct Variations(Vec<Vec<Move>>);

impl Variations {
    pub(crate) fn new() -> Self {
        Self((0..=MAX_PLY + 1).map(|ply| Vec::with_capacity(MAX_PLY + 1 - ply)).collect())
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes the line from `ply` this move, followed by the line from the next ply.
    pub(crate) fn extend(&mut self, ply: usize, mv: Move) {
        if let [line, rest, ..] = &mut self.0[ply..] {
            line.clear();
            line.push(mv);
            line.extend_from_slice(rest);
        }
    }

    pub(crate) fn from(&self, ply: usize) -> &[Move] {
        &self.0[ply]
    }
}
