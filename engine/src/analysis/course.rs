//! A line with its boards, and where it comes to rest.

use tabiya_rules::{Color, Move, Position};

use super::glance::lead;
use crate::search::exchange;

/// Moves, with the position before each and after the last.
#[derive(Clone)]
pub(super) struct Course {
    pub moves: Vec<Move>,
    pub positions: Vec<Position>,
    /// The side that moves first.
    pub us: Color,
}

impl Course {
    /// As much of the line as is legal.
    pub(super) fn new(start: &Position, line: &[Move]) -> Self {
        let mut positions = vec![start.clone()];
        for &mv in line {
            let Ok(next) = positions[positions.len() - 1].play(mv) else { break };
            positions.push(next);
        }
        Self { moves: line[..positions.len() - 1].to_vec(), positions, us: start.side_to_move() }
    }

    /// The first plies of this course, and then other moves.
    pub(super) fn branch(&self, plies: usize, sequel: &[Move]) -> Self {
        Self::new(self.start(), &[&self.moves[..plies], sequel].concat())
    }

    /// At most so many plies of this course.
    pub(super) fn beginning(&self, plies: usize) -> Self {
        self.branch(plies.min(self.plies()), &[])
    }

    pub(super) fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.positions.truncate(plies + 1);
    }

    pub(super) fn plies(&self) -> usize {
        self.moves.len()
    }

    pub(super) fn start(&self) -> &Position {
        &self.positions[0]
    }

    pub(super) fn end(&self) -> &Position {
        &self.positions[self.plies()]
    }

    /// The indices of one side's moves.
    pub(super) fn turns(&self, side: Color) -> impl Iterator<Item = usize> + Clone + use<> {
        (usize::from(side != self.us)..self.plies()).step_by(2)
    }

    /// Our material after so many plies, against the start.
    pub(super) fn gain(&self, plies: usize) -> i32 {
        self.gain_of(self.us, plies)
    }

    /// The same for either side.
    pub(super) fn gain_of(&self, side: Color, plies: usize) -> i32 {
        lead(&self.positions[plies], side) - lead(self.start(), side)
    }

    pub(super) fn is_capture(&self, ply: usize) -> bool {
        self.moves.get(ply).is_some_and(|&mv| self.positions[ply].captured_by(mv).is_some())
    }

    pub(super) fn takes_back(&self, ply: usize) -> bool {
        self.is_capture(ply) && self.is_capture(ply - 1) && self.moves[ply].to() == self.moves[ply - 1].to()
    }

    pub(super) fn gives_check(&self, ply: usize) -> bool {
        self.positions.get(ply + 1).is_some_and(Position::in_check)
    }

    pub(super) fn changes_material(&self, ply: usize) -> bool {
        self.is_capture(ply) || self.moves.get(ply).is_some_and(|mv| mv.promotion().is_some())
    }

    /// The numbers of plies after which no exchange is under way. A check may be an in-between move, so it is no rest.
    pub(super) fn rests(&self) -> impl Iterator<Item = usize> + Clone {
        (1..=self.plies()).filter(|&plies| {
            let position = &self.positions[plies];
            let wins_something = |mv| position.is_noisy(mv) && exchange::wins_at_least(position, mv, 1);
            let goes_on = if plies < self.plies() {
                self.changes_material(plies) || self.gives_check(plies)
            } else {
                position.legal_moves().into_iter().any(wins_something)
            };
            !position.in_check() && !goes_on
        })
    }
}
