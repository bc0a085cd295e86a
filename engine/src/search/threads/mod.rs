//! Lazy SMP: every thread searches the same root, and they help each other only through the table
//! and the corrections.
//! The threads live as long as the pool, and sleep between searches. It imports `root`, and nothing imports it.

mod voting;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tabiya_rules::Game;

use super::options::SearchOptions;
use super::report::{Progress, Report};
use super::root::{Plan, search_root};
use super::tree::{Team, Worker};
use crate::eval::network::Network;
use crate::platform::Actor;
use crate::table::TranspositionTable;
use crate::tablebase::Tablebases;

#[derive(Default)]
pub(crate) struct Pool {
    /// The first is the main one.
    threads: Vec<Actor<Worker>>,
    teams: Vec<Team>,
}

/// Ends a search when dropped, also if the caller's listener panics.
struct Finisher(Arc<Plan>);

impl Drop for Finisher {
    fn drop(&mut self) {
        self.0.meter.is_finished.store(true, Relaxed);
    }
}

impl Pool {
    /// One worker on the caller's own thread and stack, for searches too short to be worth waking another.
    #[cfg(feature = "training")]
    pub(crate) fn on_this_thread(network: &Network) -> Option<Self> {
        let team = Team::new()?;
        Some(Self { threads: vec![Actor::Here(Worker::new(0, &team, network)?)], teams: vec![team] })
    }

    pub(crate) fn len(&self) -> usize {
        self.threads.len()
    }

    /// `None`, and no change, if the machine cannot give so many threads.
    pub(crate) fn resize(&mut self, threads: usize, network: &Network) -> Option<()> {
        let team_at = |index: usize| self.teams.get(index).cloned().or_else(Team::new);
        let teams: Vec<_> = (0..threads.div_ceil(Team::THREADS)).map(team_at).collect::<Option<_>>()?;
        let spawn = |number| Actor::spawn(Worker::new(number, &teams[number / Team::THREADS], network)?).ok();
        let new: Vec<_> = (self.threads.len()..threads).map(spawn).collect::<Option<_>>()?;
        self.threads.extend(new);
        self.threads.truncate(threads);
        self.teams = teams;
        #[cfg(windows)]
        for (number, thread) in self.threads.iter_mut().enumerate() {
            thread.start(move |_| crate::platform::windows::take_place(number, threads));
        }
        Some(())
    }

    /// Runs a job on every worker at once, and returns the results.
    pub(crate) fn for_each<R: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Worker) -> R + Clone + Send + 'static,
    ) -> Vec<R> {
        let results: Vec<_> = self.threads.iter_mut().map(|thread| thread.start(job.clone())).collect();
        results.into_iter().flatten().collect()
    }

    pub(crate) fn search(
        &mut self,
        game: &Game,
        options: SearchOptions,
        table: &Arc<TranspositionTable>,
        tablebases: &Tablebases,
        listener: Option<&mut dyn FnMut(Progress)>,
    ) -> Report {
        table.begin_search();
        let plan = Arc::new(Plan::new(game, options, table.clone(), tablebases));
        let mut reports =
            if plan.root_moves.moves.is_empty() { Vec::new() } else { self.run(&plan, listener) };
        // A vote could not keep a set of lines whole, or promise the depth that was asked for.
        if plan.options.lines > 1 || plan.options.limits.depth.is_some() {
            reports.truncate(1);
        }
        plan.complete_report(voting::elect(reports).unwrap_or_else(|| plan.fallback()))
    }

    /// The report of each thread.
    fn run(&mut self, plan: &Arc<Plan>, mut listener: Option<&mut dyn FnMut(Progress)>) -> Vec<Report> {
        let Some((main, helpers)) = self.threads.split_first_mut() else { return Vec::new() };
        let finisher = Finisher(plan.clone());
        // Waking very many threads takes time that a short clock may not have.
        let is_wanted = || {
            plan.options.strength.is_none()
                && !plan.options.signals.is_stopped()
                && plan.budget.hard.is_none_or(|hard| plan.meter.started.elapsed() < hard / 2)
        };
        let start = |helper: &mut Actor<Worker>| {
            let plan = plan.clone();
            helper.start(move |worker| search_root(&plan, worker, false, None))
        };
        let helpers: Vec<_> = helpers.iter_mut().take_while(|_| is_wanted()).map(start).collect();

        let main_plan = plan.clone();
        let is_heard = listener.is_some();
        let report = main.call(
            move |worker, tell| {
                search_root(&main_plan, worker, true, if is_heard { Some(tell) } else { None })
            },
            |news| {
                if let Some(listener) = &mut listener {
                    listener(news.unwrap_or_else(|| Progress::Tick(plan.complete_report(Report::default()))));
                }
            },
        );
        drop(finisher);
        std::iter::once(report).chain(helpers.into_iter().flatten()).collect()
    }
}
