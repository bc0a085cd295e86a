//! The tree of one attempt to prove a mate. Move orders that meet at the same ply share what follows.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use tabiya_rules::{Color, MAX_MOVES, Move, MoveSet, Position};

use crate::draws::{self, RepetitionStack};
use crate::params;

/// Bounds a tree's nodes to 32 MB.
const MAX_NODES: usize = (1 << 21) - MAX_MOVES;
const MAX_PLIES: u32 = 60;
const IMPOSSIBLE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NodeId(usize);

impl NodeId {
    pub(super) const ROOT: Self = Self(0);
}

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
    fn leaf(mv: Option<Move>, proof: u32, disproof: u32) -> Self {
        Self { proof, disproof, first_child: 0, children: 0, mv }
    }

    fn children(&self) -> std::ops::Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.children)
    }

    fn is_open(&self) -> bool {
        self.proof > 0 && self.disproof > 0
    }
}

/// All that decides what can follow a node. The ply keeps the tree free of cycles.
#[derive(PartialEq, Eq, Hash)]
struct Situation {
    key: u64,
    ply: u32,
    /// Until the fifty-move rule, where that comes within reach.
    plies_left: u32,
}

pub(super) struct Tree {
    attacker: Color,
    nodes: Vec<Node>,
    /// The first node to have been expanded in each situation.
    expanded: HashMap<Situation, usize>,
}

impl Tree {
    pub(super) fn new(attacker: Color) -> Self {
        Self { attacker, nodes: vec![Node::leaf(None, 1, 1)], expanded: HashMap::new() }
    }

    pub(super) fn attacks_in(&self, position: &Position) -> bool {
        position.side_to_move() == self.attacker
    }

    pub(super) fn is_proved(&self) -> bool {
        self.nodes[0].proof == 0
    }

    /// The weight of the defences that are left to refute. `None` once there is nothing more to do.
    pub(super) fn resistance(&self) -> Option<u32> {
        (self.nodes[0].is_open() && self.nodes.len() < MAX_NODES).then_some(self.nodes[0].proof)
    }

    pub(super) fn proved_moves(&self, node: NodeId) -> impl Iterator<Item = (Move, NodeId)> {
        let proved = self.nodes[node.0].children().filter(|&child| self.nodes[child].proof == 0);
        proved.filter_map(|child| Some((self.nodes[child].mv?, NodeId(child))))
    }

    /// Expands the most promising leaf. `history` ends with the root.
    pub(super) fn grow(&mut self, root: &Position, repetitions: &mut RepetitionStack) {
        self.descend(0, root, 0, repetitions);
    }

    fn descend(&mut self, index: usize, position: &Position, ply: u32, repetitions: &mut RepetitionStack) {
        let attacks = self.attacks_in(position);
        let work =
            |&child: &usize| if attacks { self.nodes[child].proof } else { self.nodes[child].disproof };
        match self.nodes[index].children().min_by_key(work).map(|child| (child, self.nodes[child])) {
            None => self.expand(index, position, ply, repetitions),
            Some((child, node @ Node { mv: Some(mv), .. })) if node.is_open() => {
                let next = position.play_unchecked(mv);
                repetitions.push(&next, false);
                self.descend(child, &next, ply + 1, repetitions);
                repetitions.pop();
            }
            // Another move order has settled it.
            Some(_) => {}
        }
        self.sum_up(index, attacks);
    }

    /// The attacker needs one move that mates, and the defender one that does not lose.
    fn sum_up(&mut self, index: usize, attacks: bool) {
        let children = self.nodes[self.nodes[index].children()].iter();
        let proofs = children.clone().map(|child| child.proof);
        let disproofs = children.map(|child| child.disproof);
        // A sum counts shared nodes many times, and must not grow into a verdict.
        let sum = |sum: u32, work: u32| sum.saturating_add(work).min(sum.max(work).max(IMPOSSIBLE - 1));
        (self.nodes[index].proof, self.nodes[index].disproof) = if attacks {
            (proofs.fold(IMPOSSIBLE, u32::min), disproofs.fold(0, sum))
        } else {
            (proofs.fold(0, sum), disproofs.fold(IMPOSSIBLE, u32::min))
        };
    }

