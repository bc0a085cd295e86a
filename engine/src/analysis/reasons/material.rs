//! Material is claimed only if its loss is forced, it stays lost, and the score bears it out.

use tabiya_rules::{Game, Square};

use super::comparison::{Comparison, Finding, centipawns};
use super::ending;
use super::haul::{Haul, lasting};
use super::means;
use super::reason::{Fact, Means};
use crate::analysis::course::Course;
use crate::analysis::probe::{Probe, Stopped, continued};

/// The centipawns that each pawn's worth can account for. An ending may hang on one.
const WEIGHT: i32 = 160;
const WEIGHT_IN_ENDINGS: i32 = 240;
/// A move that costs less for each pawn's worth, of the first three, has got something in return.
const LEAST_COST: i32 = 50;
/// With a score this high, the victim is giving material away on purpose.
const STILL_WINNING: i32 = 500;
/// A defence that keeps more material is a way out if its score is no more than this below the line's.
const WAY_OUT_MARGIN: i32 = 70;
/// A line whose end is so much better for the victim than its score says was not played well.
const MISPLAYED_MARGIN: i32 = 200;
/// How often a line is mended before the claim is dropped.
const ROUNDS: usize = 4;
const TURNS_TO_ESCAPE: usize = 3;
/// After the haul, each side in turn tries so many moves. Those within the margin of its best might well be played.
const SEQUELS: usize = 3;
const SEQUEL_MARGIN: i32 = 25;
const SEQUEL_EFFORT: f64 = 1.0;
const WAY_OUT_EFFORT: f64 = 0.3;

/// The finding or, if the victim turns out to have better than the line shown, the line with that.
pub(super) fn find(
    probe: &mut Probe,
    game: &Game,
    comparison: &Comparison,
) -> Result<(Option<Finding>, Option<Course>), Stopped> {
    let mut better = None;
    for _ in 0..ROUNDS {
        let mended = Comparison { shown: better.as_ref().unwrap_or(comparison.shown), ..*comparison };
        let Some(haul) = Haul::of(mended.shown, !comparison.victim, |plies| anyway(comparison, plies)) else {
            break;
        };
        let Some(weight) = weigh(&mended, haul) else { break };
        match check(probe, game, &mended, haul)? {
            Check::Holds => return Ok((Some(describe(probe, game, &mended, haul, weight)?), None)),
            Check::Mended(course) => better = Some(course),
            Check::Fails => break,
        }
    }
    Ok((None, better))
}

/// What the winner gains in the other line, in so many plies.
fn anyway(comparison: &Comparison, plies: usize) -> i32 {
    let other = comparison.other;
    match lasting(other, !comparison.victim, plies.min(other.plies())) {
        _ if comparison.other_score.moves_to_mate().is_some() => 0,
        Some(gain) => gain,
        None => other.gain_of(!comparison.victim, other.rests().last().unwrap_or(other.plies())),
    }
}

/// The centipawns that the haul stands for, if the other line avoids it and the scores agree.
fn weigh(comparison: &Comparison, haul: Haul) -> Option<i32> {
    let is_other_a_mate = comparison.other_score.moves_to_mate().is_some();
    let gain = haul.sure_gain(comparison.shown, !comparison.victim);
    let swing = gain - anyway(comparison, haul.plies);
    let share = gain.min(swing);
    let is_borne_out =
        comparison.cost() >= LEAST_COST * swing.min(3) && centipawns(comparison.score) < STILL_WINNING;
    // Beside a mate, only a piece is worth a word.
    let is_notable = share >= if is_other_a_mate { 3 } else { 1 } && 3 * share >= swing;
    let weight = if ending::is_ending(comparison.start()) { WEIGHT_IN_ENDINGS } else { WEIGHT };
    let is_taken_anyway = haul.plies <= 2 && takes_the_same(comparison);
    (is_notable && is_borne_out && !is_taken_anyway).then_some(swing.min(share + 1) * weight)
}

/// To take the same piece in another way is not to overlook it.
fn takes_the_same(comparison: &Comparison) -> bool {
    let Comparison { shown, other, .. } = *comparison;
    comparison.is_missed() && other.is_capture(0) && other.moves[0].to() == shown.moves[0].to()
}

enum Check {
    Holds,
    /// The victim has better, and this is the line with it.
    Mended(Course),
    Fails,
}

