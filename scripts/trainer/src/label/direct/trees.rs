//! Tabiya's games on tiny searches. The positions in its trees are those that the network will meet, and its own
//! errors lead the search to them.

use std::{collections::HashSet, ops::RangeInclusive};

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::{Findings, Student};
use tabiya_rules::{Game, Position};

use crate::data::{Sample, is_quiet};
use crate::knob;
use crate::label::{is_over, openings};

const NODES: RangeInclusive<u64> = 150..=450;
/// How far the game follows the best line of a search.
const PLIES: RangeInclusive<usize> = 1..=3;
/// Neighbours in a tree are much alike, so at most one in so many is kept.
const THINNING: f32 = 2.0;
/// Tabiya's scores, in the search's units.
const DECIDED: RangeInclusive<i32> = 200..=700;
/// A position with this score is half as likely to be kept as a level one.
const LOPSIDED: f32 = 500.0;
/// A decided game takes back some plies and tries again, or few games would reach a level ending.
const TAKEBACKS: u32 = 3;
const TAKEBACK_PLIES: RangeInclusive<usize> = 6..=16;
const MAX_TURNS: u32 = 140;
/// Of the positions with a capture pending, one in so many counts.
const UNSETTLED_SHARE: u32 = 3;

/// Plays a game, and adds positions from its trees to `samples`, without their scores.
pub fn play(student: &mut Student, rng: &mut Rng, samples: &mut Vec<Sample>) -> Result<()> {
    let (mut seen, mut chooser) = (HashSet::new(), rng.fork());
    self_play(student, rng, |_, findings| harvest(findings, &mut seen, &mut chooser, samples))
}

/// Plays a game, and shows each search to `watch`.
pub fn self_play(student: &mut Student, rng: &mut Rng, mut watch: impl FnMut(&Game, &Findings)) -> Result<()> {
    let mut game = Game::new(openings::random_opening(rng));
    let decided = rng.i32(DECIDED);
    let mut takebacks = 0;
    for _ in 0..MAX_TURNS {
        if is_over(game.position()) || game.occurrences() > 1 {
            break;
        }
        let findings = student.search(&game, rng.u64(NODES));
        watch(&game, &findings);
        if findings.score.abs() <= decided {
            findings.line.into_iter().take(rng.usize(PLIES)).try_for_each(|mv| game.play_on(mv))?;
        } else if takebacks < TAKEBACKS && (0..rng.usize(TAKEBACK_PLIES)).all(|_| game.undo().is_some()) {
            takebacks += 1;
        } else {
            break;
        }
    }
    Ok(())
}

pub fn harvest(findings: &Findings, seen: &mut HashSet<u64>, rng: &mut Rng, samples: &mut Vec<Sample>) {
    let mut is_kept = |position: &Position, score: i32| {
        let odds = knob!("THIN", THINNING) * (1.0 + (score as f32 / LOPSIDED).powi(2));
        rng.f32() * odds < 1.0
            && (rng.u32(0..UNSETTLED_SHARE) == 0 || is_quiet(position))
            && !position.in_check()
            && seen.insert(position.key())
    };
    let kept = findings.evaluated.iter().filter(|(position, score)| is_kept(position, *score));
    samples.extend(kept.map(|(position, _)| Sample::new(position, 0)));
}
