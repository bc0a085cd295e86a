//! The keys of the table. Scores depend on the halfmove clock, so positions far apart on it get different entries.

use tabiya_rules::{Move, Position};

use crate::params;

#[inline(always)]
pub(crate) fn of(position: &Position) -> u64 {
    position.key() ^ of_clock(position.halfmove_clock())
}

/// The key after a move, cheaply and not always rightly, for prefetching.
#[inline(always)]
pub(crate) fn likely_after(position: &Position, mv: Move, resets_clock: bool) -> u64 {
    position.likely_key_after(mv) ^ if resets_clock { 0 } else { of_clock(position.halfmove_clock() + 1) }
}

#[inline(always)]
fn of_clock(clock: u32) -> u64 {
    let step = params::table_clock_step() as u32;
    u64::from(clock.saturating_sub(step) / step).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
