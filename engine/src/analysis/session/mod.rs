//! Analysis kept in a file: `studies` holds the results, `notes` the valuable part of the table, and `file` the format.

mod file;
mod notes;
mod studies;

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use tabiya_rules::Game;

use super::position::Analysis;
use crate::engine::Engine;
use crate::history;
use crate::platform::{HeldFile, Stopwatch};
use crate::search::{Progress, Report, Request};
use crate::table::Table;
use file::Contents;
pub use studies::Study;

/// A search is saved whenever it has run a quarter longer, but no more often and no less often than this.
const BETWEEN_SAVES: [Duration; 2] = [Duration::from_millis(50), Duration::from_secs(30)];

/// Why a file cannot serve as a session. It is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SessionError {
    #[error("{0}")]
    Io(io::Error),
    #[error("it is in use by another process")]
    InUse,
    #[error("it is not a Tabiya session")]
    NotASession,
    #[error("its format version is {0}, and this Tabiya reads version {ours}", ours = file::VERSION)]
    Version(u32),
    #[error("it is damaged")]
    Damaged,
}

impl From<io::Error> for SessionError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::WouldBlock { Self::InUse } else { Self::Io(error) }
    }
}

/// A file of analysis, which no other process can open while this lives.
///
/// ```
/// use tabiya::{Engine, Game, Limits};
///
/// let (path, game) = (tempfile::NamedTempFile::new()?.into_temp_path(), Game::default());
/// let analyse = || -> Result<_, Box<dyn std::error::Error>> {
///     let mut engine = Engine::new()?;
///     let mut session = engine.open_session(&path)?;
///     let report = engine.search_in(&mut session, &game, Limits::depth(8), |_| {});
///     session.save()?;
///     Ok(report)
/// };
/// let (first, again) = (analyse()?, analyse()?);
/// assert_eq!((again.best_move(), again.depth, again.nodes), (first.best_move(), 8, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session {
    file: HeldFile,
    contents: Contents,
    is_saved: bool,
    /// The repetitions in the history of the last search, on which the engine's table may rest.
    repeats_key: u64,
}

impl Session {
    /// Every result that is kept, the latest last.
    pub fn studies(&self) -> &[Study] {
        &self.contents.studies
    }

    /// The result from which this search would go on.
    pub fn stored(&self, game: &Game, request: &Request) -> Option<Report> {
        studies::answer(self.studies(), game, request)
    }

    /// Replaces the file, if there is anything new.
    ///
    /// # Errors
    /// If it cannot be written. It then holds what it held before.
    pub fn save(&mut self) -> Result<(), SessionError> {
        if !self.is_saved {
            self.contents.notes.trim();
            self.file.replace(&self.contents.to_bytes()?)?;
            self.is_saved = true;
        }
        Ok(())
    }

    /// Scores from another network, or another Tabiya, are on another scale. Their moves are still worth trying first.
    fn adapt_to(&mut self, engine: &Engine) {
        let evaluator = engine.network.checksum() ^ crc32fast::hash(env!("CARGO_PKG_VERSION").as_bytes());
        if std::mem::replace(&mut self.contents.evaluator, evaluator) != evaluator {
            self.contents.notes.forget_scores();
            self.contents.studies.iter_mut().for_each(Study::forget_scores);
        }
    }

    fn record(&mut self, table: &Table, game: &Game, request: &Request, report: &Report) {
        let Contents { studies, notes, .. } = &mut self.contents;
        notes.harvest(table, game);
        for way in studies::add(studies, game, request, report) {
            notes.reopen(&way);
        }
        (self.is_saved, self.repeats_key) = (false, history::repeats_key(game));
    }
}

/// Play on a clock has no time for the file, and weakened play has nothing to teach it.
fn is_analysis(request: &Request) -> bool {
    request.limits.clock.is_none() && request.strength.is_none()
}

impl Engine {
    /// Opens a session's file, or begins one if it is missing or empty.
    ///
    /// # Errors
    /// If it is in use, damaged, of another kind, or cannot be written.
    pub fn open_session(&self, path: impl AsRef<Path>) -> Result<Session, SessionError> {
        let mut file = HeldFile::open(path.as_ref())?;
        let contents = Contents::read(file.file.by_ref())?;
        let mut session = Session { file, is_saved: !contents.studies.is_empty(), contents, repeats_key: 0 };
        session.adapt_to(self);
        session.save()?;
        Ok(session)
    }

    /// Like [`Self::search_with`], going on from what the session knows and adding to it. The file is saved at least
    /// twice a minute on the way, and [`Session::save`] saves the end. Play on a clock or at a limited strength
    /// leaves the session alone.
    pub fn search_in(
        &mut self,
        session: &mut Session,
        game: &Game,
        request: impl Into<Request>,
        mut listener: impl FnMut(Progress),
    ) -> Report {
        let mut request = request.into();
        if !is_analysis(&request) {
            return self.search_with(game, request, listener);
        }
        session.adapt_to(self);
        if session.repeats_key != history::repeats_key(game) {
            self.clear();
        }
        request.resumed = session.stored(game, &request).unwrap_or_default();
        if request.resumed.has_score() {
            listener(Progress::Iteration(request.resumed.clone()));
        }
        session.contents.notes.plant(&self.table, game);

        let (table, started, mut latest) = (self.table.clone(), Stopwatch::start(), request.resumed.clone());
        let mut next_save = BETWEEN_SAVES[0];
        let report = self.search_with(game, request.clone(), |progress| {
            if let Progress::Iteration(report) = &progress {
                latest = report.clone();
            }
            listener(progress);
            if started.elapsed() >= next_save {
                session.record(&table, game, &request, &latest);
                session.save().unwrap_or_else(|error| log::warn!("cannot save the session: {error}"));
                next_save =
                    started.elapsed() + (started.elapsed() / 4).clamp(BETWEEN_SAVES[0], BETWEEN_SAVES[1]);
            }
        });
        self.keep_in(session, game, &request, &report);
        report
    }

    /// Like [`Self::analyse`], with the search of [`Self::search_in`].
    pub fn analyse_in(
        &mut self,
        session: &mut Session,
        game: &Game,
        request: impl Into<Request>,
        listener: impl FnMut(Progress),
    ) -> Analysis {
        self.explain(game, request.into(), |engine, request| {
            engine.search_in(session, game, request, listener)
        })
    }

    /// Adds the engine's last search, which was made without the session.
    pub fn keep_in(&self, session: &mut Session, game: &Game, request: &Request, report: &Report) {
        if is_analysis(request) && report.nodes > 0 {
            session.adapt_to(self);
            session.record(&self.table, game, request, report);
        }
    }
}
