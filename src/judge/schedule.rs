//! Shares the work out. A worker sees its own submission through, so few builds and sandboxes
//! exist at once; when no submission is left to start, it helps with the others'.
//!
//! There are more workers than jobs, but only those with a seat may work. A worker whose program
//! sleeps or blocks gives its seat up, so that waiting keeps no core idle.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::job::{Job, Prepared};
use super::{Entry, Judged};
use crate::pool::{self, lock};
use crate::program::Machine;
use crate::progress::Progress;
use crate::sandbox;

/// How many programs may wait at once, if there is memory for them all to wake.
const MAX_WAITING: usize = 32;

struct Scheduler<'a> {
    machine: &'a Machine,
    entries: &'a [Entry<'a>],
    progress: &'a dyn Progress,
    state: Mutex<State<'a>>,
    changed: Condvar,
}

#[derive(Default)]
struct State<'a> {
    started: usize,
    compiling: usize,
    /// Jobs that may have tests left to take, with their places among the entries.
    open: Vec<(usize, Arc<Job<'a>>)>,
    done: Vec<(usize, Judged)>,
}

/// The right to use a core.
pub struct Seat<'a> {
    free: &'a (Mutex<usize>, Condvar),
    is_held: bool,
}

/// The results are in the order of `entries`, whatever the number of workers.
pub fn judge_all(
    machine: &Machine,
    entries: &[Entry<'_>],
    stage: &str,
    progress: &dyn Progress,
) -> Vec<Judged> {
    let tests: usize = entries.iter().map(|entry| entry.task.tests.len()).sum();
    progress.start(stage, "tests", tests);
    let memory = entries.iter().map(|entry| entry.task.problem.limits.memory).max().unwrap_or(0);
    // One job is taken to mean one program at a time.
    let most = if machine.jobs > 1 { machine.jobs + MAX_WAITING } else { 1 };
    let workers = most.min(sandbox::programs_that_fit(memory)).max(machine.jobs).min(tests.max(1));
    let free = (Mutex::new(machine.jobs), Condvar::new());
    let scheduler =
        Scheduler { machine, entries, progress, state: Mutex::default(), changed: Condvar::new() };
    pool::run((0..workers).map(|_| Seat { free: &free, is_held: false }), |seat| {
        scheduler.work(seat)
    });
    let mut done = std::mem::take(&mut lock(&scheduler.state).done);
    done.sort_by_key(|(place, _)| *place);
    done.into_iter().map(|(_, judged)| judged).collect()
}

impl<'a> Scheduler<'a> {
    fn work(&self, mut seat: Seat<'_>) {
        seat.take();
        while let Some((place, job)) = self.next_job() {
            job.work(self.machine, &mut seat, self.progress);
            lock(&self.state).open.retain(|(open, _)| *open != place);
            // Only the last worker to leave gets it.
            if let Some(job) = Arc::into_inner(job) {
                let judged = job.finish(self.machine);
                lock(&self.state).done.push((place, judged));
            }
            seat.take();
        }
    }

    fn next_job(&self) -> Option<(usize, Arc<Job<'a>>)> {
        let mut state = lock(&self.state);
        // Waiting costs no core, so the sooner it all starts, the more of it is hidden.
        if let Some(idling) =
            state.open.iter().find(|(_, job)| job.has_idled.load(Ordering::Relaxed))
        {
            return Some(idling.clone());
        }
        while let Some(entry) = self.entries.get(state.started) {
            let place = state.started;
            (state.started, state.compiling) = (place + 1, state.compiling + 1);
            drop(state);
            let prepared = Job::prepare(self.machine, entry);
            state = lock(&self.state);
            state.compiling -= 1;
            self.changed.notify_all();
            match prepared {
                Prepared::Job(job) => {
                    self.progress.advance(job.settled());
                    state.open.push((place, Arc::new(job)));
                    return state.open.last().cloned();
                }
                Prepared::Settled(submission) => {
                    self.progress.advance(entry.task.tests.len());
                    state.done.push((place, Judged { submission, cached_tests: 0 }));
                }
            }
        }
        let is_idle = |state: &mut State<'a>| state.open.is_empty() && state.compiling > 0;
        let state = self.changed.wait_while(state, is_idle).unwrap_or_else(PoisonError::into_inner);
        state.open.iter().min_by_key(|(_, job)| Arc::strong_count(job)).cloned()
    }
}

impl Seat<'_> {
    pub fn is_held(&self) -> bool {
        self.is_held
    }

    pub fn take(&mut self) {
        if !std::mem::replace(&mut self.is_held, true) {
            let (free, freed) = self.free;
            *freed
                .wait_while(lock(free), |free| *free == 0)
                .unwrap_or_else(PoisonError::into_inner) -= 1;
        }
    }

    pub fn give_up(&mut self) {
        if std::mem::take(&mut self.is_held) {
            *lock(&self.free.0) += 1;
            self.free.1.notify_one();
        }
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.give_up();
    }
}
