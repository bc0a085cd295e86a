//! The order of the page's tasks. Only the latest search matters: it stops the one that is running, and replaces one
//! that is waiting.

use std::cell::{Cell, RefCell};

use tabiya::Signals;

use crate::protocol::{Body, Envelope, Reply, Search, Task};
use crate::tasks::{self, Answer};

#[derive(Default)]
pub(crate) struct Queue {
    waiting: Cell<Option<(u64, Search)>>,
    running: RefCell<Signals>,
}

impl Queue {
    /// Answers a quick task at once, and leaves a search for [`Self::run_waiting`].
    pub(crate) fn take(&self, json: &str, reply: impl Fn(&Reply)) {
        let id = serde_json::from_str(json).map_or(0, |Envelope { id }| id);
        match serde_json::from_str(json) {
            Ok(Task::Read(pasted)) => reply(&last_reply(id, tasks::read(&pasted))),
            Ok(Task::Look(line)) => reply(&last_reply(id, tasks::look(&line))),
            Ok(Task::Search(search)) => {
                self.running.take().stop();
                if let Some((dropped, _)) = self.waiting.replace(Some((id, search))) {
                    reply(&last_reply(dropped, Ok(None)));
                }
            }
            Err(_) => reply(&last_reply(id, Err("there is no such task".into()))),
        }
    }

    /// Says whether there was one.
    pub(crate) fn run_waiting(&self, reply: impl Fn(&Reply) + Sync) -> bool {
        let Some((id, search)) = self.waiting.take() else { return false };
        let signals = self.running.borrow().clone();
        let tell = |news| reply(&Reply { id, body: Body::News(news) });
        let answer = match search {
            Search::Analyse(line) => tasks::analyse(&line, &signals, tell),
            Search::Review { line, pasted } => tasks::review(&line, pasted.as_ref(), &signals, tell),
            Search::Stop => Ok(None),
        };
        reply(&last_reply(id, answer));
        true
    }
}

fn last_reply(id: u64, answer: Answer) -> Reply {
    Reply { id, body: answer.map_or_else(|error| Body::Error(error.to_string()), Body::Result) }
}
