//! How material is won, and whether that was threatened before.

use tabiya_rules::{Color, Game, Role, Square};

use super::comparison::{Comparison, centipawns};
use super::reason::Means;
use crate::analysis::course::Course;
use crate::analysis::glance::{attackers, is_protected, reach, role_at, worth, worth_at};
use crate::analysis::motifs::{Combination, Motif, Tactic};
use crate::analysis::probe::{Probe, Stopped};
use crate::search::Line;

const THREAT_EFFORT: f64 = 0.2;
/// A move that would have achieved so much less before was not the same threat.
const THREAT_MARGIN: i32 = 120;
/// A discovery, the reply, the capture and its answer.
const PLIES_TO_CASH_IN: usize = 4;

/// The line that the refutation's first move would have had if the mover had passed, if it was about as strong.
pub(super) fn threat(
    probe: &mut Probe,
    game: &Game,
    comparison: &Comparison,
) -> Result<Option<Line>, Stopped> {
    let (&[played, reply, ..], Some(passed)) = (&comparison.shown.moves[..], game.position().pass()) else {
        return Ok(None);
    };
    // What takes the piece that has just moved, or finds its target gone, is a new move.
    if comparison.is_missed() || [played.from(), played.to()].contains(&reply.to()) {
        return Ok(None);
    }
    let line = probe.lines(&Game::new(passed), THREAT_EFFORT, 1, |mv| mv == reply)?.pop();
    Ok(line.filter(|line| centipawns(line.score) + THREAT_MARGIN >= -centipawns(comparison.score)))
}

/// What wins the material in the first plies of a line.
pub(super) fn find(line: &Course, winner: Color, plies: usize) -> Option<Means> {
    let first = line.turns(winner).next()?;
    let course = Course::new(&line.positions[first], &line.moves[first..plies]);
    let by_tactic = || {
        let tactics = Combination::of(course.start(), &line.moves[first..]).tactics;
        tactics.into_iter().find(|tactic| bears_fruit(&course, tactic)).map(Means::Tactic)
    };
    let by_capture = || plain_capture(line, first, line.gain_of(winner, plies));
    // A tactic that only follows the first capture is not what won the material.
    by_capture().or_else(by_tactic)
}

/// The winner's first move, if it is a capture that wins about all of the gain on its own square.
fn plain_capture(line: &Course, first: usize, gain: i32) -> Option<Means> {
    let position = &line.positions[first];
    let winner = position.side_to_move();
    let mv = line.moves[first];
    let role = position.captured_by(mv)?;
    let square = mv.capture_square();
    let exchange = (first + 1..).find(|&ply| !line.takes_back(ply))?;
    if line.gain_of(winner, exchange) < if gain > 3 { gain - 1 } else { gain } {
        return None;
    }
    let count = |side| attackers(position, square, side).count();
    if first > 0 && line.takes_back(first) {
        Some(Means::Recapture(role, square))
    } else if !is_protected(position, square) {
        Some(Means::Unprotected(role, square))
    } else if worth_at(position, mv.from()) < worth(role) {
        Some(Means::CheaperAttacker(role, square))
    } else {
        (count(winner) > count(!winner)).then_some(Means::Outnumbered(role, square))
    }
}

/// A line may hold a pin or a fork by the way. Only one from which the captures follow is named.
fn bears_fruit(course: &Course, tactic: &Tactic) -> bool {
    let Some(&mv) = course.moves.get(tactic.ply) else { return false };
    let captures = || course.turns(course.us).filter(|&ply| ply >= tactic.ply && course.is_capture(ply));
    let is_taken = |square: Square| captures().any(|ply| course.moves[ply].to() == square);
    let is_followed_up = captures().any(|ply| ply > tactic.ply);
    match tactic.motif {
        Motif::HangingPiece | Motif::Sacrifice => false,
        Motif::Fork => captures().any(|ply| {
            let capture = course.moves[ply];
            ply <= tactic.ply + 2
                && capture.from() == mv.to()
                && tactic.targets.iter().any(|&(_, square)| square == capture.to())
        }),
        Motif::Pin => tactic.targets.iter().any(|&(_, pinned)| {
            let after = &course.positions[tactic.ply + 1];
            let fails_to_guard = course.is_capture(tactic.ply) && reach(after, pinned).contains(mv.to());
            fails_to_guard || (is_taken(pinned) && role_at(after, pinned) != Some(Role::King))
        }),
        Motif::Promotion => true,
        Motif::DiscoveredAttack => course.gain((tactic.ply + PLIES_TO_CASH_IN).min(course.plies())) > 0,
        // A king that steps out of check and leaves a pawn behind has hardly been lured away.
        Motif::Deflection | Motif::Attraction => is_followed_up && course.gain(course.plies()) > 1,
        motif => !motif.is_mate() && is_followed_up,
    }
}
