//! Plays pairs of quick games inside one process, with the search's parameters set for each side.
//! `scripts/arena/selfplay.py` drives it. Its one argument, if any, is a network file.
//!
//! A line in is `FEN;LIMIT;name=value name=value;name=value`: the opening, the nodes for a move or a clock as
//! `SECONDS+INCREMENT`, and the settings of the first and the second player. A line out has the first player's points as White and as Black.

use std::error::Error;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tabiya::{Clock, Engine, Game, Limits, TUNABLES};

/// A game is decided once so many scores in a row are beyond so many centipawns.
const WIN: (usize, i32) = (4, 300);
/// It is drawn once so many are within so many, from this ply on.
const DRAW: (usize, i32) = (8, 14);
const FIRST_DRAWN_PLY: usize = 50;
/// The hash grows with the clock, so that it is about as full as in a longer game.
const MEGABYTES_PER_SECOND: usize = 2;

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

fn read_limits(text: &str) -> Result<Limits, Box<dyn Error>> {
    let Some((base, increment)) = text.split_once('+') else { return Ok(Limits::nodes(text.parse()?)) };
    let [base, increment] = [base.parse()?, increment.parse()?].map(Duration::try_from_secs_f64);
    Ok(Limits::clock(Clock::new(base?, increment?)))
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
fn play(mut players: [&mut Player; 2], mut game: Game, limits: Limits) -> Result<f64, Box<dyn Error>> {
    let seconds = limits.clock.map_or(0, |clock| clock.remaining.as_secs() as usize);
    for player in &mut players {
        player.engine.set_hash(MEGABYTES_PER_SECOND * seconds.max(1))?;
        player.engine.clear();
    }
    let mut scores = Vec::new();
    let mut limits = [limits; 2];
    while game.ending().is_none() && game.claims().is_empty() {
        let mover = game.position().side_to_move();
        TUNABLES
            .iter()
            .zip(&players[mover].values)
            .for_each(|(tunable, &value)| tunable.value.store(value, Relaxed));
        let report = players[mover].engine.search(&game, limits[mover]);
        if let Some(clock) = &mut limits[mover].clock {
            // A stall of the machine is no fault of the settings, so no game is lost on time.
            clock.remaining = clock.remaining.saturating_sub(report.elapsed) + clock.increment;
        }
        game.play(report.best_move().ok_or("the search gave no move")?)?;
        let score = report.score().ok_or("the search gave no score")?.for_white(mover);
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
        engine.set_network(std::env::args_os().nth(1).as_deref().map(AsRef::as_ref))?;
        Ok(Player { engine, values: Vec::new() })
    };
    let mut first = player()?;
    let mut second = player()?;
    for line in std::io::stdin().lines() {
        let line = line?;
        let [fen, limit, ours, theirs] = line.split(';').collect::<Vec<_>>()[..] else {
            return Err("a line has four fields".into());
        };
        first.values = read_values(ours)?;
        second.values = read_values(theirs)?;
        let game = Game::new(fen.parse()?);
        let limits = read_limits(limit)?;
        let as_white = play([&mut first, &mut second], game.clone(), limits)?;
        println!("{as_white} {}", 1.0 - play([&mut second, &mut first], game, limits)?);
    }
    Ok(())
}
