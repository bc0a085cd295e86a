//! Lines that end the game: in mate, or by a rule that draws.

use tabiya_rules::{Claim, Ending, Game};

use super::Case;
use super::comparison::{Comparison, Finding};
use super::reason::{Fact, Reason};
use crate::analysis::motifs::Combination;

/// More than any cost.
const DECISIVE: i32 = 10_000;
/// A line that shuffles for longer before it repeats is level for other reasons.
const LONGEST_REPETITION: usize = 7;
const LONGEST_DRAW: usize = 15;

pub(super) fn find(case: &Case, allowed: &Comparison) -> Vec<Finding> {
    let missed = allowed.reversed();
    let mut findings = Vec::new();
    findings.extend(mate(allowed));
    findings.extend(case.allowed_draw.and_then(|rule| draw(allowed, rule)));
    if case.misses_mate {
        findings.extend(mate(&missed));
    }
    findings.extend(match case.missed_claim {
        Some(claim) => Some(unclaimed(case.game, claim)),
        None => case.missed_draw.and_then(|rule| draw(&missed, rule)),
    });
    findings
}

fn mate(comparison: &Comparison) -> Option<Finding> {
    let course = comparison.shown;
    // A line that has been played on may end in a mate that is not forced.
    if !comparison.score.is_loss()
        || !course.end().is_checkmate()
        || course.end().side_to_move() != comparison.victim
    {
        return None;
    }
    let first = usize::from(!comparison.is_missed());
    let combination = Combination::of(&course.positions[first], &course.moves[first..]);
    let fact = Fact::Mate {
        moves: course.turns(!comparison.victim).count() as i32,
        pattern: combination.motifs().into_iter().find(|motif| motif.is_mate()),
    };
    Some(comparison.finding(fact, course.plies(), [course.end().king(comparison.victim)], DECISIVE))
}

fn draw(comparison: &Comparison, rule: Ending) -> Option<Finding> {
    let course = comparison.shown;
    let is_repetition =
        matches!(rule, Ending::FivefoldRepetition | Ending::Claimed(Claim::ThreefoldRepetition));
    let last_turns: Vec<_> =
        course.turns(!comparison.victim).filter(|ply| ply + 4 >= course.plies()).collect();
    let is_perpetual =
        is_repetition && last_turns.len() == 2 && last_turns.iter().all(|&ply| course.gives_check(ply));
    let longest = if is_repetition && !is_perpetual { LONGEST_REPETITION } else { LONGEST_DRAW };
    let king = (is_perpetual || rule == Ending::Stalemate).then(|| {
        course.end().king(if is_perpetual { comparison.victim } else { course.end().side_to_move() })
    });
    (course.plies() <= longest && comparison.cost() > 0)
        .then(|| comparison.finding(Fact::Draw { rule, is_perpetual }, course.plies(), king, DECISIVE))
}

fn unclaimed(game: &Game, claim: Claim) -> Finding {
    let named = game.claim_by_naming().filter(|_| game.claims().is_empty());
    let line = named.map(|(mv, _)| mv).into_iter().collect();
    let reason = Reason { fact: Fact::UnclaimedDraw(claim), missed: true, squares: Vec::new(), line };
    Finding { reason, weight: DECISIVE }
}
