//! The UCI protocol, as lines in and lines out. It has no stdin, stdout or thread of its own, and uses only the
//! library's public interface.
//!
//! An [`Inbox`] takes the commands and never waits for the engine, so that `stop` and `isready` are heard at once. A
//! [`Runner`] carries the commands out, usually on another thread.
//!
//! ```
//! let (sender, answers) = std::sync::mpsc::channel();
//! let (inbox, mut runner) = tabiya::uci::connect(move |line| sender.send(line.to_owned()).unwrap())?;
//! inbox.send("position fen 7k/8/6K1/8/8/8/8/R7 w");
//! inbox.send("go depth 3");
//! runner.run_waiting();
//! assert_eq!(answers.try_iter().last().unwrap(), "bestmove a1a8");
//! # Ok::<(), tabiya::SettingError>(())
//! ```

mod command;
mod genfens;
mod hash_file;
mod node_clock;
mod options;
mod output;
mod scheduler;
mod state;

use std::io::BufRead;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::rules::text::{Lines, MAX_LINE_BYTES};
use crate::{Engine, SettingError};
use command::Command;
#[cfg(fuzzing)]
pub use command::exercise;
use output::Output;
use scheduler::Scheduler;
use state::State;

/// Scripts often pipe `go perft 5` and `quit` together, so such work gets this long to finish.
const QUIT_GRACE: Duration = Duration::from_millis(700);

/// Starts an engine that passes each line of its answers, without a line end, to `output`.
///
/// # Errors
/// As for [`Engine::new`].
pub fn connect(output: impl Fn(&str) + Send + Sync + 'static) -> Result<(Inbox, Runner), SettingError> {
    let output = Output::new(output);
    let shared = Arc::new(SharedScheduler {
        scheduler: Mutex::new(Scheduler::new(output.clone())),
        changed: Condvar::new(),
    });
    Ok((
        Inbox { shared: shared.clone(), output: output.clone() },
        Runner { shared, state: State::new(Engine::new()?, output) },
    ))
}

/// Where the two halves meet.
struct SharedScheduler {
    scheduler: Mutex<Scheduler>,
    changed: Condvar,
}

impl SharedScheduler {
    fn lock(&self) -> MutexGuard<'_, Scheduler> {
        self.scheduler.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Scheduler)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }
}

/// Takes commands. Dropping it is the end of the input.
pub struct Inbox {
    shared: Arc<SharedScheduler>,
    output: Output,
}

impl Inbox {
    /// Takes one line. Returns false once `quit` has come.
    pub fn send(&self, line: &str) -> bool {
        self.take(line, line.len() > MAX_LINE_BYTES)
    }

    /// Takes lines until `quit` or their end, and then waits until a [running](Runner::run) engine owes no answer, and has
    /// saved its session.
    pub fn read_from(self, input: impl BufRead) {
        let has_quit =
            !Lines::new(input).map_while(Result::ok).all(|line| self.take(&line.text, line.is_too_long));
        let shared = self.shared.clone();
        drop(self);
        let patience = if has_quit { QUIT_GRACE } else { Duration::MAX };
        drop(shared.changed.wait_timeout_while(shared.lock(), patience, |scheduler| !scheduler.is_done()));
        drop(
            shared.changed.wait_while(shared.lock(), |scheduler| scheduler.is_done() && scheduler.has_runner),
        );
    }

    fn take(&self, line: &str, is_too_long: bool) -> bool {
        self.output.log(">>", line);
        let command = Command::parse(line);
        self.shared.change(|scheduler| match command {
            _ if is_too_long => {
                scheduler.receive(Command::TooLong { is_position: matches!(command, Command::Position(_)) });
                // Every `go` is owed a move.
                if matches!(command, Command::Go(_)) {
                    scheduler.receive(Command::parse("go depth 1"));
                }
            }
            _ => scheduler.receive(command),
        });
        !self.shared.lock().is_closed()
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.shared.change(Scheduler::close);
    }
}

/// Owns the engine, and carries out one command at a time.
pub struct Runner {
    shared: Arc<SharedScheduler>,
    state: State,
}

impl Runner {
    /// Carries out commands as they come, until the input has ended and nothing is owed.
    pub fn run(mut self) {
        self.shared.lock().has_runner = true;
        while !self.shared.lock().is_done() {
            self.run_waiting();
            let is_idle = |scheduler: &mut Scheduler| !scheduler.has_order() && !scheduler.is_done();
            drop(self.shared.changed.wait_while(self.shared.lock(), is_idle));
        }
        self.state.close();
        self.shared.change(|scheduler| scheduler.has_runner = false);
    }

    /// Carries out the commands whose turn has come, and returns. For a host with only one thread.
    pub fn run_waiting(&mut self) {
        loop {
            let Some(order) = self.shared.lock().take_order() else { return };
            let answer = self.state.execute(order.command, &order.signals, order.started);
            self.shared.change(|scheduler| scheduler.finish(answer));
        }
    }
}
