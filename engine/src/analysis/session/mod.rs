//! Analysis kept in a file: `studies` holds the results, `notes` the valuable part of the table, and `file` the format.

mod file;
mod notes;
mod studies;

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use tabiya_rules::Game;

use crate::draws;
use crate::engine::{Engine, LastSearch};
use crate::platform::{HeldFile, Stopwatch};
use crate::search::{Progress, Report, SearchOptions};
use crate::table::TranspositionTable;
use file::Contents;
pub use studies::Study;

/// A search is saved whenever it has run a quarter longer, but no more often and no less often than this.
const LEAST_BETWEEN_SAVES: Duration = Duration::from_millis(50);
const MOST_BETWEEN_SAVES: Duration = Duration::from_secs(30);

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
/// use tabiya::{Engine, Game, Limits, Request};
///
/// let (path, game) = (tempfile::NamedTempFile::new()?.into_temp_path(), Game::default());
/// let analyse = || -> Result<_, Box<dyn std::error::Error>> {
///     let mut engine = Engine::new()?;
///     let mut session = engine.open_session(&path)?;
///     let report = engine.search(&game, Request::new(Limits::depth(8)).session(&mut session));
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
    pub(super) fn stored(&self, game: &Game, options: &SearchOptions) -> Option<Report> {
        studies::answer(self.studies(), game, options)
    }

    /// Takes in the engine's last search, if that was analysis without a session.
    pub fn keep_last_search(&mut self, engine: &mut Engine) {
        if let Some(LastSearch { game, options, report }) = engine.last_search.take()
            && options.is_analysis()
            && report.nodes > 0
        {
            self.adapt_to(engine);
            self.record(&engine.table, &game, &options, &report);
        }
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

    /// Searches on from what is known, and saves on the way.
    pub(super) fn search(
        &mut self,
        engine: &mut Engine,
        game: &Game,
        mut options: SearchOptions,
        mut listener: impl FnMut(Progress),
    ) -> Report {
        self.adapt_to(engine);
        if self.repeats_key != draws::repeats_key(game) {
            engine.clear();
        }
        if let Some(stored) = self.stored(game, &options) {
            listener(Progress::Iteration(stored.clone()));
            options.resumed = stored;
        }
        self.contents.notes.plant(&engine.table, game);

        let table = engine.table.clone();
        let started = Stopwatch::start();
        let mut latest = options.resumed.clone();
        let mut next_save = LEAST_BETWEEN_SAVES;
        let mut follow = |progress: Progress| {
            if let Progress::Iteration(report) = &progress {
                latest = report.clone();
            }
            listener(progress);
            if started.elapsed() >= next_save {
                self.record(&table, game, &options, &latest);
                self.save().unwrap_or_else(|error| log::warn!("cannot save the session: {error}"));
                let pause = (started.elapsed() / 4).clamp(LEAST_BETWEEN_SAVES, MOST_BETWEEN_SAVES);
                next_save = started.elapsed() + pause;
            }
        };
        let report = engine.run(game, options.clone(), Some(&mut follow));
        self.keep_last_search(engine);
        report
    }

    /// Scores from another network, or another Tabiya, are on another scale. Their moves are still worth trying first.
    fn adapt_to(&mut self, engine: &Engine) {
        let evaluator = engine.network.checksum() ^ crc32fast::hash(env!("CARGO_PKG_VERSION").as_bytes());
        if std::mem::replace(&mut self.contents.evaluator, evaluator) != evaluator {
            self.contents.notes.forget_scores();
            self.contents.studies.iter_mut().for_each(Study::forget_scores);
        }
    }

    fn record(&mut self, table: &TranspositionTable, game: &Game, options: &SearchOptions, report: &Report) {
        let Contents { studies, notes, .. } = &mut self.contents;
        notes.harvest(table, game);
        for way in studies::add(studies, game, options, report) {
            notes.reopen(&way);
        }
        self.is_saved = false;
        self.repeats_key = draws::repeats_key(game);
    }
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
}
