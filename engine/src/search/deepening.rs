//! Iterative deepening with aspiration windows, and the decision to stop.

use std::cmp::Reverse;

use tabiya_rules::Color;

use super::adjustment::Optimism;
use super::node::{Query, Root};
use super::proof::ProofTree;
use super::report::{Line, Report};
use super::sacrifices::Sacrifices;
use super::searcher::{Searched, Searcher};
use super::{params, time};
use crate::score::{MAX_PLY, Score};

const MAX_DEPTH: i32 = MAX_PLY as i32 - 5;
const FIRST_ASPIRATION_DEPTH: i32 = 4;
/// Each fail-high at the root shortens the next try by a ply, up to this many.
const MAX_FAIL_HIGH_CUT: i32 = 3;
/// On a clock, a forced move is searched only this deep, for a score and a reply to ponder on.
const FORCED_MOVE_DEPTH: i32 = 6;
/// On a clock, a mate is played once the search is this much deeper than twice its length.
const MATE_CONFIRMATION_DEPTH: i32 = 8;

/// How settled the search is.
#[derive(Default)]
struct Trend {
    stable_iterations: i32,
    average_score: Option<Score>,
}

impl Searcher<'_> {
    /// Deepens until a limit is reached. The report has no lines if not even depth 1 was finished.
    pub(super) fn deepen(&mut self) -> Report {
        let last_depth =
            self.shared.limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH as u32) as i32);
        let (mut report, mut trend) = (Report::default(), Trend::default());
        let mut proofs = Color::ALL.map(ProofTree::new);
        let mut sacrifices = Sacrifices::new(self.shared.request.game.position(), &self.root_moves);
        for depth in 1..=last_depth {
            self.root_depth = depth;
            if self.look_for_surprises(&report, &mut proofs, &mut sacrifices).is_err() {
                break;
            }
            let Ok(lines) = self.iterate() else {
                self.salvage(&mut report);
                break;
            };
            let previous_best = report.best_move();
            (report.depth, report.lines) = (depth, lines);
            self.publish_nodes();
            if let Some(observer) = &mut self.observer {
                observer.iteration(&self.shared.dress(report.clone()));
                trend.stable_iterations =
                    if report.best_move() == previous_best { trend.stable_iterations + 1 } else { 0 };
                if self.should_stop(&report, &mut trend) {
                    break;
                }
            }
        }
        self.publish_nodes();
        report
    }

    /// The side searches for what pruning hides. They run on the main thread, until a mate is known.
    fn look_for_surprises(
        &mut self,
        report: &Report,
        proofs: &mut [ProofTree],
        sacrifices: &mut Sacrifices,
    ) -> Searched<()> {
        if self.observer.is_none() || self.handicap.is_some() || report.score().plies_to_mate().is_some() {
            return Ok(());
        }
        proofs.iter_mut().try_for_each(|tree| self.work_on_proof(tree))?;
        self.try_sacrifices(sacrifices, report.score())
    }

    /// One iteration: the best line, then the best of the remaining moves, and so on.
    fn iterate(&mut self) -> Searched<Vec<Line>> {
        let count = self.shared.request.lines.min(self.root_moves.moves.len());
        if let Some(score) = self.root_moves.moves[0].average {
            self.optimism = Optimism::new(self.shared.request.game.position().side_to_move(), score);
        }
        for line in 0..count {
            self.root_moves.line = line;
            self.selective_depth = 0;
            self.aspirate()?;
        }
        // A move with a proven mate belongs in the set, even if this iteration has lost sight of it.
        let game = self.shared.request.game;
        let mut lines: Vec<_> =
            self.root_moves
                .moves
                .iter_mut()
                .enumerate()
                .filter_map(|(index, root_move)| {
                    if index < count { root_move.publish(game) } else { root_move.proven_mate.clone() }
                })
                .collect();
        lines.sort_by_key(|line| Reverse(line.score));
        lines.truncate(count);
        for (rank, line) in lines.iter().enumerate() {
            let index = self.root_moves.moves.iter().position(|root_move| root_move.mv == line.moves[0]);
            self.root_moves.moves.swap(rank, index.unwrap_or(rank));
        }
        Ok(lines)
    }

    /// Searches in a narrow window around the expected score, and widens it until the score falls inside.
    fn aspirate(&mut self) -> Searched<()> {
        let expected = self.root_moves.moves[self.root_moves.line]
            .average
            .filter(|_| self.root_depth >= FIRST_ASPIRATION_DEPTH);
        let size = expected.map_or(0, |score| if score.is_decisive() { 0 } else { score.units() });
        let mut width = params::aspiration_width() + size * size / params::aspiration_score_divisor();
        let below = |score: Score, width: i32| (score - width).max(-Score::INFINITE);
        let above = |score: Score, width: i32| (score + width).min(Score::INFINITE);
        let mut alpha = expected.map_or(-Score::INFINITE, |score| below(score, width));
        let mut beta = expected.map_or(Score::INFINITE, |score| above(score, width));
        let mut depth_cut = 0;
        loop {
            self.root_window = beta - alpha;
            self.root_moves.forget_open_scores();
            let query = Query {
                ply: 0,
                depth: (self.root_depth - depth_cut).max(1),
                alpha,
                beta,
                is_cut: false,
                excluded: None,
            };
            let result = self.search::<Root>(self.shared.request.game.position(), query);
            self.root_moves.sort_open_moves();
            let score = result?;
            if score <= alpha {
                (beta, alpha, depth_cut) = (beta.towards(alpha, 50), below(score, width), 0);
            } else if score >= beta {
                beta = above(score, width);
                depth_cut = if score.is_decisive() { 0 } else { (depth_cut + 1).min(MAX_FAIL_HIGH_CUT) };
            } else {
                return Ok(());
            }
            width = (width + 1 + width * params::aspiration_growth() / 100).min(2 * Score::INFINITE.units());
        }
    }

    /// Takes from an interrupted iteration a line that was searched to its end. Mates, given or taken, and
    /// sets of lines are left as the last whole iteration had them.
    fn salvage(&mut self, report: &mut Report) {
        let leader = &mut self.root_moves.moves[0];
        if self.shared.request.lines == 1
            && !report.score().is_decisive()
            && leader.is_exact
            && leader.latest.as_ref().is_some_and(|line| !line.score.is_decisive())
            && let Some(line) = leader.publish(self.shared.request.game)
        {
            report.lines = vec![line];
        }
    }

    fn should_stop(&mut self, report: &Report, trend: &mut Trend) -> bool {
        let (shared, score) = (self.shared, report.score());
        let mate = score.moves_to_mate().map(i32::unsigned_abs);
        if shared.request.signals.is_stopped()
            || mate.zip(shared.limits.mate).is_some_and(|(found, wanted)| found <= wanted)
        {
            return true;
        }
        let average = trend.average_score.unwrap_or(score);
        trend.average_score = Some(score.towards(average, 70));

        let effort = self.root_moves.moves[0].nodes as f64 / self.nodes.max(1) as f64;
        let patience = time::patience(effort, trend.stable_iterations, average - score);
        let is_obvious = (self.root_moves.moves.len() == 1 && report.depth >= FORCED_MOVE_DEPTH)
            || score
                .plies_to_mate()
                .is_some_and(|plies| report.depth >= 2 * plies as i32 + MATE_CONFIRMATION_DEPTH);
        let is_late =
            |soft: std::time::Duration| shared.elapsed().as_secs_f64() >= soft.as_secs_f64() * patience;
        self.has_thought_enough = shared.budget.soft.is_some_and(|soft| is_obvious || is_late(soft))
            || shared.budget.hard.is_some_and(|hard| shared.elapsed() >= hard);
        self.has_thought_enough && !shared.request.signals.is_pondering()
    }
}
