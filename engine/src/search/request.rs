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
pub struct Signals(Arc<Flags>);

#[derive(Debug, Default)]
struct Flags {
    stop: AtomicBool,
    pondering: AtomicBool,
}

impl Signals {
    /// Neither stopped nor pondering.
    pub fn new() -> Self {
        Self::default()
    }

    /// For thinking on the opponent's time: no limit of time applies until [`Self::ponder_hit`].
    pub fn pondering() -> Self {
        Self(Arc::new(Flags { pondering: true.into(), ..Flags::default() }))
    }

    /// Ends the work, which returns what it has found so far.
    pub fn stop(&self) {
        self.0.stop.store(true, Relaxed);
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.stop.load(Relaxed)
    }

    /// The opponent has played the expected move, so the clock is the engine's own.
    pub fn ponder_hit(&self) {
        self.0.pondering.store(false, Relaxed);
    }

    /// Whether [`Self::ponder_hit`] is still awaited.
    pub fn is_pondering(&self) -> bool {
        self.0.pondering.load(Relaxed)
    }
}

/// [`Limits`], with all else that can be asked of a search.
#[derive(Clone, Debug)]
#[must_use]
pub struct Request {
    pub(crate) limits: Limits,
    pub(crate) signals: Signals,
    pub(crate) started: Option<Stopwatch>,
    pub(crate) overhead: Duration,
    pub(crate) lines: usize,
    /// Empty for all.
    pub(crate) only: Vec<Move>,
    pub(crate) strength: Option<Strength>,
    /// An earlier result for this very question, to go on from.
    pub(crate) resumed: Report,
}

impl Request {
    /// The most lines that a search finds.
    pub const MAX_LINES: usize = 256;

    /// The best line at full strength.
    pub fn new(limits: Limits) -> Self {
        let (signals, overhead) = (Signals::new(), Duration::ZERO);
        Self {
            limits,
            signals,
            started: None,
            overhead,
            lines: 1,
            only: Vec::new(),
            strength: None,
            resumed: Report::default(),
        }
    }

    /// Finds this many best lines, from 1 to [`Self::MAX_LINES`].
    pub fn lines(self, lines: usize) -> Self {
        Self { lines: lines.clamp(1, Self::MAX_LINES), ..self }
    }

    /// Chooses among these moves, unless none of them is legal.
    pub fn only(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { only: moves.into_iter().collect(), ..self }
    }

    /// Plays at this strength, or with `None` at full strength.
    pub fn strength(self, strength: impl Into<Option<Strength>>) -> Self {
        Self { strength: strength.into(), ..self }
    }

    /// Lets these signals stop the search.
    pub fn signals(self, signals: &Signals) -> Self {
        Self { signals: signals.clone(), ..self }
    }

    /// Counts time from an earlier moment than the start of the search.
    pub fn since(self, started: Stopwatch) -> Self {
        Self { started: Some(started), ..self }
    }

    /// Allows for the time that a move takes to reach the clock.
    pub fn overhead(self, overhead: Duration) -> Self {
        Self { overhead, ..self }
    }
}

impl From<Limits> for Request {
    fn from(limits: Limits) -> Self {
        Self::new(limits)
    }
}
