//! The valuable part of the table, under keys that hold for any size of table and any history.
//!
//! The table keeps only part of each key, so its entries are found again by walking the tree from the root.

use std::collections::{BinaryHeap, HashMap, HashSet};

use tabiya_rules::{Game, Position};

use super::studies::Step;
use crate::draws;
use crate::table::{Entry, TranspositionTable, key};

/// A shallower entry is found again about as fast as it is read.
const LEAST_DEPTH: i32 = 2;
/// A walk takes the deepest so many entries, in about half a second.
const LONGEST_WALK: usize = 250_000;
/// Bounds the notes to 28 MB of the file.
const MOST_NOTES: usize = 2_000_000;
/// No search gets from a lower halfmove clock to the fifty-move rule, except along a mate, which is checked on its own.
const FIRST_CLOCK_THAT_COUNTS: u32 = 16;

#[derive(Default)]
pub(super) struct Notes(pub HashMap<u64, Entry>);

/// A position's key, with all of its history that a score can depend on.
fn full_key(position: &Position, repeats_key: u64) -> u64 {
    let clock =
        Some(position.halfmove_clock()).filter(|&clock| clock >= FIRST_CLOCK_THAT_COUNTS).unwrap_or(0);
    position.key() ^ u64::from(clock).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ repeats_key
}

/// Visits the root, and the children of each position for which `visit` gives a depth, the deepest first.
fn walk(game: &Game, mut visit: impl FnMut(&Position, u64) -> Option<i32>) {
    let root = (game.position().clone(), draws::repeats_key(game));
    let mut seen = HashSet::from([full_key(&root.0, root.1)]);
    visit(&root.0, full_key(&root.0, root.1));
    let mut found = vec![root];
    let mut open = BinaryHeap::from([(0, 0)]);
    while let Some((_, index)) = open.pop()
        && found.len() < LONGEST_WALK
    {
        let (parent, repeats_key) = found[index].clone();
        for mv in parent.legal_moves() {
            let child = parent.play_unchecked(mv);
            // Nothing from before a capture or a pawn move can come up again.
            let repeats_key = if child.halfmove_clock() == 0 { 0 } else { repeats_key };
            let key = full_key(&child, repeats_key);
            if let Some(depth) = visit(&child, key)
                && seen.insert(key)
            {
                open.push((depth, found.len()));
                found.push((child, repeats_key));
            }
        }
    }
}

impl Notes {
    /// Takes in what the current search has written. Older entries may rest on another history.
    pub(super) fn harvest(&mut self, table: &TranspositionTable, game: &Game) {
        walk(game, |position, full_key| {
            let (entry, is_current) = table.probe(key::of(position), 0, draws::plies_left(position))?;
            if entry.depth < LEAST_DEPTH {
                return self.0.get(&full_key).map(|note| note.depth);
            }
            let is_better = |known: &Entry| known.result.is_some() && known.depth > entry.depth;
            if is_current
                && entry.best_move.is_none_or(|mv| position.is_legal(mv))
                && !self.0.get(&full_key).is_some_and(is_better)
            {
                self.0.insert(full_key, Entry { raw_eval: None, ..entry });
            }
            Some(entry.depth)
        });
    }

    pub(super) fn plant(&self, table: &TranspositionTable, game: &Game) {
        walk(game, |position, full_key| {
            let note = self.0.get(&full_key)?;
            table.plant(
                key::of(position),
                &if note.result.is_some() { *note } else { Entry { depth: -1, ..*note } },
            );
            Some(note.depth)
        });
    }

    /// Makes the next search try this step first, instead of trusting a result from before it was studied.
    pub(super) fn reopen(&mut self, (game, mv): &Step) {
        let key = full_key(game.position(), draws::repeats_key(game));
        // The depth only keeps its place in a walk.
        self.0.insert(
            key,
            Entry { best_move: Some(*mv), result: None, raw_eval: None, depth: i8::MAX.into(), was_pv: true },
        );
    }

    pub(super) fn forget_scores(&mut self) {
        self.0.values_mut().for_each(|note| note.result = None);
    }

    /// Drops the shallowest notes, if there are too many.
    pub(super) fn trim(&mut self) {
        for least_depth in LEAST_DEPTH + 1.. {
            if self.0.len() <= MOST_NOTES {
                break;
            }
            self.0.retain(|_, note| note.depth >= least_depth);
        }
    }
}
