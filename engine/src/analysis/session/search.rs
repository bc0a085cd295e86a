//! A search that goes on from what a session knows, and adds to it.

use std::time::Duration;

use tabiya_rules::{Game, Move};

use super::backup::Backup;
use super::format::Batch;
use super::keeper::Keeper;
use super::knowledge::Knowledge;
use super::notes::LONGEST_WALK;
use super::scribe::lock;
use crate::engine::Engine;
use crate::platform::Stopwatch;
use crate::search::{Limits, Progress, Report, SearchOptions};

/// Opening one position of a walk takes about as long as so many nodes.
const NODES_PER_OPENING: u64 = 4;
/// Filling the table gets this fraction of a limit, and so does each walk of it during a search.
const WALK_SHARE: u32 = 40;
/// The walk after a search holds up nothing, so it gets more.
const LAST_WALK_SHARE: u32 = 5;
/// The table is walked whenever the search has doubled its time, within these bounds.
const BETWEEN_WALKS: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(30));
/// How long the end of a search waits to hear that its result has been saved.
const PATIENCE: Duration = Duration::from_millis(10);

/// The first moves that may be chosen.
pub(super) fn allowed(game: &Game, only: &[Move]) -> Vec<Move> {
    let legal = game.position().legal_moves();
    let wanted: Vec<_> = legal.iter().copied().filter(|mv| only.contains(mv)).collect();
    if wanted.is_empty() { legal.to_vec() } else { wanted }
}

/// The first moves that may not.
pub(super) fn excluded(game: &Game, only: &[Move]) -> Vec<Move> {
    let allowed = allowed(game, only);
    game.position().legal_moves().into_iter().filter(|mv| !allowed.contains(mv)).collect()
}

/// The best lines that stand, if they are known.
pub(super) fn answer(knowledge: &Knowledge, moves: &[Move], lines: usize) -> Option<Report> {
    let (best, depth) = knowledge.best_of(moves, lines)?;
    let lines = best.iter().map(|estimate| estimate.line.clone()).collect();
    (!best[0].is_in_doubt).then(|| Report { depth, lines, ..Report::default() })
}

pub(super) fn last_walk(report: &Report) -> usize {
    walk_length(report.nodes, LAST_WALK_SHARE)
}

fn walk_length(nodes: u64, share: u32) -> usize {
    (nodes / NODES_PER_OPENING / u64::from(share)).clamp(1, LONGEST_WALK as u64) as usize
}

pub(super) fn run(
    keeper: &mut Keeper,
    engine: &mut Engine,
    game: &Game,
    mut options: SearchOptions,
    mut listener: impl FnMut(Progress),
) -> Report {
    let conditions = engine.conditions();
    let started = *options.started.get_or_insert_with(Stopwatch::start);
    let mut backup = Backup::new(conditions, options.signals.clone());
    let moves = allowed(game, &options.only);
    let knowledge = backup.knowledge(&keeper.studies, game);
    let stored = answer(&knowledge, &moves, options.lines);
    let known_depth = stored.as_ref().map_or(0, |stored| stored.depth);
    stored.into_iter().for_each(|stored| listener(Progress::Iteration(stored)));

    // Until it is as deep as the refutation, the search would only choose the same move again.
    let is_refuted = |&mv: &Move| {
        knowledge.estimate_of(mv).is_some_and(|known| known.is_refuted && known.depth > known_depth)
    };
    options.only = moves.iter().copied().filter(|mv| !is_refuted(mv)).collect();
    if options.only.is_empty() {
        options.only.clone_from(&moves);
    }
    options.resumed = answer(&knowledge, &options.only, options.lines).unwrap_or_default();
    if options.limits.depth.is_none_or(|depth| depth > options.resumed.depth) {
        let Limits { time, nodes, .. } = options.limits;
        let goes_on = |opened| {
            let is_late = time.is_some_and(|time| started.elapsed() > time / WALK_SHARE);
            let is_long = nodes.is_some_and(|nodes| opened >= walk_length(nodes, LAST_WALK_SHARE));
            !(is_late || is_long || options.signals.is_stopped())
        };
        lock(&keeper.notes).plant(&engine.table, game, conditions, goes_on);
    }

    let left_out = excluded(game, &options.only);
    let mut keep = |keeper: &mut Keeper, report: Report| {
        if report.depth > options.resumed.depth {
            keeper.keep_result(game, conditions, &left_out, &report);
            backup.reopen(game);
        }
        match answer(&backup.knowledge(&keeper.studies, game), &moves, options.lines) {
            Some(Report { depth, lines, .. }) => Report { depth: depth.max(report.depth), lines, ..report },
            None => report,
        }
    };
    let table = engine.table.clone();
    let mut next_walk = BETWEEN_WALKS.0;
    let mut follow = |progress: Progress| {
        match progress {
            Progress::Iteration(report) => listener(Progress::Iteration(keep(keeper, report))),
            Progress::Tick(report) if report.elapsed >= next_walk => {
                keeper.keep_notes(game, conditions, table.snapshot(), walk_length(report.nodes, WALK_SHARE));
                next_walk = report.elapsed + report.elapsed.min(BETWEEN_WALKS.1);
                listener(Progress::Tick(report));
            }
            other => listener(other),
        }
        keeper.news_of_saving().into_iter().for_each(&mut listener);
    };
    let found = engine.run(game, options.clone(), Some(&mut follow));
    engine.last_search = None;
    let report = keep(keeper, found);

    let saved = keeper.scribe.save(Batch::default());
    if report.nodes > 0 {
        keeper.keep_notes(game, conditions, table.snapshot(), last_walk(&report));
    }
    drop(saved.recv_timeout(PATIENCE));
    keeper.news_of_saving().into_iter().for_each(listener);
    report
}
