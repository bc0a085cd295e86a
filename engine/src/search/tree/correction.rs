//! Correction history: how far the evaluation has lately been off in similar positions.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use bytemuck::Zeroable;
use tabiya_rules::{Color, Position};

use crate::params;
use crate::platform::memory::prefetch;
use crate::search::order::histories::{ByPieceAndTarget, HistoryScore, Played};

const STRUCTURES: usize = 65_536;

type Error = HistoryScore<{ params::CORRECTION_LIMIT }>;

/// The last move, paired with each of the mover's own last two.
pub(crate) type LastMoves = [Option<(Played, Played)>; 2];

/// An error that several threads learn. If two do so at once, one lesson is lost, which does no harm.
#[derive(Zeroable)]
struct SharedError(AtomicI16);

impl SharedError {
    #[inline(always)]
    fn get(&self) -> i32 {
        self.0.load(Relaxed).into()
    }

    #[inline(always)]
    fn add(&self, bonus: i32) {
        self.0.store(Error::moved(self.0.load(Relaxed), bonus), Relaxed);
    }
}

/// By the key of a structure, and the side to move.
#[derive(Zeroable)]
struct ByStructure([[SharedError; 2]; STRUCTURES]);

impl ByStructure {
    #[inline(always)]
    fn at(&self, structure: u64, position: &Position) -> &SharedError {
        &self.0[structure as usize % STRUCTURES][position.side_to_move()]
    }
}

/// The errors by where the pieces stand. They hold wherever a thread is in its tree, so threads share them.
#[derive(Zeroable)]
pub(crate) struct StructureErrors {
    of_pawns: ByStructure,
    /// For each side's other pieces.
    of_pieces: [ByStructure; 2],
}

impl StructureErrors {
    pub(crate) fn clear(&self) {
        for table in self.of_pieces.iter().chain([&self.of_pawns]) {
            table.0.as_flattened().iter().for_each(|error| error.0.store(0, Relaxed));
        }
    }

    #[inline(always)]
    fn by_pawns(&self, position: &Position) -> &SharedError {
        self.of_pawns.at(position.pawn_key(), position)
    }

    #[inline(always)]
    fn by_pieces(&self, position: &Position, color: Color) -> &SharedError {
        self.of_pieces[color].at(position.non_pawn_key(color), position)
    }
}

/// The errors by an earlier move, and then the last one.
pub(crate) type MoveErrors = ByPieceAndTarget<ByPieceAndTarget<Error>>;

pub(crate) struct Corrections<'a> {
    pub structures: &'a StructureErrors,
    pub moves: &'a mut MoveErrors,
}

impl Corrections<'_> {
    #[inline(always)]
    pub(crate) fn prefetch(&self, position: &Position, moves: LastMoves) {
        prefetch(self.structures.by_pawns(position));
        prefetch(self.structures.by_pieces(position, !position.side_to_move()));
        for (last, before) in moves.into_iter().flatten() {
            prefetch(&self.moves[before.piece][before.to()][last.piece][last.to()]);
        }
    }

    /// What to add to the evaluation.
    #[inline(always)]
    pub(crate) fn get(&self, position: &Position, moves: LastMoves) -> i32 {
        let pawns = self.structures.by_pawns(position).get();
        let pieces = |color| self.structures.by_pieces(position, color).get();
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
        self.moves[before.piece][before.to()][last.piece][last.to()].get()
    }

    /// Learns that a search of `depth` came out `error` above the corrected evaluation.
    #[inline(always)]
    pub(crate) fn learn(&mut self, position: &Position, moves: LastMoves, error: i32, depth: i32) {
        let cap = params::correction_cap();
        let bonus = (error * params::correction_rate() / 1024 * depth).clamp(-cap, cap);
        self.structures.by_pawns(position).add(bonus);
        for color in Color::ALL {
            self.structures.by_pieces(position, color).add(bonus);
        }
        for (last, before) in moves.into_iter().flatten() {
            self.moves[before.piece][before.to()][last.piece][last.to()].add(bonus);
        }
    }
}
