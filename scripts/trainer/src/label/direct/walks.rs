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
use crate::knob;
use crate::label::{Block, is_over, openings};

const SAMPLES_FROM_A_GAME: usize = 20;
const MAX_STRIDES: usize = 45;
/// The plies that a stride may add to reach a quiet position.
const SETTLING_PLIES: u32 = 6;
const DECIDED_CP: RangeInclusive<i16> = 90..=400;
const TAKEBACKS: u32 = 8;
/// Only half of the positions beyond this are kept: the search needs precision near the balance.
const LOPSIDED_CP: i16 = 300;
/// Boards this bare are soon learnt, so a game on one ends at every other stride.
const BARE_PIECES: u32 = 5;

#[derive(Clone)]
struct Walk {
    position: Position,
    last_move: Option<Move>,
    /// The score beyond which a stride is taken back.
    decided: i16,
    takebacks: u32,
}

pub fn play(policy: &Policy, teacher: &dyn Fn(&mut [Sample]), rng: &mut Rng, size: usize, accepted: &mut dyn FnMut(&Position)) -> Block {
    let games = size.div_ceil(SAMPLES_FROM_A_GAME);
    let mut walks: Vec<_> = (0..games).map(|_| Walk::new(rng)).collect();
    let mut block = Block { samples: Vec::with_capacity(size), games: games as u32 };
    for round in 0..MAX_STRIDES {
        let strides: Vec<_> = walks.iter().map(|walk| walk.stride(policy, rng)).collect();
        let mut samples: Vec<_> = strides.iter().flatten().map(|next| Sample::new(&next.position, 0)).collect();
        teacher(&mut samples);
        let mut scores = samples.iter().map(|sample| sample.centipawns);
        for (walk, stride) in walks.iter_mut().zip(strides) {
            match stride {
                Some(next) if scores.next().is_some_and(|score| score.saturating_abs() <= walk.decided) => { accepted(&next.position); *walk = next},
                _ => walk.takebacks += 1,
            }
        }
        walks.retain(|walk| walk.goes_on(rng));
        samples.retain(|sample| {
            let limit = if rng.f32() < knob!("LOPS", 0.5) { MAX_CENTIPAWNS as i16 } else { LOPSIDED_CP };
            sample.centipawns.saturating_abs() <= limit && (round > 1 || rng.u8(..3) == 0)
        });
        block.samples.extend(samples);
    }
    block
}

impl Walk {
    fn new(rng: &mut Rng) -> Self {
        Self { position: openings::random_start(rng), last_move: None, decided: rng.i16(DECIDED_CP), takebacks: 0 }
    }

    /// The game some plies later, at a quiet position if one is reached.
    fn stride(&self, policy: &Policy, rng: &mut Rng) -> Option<Self> {
        let mut next = self.clone();
        let stride = knob!("STRIDE", 5) as u32;
        let plies = rng.u32(stride - 1..=stride + 1);
        for ply in 1..=plies + SETTLING_PLIES {
            let mv = policy.choose(&next.position, next.last_move, rng)?;
            next.position = next.position.play_unchecked(mv);
            next.last_move = Some(mv);
            if ply >= plies && is_quiet(&next.position) {
                let swing = lead(&next.position).abs() - lead(&self.position).abs();
                return (swing < knob!("SWING", 99) as i32 || rng.f32() < knob!("SWINGP", 0.2)).then_some(next);
            }
        }
        None
    }

    fn goes_on(&self, rng: &mut Rng) -> bool {
        self.takebacks <= knob!("TAKEBACKS", TAKEBACKS) as u32
            && !is_over(&self.position)
            && (self.position.occupied().count() > BARE_PIECES || rng.bool())
    }
}

/// White's lead in material, in pawns.
fn lead(position: &Position) -> i32 {
    let count = |color, role| position.pieces(color, role).count() as i32;
    let worth = Role::ALL.into_iter().zip([1, 3, 3, 5, 9]);
    worth.map(|(role, pawns)| pawns * (count(Color::White, role) - count(Color::Black, role))).sum()
}
