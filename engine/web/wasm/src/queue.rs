//! The order of the page's tasks. Only the latest search matters: it stops the one that is running, and replaces one
//! that is waiting.

use std::cell::{Cell, RefCell};

use tabiya::{Engine, Signals};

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
            Ok(Task::Read(source)) => reply(&last_reply(id, tasks::read(&source))),
            Ok(Task::Write { game }) => reply(&last_reply(id, tasks::write(&game))),
            Ok(Task::Follow(line)) => reply(&last_reply(id, tasks::follow(&line))),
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

    /// Says whether there was one. The first makes the engine, which a client of UCI alone never needs.
    pub(crate) fn run_waiting(&self, engine: &mut Option<Engine>, reply: impl Fn(&Reply) + Sync) -> bool {
        let Some((id, search)) = self.waiting.take() else { return false };
        let signals = self.running.borrow().clone();
        let tell = |news| reply(&Reply { id, body: Body::News(news) });
        let run = || {
            let engine = match engine {
                Some(engine) => engine,
                None => engine.insert(Engine::new()?),
            };
            match search {
                Search::Analyse { line, seconds } => tasks::analyse(engine, &line, seconds, &signals, tell),
                Search::Why { line, r#move } => tasks::why(engine, &line, &r#move, &signals),
                Search::Review { game, with_exercises } => {
                    tasks::review(engine, &game, with_exercises, &signals, tell)
                }
                Search::Stop => Ok(None),
            }
        };
        reply(&last_reply(id, run()));
        true
    }
}

fn last_reply(id: u64, answer: Answer) -> Reply {
    Reply { id, body: answer.map_or_else(|error| Body::Error(error.to_string()), Body::Result) }
}
