//! One labelling game. Each turn tries a few moves and plays the best, and every score on the way is a sample.

use std::{collections::HashSet, ops::RangeInclusive};

use fastrand::Rng;
use tabiya::training::{exchange_gain, wins_at_least};
use tabiya_rules::{Move, MoveSet, Position};

use super::Teacher;
use crate::data::{MAX_CENTIPAWNS, Sample};
use crate::label::is_over;

const MOVES_TRIED: usize = 7;
const EVASIONS_TRIED: usize = 3;
/// How far captures and checks are followed.
const SETTLING_PLIES: u32 = 8;
const MATE: i32 = 2 * MAX_CENTIPAWNS;
/// The noise on the choice among the moves tried.
const TEMPERATURES_CP: RangeInclusive<i32> = 4..=50;
/// The noise on the choice of moves to try.
const CURIOSITY_CP: i32 = 70;
/// How much less a move promises if it loses the exchange, and how much more if it captures.
const SACRIFICE_CP: i32 = 45;
const CAPTURE_CP: i32 = 25;
const PROMISES_CP: RangeInclusive<i32> = -45..=45;
/// One in so many positions with a capture pending is labelled too, since the search evaluates those as well.
const UNSETTLED_SHARE: u32 = 6;
const DECIDED_CP: RangeInclusive<i32> = 120..=500;
/// A decided game takes back some plies and tries again, or few games would reach a level ending.
const TAKEBACKS: u32 = 7;
const TAKEBACK_PLIES: RangeInclusive<usize> = 4..=14;
/// Only half of the positions beyond this are kept: the search needs precision near the balance.
const LOPSIDED_CP: i32 = 300;
const MAX_TURNS: u32 = 220;

struct Playout<'a> {
    teacher: Teacher<'a>,
    rng: &'a mut Rng,
    samples: &'a mut Vec<Sample>,
    labelled: HashSet<u64>,
    /// By piece and target: how a move last compared with the one played. It stands in for a full search.
    promise: [[i32; 64]; 12],
}

pub fn play(start: Position, teacher: Teacher, rng: &mut Rng, samples: &mut Vec<Sample>) {
    let (temperature, decided) = (rng.i32(TEMPERATURES_CP), rng.i32(DECIDED_CP));
    let mut playout = Playout { teacher, rng, samples, labelled: HashSet::new(), promise: [[0; 64]; 12] };
    let (mut path, mut takebacks) = (vec![start], 0);
    for _ in 0..MAX_TURNS {
        let Some(position) = path.last().filter(|position| !is_over(position)) else { break };
        let Some((next, score)) = playout.choose(position, &path, temperature) else { break };
        path.push(next);
        if score.abs() > decided {
            takebacks += 1;
            if takebacks > TAKEBACKS {
                break;
            }
            path.truncate(path.len().saturating_sub(playout.rng.usize(TAKEBACK_PLIES)));
        }
    }
}

impl Playout<'_> {
    /// The position after the chosen move, and the mover's score.
    fn choose(
        &mut self,
        position: &Position,
        path: &[Position],
        temperature: i32,
    ) -> Option<(Position, i32)> {
        let mut tried = Vec::with_capacity(MOVES_TRIED);
        for mv in self.most_promising(position, MOVES_TRIED) {
            let next = position.play_unchecked(mv);
            let mut reversible = path.iter().rev().take(next.halfmove_clock() as usize);
            if !reversible.any(|earlier| earlier.key() == next.key()) {
                tried.push((mv, -self.settle(&next, SETTLING_PLIES)));
            }
        }
        let &(chosen, score) = tried.iter().max_by_key(|(_, score)| score + self.rng.i32(0..=temperature))?;
        for &(mv, other) in &tried {
            let promise = (other - score + PROMISES_CP.end()).clamp(*PROMISES_CP.start(), *PROMISES_CP.end());
            *self.promise(position, mv) = if mv == chosen { 0 } else { promise };
        }
        Some((position.play_unchecked(chosen), score))
    }

    fn promise(&mut self, position: &Position, mv: Move) -> &mut i32 {
        let piece = position.piece_at(mv.from()).expect("a move starts from a piece");
        &mut self.promise[piece][mv.to()]
    }

    fn most_promising(&mut self, position: &Position, count: usize) -> impl Iterator<Item = Move> + use<> {
        let mut rank = |mv| {
            let by_material = match (position.is_noisy(mv), wins_at_least(position, mv, 0)) {
                (true, true) if wins_at_least(position, mv, 1) => MATE,
                (true, true) => CAPTURE_CP,
                (false, true) => 0,
                (_, false) => -SACRIFICE_CP,
            };
            (-by_material - *self.promise(position, mv) - self.rng.i32(0..CURIOSITY_CP), mv)
        };
        let mut ranked: Vec<_> = position.legal_moves().into_iter().map(&mut rank).collect();
        ranked.sort_unstable_by_key(|&(rank, _)| rank);
        ranked.into_iter().take(count).map(|(_, mv)| mv)
    }

    /// The score of the side to move once checks are answered and winning captures made.
    fn settle(&mut self, position: &Position, plies: u32) -> i32 {
        if plies == 0 {
            return (self.teacher)(position);
        }
        if position.in_check() {
            let evasions = self.most_promising(position, EVASIONS_TRIED);
            let scores = evasions.map(|mv| -self.settle(&position.play_unchecked(mv), plies - 1));
            return scores.max().unwrap_or(-MATE);
        }
        match best_winning_capture(position) {
            Some(mv) => {
                if self.rng.u32(0..UNSETTLED_SHARE) == 0 {
                    self.label(position);
                }
                -self.settle(&position.play_unchecked(mv), plies - 1)
            }
            None if position.has_legal_move() => self.label(position),
            None => 0,
        }
    }

    fn label(&mut self, position: &Position) -> i32 {
        let centipawns = (self.teacher)(position);
        let limit = if position.key().is_multiple_of(2) { MAX_CENTIPAWNS } else { LOPSIDED_CP };
        if centipawns.abs() <= limit && self.labelled.insert(position.key()) {
            self.samples.push(Sample::new(position, centipawns as i16));
        }
        centipawns
    }
}

fn best_winning_capture(position: &Position) -> Option<Move> {
    let (mut best, mut best_gain) = (None, 0);
    position.for_each_move(MoveSet::Noisy, |mv| {
        let gain = exchange_gain(position, mv);
        if gain > best_gain && wins_at_least(position, mv, 1) {
            (best, best_gain) = (Some(mv), gain);
        }
    });
    best
}

#[cfg(test)]
mod tests {
    use tabiya_rules::Color;

    use super::*;

    #[test]
    fn each_sample_has_the_teachers_score_for_its_own_board() {
        let lead = |ours: usize, all: usize| 100 * (2 * ours as i32 - all as i32);
        let mut teacher = |position: &Position| {
            lead(position.by_color(position.side_to_move()).count() as usize, position.placements().count())
        };
        let mut samples = Vec::new();
        play(Position::start(), &mut teacher, &mut Rng::with_seed(1), &mut samples);
        assert!(samples.len() > 100 && samples.iter().any(|sample| sample.centipawns != 0));
        for sample in samples {
            let ours = sample.placements().filter(|(_, piece)| piece.color() == Color::White).count();
            assert_eq!(i32::from(sample.centipawns), lead(ours, sample.placements().count()));
        }
    }
}
