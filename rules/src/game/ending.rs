//! The ways in which a game ends.

use std::fmt;

use crate::{Color, IllegalMove};

/// Grounds on which a player may claim a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Claim {
    /// The same position for the third time: same side to move, castling rights and legal en passant captures.
    ThreefoldRepetition,
    /// Fifty moves by each side without a capture or a pawn move.
    FiftyMoves,
}

/// How a game has ended. The first five need no word from the players, and take precedence in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// This side has given checkmate.
    Checkmate(Color),
    /// The side to move has no legal move and is not in check.
    Stalemate,
    /// No sequence of legal moves can give checkmate.
    DeadPosition,
    /// Seventy-five moves by each side without a capture or a pawn move.
    SeventyFiveMoves,
    /// The same position for the fifth time.
    FivefoldRepetition,
    /// A player has claimed a draw.
    Claimed(Claim),
    /// The players have agreed to a draw.
    Agreement,
    /// This side has won, because the other has resigned.
    Resignation(Color),
    /// This side has won, because the other has run out of time.
    OutOfTime(Color),
    /// A draw: this side cannot mate, and the other has resigned.
    DrawnResignation(Color),
    /// A draw: this side cannot mate, and the other has run out of time.
    DrawnOutOfTime(Color),
}

impl Ending {
    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Checkmate(winner) | Self::Resignation(winner) | Self::OutOfTime(winner) => Some(winner),
            _ => None,
        }
    }

    /// The result as PGN writes it: `1-0`, `0-1` or `1/2-1/2`.
    pub fn result(self) -> &'static str {
        self.winner().map_or("1/2-1/2", |winner| ["1-0", "0-1"][winner])
    }
}

/// Why something cannot be done in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum GameError {
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("the game is over: {0}")]
    Over(Ending),
    #[error(
        "there is no draw to claim: that takes a third occurrence of the position, or fifty moves each without a capture or pawn move"
    )]
    NothingToClaim,
    #[error("the opponent has not offered a draw")]
    NoOffer,
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::ThreefoldRepetition => "threefold repetition",
            Self::FiftyMoves => "the fifty-move rule",
        })
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Checkmate(winner) => write!(f, "{winner} wins by checkmate"),
            Self::Stalemate => f.write_str("drawn by stalemate"),
            Self::DeadPosition => f.write_str("drawn by dead position"),
            Self::SeventyFiveMoves => f.write_str("drawn by the seventy-five-move rule"),
            Self::FivefoldRepetition => f.write_str("drawn by fivefold repetition"),
            Self::Claimed(claim) => write!(f, "drawn by {claim}"),
            Self::Agreement => f.write_str("drawn by agreement"),
            Self::Resignation(winner) => write!(f, "{winner} wins by resignation"),
            Self::OutOfTime(winner) => write!(f, "{winner} wins on time"),
            Self::DrawnResignation(side) => {
                write!(f, "drawn despite {}'s resignation, since {side} cannot mate", !side)
            }
            Self::DrawnOutOfTime(side) => {
                write!(f, "drawn although {} ran out of time, since {side} cannot mate", !side)
            }
        }
    }
}
