//! When each command runs. Commands go to the engine one at a time and in order, while `isready` is answered and
//! `stop` and `ponderhit` are passed on at once.

use std::collections::VecDeque;

use super::command::Command;
use super::output::Output;
use super::state::Answer;
use crate::{Signals, Stopwatch};

pub(super) struct Order {
    pub command: Command,
    pub signals: Signals,
    pub started: Stopwatch,
}

/// The scheduler's hold on an order. It exists from the moment the command is read, so no `stop` can be early.
struct Ticket {
    signals: Signals,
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
    output: Output,
    queue: VecDeque<(Ticket, Order)>,
    running: Option<Ticket>,
    /// The running order, until the engine takes it.
    handed_over: Option<Order>,
    /// The result of the running search, held back until `stop` or `ponderhit`.
    held: Option<Answer>,
    is_closed: bool,
    /// Whether a thread is at work on the commands, or on tidying up after them.
    pub has_runner: bool,
}

impl Scheduler {
    pub(super) fn new(output: Output) -> Self {
        Self {
            output,
            queue: VecDeque::new(),
            running: None,
            handed_over: None,
            held: None,
            is_closed: false,
            has_runner: false,
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Whether no command will come, and nothing is owed.
    pub(super) fn is_done(&self) -> bool {
        self.is_closed && self.running.is_none()
    }

    pub(super) fn has_order(&self) -> bool {
        self.handed_over.is_some()
    }

    pub(super) fn take_order(&mut self) -> Option<Order> {
        self.handed_over.take()
    }

    /// The engine has finished its order.
    pub(super) fn finish(&mut self, answer: Option<Answer>) {
        self.running.take_if(|_| answer.is_none());
        self.held = answer;
        self.advance();
    }

    /// The input has ended.
    pub(super) fn close(&mut self) {
        self.is_closed = true;
        self.stop_where(Ticket::is_open_ended);
        self.advance();
    }

    fn tickets(&self) -> impl Iterator<Item = &Ticket> {
        self.running.iter().chain(self.queue.iter().map(|(ticket, _)| ticket))
    }

    fn stop_where(&self, condition: impl Fn(&Ticket) -> bool) {
        self.tickets().filter(|ticket| condition(ticket)).for_each(|ticket| ticket.signals.stop());
    }

    pub(super) fn receive(&mut self, command: Command) {
        match command {
            _ if self.is_closed => {}
            Command::Nothing => {}
            Command::Stop => self.stop_where(|ticket| ticket.is_long),
            Command::PonderHit => self.tickets().for_each(|ticket| ticket.signals.ponder_hit()),
            Command::Quit => {
                self.stop_where(|ticket| ticket.is_search);
                self.is_closed = true;
            }
            Command::IsReady if self.is_busy_for_long() => self.output.send("readyok"),
            command => self.enqueue(command),
        }
        self.advance();
    }

    /// A search that has been stopped is about to answer, so `readyok` can follow its `bestmove`.
    fn is_busy_for_long(&self) -> bool {
        self.running.as_ref().is_some_and(|ticket| ticket.is_long && !ticket.signals.is_stopped())
    }

    fn enqueue(&mut self, command: Command) {
        let is_long =
            matches!(command, Command::Go(_) | Command::Perft(_) | Command::Bench | Command::GenFens(_));
        if is_long || matches!(command, Command::Position(_) | Command::NewGame) {
            self.stop_where(Ticket::is_open_ended);
        }
        let go = if let Command::Go(go) = &command { Some(go) } else { None };
        let signals = if go.is_some_and(|go| go.ponder) { Signals::pondering() } else { Signals::new() };
        let is_infinite = go.is_some_and(super::command::Go::is_infinite);
        let ticket = Ticket { signals: signals.clone(), is_search: go.is_some(), is_infinite, is_long };
        self.queue.push_back((ticket, Order { command, signals, started: Stopwatch::start() }));
    }

    fn advance(&mut self) {
        if let Some(answer) = self.held.take_if(|_| !self.running.as_ref().is_some_and(Ticket::is_open_ended))
        {
            answer.send(&self.output);
            // The time spent behind a search that ran its course is not charged to the next.
            if self.running.take().is_some_and(|ticket| !ticket.signals.is_stopped()) {
                self.queue.iter_mut().for_each(|(_, order)| order.started = Stopwatch::start());
            }
        }
        if self.running.is_none()
            && let Some((ticket, order)) = self.queue.pop_front()
        {
            self.running = Some(ticket);
            self.handed_over = Some(order);
            self.answer_waiting_pings();
        }
    }

    /// An `isready` that queued behind a `go` must not wait for the end of the search.
    fn answer_waiting_pings(&mut self) {
        if self.is_busy_for_long() {
            let before = self.queue.len();
            self.queue.retain(|(_, order)| order.command != Command::IsReady);
            (self.queue.len()..before).for_each(|_| self.output.send("readyok"));
        }
    }
}
