//! The part of a position that the network sees, and the links between its pieces.

use tabiya_rules::{Bitboard, Color, Move, Piece, Position, Role, Square, attacks};

/// Pieces on squares, with no side to move and no rights.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Board {
    squares: [Option<Piece>; 64],
    by_color: [Bitboard; 2],
    pawns: Bitboard,
    knights: Bitboard,
    diagonal_sliders: Bitboard,
    straight_sliders: Bitboard,
    kings: Bitboard,
}

impl Board {
    /// The board of a position.
    #[inline(always)]
    pub fn new(position: &Position) -> Self {
        Self {
            squares: *position.squares(),
            by_color: [position.by_color(Color::White), position.by_color(Color::Black)],
            pawns: position.by_role(Role::Pawn),
            knights: position.by_role(Role::Knight),
            diagonal_sliders: position.diagonal_sliders(),
            straight_sliders: position.straight_sliders(),
            kings: position.by_role(Role::King),
        }
    }

    /// Makes a legal move.
    #[inline(always)]
    pub(crate) fn play(&mut self, mv: Move) {
        let piece = self.piece(mv.from());
        self.clear(mv.from());
        if mv.is_castling() {
            let (king_to, rook_to) = mv.castling_destinations();
            self.clear(mv.to());
            self.put(Piece::new(piece.color(), Role::Rook), rook_to);
            self.put(piece, king_to);
        } else {
            self.clear(mv.capture_square());
            self.put(mv.promotion().map_or(piece, |role| Piece::new(piece.color(), role)), mv.to());
        }
    }

    #[inline(always)]
    fn clear(&mut self, square: Square) {
        self.squares[square] = None;
        let [white, black] = &mut self.by_color;
        let sliders = [&mut self.diagonal_sliders, &mut self.straight_sliders];
        for squares in
            [white, black, &mut self.pawns, &mut self.knights, &mut self.kings].into_iter().chain(sliders)
        {
            *squares &= !square.bitboard();
        }
    }

    #[inline(always)]
    fn put(&mut self, piece: Piece, square: Square) {
        let role = piece.role();
        let here_if = |is_so: bool| Bitboard(u64::from(is_so) << square.index());
        self.squares[square] = Some(piece);
        self.by_color[0] |= here_if(piece.color() == Color::White);
        self.by_color[1] |= here_if(piece.color() == Color::Black);
        self.pawns |= here_if(role == Role::Pawn);
        self.knights |= here_if(role == Role::Knight);
        self.diagonal_sliders |= here_if(matches!(role, Role::Bishop | Role::Queen));
        self.straight_sliders |= here_if(matches!(role, Role::Rook | Role::Queen));
        self.kings |= here_if(role == Role::King);
    }

    #[inline(always)]
    pub(super) fn pawns(&self, color: Color) -> Bitboard {
        self.by_color[color] & self.pawns
    }

