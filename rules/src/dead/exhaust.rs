//! Visiting every position that can be reached, closing a branch as soon as it is known to be dead.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};
use std::rc::Rc;

use super::reach::{flood, step};
use super::{Liveness, is_blocked, lacks_material};
use crate::{Color, Move, MoveList, MoveSet, Position, Role};

/// An open position is a strong sign that no proof will come, so it uses up this much of the budget.
const OPEN_POSITION_COST: usize = 20_000;
/// What a position that waits to be visited takes of the budget. This bounds the memory.
const WAITING_COST: usize = 33;
/// What one run of the reach analysis costs, in visited positions.
const ANALYSIS_COST: usize = 16;

/// Zobrist keys are random already.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}

/// A position yet to be visited. Siblings share their parent, which takes a tenth of the memory of a board each.
struct Waiting {
    parent: Rc<Position>,
    /// `None` for the root, which stands in for its own parent.
    mv: Option<Move>,
}

impl Waiting {
    fn position(self) -> Rc<Position> {
        match self.mv {
            Some(mv) => Rc::new(self.parent.play_unchecked(mv)),
            None => self.parent,
        }
    }
}

/// Whether any of `winners` can give mate.
pub(super) fn explore(root: &Position, winners: &[Color], budget: usize) -> Liveness {
    if !root.is_checkmate() && is_closed(root, winners) {
        return Liveness::Dead;
    }
    let mut visited = HashSet::<u64, BuildHasherDefault<KeyHasher>>::from_iter([root.key()]);
    // Captures and pawn moves are followed at once, since they lead out of a live position soonest.
    // The rest goes breadth first, which keeps few positions waiting.
    let mut waiting = VecDeque::from([Waiting { parent: Rc::new(root.clone()), mv: None }]);
    let mut spent = 0;
    let mut moves = MoveList::new();
    while let Some(position) = waiting.pop_front().map(Waiting::position) {
        position.generate(MoveSet::All, &mut moves);
        if moves.is_empty() && position.in_check() && winners.contains(&!position.side_to_move()) {
            return Liveness::Alive;
        }
        spent += moves.len() + OPEN_POSITION_COST * usize::from(is_open(&position, moves.len()));
        if spent > budget || waiting.len() * WAITING_COST > budget {
            return Liveness::Unknown;
        }
        for &mv in &moves {
            let child = position.play_unchecked(mv);
            if !visited.insert(child.key()) {
                continue;
            }
            let entry = Waiting { parent: Rc::clone(&position), mv: Some(mv) };
            // Other moves can be taken back, so they leave the analysis as it was.
            if child.halfmove_clock() == 0 || position.in_check() || position.en_passant().is_some() {
                spent += ANALYSIS_COST;
                if !is_closed(&child, winners) {
                    waiting.push_front(entry);
                }
            } else {
                waiting.push_back(entry);
            }
        }
    }
    Liveness::Dead
}

fn is_closed(position: &Position, winners: &[Color]) -> bool {
    winners.iter().all(|&winner| lacks_material(position, winner)) || is_blocked(position, winners)
}

/// Whether both sides are free to move, and no pawn shuts a heavy piece out or there are no pawns at all.
fn is_open(position: &Position, moves: usize) -> bool {
    let pawns = position.by_role(Role::Pawn);
    let gets_at_king = |color: Color| {
        let heavy = position.straight_sliders() & position.by_color(color);
        flood(heavy, !pawns, |squares| step(Role::Rook, squares)).contains(position.king(!color))
    };
    moves >= 3
        && (pawns.is_empty() || Color::ALL.into_iter().any(gets_at_king))
        && position.pass().is_some_and(|passed| passed.count_legal_moves() >= 3)
}
