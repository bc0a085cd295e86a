//! What can be wrong with pasted text.

use crate::Color;
use crate::rules::pgn::{FaultyGame, Warning};
use crate::rules::{FenError, GameError, MoveError};

/// Why a text gives no game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PasteError {
    #[error("bad FEN: {0}")]
    Fen(#[from] FenError),
    #[error("bad PGN: {0}")]
    Pgn(#[from] PgnError),
    #[error("this is neither a FEN ({0}) nor a game ({1})")]
    Neither(FenError, PgnError),
    #[error("{0}")]
    Link(&'static str),
    #[error("{side}'s move {number}: {cause}")]
    Move { side: Color, number: u32, cause: MoveError },
    #[error("there is no ply {wanted}: the game has {last}")]
    NoSuchPly { wanted: usize, last: usize },
    #[error(
        "the moves have a FEN tag of their own, which is not the position that they are to be played from"
    )]
    OtherStart,
    #[error("a side in check cannot pass")]
    PassInCheck,
    #[error(transparent)]
    Game(#[from] GameError),
}

/// Why PGN does not hold the game that is wanted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PgnError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Faulty(Box<FaultyGame>),
    #[error("{0}")]
    Illegal(Warning),
    #[error("there is no game {wanted}: the last is game {last}")]
    NoSuchGame { wanted: usize, last: usize },
    #[error("it holds no game")]
    NoGame,
}