    /// A board of at most 32 pieces.
    #[inline]
    pub fn from_placements(placements: impl Iterator<Item = (Square, Piece)>) -> Self {
        let mut squares = [None; 64];
        let mut by_role = [Bitboard::EMPTY; 6];
        let mut by_color = [Bitboard::EMPTY; 2];
        for (square, piece) in placements {
            squares[square] = Some(piece);
            by_role[piece.role()] |= square;
            by_color[piece.color()] |= square;
        }
        let [pawns, knights, bishops, rooks, queens, kings] = by_role;
        let diagonal_sliders = bishops | queens;
        let straight_sliders = rooks | queens;
        Self { squares, by_color, pawns, knights, diagonal_sliders, straight_sliders, kings }
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// The piece on a square that is known to hold one.
    #[inline(always)]
    pub(super) fn piece(&self, square: Square) -> Piece {
        self.squares[square].unwrap_or(Piece::WhiteKing)
    }

    #[inline(always)]
    pub(super) fn king(&self, color: Color) -> Square {
        (self.kings & self.by_color[color]).first().unwrap_or(Square::A1)
    }

    /// The squares on which the two boards differ.
    #[inline(always)]
    pub(super) fn differences(&self, other: &Self) -> Bitboard {
        (self.by_color[0] ^ other.by_color[0])
            | (self.by_color[1] ^ other.by_color[1])
            | (self.pawns ^ other.pawns)
            | (self.knights ^ other.knights)
            | (self.diagonal_sliders ^ other.diagonal_sliders)
            | (self.straight_sliders ^ other.straight_sliders)
    }

    /// The pieces that the one on `square` attacks or is attacked by, friends included. Kings have no links,
    /// and two pawns are a pair instead.
    #[inline(always)]
    pub(super) fn links(&self, square: Square) -> Bitboard {
        let occupied = self.occupied();
        let here = square.bitboard();
        // One of a kind is linked to all that it reaches, and any other piece to those of the kind.
        let all_if = |is_so: bool| if is_so { Bitboard::FULL } else { Bitboard::EMPTY };
        let partners = |kind: Bitboard| kind | all_if(kind.contains(square));
        let by_pawn = |color: Color| {
            let pawns = self.pawns(color);
            attacks::pawns(color, pawns & here) | attacks::pawn(!color, square) & pawns
        };
        let linked = attacks::rook(square, occupied) & partners(self.straight_sliders)
            | attacks::bishop(square, occupied) & partners(self.diagonal_sliders)
            | attacks::knight(square) & partners(self.knights)
            | (by_pawn(Color::White) | by_pawn(Color::Black))
                & !(self.pawns & all_if(self.pawns.contains(square)));
        linked & occupied & !self.kings & all_if(!self.kings.contains(square))
    }

    /// Visits each couple once, in groups that share a piece: whether they are pairs of pawns, its square, and theirs.
    #[inline(always)]
    pub(super) fn for_each_group(&self, mut visit: impl FnMut(bool, Square, Bitboard)) {
        let occupied = self.occupied();
        let mut others = [occupied ^ self.kings; 3];
        for square in self.straight_sliders {
            others[0] ^= square;
            visit(false, square, attacks::rook(square, occupied) & others[0]);
        }
        for square in self.diagonal_sliders {
            others[1] ^= square;
            visit(false, square, attacks::bishop(square, occupied) & others[1]);
        }
        for square in self.knights {
            others[2] ^= square;
            visit(false, square, attacks::knight(square) & others[2]);
        }
        // A bishop or a queen has already seen the pawns that attack it.
        for square in self.knights | self.straight_sliders & !self.diagonal_sliders {
            let by = |color: Color| attacks::pawn(!color, square) & self.by_color[color];
            visit(false, square, (by(Color::White) | by(Color::Black)) & self.pawns);
        }
        let mut later = self.pawns;
        for square in self.pawns {
            later ^= square;
            visit(true, square, self.pawn_partners(square) & later);
        }
    }

    /// If a pawn is on `square`: the other pawns on its file and the neighbouring ones.
    #[inline(always)]
    pub(super) fn pawn_partners(&self, square: Square) -> Bitboard {
        let file = square.file().bitboard();
        let near = (file | file.east() | file.west()) & self.pawns ^ square;
        if self.pawns.contains(square) { near } else { Bitboard::EMPTY }
    }

    /// Of the pieces of `among` that `square` has in plain sight: the sliders that attack it, and all but kings.
    #[inline(always)]
    pub(super) fn in_sight(&self, square: Square, among: Bitboard) -> (Bitboard, Bitboard) {
        let occupied = self.occupied();
        let straight = attacks::rook(square, occupied);
        let diagonal = attacks::bishop(square, occupied);
        let sliders = straight & self.straight_sliders | diagonal & self.diagonal_sliders;
        (sliders & among, (straight | diagonal) & occupied & among & !self.kings)
    }
}
