//! The engine: memory and threads to set up, and a search to run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tabiya_rules::{Game, Position};

use crate::eval::Evaluator;
use crate::eval::{format::NetworkError, network::Network};
use crate::platform::{HAS_THREADS, cpu::Cpu};
use crate::score::Score;
use crate::search::{Pool, Progress, Report, SearchOptions, Worker};
use crate::table::TranspositionTable;
use crate::tablebase::Tablebases;

/// A setting that could not be made. The engine keeps the one that it had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// So many megabytes are out of range, or more than there are.
    #[error("this machine cannot give {0} MB of hash")]
    Hash(usize),
    /// So many threads are out of range, or more than can be started.
    #[error("this machine cannot give {0} threads")]
    Threads(usize),
    /// This file is no sound network.
    #[error("cannot load the network {}: {}", .0.display(), .1)]
    Network(PathBuf, NetworkError),
}

/// A chess engine. It remembers its searches, so keep one for a whole game.
///
/// ```
/// use tabiya::{Engine, Game, Limits};
///
/// let mut engine = Engine::new()?;
/// engine.set_threads(2)?;
/// assert_eq!(engine.search(&Game::default(), Limits::depth(6)).depth, 6);
/// # Ok::<(), tabiya::SettingError>(())
/// ```
pub struct Engine {
    pub(crate) table: Arc<TranspositionTable>,
    pub(crate) pool: Pool,
    pub(crate) network: Network,
    tablebases: Tablebases,
    /// Nothing has been learnt since the last clearing, so another would be wasted.
    is_clear: bool,
    /// Until a session takes it in, or the network changes.
    pub(crate) last_search: Option<LastSearch>,
}

/// All besides the game that a score depends on. Results under other conditions do not stand in for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Conditions {
    /// Stands for the network and the version of Tabiya.
    pub evaluator: u32,
    /// Stands for the endgame tables and how they are used. It is 0 without any.
    pub tables: u32,
}

pub(crate) struct LastSearch {
    pub game: Game,
    pub options: SearchOptions,
    pub conditions: Conditions,
    pub report: Report,
}

impl Engine {
    /// The size of a new engine's hash table.
    pub const DEFAULT_HASH_MEGABYTES: usize = 16;
    /// The greatest size of a hash table.
    pub const MAX_HASH_MEGABYTES: usize = 1 << 25;
    /// The most threads for one engine.
    pub const MAX_THREADS: usize = if HAS_THREADS { 1024 } else { 1 };

    /// An engine with one thread and the embedded network.
    ///
    /// # Errors
    /// If the machine has no memory or no thread to give.
    pub fn new() -> Result<Self, SettingError> {
        let mut engine = Self::with_pool(Pool::default(), Self::DEFAULT_HASH_MEGABYTES)?;
        engine.set_threads(1)?;
        Ok(engine)
    }

    pub(crate) fn with_pool(pool: Pool, megabytes: usize) -> Result<Self, SettingError> {
        let network = Network::embedded();
        let tablebases = Tablebases::default();
        Ok(Self {
            table: new_table(megabytes)?,
            pool,
            network,
            tablebases,
            is_clear: true,
            last_search: None,
        })
    }

    /// The size of the hash table.
    pub fn hash_megabytes(&self) -> usize {
        self.table.megabytes()
    }

    /// The threads that search.
    pub fn threads(&self) -> usize {
        self.pool.len()
    }

    /// Resizes the hash table, which empties it.
    ///
    /// # Errors
    /// If the size is out of range, or more than the machine can give.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), SettingError> {
        let old = self.hash_megabytes();
        if megabytes == old {
            return Ok(());
        }
        // The old table goes first, so that the two never need memory together.
        self.table = new_table(1).map_err(|_| SettingError::Hash(megabytes))?;
        let result = new_table(megabytes).map(|table| self.table = table);
        if result.is_err()
            && let Ok(table) = new_table(old)
        {
            self.table = table;
        }
        result
    }

    /// Starts or ends threads. They sleep between searches.
    ///
    /// # Errors
    /// If the number is out of range, or more than the machine can give.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), SettingError> {
        let in_range = Some(threads).filter(|threads| (1..=Self::MAX_THREADS).contains(threads));
        in_range
            .and_then(|threads| self.pool.resize(threads, &self.network))
            .ok_or(SettingError::Threads(threads))
    }

    /// Loads a network file or, for `None`, goes back to the embedded network.
    ///
    /// # Errors
    /// If the file cannot be read, or is no sound network.
    pub fn set_network(&mut self, file: Option<&Path>) -> Result<(), SettingError> {
        let load =
            |path: &Path| Network::load(path).map_err(|error| SettingError::Network(path.to_owned(), error));
        self.network = file.map_or_else(|| Ok(Network::embedded()), load)?;
        let network = self.network.clone();
        self.pool.for_each(move |worker| worker.set_network(&network));
        self.last_search = None;
        self.clear();
        Ok(())
    }

    /// The endgame tables, to open or to set up.
    pub fn tablebases(&mut self) -> &mut Tablebases {
        &mut self.tablebases
    }

    /// What its scores depend on, as it is set up now.
    pub fn conditions(&self) -> Conditions {
        let evaluator = self.network.checksum() ^ crc32fast::hash(env!("CARGO_PKG_VERSION").as_bytes());
        Conditions { evaluator, tables: self.tablebases.fingerprint() }
    }

    /// Forgets all earlier searches, so that the next gives the same result as in a new engine.
    pub fn clear(&mut self) {
        if !std::mem::replace(&mut self.is_clear, true) {
            self.table.clear(self.threads());
            self.pool.for_each(Worker::forget);
        }
    }

    /// The evaluation for the side to move, without any search.
    pub fn evaluate(&self, position: &Position) -> Score {
        let mut evaluator = Evaluator::new(&self.network, Cpu::best());
        evaluator.reset(position);
        evaluator.evaluate(position)
    }

    pub(crate) fn run(
        &mut self,
        game: &Game,
        options: SearchOptions,
        listener: Option<&mut dyn FnMut(Progress)>,
    ) -> Report {
        self.is_clear = false;
        let report = self.pool.search(game, options.clone(), &self.table, &self.tablebases, listener);
        self.last_search = Some(LastSearch {
            game: game.clone(),
            options,
            conditions: self.conditions(),
            report: report.clone(),
        });
        report
    }
}

fn new_table(megabytes: usize) -> Result<Arc<TranspositionTable>, SettingError> {
    let in_range = Some(megabytes).filter(|&megabytes| megabytes <= Engine::MAX_HASH_MEGABYTES);
    in_range.and_then(TranspositionTable::with_megabytes).map(Arc::new).ok_or(SettingError::Hash(megabytes))
}
