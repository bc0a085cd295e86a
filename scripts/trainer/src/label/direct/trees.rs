//! One game of Tabiya's on tiny searches. The samples come from its trees, so they are the positions that
//! the network will meet, and its own errors lead the search to them.

use std::{collections::HashSet, ops::RangeInclusive};

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::Student;
use tabiya_rules::{Game, Position};

use super::Teacher;
use crate::data::{MAX_CENTIPAWNS, Sample, is_quiet};
use crate::label::is_over;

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

pub fn play(
    start: Position,
    student: &mut Student,
    teacher: Teacher,
    rng: &mut Rng,
    samples: &mut Vec<Sample>,
) -> Result<()> {
    let (mut game, mut labelled) = (Game::new(start), HashSet::new());
    let (decided, mut takebacks) = (rng.i32(DECIDED), 0);
    for _ in 0..MAX_TURNS {
        if is_over(game.position()) || game.occurrences() > 1 {
            break;
        }
        let findings = student.search(&game, rng.u64(NODES));
        for (position, score) in &findings.evaluated {
            let odds = THINNING * (1.0 + (*score as f32 / LOPSIDED).powi(2));
            let is_kept = rng.f32() * odds < 1.0
                && (rng.u32(0..UNSETTLED_SHARE) == 0 || is_quiet(position))
                && !position.in_check()
                && labelled.insert(position.key());
            if is_kept {
                let centipawns = teacher(position).clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS);
                samples.push(Sample::new(position, centipawns as i16));
            }
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_label_is_the_teachers_for_a_position_met_once() {
        // Some games are decided at once. The longest has far fewer plies than this, so the rest come from the trees.
        assert!((1..=6).map(play_and_check).max() > Some(1000));
    }

    fn play_and_check(seed: u64) -> usize {
        let (mut asked, mut samples) = (Vec::new(), Vec::new());
        let mut teacher = |position: &Position| {
            asked.push(position.clone());
            position.occupied().count() as i32
        };
        let mut student = Student::new().unwrap();
        play(Position::start(), &mut student, &mut teacher, &mut Rng::with_seed(seed), &mut samples).unwrap();
        assert_eq!(asked.iter().map(Position::key).collect::<HashSet<_>>().len(), samples.len());
        for (position, sample) in asked.iter().zip(samples) {
            assert!(!position.in_check());
            assert_eq!(i32::from(sample.centipawns), position.occupied().count() as i32);
        }
        asked.len()
    }
}
