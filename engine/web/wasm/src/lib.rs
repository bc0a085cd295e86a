//! What `worker/tabiya.js` calls. The host suspends [`run`] every few milliseconds, and may call the others meanwhile.
//!
//! The functions are exported under their plain names, which is sound since nothing else is linked in.

// These are the command line's own, and it uses more of them.
#[allow(dead_code)]
#[path = "../../../src/bin/tabiya/pasted.rs"]
mod pasted;
#[allow(dead_code)]
#[path = "../../../src/bin/tabiya/show/mod.rs"]
mod show;
mod tasks;

use std::cell::{Cell, RefCell};

use tabiya::uci::{self, Inbox, Runner};

thread_local! {
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static INBOX: RefCell<Option<Inbox>> = const { RefCell::new(None) };
    static RUNNER: Cell<Option<Runner>> = const { Cell::new(None) };
}

// SAFETY: the host only reads the text during the call, and checks its bounds.
#[link(wasm_import_module = "tabiya")]
unsafe extern "C" {
    safe fn print_line(text: *const u8, length: usize);
    safe fn print_json(text: *const u8, length: usize);
}

fn message() -> String {
    String::from_utf8_lossy(&MESSAGE.take()).into_owned()
}

fn reply(answer: &serde_json::Value) {
    let text = answer.to_string();
    print_json(text.as_ptr(), text.len());
}

/// Starts the engine, and says whether there was memory for it.
#[unsafe(no_mangle)]
extern "C" fn start(seed: u32) -> bool {
    fastrand::seed(seed.into());
    let Ok((inbox, runner)) = uci::connect(|line| print_line(line.as_ptr(), line.len())) else {
        return false;
    };
    INBOX.set(Some(inbox));
    RUNNER.set(Some(runner));
    true
}

/// Memory that is the host's for good.
#[unsafe(no_mangle)]
extern "C" fn lend(length: usize) -> *mut u64 {
    vec![0; length.div_ceil(8)].leak().as_mut_ptr()
}

/// Where to write the next message.
#[unsafe(no_mangle)]
extern "C" fn make_room(length: usize) -> *mut u8 {
    MESSAGE.set(vec![0; length]);
    MESSAGE.with_borrow_mut(Vec::as_mut_ptr)
}

/// The message is a line of UCI. Returns false once `quit` has come.
#[unsafe(no_mangle)]
extern "C" fn send() -> bool {
    INBOX.with_borrow(|inbox| inbox.as_ref().is_some_and(|inbox| inbox.send(&message())))
}

/// No more lines will come.
#[unsafe(no_mangle)]
extern "C" fn close() {
    INBOX.set(None);
}

/// The message is one of the page's tasks.
#[unsafe(no_mangle)]
extern "C" fn ask() {
    tasks::take(&message(), reply);
}

/// Does all the work that is waiting.
#[unsafe(no_mangle)]
extern "C" fn run() {
    let mut runner = RUNNER.take();
    loop {
        runner.iter_mut().for_each(Runner::run_waiting);
        if !tasks::run_waiting(reply) {
            break;
        }
    }
    RUNNER.set(runner);
}
