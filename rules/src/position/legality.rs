//! Whether one given move is legal.

use super::Position;
use crate::{Bitboard, File, Move, Rank, Role, Square, attacks};

impl Position {
    /// Whether a move, however it was made up, is one of [`Self::legal_moves`].
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        let us = self.side_to_move;
        let from = mv.from();
        let to = mv.to();
        let Some(piece) = self.board[from].filter(|piece| piece.color() == us) else { return false };
        if mv.is_castling() {
            let has_right = (self.castling_rooks & self.by_color[us]).contains(to);
            return piece.role() == Role::King
                && has_right
                && self.can_castle_with(to, self.guarded_squares());
        }
        if mv.is_en_passant() {
            return self.en_passant == Some(to) && self.en_passant_capturers(to).contains(from);
        }

        let must_promote = piece.role() == Role::Pawn && Bitboard::BACK_RANKS.contains(to);
        let kind_fits = match mv.promotion() {
            Some(role) => must_promote && !matches!(role, Role::Pawn | Role::King),
            None => !must_promote,
        };
        let reach = match piece.role() {
            Role::Pawn => self.pawn_reach(from),
            _ => attacks::of(piece, from, self.occupied()) & !self.by_color[us],
        };
        if !kind_fits || !reach.contains(to) {
            return false;
        }
        if piece.role() == Role::King {
            return !self.enemy_attacks(to, self.occupied() ^ from);
        }
        self.check_answers().contains(to)
            && (!self.pinned.contains(from) || attacks::line(self.king(us), from).contains(to))
    }

    /// Where a pawn can push or capture, leaving aside en passant and the safety of its king.
    #[inline(always)]
    pub(crate) fn pawn_reach(&self, from: Square) -> Bitboard {
        let us = self.side_to_move;
        let empty = !self.occupied();
        let single = from.bitboard().forward(us) & empty;
        let double = (single & Rank::Third.relative_to(us).bitboard()).forward(us) & empty;
        single | double | attacks::pawn(us, from) & self.by_color[!us]
    }

    /// The squares on which a piece other than the king may land without leaving a check standing.
    #[inline(always)]
    pub(super) fn check_answers(&self) -> Bitboard {
        match self.checkers.first() {
            None => Bitboard::FULL,
            Some(_) if self.checkers.several() => Bitboard::EMPTY,
            Some(checker) => attacks::between(self.king(self.side_to_move), checker) | checker,
        }
    }

    /// Whether the waiting side attacks `square`, with only the pieces on `occupied` present.
    #[inline(always)]
    pub(super) fn enemy_attacks(&self, square: Square, occupied: Bitboard) -> bool {
        (self.attackers_to(square, occupied) & self.by_color[!self.side_to_move] & occupied).any()
    }

    /// The pawns that can legally take en passant on `target`.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, target: Square) -> Bitboard {
        let us = self.side_to_move;
        let mut capturers = attacks::pawn(!us, target) & self.pieces(us, Role::Pawn);
        for from in capturers {
            // Two pawns leave one rank at once, so the usual pin mask is not enough.
            let occupied = self.occupied() ^ from ^ target ^ target.behind(us);
            if self.enemy_attacks(self.king(us), occupied) {
                capturers ^= from;
            }
        }
        capturers
    }

    /// What the waiting side attacks, looking through the mover's king, which cannot hide behind itself.
    #[inline(always)]
    pub(super) fn guarded_squares(&self) -> Bitboard {
        let them = !self.side_to_move;
        let theirs = self.by_color[them];
        let occupied = self.occupied() ^ self.king(!them);
        let mut guarded =
            attacks::pawns(them, self.pieces(them, Role::Pawn)) | attacks::king(self.king(them));
        for from in self.by_role[Role::Knight] & theirs {
            guarded |= attacks::knight(from);
        }
        for from in self.diagonal_sliders() & theirs {
            guarded |= attacks::bishop(from, occupied);
        }
        for from in self.straight_sliders() & theirs {
            guarded |= attacks::rook(from, occupied);
        }
        guarded
    }

    /// Whether castling with a rook that has the right is possible now.
    #[inline(always)]
    pub(super) fn can_castle_with(&self, rook: Square, guarded: Bitboard) -> bool {
        let king = self.king(self.side_to_move);
        let (king_to, rook_to) = Move::castling(king, rook).castling_destinations();
        let king_path = attacks::between(king, king_to) | king_to | king;
        let rook_path = attacks::between(rook, rook_to) | rook_to;
        let others = self.occupied() ^ king ^ rook;
        // In Chess960 a rook on the b-file may be all that shields the king's destination.
        ((king_path | rook_path) & others | king_path & guarded).is_empty()
            && (rook.file() != File::B || !self.enemy_attacks(king_to, others))
    }
}
