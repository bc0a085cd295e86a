//! The moves from the root to the node being searched. Many nodes are never evaluated, so following a move only
//! notes it, and the boards are made when they are wanted.

use tabiya_rules::{Move, Position, Square};

use super::inputs::Board;
use crate::score::MAX_PLY;

pub(crate) struct Path {
    pub(super) root: Board,
    /// By ply: the move that is played there.
    pub(super) moves: [Move; MAX_PLY],
    pub(super) plies: usize,
    /// How many plies, from the root's on, have the boards that the evaluator last saw there.
    pub(super) known: usize,
}

impl Path {
    pub(super) fn new() -> Self {
        let moves = [Move::normal(Square::A1, Square::B1); MAX_PLY];
        Self { root: Board::new(&Position::start()), moves, plies: 0, known: 0 }
    }

    pub(super) fn reset(&mut self, root: &Position) {
        self.root = Board::new(root);
        self.plies = 0;
        self.known = 0;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, mv: Move) {
        self.moves[self.plies] = mv;
        self.plies += 1;
        self.known = self.known.min(self.plies);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.plies -= 1;
    }
}
