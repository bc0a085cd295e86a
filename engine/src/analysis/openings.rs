//! The names of openings, from Lichess's public-domain list as the crate `esca` carries it.

use tabiya_rules::{Game, Position};

use super::course::Course;

/// No position of the list has fewer pieces, so that endings need not load it.
const FEWEST_PIECES: u32 = 16;

/// The last position of a game that has a name. The order of the moves that led to it plays no part.
///
/// ```
/// use tabiya::{Opening, paste, rules::Variant};
///
/// let game = paste::read("1. f4 e5 2. e4 Ke7", Variant::Standard, 1)?.game(None)?;
/// let opening = Opening::of(&game).unwrap();
/// assert_eq!((opening.eco, opening.name, opening.ply), ("C30", "King's Gambit", 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// Its code in the Encyclopaedia of Chess Openings, such as `C30`.
    pub eco: &'static str,
    /// Such as `Sicilian Defense: Najdorf Variation`.
    pub name: &'static str,
    /// The plies that had been played by then. The next move left the list.
    pub ply: usize,
}

impl Opening {
    /// The opening of a game, if any of its positions has a name.
    pub fn of(game: &Game) -> Option<Self> {
        Self::among(&Course::new(game.start(), game.moves()).positions)
    }

    /// The last that has a name, of the positions before a game's first move and after each.
    pub(super) fn among<'a>(positions: impl IntoIterator<Item = &'a Position>) -> Option<Self> {
        let named = |(ply, position): (usize, &Position)| {
            let fen = (position.occupied().count() >= FEWEST_PIECES).then(|| position.to_string())?;
            let entry = esca::openings::lookup(&esca::Position::from_fen(&fen).ok()?)?;
            Some(Self { eco: entry.eco, name: entry.name, ply })
        };
        positions.into_iter().enumerate().filter_map(named).last()
    }
}
