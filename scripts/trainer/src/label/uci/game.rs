//! One labelling game.

use std::{collections::HashSet, ops::RangeInclusive};

use anyhow::Result;
use fastrand::Rng;
use tabiya_rules::{Game, Position};

use super::{Players, teacher::Line};
use crate::data::{MAX_CENTIPAWNS, Sample, is_quiet};
use crate::label::is_over;

const DECIDED_CP: i32 = 700;
const DECIDED_SEARCHES: u32 = 2;
const TEMPERATURES_CP: RangeInclusive<u32> = 4..=40;
/// Between two of the teacher's searches Tabiya plays on, at a fraction of the cost, so that the samples of
/// a game are less alike.
const STUDENT_SEARCHES: RangeInclusive<u32> = 2..=4;
const STUDENT_NODES: RangeInclusive<u64> = 40..=200;
/// How much of each of its best lines is played.
const STUDENT_PLIES: usize = 2;

pub fn play(start: Position, players: &mut Players, rng: &mut Rng, samples: &mut Vec<Sample>) -> Result<()> {
    let temperature = f64::from(rng.u32(TEMPERATURES_CP));
    let mut game = Game::new(start);
    let mut labelled = HashSet::new();
    let mut decided_searches = 0;
    while decided_searches < DECIDED_SEARCHES && !is_over(game.position()) {
        let position = game.position();
        let lines = players.teacher.score_lines(position)?;
        // The teacher's hash cuts some lines short, so not every leaf is quiet.
        for line in &lines {
            if line.centipawns.abs() <= MAX_CENTIPAWNS
                && is_quiet(&line.leaf)
                && labelled.insert(line.leaf.key())
            {
                let sign = if line.leaf.side_to_move() == position.side_to_move() { 1 } else { -1 };
                samples.push(Sample::new(&line.leaf, (sign * line.centipawns) as i16));
            }
        }
        let Some(line) = choose(&lines, temperature, rng) else { break };
        decided_searches = if line.centipawns.abs() > DECIDED_CP { decided_searches + 1 } else { 0 };
        game.play_on(line.first_move)?;
        for _ in 0..rng.u32(STUDENT_SEARCHES) {
            let line = players.student.search(&game, rng.u64(STUDENT_NODES)).line;
            line.into_iter().take(STUDENT_PLIES).try_for_each(|mv| game.play_on(mv))?;
        }
    }
    Ok(())
}

/// Samples a softmax over the scores, by adding Gumbel noise and taking the best.
fn choose<'a>(lines: &'a [Line], temperature: f64, rng: &mut Rng) -> Option<&'a Line> {
    let noisy =
        lines.iter().map(|line| (f64::from(line.centipawns) / temperature - (-rng.f64().ln()).ln(), line));
    noisy.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, line)| line)
}
