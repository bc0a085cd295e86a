//! Threats. A victim who can parry one loses nothing that can be counted, but has to give way.

use tabiya_rules::{Color, Game};

use super::comparison::{Comparison, Finding, centipawns};
use super::haul::Haul;
use super::reason::Fact;
use crate::analysis::course::Course;
use crate::analysis::probe::{Probe, Stopped};

const EFFORT: f64 = 0.25;
/// A pass must cost the victim so much more than the best answer does.
const LEAST_URGENCY: i32 = 100;
/// A longer threat is not one that a player could be shown.
const LONGEST_PLIES: usize = 5;
/// The centipawns that a threat can account for.
const WEIGHT: i32 = 107;
const WEIGHT_FOR_A_PAWN: i32 = 77;

/// The threat of the opponent's first quiet move, if the other line lacks that move.
pub(super) fn find(probe: &mut Probe, comparison: &Comparison) -> Result<Option<Finding>, Stopped> {
    let Comparison { shown, other, victim, .. } = *comparison;
    let Some(ply) = first_quiet_move(shown, !victim) else { return Ok(None) };
    let mv = shown.moves[ply];
    let is_in_other_line = other.turns(!victim).take(2).any(|turn| other.moves[turn] == mv);
    // The best move is praised only for a threat of its own.
    if comparison.is_missed() && (ply > 0 || is_in_other_line) {
        return Ok(None);
    }
    let Some(passed) = shown.positions[ply + 1].pass() else { return Ok(None) };
    let Some(line) = probe.best(&Game::new(passed.clone()), EFFORT)? else { return Ok(None) };
    let threat = Course::new(&passed, &line.moves);
    let Some(haul) = Haul::of(&threat, !victim, |_| 0) else { return Ok(None) };

    let first = threat.moves[0];
    let is_urgent = centipawns(line.score) >= LEAST_URGENCY - centipawns(comparison.score);
    let is_new = !shown.positions[ply].is_legal(first) || first.from() == mv.to() || !threat.is_capture(0);
    // The same move may come in the other line too, but not against the piece that has just gone into its way.
    let is_anyway = is_in_other_line && first.to() != shown.moves[0].to();
    // To attack a piece that steps aside is no more than a chase.
    let steps_aside = shown.moves.get(ply + 1).is_some_and(|answer| answer.from() == first.to());
    // The best move is not praised for a threat to a mere pawn.
    let is_its_point = !comparison.is_missed() || haul.gain > 1;
    let weight = if haul.gain == 1 { WEIGHT_FOR_A_PAWN } else { WEIGHT };
    let fact = Fact::Threat { moves: threat.moves[..haul.plies].to_vec(), gain: haul.gain };
    let holds =
        is_urgent && is_new && is_its_point && !is_anyway && !steps_aside && haul.plies <= LONGEST_PLIES;
    Ok(holds.then(|| comparison.finding(fact, ply + 1, [mv.to()], weight)))
}

/// A side's first move, or its second after a check or a trade, if that neither checks nor takes.
fn first_quiet_move(course: &Course, side: Color) -> Option<usize> {
    course.turns(side).take(2).find(|&ply| !course.gives_check(ply) && !course.is_capture(ply))
}
