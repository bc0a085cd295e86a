//! What the side that has just moved attacks, and where a move would give check.

use tabiya_rules::{Bitboard, Move, Position, Role, Square, attacks};

use super::exchange::sliders_to;

#[derive(Clone, Copy, Default)]
pub(crate) struct Threats {
    pub all: Bitboard,
    by_pawns: Bitboard,
    by_minors_or_less: Bitboard,
    by_rooks_or_less: Bitboard,
}

impl Threats {
    #[inline(always)]
    pub(crate) fn new(position: &Position) -> Self {
        let them = !position.side_to_move();
        let occupied = position.occupied();
        let by_pawns = attacks::pawns(them, position.pieces(them, Role::Pawn));
        let mut all = by_pawns;
        for from in position.pieces(them, Role::Knight) {
            all |= attacks::knight(from);
        }
        for from in position.pieces(them, Role::Bishop) {
            all |= attacks::bishop(from, occupied);
        }
        let by_minors_or_less = all;
        for from in position.pieces(them, Role::Rook) {
            all |= attacks::rook(from, occupied);
        }
        let by_rooks_or_less = all;
        for from in position.pieces(them, Role::Queen) {
            all |= attacks::queen(from, occupied);
        }
        Self { all: all | attacks::king(position.king(them)), by_pawns, by_minors_or_less, by_rooks_or_less }
    }

    /// For each role, the squares on which a cheaper piece attacks it.
    #[inline(always)]
    pub(crate) fn by_cheaper_pieces(&self) -> [Bitboard; 6] {
        let none = Bitboard::EMPTY;
        [none, self.by_pawns, self.by_pawns, self.by_minors_or_less, self.by_rooks_or_less, none]
    }

    /// For each role, the safe squares from which it would attack a dearer or an unguarded piece.
    #[inline(always)]
    pub(crate) fn counter_threats(&self, position: &Position) -> [Bitboard; 6] {
        let them = !position.side_to_move();
        let mut squares = [Bitboard::EMPTY; 6];
        let theirs = position.by_color(them);
        squares[Role::Pawn] = attacks::pawns(them, theirs & !position.by_role(Role::Pawn)) & !self.by_pawns;
        for square in theirs & position.straight_sliders() {
            squares[Role::Knight] |= attacks::knight(square) & !self.by_pawns;
        }
        self.add_slider_threats(position, &mut squares);
        squares
    }

    /// A slider must attack along a line on which its target cannot strike first.
    #[inline(always)]
    fn add_slider_threats(&self, position: &Position, squares: &mut [Bitboard; 6]) {
        let them = !position.side_to_move();
        let occupied = position.occupied();
        let safe = !self.all;
        let unguarded = position.by_color(them) & safe;
        for square in position.pieces(them, Role::Rook) {
            let diagonals = attacks::bishop(square, occupied) & safe;
            squares[Role::Bishop] |= diagonals;
            if unguarded.contains(square) {
                squares[Role::Queen] |= diagonals;
            }
        }
        for square in unguarded & (position.by_role(Role::Knight) | position.by_role(Role::Bishop)) {
            let straights = attacks::rook(square, occupied) & safe;
            squares[Role::Rook] |= straights;
            squares[Role::Queen] |= straights;
        }
    }
}

/// Whether the side that has just moved attacks a square.
#[inline(always)]
pub(crate) fn is_guarded(position: &Position, square: Square) -> bool {
    (position.attackers_to(square, position.occupied()) & position.by_color(!position.side_to_move())).any()
}

/// For each role, the squares from which it would attack the enemy king.
#[inline(always)]
pub(crate) fn checking_squares(position: &Position) -> [Bitboard; 6] {
    let them = !position.side_to_move();
    let king = position.king(them);
    let diagonal = attacks::bishop(king, position.occupied());
    let straight = attacks::rook(king, position.occupied());
    [
        attacks::pawn(them, king),
        attacks::knight(king),
        diagonal,
        straight,
        diagonal | straight,
        Bitboard::EMPTY,
    ]
}

/// Whether a move checks, directly or by discovery. Checks that only castling or en passant explain are missed.
#[inline(always)]
pub(crate) fn gives_check(position: &Position, role: Role, mv: Move) -> bool {
    let us = position.side_to_move();
    let king = position.king(!us);
    let occupied = position.occupied() ^ mv.from() | mv.to();
    let diagonal = attacks::diagonals(king);
    let straight = attacks::straights(king);
    let in_line = [
        attacks::pawn(!us, king),
        attacks::knight(king),
        diagonal,
        straight,
        diagonal | straight,
        Bitboard::EMPTY,
    ];
    let is_direct = in_line[mv.promotion().unwrap_or(role)].contains(mv.to())
        && (attacks::between(king, mv.to()) & occupied).is_empty();
    is_direct
        || ((diagonal | straight).contains(mv.from())
            && (sliders_to(position, king, occupied) & position.by_color(us)).any())
}
