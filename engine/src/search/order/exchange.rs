//! Static exchange evaluation: what a move wins once both sides have finished capturing on its square.

use tabiya_rules::{Bitboard, Color, Move, Position, Role, Square, attacks};

use crate::params;

/// What a piece is worth in an exchange, on the scale of the evaluation.
#[inline(always)]
pub(crate) fn value(role: Role) -> i32 {
    params::EXCHANGE_VALUES[role]
}

/// What a move wins before any reply.
#[inline(always)]
pub(crate) fn gain(position: &Position, mv: Move) -> i32 {
    position.captured_by(mv).map_or(0, value)
        + mv.promotion().map_or(0, |role| value(role) - value(Role::Pawn))
}

/// Whether a legal move wins at least `threshold`, if each side recaptures with its cheapest piece or stops.
#[inline(always)]
pub fn wins_at_least(position: &Position, mv: Move, threshold: i32) -> bool {
    let Some(piece) = position.piece_at(mv.from()).filter(|_| !mv.is_castling()) else {
        return threshold <= 0;
    };
    // The balance is always that of the side that has just captured, should it lose the capturing piece.
    let mut balance = gain(position, mv) - threshold;
    if balance < 0 {
        return false;
    }
    balance -= value(mv.promotion().unwrap_or(piece.role()));
    if balance >= 0 {
        return true;
    }

    let us = position.side_to_move();
    let to = mv.to();
    let mut occupied = (position.occupied() ^ mv.from()) & !mv.capture_square().bitboard();
    let mut attackers = (leapers_to(position, to) | sliders_to(position, to, occupied)) & occupied;
    let mut side = !us;
    while let Some((role, capturer)) = cheapest(position, attackers & position.by_color(side)) {
        if is_pinned(position, side, capturer, to, occupied) {
            attackers ^= capturer;
            continue;
        }
        if role == Role::King && (attackers & position.by_color(!side)).any() {
            break;
        }
        side = !side;
        balance = -balance - 1 - value(role);
        if balance >= 0 {
            break;
        }
        occupied ^= capturer;
        attackers = (attackers | sliders_to(position, to, occupied)) & occupied;
    }
    // Whoever is left to move has no capture that helps.
    side != us
}

/// Whether a capture on `to` would uncover the capturer's king.
#[inline(always)]
fn is_pinned(position: &Position, side: Color, capturer: Bitboard, to: Square, occupied: Bitboard) -> bool {
    let king = position.king(side);
    let line = capturer.first().map_or(Bitboard::EMPTY, |from| attacks::line(king, from));
    let enemies = line & position.by_color(!side) & occupied & !to.bitboard();
    enemies.any() && (sliders_to(position, king, occupied ^ capturer | to) & enemies).any()
}

#[inline(always)]
fn leapers_to(position: &Position, square: Square) -> Bitboard {
    attacks::pawn(Color::Black, square) & position.pieces(Color::White, Role::Pawn)
        | attacks::pawn(Color::White, square) & position.pieces(Color::Black, Role::Pawn)
        | attacks::knight(square) & position.by_role(Role::Knight)
        | attacks::king(square) & position.by_role(Role::King)
}

/// The sliders on `occupied` that attack a square. Few are ever in line with it, and testing those is quicker
/// than the magic lookups.
#[inline(always)]
pub(crate) fn sliders_to(position: &Position, square: Square, occupied: Bitboard) -> Bitboard {
    let in_line = attacks::diagonals(square) & position.diagonal_sliders()
        | attacks::straights(square) & position.straight_sliders();
    let mut sliders = in_line & occupied;
    for slider in sliders {
        sliders ^= if (attacks::between(square, slider) & occupied).any() {
            slider.bitboard()
        } else {
            Bitboard::EMPTY
        };
    }
    sliders
}

#[inline(always)]
fn cheapest(position: &Position, attackers: Bitboard) -> Option<(Role, Bitboard)> {
    if attackers.is_empty() {
        return None;
    }
    Role::ALL
        .into_iter()
        .find_map(|role| Some((role, (attackers & position.by_role(role)).first()?.bitboard())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exchanges_are_worth_what_counting_them_out_gives() {
        let [pawn, knight, _, rook, queen, _] = Role::ALL.map(value);
        let cases = [
            ("4k3/8/8/3p4/8/8/8/3RK3 w", "Rxd5", pawn),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w", "Rxd5", pawn - rook),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "Rxd5", pawn),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w", "Rxd5", pawn - rook),
            ("8/8/4k3/3n4/8/8/3Q4/3RK3 w", "Qxd5", knight),
            ("8/8/4k3/3n4/8/8/3Q4/4K3 w", "Qxd5", knight - queen),
            ("3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "exd6", pawn),
            ("r3k3/1P6/8/8/8/8/8/4K3 w", "b8=Q", -pawn),
            ("4k3/8/4p3/8/8/2N5/8/4K3 w", "Nd5", -knight),
            // A pinned piece does not recapture, unless it stays on the line of the pin.
            ("4k3/8/4p3/3p4/8/2N5/8/4RK2 w", "Nxd5", pawn),
            ("4k3/4r3/8/4p3/8/5N2/8/4RK2 w", "Nxe5", pawn),
            ("4k3/4r3/8/4p3/8/8/8/4RK2 w", "Rxe5", pawn - rook),
        ];
        for (fen, text, worth) in cases {
            let position: Position = fen.parse().unwrap();
            let mv = position.parse_move(text).unwrap();
            assert!(wins_at_least(&position, mv, worth), "{fen} {text}");
            assert!(!wins_at_least(&position, mv, worth + 1), "{fen} {text}");
        }
    }
}
