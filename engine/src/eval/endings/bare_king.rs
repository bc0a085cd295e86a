//! Mating a bare king.

use tabiya_rules::{Bitboard, Color, Position, Role, Square};

use super::{pawn, steps_from_centre};
use crate::params;

/// `None` if a pawn is needed to mate, and it is not known whether it gets through.
#[inline(never)]
pub(super) fn for_winner(position: &Position, winner: Color) -> Option<i32> {
    let bishops = position.by_role(Role::Bishop);
    let knights = position.by_role(Role::Knight);
    let king = position.king(winner);
    let bare_king = position.king(!winner);
    let dark_bishops = bishops & Bitboard::DARK;
    let has_bishop_pair = dark_bishops.any() && dark_bishops != bishops;

    let cornered = if position.straight_sliders().any() || has_bishop_pair || knights.count() > 2 {
        params::bare_king_per_step_from_centre() * steps_from_centre(bare_king)
    } else if bishops.any() && knights.any() {
        params::bare_king_per_step_to_corner() * steps_towards_corner(bare_king, dark_bishops.any())
    } else {
        if pawn::is_won(position, winner) == Some(true) {
            let rank = position.by_role(Role::Pawn).first()?.relative_to(winner).rank() as i32;
            return Some(params::known_win() + params::won_pawn_per_rank() * rank);
        }
        // Two knights cannot force mate.
        return position.by_role(Role::Pawn).is_empty().then_some(0);
    };
    let material: i32 =
        position.placements().map(|(_, piece)| params::BARE_KING_MATERIAL[piece.role()]).sum();
    Some(
        params::known_win() + material + cornered
            - params::bare_king_per_step_apart() * i32::from(king.distance(bare_king)),
    )
}

/// Bishop and knight mate only in a corner of the bishop's colour: this is the distance from the other diagonal.
fn steps_towards_corner(square: Square, dark: bool) -> i32 {
    let file = square.file() as i32;
    let rank = square.rank() as i32;
    if dark { (7 - file - rank).abs() } else { (file - rank).abs() }
}
