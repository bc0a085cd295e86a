//! A move as it is written.

use crate::{Bitboard, Role, Square};

/// What a text says about a move, before looking at the board.
pub(super) enum Request {
    Castling { kingside: bool },
    Step(Step),
}

pub(super) struct Step {
    /// Not stated when the text gives the origin square alone.
    pub role: Option<Role>,
    pub origins: Bitboard,
    pub to: Square,
    pub promotion: Option<Role>,
}
