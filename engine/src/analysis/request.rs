//! The one way to ask: a [`Request`] holds all that a caller can say about a search, an analysis, a review or a proof.

use std::time::Duration;

use tabiya_rules::{Game, Move};

use super::session::Session;
use crate::engine::Engine;
use crate::platform::Stopwatch;
use crate::search::{Limits, Progress, Report, SearchOptions, Signals, Strength};

/// [`Limits`], with all else that can be asked. Wherever one is wanted, plain limits will do.
///
/// ```
/// use tabiya::{Engine, Game, Limits, Progress, Request};
///
/// let request = Request::new(Limits::depth(6)).lines(3).on_progress(|progress| {
///     if let Progress::Iteration(report) = progress {
///         println!("depth {}: {}", report.depth, report.lines[0].score);
///     }
/// });
/// let report = Engine::new()?.search(&Game::default(), request);
/// assert_eq!((report.depth, report.lines.len()), (6, 3));
/// # Ok::<(), tabiya::SettingError>(())
/// ```
#[must_use]
pub struct Request<'a> {
    pub(super) options: SearchOptions,
    pub(super) listener: Listener<'a>,
    pub(super) session: Option<&'a mut Session>,
    pub(super) wants_exercises: bool,
}

/// Whoever wants news of the work.
pub(super) struct Listener<'a>(Option<Box<dyn FnMut(Progress) + Send + 'a>>);

impl Listener<'_> {
    pub(super) fn tell(&mut self, progress: Progress) {
        if let Some(listener) = &mut self.0 {
            listener(progress);
        }
    }
}

impl<'a> Request<'a> {
    /// The most lines that a search finds.
    pub const MAX_LINES: usize = 256;

    /// The best line at full strength.
    pub fn new(limits: Limits) -> Self {
        Self {
            options: SearchOptions::new(limits),
            listener: Listener(None),
            session: None,
            wants_exercises: false,
        }
    }

    /// Finds this many best lines, from 1 to [`Self::MAX_LINES`].
    pub fn lines(mut self, lines: usize) -> Self {
        self.options.lines = lines.clamp(1, Self::MAX_LINES);
        self
    }

    /// Chooses among these moves, unless none of them is legal.
    pub fn only(mut self, moves: impl IntoIterator<Item = Move>) -> Self {
        self.options.only = moves.into_iter().collect();
        self
    }

    /// Plays at this strength, or with `None` at full strength.
    pub fn strength(mut self, strength: impl Into<Option<Strength>>) -> Self {
        self.options.strength = strength.into();
        self
    }

    /// Lets these signals stop the work.
    pub fn signals(mut self, signals: &Signals) -> Self {
        self.options.signals = signals.clone();
        self
    }

    /// Counts time from an earlier moment than the start of the search.
    pub fn since(mut self, started: Stopwatch) -> Self {
        self.options.started = Some(started);
        self
    }

    /// Allows for the time that a move takes to reach the clock.
    pub fn overhead(mut self, overhead: Duration) -> Self {
        self.options.overhead = overhead;
        self
    }

    /// Calls `listener` with each piece of news, on the thread that makes the request.
    pub fn on_progress(mut self, listener: impl FnMut(Progress) + Send + 'a) -> Self {
        self.listener = Listener(Some(Box::new(listener)));
        self
    }

    /// Has a review judge every legal move in place of each faulty one, as its
    /// [`alternatives`](crate::Judgement::alternatives). That takes about as long again.
    pub fn exercises(mut self, are_wanted: bool) -> Self {
        self.wants_exercises = are_wanted;
        self
    }

    /// Has a search or an analysis go on from what the session knows, and add to it. Each result is saved as it
    /// comes, and [`Session::save`] waits for the last. Play on a clock or at a limited strength
    /// leaves the session alone, and so do reviews and proofs.
    pub fn session(mut self, session: impl Into<Option<&'a mut Session>>) -> Self {
        self.session = session.into();
        self
    }
}

impl From<Limits> for Request<'_> {
    fn from(limits: Limits) -> Self {
        Self::new(limits)
    }
}

impl Engine {
    /// Searches the game's current position until a limit is reached. Its earlier moves count for the draw rules.
    pub fn search<'a>(&mut self, game: &Game, request: impl Into<Request<'a>>) -> Report {
        let Request { options, mut listener, session, .. } = request.into();
        match (session.filter(|_| options.is_analysis()), &mut listener.0) {
            (Some(session), _) => session.search(self, game, options, |progress| listener.tell(progress)),
            (None, Some(listener)) => self.run(game, options, Some(listener)),
            (None, None) => self.run(game, options, None),
        }
    }
}

impl Session {
    /// Grows the tree below a position until a limit is reached, where its result is most in doubt, and returns what is
    /// then backed up. Each engine runs one search at a time. A depth counts the plies of the best line that are in the
    /// tree, and those of the search at their end.
    pub fn expand<'a>(
        &mut self,
        engines: &mut [Engine],
        game: &Game,
        request: impl Into<Request<'a>>,
    ) -> Report {
        let Request { options, mut listener, .. } = request.into();
        self.grow(engines, game, &options, |progress| listener.tell(progress))
    }
}
