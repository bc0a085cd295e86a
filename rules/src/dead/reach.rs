//! Every square that each piece could ever stand on.
//!
//! All pieces start out as walls. A wall is released as soon as it could move or be taken, which lets others
//! go further, until nothing changes. The result can only overstate what is possible.

use arrayvec::ArrayVec;

use crate::{Bitboard, Color, Piece, Position, Role, Square, attacks};

pub(super) struct Unit {
    pub piece: Piece,
    pub home: Square,
    pub squares: Bitboard,
    /// What it attacks from those squares, with only the walls in the way.
    pub attacks: Bitboard,
}

pub(super) struct Reach {
    pub units: ArrayVec<Unit, 32>,
    /// The squares of the pieces that never move and are never taken.
    pub walls: Bitboard,
}

impl Reach {
    /// `None` if a pawn might capture or promote, or a king castle, which this analysis does not follow.
    pub(super) fn of(position: &Position) -> Option<Self> {
        if position.en_passant().is_some() || position.castling_rooks().any() || piece_can_meet_pawn(position)
        {
            return None;
        }
        let unit = |(home, piece): (Square, Piece)| Unit {
            piece,
            home,
            squares: home.bitboard(),
            attacks: Bitboard::EMPTY,
        };
        let mut reach = Self { units: position.placements().map(unit).collect(), walls: position.occupied() };
        let mut lasting_pawns = position.by_role(Role::Pawn);
        loop {
            reach.spread(position, lasting_pawns)?;
            let takeable = reach.takeable()?;
            let movers: Bitboard =
                reach.units.iter().filter(|unit| unit.squares.several()).map(|unit| unit.home).collect();
            let walls = reach.walls & !takeable & !movers;
            let pawns = lasting_pawns & !takeable;
            if (walls, pawns) == (reach.walls, lasting_pawns) {
                return Some(reach);
            }
            reach.walls = walls;
            lasting_pawns = pawns;
        }
    }

    pub(super) fn side(&self, color: Color) -> impl Iterator<Item = &Unit> + Clone {
        self.units.iter().filter(move |unit| unit.piece.color() == color)
    }

    /// The squares that `color`'s walls attack for ever, whatever stands in between.
    fn guarded_by(&self, color: Color) -> Bitboard {
        let walls = self.side(color).filter(|unit| self.walls.contains(unit.home));
        walls.map(|unit| attacks::of(unit.piece, unit.home, Bitboard::FULL)).collect()
    }

    /// Lets every piece go as far as the walls allow.
    fn spread(&mut self, position: &Position, lasting_pawns: Bitboard) -> Option<()> {
        let walls = self.walls;
        let guarded = Color::ALL.map(|color| self.guarded_by(color));
        for unit in &mut self.units {
            let color = unit.piece.color();
            match unit.piece.role() {
                Role::Pawn => {
                    let oncoming = lasting_pawns & position.by_color(!color);
                    unit.squares = flood(unit.squares, !(walls | oncoming), |squares| squares.forward(color));
                    unit.attacks = attacks::pawns(color, unit.squares);
                    if (unit.squares & Bitboard::BACK_RANKS).any() {
                        return None;
                    }
                }
                role => {
                    let forbidden = if role == Role::King { guarded[!color] } else { Bitboard::EMPTY };
                    unit.squares = flood(unit.squares, !(walls | forbidden), |squares| step(role, squares));
                    unit.attacks = step(role, unit.squares);
                }
            }
        }
        Some(())
    }

    /// The homes of the pieces that could be taken somewhere, or `None` if a pawn could do the taking.
    fn takeable(&self) -> Option<Bitboard> {
        let mut takeable = Bitboard::EMPTY;
        for color in Color::ALL {
            let guarded = self.guarded_by(color);
            let mut by_pawns = Bitboard::EMPTY;
            let mut by_pieces = Bitboard::EMPTY;
            for enemy in self.side(!color) {
                match enemy.piece.role() {
                    Role::Pawn => by_pawns |= enemy.attacks,
                    Role::King => by_pieces |= enemy.attacks & !guarded,
                    _ => by_pieces |= enemy.attacks,
                }
            }
            for unit in self.side(color).filter(|unit| unit.piece.role() != Role::King) {
                if (unit.squares & by_pawns).any() {
                    return None;
                }
                if (unit.squares & by_pieces).any() {
                    takeable |= unit.home;
                }
            }
        }
        Some(takeable)
    }
}

/// A quick way out for ordinary positions: some piece can walk over empty squares to where a pawn takes it.
fn piece_can_meet_pawn(position: &Position) -> bool {
    Color::ALL.into_iter().any(|color| {
        let attacked = attacks::pawns(!color, position.pieces(!color, Role::Pawn));
        [Role::Knight, Role::Bishop, Role::Rook, Role::Queen].into_iter().any(|role| {
            (flood(position.pieces(color, role), !position.occupied(), |squares| step(role, squares))
                & attacked)
                .any()
        })
    })
}

/// One step of a piece from each of some squares. A slider's long moves are chains of these.
pub(super) fn step(role: Role, squares: Bitboard) -> Bitboard {
    let vertical = |squares: Bitboard| squares.forward(Color::White) | squares.forward(Color::Black);
    let sideways = squares.east() | squares.west();
    match role {
        Role::Knight => {
            let up_or_down_two = Bitboard(sideways.0 << 16 | sideways.0 >> 16);
            up_or_down_two | vertical(squares.east().east() | squares.west().west())
        }
        Role::Bishop => vertical(sideways),
        Role::Rook => sideways | vertical(squares),
        _ => sideways | vertical(squares | sideways),
    }
}

/// `squares` with all that repeated steps over `open` squares reach from them.
pub(super) fn flood(mut squares: Bitboard, open: Bitboard, step: impl Fn(Bitboard) -> Bitboard) -> Bitboard {
    loop {
        let grown = squares | step(squares) & open;
        if grown == squares {
            return squares;
        }
        squares = grown;
    }
}
