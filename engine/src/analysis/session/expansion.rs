//! Growing a session's tree by many searches, on several engines at once.

use std::collections::HashSet;
use std::sync::mpsc;
use std::time::Duration;

use tabiya_rules::{Game, Move};

use super::backup::Backup;
use super::frontier::{self, Task};
use super::keeper::Keeper;
use super::{key, search};
use crate::draws;
use crate::engine::{Conditions, Engine};
use crate::platform::Stopwatch;
use crate::search::{Limits, Progress, Report, SearchOptions, Signals};

/// The root's own search gets this fraction of the time or nodes. Its depth sets that of all the others.
const ROOT_SHARE: u32 = 24;
/// The same as a time, where there is no limit, and as a percentage of a depth.
const ROOT_TIME: Duration = Duration::from_secs(5);
const ROOT_DEPTH: u32 = 70;
const TICK: Duration = Duration::from_millis(100);

struct Expansion<'a> {
    keeper: &'a mut Keeper,
    root: &'a Game,
    first_moves: Vec<Move>,
    options: &'a SearchOptions,
    conditions: Conditions,
    backup: Backup,
    started: Stopwatch,
    /// Of each search below the root.
    depth: u32,
    /// The result so far, with the nodes of all searches that have ended.
    report: Report,
}

pub(super) fn run(
    keeper: &mut Keeper,
    engines: &mut [Engine],
    game: &Game,
    options: &SearchOptions,
    mut listener: impl FnMut(Progress),
) -> Report {
    let Some(first) = engines.first_mut() else { return Report::default() };
    let started = options.started.unwrap_or_else(Stopwatch::start);
    let conditions = first.conditions();
    let report = search::run(
        keeper,
        first,
        game,
        SearchOptions { limits: root_limits(options.limits), ..options.clone() },
        &mut listener,
    );
    if report.depth == 0 || report.best_move().is_none() {
        return report;
    }
    let depths =
        keeper.studies.under(conditions, key::of_game(game)).map(|kept| u32::from(kept.stored.depth));
    let mut expansion = Expansion {
        // One ply less is as deep, as seen from the root.
        depth: depths.max().unwrap_or(report.depth).max(2) - 1,
        keeper,
        root: game,
        first_moves: search::allowed(game, &options.only),
        options,
        conditions,
        backup: Backup::new(conditions, Signals::new()),
        started,
        report,
    };
    expansion
        .grow(engines.iter_mut().filter(|engine| engine.conditions() == conditions).collect(), &mut listener);
    Report { elapsed: started.elapsed(), ..expansion.report }
}

fn root_limits(limits: Limits) -> Limits {
    if limits == Limits::default() {
        return Limits::time(ROOT_TIME);
    }
    Limits {
        depth: limits.depth.map(|depth| (depth * ROOT_DEPTH / 100).max(1)),
        nodes: limits.nodes.map(|nodes| nodes / u64::from(ROOT_SHARE)),
        time: limits.time.map(|time| time / ROOT_SHARE),
        ..limits
    }
}

impl Expansion<'_> {
    fn grow(&mut self, mut idle: Vec<&mut Engine>, listener: &mut impl FnMut(Progress)) {
        let jobs = idle.len() as u64;
        let (sender, results) = mpsc::channel();
        let mut busy = HashSet::new();
        // A search that settles nothing must not be run for ever.
        let mut begun = HashSet::new();
        std::thread::scope(|scope| {
            loop {
                while !idle.is_empty()
                    && let Some(limits) = self.limits_left(jobs)
                    && let Some(task) = frontier::next(
                        &mut self.backup,
                        &self.keeper.studies,
                        self.root,
                        &self.first_moves,
                        self.depth,
                        |task| busy.contains(&task.name().0) || begun.contains(&task.name()),
                    )
                    && let Some(engine) = idle.pop()
                {
                    busy.insert(task.name().0);
                    begun.insert(task.name());
                    let options = SearchOptions {
                        signals: self.options.signals.clone(),
                        only: task.only.clone(),
                        ..SearchOptions::new(limits)
                    };
                    let sender = sender.clone();
                    scope.spawn(move || {
                        let report = search_alone(engine, &task.game, options);
                        drop(sender.send((engine, task, report)));
                    });
                }
                if busy.is_empty() {
                    break;
                }
                if let Ok((engine, task, report)) = results.recv_timeout(TICK) {
                    idle.push(engine);
                    busy.remove(&task.name().0);
                    listener(self.take_in(&task, &report));
                }
                self.keeper.news_of_saving().into_iter().for_each(&mut *listener);
            }
        });
    }

    /// For one more search, unless the work is done. A depth is reached once the best line has been analysed so far.
    fn limits_left(&self, jobs: u64) -> Option<Limits> {
        let Limits { depth, nodes, time, .. } = self.options.limits;
        let nodes = nodes.map(|nodes| nodes.saturating_sub(self.report.nodes) / jobs);
        let time = time.map(|time| time.saturating_sub(self.started.elapsed()));
        let is_done = self.options.signals.is_stopped() || nodes == Some(0) || time == Some(Duration::ZERO);
        let is_deep_enough = depth.is_some_and(|depth| self.reach() >= depth);
        (!is_done && !is_deep_enough).then_some(Limits {
            depth: Some(self.depth),
            nodes,
            time,
            ..Limits::default()
        })
    }

    /// The plies of the best line that are in the tree, and the depth of the search at their end.
    fn reach(&self) -> u32 {
        let mut game = self.root.clone();
        let line = self.report.lines.first().map_or(&[][..], |line| &line.moves);
        let is_analysed = |&&mv: &&Move| {
            game.play_on(mv).is_ok() && !self.keeper.studies.at(key::of_game(&game)).is_empty()
        };
        let plies = line.iter().take_while(is_analysed).count();
        // A line that has run into the end of the game cannot grow.
        let is_whole = plies + 1 >= line.len() && self.report.lines[0].drawing_rule(self.root).is_some();
        if is_whole || plies + 1 >= key::LONGEST_WAY { u32::MAX } else { plies as u32 + self.depth }
    }

    fn take_in(&mut self, task: &Task, found: &Report) -> Progress {
        self.keeper.keep_result(
            &task.game,
            self.conditions,
            &search::excluded(&task.game, &task.only),
            found,
        );
        self.backup.reopen(&task.game);
        self.report.nodes += found.nodes;
        self.report.tablebase_hits += found.tablebase_hits;
        self.report.elapsed = self.started.elapsed();
        let knowledge = self.backup.knowledge(&self.keeper.studies, self.root);
        match search::answer(&knowledge, &self.first_moves, self.options.lines) {
            Some(Report { depth, lines, .. }) if lines != self.report.lines => {
                self.report.depth = depth;
                self.report.lines = lines;
                Progress::Iteration(self.report.clone())
            }
            _ => Progress::Tick(Report { lines: Vec::new(), ..self.report.clone() }),
        }
    }
}

/// The table carries over from one search to the next, unless it may rest on a repetition that only this game has.
fn search_alone(engine: &mut Engine, game: &Game, options: SearchOptions) -> Report {
    let has_repeats = draws::repeats_key(game) != 0;
    if has_repeats {
        engine.clear();
    }
    let report = engine.run(game, options, None);
    if has_repeats {
        engine.clear();
    }
    report
}
