//! What the trainer needs from the engine. It is no part of the public interface.

use std::time::Duration;

use once_cell::sync::Lazy;
use tabiya_rules::{Game, Move, Position};

pub use crate::eval::head::*;
pub use crate::eval::inputs::*;
pub use crate::eval::network::*;
pub use crate::eval::simd::{Inputs, LANES, QuadWeights};
pub use crate::eval::wdl::EVEN_ODDS_UNITS;
pub use crate::platform::memory::prefetch;
pub use crate::search::exchange::{gain as exchange_gain, wins_at_least};

use crate::engine::Engine;
use crate::eval::{Evaluator, simd};
use crate::platform::cpu::Cpu;
use crate::search::{Clock, Limits, Pool};

static CPU: Lazy<Cpu> = Lazy::new(Cpu::best);

/// The engine's kernel for a layer whose inputs are mostly zero.
#[inline(always)]
pub fn sparse_layer<const N: usize>(inputs: &[Inputs], weights: &[[QuadWeights; N]]) -> [[i32; LANES]; N] {
    simd::sparse_layer(*CPU, inputs, weights)
}

/// A head's sparse units.
#[inline(always)]
pub fn sparse_units(head: &Head, products: &Products) -> [f32; SPARSE] {
    head.tail.sparse_units(&bytemuck::cast(sparse_layer(products, &head.sparse)))
}

/// The weights in a network file, or `None` if it is of an earlier version, with another shape.
pub fn read_weights(file: &[u8]) -> Result<Option<Box<Weights>>, NetworkError> {
    let Network::Current(_) = Network::from_bytes(file)? else { return Ok(None) };
    let mut weights = bytemuck::zeroed_box::<Weights>();
    bytemuck::bytes_of_mut(&mut *weights).copy_from_slice(&file[file.len() - size_of::<Weights>()..]);
    Ok(Some(weights))
}

/// What a network file says about each position, in the search's units.
pub fn evaluate_with(file: &[u8], positions: &[Position]) -> Result<Vec<i32>, String> {
    let mut evaluator =
        Evaluator::new(Network::from_bytes(file).map_err(|error| error.to_string())?, Cpu::best());
    let evaluate = |position| {
        evaluator.reset(position);
        evaluator.network_output(position)
    };
    Ok(positions.iter().map(evaluate).collect())
}

/// Tabiya with the embedded network, for playing very quick moves.
pub struct Student(Engine);

impl Student {
    /// Fails only if there is no memory.
    pub fn new() -> Result<Self, String> {
        let pool = Pool::on_this_thread(&Network::embedded()).ok_or("there is no memory for a search")?;
        Engine::with_pool(pool, 1).map(Self).map_err(|error| error.to_string())
    }

    /// Forgets all earlier searches.
    pub fn forget(&mut self) {
        self.0.clear();
    }

    /// Searches so many nodes.
    pub fn search(&mut self, game: &Game, nodes: u64) -> Findings {
        self.0
            .pool
            .for_each(move |worker| worker.evaluator.journal = Some(Vec::with_capacity(nodes as usize)));
        // As in a timed game, the proofs then get next to nothing. They evaluate no position.
        let clock = Some(Clock::new(Duration::from_secs(3600), Duration::ZERO));
        let line = self.0.search(game, Limits { clock, ..Limits::nodes(nodes) }).lines.swap_remove(0);
        let journal =
            self.0.pool.for_each(|worker| worker.evaluator.journal.take()).into_iter().flatten().flatten();
        let evaluated = journal.map(|(position, score)| (position, score.units())).collect();
        Findings { line: line.moves, score: line.score.units(), evaluated }
    }
}

/// What a [`Student`] saw in one search. Scores are for the side to move, in the search's units.
pub struct Findings {
    /// The best line.
    pub line: Vec<Move>,
    /// Its score.
    pub score: i32,
    /// The positions that were evaluated on the way, with their scores.
    pub evaluated: Vec<(Position, i32)>,
}
