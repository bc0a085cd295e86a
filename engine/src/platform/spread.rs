//! Sharing out plain work over memory, which one thread would take half a minute for on a big machine.

use std::sync::{Mutex, PoisonError};
use std::thread;

/// Below this a thread costs more than it saves.
const LEAST_BYTES_PER_THREAD: usize = 32 << 20;

/// Does `work` on each part of so many bytes in all, on up to so many threads with the caller's.
pub(crate) fn spread<T>(
    parts: impl Iterator<Item = T> + Send,
    bytes: usize,
    threads: usize,
    work: impl Fn(T) + Sync,
) {
    let helpers = threads.min(bytes / LEAST_BYTES_PER_THREAD).saturating_sub(1);
    if helpers == 0 {
        return parts.for_each(work);
    }
    let parts = Mutex::new(parts);
    let take_all =
        || std::iter::from_fn(|| parts.lock().unwrap_or_else(PoisonError::into_inner).next()).for_each(&work);
    thread::scope(|scope| {
        // The others do the share of a thread that cannot be started.
        (0..helpers).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, take_all)));
        take_all();
    });
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn all_the_threads_work_at_once_on_a_large_job() {
        let (barrier, mut parts) = (Barrier::new(4), [false; 4]);
        spread(parts.iter_mut(), usize::MAX, 4, |part| *part = barrier.wait().is_leader());
        assert_eq!(parts.iter().filter(|&&is_leader| is_leader).count(), 1);
    }
}
