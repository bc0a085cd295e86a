//! Queen against rook. The rook is lost once its king stands at the edge and it must leave that king's side.

use tabiya_rules::{Color, Position, Role};

use super::steps_from_centre;
use crate::params;

/// The side with the queen, if this is the ending.
#[inline(always)]
pub(super) fn winner(position: &Position) -> Option<Color> {
    let has = |color, role| position.pieces(color, role).any();
    let has_four_pieces = position.occupied().count() == 4;
    Color::ALL
        .into_iter()
        .find(|&color| has_four_pieces && has(color, Role::Queen) && has(!color, Role::Rook))
}

#[inline(never)]
pub(super) fn for_winner(position: &Position, winner: Color) -> i32 {
    let king = position.king(winner);
    let hunted = position.king(!winner);
    let rook_away = position.by_role(Role::Rook).first().map_or(0, |rook| rook.distance(hunted));
    params::known_win()
        + params::queen_rook_per_step_from_centre() * steps_from_centre(hunted)
        + params::queen_rook_per_step_nearer() * (7 - i32::from(king.distance(hunted)))
        + params::queen_rook_per_step_of_rook() * i32::from(rook_away)
}
