//! Who can still give mate, with the other side's help. A position in which neither can is *dead*.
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

use crate::{Bitboard, Color, Move, Position, Role};

/// The budget that [`Game`](crate::Game) gives the prover.
pub const DEFAULT_BUDGET: usize = 1_000_000;
/// The budget where a verdict hangs on the answer. It may take some seconds, and 100 MB.
pub const THOROUGH_BUDGET: usize = 25 * DEFAULT_BUDGET;
/// Random games get this fraction of a budget.
const STUMBLING_SHARE: usize = 4;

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
    prove_for(position, &Color::ALL, budget)
}

/// The same for a mate by any of `winners`. A large budget is spent only once a small one has settled nothing.
pub fn prove_for(position: &Position, winners: &[Color], budget: usize) -> Liveness {
    let first_budget = budget.min(DEFAULT_BUDGET);
    let verdict = exhaust::explore(position, winners, first_budget);
    let is_mate_found = || {
        helpmate::stumble_on(position, winners, first_budget / STUMBLING_SHARE)
            || winners.iter().any(|&winner| find_mate(position, winner, first_budget).is_some())
    };
    match verdict {
        Liveness::Unknown if is_mate_found() => Liveness::Alive,
        Liveness::Unknown if budget > first_budget => match exhaust::explore(position, winners, budget) {
            Liveness::Unknown if helpmate::stumble_on(position, winners, budget / STUMBLING_SHARE) => {
                Liveness::Alive
            }
            verdict => verdict,
        },
        verdict => verdict,
    }
}

/// Whether [`prove`] would answer `Dead`. It takes microseconds for an ordinary position.
pub fn is_dead(position: &Position, budget: usize) -> bool {
    exhaust::explore(position, &Color::ALL, budget) == Liveness::Dead
}

/// Whether it is proved that no sequence of legal moves lets `color` give mate. This decides a game that the other
/// side loses on time or resigns.
///
/// ```
/// use tabiya_rules::{Color, Position, dead};
///
/// let position: Position = "7k/8/8/8/8/8/1q6/6NK w".parse()?;
/// assert!(dead::cannot_mate(&position, Color::White, dead::DEFAULT_BUDGET));
/// assert!(dead::find_mate(&position, Color::Black, dead::DEFAULT_BUDGET).is_some());
/// # Ok::<(), tabiya_rules::FenError>(())
/// ```
pub fn cannot_mate(position: &Position, color: Color, budget: usize) -> bool {
    exhaust::explore(position, &[color], budget) == Liveness::Dead
}

/// Legal moves that end with `color` giving mate, if some are found among about `budget` positions. They need not
/// be the fewest.
pub fn find_mate(position: &Position, color: Color, budget: usize) -> Option<Vec<Move>> {
    helpmate::steer_towards(position, color, budget)
}

/// A lone knight mates only with the help of a piece that cannot take it, and bishops of one colour only with that
/// of a piece that cannot come between.
fn lacks_material(position: &Position, color: Color) -> bool {
    let army = |color| position.by_color(color) & !position.by_role(Role::King);
    let ours = army(color);
    let theirs = army(!color);
    let knights = position.by_role(Role::Knight);
    let is_within = |pieces: Bitboard, set: Bitboard| (pieces & !set).is_empty();
    let only_bishops_on = |squares: Bitboard| {
        let bishops = position.by_role(Role::Bishop) & squares;
        is_within(ours, bishops) && is_within(theirs, bishops | position.straight_sliders())
    };
    ours.is_empty()
        || (!ours.several() && is_within(ours, knights) && is_within(theirs, position.by_role(Role::Queen)))
        || only_bishops_on(Bitboard::DARK)
        || only_bishops_on(!Bitboard::DARK)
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
        && is_blocked(position, &Color::ALL)
}

#[inline(never)]
fn is_blocked(position: &Position, winners: &[Color]) -> bool {
    reach::Reach::of(position)
        .is_some_and(|reach| !winners.iter().any(|&winner| mating_net::may_exist(&reach, !winner)))
}
