//! A legal position, and questions about it.

mod legality;
mod make;
mod movegen;
mod setup;

pub use make::IllegalMove;
pub use movegen::MoveSet;
pub use setup::{Setup, SetupError};

use crate::{Bitboard, Color, Move, Piece, Role, Square, attacks};

/// How castling is read and written. The rules are the same: standard chess is one Chess960 array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Castling is `e1g1`, and `KQkq` names the corner rooks.
    #[default]
    Standard,
    /// Castling is king-takes-rook, and `KQkq` names the outermost rooks.
    Chess960,
}

/// The pieces, side to move, castling rights, en passant square and move counters.
///
/// A position is valid by construction: each side has one king and at most sixteen pieces, no pawn is
/// on a back rank, the waiting side is not in check, each castling right has its king and rook, and the
/// en passant square is set only when the capture is legal. Playing a move gives a new position.
///
/// ```
/// use tabiya_rules::Position;
///
/// let start = Position::start();
/// let next = start.play(start.parse_move("e4")?)?;
/// assert_eq!(next.to_string(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
/// assert_eq!(next.legal_moves().len(), 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    by_role: [Bitboard; 6],
    by_color: [Bitboard; 2],
    board: [Option<Piece>; 64],
    /// The rooks that may still castle.
    castling_rooks: Bitboard,
    checkers: Bitboard,
    pinned: Bitboard,
    key: u64,
    pawn_key: u64,
    non_pawn_keys: [u64; 2],
    fullmove_number: u32,
    halfmove_clock: u16,
    en_passant: Option<Square>,
    side_to_move: Color,
}

impl Position {
    /// The side whose turn it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// The piece on a square.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board[square]
    }

    /// The piece on each square, for copying at once.
    #[doc(hidden)]
    #[inline(always)]
    pub fn squares(&self) -> &[Option<Piece>; 64] {
        &self.board
    }

    /// The squares that hold a piece.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.by_color[color]
    }

    /// The squares of both sides' pieces of one role.
    #[inline(always)]
    pub fn by_role(&self, role: Role) -> Bitboard {
        self.by_role[role]
    }

    /// The squares of one side's pieces of one role.
    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.by_color[color] & self.by_role[role]
    }

    /// Every piece with its square, from a1 to h8.
    #[inline]
    pub fn placements(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().into_iter().filter_map(|square| Some((square, self.board[square]?)))
    }

    /// Both sides' bishops and queens.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_role[Role::Bishop] | self.by_role[Role::Queen]
    }

    /// Both sides' rooks and queens.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.by_role[Role::Rook] | self.by_role[Role::Queen]
    }

    /// The square of one side's king.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::wrapping(self.pieces(color, Role::King).0.trailing_zeros() as usize)
    }

    /// The rooks that still have the right to castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The square on which a pawn can legally capture en passant.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// Half-moves since the last capture or pawn move. It stops counting at 65,535.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock.into()
    }

    /// The number of the move, from 1, which goes up after Black has played.
    #[inline(always)]
    pub fn fullmove_number(&self) -> u32 {
        self.fullmove_number
    }

    /// The pieces that give check.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The pieces of the side to move that are pinned to their king.
    #[inline(always)]
    pub fn pinned(&self) -> Bitboard {
        self.pinned
    }

    /// A Zobrist hash of all that counts for repetition: everything but the move counters.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// A Zobrist hash of the pawns alone.
    #[inline(always)]
    pub fn pawn_key(&self) -> u64 {
        self.pawn_key
    }

    /// A Zobrist hash of one side's king and pieces, without its pawns.
    #[inline(always)]
    pub fn non_pawn_key(&self, color: Color) -> u64 {
        self.non_pawn_keys[color]
    }

    /// The pieces of both sides that attack `square`, with sliders blocked by `occupied`.
    #[inline(always)]
    pub fn attackers_to(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::Black, square) & self.pieces(Color::White, Role::Pawn)
            | attacks::pawn(Color::White, square) & self.pieces(Color::Black, Role::Pawn)
            | attacks::knight(square) & self.by_role[Role::Knight]
            | attacks::king(square) & self.by_role[Role::King]
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    /// The role of the piece that a legal move takes.
    #[inline(always)]
    pub fn captured_by(&self, mv: Move) -> Option<Role> {
        if mv.is_castling() { None } else { self.board[mv.capture_square()].map(Piece::role) }
    }

    /// Whether a legal move is a capture or a promotion to a queen.
    #[inline(always)]
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.by_color[!self.side_to_move].contains(mv.to())
            || mv.is_en_passant()
            || mv.promotion() == Some(Role::Queen)
    }

    /// Whether the side to move is checkmated.
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && !self.has_legal_move()
    }

    /// Whether the side to move is stalemated.
    pub fn is_stalemate(&self) -> bool {
        !self.in_check() && !self.has_legal_move()
    }

    /// Whether the material alone rules out every checkmate: there is only a single knight, or only
    /// bishops (any number, or none) on squares of one colour.
    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        if (self.by_role[Role::Pawn] | self.straight_sliders()).any() {
            return false;
        }
        let knights = self.by_role[Role::Knight];
        let bishops = self.by_role[Role::Bishop];
        if knights.any() {
            return !(knights | bishops).several();
        }
        (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty()
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::start()
    }
}

impl std::fmt::Debug for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Position({self})")
    }
}
