//! Plays pairs of fixed-node games inside one process, with the search's parameters set for each side.
//! `scripts/arena/selfplay.py` drives it.
//!
//! A line in is `FEN;NODES;name=value name=value;name=value`: the opening, and the settings of the first and the second
//! player. A line out has the first player's points as White and as Black.

use std::error::Error;
use std::sync::atomic::Ordering::Relaxed;

use tabiya::{Engine, Game, Limits, TUNABLES};

/// A game is decided once so many scores in a row are beyond so many centipawns.
const WIN: (usize, i32) = (4, 400);
/// It is drawn once so many are within so many, from this ply on.
const DRAW: (usize, i32) = (8, 10);
const FIRST_DRAWN_PLY: usize = 50;

struct Player {
    engine: Engine,
    /// One for each of the parameters, which the whole process shares.
    values: Vec<i32>,
}

fn read_values(settings: &str) -> Result<Vec<i32>, Box<dyn Error>> {
    let mut values: Vec<_> = TUNABLES.iter().map(|tunable| tunable.default).collect();
    for setting in settings.split_whitespace() {
        let (name, value) = setting.split_once('=').ok_or("write name=value")?;
        let index = TUNABLES
            .iter()
            .position(|tunable| tunable.name == name)
            .ok_or(format!("there is no parameter {name}"))?;
        values[index] = value.parse::<i32>()?.clamp(TUNABLES[index].min, TUNABLES[index].max);
    }
    Ok(values)
}

/// White's points, by the scores for White so far.
fn adjudicate(scores: &[i32]) -> Option<f64> {
    let all = |plies: usize, holds: fn(i32) -> bool| {
        scores.len() >= plies && scores.iter().rev().take(plies).all(|&score| holds(score))
    };
    let is_drawn = scores.len() >= FIRST_DRAWN_PLY && all(DRAW.0, |score| score.abs() <= DRAW.1);
    let verdicts = [
        (all(WIN.0, |score| score >= WIN.1), 1.0),
        (all(WIN.0, |score| score <= -WIN.1), 0.0),
        (is_drawn, 0.5),
    ];
    verdicts.into_iter().find_map(|(holds, points)| holds.then_some(points))
}

/// White's points.
fn play(mut players: [&mut Player; 2], mut game: Game, nodes: u64) -> Result<f64, Box<dyn Error>> {
    players.iter_mut().for_each(|player| player.engine.clear());
    let mut scores = Vec::new();
    while game.ending().is_none() && game.claims().is_empty() {
        let mover = game.position().side_to_move();
        TUNABLES
            .iter()
            .zip(&players[mover].values)
            .for_each(|(tunable, &value)| tunable.value.store(value, Relaxed));
        let report = players[mover].engine.search(&game, Limits::nodes(nodes));
        game.play(report.best_move().ok_or("the search gave no move")?)?;
        let score = report.score().for_white(mover);
        scores.push(score.centipawns().unwrap_or(if score.is_win() { i32::MAX } else { -i32::MAX }));
        if let Some(points) = adjudicate(&scores) {
            return Ok(points);
        }
    }
    Ok(game.ending().and_then(|ending| ending.winner()).map_or(0.5, |winner| [1.0, 0.0][winner]))
}

fn main() -> Result<(), Box<dyn Error>> {
    let player = || -> Result<_, Box<dyn Error>> {
        let mut engine = Engine::new()?;
        engine.set_hash(2)?;
        Ok(Player { engine, values: Vec::new() })
    };
    let (mut first, mut second) = (player()?, player()?);
    for line in std::io::stdin().lines() {
        let line = line?;
        let [fen, nodes, ours, theirs] = line.split(';').collect::<Vec<_>>()[..] else {
            return Err("a line has four fields".into());
        };
        (first.values, second.values) = (read_values(ours)?, read_values(theirs)?);
        let (game, nodes) = (Game::new(fen.parse()?), nodes.parse()?);
        let as_white = play([&mut first, &mut second], game.clone(), nodes)?;
        println!("{as_white} {}", 1.0 - play([&mut second, &mut first], game, nodes)?);
    }
    Ok(())
}
