//! What ends a search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// The mover's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

/// The first limit reached ends the search. With none, it runs until stopped or out of depth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    pub clock: Option<Clock>,
    /// A proven mate within this many moves, for either side.
    pub mate: Option<u32>,
}

/// Flags that another thread sets during one search. The search never resets them, so no order is lost.
#[derive(Debug, Default)]
pub(crate) struct Signals {
    stop: AtomicBool,
    pondering: AtomicBool,
}

impl Signals {
    pub(crate) const fn new(pondering: bool) -> Self {
        Self { stop: AtomicBool::new(false), pondering: AtomicBool::new(pondering) }
    }

    pub(crate) fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    pub(crate) fn ponder_hit(&self) {
        self.pondering.store(false, Relaxed);
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }
}
