//! A proof-number search for mate, which runs between iterations.
//!
//! Alpha-beta follows the evaluation, and so misses long sacrificial mates. This search knows no evaluation:
//! it goes wherever the defender has the least resistance left. What it proves is written into the
//! transposition table, from which the next iteration reads the mate and goes on to shorten it.
//! Of the rest of the search, it imports only `options` and `watch`.

mod tree;

use std::collections::HashMap;

use tabiya_rules::{Color, Game, Position};

use super::options::Limits;
use super::watch::{Searched, Watch};
use crate::draws::RepetitionStack;
use crate::params;
use crate::score::{Bound, MAX_PLY, Score};
use crate::table::{Entry, TranspositionTable, key};
use tree::{NodeId, Tree};

/// The attempts to prove that either side mates.
pub(crate) struct Proofs([Attempt; 2]);

struct Attempt {
    tree: Tree,
    /// Its part of the search's nodes.
    nodes: u64,
}

impl Proofs {
    pub(crate) fn new() -> Self {
        Self(Color::ALL.map(|attacker| Attempt { tree: Tree::new(attacker), nodes: 0 }))
    }

    /// Does the work that is due.
    pub(crate) fn work(
        &mut self,
        game: &Game,
        limits: &Limits,
        table: &TranspositionTable,
        watch: &mut Watch,
    ) -> Searched<()> {
        let alpha_beta_nodes = watch.nodes - self.0.iter().map(|attempt| attempt.nodes).sum::<u64>();
        let mut repetitions = RepetitionStack::new(game);
        let cost = params::proof_nodes_per_step() as u64;
        for attempt in &mut self.0 {
            while attempt.is_due(alpha_beta_nodes, limits) {
                watch.check()?;
                watch.nodes += cost;
                attempt.nodes += cost;
                attempt.tree.grow(game.position(), &mut repetitions);
                if attempt.tree.is_proved() {
                    ProofWriter::new(&attempt.tree, table).store(NodeId::ROOT, game.position());
                }
            }
        }
        Ok(())
    }
}

impl Attempt {
    /// Its share shrinks as the proof recedes, so that in ordinary positions it costs next to nothing.
    fn is_due(&self, alpha_beta_nodes: u64, limits: &Limits) -> bool {
        let Some(resistance) = self.tree.resistance() else { return false };
        let doubt = (100 * u64::from(resistance) / params::proof_doubtful() as u64).saturating_pow(2) / 100;
        let percent =
            if limits.clock.is_some() { params::proof_percent_on_clock() } else { params::proof_percent() };
        self.nodes < alpha_beta_nodes * percent as u64 / (100 + doubt)
    }
}

/// Writes a proof into the table.
struct ProofWriter<'a> {
    tree: &'a Tree,
    table: &'a TranspositionTable,
    /// The plies to mate from each node that has been written, since many paths may lead to it.
    lengths: HashMap<NodeId, usize>,
    /// The same by key. A position may be proved at several plies, and its shortest mate must stay.
    shortest: HashMap<u64, usize>,
}

impl<'a> ProofWriter<'a> {
    fn new(tree: &'a Tree, table: &'a TranspositionTable) -> Self {
        Self { tree, table, lengths: HashMap::new(), shortest: HashMap::new() }
    }

    /// Stores the mates below a proved node, and returns its own plies to mate.
    fn store(&mut self, node: NodeId, position: &Position) -> usize {
        if let Some(&plies) = self.lengths.get(&node) {
            return plies;
        }
        let tree = self.tree;
        let key = key::of(position);
        let attacks = tree.attacks_in(position);
        let lengths = tree
            .proved_moves(node)
            .map(|(mv, child)| (1 + self.store(child, &position.play_unchecked(mv)), mv));
        let best = if attacks {
            lengths.min_by_key(|&(plies, _)| plies)
        } else {
            lengths.max_by_key(|&(plies, _)| plies)
        };
        let Some((plies, mv)) = best else { return 0 };
        self.lengths.insert(node, plies);
        if self.shortest.get(&key).is_none_or(|&known| plies < known) {
            self.shortest.insert(key, plies);
            let result = Some(if attacks {
                (Score::mate_in(plies), Bound::Lower)
            } else {
                (Score::mated_in(plies), Bound::Upper)
            });
            let depth = MAX_PLY as i32;
            let entry = Entry { best_move: Some(mv), result, raw_eval: None, depth, was_pv: false };
            self.table.store(key, 0, &entry);
        }
        plies
    }
}
