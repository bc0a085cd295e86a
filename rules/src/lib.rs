#![doc = include_str!("../README.md")]
// Bitboard expressions read best as sums of products, without brackets.
#![allow(clippy::precedence)]

pub mod attacks;
mod bitboard;
pub mod dead;
#[doc(hidden)]
pub mod diagram;
mod game;
mod indexed_enum;
mod moves;
mod notation;
pub mod pgn;
mod piece;
mod position;
#[doc(hidden)]
pub mod repetition;
mod square;
#[doc(hidden)]
pub mod text;
mod zobrist;

pub use bitboard::{Bitboard, Squares};
pub use game::{Claim, Ending, Game, GameError};
pub use moves::{MAX_MOVES, Move, MoveList};
pub use notation::{Epd, FenError, MoveError, Refusal};
pub use piece::{Color, Piece, Role};
pub use position::{IllegalMove, MoveSet, Position, Setup, SetupError, Variant};
pub use square::{File, Rank, Square};
