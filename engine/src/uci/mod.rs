//! The UCI front end. Three threads share the work: one reads, one schedules, and one runs the engine.

mod command;
mod genfens;
mod options;
mod output;
mod scheduler;
mod state;

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Sender};
use std::time::Instant;

use tabiya_rules::text::Lines;

use crate::engine::{DEFAULT_HASH_MEGABYTES, Engine, search_thread};
use command::Command;
#[cfg(fuzzing)]
pub use command::exercise;
use scheduler::{Event, Order, Scheduler};
use state::State;

/// Speaks UCI with the commands in `input`, until `quit` or their end.
pub(crate) fn run(input: impl BufRead + Send + 'static) -> io::Result<()> {
    let mut state = State::new(Engine::new(DEFAULT_HASH_MEGABYTES, 1).map_err(io::Error::other)?);
    let (events, event_queue) = mpsc::channel();
    let (orders, order_queue) = mpsc::channel();
    let results = events.clone();
    search_thread().spawn(move || {
        for Order { command, signals, started } in order_queue {
            // A failed send means that the process is ending.
            let _ = results.send(Event::Done(state.execute(command, &signals, started)));
        }
    })?;
    std::thread::Builder::new().spawn(move || read_commands(input, &events))?;
    Scheduler::new(orders).run(&event_queue);
    Ok(())
}

fn read_commands(input: impl BufRead, events: &Sender<Event>) {
    let send = |command| drop(events.send(Event::Read(command, Instant::now())));
    for line in Lines::new(input).map_while(Result::ok) {
        output::log_traffic(">>", &line.text);
        match Command::parse(&line.text) {
            command if line.is_too_long => {
                send(Command::TooLong { is_position: matches!(command, Command::Position(_)) });
                // Every `go` is owed a move.
                if matches!(command, Command::Go(_)) {
                    send(Command::parse("go depth 1"));
                }
            }
            Command::Quit => return send(Command::Quit),
            command => send(command),
        }
    }
    let _ = events.send(Event::EndOfInput);
}
