//! Saving on a thread of its own, so that no search waits for the disk.

use std::io;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::format::Batch;
use super::journal::Journal;
use crate::platform::Actor;

/// Dropping it waits for all that it was given.
pub(super) struct Scribe {
    journal: Actor<Journal>,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    /// Changes that come during a save go into the next one together.
    waiting: Batch,
    /// Why the last save failed, if it did.
    fault: Option<String>,
}

/// Nothing here can be left half changed by a panic.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Scribe {
    pub(super) fn new(journal: Journal) -> io::Result<Self> {
        Ok(Self { journal: Actor::spawn(journal)?, shared: Arc::default() })
    }

    /// Saves a change, with any that failed before, and returns where the outcome will arrive.
    pub(super) fn save(&mut self, change: Batch) -> Receiver<io::Result<()>> {
        lock(&self.shared).waiting.append(change);
        self.save_made(Batch::default)
    }

    /// The same for a change that takes work to make.
    pub(super) fn save_made(
        &mut self,
        make: impl FnOnce() -> Batch + Send + 'static,
    ) -> Receiver<io::Result<()>> {
        let shared = self.shared.clone();
        self.journal.start(move |journal| {
            journal.unsaved.append(make());
            journal.unsaved.append(std::mem::take(&mut lock(&shared).waiting));
            let outcome = journal.save();
            lock(&shared).fault = outcome.as_ref().err().map(ToString::to_string);
            outcome
        })
    }

    pub(super) fn tidy(&mut self) {
        self.journal.start(Journal::tidy);
    }

    pub(super) fn fault(&self) -> Option<String> {
        lock(&self.shared).fault.clone()
    }
}
