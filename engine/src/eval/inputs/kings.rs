//! What matters to the kings beyond where the pieces stand: passed pawns, and attacks on the squares beside them.

use tabiya_rules::{Bitboard, Color, Role, Square, attacks};

use super::board::Board;

/// Where each attacker's three by three squares begin, in a set of attacks: one in each quarter of the bits.
const QUARTERS: [(Role, u32); 4] = [(Role::Knight, 0), (Role::Bishop, 4), (Role::Rook, 32), (Role::Queen, 36)];

#[derive(Clone)]
pub(crate) struct KingFacts {
    pub squares: [Square; 2],
    /// Both sides' passed pawns.
    pub passers: Bitboard,
    /// By king: a bit for each [`Attack`] on it.
    pub attacks: [u64; 2],
}

/// A role's attack on a square beside the enemy king.
#[derive(Clone, Copy)]
pub(super) struct Attack {
    /// From 0 for a knight to 3 for a queen.
    pub attacker: usize,
    /// From 0 to 2, where 1 is the king's own file or rank.
    pub file_step: usize,
    pub rank_step: usize,
}

impl KingFacts {
    #[inline(always)]
    pub(super) fn new(board: &Board) -> Self {
        let squares = [board.king(Color::White), board.king(Color::Black)];
        Self {
            squares,
            passers: passed_pawns(board, Color::White) | passed_pawns(board, Color::Black),
            attacks: [attacks_near(board, Color::Black, squares[0]), attacks_near(board, Color::White, squares[1])],
        }
    }

    /// By king: the passed pawns and the attacks that `other` lacks, whose board differs on the squares `changed`.
    /// For a king that has moved, that is all of them.
    #[inline(always)]
    pub(super) fn not_in(&self, other: &Self, changed: Bitboard) -> ([Bitboard; 2], [u64; 2]) {
        let (mut passers, mut attacks) = ([self.passers; 2], self.attacks);
        for king in 0..2 {
            let if_still = if self.squares[king] == other.squares[king] { u64::MAX } else { 0 };
            passers[king] &= !(other.passers & !changed & Bitboard(if_still));
            attacks[king] &= !(other.attacks[king] & if_still);
        }
        (passers, attacks)
    }

    /// What a bit of a set of attacks stands for.
    #[inline(always)]
    pub(super) fn attack(bit: usize) -> Attack {
        Attack { attacker: bit / 32 * 2 + bit / 4 % 2, file_step: bit % 4, rank_step: bit / 8 % 4 }
    }
}

#[inline(always)]
fn passed_pawns(board: &Board, color: Color) -> Bitboard {
    let Bitboard(mut span) = board.pieces(!color, Role::Pawn).forward(!color);
    for shift in [8, 16, 32] {
        span |= if color == Color::White { span >> shift } else { span << shift };
    }
    let span = Bitboard(span);
    board.pieces(color, Role::Pawn) & !(span | span.east() | span.west())
}

#[inline(always)]
fn attacks_near(board: &Board, attacker: Color, king: Square) -> u64 {
    let mut set = 0;
    for (role, quarter) in QUARTERS {
        let mut reach = Bitboard::EMPTY;
        for from in board.pieces(attacker, role) {
            reach |= attacks::of(tabiya_rules::Piece::new(attacker, role), from, board.occupied());
        }
        // This takes the king to b2, and the squares around it along.
        let around_b2 = (reach & attacks::king(king)).0.rotate_left(Square::B2 as u32).rotate_right(king as u32);
        set |= around_b2 << quarter;
    }
    set
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use tabiya_rules::Position;

    use super::*;

    #[test]
    fn the_facts_are_those_of_their_definitions() {
        let mut rng = fastrand::Rng::with_seed(8);
        let next = |position: &Position| match rng.choice(position.legal_moves()) {
            Some(mv) if position.fullmove_number() < 120 => Some(position.play_unchecked(mv)),
            _ => Some(Position::start()),
        };
        for position in std::iter::successors(Some(Position::start()), next).take(3000) {
            let facts = KingFacts::new(&Board::new(&position));
            for color in Color::ALL {
                for pawn in position.pieces(color, Role::Pawn) {
                    let stops = |other: Square| {
                        other.file().index().abs_diff(pawn.file().index()) <= 1
                            && other.rank().relative_to(color) > pawn.rank().relative_to(color)
                    };
                    let is_passed = !position.pieces(!color, Role::Pawn).into_iter().any(stops);
                    assert_eq!(facts.passers.contains(pawn), is_passed, "{position}");
                }
                let king = position.king(color);
                let mut expected = BTreeSet::new();
                for square in attacks::king(king) {
                    for from in position.attackers_to(square, position.occupied()) & position.by_color(!color) {
                        expected.insert((position.piece_at(from).unwrap().role().index(), square));
                    }
                }
                expected.retain(|&(role, _)| (1..=4).contains(&role));
                let meaning = |bit: Square| {
                    let Attack { attacker, file_step, rank_step } = KingFacts::attack(bit.index());
                    (attacker + 1, king.offset(file_step as i8 - 1, rank_step as i8 - 1).unwrap())
                };
                let found: BTreeSet<_> = Bitboard(facts.attacks[color]).into_iter().map(meaning).collect();
                assert_eq!(found, expected, "{position}");
            }
        }
    }
}
