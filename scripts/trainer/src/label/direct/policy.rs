//! Plausible moves without a search, in about a microsecond. A move's odds are the product of the strengths
//! of its traits, as in Rémi Coulom's patterns for Go, and the strengths are fitted to good players' choices.

use std::ops::RangeInclusive;

use anyhow::Result;
use arrayvec::ArrayVec;
use fastrand::Rng;
use rayon::prelude::*;
use tabiya_rules::{MAX_MOVES, Move, Position};

use super::self_play;
use super::traits::{Scene, Traits, VALUES};
use crate::label::openings;

const GAMES_FOR_A_JOB: u64 = 50;
const EPOCHS: usize = 4;
const FIRST_RATE: f32 = 0.06;
/// The power to which the odds are raised for playing. It makes the unlikely moves rarer.
const SHARPNESS: i32 = 2;
const VARYING_PLIES: RangeInclusive<u32> = 0..=6;

pub struct Policy {
    pub strengths: Box<[f32; VALUES]>,
}

/// A move that a search or a person chose.
#[derive(Clone)]
pub struct Example {
    pub position: Position,
    pub last_move: Option<Move>,
    pub chosen: Move,
}

impl Policy {
    pub fn fitted_to(mut examples: Vec<Example>) -> Self {
        let mut policy = Self { strengths: Box::new([1.0; VALUES]) };
        let mut rng = Rng::with_seed(0);
        for epoch in 1..=EPOCHS {
            rng.shuffle(&mut examples);
            examples.iter().for_each(|example| policy.learn(example, FIRST_RATE / epoch as f32));
        }
        policy.strengths.iter_mut().for_each(|strength| *strength = strength.powi(SHARPNESS));
        policy
    }

    /// One step towards making the chosen move the likeliest.
    fn learn(&mut self, example: &Example, rate: f32) {
        let scene = Scene::new(&example.position, example.last_move);
        let moves = example.position.legal_moves();
        let odds: Vec<_> = moves.iter().map(|&mv| self.odds(&scene.traits(mv))).collect();
        let total: f32 = odds.iter().sum();
        for (&mv, odds) in moves.iter().zip(odds) {
            let surprise = f32::from(mv == example.chosen) - odds / total;
            let factor = (rate * surprise).exp();
            scene.traits(mv).into_iter().for_each(|value| self.strengths[usize::from(value)] *= factor);
        }
    }

    #[inline(always)]
    fn odds(&self, traits: &Traits) -> f32 {
        traits.iter().map(|&value| self.strengths[usize::from(value) % VALUES]).product()
    }

    /// Draws a legal move, if there is one.
    #[inline(never)]
    pub fn choose(&self, position: &Position, last_move: Option<Move>, rng: &mut Rng) -> Option<Move> {
        let scene = Scene::new(position, last_move);
        let moves = position.legal_moves();
        let mut total = 0.0;
        let mut running_totals = ArrayVec::<f32, MAX_MOVES>::new();
        for &mv in &moves {
            total += self.odds(&scene.traits(mv));
            running_totals.push(total);
        }
        let drawn = rng.f32() * total;
        moves.get(running_totals.iter().filter(|&&sum| sum < drawn).count()).copied()
    }

    /// The position after a few plausible moves.
    pub fn vary(&self, mut position: Position, rng: &mut Rng) -> Position {
        for _ in 0..rng.u32(VARYING_PLIES) {
            position =
                self.choose(&position, None, rng).map_or(position.clone(), |mv| position.play_unchecked(mv));
        }
        position
    }
}

/// The moves of so many games of Tabiya against itself, which are always the same. Unlike real games, they show
/// how a blunder is punished.
pub fn tabiyas_choices(games: u64) -> Result<Vec<Example>> {
    let jobs = (0..games.div_ceil(GAMES_FOR_A_JOB)).into_par_iter().map(watch_games);
    Ok(jobs.collect::<Result<Vec<_>>>()?.concat())
}

fn watch_games(seed: u64) -> Result<Vec<Example>> {
    let mut student = self_play::student()?;
    let mut rng = Rng::with_seed(seed);
    let mut examples = Vec::new();
    for _ in 0..GAMES_FOR_A_JOB {
        self_play::play(openings::random_opening(&mut rng), &mut student, &mut rng, |game, findings| {
            let last_move = game.moves().last().copied();
            let example = |&chosen| Example { position: game.position().clone(), last_move, chosen };
            examples.extend(findings.line.first().map(example));
        })?;
    }
    Ok(examples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn watching_tabiya_teaches_it_to_take_a_queen_and_to_save_its_own() {
        let policy = Policy::fitted_to(tabiyas_choices(300).unwrap());
        let mut rng = Rng::with_seed(1);
        let mut share = |fen: &str, is_right: &dyn Fn(&Position, Move) -> bool| {
            let position: Position = fen.parse().unwrap();
            (0..100)
                .filter(|_| is_right(&position, policy.choose(&position, None, &mut rng).unwrap()))
                .count()
        };
        let fen = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R";
        assert!(share(&format!("{fen} w"), &|position, mv| position.to_san(mv).unwrap() == "Nxh4") > 50);
        assert!(share(&format!("{fen} b"), &|_, mv| mv.from() == tabiya_rules::Square::H4) > 50);
    }
}
