//! The one place that starts worker threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::Result;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Calls `work` with each of `workers`, side by side. The first uses the calling thread, so a
/// machine that refuses threads only has fewer workers.
pub fn run<W: Send>(workers: impl IntoIterator<Item = W>, work: impl Fn(W) + Sync) {
    let (mut workers, work) = (workers.into_iter(), &work);
    let first = workers.next();
    thread::scope(|scope| {
        for worker in workers {
            let _ = thread::Builder::new().spawn_scoped(scope, move || work(worker));
        }
        first.into_iter().for_each(work);
    });
}

/// The results in the order of `items`, up to and including the first that `is_last`.
pub fn map_until<W: Send, T: Sync, R: Send>(
    workers: &mut [W],
    items: &[T],
    work: impl Fn(&mut W, &T) -> Result<R> + Sync,
    is_last: impl Fn(&R) -> bool + Sync,
) -> Result<Vec<R>> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    run(workers.iter_mut().take(items.len()), |worker| {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return };
            let result = work(worker, item);
            let ends = result.as_ref().map_or(true, &is_last);
            if ends {
                next.store(items.len(), Ordering::Relaxed);
            }
            lock(&results).push((index, ends, result));
        }
    });
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_by_key(|(index, ..)| *index);
    if let Some(last) = results.iter().position(|(_, ends, _)| *ends) {
        results.truncate(last + 1);
    }
    results.into_iter().map(|(.., result)| result).collect()
}

/// The results in the order of `items`, or the first error in that order.
pub fn map<W: Send, T: Sync, R: Send>(
    workers: &mut [W],
    items: &[T],
    work: impl Fn(&mut W, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    map_until(workers, items, work, |_| false)
}

/// No lock here guards anything that a panic could leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
