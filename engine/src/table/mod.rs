//! The transposition table, shared by all threads without locks.
//!
//! Each entry is one atomic word. Its check bits live in another word and are mixed with the entry, so two
//! racing writes can lose an entry but cannot pair one position's key with another's data.

mod entry;
pub(crate) mod key;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

use crate::platform::memory::{LargeBox, prefetch};
use crate::platform::spread;
use crate::{params, score::Bound};
pub(crate) use entry::Entry;
use entry::{AGES, Packed};

const SLOTS: usize = 3;
const CHECK_BITS: usize = 21;
const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;

#[derive(Zeroable)]
#[repr(C, align(32))]
struct Cluster {
    entries: [AtomicU64; SLOTS],
    checks: AtomicU64,
}

impl Cluster {
    #[inline(always)]
    fn find(&self, key: u64) -> Option<(usize, Packed)> {
        let checks = self.checks.load(Relaxed);
        for slot in 0..SLOTS {
            let packed = Packed(self.entries[slot].load(Relaxed));
            if checks >> (slot * CHECK_BITS) & CHECK_MASK == check(key, packed) && !packed.is_empty() {
                return Some((slot, packed));
            }
        }
        None
    }

    #[inline(always)]
    fn write(&self, slot: usize, key: u64, packed: Packed) {
        let shift = slot * CHECK_BITS;
        self.entries[slot].store(packed.0, Relaxed);
        self.checks
            .store(self.checks.load(Relaxed) & !(CHECK_MASK << shift) | check(key, packed) << shift, Relaxed);
    }
}

/// The key's low bits, since its high bits choose the cluster.
#[inline(always)]
fn check(key: u64, packed: Packed) -> u64 {
    key & CHECK_MASK ^ packed.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CHECK_BITS)
}

/// The table is cleared by blocks of at least so many clusters, of which there are at most so many.
const LEAST_BLOCK: usize = 32;
const MOST_BLOCKS: usize = 1 << 16;

pub(crate) struct TranspositionTable {
    clusters: LargeBox<[Cluster]>,
    age: AtomicU8,
    /// Counts the searches, and a clearing as a whole round of ages.
    epoch: AtomicU64,
    /// For each block of clusters, whether any has been written. Clearing then costs what the searches did.
    is_used: Box<[AtomicBool]>,
    /// The logarithm of the clusters in a block.
    block_shift: u32,
}

/// The entries of the latest search, for another thread to read while later searches go on.
pub(crate) struct Snapshot {
    table: Arc<TranspositionTable>,
    age: u8,
    epoch: u64,
}

impl Snapshot {
    /// Whether its entries can still be told from those of later searches.
    pub(crate) fn is_readable(&self) -> bool {
        self.table.epoch() - self.epoch < u64::from(AGES / 2)
    }

    /// The entry for a position as a root, and whether that search wrote it.
    pub(crate) fn probe(&self, key: u64, plies_left: u32) -> Option<(Entry, bool)> {
        let (_, packed) = self.table.cluster(key).find(key)?;
        Some((packed.unpack(0, plies_left), packed.staleness(self.age) == 0 && self.is_readable()))
    }
}

impl TranspositionTable {
    /// `None` if the machine cannot give that much memory.
    pub(crate) fn with_megabytes(megabytes: usize) -> Option<Self> {
        let clusters = LargeBox::zeroed_slice(megabytes.checked_mul(1 << 20)? / size_of::<Cluster>())?;
        let block_shift = clusters.len().div_ceil(MOST_BLOCKS).max(LEAST_BLOCK).next_power_of_two().ilog2();
        let is_used = (0..=clusters.len() >> block_shift).map(|_| AtomicBool::new(false)).collect();
        Some(Self { clusters, age: AtomicU8::new(0), epoch: AtomicU64::new(0), is_used, block_shift })
    }

    pub(crate) fn megabytes(&self) -> usize {
        size_of_val(&*self.clusters) >> 20
    }

    pub(crate) fn clear(&self, threads: usize) {
        self.epoch.fetch_add(AGES.into(), Relaxed);
        let blocks = self
            .clusters
            .chunks(1 << self.block_shift)
            .zip(&self.is_used)
            .filter(|(_, is_used)| is_used.load(Relaxed));
        let bytes = blocks.clone().map(|(block, _)| size_of_val(block)).sum();
        spread(blocks, bytes, threads, |(block, is_used)| {
            is_used.store(false, Relaxed);
            let words = block.iter().flat_map(|cluster| cluster.entries.iter().chain([&cluster.checks]));
            words.for_each(|word| word.store(0, Relaxed));
        });
        self.age.store(0, Relaxed);
    }

    pub(crate) fn begin_search(&self) {
        self.epoch.fetch_add(1, Relaxed);
        self.age.store((self.age() + 1) % AGES, Relaxed);
    }

    /// Changes with each search and each clearing.
    pub(crate) fn epoch(&self) -> u64 {
        self.epoch.load(Relaxed)
    }

    pub(crate) fn snapshot(self: &Arc<Self>) -> Snapshot {
        Snapshot { table: self.clone(), age: self.age(), epoch: self.epoch() }
    }

    #[inline(always)]
    fn age(&self) -> u8 {
        self.age.load(Relaxed)
    }

