//! Counting nodes, and noticing when a search must stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::options::Signals;
use crate::platform::{self, Stopwatch};
use crate::score::Score;

const NODES_BETWEEN_POLLS: u64 = 512;
/// The first iteration ignores the limits for this many nodes, so that there is a move worth playing.
const FIRST_ITERATION_NODES: u64 = 30_000;

/// The search was stopped. Carried up by `?`, it keeps unfinished scores out of the table and the histories.
pub(crate) struct Stopped;
pub(crate) type Searched<T = Score> = Result<T, Stopped>;

/// The limits and counts that all threads of a search share.
pub(crate) struct Meter {
    pub signals: Signals,
    pub started: Stopwatch,
    pub deadline: Option<Duration>,
    pub node_limit: Option<u64>,
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    /// The main thread has stopped, or the caller has gone.
    pub is_finished: AtomicBool,
}

impl Meter {
    pub(crate) fn is_past_deadline(&self) -> bool {
        self.deadline.is_some_and(|deadline| self.started.elapsed() >= deadline)
    }
}

/// One thread's view of the meter. The main thread watches the clock and the signals for the others.
pub(crate) struct Watch<'a> {
    meter: &'a Meter,
    pub is_main: bool,
    pub is_on_first_iteration: bool,
    /// The soft limit passed while pondering, so the search ends as soon as the clock is its own.
    pub has_thought_enough: bool,
    pub nodes: u64,
    published_nodes: u64,
    unpublished_tablebase_hits: u64,
    next_poll: u64,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(meter: &'a Meter, is_main: bool) -> Self {
        let is_on_first_iteration = true;
        let has_thought_enough = false;
        Self {
            meter,
            is_main,
            is_on_first_iteration,
            has_thought_enough,
            nodes: 0,
            published_nodes: 0,
            unpublished_tablebase_hits: 0,
            next_poll: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn check(&mut self) -> Searched<()> {
        if self.nodes < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> Searched<()> {
        platform::let_host_run();
        let meter = self.meter;
        let total_nodes = self.publish_counts();
        let nodes_left = meter.node_limit.map_or(u64::MAX, |limit| limit.saturating_sub(total_nodes));
        self.next_poll = self.nodes + nodes_left.clamp(1, NODES_BETWEEN_POLLS);
        let must_stop = if !self.is_main {
            nodes_left == 0
        } else if self.is_on_first_iteration && self.nodes < FIRST_ITERATION_NODES {
            false
        } else {
            let is_late = self.has_thought_enough || meter.is_past_deadline();
            meter.signals.is_stopped() || nodes_left == 0 || (is_late && !meter.signals.is_pondering())
        };
        if must_stop || meter.is_finished.load(Relaxed) { Err(Stopped) } else { Ok(()) }
    }

    /// Adds this thread's new counts to those of all threads, and returns the total of nodes.
    /// It is done in batches, since each addition takes the meter's cache line from all the others.
    pub(crate) fn publish_counts(&mut self) -> u64 {
        self.meter.tablebase_hits.fetch_add(std::mem::take(&mut self.unpublished_tablebase_hits), Relaxed);
        let new = self.nodes - std::mem::replace(&mut self.published_nodes, self.nodes);
        self.meter.nodes.fetch_add(new, Relaxed) + new
    }

    pub(crate) fn count_tablebase_hit(&mut self) {
        self.unpublished_tablebase_hits += 1;
    }
}
