//! Showing that a position is alive by blundering into a checkmate.

use crate::Position;

const PLIES_PER_TRY: usize = 120;

/// Plays seeded random games from `root`, looking at every move along the way for one that mates.
pub(super) fn stumble_on(root: &Position, budget: usize) -> bool {
    let (mut position, mut plies, mut spent, mut dice) = (root.clone(), 0, 0, root.key() | 1);
    while spent < budget {
        let moves = position.legal_moves();
        if moves.iter().any(|&mv| position.play_unchecked(mv).is_checkmate()) {
            return true;
        }
        spent += moves.len() + 1;
        dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (position, plies) = match moves.get((dice >> 33) as usize % moves.len().max(1)) {
            Some(&mv) if plies < PLIES_PER_TRY && !position.has_insufficient_material() => {
                (position.play_unchecked(mv), plies + 1)
            }
            _ => (root.clone(), 0),
        };
    }
    false
}
