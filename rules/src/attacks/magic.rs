//! Slider attacks by magic bitboards: one multiplication hashes the blockers to a table index.
//!
//! A rook has one magic for its rank and one for its file, each shifted to the edge of the board. A single one would
//! need 800 KB of table, which a search cannot keep in the cache beside its network.

use super::{lines::RAYS, multipliers};
use crate::{Bitboard, Square};

#[derive(Clone, Copy)]
struct Magic {
    /// The squares whose occupancy matters: the rays without their last square.
    mask: u64,
    multiplier: u64,
    shift: u32,
    offset: u32,
}

/// A line has six inner squares.
const LINE_BITS: u32 = 6;
const LINE_ENTRIES: u32 = 8 << LINE_BITS;
/// Bishops need 5,248 entries more. A power of two lets a mask stand in for the bounds check.
const TABLE_SIZE: usize = 1 << 13;

// Directions in `RAYS`, each of which stands for its opposite too.
const RANK: &[usize] = &[0];
const FILE: &[usize] = &[2];
const DIAGONALS: &[usize] = &[1, 3];

static BISHOP: [Magic; 64] = {
    let mut magics = [Magic { mask: 0, multiplier: 0, shift: 0, offset: 0 }; 64];
    let mut square = 0;
    let mut offset = 2 * LINE_ENTRIES;
    while square < 64 {
        let mask = reach(square, DIAGONALS, 0) & 0x007e_7e7e_7e7e_7e00;
        let multiplier = multipliers::BISHOP[square];
        magics[square] = Magic { mask, multiplier, shift: mask.count_zeros(), offset };
        offset += 1 << mask.count_ones();
        square += 1;
    }
    magics
};

static ATTACKS: [u64; TABLE_SIZE] = {
    let mut table = [0; TABLE_SIZE];
    let mut square = 0;
    while square < 64 {
        let file = square % 8;
        let rank = square / 8;
        fill(&mut table, &Magic::on_first_rank(file), file, RANK);
        fill(&mut table, &Magic::on_a_file(rank), 8 * rank, FILE);
        fill(&mut table, &BISHOP[square], square, DIAGONALS);
        square += 1;
    }
    table
};

impl Magic {
    /// The multiplier only moves the rank to the top.
    #[inline(always)]
    const fn on_first_rank(file: usize) -> Self {
        Self::for_line(0x7e, 1 << 57, (file as u32) << LINE_BITS)
    }

    /// The multiplier is a diagonal, which lays the file along the top rank.
    #[inline(always)]
    const fn on_a_file(rank: usize) -> Self {
        let offset = LINE_ENTRIES + ((rank as u32) << LINE_BITS);
        Self::for_line(0x0001_0101_0101_0100, 0x0080_4020_1008_0400, offset)
    }

    #[inline(always)]
    const fn for_line(mask: u64, multiplier: u64, offset: u32) -> Self {
        Self { mask, multiplier, shift: 64 - LINE_BITS, offset }
    }

    #[inline(always)]
    const fn index(&self, occupied: u64) -> usize {
        let hash = (occupied & self.mask).wrapping_mul(self.multiplier) >> self.shift;
        (self.offset as usize + hash as usize) % TABLE_SIZE
    }
}

/// What a slider attacks both ways along some lines.
const fn reach(square: usize, lines: &[usize], blockers: u64) -> u64 {
    let [line, others @ ..] = lines else { return 0 };
    let up = RAYS[square][*line];
    let down = RAYS[square][*line + 4];
    // An upward ray ends at its lowest blocker, a downward one at its highest.
    let above = up & blockers | 1 << 63;
    let below = down & blockers | 1;
    up & (above ^ (above - 1)) | down & !0 << below.ilog2() | reach(square, others, blockers)
}

const fn fill(table: &mut [u64; TABLE_SIZE], magic: &Magic, square: usize, lines: &[usize]) {
    let mut blockers = magic.mask;
    loop {
        table[magic.index(blockers)] = reach(square, lines, blockers);
        if blockers == 0 {
            return;
        }
        blockers = (blockers - 1) & magic.mask;
    }
}

/// The squares that a rook attacks, up to and including the first occupied one on each ray.
#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let file = square.file().index();
    let rank = square.rank().index();
    let along_rank = ATTACKS[Magic::on_first_rank(file).index(occupied.0 >> (8 * rank))];
    let along_file = ATTACKS[Magic::on_a_file(rank).index(occupied.0 >> file)];
    Bitboard(along_rank << (8 * rank) | along_file << file)
}

/// The squares that a bishop attacks, up to and including the first occupied one on each ray.
#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(ATTACKS[BISHOP[square].index(occupied.0)])
}

#[cfg(test)]
mod tests {
    use super::*;

    const STRAIGHT_STEPS: [(i8, i8); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

    fn walk(square: Square, steps: [(i8, i8); 4], occupied: Bitboard) -> Bitboard {
        let ray = |(files, ranks)| {
            let next = move |&at: &Square| at.offset(files, ranks).filter(|_| !occupied.contains(at));
            std::iter::successors(square.offset(files, ranks), next)
        };
        steps.into_iter().flat_map(ray).collect()
    }

    #[test]
    fn every_blocker_set_matches_a_ray_walk() {
        let subsets = |mask: u64| {
            std::iter::successors(Some(mask), move |&set| (set != 0).then(|| (set - 1) & mask))
                .flat_map(move |set| [Bitboard(set), Bitboard(set | !mask)])
        };
        for square in Square::ALL {
            for occupied in subsets(walk(square, STRAIGHT_STEPS, Bitboard::EMPTY).0) {
                assert_eq!(rook(square, occupied), walk(square, STRAIGHT_STEPS, occupied));
            }
            for occupied in subsets(BISHOP[square].mask) {
                let expected = walk(square, [(1, 1), (-1, 1), (1, -1), (-1, -1)], occupied);
                assert_eq!(bishop(square, occupied), expected);
            }
        }
    }
}
