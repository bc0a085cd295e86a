//! Tabiya's games against itself, on tiny searches.

use std::ops::RangeInclusive;

use anyhow::Result;
use fastrand::Rng;
use tabiya::training::{Findings, Student};
use tabiya_rules::{Game, Position};

use crate::label::is_over;

const NODES: RangeInclusive<u64> = 60..=180;
/// Tabiya's scores, in the search's units.
const DECIDED: RangeInclusive<i32> = 250..=900;
/// A game that is decided or repeats takes back some plies and tries again, or few would reach a level ending.
const TAKEBACKS: u32 = 6;
const TAKEBACK_PLIES: RangeInclusive<usize> = 6..=16;
const MAX_TURNS: u32 = 200;

pub fn student() -> Result<Student> {
    Student::new().map_err(anyhow::Error::msg)
}

/// Plays a game, and shows each search to `watch`.
pub fn play(
    start: Position,
    student: &mut Student,
    rng: &mut Rng,
    mut watch: impl FnMut(&Game, &Findings),
) -> Result<()> {
    let mut game = Game::new(start);
    let decided = rng.i32(DECIDED);
    let mut takebacks = 0;
    for _ in 0..MAX_TURNS {
        if is_over(game.position()) {
            break;
        }
        let findings = student.search(&game, rng.u64(NODES));
        watch(&game, &findings);
        // Only the first move is played. The later ones of so short a search trade far more than real games do.
        let Some(&best) = findings.line.first() else { break };
        if findings.score.abs() <= decided && game.occurrences() == 1 {
            game.play_on(best)?;
        } else if takebacks < TAKEBACKS && (0..rng.usize(TAKEBACK_PLIES)).all(|_| game.undo().is_some()) {
            takebacks += 1;
        } else {
            break;
        }
    }
    Ok(())
}
