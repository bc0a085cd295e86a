//! From unchecked pieces to a valid position.

use super::Position;
use crate::{Bitboard, Color, File, Piece, Rank, Role, Square, attacks, zobrist};

const MAX_PIECES_PER_SIDE: u32 = 16;
const STANDARD_ARRAY: u16 = 518;

/// A position that has not been checked, to be filled in freely and then [built](Self::build).
///
/// ```
/// use tabiya_rules::{Piece, Setup, SetupError, Square};
///
/// let mut setup = Setup::default();
/// setup.board[Square::E1] = Some(Piece::WhiteKing);
/// assert!(matches!(setup.build(), Err(SetupError::KingCount { .. })));
/// setup.board[Square::E8] = Some(Piece::BlackKing);
/// assert!(setup.build().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The piece on each square.
    pub board: [Option<Piece>; 64],
    /// The side whose turn it is.
    pub side_to_move: Color,
    /// The rooks that may castle.
    pub castling_rooks: Bitboard,
    /// The square that a pawn has just passed over.
    pub en_passant: Option<Square>,
    /// Half-moves since the last capture or pawn move.
    pub halfmove_clock: u16,
    /// The number of the move; 0 is read as 1.
    pub fullmove_number: u32,
}

/// Why some pieces do not make a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SetupError {
    #[error("{color} has {count} kings, and needs exactly one king")]
    KingCount { color: Color, count: u32 },
    #[error("the kings stand next to each other")]
    AdjacentKings,
    #[error("there is a pawn on {0}, and no pawn can stand on the first or last rank")]
    PawnOnBackRank(Square),
    #[error("too many pieces: {color} has {count}, and the most is {MAX_PIECES_PER_SIDE}")]
    TooManyPieces { color: Color, count: u32 },
    #[error("{0} is in check, but it is the other side's move")]
    WaitingSideInCheck(Color),
}

impl Default for Setup {
    /// An empty board with White to move.
    fn default() -> Self {
        Self {
            board: [None; 64],
            side_to_move: Color::White,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }
}

impl Setup {
    /// The position, without any castling right or en passant square that cannot be real.
    ///
    /// # Errors
    /// If the pieces break one of the conditions listed for [`Position`].
    pub fn build(&self) -> Result<Position, SetupError> {
        let mut position = Position {
            by_role: [Bitboard::EMPTY; 6],
            by_color: [Bitboard::EMPTY; 2],
            board: [None; 64],
            castling_rooks: Bitboard::EMPTY,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            key: [0, zobrist::BLACK_TO_MOVE][self.side_to_move],
            pawn_key: 0,
            non_pawn_keys: [0; 2],
            fullmove_number: self.fullmove_number.max(1),
            halfmove_clock: self.halfmove_clock,
            en_passant: None,
            side_to_move: self.side_to_move,
        };
        for square in Square::ALL {
            if let Some(piece) = self.board[square] {
                position.put(piece, square);
            }
        }
        position.check_pieces()?;
        position.find_checks_and_pins();
        position.grant_castling_rights(self.castling_rooks);
        if let Some(target) = self.en_passant.filter(|&target| position.pawn_just_passed(target)) {
            position.offer_en_passant(target);
        }
        Ok(position)
    }
}

impl Position {
    /// The standard start position.
    pub fn start() -> Self {
        Self::chess960(STANDARD_ARRAY).expect("the number is below 960")
    }

    /// The Chess960 start position with this Scharnagl number, if it is below 960. Standard chess is 518.
    pub fn chess960(number: u16) -> Option<Self> {
        let mut setup = Setup::default();
        for (file, role) in File::ALL.into_iter().zip(chess960_array(number)?) {
            for color in Color::ALL {
                let square = |rank: Rank| Square::new(file, rank.relative_to(color));
                setup.board[square(Rank::First)] = Some(Piece::new(color, role));
                setup.board[square(Rank::Second)] = Some(Piece::new(color, Role::Pawn));
            }
        }
        setup.castling_rooks = Bitboard::BACK_RANKS;
        setup.build().ok()
    }

    /// An editable copy of the position.
    pub fn to_setup(&self) -> Setup {
        Setup {
            board: self.board,
            side_to_move: self.side_to_move,
            castling_rooks: self.castling_rooks,
            en_passant: self.en_passant,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number,
        }
    }

    fn check_pieces(&self) -> Result<(), SetupError> {
        for color in Color::ALL {
            let count = self.pieces(color, Role::King).count();
            if count != 1 {
                return Err(SetupError::KingCount { color, count });
            }
            let count = self.by_color[color].count();
            if count > MAX_PIECES_PER_SIDE {
                return Err(SetupError::TooManyPieces { color, count });
            }
        }
        if let Some(square) = (self.by_role[Role::Pawn] & Bitboard::BACK_RANKS).first() {
            return Err(SetupError::PawnOnBackRank(square));
        }
        let us = self.side_to_move;
        let their_king = self.king(!self.side_to_move);
        if attacks::king(their_king).contains(self.king(us)) {
            return Err(SetupError::AdjacentKings);
        }
        if (self.attackers_to(their_king, self.occupied()) & self.by_color[us]).any() {
            return Err(SetupError::WaitingSideInCheck(!us));
        }
        Ok(())
    }

    /// Keeps, on each side of a king that is on its back rank, the outermost claimed rook.
    fn grant_castling_rights(&mut self, claimed: Bitboard) {
        for color in Color::ALL {
            let king = self.king(color);
            let home = Rank::First.relative_to(color);
            if king.rank() == home {
                let rooks = claimed & home.bitboard() & self.pieces(color, Role::Rook);
                let outermost =
                    [rooks.first().filter(|&rook| rook < king), rooks.last().filter(|&rook| rook > king)];
                self.castling_rooks |= outermost.into_iter().flatten().collect::<Bitboard>();
            }
        }
        self.key ^= zobrist::castling(self.castling_rooks);
    }

    fn pawn_just_passed(&self, target: Square) -> bool {
        let us = self.side_to_move;
        target.rank() == Rank::Sixth.relative_to(us)
            && self.pieces(!us, Role::Pawn).contains(target.behind(us))
            && (self.occupied() & (target.bitboard() | target.behind(!us))).is_empty()
    }
}

/// The number's digits in mixed radix place the bishops, queen and knights; rook, king, rook fill the rest.
fn chess960_array(number: u16) -> Option<[Role; 8]> {
    let number = usize::from(number);
    let mut knight_pairs = (0..5).flat_map(|left| (left + 1..5).map(move |right| (left, right)));
    let (left_knight, right_knight) = knight_pairs.nth(number / 96)?;
    let mut roles = vec![Role::Rook, Role::King, Role::Rook];
    roles.insert(left_knight, Role::Knight);
    roles.insert(right_knight, Role::Knight);
    roles.insert(number / 16 % 6, Role::Queen);
    let light = number % 4 * 2 + 1;
    let dark = number / 4 % 4 * 2;
    roles.insert(light.min(dark), Role::Bishop);
    roles.insert(light.max(dark), Role::Bishop);
    roles.try_into().ok()
}
