//! Moves in sixteen bits.

use std::num::NonZeroU16;

use arrayvec::ArrayVec;

use crate::{File, Role, Square};

/// Room for the moves of any [`Position`](crate::Position).
///
/// A side has at most 15 pieces of up to 27 moves each, and a king with 8 steps and 2 castlings.
pub const MAX_MOVES: usize = 15 * 27 + 10;

/// A list of moves that lives on the stack.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// A move: origin, destination and kind. `Option<Move>` also takes sixteen bits.
///
/// Castling is stored as the king moving onto its own rook, which is unambiguous in Chess960.
/// A move means something only in a position: see [`Position::is_legal`](crate::Position::is_legal).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

// The top four bits. None is zero, which leaves that value for `Option<Move>`.
const NORMAL: u16 = 1;
const CASTLING: u16 = 2;
const EN_PASSANT: u16 = 3;
const PROMOTION: u16 = 8;

impl Move {
    #[inline(always)]
    const fn pack(from: Square, to: Square, kind: u16) -> Self {
        Self(NonZeroU16::new(kind << 12 | (to as u16) << 6 | from as u16).expect("kinds are not zero"))
    }

    /// A move or capture that is not castling, en passant or a promotion.
    #[inline(always)]
    pub const fn normal(from: Square, to: Square) -> Self {
        Self::pack(from, to, NORMAL)
    }

    /// Castling, given by the squares on which king and rook start.
    #[inline(always)]
    pub const fn castling(king: Square, rook: Square) -> Self {
        Self::pack(king, rook, CASTLING)
    }

    /// An en passant capture that lands on `to`.
    #[inline(always)]
    pub const fn en_passant(from: Square, to: Square) -> Self {
        Self::pack(from, to, EN_PASSANT)
    }

    /// A pawn move that promotes to `role`.
    #[inline(always)]
    pub const fn promoting(from: Square, to: Square, role: Role) -> Self {
        Self::pack(from, to, PROMOTION | role as u16)
    }

    /// The move with this encoding, or `None` if the bits encode no move. Zero never does.
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Option<Self> {
        match (bits >> 12, NonZeroU16::new(bits)) {
            (NORMAL..=EN_PASSANT | 9..=12, Some(bits)) => Some(Self(bits)),
            _ => None,
        }
    }

    /// The move's encoding.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0.get()
    }

    /// Where the piece starts.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::wrapping(self.to_bits() as usize)
    }

    /// Where the piece lands; for castling, where the rook starts.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::wrapping(self.to_bits() as usize >> 6)
    }

    #[inline(always)]
    const fn kind(self) -> u16 {
        self.to_bits() >> 12
    }

    /// Whether this is not castling, en passant or a promotion.
    #[inline(always)]
    pub const fn is_normal(self) -> bool {
        self.kind() == NORMAL
    }

    /// Whether this is castling.
    #[inline(always)]
    pub const fn is_castling(self) -> bool {
        self.kind() == CASTLING
    }

    /// Whether this is an en passant capture.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.kind() == EN_PASSANT
    }

    /// What the pawn becomes, if this is a promotion.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Role> {
        Role::from_index((self.kind() ^ PROMOTION) as usize)
    }

    /// Where the king and the rook land, taking this move to be castling.
    #[inline(always)]
    pub const fn castling_destinations(self) -> (Square, Square) {
        let rank = self.from().rank();
        if self.to() as u8 > self.from() as u8 {
            (Square::new(File::G, rank), Square::new(File::F, rank))
        } else {
            (Square::new(File::C, rank), Square::new(File::D, rank))
        }
    }

    /// The square of the piece that this move takes, if it takes one.
    #[inline(always)]
    pub const fn capture_square(self) -> Square {
        if self.is_en_passant() { Square::new(self.to().file(), self.from().rank()) } else { self.to() }
    }
}
