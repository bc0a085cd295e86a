//! A session's contents in memory, with each change passed on to the file.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tabiya_rules::{Game, Move};

use super::format::Batch;
use super::notes::{self, Notes};
use super::scribe::{Scribe, lock};
use super::studies::Studies;
use super::study;
use crate::engine::Conditions;
use crate::platform::Stopwatch;
use crate::search::{Progress, Report};
use crate::table::Snapshot;

/// How often a save that has failed is tried again.
const RETRY: Duration = Duration::from_secs(1);

pub(super) struct Keeper {
    pub studies: Studies,
    pub notes: Arc<Mutex<Notes>>,
    pub scribe: Scribe,
    told_fault: Option<String>,
    last_retry: Stopwatch,
}

impl Keeper {
    pub(super) fn new(studies: Studies, notes: Notes, scribe: Scribe) -> Self {
        Self {
            studies,
            notes: Arc::new(notes.into()),
            scribe,
            told_fault: None,
            last_retry: Stopwatch::start(),
        }
    }

    pub(super) fn keep_result(
        &mut self,
        game: &Game,
        conditions: Conditions,
        excluded: &[Move],
        report: &Report,
    ) {
        if report.depth > 0 && report.lines.first().is_some_and(|line| !line.moves.is_empty()) {
            let change = self.studies.add(game, study::store(game, conditions, excluded, report));
            self.scribe.save(change);
        }
    }

    /// Takes the deepest entries of a search from the table, which may be in use meanwhile.
    pub(super) fn keep_notes(
        &mut self,
        game: &Game,
        conditions: Conditions,
        snapshot: Snapshot,
        most_opened: usize,
    ) {
        let (game, notes) = (game.clone(), self.notes.clone());
        self.scribe.save_made(move || {
            let found = [notes::signposts(&game), notes::harvest(&snapshot, &game, most_opened)].concat();
            let news = Some(lock(&notes).add(conditions, found)).filter(|news| !news.notes.is_empty());
            Batch { notes: Vec::from_iter(news), ..Batch::default() }
        });
        self.scribe.tidy();
    }

    /// Tries a failed save again if that is due, and returns what has not been told yet.
    pub(super) fn news_of_saving(&mut self) -> Option<Progress> {
        let fault = self.scribe.fault();
        if fault.is_some() && self.last_retry.elapsed() >= RETRY {
            self.last_retry = Stopwatch::start();
            self.scribe.save(Batch::default());
        }
        let is_news = std::mem::replace(&mut self.told_fault, fault.clone()) != fault;
        is_news.then(|| fault.map_or(Progress::SavedAgain, Progress::SaveFailed))
    }
}
