//! What `worker/tabiya.js` calls. The host suspends [`Runner::run`] every few milliseconds, and may use the
//! [`Mailbox`] meanwhile.

mod flat;
mod protocol;
mod queue;
mod tasks;

use std::rc::Rc;

use tabiya::{Engine, uci};
use wasm_bindgen::prelude::wasm_bindgen;

use protocol::Reply;
use queue::Queue;

/// Holds the calls of a suspended search, to its deepest ply.
const SUSPENSION_WORDS: usize = 1 << 18;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = host, js_name = printLine)]
    fn print_line(line: &str);
    #[wasm_bindgen(js_namespace = host, js_name = printJson)]
    fn print_json(json: &str);
}

fn reply(reply: &Reply) {
    print_json(&serde_json::to_string(reply).expect("the keys of a reply are strings"));
}

/// Takes messages, and never waits for the engine.
#[wasm_bindgen]
#[derive(Default)]
pub struct Mailbox {
    inbox: Option<uci::Inbox>,
    queue: Rc<Queue>,
}

#[wasm_bindgen]
impl Mailbox {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts the engine, if there is memory for it.
    pub fn connect(&mut self, seed: u32) -> Result<Runner, String> {
        fastrand::seed(seed.into());
        let (inbox, uci) = uci::connect(print_line).map_err(|error| error.to_string())?;
        self.inbox = Some(inbox);
        Ok(Runner { uci, queue: self.queue.clone(), engine: None })
    }

    /// Takes a line of UCI. Returns false once `quit` has come.
    pub fn send(&self, line: &str) -> bool {
        self.inbox.as_ref().is_some_and(|inbox| inbox.send(line))
    }

    /// Takes one of the page's tasks.
    pub fn ask(&self, json: &str) {
        self.queue.take(json, reply);
    }

    /// No more lines will come.
    pub fn close(&mut self) {
        self.inbox = None;
    }
}

/// Does what the mailbox has taken.
#[wasm_bindgen]
pub struct Runner {
    uci: uci::Runner,
    queue: Rc<Queue>,
    /// For the page's tasks.
    engine: Option<Engine>,
}

#[wasm_bindgen]
impl Runner {
    /// Does all the work that is waiting.
    pub fn run(&mut self) {
        self.uci.run_waiting();
        while self.queue.run_waiting(&mut self.engine, reply) {
            self.uci.run_waiting();
        }
    }
}

/// The address of memory in which Asyncify keeps a suspended search. It begins with the bounds of the rest.
#[wasm_bindgen(js_name = suspensionArea)]
pub fn suspension_area() -> usize {
    let area = vec![0; SUSPENSION_WORDS].leak();
    let bounds = area[2..].as_ptr_range();
    area[0] = bounds.start as usize;
    area[1] = bounds.end as usize;
    area.as_ptr() as usize
}