fn check(probe: &mut Probe, game: &Game, comparison: &Comparison, haul: Haul) -> Result<Check, Stopped> {
    match play_on(probe, game, comparison, haul)? {
        Check::Holds => Ok(way_out(probe, game, comparison, haul)?.map_or(Check::Holds, Check::Mended)),
        other => Ok(other),
    }
}

/// The end of a search's line is its weakest part, so the position after the haul is searched afresh, and the next.
fn play_on(probe: &mut Probe, game: &Game, comparison: &Comparison, haul: Haul) -> Result<Check, Stopped> {
    let mut course = comparison.shown.beginning(haul.plies);
    for plies in [haul.plies, haul.plies + 1] {
        let end = continued(game, &course.moves[..plies]);
        let sequels = probe.lines(&end, SEQUEL_EFFORT, SEQUELS, |_| true)?;
        let Some(best) = sequels.first() else {
            return Ok(if plies == haul.plies { Check::Fails } else { Check::Holds });
        };
        let score = if end.position().side_to_move() == comparison.victim { best.score } else { -best.score };
        if centipawns(score) > centipawns(comparison.score) + MISPLAYED_MARGIN {
            return Ok(Check::Fails);
        }
        let likely = sequels
            .iter()
            .filter(|sequel| centipawns(sequel.score) + SEQUEL_MARGIN >= centipawns(best.score));
        let gives_back = |longer: &Course| {
            lasting(longer, !comparison.victim, haul.plies).is_some_and(|gain| gain < haul.gain)
        };
        if let Some(longer) = likely.map(|sequel| course.branch(plies, &sequel.moves)).find(gives_back) {
            return Ok(Check::Mended(longer));
        }
        course = course.branch(plies, &best.moves);
    }
    Ok(Check::Holds)
}

/// A line in which the victim loses less, at no great price in other coin.
fn way_out(
    probe: &mut Probe,
    game: &Game,
    comparison: &Comparison,
    haul: Haul,
) -> Result<Option<Course>, Stopped> {
    let course = comparison.shown;
    let has_choice = |&ply: &usize| ply > 0 && ply + 1 < haul.plies && !course.takes_back(ply);
    for ply in course.turns(comparison.victim).filter(has_choice).take(TURNS_TO_ESCAPE) {
        let before = continued(game, &course.moves[..ply]);
        let Some(defence) = probe.best_except(&before, WAY_OUT_EFFORT, course.moves[ply])? else { continue };
        let other = course.branch(ply, &defence.moves);
        let is_as_good = !defence.score.is_loss()
            && defence.score.centipawns()
                >= comparison.score.centipawns().map(|score| score - WAY_OUT_MARGIN);
        let losses = other
            .rests()
            .filter(|&rest| rest >= haul.plies)
            .map(|rest| other.gain_of(!comparison.victim, rest));
        if is_as_good && losses.max().is_some_and(|loss| loss < haul.gain) {
            return Ok(Some(other));
        }
    }
    Ok(None)
}

fn describe(
    probe: &mut Probe,
    game: &Game,
    comparison: &Comparison,
    haul: Haul,
    weight: i32,
) -> Result<Finding, Stopped> {
    let course = comparison.shown;
    let winner = !comparison.victim;
    let wins_as_much =
        |threat: &Course| Haul::of(threat, winner, |_| 0).is_some_and(|won| 2 * won.gain > haul.gain);
    let threat = means::threat(probe, game, comparison)?.zip(game.position().pass());
    let fact = Fact::Material {
        gain: haul.sure_gain(course, winner),
        cornered_knight: haul.cornered_knight(course, winner),
        anyway: anyway(comparison, haul.plies).max(0),
        means: means::find(course, winner, haul.plies)
            .filter(|means| matches!(means, Means::Tactic(_)) || !takes_the_same(comparison)),
        was_threatened: threat.is_some_and(|(line, passed)| wins_as_much(&Course::new(&passed, &line.moves))),
    };
    let mut squares: Vec<Square> = Vec::new();
    for ply in course.turns(winner).filter(|&ply| ply < haul.plies && course.changes_material(ply)) {
        let square = course.moves[ply].capture_square();
        if !squares.contains(&square) {
            squares.push(square);
        }
    }
    Ok(comparison.finding(fact, haul.plies, squares, weight))
}
