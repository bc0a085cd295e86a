//! The root node. It prunes nothing, and notes what it finds about each move.

use std::time::Duration;

use super::moves::RootMoves;
use super::plan::Plan;
use crate::params;
use crate::score::Score;
use crate::search::order::{move_picker::MovePicker, threats::Threats};
use crate::search::report::{Line, Progress};
use crate::search::tree::{Candidate, Node, Outcome, Query, Root, Searcher, Standings};
use crate::search::watch::Searched;

/// Root moves are announced only once a search has run this long, and this deep.
const ANNOUNCE_AFTER_TIME: Duration = Duration::from_secs(3);
const ANNOUNCE_AFTER_DEPTH: i32 = 8;

/// One thread at the root of a search.
pub(super) struct RootSearch<'a> {
    pub plan: &'a Plan,
    pub searcher: Searcher<'a>,
    pub root_moves: RootMoves,
    /// How many of the last aspiration windows in a row have held their score at the first try.
    pub calm_windows: i32,
    /// How often, in this iteration, a later move has overtaken the best one.
    pub changes_of_mind: u32,
    /// Only the main thread has one, and only if the caller listens.
    pub listener: Option<&'a mut dyn FnMut(Progress)>,
}

impl RootSearch<'_> {
    pub(super) fn search(&mut self, query: Query) -> Searched {
        let position = self.plan.game.position();
        let searcher = &mut self.searcher;
        searcher.enter::<Root>(position, 0, query.alpha, query.beta)?;
        let mut node =
            Node { stored_move: self.root_moves.leader(), ..searcher.look_up::<Root>(position, query) };
        searcher.evaluate(&mut node);
        let (score, bound, best_move) = match self.search_moves(&node)? {
            Outcome::Settled(score) => return Ok(score),
            Outcome::Searched { score, bound, best_move } => (score, bound, best_move),
        };
        // With moves left out, the score is not that of the position.
        if self.root_moves.is_on_first_line() {
            self.searcher.heuristics.after_result(&node, [None; 2], score, bound, best_move);
            if self.root_moves.has_every_move() {
                self.searcher.store_in_table(
                    position,
                    0,
                    &node.entry_for(query.depth, Some((score, bound)), best_move),
                );
            }
        }
        Ok(score)
    }

    fn search_moves(&mut self, node: &Node) -> Searched<Outcome> {
        let position = node.position;
        let threats = Threats::new(node.position);
        let around = self.searcher.stack.surroundings(position, 0, &threats);
        self.searcher.stack[0].around = around;
        let mut picker = MovePicker::new(node.stored_move);
        let mut standings = Standings::new(node.query.alpha);
        while let Some(mv) = picker.next(position, self.searcher.heuristics.histories, &around, &threats) {
            if !self.root_moves.is_open(mv) {
                continue;
            }
            standings.moves_seen += 1;
            let histories = &*self.searcher.heuristics.histories;
            let number = standings.moves_seen;
            let candidate =
                Candidate::new(position, histories, &around, mv, number, picker.is_at_bad_noisy());
            self.announce(&candidate);
            let score = self.search_move(node, &candidate, &standings)?;
            self.changes_of_mind +=
                u32::from(number > 1 && score > standings.alpha && self.root_moves.is_on_first_line());
            self.searcher.record::<Root>(0, candidate.played, score, &mut standings);
            if score >= node.query.beta {
                break;
            }
        }
        Ok(self.searcher.sum_up::<Root>(node, &around, &standings))
    }

    fn announce(&mut self, candidate: &Candidate) {
        let depth = self.searcher.root_depth;
        if let Some(listener) = &mut self.listener
            && depth > ANNOUNCE_AFTER_DEPTH
            && self.plan.meter.started.elapsed() > ANNOUNCE_AFTER_TIME
        {
            let number = candidate.number as usize + self.root_moves.line;
            listener(Progress::RootMove { depth: depth as u32, mv: candidate.played.mv, number });
        }
    }

    #[inline(never)]
    fn search_move(&mut self, node: &Node, candidate: &Candidate, standings: &Standings) -> Searched {
        let mv = candidate.played.mv;
        let searcher = &mut self.searcher;
        let index = self.root_moves.moves.iter().position(|root_move| root_move.mv == mv).unwrap_or(0);
        let root_move = &mut self.root_moves.moves[index];
        let nodes_before = searcher.watch.nodes;
        searcher.variations.clear(1);
        let score = if root_move.is_dead {
            searcher.watch.nodes += 1;
            Score::DRAW
        } else {
            searcher.search_move::<Root>(node, candidate, standings, 0)?
        };

        root_move.nodes += searcher.watch.nodes - nodes_before;
        if candidate.number == 1 || score > standings.alpha {
            let moves = [&[mv], searcher.variations.from(1)].concat();
            debug_assert!(moves.iter().try_fold(node.position.clone(), |at, &mv| at.play(mv)).is_ok());
            let line = Line::new(score, moves, searcher.selective_depth.max(1));
            root_move.unfinished = (score > standings.alpha)
                .then(|| Line { is_lower_bound: score >= node.query.beta, ..line.clone() });
            root_move.latest = Some(line);
            root_move.average =
                Some(score.towards(root_move.average.unwrap_or(score), params::aspiration_memory()));
        }
        Ok(score)
    }
}
