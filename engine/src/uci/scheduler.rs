//! When each command runs. Commands go to the engine's thread one at a time and in order, while this one
//! stays free to answer `isready` and to pass on `stop` and `ponderhit`.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::command::Command;
use super::output;
use super::state::Answer;
use crate::search::Signals;

/// Scripts often pipe `go perft 5` and `quit` together, so such work gets this long to finish.
const QUIT_GRACE: Duration = Duration::from_millis(700);

pub(super) enum Event {
    Read(Command, Instant),
    EndOfInput,
    /// The engine's thread has finished its order.
    Done(Option<Answer>),
}

pub(super) struct Order {
    pub command: Command,
    pub signals: Arc<Signals>,
    pub started: Instant,
}

/// The scheduler's hold on an order. It exists from the moment the command is read, so no `stop` can be early.
struct Ticket {
    signals: Arc<Signals>,
    is_search: bool,
    is_infinite: bool,
    /// Searches, perft and the like, as against settings, which `readyok` waits for.
    is_long: bool,
}

impl Ticket {
    /// Whether it will not end, or may not answer, until the client says so.
    fn is_open_ended(&self) -> bool {
        (self.is_infinite || self.signals.is_pondering()) && !self.signals.is_stopped()
    }
}

pub(super) struct Scheduler {
    engine: Sender<Order>,
    queue: VecDeque<(Ticket, Order)>,
    running: Option<Ticket>,
    /// The result of the running search, held back until `stop` or `ponderhit`.
    held: Option<Answer>,
    is_closing: bool,
    quit_deadline: Option<Instant>,
}

impl Scheduler {
    pub(super) fn new(engine: Sender<Order>) -> Self {
        Self {
            engine,
            queue: VecDeque::new(),
            running: None,
            held: None,
            is_closing: false,
            quit_deadline: None,
        }
    }

    /// Returns after `quit` or the end of input, once nothing is owed.
    pub(super) fn run(mut self, events: &Receiver<Event>) {
        while !self.is_closing || self.running.is_some() {
            let event = match self.quit_deadline {
                Some(deadline) => {
                    events.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
                }
                None => events.recv().ok(),
            };
            match event {
                Some(Event::Read(command, at)) => self.receive(command, at),
                Some(Event::EndOfInput) => {
                    self.is_closing = true;
                    self.stop_where(Ticket::is_open_ended);
                }
                Some(Event::Done(None)) => self.running = None,
                Some(Event::Done(answer)) => self.held = answer,
                None => return,
            }
            self.advance();
        }
    }

    fn tickets(&self) -> impl Iterator<Item = &Ticket> {
        self.running.iter().chain(self.queue.iter().map(|(ticket, _)| ticket))
    }

    fn stop_where(&self, condition: impl Fn(&Ticket) -> bool) {
        self.tickets().filter(|ticket| condition(ticket)).for_each(|ticket| ticket.signals.stop());
    }

    fn receive(&mut self, command: Command, started: Instant) {
        match command {
            Command::Nothing => {}
            Command::Stop => self.stop_where(|ticket| ticket.is_long),
            Command::PonderHit => self.tickets().for_each(|ticket| ticket.signals.ponder_hit()),
            Command::Quit => {
                self.stop_where(|ticket| ticket.is_search);
                (self.is_closing, self.quit_deadline) = (true, Some(Instant::now() + QUIT_GRACE));
            }
            Command::IsReady if self.is_busy_for_long() => output::send("readyok"),
            command => self.enqueue(command, started),
        }
    }

    /// A search that has been stopped is about to answer, so `readyok` can follow its `bestmove`.
    fn is_busy_for_long(&self) -> bool {
        self.running.as_ref().is_some_and(|ticket| ticket.is_long && !ticket.signals.is_stopped())
    }

    fn enqueue(&mut self, command: Command, started: Instant) {
        let is_long =
            matches!(command, Command::Go(_) | Command::Perft(_) | Command::Bench | Command::GenFens(_));
        if is_long || matches!(command, Command::Position(_) | Command::NewGame) {
            self.stop_where(Ticket::is_open_ended);
        }
        let go = if let Command::Go(go) = &command { Some(go) } else { None };
        let signals = Arc::new(Signals::new(go.is_some_and(|go| go.ponder)));
        let is_infinite = go.is_some_and(super::command::Go::is_infinite);
        let ticket = Ticket { signals: signals.clone(), is_search: go.is_some(), is_infinite, is_long };
        self.queue.push_back((ticket, Order { command, signals, started }));
    }

    fn advance(&mut self) {
        if let Some(answer) = self.held.take_if(|_| !self.running.as_ref().is_some_and(Ticket::is_open_ended))
        {
            answer.send();
            // The time spent behind a search that ran its course is not charged to the next.
            if self.running.take().is_some_and(|ticket| !ticket.signals.is_stopped()) {
                self.queue.iter_mut().for_each(|(_, order)| order.started = Instant::now());
            }
        }
        if self.running.is_none()
            && let Some((ticket, order)) = self.queue.pop_front()
            && self.engine.send(order).is_ok()
        {
            self.running = Some(ticket);
            self.answer_waiting_pings();
        }
    }

    /// An `isready` that queued behind a `go` must not wait for the end of the search.
    fn answer_waiting_pings(&mut self) {
        if self.is_busy_for_long() {
            let before = self.queue.len();
            self.queue.retain(|(_, order)| order.command != Command::IsReady);
            (self.queue.len()..before).for_each(|_| output::send("readyok"));
        }
    }
}
