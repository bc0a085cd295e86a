//! A second look at the root moves that give up material, between the iterations of an analysis.
//!
//! Beside a good move, a sacrifice is so far below alpha that it is pruned before its point shows. Searched
//! alone, in an open window, it shows it many plies sooner. One that comes out on top is no longer reduced at the
//! root, and the next iteration judges it like any other move.

use tabiya_rules::{Move, Position};

use super::history::Played;
use super::node::{Pv, Query};
use super::root::RootMoves;
use super::searcher::{Searched, Searcher};
use super::{params, see};
use crate::score::Score;

struct Sacrifice {
    mv: Move,
    depth: i32,
    score: Score,
    nodes: u64,
}

impl Sacrifice {
    /// Its nodes, weighted by how far it trails. The least burdened is searched next.
    fn burden(&self, best_score: Score) -> u64 {
        self.nodes * ((best_score - self.score).max(0) + params::sacrifice_patience()) as u64
    }
}

pub(super) struct Sacrifices(Vec<Sacrifice>);

impl Sacrifices {
    pub(super) fn new(position: &Position, root_moves: &RootMoves) -> Self {
        let moves =
            root_moves.moves.iter().filter(|root_move| !root_move.is_dead).map(|root_move| root_move.mv);
        let losing = moves.filter(|&mv| !see::wins_at_least(position, mv, 0));
        Self(losing.map(|mv| Sacrifice { mv, depth: 0, score: Score::DRAW, nodes: 0 }).collect())
    }

    fn nodes(&self) -> u64 {
        self.0.iter().map(|sacrifice| sacrifice.nodes).sum()
    }
}

impl Searcher<'_> {
    /// Gives the sacrifices their share of the nodes. On a game's clock they get none.
    pub(super) fn try_sacrifices(&mut self, sacrifices: &mut Sacrifices, best_score: Score) -> Searched<()> {
        if self.shared.limits.clock.is_some() || self.nodes < params::sacrifice_first_node() as u64 {
            return Ok(());
        }
        let (leader, root_depth) = (self.root_moves.moves[0].mv, self.root_depth);
        let is_open = |sacrifice: &&mut Sacrifice| {
            sacrifice.mv != leader && sacrifice.depth < root_depth && !sacrifice.score.is_decisive()
        };
        while sacrifices.nodes() * 100 < self.nodes * params::sacrifice_percent() as u64
            && let Some(next) =
                sacrifices.0.iter_mut().filter(is_open).min_by_key(|open| open.burden(best_score))
        {
            self.deepen_sacrifice(next)?;
            self.root_moves.set_promising(next.mv, next.score > best_score);
        }
        Ok(())
    }

    fn deepen_sacrifice(&mut self, sacrifice: &mut Sacrifice) -> Searched<()> {
        let (position, nodes_before) = (self.shared.request.game.position(), self.nodes);
        let (alpha, beta) = (-Score::INFINITE, Score::INFINITE);
        sacrifice.depth += 1;
        let query = Query { ply: 1, depth: sacrifice.depth, alpha, beta, is_cut: false, excluded: None };
        let child = self.play(position, 0, Played::new(position, sacrifice.mv));
        sacrifice.score = -self.search::<Pv>(&child, query)?;
        self.take_back();
        sacrifice.nodes += self.nodes - nodes_before;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::root::RootMove;
    use super::*;

    #[test]
    fn the_moves_that_lose_material_are_chosen() {
        // The king guards the pawn, and every other move of the rook is safe.
        let position: Position = "8/7k/6p1/8/6R1/8/8/K7 w".parse().unwrap();
        let moves: Vec<_> = position.legal_moves().into_iter().map(RootMove::new).collect();
        let count = moves.len();
        let Sacrifices(chosen) = Sacrifices::new(&position, &RootMoves::new(moves, count));
        assert_eq!(chosen.iter().map(|sacrifice| sacrifice.mv.to().to_string()).collect::<Vec<_>>(), ["g6"]);
    }
}
