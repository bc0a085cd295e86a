//! Lazy SMP: every thread searches the same root, and they help each other only through the table.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use tabiya_rules::{Game, Move};

use super::limits::{Limits, Signals};
use super::report::{Line, Observer, Report};
use super::root::RootMoves;
use super::searcher::{Searcher, Worker};
use super::strength::{Handicap, Strength};
use super::time::Budget;
use super::voting;
use super::{draws, preparation};
use crate::score::Score;
use crate::table::Table;
use crate::tablebase::Tablebases;

/// The stack that a thread needs to search to the deepest ply, with a wide margin.
pub(crate) const STACK_BYTES: usize = 16 << 20;

/// What to search, and for how long.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub game: &'a Game,
    pub limits: Limits,
    pub signals: &'a Signals,
    /// When the clock began to run.
    pub started: Instant,
    /// The time that a move takes to reach the clock.
    pub overhead: Duration,
    /// How many best lines to find.
    pub lines: usize,
    /// The legal moves to choose from; empty for all.
    pub only: &'a [Move],
    pub strength: Option<Strength>,
}

impl<'a> Request<'a> {
    /// The best line at full strength, starting now.
    pub(crate) fn new(game: &'a Game, limits: Limits, signals: &'a Signals) -> Self {
        let (started, overhead) = (Instant::now(), Duration::ZERO);
        Self { game, limits, signals, started, overhead, lines: 1, only: &[], strength: None }
    }
}

/// What the threads of one search have in common.
pub(super) struct Shared<'a> {
    pub request: Request<'a>,
    /// The request's limits, tightened by its strength.
    pub limits: Limits,
    pub budget: Budget,
    pub handicap: Option<Handicap>,
    pub table: &'a Table,
    pub tablebases_in_tree: Option<&'a Tablebases>,
    pub root_moves: RootMoves,
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    /// The main thread has stopped.
    pub is_finished: AtomicBool,
}

impl<'a> Shared<'a> {
    fn new(request: Request<'a>, table: &'a Table, tablebases: Option<&'a Tablebases>) -> Self {
        let budget = Budget::new(&request.limits, request.overhead);
        let root_moves = preparation::root_moves(&request, &budget, tablebases);
        let ranked = root_moves.moves.iter().filter(|root_move| root_move.rank.is_some()).count();
        Self {
            request,
            limits: request.strength.map_or(request.limits, |strength| strength.tighten(request.limits)),
            budget,
            handicap: request.strength.map(Strength::handicap),
            table,
            // Once the root moves are ranked, probing further would only hide the way to mate.
            tablebases_in_tree: tablebases.filter(|_| ranked == 0),
            root_moves,
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(ranked as u64),
            is_finished: AtomicBool::new(false),
        }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.request.started.elapsed()
    }

    /// The report as the caller gets it.
    pub(super) fn dress(&self, mut report: Report) -> Report {
        for line in report.lines.iter_mut().filter(|line| !line.moves.is_empty()) {
            line.score = draws::shown_at_root(self.request.game, line.score);
        }
        report.nodes = self.nodes.load(Relaxed);
        report.elapsed = self.elapsed();
        report.table_per_mille = self.table.per_mille_full();
        report.tablebase_hits = self.tablebase_hits.load(Relaxed);
        report
    }
}

/// Searches with one thread for each worker. The first is the calling thread, which needs [`STACK_BYTES`].
pub(crate) fn run(
    request: Request,
    workers: &mut [Worker],
    table: &Table,
    tablebases: Option<&Tablebases>,
    observer: &mut dyn Observer,
) -> Report {
    let shared = &Shared::new(request, table, tablebases.filter(|_| request.strength.is_none()));
    let first_move = shared.root_moves.moves.first().map(|root_move| root_move.mv);
    let threads = if request.strength.is_some() { 1 } else { workers.len() };
    let mut reports =
        first_move.map_or(Vec::new(), |_| run_threads(shared, &mut workers[..threads], observer));
    // A vote could not keep a set of lines whole, or promise the depth that was asked for.
    if request.lines > 1 || request.limits.depth.is_some() {
        reports.truncate(1);
    }
    let report = voting::elect(reports).unwrap_or_else(|| {
        let score = if request.game.position().is_checkmate() { Score::mated_in(0) } else { Score::DRAW };
        Report {
            lines: vec![Line { score, moves: Vec::from_iter(first_move), selective_depth: 0 }],
            ..Report::default()
        }
    });
    shared.dress(report)
}

fn run_threads(shared: &Shared, workers: &mut [Worker], observer: &mut dyn Observer) -> Vec<Report> {
    let Some((main, helpers)) = workers.split_first_mut() else { return Vec::new() };
    thread::scope(|scope| {
        let spawn = |worker| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let spawned = builder.spawn_scoped(scope, move || Searcher::new(shared, worker, None).deepen());
            spawned.inspect_err(|error| log::warn!("searching with fewer threads: {error}")).ok()
        };
        // Starting very many threads takes time that a short clock may not have.
        let has_time = || {
            !shared.request.signals.is_stopped()
                && shared.budget.hard.is_none_or(|hard| shared.elapsed() < hard / 2)
        };
        let helpers: Vec<_> = helpers.iter_mut().take_while(|_| has_time()).map_while(spawn).collect();
        let report = Searcher::new(shared, main, Some(observer)).deepen();
        shared.is_finished.store(true, Relaxed);
        std::iter::once(report).chain(helpers.into_iter().filter_map(|helper| helper.join().ok())).collect()
    })
}
