//! What the trainer needs from the engine, behind the feature `training`. It is no part of the public interface.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use once_cell::sync::Lazy;
use tabiya_rules::{Game, Move, Position};

pub use crate::eval::format::{NetworkError, version_1, version_2, write as write_weights};
pub use crate::eval::head::{at_most_one, product, rectify};
pub use crate::eval::inputs::{Board, InputList, Scene, numbering};
pub use crate::eval::shape::*;
pub use crate::eval::simd::{Inputs, LANES, QUADS, QuadWeights, SparseWeights};
pub use crate::eval::wdl::EVEN_ODDS_UNITS;
pub use crate::eval::weights::{Head, Tail, Weights};
pub use crate::platform::memory::prefetch;
pub use crate::search::exchange::wins_at_least;

use crate::engine::Engine;
use crate::eval::format::{self, Contents};
use crate::eval::network::{Forward, Network};
use crate::eval::{Evaluator, path::Path, simd};
use crate::platform::cpu::Cpu;
use crate::search::{Clock, Limits, Pool};

static CPU: Lazy<Cpu> = Lazy::new(Cpu::best);

/// The engine's kernel for a layer whose inputs are bytes.
#[inline(always)]
pub fn sparse_layer<const N: usize>(inputs: &[Inputs], weights: &[[QuadWeights; N]]) -> [[i32; LANES]; N] {
    simd::sparse_layer(*CPU, inputs, weights)
}

/// The weights in a network file, or `None` if it is of version 1, which has another shape.
pub fn read_weights(file: &[u8]) -> Result<Option<Weights<'_>>, NetworkError> {
    Ok(match format::read(file)?.0 {
        Contents::Current(weights) => Some(weights),
        Contents::Version1(_) => None,
    })
}

/// What a network file says about each position, in the search's units.
pub fn evaluate_with(file: &[u8], positions: &[Position]) -> Result<Vec<i32>, NetworkError> {
    let mut evaluator = Evaluator::new(&Network::from_bytes(file)?, Cpu::best());
    let evaluate = |position| {
        evaluator.reset(position);
        evaluator.network_units(position)
    };
    Ok(positions.iter().map(evaluate).collect())
}

/// A forward pass that reports each position, with its output.
struct Journal {
    forward: Box<dyn Forward>,
    entries: Sender<(Position, i32)>,
}

impl Forward for Journal {
    fn units(&mut self, path: &mut Path, position: &Position) -> i32 {
        let units = self.forward.units(path, position);
        drop(self.entries.send((position.clone(), units)));
        units
    }
}

/// Tabiya with the embedded network, for playing very quick moves.
pub struct Student {
    engine: Engine,
    evaluated: Receiver<(Position, i32)>,
}

impl Student {
    /// Fails only if there is no memory.
    pub fn new() -> Result<Self, String> {
        let mut pool = Pool::on_this_thread(&Network::embedded()).ok_or("there is no memory for a search")?;
        let (entries, evaluated) = channel();
        pool.for_each(move |worker| {
            let forward = Evaluator::new(&Network::embedded(), Cpu::best()).forward;
            worker.evaluator.forward = Box::new(Journal { forward, entries });
        });
        Ok(Self { engine: Engine::with_pool(pool, 1).map_err(|error| error.to_string())?, evaluated })
    }

    /// Forgets all earlier searches.
    pub fn forget(&mut self) {
        self.engine.clear();
    }

    /// Searches so many nodes.
    pub fn search(&mut self, game: &Game, nodes: u64) -> Findings {
        // As in a timed game, the proofs then get next to nothing. They evaluate no position.
        let clock = Some(Clock::new(Duration::from_secs(3600), Duration::ZERO));
        let best = self.engine.search(game, Limits { clock, ..Limits::nodes(nodes) }).lines.pop();
        let (line, score) = best.map(|line| (line.moves, line.score.units())).unwrap_or_default();
        Findings { line, score, evaluated: self.evaluated.try_iter().collect() }
    }
}

/// What a [`Student`] saw in one search. Scores are for the side to move, in the search's units.
pub struct Findings {
    /// The best line, if there is one.
    pub line: Vec<Move>,
    /// Its score.
    pub score: i32,
    /// The positions that the network evaluated on the way, with its scores.
    pub evaluated: Vec<(Position, i32)>,
}
