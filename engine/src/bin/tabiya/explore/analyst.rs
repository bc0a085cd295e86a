//! The engine of the analysis board, on a thread of its own. Each order ends the one before.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use tabiya::{Engine, Game, Limits, Move, Progress, Report, Request, Session, SessionError, Signals};

use super::tree::Id;

/// For each search of a question why.
const WHY_NODES: u64 = 300_000;

pub(super) enum News {
    Lines(Id, Report),
    Words(String),
}

struct Order {
    /// A move to judge first, with the game before it.
    why: Option<(Game, Move)>,
    id: Id,
    game: Game,
    signals: Signals,
}

pub(super) struct Analyst {
    orders: Sender<Order>,
    signals: Signals,
    thread: JoinHandle<Result<(), SessionError>>,
    pub news: Receiver<News>,
}

struct Desk {
    engine: Engine,
    session: Option<Session>,
    limits: Limits,
    lines: usize,
    news: Sender<News>,
}

impl Analyst {
    pub(super) fn start(
        engine: Engine,
        session: Option<Session>,
        limits: Limits,
        lines: usize,
    ) -> io::Result<Self> {
        let (orders, queue) = mpsc::channel::<Order>();
        let (sender, news) = mpsc::channel();
        let mut desk = Desk { engine, session, limits, lines, news: sender };
        let thread = thread::Builder::new().spawn(move || {
            queue
                .into_iter()
                .filter(|order| !order.signals.is_stopped())
                .for_each(|order| desk.carry_out(&order));
            desk.session.as_mut().map_or(Ok(()), Session::save)
        })?;
        Ok(Self { orders, signals: Signals::new(), thread, news })
    }

    pub(super) fn analyse(&mut self, id: Id, game: Game, why: Option<(Game, Move)>) {
        std::mem::take(&mut self.signals).stop();
        drop(self.orders.send(Order { why, id, game, signals: self.signals.clone() }));
    }

    /// Stops, and saves the session.
    pub(super) fn finish(self) -> Result<(), SessionError> {
        self.signals.stop();
        drop(self.orders);
        self.thread.join().expect("the analyst does not panic")
    }
}

impl Desk {
    fn carry_out(&mut self, order: &Order) {
        if let Some(words) = order.why.as_ref().and_then(|(game, mv)| self.why(game, *mv, &order.signals)) {
            drop(self.news.send(News::Words(words)));
        }
        if order.game.ending().is_some() {
            return;
        }
        let news = &self.news;
        let earlier = self
            .session
            .as_ref()
            .and_then(|session| session.under_other_conditions(&self.engine, &order.game));
        earlier.into_iter().for_each(|study| drop(news.send(News::Words(study.describe()))));
        let follow = |progress| match progress {
            Progress::Iteration(report) => drop(news.send(News::Lines(order.id, report))),
            _ => drop(progress.notice().map(|notice| news.send(News::Words(notice)))),
        };
        let request = Request::new(self.limits).lines(self.lines).signals(&order.signals);
        self.engine.search(&order.game, request.session(self.session.as_mut()).on_progress(follow));
    }

    fn why(&mut self, game: &Game, mv: Move, signals: &Signals) -> Option<String> {
        let request = || Request::new(Limits::nodes(WHY_NODES)).signals(signals);
        let best = self.engine.search(game, request().session(self.session.as_mut())).lines.pop()?;
        Some(self.engine.why(game, &best, mv, request())?.verdict())
    }
}
