//! Legal move generation from check and pin masks, so that no move has to be tried and taken back.

use super::Position;
use crate::{Bitboard, Color, Move, MoveList, Rank, Role, Square, attacks};

/// Which of the legal moves to generate. `Noisy` and `Quiet` split `All` between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveSet {
    /// Every legal move.
    All,
    /// Captures, and promotions to a queen.
    Noisy,
    /// The rest, with castling and the underpromotions that take nothing.
    Quiet,
}

/// Receives moves a set at a time, so that counting them needs no list.
trait Sink {
    fn one(&mut self, mv: Move);
    fn piece(&mut self, from: Square, targets: Bitboard);
    /// Pawn moves that each add `step` (modulo 64) to the index of their square.
    fn pawns(&mut self, targets: Bitboard, step: usize);
}

struct Visit<F>(F);

impl<F: FnMut(Move)> Sink for Visit<F> {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.0(mv);
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.0(Move::normal(from, to));
        }
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, step: usize) {
        for to in targets {
            self.0(Move::normal(origin(to, step), to));
        }
    }
}

struct Count(u32);

impl Sink for Count {
    #[inline(always)]
    fn one(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, _: usize) {
        self.0 += targets.count();
    }
}

#[inline(always)]
fn origin(to: Square, step: usize) -> Square {
    Square::wrapping(to.index().wrapping_sub(step))
}

impl Position {
    /// Every legal move.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(MoveSet::All, &mut moves);
        moves
    }

    /// Replaces the contents of `moves` with the legal moves of one set.
    #[inline(always)]
    pub fn generate(&self, set: MoveSet, moves: &mut MoveList) {
        moves.clear();
        self.for_each_move(
            set,
            #[inline(always)]
            |mv| moves.push(mv),
        );
    }

    /// Calls `visit` with each legal move of one set.
    #[inline(always)]
    pub fn for_each_move(&self, set: MoveSet, visit: impl FnMut(Move)) {
        self.send_moves(set, &mut Visit(visit));
    }

    /// The number of legal moves, found without listing them.
    #[inline(always)]
    pub fn count_legal_moves(&self) -> usize {
        let mut count = Count(0);
        self.send_moves(MoveSet::All, &mut count);
        count.0 as usize
    }

    /// Whether the side to move has a legal move.
    #[inline(always)]
    pub fn has_legal_move(&self) -> bool {
        let us = self.side_to_move;
        let free_pawn_pushes = (self.pieces(us, Role::Pawn) & !self.pinned).forward(us) & !self.occupied();
        (free_pawn_pushes.any() && !self.in_check()) || self.has_any_move()
    }

    #[inline(never)]
    fn has_any_move(&self) -> bool {
        let ours = self.by_color[self.side_to_move];
        let can_step = |(from, piece)| (attacks::of(piece, from, Bitboard::FULL) & !ours).any();
        let free_pieces = ours & !(self.pinned | self.by_role[Role::Pawn] | self.by_role[Role::King]);
        let first_free = free_pieces.first().and_then(|from| Some((from, self.board[from]?)));
        (!self.in_check() && first_free.is_some_and(can_step)) || self.count_legal_moves() > 0
    }

    #[inline(always)]
    fn send_moves(&self, set: MoveSet, sink: &mut impl Sink) {
        let us = self.side_to_move;
        let targets = match set {
            MoveSet::All => !self.by_color[us],
            MoveSet::Noisy => self.by_color[!us],
            MoveSet::Quiet => !self.occupied(),
        };
        let answers = self.check_answers();
        self.send_pawn_moves(set, answers, sink);
        self.send_piece_moves(targets & answers, sink);
        self.send_king_moves(set, targets, sink);
    }

    #[inline(always)]
    fn send_pawn_moves(&self, set: MoveSet, answers: Bitboard, sink: &mut impl Sink) {
        let us = self.side_to_move;
        let king = self.king(us);
        let pawns = self.pieces(us, Role::Pawn);
        let empty = !self.occupied();
        let free = pawns & !self.pinned;
        let pinned = pawns & self.pinned;
        let up: usize = if us == Color::White { 8 } else { 64 - 8 };

        let pushed = (free | pinned & king.file().bitboard()).forward(us) & empty;
        if set != MoveSet::Noisy {
            let pushed_twice = (pushed & Rank::Third.relative_to(us).bitboard()).forward(us) & empty;
            sink.pawns(pushed & answers & !Bitboard::BACK_RANKS, up);
            sink.pawns(pushed_twice & answers, 2 * up);
        }
        send_promotions(pushed & answers, up, set, sink);
        if set == MoveSet::Quiet {
            return;
        }

        // A pawn pinned on a diagonal that captures onto one of the king's diagonals has kept to its own.
        let diagonals = attacks::diagonals(king);
        let free = free.forward(us);
        let pinned = (pinned & diagonals).forward(us);
        let victims = self.by_color[!us] & answers;
        let east = (free.east() | pinned.east() & diagonals) & victims;
        let west = (free.west() | pinned.west() & diagonals) & victims;
        sink.pawns(east & !Bitboard::BACK_RANKS, up + 1);
        sink.pawns(west & !Bitboard::BACK_RANKS, up - 1);
        send_promotions(east, up + 1, MoveSet::All, sink);
        send_promotions(west, up - 1, MoveSet::All, sink);
        if let Some(target) = self.en_passant {
            for from in self.en_passant_capturers(target) {
                sink.one(Move::en_passant(from, target));
            }
        }
    }

    #[inline(always)]
    fn send_piece_moves(&self, targets: Bitboard, sink: &mut impl Sink) {
        let ours = self.by_color[self.side_to_move];
        let occupied = self.occupied();
        let free = ours & !self.pinned;
        for from in self.by_role[Role::Knight] & free {
            sink.piece(from, attacks::knight(from) & targets);
        }
        for from in self.diagonal_sliders() & free {
            sink.piece(from, attacks::bishop(from, occupied) & targets);
        }
        for from in self.straight_sliders() & free {
            sink.piece(from, attacks::rook(from, occupied) & targets);
        }

        let king = self.king(self.side_to_move);
        let along_pin = self.diagonal_sliders() & attacks::diagonals(king)
            | self.straight_sliders() & attacks::straights(king);
        for from in along_pin & self.pinned {
            sink.piece(from, attacks::queen(from, occupied) & attacks::line(king, from) & targets);
        }
    }

    #[inline(always)]
    fn send_king_moves(&self, set: MoveSet, targets: Bitboard, sink: &mut impl Sink) {
        let king = self.king(self.side_to_move);
        let steps = attacks::king(king) & targets;
        // A king that can castle has a square to step to, or else a rook beside it.
        let rooks = self.castling_rooks & self.by_color[self.side_to_move];
        let rooks = if set == MoveSet::Noisy { Bitboard::EMPTY } else { rooks };
        if (steps | attacks::king(king) & rooks).is_empty() {
            return;
        }
        let guarded = self.guarded_squares();
        sink.piece(king, steps & !guarded);
        for rook in rooks {
            if self.can_castle_with(rook, guarded) {
                sink.one(Move::castling(king, rook));
            }
        }
    }
}

#[inline(always)]
fn send_promotions(targets: Bitboard, step: usize, set: MoveSet, sink: &mut impl Sink) {
    for to in targets & Bitboard::BACK_RANKS {
        let from = origin(to, step);
        if set != MoveSet::Quiet {
            sink.one(Move::promoting(from, to, Role::Queen));
        }
        if set != MoveSet::Noisy {
            for role in [Role::Knight, Role::Rook, Role::Bishop] {
                sink.one(Move::promoting(from, to, role));
            }
        }
    }
}
