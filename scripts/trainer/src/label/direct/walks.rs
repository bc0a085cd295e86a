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
use crate::label::{Block, is_over, openings};

/// On average.
const SAMPLES_FROM_A_GAME: usize = 15;
const MAX_STRIDES: usize = 40;
/// A walk from a better game ends before the policy has worn its structure away.
const BRANCH_STRIDES: usize = 4;
const STRIDE_PLIES: RangeInclusive<u32> = 4..=6;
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

#[derive(Clone)]
struct Walk {
    position: Position,
    last_move: Option<Move>,
    /// The score beyond which a stride is taken back.
    decided: i16,
    takebacks: u32,
}

/// Plays games for about `size` samples. `teacher` gives samples their scores.
pub fn play(policy: &Policy, teacher: &dyn Fn(&mut [Sample]), rng: &mut Rng, size: usize) -> Block {
    let games = size.div_ceil(SAMPLES_FROM_A_GAME);
    let walks = (0..games).map(|_| Walk::new(openings::random_start(rng), rng)).collect();
    Block { samples: wander(walks, MAX_STRIDES, policy, teacher, rng), games: games as u32 }
}

/// The samples of a short walk from each of these positions.
pub fn branch_off(
    roots: Vec<Position>,
    policy: &Policy,
    teacher: &dyn Fn(&mut [Sample]),
    rng: &mut Rng,
) -> Vec<Sample> {
    let walks = roots.into_iter().map(|root| Walk::new(root, rng)).collect();
    wander(walks, BRANCH_STRIDES, policy, teacher, rng)
}

fn wander(
    mut walks: Vec<Walk>,
    most_strides: usize,
    policy: &Policy,
    teacher: &dyn Fn(&mut [Sample]),
    rng: &mut Rng,
) -> Vec<Sample> {
    let mut kept = Vec::new();
    for _ in 0..most_strides {
        let strides: Vec<_> = walks.iter().map(|walk| walk.stride(policy, rng)).collect();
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

impl Walk {
    fn new(position: Position, rng: &mut Rng) -> Self {
        Self { position, last_move: None, decided: rng.i16(DECIDED_CP), takebacks: 0 }
    }

    /// The game some plies later, if it reaches a quiet position that is worth a label.
    fn stride(&self, policy: &Policy, rng: &mut Rng) -> Option<Self> {
        let mut next = self.clone();
        let plies = rng.u32(STRIDE_PLIES);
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
    use super::*;

    #[test]
    fn a_game_gives_few_samples_and_ends_if_the_teacher_finds_each_stride_decisive() {
        let policy = Policy::imitating_tabiya(50).unwrap();
        let samples_a_game = |score: i16| {
            let teacher =
                |samples: &mut [Sample]| samples.iter_mut().for_each(|sample| sample.centipawns = score);
            let block = play(&policy, &teacher, &mut Rng::with_seed(1), 3000);
            assert!(block.samples.iter().all(|sample| sample.centipawns == score));
            block.samples.len() / block.games as usize
        };
        assert!((10..=MAX_STRIDES).contains(&samples_a_game(7)));
        // Fifteen strides are tried, and half of their samples are dropped for being lopsided.
        assert!(samples_a_game(900) <= 7);
        assert_eq!(samples_a_game(3000), 0);
    }

    #[test]
    fn a_branch_is_short_and_starts_from_its_root() {
        let policy = Policy::imitating_tabiya(50).unwrap();
        let root: Position = "4k3/1r6/p1p1p1p1/P1P1P1P1/8/8/7R/4K3 w".parse().unwrap();
        let samples = branch_off(vec![root; 100], &policy, &|_| {}, &mut Rng::with_seed(1));
        assert!((101..=100 * BRANCH_STRIDES).contains(&samples.len()), "{}", samples.len());
        assert!(samples.iter().all(|sample| sample.piece_count() <= 12));
    }
}
