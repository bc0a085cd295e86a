//! Many searches at once, with their results in input order and only a few items in memory.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tabiya::Engine;

use crate::arguments::EngineArguments;
use crate::failure::Failure;
use crate::{interrupt::INTERRUPT, terminal};

/// How far each job may run ahead of a slow item.
const ITEMS_AHEAD_PER_JOB: usize = 16;
const INTERRUPT_POLL: Duration = Duration::from_millis(100);
pub(crate) const MAX_JOBS: usize = 256;

/// The results, in the order of the items. After Ctrl-C they go on only while the input keeps coming.
pub(super) struct Results<R> {
    /// The number of the job that took each item.
    tickets: Receiver<usize>,
    /// The results of each job, in its own order.
    replies: Vec<Receiver<R>>,
}

/// Runs `work` on each item, on `jobs` threads with an engine each.
///
/// The threads are detached, so that one blocked on stdin cannot keep the process from ending.
pub(super) fn run<T: Send + 'static, R: Send + 'static>(
    items: impl Iterator<Item = T> + Send + 'static,
    jobs: usize,
    engine: &EngineArguments,
    work: impl Fn(&mut Engine, T) -> R + Send + Sync + 'static,
) -> Result<Results<R>, Failure> {
    let engines = (0..jobs).map(|_| engine.build()).collect::<Result<Vec<_>, _>>()?;
    let (queue, tickets) = mpsc::sync_channel(jobs * ITEMS_AHEAD_PER_JOB);
    let source = Arc::new(Mutex::new((items.fuse(), queue)));
    let work = Arc::new(work);
    let mut replies = Vec::new();
    for (job, mut engine) in engines.into_iter().enumerate() {
        let source = source.clone();
        let work = work.clone();
        let (reply, receiver) = mpsc::channel();
        replies.push(receiver);
        // Taking an item and queueing its ticket under one lock is what keeps the order.
        let take = move || {
            let (items, queue) = &mut *source.lock().ok()?;
            items.next().filter(|_| queue.send(job).is_ok())
        };
        std::thread::Builder::new().spawn(move || {
            while let Some(item) = take() {
                // A failed send means that the reader has gone, which the next `take` finds too.
                let result = work(&mut engine, item);
                terminal::warn_of_tables(&mut engine);
                let _ = reply.send(result);
            }
        })?;
    }
    Ok(Results { tickets, replies })
}

impl<R> Iterator for Results<R> {
    type Item = R;

    fn next(&mut self) -> Option<R> {
        loop {
            match self.tickets.recv_timeout(INTERRUPT_POLL) {
                Err(RecvTimeoutError::Timeout) if !INTERRUPT.is_stopped() => {}
                ticket => return self.replies[ticket.ok()?].recv().ok(),
            }
        }
    }
}
