//! The engine as its front ends see it: memory and threads to set up, and a search to run.

use std::{path::Path, thread};

use tabiya_rules::Position;

use crate::cpu::Cpu;
use crate::eval::{Evaluator, network::Network};
use crate::score::Score;
use crate::search::{self, Observer, Report, Request, STACK_BYTES, Worker};
use crate::table::Table;
use crate::tablebase::Tablebases;

pub(crate) const DEFAULT_HASH_MEGABYTES: usize = 16;
pub(crate) const MAX_HASH_MEGABYTES: usize = 1 << 20;
pub(crate) const MAX_THREADS: usize = 1024;
pub(crate) const MAX_LINES: usize = 256;

/// A setting that could not be made. The engine keeps the one that it had.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SettingError {
    #[error("this machine cannot give {0} MB of hash")]
    Hash(usize),
    #[error("this machine cannot give {0} threads")]
    Threads(usize),
    #[error("cannot load the network {0}: {1}")]
    Network(String, crate::eval::network::NetworkError),
}

pub(crate) struct Engine {
    table: Table,
    workers: Vec<Worker>,
    network: Network,
    pub tablebases: Tablebases,
    /// Nothing has been learnt since the last clearing, so another would be wasted.
    is_clear: bool,
}

impl Engine {
    pub(crate) fn new(hash_megabytes: usize, threads: usize) -> Result<Self, SettingError> {
        let table = Table::with_megabytes(hash_megabytes).ok_or(SettingError::Hash(hash_megabytes))?;
        let (network, tablebases) = (Network::embedded(), Tablebases::default());
        let mut engine = Self { table, workers: Vec::new(), network, tablebases, is_clear: true };
        engine.set_threads(threads)?;
        Ok(engine)
    }

    pub(crate) fn hash_megabytes(&self) -> usize {
        self.table.megabytes()
    }

    pub(crate) fn threads(&self) -> usize {
        self.workers.len()
    }

    pub(crate) fn set_hash(&mut self, megabytes: usize) -> Result<(), SettingError> {
        let old = self.table.megabytes();
        if megabytes == old {
            return Ok(());
        }
        // The old table goes first, so that the two never need memory together.
        self.table = Table::with_megabytes(1).ok_or(SettingError::Hash(megabytes))?;
        let table = Table::with_megabytes(megabytes);
        let result = if table.is_some() { Ok(()) } else { Err(SettingError::Hash(megabytes)) };
        if let Some(table) = table.or_else(|| Table::with_megabytes(old)) {
            self.table = table;
        }
        result
    }

    pub(crate) fn set_threads(&mut self, threads: usize) -> Result<(), SettingError> {
        let missing = threads.saturating_sub(self.workers.len());
        if missing > 0 && !can_spawn(threads - 1) {
            return Err(SettingError::Threads(threads));
        }
        let new: Option<Vec<_>> = (0..missing).map(|_| Worker::new(&self.network, Cpu::best())).collect();
        self.workers.extend(new.ok_or(SettingError::Threads(threads))?);
        self.workers.truncate(threads);
        Ok(())
    }

    /// Loads a network file or, for `None`, goes back to the embedded network.
    pub(crate) fn set_network(&mut self, file: Option<&Path>) -> Result<(), SettingError> {
        let load = |path: &Path| {
            Network::load(path).map_err(|error| SettingError::Network(path.display().to_string(), error))
        };
        self.network = file.map_or_else(|| Ok(Network::embedded()), load)?;
        self.workers.iter_mut().for_each(|worker| worker.set_network(&self.network));
        self.clear();
        Ok(())
    }

    /// Forgets all earlier searches, so that the next gives the same result as in a new process.
    pub(crate) fn clear(&mut self) {
        if !std::mem::replace(&mut self.is_clear, true) {
            self.table.clear();
            self.workers.iter_mut().for_each(Worker::forget);
        }
    }

    /// The evaluation for the side to move, without any search.
    pub(crate) fn evaluate(&self, position: &Position) -> Score {
        let mut evaluator = Evaluator::new(self.network.clone(), Cpu::best());
        evaluator.reset(position);
        evaluator.evaluate(position)
    }

    /// The evaluator of the main thread.
    pub(crate) fn evaluator(&mut self) -> &mut Evaluator {
        &mut self.workers[0].evaluator
    }

    /// Searches until a limit is reached. The calling thread must come from [`search_thread`].
    pub(crate) fn search(&mut self, request: Request, observer: &mut dyn Observer) -> Report {
        self.is_clear = false;
        self.table.begin_search();
        let tablebases = Some(&self.tablebases).filter(|tablebases| tablebases.is_open());
        search::run(request, &mut self.workers, &self.table, tablebases, observer)
    }
}

/// A thread with enough stack to search. The main thread's is too small on Windows.
pub(crate) fn search_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// Whether so many more search threads can exist at once.
fn can_spawn(count: usize) -> bool {
    let gate = std::sync::RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        (0..count).all(|_| search_thread().spawn_scoped(scope, || drop(gate.read())).is_ok())
    })
}
