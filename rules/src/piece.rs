//! Colours, roles and pieces.

use std::{fmt, ops::Not};

use crate::indexed_enum::indexed_enum;

indexed_enum! {
    /// One of the two sides.
    Color[2]: White Black
}

indexed_enum! {
    /// What a piece is, whatever its colour.
    Role[6]: Pawn Knight Bishop Rook Queen King
}

indexed_enum! {
    /// A role with a colour.
    Piece[12]:
    WhitePawn BlackPawn WhiteKnight BlackKnight WhiteBishop BlackBishop
    WhiteRook BlackRook WhiteQueen BlackQueen WhiteKing BlackKing
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["White", "Black"][*self])
    }
}

impl Role {
    /// The role with this English letter, in either case.
    pub fn from_char(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.to_char() == letter.to_ascii_lowercase())
    }

    /// The role's lower-case English letter.
    pub fn to_char(self) -> char {
        ['p', 'n', 'b', 'r', 'q', 'k'][self]
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["pawn", "knight", "bishop", "rook", "queen", "king"][*self])
    }
}

impl Piece {
    /// The piece of this colour and role.
    #[inline(always)]
    pub const fn new(color: Color, role: Role) -> Self {
        Self::from_index(role as usize * 2 + color as usize).expect("six roles in two colours")
    }

    /// The piece's colour.
    #[inline(always)]
    pub const fn color(self) -> Color {
        Color::from_index(self as usize & 1).expect("one bit names a colour")
    }

    /// The piece's role.
    #[inline(always)]
    pub const fn role(self) -> Role {
        Role::from_index(self as usize >> 1).expect("two pieces to a role")
    }

    /// The piece with this FEN letter: upper case for White, lower case for Black.
    pub fn from_char(letter: char) -> Option<Self> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Some(Self::new(color, Role::from_char(letter)?))
    }

    /// The piece's FEN letter.
    pub fn to_char(self) -> char {
        let letter = self.role().to_char();
        [letter.to_ascii_uppercase(), letter][self.color()]
    }
}
