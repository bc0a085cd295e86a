//! The valuable part of the table, under keys that hold for any size of table and any history.
//!
//! The table keeps only part of each key, so its entries are found again by walking the tree from the root.

use std::collections::BinaryHeap;

use nohash_hasher::{IntMap, IntSet};
use tabiya_rules::{Game, Move, Position};

use super::format::{Note, StoredNotes};
use super::key;
use super::study::load_score;
use crate::draws::{self, MOST_PLIES_LEFT};
use crate::engine::Conditions;
use crate::score::Bound;
use crate::table::{self, Entry, Snapshot, TranspositionTable};

/// A shallower entry is found again about as fast as it is read.
const LEAST_DEPTH: u8 = 2;
/// A walk takes the deepest so many entries, in about half a second.
pub(super) const LONGEST_WALK: usize = 250_000;
/// Past so many notes, which take 56 MB of the file, the shallowest are dropped.
const MOST_NOTES: usize = 4_000_000;
const NOTE_BYTES: u64 = 14;
const BOUNDS: [Option<Bound>; 4] = [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)];
const BOUND_FLAGS: u8 = 3;
const PV_FLAG: u8 = 4;

#[derive(Default)]
pub(super) struct Notes(IntMap<u64, (Conditions, Note)>);

impl Note {
    fn new(entry: &Entry) -> Self {
        let (score, bound) = entry.result.map_or((0, 0), |(score, bound)| (score.to_stored(0), bound as u8));
        let flags = bound | if entry.was_pv { PV_FLAG } else { 0 };
        Self { best_move: entry.best_move.map_or(0, Move::to_bits), score, depth: entry.depth as u8, flags }
    }

    /// Under other conditions the score is on another scale, and the move is still worth trying first.
    fn to_entry(self, is_comparable: bool) -> Entry {
        let bound = BOUNDS[usize::from(self.flags & BOUND_FLAGS)].filter(|_| is_comparable);
        let result = load_score(self.score, MOST_PLIES_LEFT).zip(bound);
        Entry {
            best_move: Move::from_bits(self.best_move),
            result,
            raw_eval: None,
            depth: if result.is_some() { self.depth.into() } else { -1 },
            was_pv: self.flags & PV_FLAG != 0,
        }
    }

    fn has_score(self) -> bool {
        self.flags & BOUND_FLAGS != 0
    }
}

/// Visits the root, and the children of each position for which `visit` gives a depth, the deepest first, while
/// `goes_on` says so of the number of positions that have been opened.
fn walk(game: &Game, goes_on: impl Fn(usize) -> bool, mut visit: impl FnMut(&Position, u64) -> Option<u8>) {
    let mut seen = IntSet::from_iter([key::of_game(game)]);
    visit(game.position(), key::of_game(game));
    let mut found = vec![(game.position().clone(), draws::repeats_key(game))];
    let mut open = BinaryHeap::from([(0, 0)]);
    while found.len() < LONGEST_WALK
        && goes_on(found.len() - open.len())
        && let Some((_, index)) = open.pop()
    {
        let (parent, repeats_key) = found[index].clone();
        for mv in parent.legal_moves() {
            let child = parent.play_unchecked(mv);
            // Nothing from before a capture or a pawn move can come up again.
            let repeats_key = if child.halfmove_clock() == 0 { 0 } else { repeats_key };
            let key = key::of(&child, repeats_key);
            if let Some(depth) = visit(&child, key)
                && seen.insert(key)
            {
                open.push((depth, found.len()));
                found.push((child, repeats_key));
            }
        }
    }
}

/// What one search has written into the table. Other entries may rest on another history.
pub(super) fn harvest(snapshot: &Snapshot, game: &Game, most_opened: usize) -> Vec<(u64, Note)> {
    let mut notes = Vec::new();
    let goes_on = |opened| opened < most_opened && snapshot.is_readable();
    walk(game, goes_on, |position, key| {
        let (entry, is_own) = snapshot.probe(table::key::of(position), draws::plies_left(position))?;
        let note = (entry.depth >= LEAST_DEPTH.into()).then(|| Note::new(&entry))?;
        if is_own && entry.best_move.is_none_or(|mv| position.is_legal(mv)) {
            notes.push((key, note));
        }
        Some(note.depth)
    });
    notes
}

/// Notes that make the next search from above try the way to this position first.
pub(super) fn signposts(game: &Game) -> Vec<(u64, Note)> {
    // The depth only keeps their place in a walk.
    let note = |mv: Move| Note { best_move: mv.to_bits(), score: 0, depth: i8::MAX as u8, flags: PV_FLAG };
    key::on_the_way(game).map(|(key, mv)| (key, note(mv))).collect()
}

impl Notes {
    /// Takes those that are news, and returns them for the file.
    pub(super) fn add(&mut self, conditions: Conditions, mut notes: Vec<(u64, Note)>) -> StoredNotes {
        notes.retain(|&(key, note)| {
            let stands = |&(of, known): &(Conditions, Note)| {
                let is_deeper = known.has_score() && note.has_score() && known.depth > note.depth;
                of == conditions && (is_deeper || known == note)
            };
            let is_news = !self.0.get(&key).is_some_and(stands);
            if is_news {
                self.0.insert(key, (conditions, note));
            }
            is_news
        });
        self.trim();
        StoredNotes { evaluator: conditions.evaluator, tables: conditions.tables, notes }
    }

    pub(super) fn take_in(&mut self, groups: &[StoredNotes]) {
        self.0.reserve(groups.iter().map(|group| group.notes.len()).sum::<usize>().min(MOST_NOTES));
        for &StoredNotes { evaluator, tables, ref notes } in groups {
            self.0.extend(notes.iter().map(|&(key, note)| (key, (Conditions { evaluator, tables }, note))));
        }
        self.trim();
    }

    pub(super) fn to_stored(&self) -> Vec<StoredNotes> {
        let mut groups = std::collections::HashMap::<Conditions, Vec<_>>::new();
        self.0
            .iter()
            .for_each(|(&key, &(conditions, note))| groups.entry(conditions).or_default().push((key, note)));
        let group = |(Conditions { evaluator, tables }, notes)| StoredNotes { evaluator, tables, notes };
        groups.into_iter().map(group).collect()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.0.len() as u64 * NOTE_BYTES
    }

    pub(super) fn plant(
        &self,
        table: &TranspositionTable,
        game: &Game,
        conditions: Conditions,
        goes_on: impl Fn(usize) -> bool,
    ) {
        walk(game, goes_on, |position, key| {
            let &(of, note) = self.0.get(&key)?;
            table.plant(table::key::of(position), &note.to_entry(of == conditions));
            Some(note.depth)
        });
    }

    fn trim(&mut self) {
        for least_depth in LEAST_DEPTH + 1..=u8::MAX {
            if self.0.len() <= MOST_NOTES {
                break;
            }
            self.0.retain(|_, (_, note)| note.depth >= least_depth);
        }
    }
}
