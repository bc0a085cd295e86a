//! The material that a line wins for good.

use tabiya_rules::Color;

use crate::analysis::course::Course;

/// What is won must still be there at every rest within so many plies.
const PLIES_TO_LAST: usize = 8;
/// The longest lines that are believed: for one pawn, and for more.
const LONGEST_FOR_A_PAWN: usize = 7;
const LONGEST: usize = 12;
/// After a piece, what else is picked up is beside the point.
const ENOUGH: i32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Haul {
    /// Up to the last capture of the exchange.
    pub plies: usize,
    /// What stays won.
    pub gain: i32,
}

impl Haul {
    /// The first lasting gain of the line that comes near to its greatest. Each counts for what it adds to that which
    /// is won `anyway` in so many plies.
    pub(super) fn of(course: &Course, winner: Color, anyway: impl Fn(usize) -> i32) -> Option<Self> {
        let haul_at = |rest: usize| {
            let won = course.gain_of(winner, rest);
            let gain = lasting(course, winner, rest)?;
            let plies = (0..rest).rfind(|&ply| course.changes_material(ply))? + 1;
            let longest = if won == 1 { LONGEST_FOR_A_PAWN } else { LONGEST };
            // Whoever has won more may let a pawn go later, which is no part of the point.
            let stays = gain + 1 >= won || 3 * gain >= 2 * won;
            (gain >= 1 && plies <= longest && stays).then_some(Self { plies, gain })
        };
        let hauls = course.rests().filter_map(haul_at);
        let surplus = |haul: &Self| haul.gain - anyway(haul.plies).max(0);
        let most = hauls.clone().map(|haul| surplus(&haul)).max()?;
        hauls.clone().find(|haul| surplus(haul) >= (most - 1).clamp(1, ENOUGH))
    }
}

/// The least that a side has gained at any rest from so many plies on, unless the line never rests there.
pub(super) fn lasting(course: &Course, side: Color, plies: usize) -> Option<i32> {
    let first = course.rests().find(|&rest| rest >= plies)?;
    let rests = course.rests().filter(|rest| (first..=first + PLIES_TO_LAST).contains(rest));
    rests.map(|rest| course.gain_of(side, rest)).min()
}
