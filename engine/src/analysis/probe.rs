//! The many small searches by which a verdict is reached and checked, each sized against the caller's limits.

use std::time::Duration;

use tabiya_rules::{Game, Move};

use crate::engine::Engine;
use crate::search::{Limits, Line, SearchOptions};

/// The effort about doubles with so many plies.
const PLIES_PER_DOUBLING: f64 = 1.5;

/// The caller has stopped the work.
pub(super) struct Stopped;

pub(super) struct Probe<'a> {
    pub engine: &'a mut Engine,
    options: &'a SearchOptions,
    /// The factor on the caller's limits that an effort of 1 stands for.
    scale: f64,
}

impl<'a> Probe<'a> {
    pub(super) fn new(engine: &'a mut Engine, options: &'a SearchOptions) -> Self {
        Self { engine, options, scale: 1.0 }
    }

    /// A probe whose searches all take this share of the effort.
    pub(super) fn scaled(&mut self, share: f64) -> Probe<'_> {
        Probe { engine: self.engine, options: self.options, scale: self.scale * share }
    }

    /// The best line, unless there is no legal move.
    pub(super) fn best(&mut self, game: &Game, effort: f64) -> Result<Option<Line>, Stopped> {
        Ok(self.lines(game, effort, 1, |_| true)?.pop())
    }

    /// The best line that begins otherwise, if there is another move.
    pub(super) fn best_except(
        &mut self,
        game: &Game,
        effort: f64,
        mv: Move,
    ) -> Result<Option<Line>, Stopped> {
        Ok(self.lines(game, effort, 1, |other| other != mv)?.pop())
    }

    /// The best lines among those whose first move is wanted.
    pub(super) fn lines(
        &mut self,
        game: &Game,
        effort: f64,
        lines: usize,
        is_wanted: impl Fn(Move) -> bool,
    ) -> Result<Vec<Line>, Stopped> {
        self.check()?;
        let only: Vec<_> = game.position().legal_moves().into_iter().filter(|&mv| is_wanted(mv)).collect();
        if only.is_empty() {
            return Ok(Vec::new());
        }
        let limits = scaled(self.options.limits, self.scale * effort);
        let options = SearchOptions { limits, started: None, only, lines, ..self.options.clone() };
        let mut report = self.engine.run(game, options, None);
        // With dozens of queens not even one ply may be finished, and the evaluation is then all there is.
        if report.lines.is_empty() {
            let score = self.engine.evaluate(game.position());
            report.lines.push(Line::new(score, Vec::from_iter(report.best_move()), 0));
        }
        self.check().map(|()| report.lines)
    }

    pub(super) fn check(&self) -> Result<(), Stopped> {
        if self.options.signals.is_stopped() { Err(Stopped) } else { Ok(()) }
    }
}

fn scaled(limits: Limits, factor: f64) -> Limits {
    let more_plies = (factor.log2() * PLIES_PER_DOUBLING).round() as i32;
    Limits {
        depth: limits.depth.map(|depth| depth.saturating_add_signed(more_plies).max(1)),
        nodes: limits.nodes.map(|nodes| (nodes as f64 * factor) as u64),
        time: limits
            .time
            .map(|time| Duration::try_from_secs_f64(time.as_secs_f64() * factor).unwrap_or(time)),
        ..limits
    }
}

/// The game after more moves, which a search has shown to be legal.
pub(super) fn continued(game: &Game, moves: &[Move]) -> Game {
    let mut game = game.clone();
    for &mv in moves {
        game.play_on(mv).expect("the moves of a line are legal");
    }
    game
}
