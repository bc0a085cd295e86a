//! What a caller asks of a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tabiya_rules::Move;

use super::report::Report;
use super::strength::Strength;
use crate::platform::Stopwatch;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time on it now.
    pub remaining: Duration,
    /// What is added after each move.
    pub increment: Duration,
    /// The moves until the next time control, if there is one.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock for the rest of the game.
    pub fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }
}

/// The first limit reached ends a search. With none, it runs until it is stopped or out of depth.
///
/// ```
/// let mut limits = tabiya::Limits::depth(20);
/// limits.time = Some(std::time::Duration::from_secs(5));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// In plies.
    pub depth: Option<u32>,
    /// Positions visited. On one thread, the result is then the same on every machine.
    pub nodes: Option<u64>,
    /// A fixed time.
    pub time: Option<Duration>,
    /// A game's clock, of which the engine takes what it sees fit.
    pub clock: Option<Clock>,
    /// A proven mate within this many moves, for either side.
    pub mate: Option<u32>,
}

impl Limits {
    /// Only a depth.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// Only a number of nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Only a fixed time.
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    /// Only a game's clock.
    pub fn clock(clock: Clock) -> Self {
        Self { clock: Some(clock), ..Self::default() }
    }

    /// Only a mate within so many moves.
    pub fn mate(moves: u32) -> Self {
        Self { mate: Some(moves), ..Self::default() }
    }
}

/// Steers work from another thread. Its clones share their state, and a stop is never taken back.
///
/// ```
/// use tabiya::{Engine, Game, Limits, Request, Signals};
///
/// let signals = Signals::new();
/// let request = Request::new(Limits::default()).signals(&signals);
/// let mut engine = Engine::new()?;
/// let search = std::thread::spawn(move || engine.search(&Game::default(), request));
/// signals.stop();
/// assert!(search.join().unwrap().best_move().is_some());
/// # Ok::<(), tabiya::SettingError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Signals {
    stop: Arc<AtomicBool>,
    pondering: Arc<AtomicBool>,
}

/// Signals that are stopped once this flag is set, as the handler of a Ctrl-C may do.
impl From<Arc<AtomicBool>> for Signals {
    fn from(stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..Self::default() }
    }
}

impl Signals {
    /// Neither stopped nor pondering.
    pub fn new() -> Self {
        Self::default()
    }

    /// For thinking on the opponent's time: no limit of time applies until [`Self::ponder_hit`].
    pub fn pondering() -> Self {
        Self { pondering: Arc::new(true.into()), ..Self::default() }
    }

    /// Ends the work, which returns what it has found so far.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// The opponent has played the expected move, so the clock is the engine's own.
    pub fn ponder_hit(&self) {
        self.pondering.store(false, Relaxed);
    }

    /// Whether [`Self::ponder_hit`] is still awaited.
    pub fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }
}

/// All that a search is told.
#[derive(Clone, Debug)]
pub(crate) struct SearchOptions {
    pub limits: Limits,
    pub signals: Signals,
    pub started: Option<Stopwatch>,
    pub overhead: Duration,
    pub lines: usize,
    /// Empty for all.
    pub only: Vec<Move>,
    pub strength: Option<Strength>,
    /// An earlier result for this very question, to go on from.
    pub resumed: Report,
}

impl SearchOptions {
    /// The best line at full strength.
    pub(crate) fn new(limits: Limits) -> Self {
        Self {
            limits,
            signals: Signals::new(),
            started: None,
            overhead: Duration::ZERO,
            lines: 1,
            only: Vec::new(),
            strength: None,
            resumed: Report::default(),
        }
    }

    /// Play on a clock has no time for a session, and weakened play has nothing to teach one.
    pub(crate) fn is_analysis(&self) -> bool {
        self.limits.clock.is_none() && self.strength.is_none()
    }
}
