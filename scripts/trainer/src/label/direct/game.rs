//! One labelling game. Each turn tries a few moves and plays the best, and every score on the way is a sample.

use std::{collections::HashSet, ops::RangeInclusive};

use fastrand::Rng;
use tabiya_rules::Position;

use super::Teacher;
use super::habits::{Habits, best_winning_capture};
use crate::data::{MAX_CENTIPAWNS, Sample};
use crate::label::is_over;

/// Neighbours teach much the same, so few are labelled, and many games are played.
const MOVES_TRIED: usize = 3;
const EVASIONS_TRIED: usize = 2;
/// The share of turns that are played by habit alone, in percent: while the armies are nearly whole, and later.
const UNLABELLED_OPENING: u32 = 75;
const UNLABELLED: u32 = 30;
const OPENING_PIECES: u32 = 29;
/// How far captures and checks are followed.
const SETTLING_PLIES: u32 = 8;
const MATE: i32 = 2 * MAX_CENTIPAWNS;
/// The noise on the choice among the moves tried.
const TEMPERATURES_CP: RangeInclusive<i32> = 4..=40;
/// One in so many positions with a capture pending is labelled too, since the search evaluates those as well.
const UNSETTLED_SHARE: u32 = 2;
const DECIDED_CP: RangeInclusive<i32> = 90..=400;
/// A decided game takes back some plies and tries again, or few games would reach a level ending.
const TAKEBACKS: u32 = 7;
const TAKEBACK_PLIES: RangeInclusive<usize> = 3..=10;
/// Only half of the positions beyond this are kept: the search needs precision near the balance.
const LOPSIDED_CP: i32 = 300;
/// Boards this bare are soon learnt, so a game on one ends at one turn in so many.
const BARE_PIECES: u32 = 5;
const BARE_TURNS: u32 = 7;
const MAX_TURNS: u32 = 220;

struct Playout<'a> {
    teacher: Teacher<'a>,
    habits: &'a mut Habits,
    rng: &'a mut Rng,
    samples: &'a mut Vec<Sample>,
    labelled: HashSet<u64>,
}

pub fn play(
    start: Position,
    teacher: Teacher,
    habits: &mut Habits,
    rng: &mut Rng,
    samples: &mut Vec<Sample>,
) {
    let (temperature, decided) = (rng.i32(TEMPERATURES_CP), rng.i32(DECIDED_CP));
    habits.begin_game();
    let mut playout = Playout { teacher, habits, rng, samples, labelled: HashSet::with_capacity(400) };
    let (mut path, mut takebacks) = (vec![start], 0);
    for _ in 0..MAX_TURNS {
        let Some(position) = path.last().filter(|position| !is_over(position)) else { break };
        let Some((next, score)) = playout.choose(position, &path, temperature) else { break };
        if next.occupied().count() <= BARE_PIECES && playout.rng.u32(0..BARE_TURNS) == 0 {
            break;
        }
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
    /// The position after the chosen move, and the mover's score if the teacher was asked.
    fn choose(
        &mut self,
        position: &Position,
        path: &[Position],
        temperature: i32,
    ) -> Option<(Position, i32)> {
        let is_opening = position.occupied().count() >= OPENING_PIECES;
        let is_labelled = self.rng.u32(0..100) >= if is_opening { UNLABELLED_OPENING } else { UNLABELLED };
        let mut tried = Vec::with_capacity(MOVES_TRIED);
        for guess in self.habits.suggest(position, if is_labelled { MOVES_TRIED } else { 1 }, self.rng) {
            let next = position.play_unchecked(guess.mv);
            let mut reversible = path.iter().rev().take(next.halfmove_clock() as usize);
            if !is_labelled {
                tried.push((guess, 0));
            } else if !reversible.any(|earlier| earlier.key() == next.key()) {
                tried.push((guess, -self.settle(&next, SETTLING_PLIES)));
            }
        }
        let &(chosen, score) = tried.iter().max_by_key(|(_, score)| score + self.rng.i32(0..=temperature))?;
        self.habits.learn(position, &tried);
        self.habits.settle_for(position, chosen.mv);
        Some((position.play_unchecked(chosen.mv), score))
    }

    /// The score of the side to move once checks are answered and winning captures made.
    fn settle(&mut self, position: &Position, plies: u32) -> i32 {
        if plies == 0 {
            return (self.teacher)(position);
        }
        if position.in_check() {
            let evasions = self.habits.suggest(position, EVASIONS_TRIED, self.rng).into_iter();
            let scores = evasions.map(|guess| -self.settle(&position.play_unchecked(guess.mv), plies - 1));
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
        for seed in 1..=4 {
            play(
                Position::start(),
                &mut teacher,
                &mut Habits::new(),
                &mut Rng::with_seed(seed),
                &mut samples,
            );
        }
        assert!(samples.len() > 100 && samples.iter().any(|sample| sample.centipawns != 0));
        for sample in samples {
            let ours = sample.placements().filter(|(_, piece)| piece.color() == Color::White).count();
            assert_eq!(i32::from(sample.centipawns), lead(ours, sample.placements().count()));
        }
    }
}
