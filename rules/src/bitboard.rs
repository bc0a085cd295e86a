//! Sets of squares.

use std::{fmt, ops};

use crate::{Color, File, Rank, Square};

/// A set of squares: bit `n` stands for the square with index `n`.
///
/// ```
/// use tabiya_rules::{File, Rank, Square};
///
/// let crossing = File::E.bitboard() & Rank::Fourth.bitboard();
/// assert_eq!(crossing.into_iter().collect::<Vec<_>>(), [Square::E4]);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No squares.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const FULL: Self = Self(!0);
    /// The squares of a1's colour.
    pub const DARK: Self = Self(0xaa55_aa55_aa55_aa55);
    /// The first and eighth ranks.
    pub const BACK_RANKS: Self = Self(0xff00_0000_0000_00ff);

    /// Whether the set has no squares.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the set has at least one square.
    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether the set has at least two squares.
    #[inline(always)]
    pub const fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The number of squares.
    #[inline(always)]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether `square` is in the set.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square as u8 & 1 != 0
    }

    /// The square with the lowest index.
    #[inline(always)]
    pub const fn first(self) -> Option<Square> {
        if self.is_empty() { None } else { Some(Square::wrapping(self.0.trailing_zeros() as usize)) }
    }

    /// The square with the highest index.
    #[inline(always)]
    pub const fn last(self) -> Option<Square> {
        if self.is_empty() { None } else { Some(Square::wrapping(self.0.ilog2() as usize)) }
    }

    /// Every square moved one rank in the direction of `color`'s pawns.
    #[inline(always)]
    pub const fn forward(self, color: Color) -> Self {
        match color {
            Color::White => Self(self.0 << 8),
            Color::Black => Self(self.0 >> 8),
        }
    }

    /// The squares ahead of these on their files, in the direction of `color`'s pawns.
    ///
    /// ```
    /// use tabiya_rules::{Color, Square};
    ///
    /// let pawn = Square::C6.bitboard();
    /// assert!(pawn.front_span(Color::White).into_iter().eq([Square::C7, Square::C8]));
    /// assert_eq!(Square::H8.bitboard().front_span(Color::Black).count(), 7);
    /// ```
    #[inline(always)]
    pub fn front_span(self, color: Color) -> Self {
        let Self(mut span) = self.forward(color);
        for shift in [8, 16, 32] {
            span |= if color == Color::White { span << shift } else { span >> shift };
        }
        Self(span)
    }

    /// Every square moved one file towards the h-file.
    #[inline(always)]
    pub const fn east(self) -> Self {
        Self(self.0 << 1 & !File::A.bitboard().0)
    }

    /// Every square moved one file towards the a-file.
    #[inline(always)]
    pub const fn west(self) -> Self {
        Self(self.0 >> 1 & !File::H.bitboard().0)
    }
}

macro_rules! set_operator {
    ($($Op:ident $op:ident $OpAssign:ident $op_assign:ident;)*) => {$(
        impl<T: Into<Bitboard>> ops::$Op<T> for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: T) -> Self {
                Self(ops::$Op::$op(self.0, other.into().0))
            }
        }

        impl<T: Into<Bitboard>> ops::$OpAssign<T> for Bitboard {
            #[inline(always)]
            fn $op_assign(&mut self, other: T) {
                ops::$OpAssign::$op_assign(&mut self.0, other.into().0);
            }
        }
    )*};
}

set_operator! {
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
}

impl ops::Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl File {
    /// The file's eight squares.
    #[inline(always)]
    pub const fn bitboard(self) -> Bitboard {
        Bitboard(0x0101_0101_0101_0101 << self as u8)
    }
}

impl Rank {
    /// The rank's eight squares.
    #[inline(always)]
    pub const fn bitboard(self) -> Bitboard {
        Bitboard(0xff << (8 * self as u8))
    }
}

impl Square {
    /// The set holding only this square.
    #[inline(always)]
    pub const fn bitboard(self) -> Bitboard {
        Bitboard(1 << self as u8)
    }
}

impl From<Square> for Bitboard {
    #[inline(always)]
    fn from(square: Square) -> Self {
        square.bitboard()
    }
}

impl<T: Into<Bitboard>> FromIterator<T> for Bitboard {
    /// The union of squares or of sets.
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().fold(Self::EMPTY, |set, item| set | item)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

/// The squares of a [`Bitboard`], lowest index first.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
