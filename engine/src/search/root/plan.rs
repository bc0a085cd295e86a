//! All that is settled before a search begins, and that its threads share.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tabiya_rules::Game;

use super::certainty::{self, Hopeless};
use super::moves::RootMoves;
use super::preparation;
use super::time::Budget;
use crate::platform::Stopwatch;
use crate::score::Score;
use crate::search::options::SearchOptions;
use crate::search::report::{Line, Report};
use crate::search::watch::Meter;
use crate::table::TranspositionTable;
use crate::tablebase::Tablebases;

pub(crate) struct Plan {
    pub game: Game,
    pub options: SearchOptions,
    pub budget: Budget,
    pub meter: Meter,
    pub table: Arc<TranspositionTable>,
    pub tablebases_in_tree: Option<Tablebases>,
    pub root_moves: RootMoves,
    hopeless: Hopeless,
}

impl Plan {
    pub(crate) fn new(
        game: &Game,
        mut options: SearchOptions,
        table: Arc<TranspositionTable>,
        tablebases: &Tablebases,
    ) -> Self {
        let started = *options.started.get_or_insert_with(Stopwatch::start);
        let budget = Budget::new(&options.limits, options.overhead, game.position().fullmove_number());
        let tablebases =
            Some(tablebases).filter(|tablebases| tablebases.is_open() && options.strength.is_none());
        let root_moves = preparation::root_moves(game, &options, &budget, tablebases);
        let ranked = root_moves.moves.iter().filter(|root_move| root_move.rank.is_some()).count();
        let meter = Meter {
            signals: options.signals.clone(),
            started,
            deadline: budget.hard,
            node_limit: options
                .limits
                .nodes
                .into_iter()
                .chain(options.strength.map(|level| level.nodes(game.position())))
                .min(),
            nodes: 0.into(),
            tablebase_hits: (ranked as u64).into(),
            is_finished: false.into(),
        };
        // Once the root moves are ranked by distance, probing further would only hide the way to mate.
        let tablebases_in_tree = tablebases.filter(|_| !root_moves.has_distances).cloned();
        let hopeless =
            certainty::hopeless_at_root(game, preparation::who_cannot_mate(game, &options, &budget));
        Self { game: game.clone(), options, budget, meter, table, tablebases_in_tree, root_moves, hopeless }
    }

    /// The result when not even the first iteration was finished, or there is no move to search.
    pub(crate) fn fallback(&self) -> Report {
        let Some(root_move) = self.root_moves.moves.first() else {
            let score = if self.game.position().is_checkmate() { Score::mated_in(0) } else { Score::DRAW };
            return Report { lines: vec![Line::new(score, Vec::new(), 0)], ..Report::default() };
        };
        Report { unsearched_move: Some(root_move.mv), ..Report::default() }
    }

    /// The report as the caller gets it.
    pub(crate) fn complete_report(&self, mut report: Report) -> Report {
        for line in &mut report.lines {
            let root_move =
                self.root_moves.moves.iter().find(|root_move| line.moves.first() == Some(&root_move.mv));
            certainty::apply(line, &self.game, root_move, self.hopeless);
        }
        report.nodes = self.meter.nodes.load(Relaxed);
        report.elapsed = self.meter.started.elapsed();
        report.table_per_mille = self.table.per_mille_full();
        report.tablebase_hits = self.meter.tablebase_hits.load(Relaxed);
        report
    }
}
