//! Whether the squares that the pieces can reach allow any checkmate at all.

use super::reach::{Reach, Unit, step};
use crate::{Bitboard, Color, Role, Square, attacks};

/// False if every square of `victim`'s king is out of reach of check, or always has an escape.
pub(super) fn may_exist(reach: &Reach, victim: Color) -> bool {
    let is_king = |unit: &&Unit| unit.piece.role() == Role::King;
    let (Some(king), Some(enemy_king)) =
        (reach.side(victim).find(is_king), reach.side(!victim).find(is_king))
    else {
        return true;
    };
    let checks: Bitboard =
        reach.side(!victim).filter(|unit| !is_king(unit)).map(|unit| unit.attacks).collect();
    let blockers = reach.side(victim).filter(|unit| !is_king(unit));

    let may_be_mated_on = |square: Square| {
        let uncovered = attacks::king(square) & king.squares & !checks;
        // Each escape that no attacker covers needs one of the victim's own pieces on it.
        let can_block = |escapes: Bitboard| {
            let useful = blockers.clone().map(|unit| unit.squares & escapes).filter(|squares| squares.any());
            useful.clone().count() >= escapes.count() as usize && useful.collect::<Bitboard>() == escapes
        };
        let supports = enemy_king.squares & step(Role::King, uncovered) & !(attacks::king(square) | square);
        can_block(uncovered)
            || supports.into_iter().any(|support| can_block(uncovered & !attacks::king(support)))
    };
    (king.squares & checks).into_iter().any(may_be_mated_on)
}
