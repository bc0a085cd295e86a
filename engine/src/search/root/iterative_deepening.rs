//! Iterative deepening, and the decision to stop.

use std::time::Duration;

use super::aspiration::Window;
use super::node::RootSearch;
use super::plan::Plan;
use super::time::Trend;
use crate::params;
use crate::score::{MAX_PLY, Score};
use crate::search::proof::Proofs;
use crate::search::report::{Line, Progress, Report};
use crate::search::strength::Strength;
use crate::search::tree::{Optimism, Searcher, Worker};
use crate::search::watch::{Searched, Watch};

const MAX_DEPTH: u32 = MAX_PLY as u32 - 5;

/// Deepens until a limit is reached. The report has no lines if not even depth 1 was finished.
pub(crate) fn search_root<'a>(
    plan: &'a Plan,
    worker: &'a mut Worker,
    is_main: bool,
    listener: Option<&'a mut dyn FnMut(Progress)>,
) -> Report {
    let mut searcher = Searcher::new(worker, &plan.game, &plan.table, Watch::new(&plan.meter, is_main));
    searcher.tablebases = plan.tablebases_in_tree.as_ref();
    searcher.handicap = plan.options.strength.map(Strength::handicap);
    let root_moves = plan.root_moves.clone();
    RootSearch { plan, searcher, root_moves, calm_windows: 0, changes_of_mind: 0, listener }
        .iterative_deepening()
}

impl RootSearch<'_> {
    fn iterative_deepening(&mut self) -> Report {
        let last_depth = self.plan.options.limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
        let us = self.plan.game.position().side_to_move();
        let mut report = self.plan.options.resumed.clone();
        let mut trend = Trend::new(self.searcher.last_scores[us]);
        self.root_moves.resume(&report.lines);
        let mut proofs = Proofs::new();
        for depth in report.depth + 1..=last_depth {
            self.searcher.root_depth = depth as i32;
            self.searcher.watch.is_on_first_iteration = depth == 1;
            if self.look_for_mate(&report, &mut proofs).is_err() {
                break;
            }
            let Ok(lines) = self.iterate() else {
                self.salvage(&mut report);
                break;
            };
            report.depth = depth;
            report.lines = lines;
            self.searcher.watch.publish_counts();
            if let Some(listener) = &mut self.listener {
                listener(Progress::Iteration(self.plan.complete_report(report.clone())));
            }
            if self.searcher.watch.is_main && self.should_stop(&report, &mut trend) {
                break;
            }
        }
        self.searcher.watch.publish_counts();
        self.searcher.last_scores[us] = report.score();
        report
    }

    /// The proofs run on the main thread, until a mate is known.
    fn look_for_mate(&mut self, report: &Report, proofs: &mut Proofs) -> Searched<()> {
        let Plan { game, options, table, .. } = self.plan;
        let watch = &mut self.searcher.watch;
        if !watch.is_main
            || options.strength.is_some()
            || report.score().and_then(Score::plies_to_mate).is_some()
        {
            return Ok(());
        }
        proofs.work(game, &options.limits, table, watch)
    }

    /// One iteration: the best line, then the best of the remaining moves, and so on.
    fn iterate(&mut self) -> Searched<Vec<Line>> {
        let count = self.plan.options.lines.min(self.root_moves.moves.len());
        if let Some(score) = self.root_moves.moves[0].average {
            self.searcher.optimism = Optimism::new(self.plan.game.position().side_to_move(), score);
        }
        self.root_moves.begin_iteration();
        for line in 0..count {
            self.root_moves.line = line;
            self.searcher.selective_depth = 0;
            self.find_line()?;
        }
        Ok(self.root_moves.publish(&self.plan.game, count))
    }

    fn find_line(&mut self) -> Searched<()> {
        let depth = self.searcher.root_depth;
        let leader = &self.root_moves.moves[self.root_moves.line];
        let mut window = Window::new(leader.average, depth, self.calm_windows);
        self.searcher.last_pv = leader.latest.as_ref().map(|line| line.moves.clone()).unwrap_or_default();
        self.calm_windows += i32::from(depth >= params::aspiration_depth());
        loop {
            let query = window.query(depth);
            self.searcher.root_window = query.beta - query.alpha;
            self.root_moves.forget_open_scores();
            let result = self.search(query);
            self.root_moves.sort_open_moves();
            if !window.widen_for(result?) {
                return Ok(());
            }
            self.calm_windows = 0;
        }
    }

    /// Takes from an interrupted iteration a line that was searched to its end or, in a game, a new move that failed
    /// high. Mates, given or taken, and sets of lines are left as the last whole iteration had them.
    fn salvage(&mut self, report: &mut Report) {
        let leader = &mut self.root_moves.moves[0];
        let is_urgent = self.plan.options.limits.clock.is_some() && report.best_move() != Some(leader.mv);
        leader.latest = leader
            .unfinished
            .take()
            .filter(|line| !line.score.is_decisive() && (is_urgent || !line.is_lower_bound));
        if self.plan.options.lines == 1
            && !report.score().is_some_and(Score::is_decisive)
            && let Some(line) = leader.publish(&self.plan.game)
        {
            report.lines = vec![line];
        }
    }

    fn should_stop(&mut self, report: &Report, trend: &mut Trend) -> bool {
        let Plan { options, budget, meter, .. } = self.plan;
        let watch = &mut self.searcher.watch;
        let mate = report.score().and_then(Score::moves_to_mate).map(i32::unsigned_abs);
        if options.signals.is_stopped()
            || mate.zip(options.limits.mate).is_some_and(|(found, wanted)| found <= wanted)
        {
            return true;
        }
        let effort = self.root_moves.moves[0].nodes as f64 / watch.nodes.max(1) as f64;
        let patience = trend.patience_after(report, effort, std::mem::take(&mut self.changes_of_mind));
        let depth = report.depth as i32;
        let is_obvious = (self.root_moves.moves.len() == 1 && depth >= params::forced_move_depth())
            || report
                .score()
                .and_then(Score::plies_to_mate)
                .is_some_and(|plies| depth >= 2 * plies as i32 + params::mate_confirmation_depth());
        let is_late = |soft: Duration| meter.started.elapsed().as_secs_f64() >= soft.as_secs_f64() * patience;
        watch.has_thought_enough =
            budget.soft.is_some_and(|soft| is_obvious || is_late(soft)) || meter.is_past_deadline();
        watch.has_thought_enough && !options.signals.is_pondering()
    }
}
