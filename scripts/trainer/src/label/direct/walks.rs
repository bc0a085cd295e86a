//! Games by the policy alone, of which the teacher sees a position every few plies.
//!
//! A network learns a game by heart if it sees much of it, so what counts is the number of games. Many are played
//! side by side, a stride at a time, since the teacher is quick only on large batches. A stride that spoils its
//! game is taken back.

use std::ops::RangeInclusive;

use fastrand::Rng;
use tabiya_rules::{Color, Move, Position, Role};

use super::policy::Policy;
use crate::data::{MAX_CENTIPAWNS, Sample, is_quiet};
use crate::label::is_over;

/// A whole game.
pub const LONG: Gait = Gait { stride_plies: 4..=6, most_strides: 40, usual_samples: 13 };
/// A walk from a better game, which ends before the policy has worn its structure away.
pub const BRANCH: Gait = Gait { stride_plies: 2..=5, most_strides: 4, usual_samples: 3 };
/// The plies that a stride may add to reach a quiet position.
const SETTLING_PLIES: u32 = 6;
/// A stride that widens a lead in material by so many pawns is mostly a blunder, so only one in so many is labelled.
const BLUNDER_PAWNS: i32 = 2;
const BLUNDER_SHARE: u32 = 5;
const DECIDED_CP: RangeInclusive<i16> = 90..=400;
const TAKEBACKS: u32 = 14;
/// Only half of the positions beyond this are kept: the search needs precision near the balance.
const LOPSIDED_CP: i32 = 300;
/// The policy trades too readily, so a game with few pieces may end at any stride: the pieces, and one in so many.
const EARLY_ENDS: [(u32, u32); 2] = [(5, 2), (10, 6)];

/// A kind of walk.
pub struct Gait {
    stride_plies: RangeInclusive<u32>,
    most_strides: usize,
    usual_samples: usize,
}

#[derive(Clone)]
struct Walk {
    position: Position,
    last_move: Option<Move>,
    /// The score beyond which a stride is taken back.
    decided: i16,
    takebacks: u32,
}

impl Gait {
    /// How many walks give about so many samples.
    pub fn walks_for(&self, samples: usize) -> usize {
        samples.div_ceil(self.usual_samples)
    }

    /// The samples of a walk from each of these positions. `teacher` gives samples their scores.
    pub fn walk(
        &self,
        starts: Vec<Position>,
        policy: &Policy,
        teacher: &dyn Fn(&mut [Sample]),
        rng: &mut Rng,
    ) -> Vec<Sample> {
        let mut walks: Vec<_> = starts.into_iter().map(|start| Walk::new(start, rng)).collect();
        let mut kept = Vec::new();
        for _ in 0..self.most_strides {
            let strides: Vec<_> = walks
                .iter()
                .map(|walk| walk.stride(rng.u32(self.stride_plies.clone()), policy, rng))
                .collect();
            let mut samples: Vec<_> =
                strides.iter().flatten().map(|next| Sample::new(&next.position, 0)).collect();
            teacher(&mut samples);
            let mut scores = samples.iter().map(|sample| sample.centipawns.saturating_abs());
            for (walk, stride) in walks.iter_mut().zip(strides) {
                match stride {
                    Some(next) if scores.next().is_some_and(|score| score <= walk.decided) => *walk = next,
                    _ => walk.takebacks += 1,
                }
            }
            walks.retain(|walk| walk.goes_on(rng));
            let is_kept = |sample: &Sample| {
                i32::from(sample.centipawns).abs() <= if rng.bool() { MAX_CENTIPAWNS } else { LOPSIDED_CP }
            };
            kept.extend(samples.into_iter().filter(is_kept));
        }
        kept
    }
}

impl Walk {
    fn new(position: Position, rng: &mut Rng) -> Self {
        Self { position, last_move: None, decided: rng.i16(DECIDED_CP), takebacks: 0 }
    }

    /// The game some plies later, if it reaches a quiet position that is worth a label.
    fn stride(&self, plies: u32, policy: &Policy, rng: &mut Rng) -> Option<Self> {
        let mut next = self.clone();
        for ply in 1..=plies + SETTLING_PLIES {
            let mv = policy.choose(&next.position, next.last_move, rng)?;
            next.position = next.position.play_unchecked(mv);
            next.last_move = Some(mv);
            if ply >= plies && is_quiet(&next.position) {
                let is_blunder = lead(&next.position) - lead(&self.position) >= BLUNDER_PAWNS;
                return (!is_blunder || rng.u32(0..BLUNDER_SHARE) == 0).then_some(next);
            }
        }
        None
    }

    fn goes_on(&self, rng: &mut Rng) -> bool {
        let pieces = self.position.occupied().count();
        let ends_early = EARLY_ENDS.into_iter().any(|(few, odds)| pieces <= few && rng.u32(0..odds) == 0);
        self.takebacks <= TAKEBACKS && !is_over(&self.position) && !ends_early
    }
}

/// By how many pawns' worth either side leads in material.
fn lead(position: &Position) -> i32 {
    let count = |color, role| position.pieces(color, role).count() as i32;
    let worth = Role::ALL.into_iter().zip([1, 3, 3, 5, 9]);
    worth
        .map(|(role, pawns)| pawns * (count(Color::White, role) - count(Color::Black, role)))
        .sum::<i32>()
        .abs()
}

#[cfg(test)]
mod tests {
    use super::super::policy::tabiyas_choices;
    use super::*;

    #[test]
    fn a_game_gives_few_samples_and_ends_if_the_teacher_finds_each_stride_decisive() {
        let policy = Policy::fitted_to(tabiyas_choices(50).unwrap());
        let samples_a_game = |score: i16| {
            let teacher =
                |samples: &mut [Sample]| samples.iter_mut().for_each(|sample| sample.centipawns = score);
            let samples = LONG.walk(vec![Position::start(); 200], &policy, &teacher, &mut Rng::with_seed(1));
            assert!(samples.iter().all(|sample| sample.centipawns == score));
            samples.len() / 200
        };
        assert!((10..=LONG.most_strides).contains(&samples_a_game(7)));
        // Fifteen strides are tried, and half of their samples are dropped for being lopsided.
        assert!(samples_a_game(900) <= 7);
        assert_eq!(samples_a_game(3000), 0);
    }

    #[test]
    fn a_branch_is_short_and_starts_from_its_root() {
        let policy = Policy::fitted_to(tabiyas_choices(50).unwrap());
        let root: Position = "4k3/1r6/p1p1p1p1/P1P1P1P1/8/8/7R/4K3 w".parse().unwrap();
        let samples = BRANCH.walk(vec![root; 100], &policy, &|_| {}, &mut Rng::with_seed(1));
        assert!((101..=100 * BRANCH.most_strides).contains(&samples.len()), "{}", samples.len());
        assert!(samples.iter().all(|sample| sample.piece_count() <= 12));
    }
}
