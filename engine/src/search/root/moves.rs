//! The moves at the root, and what is known about each.

use std::cmp::Reverse;

use tabiya_rules::{Game, Move};

use crate::draws::playable_prefix;
use crate::score::Score;
use crate::search::report::Line;
use crate::tablebase::{Rank, TablebaseVerdict};

#[derive(Clone)]
pub(crate) struct RootMove {
    pub mv: Move,
    /// Whether it leads to a position that the prover has shown to be dead.
    pub is_dead: bool,
    /// What a tablebase says. A move competes only with those of the same order.
    pub rank: Option<Rank>,
    /// Its latest search, if that was of the first move or beat alpha. The score may be a bound.
    pub latest: Option<Line>,
    /// What its latest search in this iteration showed, unless that failed low.
    pub unfinished: Option<Line>,
    /// The shortest mate that it is known to give, which a later iteration may fail to find again.
    pub proven_mate: Option<Line>,
    /// A running average of its scores, for the centre of the next window.
    pub average: Option<Score>,
    pub nodes: u64,
}

impl RootMove {
    pub(crate) fn new(mv: Move) -> Self {
        Self {
            mv,
            is_dead: false,
            rank: None,
            latest: None,
            unfinished: None,
            proven_mate: None,
            average: None,
            nodes: 0,
        }
    }

    /// The latest line, fit to be shown: cut where the game would end, and with a mate score only if the
    /// line proves it.
    pub(crate) fn publish(&mut self, game: &Game) -> Option<Line> {
        let mut line = self.latest.clone()?;
        let (length, ends_in_mate) = playable_prefix(game, &line.moves);
        line.moves.truncate(length.max(1));
        if line.score.plies_to_mate().is_some_and(|plies| !ends_in_mate || plies != length) {
            line.score = Score::evaluation(line.score.units());
        }
        match &self.proven_mate {
            Some(proven) if proven.score > line.score => line = proven.clone(),
            _ if line.score.moves_to_mate().is_some_and(|moves| moves > 0) => {
                self.proven_mate = Some(line.clone())
            }
            _ => {}
        }
        if line.score.plies_to_mate().is_none() {
            line.score = self.verdict().map_or(line.score, TablebaseVerdict::score);
        }
        Some(line)
    }

    pub(crate) fn verdict(&self) -> Option<TablebaseVerdict> {
        self.rank?.verdict
    }

    fn order(&self) -> Option<i32> {
        self.rank.map(|rank| rank.order)
    }
}

/// The root moves, best first. With several lines, those before `line` are done for this iteration.
#[derive(Clone, Default)]
pub(crate) struct RootMoves {
    pub moves: Vec<RootMove>,
    pub line: usize,
    /// Whether the distance tables have ranked them.
    pub has_distances: bool,
    has_every_move: bool,
}

impl RootMoves {
    pub(crate) fn new(moves: Vec<RootMove>, legal_moves: usize) -> Self {
        Self {
            has_every_move: moves.iter().filter(|root_move| root_move.rank.is_none()).count() == legal_moves,
            moves,
            line: 0,
            has_distances: false,
        }
    }

    /// Takes up the lines of an earlier search, as if the last iteration had found them.
    pub(crate) fn resume(&mut self, lines: &[Line]) {
        for line in lines.iter().rev() {
            if let Some(index) =
                self.moves.iter().position(|root_move| line.moves.first() == Some(&root_move.mv))
            {
                self.moves[..=index].rotate_right(1);
                self.moves[0].average = Some(line.score);
                self.moves[0].proven_mate =
                    line.score.moves_to_mate().filter(|&moves| moves > 0).map(|_| line.clone());
            }
        }
    }

    pub(crate) fn has_every_move(&self) -> bool {
        self.has_every_move
    }

    pub(crate) fn is_on_first_line(&self) -> bool {
        self.line == 0
    }

    /// The move to try first for the current line.
    pub(crate) fn leader(&self) -> Option<Move> {
        self.moves.get(self.line).filter(|leader| leader.average.is_some()).map(|leader| leader.mv)
    }

    /// Whether a move competes for the current line.
    pub(crate) fn is_open(&self, mv: Move) -> bool {
        let open = &self.moves[self.line..];
        open.iter()
            .find(|open| open.mv == mv)
            .is_some_and(|found| open.iter().all(|other| other.order() <= found.order()))
    }

    /// The best lines of an iteration that searched `count` of them, with their moves put first.
    pub(crate) fn publish(&mut self, game: &Game, count: usize) -> Vec<Line> {
        // A move with a proven mate belongs in the set, even if this iteration has lost sight of it.
        let line_of = |(index, root_move): (usize, &mut RootMove)| {
            if index < count { root_move.publish(game) } else { root_move.proven_mate.clone() }
        };
        let mut lines: Vec<_> = self.moves.iter_mut().enumerate().filter_map(line_of).collect();
        lines.sort_by_key(|line| Reverse(line.score));
        lines.truncate(count);
        for (rank, line) in lines.iter().enumerate() {
            let index = self.moves.iter().position(|root_move| root_move.mv == line.moves[0]);
            self.moves.swap(rank, index.unwrap_or(rank));
        }
        lines
    }

    /// Moves without a score keep their order, since the sort is stable.
    pub(crate) fn sort_open_moves(&mut self) {
        self.moves[self.line..]
            .sort_by_key(|open| Reverse((open.order(), open.latest.as_ref().map(|line| line.score))));
    }

    pub(crate) fn begin_iteration(&mut self) {
        self.moves.iter_mut().for_each(|root_move| root_move.unfinished = None);
    }

    pub(crate) fn forget_open_scores(&mut self) {
        self.moves[self.line..].iter_mut().for_each(|open| open.latest = None);
    }
}
