//! An actor: a value that lives on a thread of its own, and does its work there.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");
/// The stack that a search to the deepest ply needs, with a wide margin.
const STACK_BYTES: usize = 16 << 20;
/// How long a waiting caller goes without news.
const TICK: Duration = Duration::from_millis(250);

type Job<S> = Box<dyn FnOnce(&mut S) + Send>;

pub(crate) enum Actor<S> {
    /// Works on the caller's thread and stack.
    Here(S),
    Away(Thread<S>),
}

pub(crate) struct Thread<S>(Option<(Sender<Job<S>>, JoinHandle<()>)>);

enum Message<E, R> {
    Event(E),
    Done(R),
}

impl<S: Send + 'static> Actor<S> {
    /// Moves `state` to a new thread, where the platform has threads.
    pub(crate) fn spawn(mut state: S) -> io::Result<Self> {
        if !HAS_THREADS {
            return Ok(Self::Here(state));
        }
        let (jobs, queue) = mpsc::channel::<Job<S>>();
        let work = move || queue.into_iter().for_each(|job| job(&mut state));
        let handle =
            thread::Builder::new().name("tabiya-search".into()).stack_size(STACK_BYTES).spawn(work)?;
        Ok(Self::Away(Thread(Some((jobs, handle)))))
    }

    /// Queues a job behind the earlier ones, and returns where its result will arrive.
    pub(crate) fn start<R: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut S) -> R + Send + 'static,
    ) -> Receiver<R> {
        let (sender, result) = mpsc::channel();
        let job = move |state: &mut S| drop(sender.send(job(state)));
        match self {
            Self::Here(state) => job(state),
            Self::Away(thread) => thread.queue(Box::new(job)),
        }
        result
    }

    /// Runs a job to its end. `listen` hears its events on the caller's thread, and `None` when it is silent.
    pub(crate) fn call<E: Send + 'static, R: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut S, &mut dyn FnMut(E)) -> R + Send + 'static,
        mut listen: impl FnMut(Option<E>),
    ) -> R {
        let thread = match self {
            Self::Here(state) => return job(state, &mut |event| listen(Some(event))),
            Self::Away(thread) => thread,
        };
        let (sender, messages) = mpsc::channel();
        thread.queue(Box::new(move |state| {
            let result = job(state, &mut |event| drop(sender.send(Message::Event(event))));
            drop(sender.send(Message::Done(result)));
        }));
        loop {
            match messages.recv_timeout(TICK) {
                Ok(Message::Event(event)) => listen(Some(event)),
                Ok(Message::Done(result)) => return result,
                Err(RecvTimeoutError::Timeout) => listen(None),
                Err(RecvTimeoutError::Disconnected) => panic!("a thread of the engine has panicked"),
            }
        }
    }
}

impl<S> Thread<S> {
    fn queue(&self, job: Job<S>) {
        // If the thread has panicked, the job is dropped, which its caller notices.
        if let Some((jobs, _)) = &self.0 {
            drop(jobs.send(job));
        }
    }
}

impl<S> Drop for Thread<S> {
    /// Waits for the thread, so that its memory is free again on return.
    fn drop(&mut self) {
        if let Some((jobs, handle)) = self.0.take() {
            drop(jobs);
            drop(handle.join());
        }
    }
}