    #[inline(always)]
    fn cluster(&self, key: u64) -> &Cluster {
        let count = self.clusters.len() as u64;
        // The high half of the product, which a 32-bit machine gets sooner by parts.
        let index = if usize::BITS == 32 {
            ((key >> 32) * count + ((key & 0xffff_ffff) * count >> 32)) >> 32
        } else {
            ((u128::from(key) * u128::from(count)) >> 64) as u64
        };
        &self.clusters[index as usize]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        prefetch(self.cluster(key));
    }

    /// Loads overlap only if little lies between them, so all the clusters are found first.
    #[inline(always)]
    pub(crate) fn prefetch_together<const N: usize>(&self, keys: [u64; N]) {
        keys.map(|key| self.cluster(key)).into_iter().for_each(prefetch);
    }

    /// The entry for a position at `ply`, and whether it comes from this search. Its move may be illegal.
    #[inline(always)]
    pub(crate) fn probe(&self, key: u64, ply: usize, plies_left: u32) -> Option<(Entry, bool)> {
        let (_, packed) = self.cluster(key).find(key)?;
        Some((packed.unpack(ply, plies_left), packed.staleness(self.age()) == 0))
    }

    #[inline(always)]
    pub(crate) fn store(&self, key: u64, ply: usize, entry: &Entry) {
        let cluster = self.cluster(key);
        let new = Packed::new(entry, ply, self.age());
        let Some((slot, old)) = cluster.find(key) else {
            return cluster.write(self.free_slot(cluster), key, new);
        };
        let old_survives = !matches!(entry.result, Some((_, Bound::Exact)))
            && old.staleness(self.age()) == 0
            && old.depth()
                >= entry.depth
                    + params::table_depth_to_survive()
                    + params::table_depth_to_survive_pv() * i32::from(entry.was_pv);
        // A fail-low has no move, and must not erase the one that is known.
        let best_move = entry.best_move.or(old.best_move());
        cluster.write(slot, key, if old_survives { old } else { new }.with_move(best_move));
    }

    /// Stores an entry as if the next search had, unless a deeper one is there.
    pub(crate) fn plant(&self, key: u64, entry: &Entry) {
        let cluster = self.cluster(key);
        let (slot, old) = cluster.find(key).unzip();
        if old.is_none_or(|old| old.depth() <= entry.depth) {
            let packed = Packed::new(entry, 0, (self.age() + 1) % AGES);
            cluster.write(slot.unwrap_or_else(|| self.free_slot(cluster)), key, packed);
        }
    }

    /// The slot for a new entry. The first entry of a cluster marks its block.
    #[inline(always)]
    fn free_slot(&self, cluster: &Cluster) -> usize {
        if Packed(cluster.entries[0].load(Relaxed)).is_empty() {
            let index =
                (std::ptr::from_ref(cluster).addr() - self.clusters.as_ptr().addr()) / size_of::<Cluster>();
            let is_used = &self.is_used[index >> self.block_shift];
            // A needless write would take the mark's cache line from all other threads.
            if !is_used.load(Relaxed) {
                is_used.store(true, Relaxed);
            }
            return 0;
        }
        self.least_valuable(cluster)
    }

    #[inline(always)]
    fn least_valuable(&self, cluster: &Cluster) -> usize {
        let worth = |slot: usize| {
            let packed = Packed(cluster.entries[slot].load(Relaxed));
            if packed.is_empty() {
                i32::MIN
            } else {
                packed.depth() - params::table_depth_per_age() * packed.staleness(self.age())
            }
        };
        let mut least = (worth(0), 0);
        for slot in 1..SLOTS {
            least = std::hint::select_unpredictable(worth(slot) < least.0, (worth(slot), slot), least);
        }
        least.1
    }

    /// How many of a thousand slots hold an entry of this search.
    pub(crate) fn per_mille_full(&self) -> usize {
        let entries =
            self.clusters.iter().flat_map(|cluster| &cluster.entries).map(|word| Packed(word.load(Relaxed)));
        entries.take(1000).filter(|packed| !packed.is_empty() && packed.staleness(self.age()) == 0).count()
    }
}

#[cfg(test)]
mod tests {
    use tabiya_rules::{Move, Square};

    use super::*;
    use crate::score::Score;

    fn entry(value: i32, depth: i32, best_move: Option<Move>) -> Entry {
        let score = Score::evaluation(value);
        Entry { best_move, result: Some((score, Bound::Upper)), raw_eval: Some(-score), depth, was_pv: false }
    }

    #[test]
    fn deep_results_and_known_moves_survive_shallow_ones() {
        let table = TranspositionTable::with_megabytes(1).unwrap();
        let mv = Some(Move::normal(Square::E2, Square::E4));
        table.store(77, 0, &entry(10, 12, mv));
        table.store(77, 0, &entry(20, 1, None));
        assert_eq!(table.probe(77, 0, 0), Some((entry(10, 12, mv), true)));
        assert_eq!(table.probe(78, 0, 0), None);
        table.begin_search();
        table.store(77, 0, &entry(20, 1, None));
        assert_eq!(table.probe(77, 0, 0), Some((entry(20, 1, mv), true)));
    }

    #[test]
    fn racing_writers_never_mix_up_positions() {
        let table = TranspositionTable::with_megabytes(1).unwrap();
        let hammer = |first: u64| {
            // These keys all fall into one cluster.
            for key in (first..first + 8).cycle().take(200_000) {
                table.store(key, 0, &entry(key as i32, 5, None));
                if let Some((found, _)) = table.probe(key ^ 9, 0, 0) {
                    assert_eq!(found, entry(key as i32 ^ 9, 5, None));
                }
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(|| hammer(16));
            hammer(24);
        });
    }
}
