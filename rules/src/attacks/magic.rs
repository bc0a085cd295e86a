//! Slider attacks by magic bitboards: one multiplication hashes the blockers to a table index.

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

/// Rooks need 102,400 entries and bishops 5,248. A power of two lets a mask stand in for the bounds check.
const TABLE_SIZE: usize = 1 << 17;
const ROOK_ENTRIES: u32 = 102_400;

// The first of each slider's directions in `RAYS`.
const STRAIGHT: usize = 0;
const DIAGONAL: usize = 1;

static ROOK: [Magic; 64] = magics(&multipliers::ROOK, STRAIGHT, 0);
static BISHOP: [Magic; 64] = magics(&multipliers::BISHOP, DIAGONAL, ROOK_ENTRIES);

#[allow(long_running_const_eval)]
static ATTACKS: [u64; TABLE_SIZE] = {
    let mut table = [0; TABLE_SIZE];
    let mut square = 0;
    while square < 64 {
        fill(&mut table, &ROOK[square], square, STRAIGHT);
        fill(&mut table, &BISHOP[square], square, DIAGONAL);
        square += 1;
    }
    table
};

impl Magic {
    #[inline(always)]
    const fn index(&self, occupied: u64) -> usize {
        let hash = (occupied & self.mask).wrapping_mul(self.multiplier) >> self.shift;
        (self.offset as usize + hash as usize) % TABLE_SIZE
    }
}

const fn magics(multipliers: &[u64; 64], first_direction: usize, mut offset: u32) -> [Magic; 64] {
    let mut magics = [Magic { mask: 0, multiplier: 0, shift: 0, offset: 0 }; 64];
    let mut square = 0;
    while square < 64 {
        let mut mask = 0u64;
        let mut target = 0;
        while target < 64 * 4 {
            let direction = first_direction + 2 * (target / 64);
            if RAYS[target % 64][direction] != 0 {
                mask |= RAYS[square][direction] & 1 << (target % 64);
            }
            target += 1;
        }
        magics[square] = Magic { mask, multiplier: multipliers[square], shift: mask.count_zeros(), offset };
        offset += 1 << mask.count_ones();
        square += 1;
    }
    magics
}

const fn fill(table: &mut [u64; TABLE_SIZE], magic: &Magic, square: usize, first: usize) {
    let rays = &RAYS[square];
    let (up_a, up_b, down_a, down_b) = (rays[first], rays[first + 2], rays[first + 4], rays[first + 6]);
    let mut blockers = magic.mask;
    loop {
        // Upward rays end at their lowest blocker, downward rays at their highest.
        let (a, b) = (up_a & blockers | 1 << 63, up_b & blockers | 1 << 63);
        let (c, d) = (down_a & blockers | 1, down_b & blockers | 1);
        table[magic.index(blockers)] = up_a & (a ^ (a - 1))
            | up_b & (b ^ (b - 1))
            | down_a & !0 << (63 - c.leading_zeros())
            | down_b & !0 << (63 - d.leading_zeros());
        if blockers == 0 {
            return;
        }
        blockers = (blockers - 1) & magic.mask;
    }
}

/// The squares that a rook attacks, up to and including the first occupied one on each ray.
#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(ATTACKS[ROOK[square].index(occupied.0)])
}

/// The squares that a bishop attacks, up to and including the first occupied one on each ray.
#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(ATTACKS[BISHOP[square].index(occupied.0)])
}

#[cfg(test)]
mod tests {
    use super::*;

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
            for occupied in subsets(ROOK[square].mask) {
                assert_eq!(
                    rook(square, occupied),
                    walk(square, [(1, 0), (-1, 0), (0, 1), (0, -1)], occupied)
                );
            }
            for occupied in subsets(BISHOP[square].mask) {
                let expected = walk(square, [(1, 1), (-1, 1), (1, -1), (-1, -1)], occupied);
                assert_eq!(bishop(square, occupied), expected);
            }
        }
    }
}
