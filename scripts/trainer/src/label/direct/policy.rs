//! Plausible moves without a search, in well under a microsecond. A move's odds are the product of the strengths
//! of its traits, as in Rémi Coulom's patterns for Go, and the strengths are fitted to Tabiya's own choices.

use anyhow::Result;
use arrayvec::ArrayVec;
use fastrand::Rng;
use rayon::prelude::*;
use tabiya_rules::{MAX_MOVES, Move, Position};

use super::traits::{Scene, Traits, VALUES};
use super::trees::self_play;
use crate::knob;

const GAMES_WATCHED: u64 = 3000;
const GAMES_FOR_A_JOB: u64 = 50;
const EPOCHS: usize = 4;
const FIRST_RATE: f32 = 0.06;
/// The power to which the odds are raised for playing. Above 1, it makes the unlikely moves rarer.
const SHARPNESS: f32 = 1.5;

pub struct Policy {
    strengths: Box<[f32; VALUES]>,
}

/// A move that a search chose.
#[derive(Clone)]
struct Example {
    position: Position,
    last_move: Option<Move>,
    chosen: Move,
}

impl Policy {
    /// Watches Tabiya play itself, which takes about a minute of one core.
    pub fn imitating_tabiya() -> Result<Self> {
        let watch = |seed: u64| {
            let (mut student, mut rng) = (super::student()?, Rng::with_seed(seed));
            let mut examples = Vec::new();
            for _ in 0..GAMES_FOR_A_JOB {
                self_play(&mut student, &mut rng, |game, findings| {
                    let (position, last_move) = (game.position().clone(), game.moves().last().copied());
                    examples.extend(findings.line.first().map(|&chosen| Example { position, last_move, chosen }));
                })?;
            }
            Ok(examples)
        };
        let cache = "/var/tmp/t/policy.bin";
        let mut policy = if let Ok(bytes) = std::fs::read(cache) {
            let mut policy = Self { strengths: bytemuck::zeroed_box() };
            bytemuck::bytes_of_mut(&mut *policy.strengths).copy_from_slice(&bytes);
            policy
        } else {
            let jobs = (0..GAMES_WATCHED / GAMES_FOR_A_JOB).into_par_iter().map(watch);
            let policy = Self::fitted_to(jobs.collect::<Result<Vec<_>>>()?.concat());
            std::fs::write(cache, bytemuck::bytes_of(&*policy.strengths))?;
            policy
        };
        policy.strengths.iter_mut().for_each(|strength| *strength = strength.powf(knob!("SHARP", SHARPNESS)));
        Ok(policy)
    }

    fn fitted_to(mut examples: Vec<Example>) -> Self {
        let mut policy = Self { strengths: Box::new([1.0; VALUES]) };
        let mut rng = Rng::with_seed(0);
        for epoch in 1..=EPOCHS {
            rng.shuffle(&mut examples);
            let mut sum = 0.0;
            for example in &examples {
                sum += policy.learn(example, FIRST_RATE / epoch as f32) as f64;
            }
            eprintln!("{} examples, p {}", examples.len(), (sum / examples.len() as f64).exp());
        }
        policy
    }

    /// One step towards making the chosen move the likeliest.
    fn learn(&mut self, example: &Example, rate: f32) -> f32 {
        let scene = Scene::new(&example.position, example.last_move);
        let moves = example.position.legal_moves();
        let odds: Vec<_> = moves.iter().map(|&mv| self.odds(&scene.traits(mv))).collect();
        let total: f32 = odds.iter().sum();
        let mut p = 0.0;
        for (&mv, odds) in moves.iter().zip(odds) {
            let surprise = f32::from(mv == example.chosen) - odds / total;
            if mv == example.chosen { p = (odds / total).ln(); }
            let factor = (rate * surprise).exp();
            scene.traits(mv).into_iter().for_each(|value| self.strengths[usize::from(value)] *= factor);
        }
        p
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
}
