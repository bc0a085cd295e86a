//! Playing a move.

use super::Position;
use crate::{Bitboard, Color, Move, Piece, Rank, Role, Square, attacks, zobrist};

/// The move is not legal in the position in which it was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("illegal move {0:?}")]
#[non_exhaustive]
pub struct IllegalMove(pub Move);

impl Position {
    /// The position after a move.
    ///
    /// # Errors
    /// If the move is not legal here.
    pub fn play(&self, mv: Move) -> Result<Self, IllegalMove> {
        if self.is_legal(mv) { Ok(self.play_unchecked(mv)) } else { Err(IllegalMove(mv)) }
    }

    /// The position after a move that the caller knows to be legal, such as one from [`Self::legal_moves`].
    ///
    /// An illegal move may panic or give a meaningless position, but never undefined behaviour.
    #[inline(always)]
    #[must_use]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.apply(mv);
        next
    }

    /// The position if the side to move could pass, which it cannot when in check.
    #[inline]
    #[must_use]
    pub fn pass(&self) -> Option<Self> {
        if self.in_check() {
            return None;
        }
        let mut next = self.clone();
        next.hand_over_turn();
        next.find_checks_and_pins();
        Some(next)
    }

    /// The key after a legal move, cheaply: exact unless the move is special or changes castling rights or
    /// allows en passant. Meant for prefetching.
    #[doc(hidden)]
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let key_of =
            |holder: Square, square| self.board[holder].map_or(0, |piece| zobrist::piece(piece, square));
        let moved = key_of(mv.from(), mv.from()) ^ key_of(mv.from(), mv.to());
        self.key
            ^ zobrist::BLACK_TO_MOVE
            ^ zobrist::en_passant(self.en_passant)
            ^ moved
            ^ key_of(mv.to(), mv.to())
    }

    /// [`Self::play_unchecked`] in place.
    #[doc(hidden)]
    #[inline(always)]
    pub fn apply(&mut self, mv: Move) {
        let us = self.side_to_move;
        let from = mv.from();
        let to = mv.to();
        let piece = self.board[from].expect("a legal move starts from a piece");
        self.hand_over_turn();
        self.remove(piece, from);

        if mv.is_castling() {
            let (king_to, rook_to) = mv.castling_destinations();
            self.remove(Piece::new(us, Role::Rook), to);
            self.put(Piece::new(us, Role::Rook), rook_to);
            self.put(piece, king_to);
        } else {
            if let Some(victim) = self.board[mv.capture_square()] {
                self.remove(victim, mv.capture_square());
                self.halfmove_clock = 0;
            }
            self.put(mv.promotion().map_or(piece, |role| Piece::new(us, role)), to);
        }

        self.revoke_castling_rights(piece, mv);
        self.find_checks_and_pins();
        if piece.role() == Role::Pawn {
            self.halfmove_clock = 0;
            if from.index() ^ to.index() == 16 {
                self.offer_en_passant(to.behind(us));
            }
        }
    }

    #[inline(always)]
    fn hand_over_turn(&mut self) {
        self.key ^= zobrist::BLACK_TO_MOVE ^ zobrist::en_passant(self.en_passant.take());
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.fullmove_number =
            self.fullmove_number.saturating_add((self.side_to_move == Color::Black).into());
        self.side_to_move = !self.side_to_move;
    }

    #[inline(always)]
    fn revoke_castling_rights(&mut self, moved: Piece, mv: Move) {
        let mut disturbed = mv.from().bitboard() | mv.to();
        if moved.role() == Role::King {
            disturbed |= Rank::First.relative_to(moved.color()).bitboard();
        }
        let lost = self.castling_rooks & disturbed;
        self.castling_rooks ^= lost;
        self.key ^= zobrist::castling(lost);
    }

    /// Records the square only if a capture there is legal, so equal keys mean a repetition.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, target: Square) {
        if self.en_passant_capturers(target).any() {
            self.en_passant = Some(target);
            self.key ^= zobrist::en_passant(self.en_passant);
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.board[square] = Some(piece);
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) {
        self.board[square] = None;
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_role[piece.role()] ^= square;
        self.by_color[piece.color()] ^= square;
        let key = zobrist::piece(piece, square);
        let pawn_key = if piece.role() == Role::Pawn { key } else { 0 };
        self.key ^= key;
        self.pawn_key ^= pawn_key;
        self.non_pawn_keys[piece.color()] ^= key ^ pawn_key;
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let us = self.side_to_move;
        let king = self.king(us);
        let theirs = self.by_color[!us];
        let occupied = self.occupied();
        let leapers = attacks::knight(king) & self.by_role[Role::Knight]
            | attacks::pawn(us, king) & self.by_role[Role::Pawn];
        let aligned = attacks::diagonals(king) & self.diagonal_sliders()
            | attacks::straights(king) & self.straight_sliders();

        let mut checkers = leapers & theirs;
        let mut pinned = Bitboard::EMPTY;
        for slider in aligned & theirs {
            let blockers = attacks::between(king, slider) & occupied;
            checkers |= if blockers.is_empty() { slider.bitboard() } else { Bitboard::EMPTY };
            pinned |= if blockers.several() { Bitboard::EMPTY } else { blockers };
        }
        self.checkers = checkers;
        self.pinned = pinned & !theirs;
    }
}
