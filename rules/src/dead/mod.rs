//! Dead positions: those from which no sequence of legal moves gives checkmate.
//!
//! The prover never calls a live position dead. It tries the material, then what the pieces can ever reach,
//! then an exhaustive search, after Miguel Ambrona's "A Practical Algorithm for Chess Unwinnability". Its
//! budget counts positions, so the answer is the same on every machine. The move counters play no part.
//!
//! ```
//! use tabiya_rules::{Position, dead::{self, Liveness}};
//!
//! let wall: Position = "8/3k4/8/p1p1p1p1/P1P1P1P1/8/2B1K1B1/8 w".parse()?;
//! assert_eq!(dead::prove(&wall, dead::DEFAULT_BUDGET), Liveness::Dead);
//! assert_eq!(dead::prove(&Position::start(), dead::DEFAULT_BUDGET), Liveness::Alive);
//! # Ok::<(), tabiya_rules::FenError>(())
//! ```

mod exhaust;
mod helpmate;
mod mating_net;
mod reach;

use crate::{Color, Position, Role};

/// The budget that [`Game`](crate::Game) gives the prover.
pub const DEFAULT_BUDGET: usize = 1_000_000;

/// Whether a checkmate can still come about, with both sides helping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Liveness {
    /// Proved impossible. This includes stalemate.
    Dead,
    /// A line that ends in checkmate was found.
    Alive,
    /// Neither was shown within the budget.
    Unknown,
}

/// Tries to prove the position dead or alive, visiting about `budget` positions at most for each.
pub fn prove(position: &Position, budget: usize) -> Liveness {
    match exhaust::explore(position, budget) {
        Liveness::Unknown if helpmate::stumble_on(position, budget) => Liveness::Alive,
        verdict => verdict,
    }
}

/// Whether [`prove`] would answer `Dead`. It takes microseconds for an ordinary position.
pub fn is_dead(position: &Position, budget: usize) -> bool {
    exhaust::explore(position, budget) == Liveness::Dead
}

/// Whether the position is dead by its material, or behind a wall of pawns that all block each other.
/// This is cheap enough to call inside a search.
#[inline(always)]
pub fn is_evident(position: &Position) -> bool {
    let pawns = position.by_role(Role::Pawn);
    if pawns.is_empty() {
        return position.has_insufficient_material();
    }
    let ahead = |color| position.pieces(color, Role::Pawn).forward(color);
    ((ahead(Color::White) | ahead(Color::Black)) & !pawns).is_empty()
        && pawns.count() >= 6
        && is_blocked(position)
}

#[inline(never)]
fn is_blocked(position: &Position) -> bool {
    reach::Reach::of(position)
        .is_some_and(|reach| !Color::ALL.into_iter().any(|victim| mating_net::may_exist(&reach, victim)))
}
