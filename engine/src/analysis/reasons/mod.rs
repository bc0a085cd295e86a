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
mod threat;
mod trades;

use std::cmp::Reverse;

use tabiya_rules::{Claim, Ending, Game};

use super::course::Course;
use super::probe::{Probe, Stopped, continued};
use crate::search::Line;
use comparison::{Comparison, Finding, centipawns};
pub use reason::{Fact, Means, Reason, ReasonKind};

/// How much of a line is read for all but mates, draws and material. Further on, a search's line is a guess.
pub(super) const LINE_PLIES: usize = 8;
/// Beyond that, a line is played on by so many searches, and each but the last is followed for so many plies.
const SEQUELS: usize = 2;
const PLIES_OF_A_SEQUEL: usize = 4;
const SEQUEL_EFFORT: f64 = 0.4;
/// Where a move costs so much and nothing is found, deeper lines are tried before the reason is said to lie deeper.
const SERIOUS_COST: i32 = 100;
const SECOND_LOOK_EFFORT: f64 = 3.0;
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
    let reasons = compare(probe, case)?;
    if !reasons.is_empty() || centipawns(case.best.score) - centipawns(case.played.score) < SERIOUS_COST {
        return Ok(reasons);
    }
    let best = deepened(probe, case.game, case.best, case.missed_draw)?;
    let played = deepened(probe, case.game, case.played, case.allowed_draw)?;
    compare(probe, &Case { best: &best, played: &played, ..*case })
}

/// A deeper search's way on from the line's first move. The score stays, since the mark rests on it.
fn deepened(probe: &mut Probe, game: &Game, line: &Line, draw: Option<Ending>) -> Result<Line, Stopped> {
    if is_final(line, draw) {
        return Ok(line.clone());
    }
    let first = &line.moves[..line.moves.len().min(1)];
    let sequel = probe.best(&continued(game, first), SECOND_LOOK_EFFORT)?;
    let moves = [first, &sequel.map(|sequel| sequel.moves).unwrap_or_default()].concat();
    Ok(Line { moves, ..line.clone() })
}

/// A line that shows a mate or a draw must stay as it is.
fn is_final(line: &Line, draw: Option<Ending>) -> bool {
    line.score.is_decisive() || draw.is_some()
}

fn compare(probe: &mut Probe, case: &Case) -> Result<Vec<Reason>, Stopped> {
    let start = case.game.position();
    let played = played_out(probe, case.game, case.played, case.allowed_draw)?;
    let best = played_out(probe, case.game, case.best, case.missed_draw)?;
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
        let (finding, mended) = material::find(probe, case.game, side)?;
        // A victim who can keep the material may do so only by letting the king be hunted.
        let instead = || king::find(&Comparison { shown: &mended?.beginning(LINE_PLIES + 1), ..*side });
        findings.extend(finding.or_else(instead));
    }
    if !is_outright {
        findings.extend(ending::by_tables(case, &allowed));
        findings.extend(positional(&allowed));
        if !findings.iter().any(|finding| is_tangible(&finding.reason)) {
            for side in [allowed, missed] {
                findings.extend(threat::find(probe, &side)?);
            }
        }
    }
    Ok(weightiest(findings, allowed.cost()))
}

/// The line, with fresh searches in place of its tail, which is a guess and may stop in the middle of an exchange.
fn played_out(probe: &mut Probe, game: &Game, line: &Line, draw: Option<Ending>) -> Result<Course, Stopped> {
    let mut course = Course::new(game.position(), &line.moves);
    if is_final(line, draw) {
        return Ok(course);
    }
    let mut trusted = course.plies().min(LINE_PLIES + 1);
    for _ in 0..SEQUELS {
        let Some(sequel) = probe.best(&continued(game, &course.moves[..trusted]), SEQUEL_EFFORT)? else {
            break;
        };
        course = course.branch(trusted, &sequel.moves);
        trusted = course.plies().min(trusted + PLIES_OF_A_SEQUEL);
    }
    Ok(course)
}

/// What the first plies of the two lines show.
fn positional(allowed: &Comparison) -> Vec<Finding> {
    // The refutation is quoted to as many plies as the best line, and the move itself comes before it.
    let shown = allowed.shown.beginning(LINE_PLIES + 1);
    let other = allowed.other.beginning(LINE_PLIES);
    let allowed = Comparison { shown: &shown, other: &other, ..*allowed };
    // Where one line ends with more material, that is a likelier cause than any feature, even if it is not forced.
    let balance = |course: &Course| course.gain(course.rests().last().unwrap_or(course.plies()));
    let has_lost_material = balance(&shown) < balance(&other);
    let can_be_the_cause =
        |found: &Finding| !has_lost_material || found.reason.fact == Fact::AdvancedPassedPawn;
    let mut findings = Vec::new();
    for side in [allowed, allowed.reversed()] {
        findings.extend(ending::find(&side));
        findings.extend(king::find(&side));
        findings.extend(position::find(&side).into_iter().filter(can_be_the_cause));
        findings.extend(
            initiative::find(&side).filter(|found| found.reason.fact != Fact::LostTime || !has_lost_material),
        );
        findings.extend(trades::find(&side).filter(can_be_the_cause));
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
            first.reason.line.len() >= LINE_PLIES && first.reason.line.starts_with(&second.reason.line)
        }
        // A missed chance does not say what is wrong with the move itself.
        ReasonKind::KingAttack if first.reason.missed && !second.reason.missed => {
            is_needed || accounts(second.weight, LEAST_ACCOUNTED, cost)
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
