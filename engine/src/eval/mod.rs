//! Static evaluation: an efficiently updatable neural network (NNUE), and rules of its own for a few endings.
//!
//! Imports point one way: `network` → `format`, `accumulator` → `first_layer`, `head` → `weights`, `path` →
//! `inputs`, `simd` → `shape`.

mod accumulator;
pub(crate) mod endings;
mod first_layer;
pub(crate) mod format;
pub(crate) mod head;
pub(crate) mod inputs;
pub(crate) mod network;
pub(crate) mod path;
pub(crate) mod shape;
pub(crate) mod simd;
pub(crate) mod wdl;
pub(crate) mod weights;

use tabiya_rules::{Move, Position};

use crate::{platform::cpu::Cpu, score::Score};
use network::{Forward, Network};
use path::Path;

/// Evaluates the positions along one search path.
pub(crate) struct Evaluator {
    path: Path,
    pub(crate) forward: Box<dyn Forward>,
}

impl Evaluator {
    pub(crate) fn new(network: &Network, cpu: Cpu) -> Self {
        Self { path: Path::new(), forward: network.forward(cpu) }
    }

    pub(crate) fn reset(&mut self, root: &Position) {
        self.path.reset(root);
    }

    /// Follows a move. A pass needs no call.
    #[inline(always)]
    pub(crate) fn push(&mut self, mv: Move) {
        self.path.push(mv);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.path.pop();
    }

    /// The evaluation of `position`, which must be the end of the path.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, position: &Position) -> Score {
        Score::evaluation(endings::evaluate(position).unwrap_or_else(|| self.network_units(position)))
    }

    #[inline(always)]
    pub(crate) fn network_units(&mut self, position: &Position) -> i32 {
        self.forward.units(&mut self.path, position)
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::cast_slice_mut;

    use super::inputs::{Board, InputList, Scene};
    use super::weights::{Head, Weights};
    use super::*;

    const STARTS: [&str; 4] = [
        "r3k2r/1P4p1/8/2pP3P/8/8/1p4P1/R3K2R w KQkq c6",
        "1rk3r1/pppppppp/8/8/8/8/PPPPPPPP/1RK3R1 w GBgb",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq",
        "4k3/pppppppp/8/P1P1P1P1/1q1Q4/8/8/5KR1 b G",
    ];

    /// A trained network has rows of zeros, which would hide a wrong update.
    fn random_weights(width: usize, rng: &mut fastrand::Rng) -> Weights<'static> {
        let mut weights = Weights::zeroed(width);
        rng.fill(cast_slice_mut(weights.inputs.to_mut()));
        weights.inputs.to_mut().iter_mut().for_each(|weight| *weight = (*weight >> 4) + 2);
        weights.bias.fill_with(|| rng.i16(-50..50));
        for head in &mut weights.heads {
            rng.fill(cast_slice_mut(&mut head.sparse));
            cast_slice_mut(bytemuck::bytes_of_mut(&mut head.tail)).fill_with(|| rng.f32() / 16.0);
        }
        weights
    }

    /// The network as `docs/network.md` defines it, from scratch and in floats.
    fn plain_output(weights: &Weights, position: &Position) -> f32 {
        let width = weights.width();
        let mut list = InputList::default();
        list.fill(&Scene::new(Board::new(position)));
        let mut products = Vec::new();
        for color in [position.side_to_move(), !position.side_to_move()] {
            let unit = |unit: usize| {
                let rows = list.as_slice().iter().map(|inputs| inputs[color] as usize * width);
                let sum: i32 = rows.map(|row| i32::from(weights.inputs[row + unit])).sum();
                (sum + i32::from(weights.bias[unit])).clamp(0, 181)
            };
            products.extend((0..width / 2).map(|i| unit(i) * unit(width / 2 + i) / 256));
        }
        let Head { sparse, tail } = &weights.heads[(position.occupied().count() as usize - 2) / 4];
        let sparse = tail.sparse_units(&std::array::from_fn(|unit| {
            (0..width).map(|i| products[i] * i32::from(sparse[i / 4][unit / 16].0[unit % 16][i % 4])).sum()
        }));
        let term = |unit: usize| {
            let from = |(i, value): (usize, &f32)| {
                value.clamp(0.0, 1.0) * tail.dense[0][i][unit]
                    + value.powi(2).min(1.0) * tail.dense[1][i][unit]
            };
            let dense = tail.dense_bias[unit] + sparse.iter().enumerate().map(from).sum::<f32>();
            dense.max(0.0) * tail.output[unit] + sparse[unit] * tail.shortcut[unit]
        };
        400.0 * ((0..32).map(term).sum::<f32>() + tail.output_bias)
    }

    #[test]
    fn lazy_updates_match_plain_arithmetic_at_every_width_and_through_every_kind_of_move() {
        let mut rng = fastrand::Rng::with_seed(5);
        let mut played = Vec::new();
        for width in shape::WIDTHS {
            let weights = random_weights(width, &mut rng);
            let network = Network::from_bytes(&format::write(&weights)).unwrap();
            for start in STARTS {
                played.extend(wander(&network, &weights, start.parse().unwrap(), &mut rng));
            }
        }
        let kinds: [fn(Move) -> bool; 3] =
            [Move::is_castling, Move::is_en_passant, |mv| mv.promotion().is_some()];
        assert!(kinds.iter().all(|is_kind| played.iter().filter(|&&mv| is_kind(mv)).count() >= 5));
    }

    /// Goes up and down a random tree with every instruction set, and returns the moves that it played.
    fn wander(network: &Network, weights: &Weights, start: Position, rng: &mut fastrand::Rng) -> Vec<Move> {
        let mut evaluators: Vec<_> =
            Cpu::available().into_iter().map(|cpu| Evaluator::new(network, cpu)).collect();
        evaluators.iter_mut().for_each(|evaluator| evaluator.reset(&start));
        let mut path = vec![start];
        let mut played = Vec::new();
        for _ in 0..2000 {
            let position = path.last().unwrap().clone();
            if rng.u8(0..3) == 0 {
                let outputs: Vec<_> =
                    evaluators.iter_mut().map(|each| each.network_units(&position)).collect();
                assert!(outputs.iter().all(|&output| output == outputs[0]), "{position}");
                assert!((outputs[0] as f32 - plain_output(weights, &position)).abs() < 1.5, "{position}");
            }
            let moves = position.legal_moves();
            let special = rng.choice(moves.iter().filter(|mv| !mv.is_normal()).collect::<Vec<_>>());
            let mv = special.copied().filter(|_| rng.u8(0..3) == 0).or(rng.choice(moves));
            if let Some(mv) = mv.filter(|_| path.len() == 1 || rng.usize(..40) > 14 + path.len() / 2) {
                path.push(position.play_unchecked(mv));
                evaluators.iter_mut().for_each(|evaluator| evaluator.push(mv));
                played.push(mv);
            } else {
                evaluators.iter_mut().for_each(Evaluator::pop);
                path.pop();
            }
        }
        played
    }
}
