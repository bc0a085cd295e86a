//! What can be wrong with a FEN.

use crate::{Rank, SetupError};

/// Why a text is not a FEN.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FenError {
    #[error("the FEN is empty")]
    Empty,
    #[error("the board needs 8 ranks separated by '/', but has {0}")]
    RankCount(usize),
    #[error("rank {} needs 8 squares, but has {squares}", rank.to_char())]
    RankLength { rank: Rank, squares: usize },
    #[error("{letter:?} on rank {} is not a piece letter (PNBRQK, pnbrqk) or a count of 1 to 8", rank.to_char())]
    UnknownPiece { rank: Rank, letter: char },
    #[error("the side to move must be 'w' or 'b', not '{0}'")]
    SideToMove(String),
    #[error("the castling rights must be '-', letters from KQkq or rook files, not '{0}'")]
    Castling(String),
    #[error("the en passant field must be '-' or a square, not '{0}'")]
    EnPassant(String),
    #[error("the halfmove clock must be a number from 0 to 65535, not '{0}'")]
    HalfmoveClock(String),
    #[error("the fullmove number must be a number from 0 to 4294967295, not '{0}'")]
    FullmoveNumber(String),
    #[error("unexpected '{0}' after the FEN")]
    TrailingText(String),
    #[error(transparent)]
    Setup(#[from] SetupError),
}
