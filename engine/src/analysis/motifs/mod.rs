//! Naming the tactics in a line. Each is read off the moves and the boards alone, with no search.

mod devices;
mod mates;
mod point;

use serde::{Deserialize, Serialize};
use tabiya_rules::{Move, Position, Role, Square};

use super::course::Course;

/// A kind of tactic. The set, and the meaning of each, are those of Lichess's puzzle themes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Motif {
    /// A piece that nothing protects is taken.
    HangingPiece,
    /// One piece attacks two.
    Fork,
    /// A piece must move, and the one behind it falls.
    Skewer,
    /// A piece cannot move, or cannot capture, because of the one behind it.
    Pin,
    /// Two pieces check at once.
    DoubleCheck,
    /// A move opens the line of another piece.
    DiscoveredAttack,
    /// A piece has no safe square, and falls.
    TrappedPiece,
    /// A protector is taken, and then what it protected.
    CapturingDefender,
    /// A piece is forced away from its duty.
    Deflection,
    /// A piece is lured to a square on which it is attacked.
    Attraction,
    /// A pawn is promoted.
    Promotion,
    /// Material is given up.
    Sacrifice,
    /// Mate along the home rank, behind the king's own pieces.
    BackRankMate,
    /// Mate by a knight, with the king's own pieces all around it.
    SmotheredMate,
    /// Mate along the edge file by a heavy piece, with a knight taking the flights.
    AnastasiaMate,
    /// Mate in the corner by a rook and a knight.
    ArabianMate,
    /// Mate by two bishops on crossing diagonals.
    BodenMate,
    /// Mate by two bishops on neighbouring diagonals.
    DoubleBishopMate,
    /// Mate by a queen at the king's corner, with its own pieces on the two flights.
    DovetailMate,
    /// Mate by a rook that a knight protects, which a pawn protects.
    HookMate,
}

impl Motif {
    /// Whether it is the name of a mate.
    pub fn is_mate(self) -> bool {
        self >= Self::BackRankMate
    }
}

/// A motif, where it occurs in a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tactic {
    /// Its kind.
    pub motif: Motif,
    /// The index of the move that brings it about.
    pub ply: usize,
    /// The opponent's pieces that it works on.
    pub targets: Vec<(Role, Square)>,
}

/// What the side to move achieves by a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Combination {
    /// The start of the line, up to the mate, or to the end of the exchange that wins material. Empty without either.
    pub moves: Vec<Move>,
    /// The material won once the exchanges are over, counting 1, 3, 3, 5 and 9.
    pub gain: i32,
    /// The most telling first. A line that achieves nothing has none.
    pub tactics: Vec<Tactic>,
}

impl Combination {
    /// Reads a line, as far as it is legal.
    ///
    /// ```
    /// use tabiya::{Combination, Engine, Game, Limits, Motif};
    ///
    /// let game = Game::new("r3k3/pp6/8/3N4/8/8/PP6/4K3 w".parse()?);
    /// let report = Engine::new()?.search(&game, Limits::depth(8));
    /// let combination = Combination::of(game.position(), &report.lines[0].moves);
    /// assert_eq!(combination.motifs(), [Motif::Fork]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of(position: &Position, line: &[Move]) -> Self {
        let mut course = Course::new(position, &line[..line.len().min(point::HORIZON)]);
        let Some((plies, gain)) = point::find(&course) else { return Self::default() };
        let moves = course.moves[..point::end_of_exchange(&course, plies)].to_vec();
        course.truncate(plies);
        let mut tactics = devices::find(&course);
        tactics.extend(mates::find(course.end()).map(|motif| Tactic {
            motif,
            ply: plies - 1,
            targets: Vec::new(),
        }));
        Self { moves, gain, tactics }
    }

    /// The kinds of its tactics, each once.
    pub fn motifs(&self) -> Vec<Motif> {
        self.tactics.iter().map(|tactic| tactic.motif).collect()
    }
}
