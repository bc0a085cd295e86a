//! Static evaluation: an efficiently updatable neural network, and rules of its own for a few endings.

mod accumulator;
pub(crate) mod endings;
mod first_layer;
pub(crate) mod head;
pub(crate) mod inputs;
pub(crate) mod network;
pub(crate) mod simd;
pub(crate) mod wdl;

use tabiya_rules::Position;

use crate::{platform::cpu::Cpu, score::Score};
use accumulator::Accumulators;
use network::{Network, OUTPUT_ONE, version_1};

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
        Self { accumulators: Accumulators::new(), network, cpu, journal: None }
    }

    pub(crate) fn reset(&mut self, root: &Position) {
        self.accumulators.reset(root);
    }

    /// Follows a move to `position`. A pass needs no call.
    #[inline(always)]
    pub(crate) fn push(&mut self, position: &Position) {
        self.accumulators.push(position);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.accumulators.pop();
    }

    /// The evaluation of `position`, which must be the end of the path.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, position: &Position) -> Score {
        let units = endings::evaluate(position).unwrap_or_else(|| self.network_units(position));
        let score = Score::evaluation(units);
        if let Some(journal) = &mut self.journal {
            note(journal, position, score);
        }
        score
    }

    #[inline(always)]
    fn network_units(&mut self, position: &Position) -> i32 {
        let output = self.network_output(position);
        match self.network {
            Network::Current(_) => output,
            Network::Version1(_) => wdl::units_of(output.saturating_mul(100) / version_1::PAWN_UNITS),
        }
    }

    #[inline(always)]
    pub(crate) fn network_output(&mut self, position: &Position) -> i32 {
        self.cpu.run_wide(
            #[inline(always)]
            |cpu| self.forward(cpu, position),
        )
    }

    #[inline(always)]
    fn forward(&mut self, cpu: Cpu, position: &Position) -> i32 {
        let output = match &self.network {
            Network::Current(layers) => {
                let (us, rows) = (position.side_to_move(), self.accumulators.rows(cpu, &layers.first));
                let products = head::multiply_halves([&rows[us], &rows[!us]]);
                layers.heads[head::head_index(position.occupied().count())].apply(cpu, &products)
            }
            Network::Version1(weights) => weights.output(position),
        };
        (output * OUTPUT_ONE as f32) as i32
    }
}

#[cold]
#[inline(never)]
fn note(journal: &mut Vec<(Position, Score)>, position: &Position, score: Score) {
    journal.push((position.clone(), score));
}

#[cfg(test)]
mod tests {
    use tabiya_rules::Move;

    use super::*;

    const STARTS: [&str; 4] = [
        "r3k2r/1P4p1/8/2pP3P/8/8/1p4P1/R3K2R w KQkq c6",
        "1rk3r1/pppppppp/8/8/8/8/PPPPPPPP/1RK3R1 w GBgb",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq",
        "4k3/pppppppp/8/P1P1P1P1/1q1Q4/8/8/5KR1 b G",
    ];

    /// A trained network has rows of zeros, which would hide a wrong update.
    fn random_network(rng: &mut fastrand::Rng) -> Network {
        let mut weights = bytemuck::zeroed_box::<network::Weights>();
        weights.inputs.iter_mut().flat_map(|row| &mut row.0).for_each(|weight| *weight = rng.i8(-9..=11));
        for head in &mut weights.heads {
            let bytes = bytemuck::bytes_of_mut(head);
            bytemuck::cast_slice_mut(bytes).fill_with(|| rng.f32() / 16.0);
        }
        Network::from_bytes(&weights.to_file()).unwrap()
    }

    #[test]
    fn lazy_updates_match_a_scalar_rebuild_through_every_kind_of_move() {
        let mut rng = fastrand::Rng::with_seed(5);
        let (network, scalar) = (random_network(&mut rng), Cpu::available()[0]);
        let Network::Current(layers) = &network else { unreachable!() };
        let (mut fresh, mut played) = (Evaluator::new(network.clone(), scalar), Vec::new());
        for (cpu, start) in Cpu::available().into_iter().flat_map(|cpu| STARTS.map(|start| (cpu, start))) {
            let mut evaluator = Evaluator::new(network.clone(), cpu);
            let mut path: Vec<Position> = vec![start.parse().unwrap()];
            evaluator.reset(&path[0]);
            for _ in 0..3000 {
                let position = path.last().unwrap().clone();
                if rng.u8(0..3) == 0 {
                    fresh.reset(&position);
                    assert_eq!(evaluator.network_output(&position), fresh.network_output(&position));
                    let [ours, rebuilt] =
                        [(&mut evaluator, cpu), (&mut fresh, scalar)].map(|(evaluator, cpu)| {
                            evaluator.accumulators.rows(cpu, &layers.first).map(|row| row.0)
                        });
                    assert_eq!(ours, rebuilt, "{position}");
                }
                let moves = position.legal_moves();
                let special = rng.choice(moves.iter().filter(|mv| !mv.is_normal()).collect::<Vec<_>>());
                let mv = special.copied().filter(|_| rng.u8(0..3) == 0).or(rng.choice(moves));
                if let Some(mv) = mv.filter(|_| path.len() == 1 || rng.usize(..40) > 14 + path.len() / 2) {
                    path.push(position.play_unchecked(mv));
                    evaluator.push(path.last().unwrap());
                    played.push(mv);
                } else {
                    evaluator.pop();
                    path.pop();
                }
            }
        }
        let kinds: [fn(Move) -> bool; 3] =
            [Move::is_castling, Move::is_en_passant, |mv| mv.promotion().is_some()];
        assert!(kinds.iter().all(|is_kind| played.iter().filter(|&&mv| is_kind(mv)).count() >= 5));
    }
}
