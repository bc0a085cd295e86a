//! A second look at the root moves that give up material, between the iterations of an analysis.
//!
//! Beside a good move, a sacrifice is so far below alpha that it is pruned before its point shows. Searched
//! alone, in an open window, it shows it many plies sooner. One that comes out on top is no longer reduced at the
//! root, and the next iteration judges it like any other move.

use tabiya_rules::{Move, Position};

use super::moves::RootMoves;
use crate::params;
use crate::score::Score;
use crate::search::order::{exchange, histories::Played};
use crate::search::tree::{Pv, Query, Searcher};
use crate::search::watch::Searched;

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

    fn deepen(&mut self, searcher: &mut Searcher, position: &Position) -> Searched<()> {
        let (alpha, beta, nodes_before) = (-Score::INFINITE, Score::INFINITE, searcher.watch.nodes);
        self.depth += 1;
        let query = Query { ply: 1, depth: self.depth, alpha, beta, is_cut: false, excluded: None };
        let child = searcher.play(position, 0, Played::new(position, self.mv));
        self.score = -searcher.search::<Pv>(&child, query)?;
        searcher.take_back();
        self.nodes += searcher.watch.nodes - nodes_before;
        Ok(())
    }
}

pub(crate) struct Sacrifices(Vec<Sacrifice>);

impl Sacrifices {
    pub(crate) fn new(position: &Position, root_moves: &RootMoves) -> Self {
        let moves =
            root_moves.moves.iter().filter(|root_move| !root_move.is_dead).map(|root_move| root_move.mv);
        let losing = moves.filter(|&mv| !exchange::wins_at_least(position, mv, 0));
        Self(losing.map(|mv| Sacrifice { mv, depth: 0, score: Score::DRAW, nodes: 0 }).collect())
    }

    fn nodes(&self) -> u64 {
        self.0.iter().map(|sacrifice| sacrifice.nodes).sum()
    }

    /// Gives the sacrifices their share of the nodes.
    pub(crate) fn search(
        &mut self,
        searcher: &mut Searcher,
        position: &Position,
        root_moves: &mut RootMoves,
        best_score: Score,
    ) -> Searched<()> {
        if searcher.watch.nodes < params::sacrifice_first_node() as u64 {
            return Ok(());
        }
        let (leader, root_depth) = (root_moves.moves[0].mv, searcher.root_depth);
        let is_open = |sacrifice: &&mut Sacrifice| {
            sacrifice.mv != leader && sacrifice.depth < root_depth && !sacrifice.score.is_decisive()
        };
        while self.nodes() * 100 < searcher.watch.nodes * params::sacrifice_percent() as u64
            && let Some(next) = self.0.iter_mut().filter(is_open).min_by_key(|open| open.burden(best_score))
        {
            next.deepen(searcher, position)?;
            root_moves.set_promising(next.mv, next.score > best_score);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::moves::RootMove;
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
