//! Where the point of a combination lies.

use crate::analysis::course::Course;

/// A win of material that takes longer is no tactic.
const LONGEST_COMBINATION: usize = 7;
const LONGEST_MATE: usize = 11;
/// Material counts as won if it is still there so many plies later.
const PLIES_TO_SETTLE: usize = 4;
/// No later move of a line matters.
pub(super) const HORIZON: usize = LONGEST_MATE + PLIES_TO_SETTLE;

/// The plies until our mate or our win of material, with that material.
pub(super) fn find(course: &Course) -> Option<(usize, i32)> {
    let length = course.plies();
    if length % 2 == 1 && length <= LONGEST_MATE && course.end().is_checkmate() {
        return Some((length, course.gain(length)));
    }
    let turns =
        (1..=length.min(LONGEST_COMBINATION)).step_by(2).map(|plies| (plies, settled_gain(course, plies)));
    let most = turns.clone().map(|(_, gain)| gain).max()?;
    // What is picked up afterwards belongs to the same combination only if it is much more.
    turns.clone().find(|&(_, gain)| gain >= 1 && gain >= (most - 1).min(3))
}

/// The plies until the captures that follow so many are over.
pub(super) fn end_of_exchange(course: &Course, plies: usize) -> usize {
    (plies..)
        .find(|&ply| !course.is_capture(ply) || !(ply == plies || course.takes_back(ply)))
        .unwrap_or(plies)
}

/// What is left of the gain at the worst of our next turns, once we have taken back.
fn settled_gain(course: &Course, plies: usize) -> i32 {
    let after_turn = |turn: usize| {
        let can_answer = course.takes_back(turn + 1)
            || (turn > plies && course.is_capture(turn) && course.is_capture(turn + 1));
        course.gain((turn + if can_answer { 2 } else { 1 }).min(course.plies())).min(course.gain(turn))
    };
    (plies..=course.plies()).step_by(2).take(PLIES_TO_SETTLE / 2).map(after_turn).min().unwrap_or(0)
}
