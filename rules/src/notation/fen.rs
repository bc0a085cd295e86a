//! FEN in and out.

use std::{fmt, str::FromStr};

use super::FenError;
use super::castling::{self, Letters};
use crate::{Color, File, Piece, Position, Rank, Square, Variant};

impl Position {
    /// Reads FEN, X-FEN, Shredder-FEN or EPD, as people paste them.
    ///
    /// Quotes, a `[FEN "…"]` tag, a byte order mark, odd spacing and underscores for spaces are all
    /// understood. Missing fields default to `w - - 0 1`. Castling rights and en passant squares that cannot
    /// be real are dropped. With [`Variant::Standard`], as in `str::parse`, `KQkq` is still read as Chess960
    /// when the back ranks show a shuffled start.
    ///
    /// ```
    /// use tabiya_rules::Position;
    ///
    /// let position: Position = "[FEN \"4k3/8/8/8/8/8/8/4K2R w KQ\"]".parse()?;
    /// assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
    /// # Ok::<(), tabiya_rules::FenError>(())
    /// ```
    ///
    /// # Errors
    /// With the first field that is wrong, or the reason why the position is impossible.
    pub fn from_fen(text: &str, variant: Variant) -> Result<Self, FenError> {
        super::Epd::parse(text, variant).map(|epd| epd.position)
    }

    /// Whether standard chess drops castling rights from this FEN, all of which would stand in Chess960.
    pub fn may_be_chess960(text: &str) -> bool {
        let read = |variant| Self::from_fen(text, variant).ok();
        let is_field = |word: &&str| !word.is_empty() && word.chars().all(|letter| "KQkq".contains(letter));
        let claimed = text.split([' ', '_']).find(is_field).map_or(0, |field| field.len() as u32);
        let is_dropped = claimed > 0
            && read(Variant::Standard).is_some_and(|position| position.castling_rooks().count() < claimed);
        is_dropped
            && read(Variant::Chess960).is_some_and(|position| {
                let [white, black] = Color::ALL.map(|color| position.king(color).file());
                let both_claim = Color::ALL
                    .iter()
                    .all(|&color| (position.castling_rooks() & position.by_color(color)).any());
                position.castling_rooks().count() == claimed && (white == black || !both_claim)
            })
    }

    /// The position in X-FEN: `KQkq` for outermost rooks, a file letter for an inner one.
    pub fn to_x_fen(&self) -> String {
        self.fen_with(Letters::Sides)
    }

    /// The position in Shredder-FEN: a file letter for every rook that may castle.
    pub fn to_shredder_fen(&self) -> String {
        self.fen_with(Letters::Files)
    }

    fn fen_with(&self, letters: Letters) -> String {
        let ranks: Vec<_> = Rank::ALL.iter().rev().map(|&rank| self.rank_text(rank)).collect();
        format!(
            "{} {} {} {} {} {}",
            ranks.join("/"),
            ['w', 'b'][self.side_to_move()],
            castling::write(self, letters),
            self.en_passant().map_or("-".to_owned(), |square| square.to_string()),
            self.halfmove_clock(),
            self.fullmove_number(),
        )
    }

    fn rank_text(&self, rank: Rank) -> String {
        let pieces = File::ALL.map(|file| self.piece_at(Square::new(file, rank)));
        let runs = pieces.chunk_by(|a, b| a.is_none() && b.is_none());
        runs.map(|run| run[0].map_or((b'0' + run.len() as u8) as char, Piece::to_char)).collect()
    }
}

/// The canonical FEN, which always reads back as the same position: plain FEN in standard chess, and
/// Shredder-FEN when a castling right exists only in Chess960.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&if self.variant() == Variant::Standard { self.to_x_fen() } else { self.to_shredder_fen() })
    }
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        Self::from_fen(text, Variant::Standard)
    }
}
