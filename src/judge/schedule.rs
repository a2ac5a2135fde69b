//! Shares the submissions among the workers.
//!
//! A worker finishes one submission before it starts the next, so few builds and sandboxes exist
//! at once. When no submission is left to start, it helps the other workers with theirs.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::job::{Job, Prepared};
use super::seat::{Seat, Seats};
use super::{Entry, Judged};
use crate::pool::{self, lock};
use crate::program::Machine;
use crate::progress::Progress;
use crate::sandbox;

/// How many programs may sleep or block at once, if there is enough memory for all of them.
const MAX_WAITING: usize = 32;

/// Gets the index of an entry and its result, on any worker's thread.
type OnDone<'a> = dyn Fn(usize, &Judged) + Sync + 'a;

struct Scheduler<'a> {
    machine: &'a Machine,
    entries: &'a [Entry<'a>],
    progress: &'a dyn Progress,
    on_done: &'a OnDone<'a>,
    state: Mutex<State<'a>>,
    /// Signalled when a compilation ends.
    compiled: Condvar,
}

#[derive(Default)]
struct State<'a> {
    /// How many entries have been started.
    started: usize,
    /// How many entries are being compiled now.
    compiling: usize,
    open: Vec<OpenJob<'a>>,
    /// The results, each with the index of its entry.
    done: Vec<(usize, Judged)>,
}

/// A job that may still have tests to run.
#[derive(Clone)]
struct OpenJob<'a> {
    /// The index of its entry.
    index: usize,
    job: Arc<Job<'a>>,
}

/// The results are in the order of `entries`, whatever the number of workers.
pub fn judge_all(
    machine: &Machine,
    entries: &[Entry<'_>],
    stage: &str,
    progress: &dyn Progress,
) -> Vec<Judged> {
    judge_each(machine, entries, stage, progress, &|_, _| {})
}

/// Like [`judge_all`], and hands over each result as soon as it is known.
pub fn judge_each(
    machine: &Machine,
    entries: &[Entry<'_>],
    stage: &str,
    progress: &dyn Progress,
    on_done: &OnDone<'_>,
) -> Vec<Judged> {
    let tests: usize = entries.iter().map(|entry| entry.task.tests.len()).sum();
    progress.start(stage, "tests", tests);

    let scheduler = Scheduler {
        machine,
        entries,
        progress,
        on_done,
        state: Mutex::default(),
        compiled: Condvar::new(),
    };
    let seats = Seats::new(machine.jobs);
    let workers = (0..worker_count(machine, entries, tests)).map(|_| Seat::new(&seats));
    pool::run(workers, |seat| scheduler.work(seat));

    let mut done = std::mem::take(&mut lock(&scheduler.state).done);
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, judged)| judged).collect()
}

/// One worker for each core, and spare workers that take over while a program waits.
fn worker_count(machine: &Machine, entries: &[Entry<'_>], tests: usize) -> usize {
    // With `--jobs 1`, the user expects one program at a time.
    let wanted = if machine.jobs > 1 { machine.jobs + MAX_WAITING } else { 1 };

    let memory_limits = entries.iter().map(|entry| entry.task.problem.limits().memory);
    let fit_in_memory = sandbox::programs_that_fit(memory_limits.max().unwrap_or(0));
    let workers = wanted.min(fit_in_memory).max(machine.jobs);

    workers.min(tests.max(1))
}

impl<'a> Scheduler<'a> {
    fn work(&self, mut seat: Seat<'_>) {
        seat.take();
        while let Some(OpenJob { index, job }) = self.next_job() {
            job.work(self.machine, &mut seat, self.progress);
            lock(&self.state).open.retain(|open| open.index != index);

            // The last worker to leave a job finishes it.
            if let Some(job) = Arc::into_inner(job) {
                let judged = job.finish(self.machine);
                (self.on_done)(index, &judged);
                lock(&self.state).done.push((index, judged));
            }
            seat.take();
        }
    }

    /// None when there is no work left.
    fn next_job(&self) -> Option<OpenJob<'a>> {
        let mut state = lock(&self.state);

        // A program that waits uses no core, so its tests go first and overlap with other work.
        if let Some(idling) = state.open.iter().find(|open| open.job.has_idled()) {
            return Some(idling.clone());
        }

        // Otherwise, start the next submission.
        while let Some(entry) = self.entries.get(state.started) {
            let index = state.started;
            state.started += 1;
            state.compiling += 1;

            drop(state);
            let prepared = Job::prepare(self.machine, entry);
            state = lock(&self.state);

            state.compiling -= 1;
            self.compiled.notify_all();
            match prepared {
                Prepared::Job(job) => {
                    self.progress.advance(job.settled());
                    let open = OpenJob { index, job: Arc::new(job) };
                    state.open.push(open.clone());
                    return Some(open);
                }
                Prepared::Settled(submission) => {
                    self.progress.advance(entry.task.tests.len());
                    let judged = Judged { submission, cached_tests: 0 };
                    (self.on_done)(index, &judged);
                    state.done.push((index, judged));
                }
            }
        }

        // All have started, so help with the job that has the fewest workers.
        let must_wait = |state: &mut State<'a>| state.open.is_empty() && state.compiling > 0;
        let waited = self.compiled.wait_while(state, must_wait);
        let state = waited.unwrap_or_else(PoisonError::into_inner);
        state.open.iter().min_by_key(|open| Arc::strong_count(&open.job)).cloned()
    }
}
