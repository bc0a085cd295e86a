//! Squares, files and ranks.

use std::fmt;

use crate::Color;
use crate::indexed_enum::indexed_enum;

indexed_enum! {
    /// A column of the board.
    File[8]: A B C D E F G H
}

indexed_enum! {
    /// A row of the board, counted from White's side.
    Rank[8]: First Second Third Fourth Fifth Sixth Seventh Eighth
}

indexed_enum! {
    /// A square of the board, from `A1` (index 0) along each rank to `H8` (index 63).
    Square[64]:
    A1 B1 C1 D1 E1 F1 G1 H1 A2 B2 C2 D2 E2 F2 G2 H2
    A3 B3 C3 D3 E3 F3 G3 H3 A4 B4 C4 D4 E4 F4 G4 H4
    A5 B5 C5 D5 E5 F5 G5 H5 A6 B6 C6 D6 E6 F6 G6 H6
    A7 B7 C7 D7 E7 F7 G7 H7 A8 B8 C8 D8 E8 F8 G8 H8
}

impl File {
    /// The file with this lower-case letter.
    pub const fn from_char(letter: char) -> Option<Self> {
        Self::from_index((letter as usize).wrapping_sub('a' as usize))
    }

    /// The file's lower-case letter.
    pub const fn to_char(self) -> char {
        (b'a' + self as u8) as char
    }
}

impl Rank {
    /// The rank with this digit.
    pub const fn from_char(digit: char) -> Option<Self> {
        Self::from_index((digit as usize).wrapping_sub('1' as usize))
    }

    /// The rank's digit.
    pub const fn to_char(self) -> char {
        (b'1' + self as u8) as char
    }

    /// The rank as `color` counts it: Black's first rank is the eighth.
    #[inline(always)]
    pub const fn relative_to(self, color: Color) -> Self {
        Square::new(File::A, self).relative_to(color).rank()
    }
}

impl Square {
    /// The square where a file and a rank cross.
    #[inline(always)]
    pub const fn new(file: File, rank: Rank) -> Self {
        Self::wrapping(rank as usize * 8 + file as usize)
    }

    /// The square with this index modulo 64.
    #[inline(always)]
    pub(crate) const fn wrapping(index: usize) -> Self {
        Self::from_index(index & 63).expect("six bits name a square")
    }

    /// The square with this lower-case name, such as `"e4"`.
    pub fn from_name(name: &str) -> Option<Self> {
        let &[file, rank] = name.as_bytes() else { return None };
        Some(Self::new(File::from_char(file.into())?, Rank::from_char(rank.into())?))
    }

    /// The square's file.
    #[inline(always)]
    pub const fn file(self) -> File {
        File::from_index(self as usize & 7).expect("three bits name a file")
    }

    /// The square's rank.
    #[inline(always)]
    pub const fn rank(self) -> Rank {
        Rank::from_index(self as usize >> 3).expect("three bits name a rank")
    }

    /// The square as `color` sees it: unchanged for White, with the ranks reversed for Black.
    #[inline(always)]
    pub const fn relative_to(self, color: Color) -> Self {
        Self::wrapping(self as usize ^ (56 * color as usize))
    }

    /// The square so many files to the right and ranks up, if that is on the board.
    pub const fn offset(self, files: i8, ranks: i8) -> Option<Self> {
        let file = File::from_index((self.file() as usize).wrapping_add_signed(files as isize));
        let rank = Rank::from_index((self.rank() as usize).wrapping_add_signed(ranks as isize));
        match (file, rank) {
            (Some(file), Some(rank)) => Some(Self::new(file, rank)),
            _ => None,
        }
    }

    /// The number of king steps to `other`.
    pub fn distance(self, other: Self) -> u8 {
        let files = (self.file() as u8).abs_diff(other.file() as u8);
        files.max((self.rank() as u8).abs_diff(other.rank() as u8))
    }

    /// The square one rank back from `color`'s side. Not for that side's first rank.
    #[inline(always)]
    pub(crate) const fn behind(self, color: Color) -> Self {
        Self::wrapping(self as usize + 56 + 16 * color as usize)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file().to_char(), self.rank().to_char())
    }
}
