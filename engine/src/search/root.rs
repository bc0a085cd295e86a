//! The moves at the root, and what is known about each.

use std::cmp::Reverse;
use std::time::Duration;

use tabiya_rules::{Game, Move};

use super::draws::playable_prefix;
use super::move_loop::{Candidate, Progress, UNREDUCED_ROOT_MOVES};
use super::node::{Node, Root};
use super::report::Line;
use super::searcher::{Searched, Searcher};
use crate::score::Score;
use crate::tablebase::Rank;

/// Root moves are announced only once a search has run this long.
const ANNOUNCE_AFTER: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(super) struct RootMove {
    pub mv: Move,
    /// Whether it leads to a position that the prover has shown to be dead.
    pub is_dead: bool,
    /// What a tablebase says. A move competes only with those of the same order.
    pub rank: Option<Rank>,
    /// Its latest search, if that was of the first move or beat alpha. The score may be a bound.
    pub latest: Option<Line>,
    /// Whether that score lay inside its window.
    pub is_exact: bool,
    /// The shortest mate that it is known to give, which a later iteration may fail to find again.
    pub proven_mate: Option<Line>,
    /// A running average of its scores, for the centre of the next window.
    pub average: Option<Score>,
    pub nodes: u64,
    /// Whether it beat the best move when searched alone, which spares it any reduction.
    pub is_promising: bool,
}

impl RootMove {
    pub(super) fn new(mv: Move) -> Self {
        Self {
            mv,
            is_dead: false,
            rank: None,
            latest: None,
            is_exact: false,
            proven_mate: None,
            average: None,
            nodes: 0,
            is_promising: false,
        }
    }

    /// The latest line, fit to be shown: cut where the game would end, and with a mate score only if the
    /// line proves it.
    pub(super) fn publish(&mut self, game: &Game) -> Option<Line> {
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
            line.score = self.rank.map_or(line.score, |rank| rank.score);
        }
        Some(line)
    }

    fn order(&self) -> Option<i32> {
        self.rank.map(|rank| rank.order)
    }
}

/// The root moves, best first. With several lines, those before `line` are done for this iteration.
#[derive(Clone, Default)]
pub(super) struct RootMoves {
    pub moves: Vec<RootMove>,
    pub line: usize,
    has_every_move: bool,
}

impl RootMoves {
    pub(super) fn new(moves: Vec<RootMove>, legal_moves: usize) -> Self {
        Self {
            has_every_move: moves.iter().filter(|root_move| root_move.rank.is_none()).count() == legal_moves,
            moves,
            line: 0,
        }
    }

    pub(super) fn has_every_move(&self) -> bool {
        self.has_every_move
    }

    pub(super) fn is_on_first_line(&self) -> bool {
        self.line == 0
    }

    /// The move to try first for the current line.
    pub(super) fn leader(&self) -> Option<Move> {
        self.moves.get(self.line).filter(|leader| leader.average.is_some()).map(|leader| leader.mv)
    }

    /// Whether a move competes for the current line.
    pub(super) fn is_open(&self, mv: Move) -> bool {
        let open = &self.moves[self.line..];
        open.iter()
            .find(|open| open.mv == mv)
            .is_some_and(|found| open.iter().all(|other| other.order() <= found.order()))
    }

    pub(super) fn set_promising(&mut self, mv: Move, is_promising: bool) {
        if let Some(root_move) = self.moves.iter_mut().find(|root_move| root_move.mv == mv) {
            root_move.is_promising = is_promising;
        }
    }

    /// Moves without a score keep their order, since the sort is stable.
    pub(super) fn sort_open_moves(&mut self) {
        self.moves[self.line..]
            .sort_by_key(|open| Reverse((open.order(), open.latest.as_ref().map(|line| line.score))));
    }

    pub(super) fn forget_open_scores(&mut self) {
        self.moves[self.line..].iter_mut().for_each(|open| (open.latest, open.is_exact) = (None, false));
    }
}

impl Searcher<'_> {
    #[inline(never)]
    pub(super) fn search_root_move(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        progress: &Progress,
    ) -> Searched {
        let mv = candidate.played.mv;
        if let Some(observer) = &mut self.observer
            && self.root_depth > 8
            && self.shared.elapsed() > ANNOUNCE_AFTER
        {
            observer.root_move(self.root_depth, mv, candidate.number + self.root_moves.line as i32);
        }
        let index = self.root_moves.moves.iter().position(|root_move| root_move.mv == mv).unwrap_or(0);
        let nodes_before = self.nodes;
        self.variations.clear(1);
        let score = if self.root_moves.moves[index].is_dead {
            self.nodes += 1;
            Score::DRAW
        } else if self.root_moves.moves[index].is_promising {
            let early = Candidate { number: candidate.number.min(UNREDUCED_ROOT_MOVES), ..*candidate };
            self.search_move::<Root>(node, &early, progress, 0)?
        } else {
            self.search_move::<Root>(node, candidate, progress, 0)?
        };

        let root_move = &mut self.root_moves.moves[index];
        root_move.nodes += self.nodes - nodes_before;
        if candidate.number == 1 || score > progress.alpha {
            let moves = [&[mv], self.variations.from(1)].concat();
            root_move.latest = Some(Line { score, moves, selective_depth: self.selective_depth.max(1) });
            root_move.is_exact = progress.alpha < score && score < node.query.beta;
            root_move.average = Some(root_move.average.map_or(score, |average| score.towards(average, 50)));
        }
        Ok(score)
    }
}
