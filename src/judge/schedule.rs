//! Shares the work out. A worker sees its own submission through, so few builds and sandboxes
//! exist at once; when no submission is left to start, it helps with the others'.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::job::Job;
use super::{Entry, Judge, Progress};
use crate::report::Submission;

struct Floor<'a> {
    state: Mutex<State<'a>>,
    changed: Condvar,
}

#[derive(Default)]
struct State<'a> {
    started: usize,
    compiling: usize,
    /// Jobs that may have tests left to take, with their places among the entries.
    open: Vec<(usize, Arc<Job<'a>>)>,
    done: Vec<(usize, Submission)>,
}

impl Judge<'_> {
    /// The results are in the order of `entries`, whatever the number of workers.
    pub fn grade<'a>(&self, entries: &'a [Entry<'a>], progress: Progress<'_>) -> Vec<Submission> {
        let floor = Floor { state: Mutex::default(), changed: Condvar::new() };
        let work = || {
            while let Some((place, job)) = floor.next_job(self, entries, progress) {
                job.work(self, progress);
                floor.state().open.retain(|(open, _)| *open != place);
                // Only the last worker to leave gets it.
                if let Some(job) = Arc::into_inner(job) {
                    let submission = job.finish(self);
                    floor.state().done.push((place, submission));
                }
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.jobs {
                // A machine that refuses a thread only has fewer workers.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        let mut done = std::mem::take(&mut floor.state().done);
        done.sort_by_key(|(place, _)| *place);
        done.into_iter().map(|(_, submission)| submission).collect()
    }
}

impl<'a> Floor<'a> {
    fn next_job(
        &self,
        judge: &Judge<'_>,
        entries: &'a [Entry<'a>],
        progress: Progress<'_>,
    ) -> Option<(usize, Arc<Job<'a>>)> {
        let mut state = self.state();
        while let Some(entry) = entries.get(state.started) {
            let place = state.started;
            (state.started, state.compiling) = (place + 1, state.compiling + 1);
            drop(state);
            let prepared = Job::prepare(judge, entry);
            progress(prepared.as_ref().map_or(entry.task.problem.tests.len(), Job::known));
            state = self.state();
            state.compiling -= 1;
            self.changed.notify_all();
            match prepared {
                Ok(job) => {
                    state.open.push((place, Arc::new(job)));
                    return state.open.last().cloned();
                }
                Err(settled) => state.done.push((place, *settled)),
            }
        }
        let is_idle = |state: &mut State<'a>| state.open.is_empty() && state.compiling > 0;
        let state = self.changed.wait_while(state, is_idle).unwrap_or_else(PoisonError::into_inner);
        state.open.iter().min_by_key(|(_, job)| Arc::strong_count(job)).cloned()
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
