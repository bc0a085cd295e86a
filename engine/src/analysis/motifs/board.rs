//! A line with its boards, where its point lies, and what a player sees on a board at a glance.

use tabiya_rules::{Bitboard, Color, Move, Position, Role, Square, attacks};

/// A win of material that takes longer is no tactic.
const LONGEST_COMBINATION: usize = 7;
const LONGEST_MATE: usize = 11;
/// Material counts as won if it is still there so many plies later.
const PLIES_TO_SETTLE: usize = 4;

pub(crate) fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 99][role]
}

/// Moves, with the position before each and after the last.
pub(super) struct Play {
    pub moves: Vec<Move>,
    pub positions: Vec<Position>,
    pub us: Color,
}

impl Play {
    pub(super) fn new(start: &Position, line: &[Move]) -> Self {
        let mut positions = vec![start.clone()];
        for &mv in line.iter().take(LONGEST_MATE + PLIES_TO_SETTLE) {
            let Ok(next) = positions[positions.len() - 1].play(mv) else { break };
            positions.push(next);
        }
        Self { moves: line[..positions.len() - 1].to_vec(), positions, us: start.side_to_move() }
    }

    pub(super) fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.positions.truncate(plies + 1);
    }

    pub(super) fn end(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Our material after so many plies, against the start.
    pub(super) fn gain(&self, plies: usize) -> i32 {
        let balance = |position: &Position| -> i32 {
            position
                .placements()
                .map(|(_, piece)| worth(piece.role()) * if piece.color() == self.us { 1 } else { -1 })
                .sum()
        };
        balance(&self.positions[plies]) - balance(&self.positions[0])
    }

    fn is_capture(&self, ply: usize) -> bool {
        self.moves.get(ply).is_some_and(|&mv| self.positions[ply].captured_by(mv).is_some())
    }

    fn takes_back(&self, ply: usize) -> bool {
        self.is_capture(ply) && self.is_capture(ply - 1) && self.moves[ply].to() == self.moves[ply - 1].to()
    }

    /// The plies until the captures that follow so many are over.
    pub(super) fn end_of_exchange(&self, plies: usize) -> usize {
        (plies..)
            .find(|&ply| !self.is_capture(ply) || !(ply == plies || self.takes_back(ply)))
            .unwrap_or(plies)
    }

    /// What is left of the gain at the worst of our next turns, once we have taken back.
    fn settled_gain(&self, plies: usize) -> i32 {
        let after_turn = |turn: usize| {
            let can_answer = self.takes_back(turn + 1)
                || (turn > plies && self.is_capture(turn) && self.is_capture(turn + 1));
            self.gain((turn + if can_answer { 2 } else { 1 }).min(self.moves.len())).min(self.gain(turn))
        };
        (plies..=self.moves.len()).step_by(2).take(PLIES_TO_SETTLE / 2).map(after_turn).min().unwrap_or(0)
    }

    /// The plies until our mate or our win of material, with that material.
    pub(super) fn point(&self) -> Option<(usize, i32)> {
        let length = self.moves.len();
        if length % 2 == 1 && length <= LONGEST_MATE && self.end().is_checkmate() {
            return Some((length, self.gain(length)));
        }
        let turns =
            (1..=length.min(LONGEST_COMBINATION)).step_by(2).map(|plies| (plies, self.settled_gain(plies)));
        let most = turns.clone().map(|(_, gain)| gain).max()?;
        // What is picked up afterwards belongs to the same combination only if it is much more.
        turns.clone().find(|&(_, gain)| gain >= 1 && gain >= (most - 1).min(3))
    }
}

pub(super) fn role_at(position: &Position, square: Square) -> Option<Role> {
    position.piece_at(square).map(|piece| piece.role())
}

pub(super) fn worth_at(position: &Position, square: Square) -> i32 {
    role_at(position, square).map_or(0, worth)
}

/// What the piece on a square attacks.
pub(super) fn reach(position: &Position, square: Square) -> Bitboard {
    position.piece_at(square).map_or(Bitboard::EMPTY, |piece| attacks::of(piece, square, position.occupied()))
}

pub(super) fn attackers(position: &Position, square: Square, color: Color) -> Bitboard {
    position.attackers_to(square, position.occupied()) & position.by_color(color)
}

fn enemies_of(position: &Position, square: Square) -> Bitboard {
    position.piece_at(square).map_or(Bitboard::EMPTY, |piece| attackers(position, square, !piece.color()))
}

/// Whether a piece could be taken back, also from behind the piece that takes it.
pub(super) fn is_protected(position: &Position, square: Square) -> bool {
    let Some(piece) = position.piece_at(square) else { return false };
    let occupied = position.occupied() & !enemies_of(position, square);
    (position.attackers_to(square, occupied) & position.by_color(piece.color())).any()
}

/// Whether a piece is attacked while unprotected, or by a cheaper one.
pub(super) fn is_in_danger(position: &Position, square: Square) -> bool {
    let is_threat =
        |enemy| !is_protected(position, square) || worth_at(position, enemy) < worth_at(position, square);
    enemies_of(position, square).into_iter().any(is_threat)
}

/// The enemy slider that pins the piece on `square` to the one on `behind`.
pub(super) fn pinner(position: &Position, square: Square, behind: Square) -> Option<Square> {
    let color = position.piece_at(square)?.color();
    let through = position.attackers_to(behind, position.occupied() ^ square) & position.by_color(!color);
    through.into_iter().find(|&slider| attacks::between(slider, behind).contains(square))
}
