//! Static evaluation: an efficiently updatable neural network, and hand-written help for bare-king endings.

mod accumulator;
mod bare_king;
pub(crate) mod features;
pub(crate) mod head;
pub(crate) mod network;
mod refresh;
mod simd;
pub(crate) mod wdl;

use tabiya_rules::{Color, Move, Piece, Position};

use crate::{cpu::Cpu, score::Score};
use accumulator::Accumulators;
pub(crate) use bare_king::is_known_win;
use head::READINGS;
use network::{Network, OUTPUT_ONE, READING_ONE};

/// Evaluates the positions along one search path.
pub(crate) struct Evaluator {
    network: Network,
    cpu: Cpu,
    accumulators: Accumulators,
    /// While the trainer listens: each position evaluated, with its score.
    pub(crate) journal: Option<Vec<(Position, Score)>>,
}

impl Evaluator {
    pub(crate) fn new(network: Network, cpu: Cpu) -> Self {
        Self { accumulators: Accumulators::new(network.weights()), network, cpu, journal: None }
    }

    pub(crate) fn reset(&mut self, root: &Position) {
        self.accumulators.reset(root);
    }

    /// Follows a move that `piece` makes from `position`. A pass needs no call.
    #[inline(always)]
    pub(crate) fn push(&mut self, position: &Position, piece: Piece, mv: Move) {
        self.accumulators.push(position, piece, mv);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.accumulators.pop();
    }

    /// The evaluation of `position`, which must be the end of the path.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, position: &Position) -> Score {
        let units = bare_king::evaluate(position).unwrap_or_else(|| self.network_output(position));
        let score = Score::evaluation(units);
        if let Some(journal) = &mut self.journal {
            note(journal, position, score);
        }
        score
    }

    #[inline(always)]
    pub(crate) fn network_output(&mut self, position: &Position) -> i32 {
        self.cpu.run_wide(
            #[inline(always)]
            || self.forward(position),
        )
    }

    #[inline(always)]
    fn forward(&mut self, position: &Position) -> i32 {
        let weights = self.network.weights();
        for color in Color::ALL {
            self.accumulators.update(weights, position, color);
        }
        let (us, bucket) = (position.side_to_move(), features::output_bucket(position.occupied().count()));
        let mut readings = [[0.0; READINGS]; 2];
        for (view, color) in [us, !us].into_iter().enumerate() {
            let sums = simd::read(self.cpu, self.accumulators.row(color), &weights.readings[bucket][view]);
            for i in 0..READINGS {
                readings[view][i] = sums[i] as f32 * READING_ONE.recip();
            }
        }
        ((weights.heads[bucket].apply(&readings) + weights.output_bias[bucket]) * OUTPUT_ONE as f32) as i32
    }
}

#[cold]
#[inline(never)]
fn note(journal: &mut Vec<(Position, Score)>, position: &Position, score: Score) {
    journal.push((position.clone(), score));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lazy_updates_match_a_fresh_scalar_evaluation() {
        let mut rng = fastrand::Rng::with_seed(5);
        let starts = [
            "r3k2r/1P4p1/8/2pP3P/8/8/1p4P1/R3K2R w KQkq c6",
            "1rk3r1/pppppppp/8/8/8/8/PPPPPPPP/1RK3R1 w GBgb",
        ];
        for cpu in Cpu::available() {
            let mut evaluator = Evaluator::new(Network::embedded(), cpu);
            for start in starts.repeat(12) {
                let mut path: Vec<Position> = vec![start.parse().unwrap()];
                evaluator.reset(&path[0]);
                for _ in 0..100 {
                    let position = path.last().unwrap().clone();
                    if rng.u8(0..3) == 0 {
                        let mut fresh = Evaluator::new(Network::embedded(), Cpu::available()[0]);
                        fresh.reset(&position);
                        assert_eq!(
                            evaluator.network_output(&position),
                            fresh.network_output(&position),
                            "{position}"
                        );
                    }
                    if let Some(mv) =
                        rng.choice(position.legal_moves()).filter(|_| path.len() == 1 || rng.u8(0..5) > 1)
                    {
                        evaluator.push(&position, position.piece_at(mv.from()).unwrap(), mv);
                        path.push(position.play_unchecked(mv));
                    } else {
                        evaluator.pop();
                        path.pop();
                    }
                }
            }
        }
    }
}
