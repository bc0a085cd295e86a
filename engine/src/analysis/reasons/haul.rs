//! The material that a line wins for good.

use tabiya_rules::{Color, Role, Square};

use crate::analysis::course::Course;
use crate::analysis::glance::{attackers, reach, worth};

/// What is won must still be there at every rest within so many plies.
const PLIES_TO_LAST: usize = 8;
/// The longest lines that are believed: for one pawn, and for more.
const LONGEST_FOR_A_PAWN: usize = 7;
const LONGEST: usize = 12;
/// After a piece, what else is picked up is beside the point.
const ENOUGH: i32 = 3;
const CORNERS: [Square; 4] = [Square::A1, Square::H1, Square::A8, Square::H8];

#[derive(Clone, Copy)]
pub(super) struct Haul {
    /// Up to the last capture of the exchange.
    pub plies: usize,
    /// What stays won in the line.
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

    /// A knight that went into a corner for the haul, and has no safe way out. It can be fetched at leisure, so a
    /// line may put that off for longer than it is believed.
    pub(super) fn cornered_knight(self, course: &Course, winner: Color) -> Option<Square> {
        let end = &course.positions[self.plies];
        let arrivals = end.pieces(winner, Role::Knight) & !course.start().pieces(winner, Role::Knight);
        let is_barred = |exit| {
            let guards = attackers(end, exit, !winner);
            // The knight itself is one of those that reach the square.
            let is_supported = attackers(end, exit, winner).several();
            (guards & end.by_role(Role::Pawn)).any() || (guards.any() && !is_supported)
        };
        let is_cornered = |&corner: &Square| reach(end, corner).into_iter().all(is_barred);
        CORNERS.into_iter().filter(|&corner| arrivals.contains(corner)).find(is_cornered)
    }

    /// What stays won even if a cornered knight is lost.
    pub(super) fn sure_gain(self, course: &Course, winner: Color) -> i32 {
        match self.cornered_knight(course, winner) {
            Some(_) => self.gain.min(course.gain_of(winner, self.plies) - worth(Role::Knight)),
            None => self.gain,
        }
    }
}

/// The least that a side has gained at any rest from so many plies on, unless the line never rests there.
pub(super) fn lasting(course: &Course, side: Color, plies: usize) -> Option<i32> {
    let first = course.rests().find(|&rest| rest >= plies)?;
    let rests = course.rests().filter(|rest| (first..=first + PLIES_TO_LAST).contains(rest));
    rests.map(|rest| course.gain_of(side, rest)).min()
}
