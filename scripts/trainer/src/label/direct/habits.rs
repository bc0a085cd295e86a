//! Which moves are worth a try, learnt from the teacher's scores. It stands in for a search.

use fastrand::Rng;
use tabiya::training::{exchange_gain, wins_at_least};
use tabiya_rules::{Move, MoveSet, Position, Role};

/// The noise on the choice of moves to try.
const CURIOSITY_CP: f32 = 40.0;
/// How much less a move promises if it loses the exchange.
const SACRIFICE_CP: f32 = 90.0;
/// How much more if it captures, if it wins the exchange, and if it takes a piece out of such danger.
const CAPTURE_CP: f32 = 15.0;
const GAIN_CP: f32 = 200.0;
const ESCAPE_CP: f32 = 90.0;
/// A larger surprise is tactics, from which no habit follows.
const SURPRISE_CP: f32 = 50.0;
/// The share of a surprise that is learnt for good, and for this game.
const LASTING_RATE: f32 = 0.03;
const PASSING_RATE: f32 = 0.5;
const PIECES_PER_PHASE: usize = 8;
const PHASES: usize = 4;

pub struct Habits {
    /// By phase, role, origin and target, as the mover's king sees them.
    lasting: Vec<f32>,
    /// By piece and target.
    passing: [[f32; 64]; 12],
}

/// A move, with the centipawns that it promises beside the others.
#[derive(Clone, Copy)]
pub struct Guess {
    pub mv: Move,
    promise: f32,
}

impl Habits {
    pub fn new() -> Self {
        Self { lasting: vec![0.0; PHASES * Role::ALL.len() * 64 * 64], passing: [[0.0; 64]; 12] }
    }

    pub fn begin_game(&mut self) {
        self.passing = [[0.0; 64]; 12];
    }

    #[inline(always)]
    fn of(&mut self, position: &Position, mv: Move) -> [&mut f32; 2] {
        let (us, piece) =
            (position.side_to_move(), position.piece_at(mv.from()).expect("a move has a piece"));
        let flip = super::flip(position, us);
        let phase = (position.occupied().count() as usize - 1) / PIECES_PER_PHASE;
        let kind = phase * Role::ALL.len() + piece.role().index();
        let index = (kind * 64 + (mv.from().index() ^ flip)) * 64 + (mv.to().index() ^ flip);
        [&mut self.lasting[index], &mut self.passing[piece][mv.to()]]
    }

    /// Up to `count` of the most promising moves.
    pub fn suggest(&mut self, position: &Position, count: usize, rng: &mut Rng) -> Vec<Guess> {
        let endangered = position.pass().as_ref().and_then(best_winning_capture).map(Move::to);
        let rank = |mv: Move| {
            let [lasting, passing] = self.of(position, mv);
            let mut promise = *lasting + *passing + ESCAPE_CP * f32::from(Some(mv.from()) == endangered);
            if position.is_noisy(mv) {
                promise += if wins_at_least(position, mv, 1) { GAIN_CP } else { CAPTURE_CP };
            }
            (Guess { mv, promise }, (promise + CURIOSITY_CP * rng.f32()) as i32, false)
        };
        let (mut ranked, mut best): (Vec<_>, _) =
            (position.legal_moves().iter().copied().map(rank).collect(), Vec::with_capacity(count));
        // Exchanges are counted out only for the moves that come to the top.
        while best.len() < count
            && let Some(top) = (0..ranked.len()).max_by_key(|&index| ranked[index].1)
        {
            let (guess, rank, is_marked_down) = &mut ranked[top];
            if *is_marked_down || wins_at_least(position, guess.mv, 0) {
                best.push(ranked.swap_remove(top).0);
            } else {
                (guess.promise, *is_marked_down) = (guess.promise - SACRIFICE_CP, true);
                *rank -= SACRIFICE_CP as i32;
            }
        }
        best
    }

    /// Learns how the moves that were tried compare with each other.
    pub fn learn(&mut self, position: &Position, tried: &[(Guess, i32)]) {
        let error = |&(guess, score): &(Guess, i32)| score as f32 - guess.promise;
        let mean = tried.iter().map(error).sum::<f32>() / tried.len() as f32;
        for result in tried {
            let surprise = (error(result) - mean).clamp(-SURPRISE_CP, SURPRISE_CP);
            let [lasting, passing] = self.of(position, result.0.mv);
            *lasting += LASTING_RATE * surprise;
            *passing = (*passing + PASSING_RATE * surprise).clamp(-SURPRISE_CP, SURPRISE_CP);
        }
    }

    /// A move that has been played is no longer wanted.
    pub fn settle_for(&mut self, position: &Position, mv: Move) {
        *self.of(position, mv)[1] = 0.0;
    }
}

pub fn best_winning_capture(position: &Position) -> Option<Move> {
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
    use super::*;

    #[test]
    fn a_move_that_the_teacher_likes_becomes_a_habit() {
        let (mut habits, mut rng, start) = (Habits::new(), Rng::with_seed(1), Position::start());
        let liked = start.parse_move("b4").unwrap();
        for _ in 0..300 {
            habits.begin_game();
            let guesses = habits.suggest(&start, 3, &mut rng).into_iter();
            let tried: Vec<_> = guesses.map(|guess| (guess, 80 * i32::from(guess.mv == liked))).collect();
            habits.learn(&start, &tried);
        }
        habits.begin_game();
        assert!((0..20).all(|_| habits.suggest(&start, 1, &mut rng)[0].mv == liked));
    }
}
