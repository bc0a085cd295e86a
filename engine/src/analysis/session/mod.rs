//! Analysis kept in a file, as a tree of positions whose results only ever improve.
//!
//! `studies` holds the results and `notes` the valuable part of the table. `backup` works out by minimax what they say
//! together, and `search` and `expansion` add to them. `journal` is the file, which `scribe` writes in the background.

mod backup;
mod contents;
mod error;
mod expansion;
mod format;
mod frontier;
mod journal;
mod keeper;
mod key;
mod knowledge;
mod listing;
mod notes;
mod scribe;
mod search;
mod studies;
mod study;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tabiya_rules::Game;
use tabiya_rules::pgn::Record;

use crate::draws;
use crate::engine::{Conditions, Engine, LastSearch};
use crate::platform::HeldFile;
use crate::search::{Progress, Report, SearchOptions};
use contents::Contents;
pub use error::SessionError;
use format::{Batch, StoredTags};
use journal::Journal;
use keeper::Keeper;
use listing::Listing;
use scribe::Scribe;
pub use study::Study;

/// A file of analysis, to which no other process can add while this lives. Each result is saved as it comes, in the
/// background, and dropping the session waits for that.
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
    keeper: Keeper,
    /// Of the engine that was used last.
    evaluator: u32,
    /// What the engine's table rests on, as far as the session knows.
    context: Option<Context>,
}

#[derive(PartialEq)]
struct Context {
    conditions: Conditions,
    repeats_key: u64,
    table_epoch: u64,
}

impl Context {
    fn new(engine: &Engine, game: &Game) -> Self {
        Self {
            conditions: engine.conditions(),
            repeats_key: draws::repeats_key(game),
            table_epoch: engine.table.epoch(),
        }
    }
}

impl Session {
    /// Whether a file is a session, of whatever version and however sound, so that nothing else is written over it.
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        let mut start = [0; format::MAGIC.len()];
        let is_read = path.as_ref().is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        is_read && start == format::MAGIC
    }

    /// How many positions have a result.
    pub fn positions(&self) -> usize {
        self.keeper.studies.positions()
    }

    /// Every result that is kept, the latest last.
    pub fn studies(&self) -> Vec<Study> {
        Listing::new(&self.keeper.studies, self.evaluator).all()
    }

    /// The deepest result for this position that this engine does not answer with, since another network or other
    /// tables gave it.
    pub fn under_other_conditions(&self, engine: &Engine, game: &Game) -> Option<Study> {
        let conditions = engine.conditions();
        let here = self.keeper.studies.at(key::of_game(game)).iter().map(|kept| &kept.stored);
        let others =
            here.filter(|stored| study::conditions_of(stored) != conditions && stored.excluded.is_empty());
        let deepest = others.max_by_key(|stored| stored.depth).filter(|stored| stored.depth > 0)?;
        Listing::new(&self.keeper.studies, conditions.evaluator).study(game.clone(), deepest)
    }

    /// Keeps a game's tags for the export of all that begins in its position, unless another game's are kept already.
    pub fn keep_tags(&mut self, record: &Record) {
        let fen = record.start.to_string();
        let games = &mut self.keeper.studies.games;
        if !record.tags.is_empty() && games.iter().all(|known| known.fen != fen) {
            let tags = record.tags.iter().map(|tag| (tag.name().to_owned(), tag.value())).collect();
            games.push(StoredTags { fen, tags });
            let games = games[games.len() - 1..].to_vec();
            self.keeper.scribe.save(Batch { games, ..Batch::default() });
        }
    }

    /// Takes in the engine's last search, if that was analysis without a session.
    pub fn keep_last_search(&mut self, engine: &mut Engine) {
        if let Some(LastSearch { game, options, conditions, report }) = engine.last_search.take()
            && options.is_analysis()
            && report.nodes > 0
        {
            self.keeper.keep_result(&game, conditions, &search::excluded(&game, &options.only), &report);
            self.keeper.keep_notes(&game, conditions, engine.table.snapshot(), search::last_walk(&report));
            self.context = Some(Context { conditions, ..Context::new(engine, &game) });
        }
    }

    /// Waits until all is in the file.
    ///
    /// # Errors
    /// If it cannot be written. It then holds what it held before, and the next save tries again.
    pub fn save(&mut self) -> Result<(), SessionError> {
        let outcome = self.keeper.scribe.save(Batch::default()).recv().map_err(io::Error::other)?;
        Ok(outcome?)
    }

    pub(super) fn search(
        &mut self,
        engine: &mut Engine,
        game: &Game,
        options: SearchOptions,
        listener: impl FnMut(Progress),
    ) -> Report {
        self.prepare(engine, game);
        let report = search::run(&mut self.keeper, engine, game, options, listener);
        self.context = Some(Context::new(engine, game));
        report
    }

    pub(super) fn grow(
        &mut self,
        engines: &mut [Engine],
        game: &Game,
        options: &SearchOptions,
        listener: impl FnMut(Progress),
    ) -> Report {
        engines.iter_mut().for_each(|engine| self.prepare(engine, game));
        self.context = None;
        expansion::run(&mut self.keeper, engines, game, options, listener)
    }

    /// Empties a table that may hold scores from another history, or from other conditions.
    fn prepare(&mut self, engine: &mut Engine, game: &Game) {
        self.evaluator = engine.conditions().evaluator;
        if self.context != Some(Context::new(engine, game)) {
            engine.clear();
        }
    }
}

impl Engine {
    /// Opens a session's file, or begins one if it is missing or empty.
    ///
    /// # Errors
    /// If it is in use, damaged, of another kind, or cannot be written.
    pub fn open_session(&self, path: impl AsRef<Path>) -> Result<Session, SessionError> {
        let file = HeldFile::open(path.as_ref())?;
        let contents = Contents::read(&file.file)?;
        let scribe = Scribe::new(Journal::new(file, &contents)?)?;
        let keeper = Keeper::new(contents.studies, contents.notes, scribe);
        Ok(Session { keeper, evaluator: self.conditions().evaluator, context: None })
    }

    /// The [studies](Session::studies) in a session's file, which is not changed and may be in use.
    ///
    /// # Errors
    /// If it is damaged, of another kind, or cannot be read.
    pub fn read_session(&self, path: impl AsRef<Path>) -> Result<Vec<Study>, SessionError> {
        let read = || Contents::read(File::open(&path)?);
        // A header that is read just as it is written may be half old and half new.
        let contents = read()
            .or_else(|error| if matches!(error, SessionError::Damaged) { read() } else { Err(error) })?;
        Ok(Listing::new(&contents.studies, self.conditions().evaluator).all())
    }
}
