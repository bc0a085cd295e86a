//! A proof-number search for mate, which runs between iterations.
//!
//! Alpha-beta follows the evaluation, and so misses long sacrificial mates. This search knows no evaluation:
//! it goes wherever the defender has the fewest moves left to refute. What it proves is written into the
//! transposition table, from which the next iteration reads the mate and goes on to shorten it.
//! Of the rest of the search, it imports only `request` and `watch`.

use tabiya_rules::{Color, Game, Move, Position};

use super::request::Limits;
use super::watch::{Searched, Watch};
use crate::history::{self, History};
use crate::params;
use crate::score::{Bound, MAX_PLY, Score};
use crate::table::{Entry, Table, key};

/// Bounds a tree's memory to 12 MB.
const MAX_NODES: usize = 750_000;
const MAX_PLIES: usize = 60;
const IMPOSSIBLE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    /// The estimated work to prove the mate, and to refute it. Zero means done.
    proof: u32,
    disproof: u32,
    first_child: u32,
    /// Zero until the node is expanded.
    children: u16,
    mv: Option<Move>,
}

impl Node {
    fn children(&self) -> std::ops::Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.children)
    }
}

/// The attempt to prove that one side mates.
pub(crate) struct ProofTree {
    attacker: Color,
    nodes: Vec<Node>,
    expansions: u64,
}

impl ProofTree {
    pub(crate) fn new(attacker: Color) -> Self {
        let root = Node { proof: 1, disproof: 1, first_child: 0, children: 0, mv: None };
        Self { attacker, nodes: vec![root], expansions: 0 }
    }

    /// Whether it deserves more work, now that the whole search has taken `nodes`. Its share shrinks as the
    /// proof recedes, so that in ordinary positions it costs next to nothing.
    fn is_due(&self, nodes: u64, limits: &Limits) -> bool {
        let Node { proof, disproof, .. } = self.nodes[0];
        let doubt = if limits.mate.is_some() {
            0
        } else {
            u64::from(proof).pow(2) / params::proof_promising() as u64
        };
        let thrift = if limits.clock.is_some() { params::proof_thrift_on_clock() as u64 } else { 1 };
        let share = nodes / thrift / (params::proof_share() as u64 + doubt);
        proof > 0 && disproof > 0 && self.nodes.len() < MAX_NODES && self.expansions < share
    }

    fn leaf(&self, position: &Position, mv: Move, ply: usize, is_repetition: bool) -> Node {
        let (moves, attacks) =
            (position.count_legal_moves() as u32, position.side_to_move() == self.attacker);
        let is_over = moves == 0 || is_repetition || history::plies_left(position) == 0 || ply >= MAX_PLIES;
        let (proof, disproof) = match attacks {
            false if moves == 0 && position.in_check() => (0, IMPOSSIBLE),
            _ if is_over || position.has_insufficient_material() => (IMPOSSIBLE, 0),
            true => (1, moves),
            false => (moves, 1),
        };
        Node { proof, disproof, first_child: 0, children: 0, mv: Some(mv) }
    }

    /// Expands the most promising leaf below a node. `history` ends with its position.
    fn grow(&mut self, index: usize, position: &Position, ply: usize, history: &mut History) {
        let attacks = position.side_to_move() == self.attacker;
        let most_promising = self.nodes[index]
            .children()
            .min_by_key(|&child| if attacks { self.nodes[child].proof } else { self.nodes[child].disproof });
        match most_promising.and_then(|child| Some((child, self.nodes[child].mv?))) {
            Some((child, mv)) => {
                let next = position.play_unchecked(mv);
                history.push(&next, false);
                self.grow(child, &next, ply + 1, history);
                history.pop();
            }
            None => self.expand(index, position, ply, history),
        }

        let children = self.nodes[self.nodes[index].children()].iter();
        let (proofs, disproofs) =
            (children.clone().map(|child| child.proof), children.map(|child| child.disproof));
        (self.nodes[index].proof, self.nodes[index].disproof) = if attacks {
            (proofs.fold(IMPOSSIBLE, u32::min), disproofs.fold(0, u32::saturating_add))
        } else {
            (proofs.fold(0, u32::saturating_add), disproofs.fold(IMPOSSIBLE, u32::min))
        };
    }

    fn expand(&mut self, index: usize, position: &Position, ply: usize, history: &History) {
        let moves = position.legal_moves();
        (self.nodes[index].first_child, self.nodes[index].children) =
            (self.nodes.len() as u32, moves.len() as u16);
        self.expansions += 1;
        for mv in moves {
            let child = position.play_unchecked(mv);
            self.nodes.push(self.leaf(&child, mv, ply + 1, history.times_seen(&child) > 0));
        }
    }

    /// Does the work that is due. Each expansion counts as a node, and takes about as long as one.
    pub(crate) fn work(
        &mut self,
        game: &Game,
        limits: &Limits,
        table: &Table,
        watch: &mut Watch,
    ) -> Searched<()> {
        let mut history = History::new(game);
        while self.is_due(watch.nodes, limits) {
            watch.check()?;
            watch.nodes += 1;
            self.grow(0, game.position(), 0, &mut history);
            if self.nodes[0].proof == 0 {
                self.store(table, 0, game.position());
            }
        }
        Ok(())
    }

    /// Stores the mates below a proved node, and returns its own plies to mate.
    fn store(&self, table: &Table, index: usize, position: &Position) -> usize {
        let proved = self.nodes[index].children().filter(|&child| self.nodes[child].proof == 0);
        let lengths = proved.filter_map(|child| {
            let mv = self.nodes[child].mv?;
            Some((1 + self.store(table, child, &position.play_unchecked(mv)), mv))
        });
        let attacks = position.side_to_move() == self.attacker;
        let best = if attacks {
            lengths.min_by_key(|&(plies, _)| plies)
        } else {
            lengths.max_by_key(|&(plies, _)| plies)
        };
        let Some((plies, mv)) = best else { return 0 };
        let result = if attacks {
            (Score::mate_in(plies), Bound::Lower)
        } else {
            (Score::mated_in(plies), Bound::Upper)
        };
        let entry = Entry {
            best_move: Some(mv),
            result: Some(result),
            raw_eval: None,
            depth: MAX_PLY as i32,
            was_pv: false,
        };
        table.store(key::of(position), 0, &entry);
        plies
    }
}
