//! Passed pawns. Each has an input for where either king stands to it.

use tabiya_rules::{Bitboard, Color};

use super::board::Board;

/// Both sides' passed pawns.
#[inline(always)]
pub(super) fn passed_pawns(board: &Board) -> Bitboard {
    passed(board, Color::White) | passed(board, Color::Black)
}

#[inline(always)]
fn passed(board: &Board, color: Color) -> Bitboard {
    let span = board.pawns(!color).front_span(!color);
    board.pawns(color) & !(span | span.east() | span.west())
}

#[cfg(test)]
mod tests {
    use tabiya_rules::{Position, Role, Square};

    use super::*;

    #[test]
    fn a_pawn_is_passed_if_no_enemy_pawn_is_ahead_on_its_file_or_beside_it() {
        let mut rng = fastrand::Rng::with_seed(8);
        let next = |position: &Position| match rng.choice(position.legal_moves()) {
            Some(mv) if position.fullmove_number() < 120 => Some(position.play_unchecked(mv)),
            _ => Some(Position::start()),
        };
        for position in std::iter::successors(Some(Position::start()), next).take(3000) {
            let is_passed = |&pawn: &Square| {
                let color = position.piece_at(pawn).unwrap().color();
                let stops = |other: Square| {
                    other.file().index().abs_diff(pawn.file().index()) <= 1
                        && other.rank().relative_to(color) > pawn.rank().relative_to(color)
                };
                !position.pieces(!color, Role::Pawn).into_iter().any(stops)
            };
            let expected: Bitboard = position.by_role(Role::Pawn).into_iter().filter(is_passed).collect();
            assert_eq!(passed_pawns(&Board::new(&position)), expected, "{position}");
        }
    }
}