    fn expand(&mut self, index: usize, position: &Position, ply: u32, repetitions: &RepetitionStack) {
        let plies_left = draws::plies_left(position).min(MAX_PLIES + 1 - ply);
        let (first_child, children) =
            match self.expanded.entry(Situation { key: position.key(), ply, plies_left }) {
                Entry::Occupied(twin) => {
                    (self.nodes[*twin.get()].first_child, self.nodes[*twin.get()].children)
                }
                Entry::Vacant(place) => {
                    place.insert(index);
                    let first_child = self.nodes.len() as u32;
                    let moves = position.legal_moves();
                    for &mv in &moves {
                        let (proof, disproof) = self.estimate(position, mv, ply + 1, repetitions);
                        self.nodes.push(Node::leaf(Some(mv), proof, disproof));
                    }
                    (first_child, moves.len() as u16)
                }
            };
        self.nodes[index].first_child = first_child;
        self.nodes[index].children = children;
    }

    /// The work to prove and to refute the mate after a move, which leads to `ply`.
    fn estimate(&self, position: &Position, mv: Move, ply: u32, repetitions: &RepetitionStack) -> (u32, u32) {
        let next = position.play_unchecked(mv);
        let proof = if self.attacks_in(position) {
            let mut sum = 0;
            next.for_each_move(MoveSet::All, |defence| sum += weight(&next, defence));
            sum
        } else if next.has_legal_move() {
            weight(position, mv)
        } else {
            IMPOSSIBLE
        };
        let is_over = matches!(proof, 0 | IMPOSSIBLE)
            || ply >= MAX_PLIES
            || draws::plies_left(&next) == 0
            || repetitions.times_seen(&next) > 0
            || next.has_insufficient_material();
        match proof {
            0 if next.in_check() => (0, IMPOSSIBLE),
            _ if is_over => (IMPOSSIBLE, 0),
            _ => (proof, 1),
        }
    }
}

/// How hard a defence is likely to be to refute. Most leave the mating net as it is.
#[inline(always)]
fn weight(position: &Position, defence: Move) -> u32 {
    if defence.from() == position.king(position.side_to_move()) {
        params::proof_king_move_weight() as u32
    } else if position.occupied().contains(defence.to()) {
        params::proof_capture_weight() as u32
    } else {
        1
    }
}

#[cfg(test)]
mod tests {
    use tabiya_rules::Game;

    use super::*;

    /// The tree of White's attempt, once it is settled.
    fn settled(fen: &str) -> Tree {
        let game = Game::new(fen.parse().unwrap());
        let mut tree = Tree::new(Color::White);
        let mut repetitions = RepetitionStack::new(&game);
        while tree.resistance().is_some() {
            tree.grow(game.position(), &mut repetitions);
        }
        assert!(!tree.nodes[0].is_open(), "{fen}");
        tree
    }

    #[test]
    fn a_mate_is_proved_only_if_it_comes_before_the_fifty_move_rule() {
        // The quickest mate takes three moves, all of them quiet.
        for (clock, is_mate) in [(0, true), (95, true), (96, false)] {
            assert_eq!(settled(&format!("k7/8/8/2K5/8/8/8/2R5 w - - {clock} 90")).is_proved(), is_mate);
        }
    }

    #[test]
    fn stalemate_and_being_mated_prove_nothing() {
        for fen in ["k7/P7/2K5/8/8/8/8/8 w - - 90 90", "8/8/8/8/8/5k2/r7/7K w - - 90 90"] {
            assert!(!settled(fen).is_proved(), "{fen}");
        }
    }
}
