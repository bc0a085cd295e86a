//! Correction history: how far the evaluation has lately been off in similar positions.

use bytemuck::Zeroable;
use tabiya_rules::{Color, Position};

use crate::params;
use crate::platform::memory::prefetch;
use crate::search::order::histories::{ByPieceAndTarget, HistoryScore, Played};

const SIZE: usize = 16_384;
type Error = HistoryScore<{ params::CORRECTION_LIMIT }>;

/// The last move, paired with each of the mover's own last two.
pub(crate) type LastMoves = [Option<(Played, Played)>; 2];

#[derive(Zeroable)]
pub(crate) struct Corrections {
    /// Each table is split last by the side to move.
    by_pawns: [[Error; 2]; SIZE],
    by_pieces: [[[Error; 2]; SIZE]; 2],
    by_moves: ByPieceAndTarget<ByPieceAndTarget<Error>>,
}

impl Corrections {
    #[inline(always)]
    pub(crate) fn prefetch(&self, position: &Position, moves: LastMoves) {
        let mover = !position.side_to_move();
        prefetch(&self.by_pawns[position.pawn_key() as usize % SIZE]);
        prefetch(&self.by_pieces[mover][position.non_pawn_key(mover) as usize % SIZE]);
        for (last, before) in moves.into_iter().flatten() {
            prefetch(&self.by_moves[before.piece][before.to()][last.piece][last.to()]);
        }
    }

    /// What to add to the evaluation.
    #[inline(always)]
    pub(crate) fn get(&self, position: &Position, moves: LastMoves) -> i32 {
        let us = position.side_to_move();
        let pawns = self.by_pawns[position.pawn_key() as usize % SIZE][us].get();
        let pieces = |color| self.by_pieces[color][position.non_pawn_key(color) as usize % SIZE][us].get();
        let near = self.after(moves[0]);
        let far = self.after(moves[1]);
        (pawns * params::correction_pawn_weight()
            + (pieces(Color::White) + pieces(Color::Black)) * params::correction_piece_weight()
            + near * params::correction_move_weight()
            + far * params::correction_far_move_weight())
            / 65_536
    }

    #[inline(always)]
    fn after(&self, moves: Option<(Played, Played)>) -> i32 {
        let Some((last, before)) = moves else { return 0 };
        self.by_moves[before.piece][before.to()][last.piece][last.to()].get()
    }

    /// Learns that a search of `depth` came out `error` above the corrected evaluation.
    #[inline(always)]
    pub(crate) fn learn(&mut self, position: &Position, moves: LastMoves, error: i32, depth: i32) {
        let us = position.side_to_move();
        let cap = params::correction_cap();
        let bonus = (error * params::correction_rate() / 1024 * depth).clamp(-cap, cap);
        self.by_pawns[position.pawn_key() as usize % SIZE][us].add(bonus);
        for color in Color::ALL {
            self.by_pieces[color][position.non_pawn_key(color) as usize % SIZE][us].add(bonus);
        }
        for (last, before) in moves.into_iter().flatten() {
            self.by_moves[before.piece][before.to()][last.piece][last.to()].add(bonus);
        }
    }
}
