//! Why a move is bad. The best line and the line of the move played are compared where they come to rest, and only
//! what can account for the loss is kept. Mates and material are checked by further searches.

mod comparison;
mod ending;
mod features;
mod haul;
mod initiative;
mod king;
mod material;
mod means;
mod outright;
mod position;
mod reason;

use std::cmp::Reverse;

use tabiya_rules::{Claim, Ending, Game};

use super::course::Course;
use super::probe::{Probe, Stopped};
use crate::search::Line;
use comparison::{Comparison, Finding};
pub use reason::{Fact, Means, Reason, ReasonKind};

/// How much of a line is read for all but mates, draws and material. Further on, a search's line is a guess.
pub(super) const LINE_PLIES: usize = 8;
/// The reasons together must weigh this percentage of the cost.
const LEAST_ACCOUNTED: i32 = 33;
/// Reasons that weigh this percentage of it need no other.
const FULLY_ACCOUNTED: i32 = 75;

/// A move to explain. Both lines begin in the game's position, and are scored for the mover.
pub(super) struct Case<'a> {
    pub game: &'a Game,
    pub best: &'a Line,
    pub played: &'a Line,
    /// The rule by which the best line draws.
    pub missed_draw: Option<Ending>,
    /// The rule by which the line played draws.
    pub allowed_draw: Option<Ending>,
    /// The grounds on which the mover should have claimed a draw.
    pub missed_claim: Option<Claim>,
    /// Whether a mate in the best line would be one that the move lets go.
    pub misses_mate: bool,
}

/// The reasons, the weightiest first.
pub(super) fn find(probe: &mut Probe, case: &Case) -> Result<Vec<Reason>, Stopped> {
    let start = case.game.position();
    let played = Course::new(start, &case.played.moves);
    let best = Course::new(start, &case.best.moves);
    let allowed = Comparison {
        shown: &played,
        other: &best,
        victim: start.side_to_move(),
        score: case.played.score,
        other_score: case.best.score,
    };
    let missed = allowed.reversed();

    let mut findings = outright::find(case, &allowed);
    let is_settled = |side: &Comparison| findings.iter().any(|found| found.reason.missed == side.is_missed());
    let open: Vec<_> = [allowed, missed].into_iter().filter(|side| !is_settled(side)).collect();
    let is_outright = !findings.is_empty();
    for side in &open {
        findings.extend(material::find(probe, case.game, side)?);
    }
    if !is_outright {
        findings.extend(ending::by_tables(case, &allowed));
        findings.extend(positional(&allowed));
    }
    Ok(weightiest(findings, allowed.cost()))
}

/// What the first plies of the two lines show.
fn positional(allowed: &Comparison) -> Vec<Finding> {
    // The refutation is quoted to as many plies as the best line, and the move itself comes before it.
    let shown = allowed.shown.branch(allowed.shown.plies().min(LINE_PLIES + 1), &[]);
    let other = allowed.other.branch(allowed.other.plies().min(LINE_PLIES), &[]);
    let allowed = Comparison { shown: &shown, other: &other, ..*allowed };
    // Where one line ends with more material, that is a likelier cause than any feature, even if it is not forced.
    let balance = |course: &Course| course.gain(course.rests().last().unwrap_or(course.plies()));
    let has_lost_material = balance(&shown) < balance(&other);
    let mut findings = Vec::new();
    for side in [allowed, allowed.reversed()] {
        findings.extend(ending::find(&side));
        findings.extend(king::find(&side));
        findings.extend(
            position::find(&side)
                .into_iter()
                .filter(|found| !has_lost_material || found.reason.fact == Fact::AdvancedPassedPawn),
        );
        findings.extend(initiative::find(&side));
    }
    findings
}

fn weightiest(mut findings: Vec<Finding>, cost: i32) -> Vec<Reason> {
    // What is won or lost outright is told before what may be.
    findings.sort_by_key(|finding| {
        Reverse((
            is_tangible(&finding.reason) && accounts(finding.weight, LEAST_ACCOUNTED, cost),
            finding.weight,
        ))
    });
    let mut findings = findings.into_iter();
    // A pawn that goes by the way is not why a game is lost.
    let is_beside_the_point =
        |finding: &Finding| is_tangible(&finding.reason) && !accounts(finding.weight, LEAST_ACCOUNTED, cost);
    let Some(first) = findings.find(|finding| !is_beside_the_point(finding)) else { return Vec::new() };
    let second = findings.find(|second| adds_to(&first, second, cost));
    let mut kept: Vec<_> = [first].into_iter().chain(second).collect();
    if !accounts(kept.iter().map(|finding| finding.weight).sum(), LEAST_ACCOUNTED, cost) {
        return Vec::new();
    }
    // What a move throws away comes before the mate that it overlooks.
    kept.sort_by_key(|finding| finding.reason.missed && finding.reason.kind() == ReasonKind::Mate);
    kept.into_iter().map(|finding| finding.reason).collect()
}

/// Whether a second reason is worth its sentence.
fn adds_to(first: &Finding, second: &Finding, cost: i32) -> bool {
    let is_needed =
        !accounts(first.weight, FULLY_ACCOUNTED, cost) && accounts(2 * second.weight, LEAST_ACCOUNTED, cost);
    match second.reason.kind() {
        ReasonKind::Mate | ReasonKind::DrawRule => true,
        ReasonKind::Material => second.reason.gain() >= Some(2) || (is_needed && !is_tangible(&first.reason)),
        kind if kind == first.reason.kind() => false,
        // Material that falls late, to an attack, is only its outcome.
        ReasonKind::KingAttack
            if first.reason.missed == second.reason.missed && is_tangible(&first.reason) =>
        {
            first.reason.line.len() > LINE_PLIES && first.reason.line.starts_with(&second.reason.line)
        }
        ReasonKind::KingAttack | ReasonKind::Ending => is_needed,
        _ => is_needed && !is_tangible(&first.reason) && !second.reason.missed,
    }
}

fn is_tangible(reason: &Reason) -> bool {
    matches!(reason.kind(), ReasonKind::Mate | ReasonKind::Material | ReasonKind::DrawRule)
}

fn accounts(weight: i32, percentage: i32, cost: i32) -> bool {
    100 * weight >= percentage * cost
}
