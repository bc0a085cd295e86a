//! The results in a session, by position. They stay as they are stored, so that a large file opens quickly.

use nohash_hasher::{IntMap, IntSet};
use tabiya_rules::Game;

use super::format::{Batch, StoredStudy, StoredTags};
use super::key;
use super::study::conditions_of;
use crate::engine::Conditions;

/// A result, with its place in the order of their coming.
pub(super) struct Kept {
    pub serial: u64,
    pub stored: StoredStudy,
}

#[derive(Default)]
pub(super) struct Studies {
    by_key: IntMap<u64, Vec<Kept>>,
    /// The positions on the way to those that have results.
    waypoints: IntSet<u64>,
    pub games: Vec<StoredTags>,
    next_serial: u64,
}

/// Whether one result leaves nothing to be learnt from another for the same position.
fn surpasses(one: &StoredStudy, other: &StoredStudy) -> bool {
    (one.evaluator, one.tables, &one.excluded) == (other.evaluator, other.tables, &other.excluded)
        && one.depth >= other.depth
        && one.lines.len() >= other.lines.len()
}

impl Studies {
    pub(super) fn at(&self, key: u64) -> &[Kept] {
        self.by_key.get(&key).map_or(&[], Vec::as_slice)
    }

    /// The results of a position that were found under these conditions.
    pub(super) fn under(&self, conditions: Conditions, key: u64) -> impl Iterator<Item = &Kept> {
        self.at(key).iter().filter(move |kept| conditions_of(&kept.stored) == conditions)
    }

    pub(super) fn positions(&self) -> usize {
        self.by_key.len()
    }

    /// About what they take in a file.
    pub(super) fn bytes(&self) -> u64 {
        let all = self.by_key.values().flatten();
        all.map(|kept| borsh::object_length(&kept.stored).unwrap_or(0) as u64).sum()
    }

    /// Whether the position has a result, or leads to one.
    pub(super) fn knows(&self, key: u64) -> bool {
        self.by_key.contains_key(&key) || self.waypoints.contains(&key)
    }

    /// The oldest first.
    pub(super) fn all(&self) -> Vec<&StoredStudy> {
        let mut all: Vec<_> = self.by_key.values().flatten().collect();
        all.sort_by_key(|kept| kept.serial);
        all.into_iter().map(|kept| &kept.stored).collect()
    }

    /// Adds a result in place of those that it surpasses, and returns the change, which is empty if it is no news.
    pub(super) fn add(&mut self, game: &Game, stored: StoredStudy) -> Batch {
        let is_same = |known: &StoredStudy| surpasses(&stored, known);
        if self
            .at(stored.key)
            .iter()
            .any(|known| surpasses(&known.stored, &stored) && !is_same(&known.stored))
        {
            return Batch::default();
        }
        let way = key::on_the_way(game).map(|(key, _)| key);
        let waypoints = way.filter(|&key| self.waypoints.insert(key)).collect();
        self.insert(stored.clone());
        Batch { studies: vec![stored], waypoints, ..Batch::default() }
    }

    fn insert(&mut self, stored: StoredStudy) {
        let known = self.by_key.entry(stored.key).or_default();
        known.retain(|known| !surpasses(&stored, &known.stored));
        known.push(Kept { serial: self.next_serial, stored });
        self.next_serial += 1;
    }

    pub(super) fn take_in(&mut self, batch: Batch) {
        batch.studies.into_iter().for_each(|stored| self.insert(stored));
        self.waypoints.extend(batch.waypoints);
        self.games.extend(batch.games);
    }

    pub(super) fn to_batch(&self) -> Batch {
        Batch {
            studies: self.all().into_iter().cloned().collect(),
            waypoints: self.waypoints.iter().copied().collect(),
            games: self.games.clone(),
            notes: Vec::new(),
        }
    }
}
