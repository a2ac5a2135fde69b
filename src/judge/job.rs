//! One submission while it is being judged. Several workers may take its tests.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::seat::Seat;
use super::skipping::Skipper;
use super::{Entry, Judged, Record, TestRunner, summary};
use crate::cache::Key;
use crate::interrupt;
use crate::jury::Jury;
use crate::pool::lock;
use crate::program::{Machine, Program};
use crate::progress::Progress;
use crate::report::{Points, Submission, Verdict};
use crate::sandbox::Limits;

pub struct Job<'a> {
    entry: &'a Entry<'a>,
    submission: Submission,
    /// None if there is nothing to run.
    program: Option<Arc<Program>>,
    log: Key,
    queue: Mutex<TestQueue<'a>>,
    cached: Vec<bool>,
    /// One of its runs has waited without using a core.
    has_idled: AtomicBool,
}

struct TestQueue<'a> {
    records: Vec<Option<Record>>,
    skipper: Skipper<'a>,
    /// All tests before this one have their results, or are skipped.
    settled: usize,
    /// All tests before this one are taken, or need no run.
    next: usize,
}

pub enum Prepared<'a> {
    Job(Job<'a>),
    /// It does not compile, or cannot be judged.
    Settled(Submission),
}

impl<'a> Job<'a> {
    /// Compiles the entry, unless the cache knows all its results.
    pub fn prepare(machine: &Machine, entry: &'a Entry<'a>) -> Prepared<'a> {
        let mut submission = entry.unjudged();
        let (verdict, message) = match Self::build(machine, entry, &mut submission) {
            Ok(Ok(job)) => return Prepared::Job(job),
            Ok(Err(reason)) => (Verdict::Ce, reason),
            Err(_) if interrupt::requested() => (Verdict::Skip, summary::INTERRUPTED.to_owned()),
            Err(error) => (Verdict::Je, Record::judge_error(&error).result.message),
        };
        let score = (verdict == Verdict::Ce).then_some(Points(0.0));
        Prepared::Settled(Submission { verdict, message, score, ..submission })
    }

    fn build(
        machine: &Machine,
        entry: &'a Entry<'a>,
        submission: &mut Submission,
    ) -> Result<Result<Self, String>> {
        interrupt::check()?;
        let (task, problem) = (entry.task, &entry.task.problem);
        let mut input = (entry.load)()?;
        summary::describe_source(&input, submission);
        problem.complete(&mut input);
        let checking = Jury::new(machine, problem).checking_fingerprint()?;
        let built = machine.fingerprint(&input, problem.compile_limits)?;
        let log =
            Key::new("results", &(built, checking, problem.limits, entry.grace, task.excerpts));
        let past: HashMap<String, Record> = machine.cache.records(&log).into_iter().rev().collect();
        let records: Vec<Option<Record>> =
            task.tests.iter().map(|test| past.get(&test.cache_key()).cloned()).collect();
        let cached = records.iter().map(Option::is_some).collect();
        let mut queue = TestQueue {
            records,
            skipper: Skipper::new(task, &entry.skipping),
            settled: 0,
            next: 0,
        };
        queue.settle();
        let known = (queue.settled == task.tests.len())
            .then(|| machine.known_output(&input, problem.compile_limits));
        let (program, output) = match known.transpose()?.flatten() {
            Some(output) => (Ok(None), output),
            None => machine
                .build(&input, problem.compile_limits)
                .map(|it| (it.program.map(Some), it.output))?,
        };
        submission.compiler_output = output;
        let (queue, has_idled) = (Mutex::new(queue), AtomicBool::new(false));
        Ok(program.map(|program| Self {
            entry,
            submission: submission.clone(),
            program,
            log,
            queue,
            cached,
            has_idled,
        }))
    }

    /// How many tests need no more work.
    pub fn settled(&self) -> usize {
        lock(&self.queue).settled
    }

    pub fn has_idled(&self) -> bool {
        self.has_idled.load(Ordering::Relaxed)
    }

    /// Runs tests until none is left to take.
    pub fn work(&self, machine: &Machine, seat: &mut Seat<'_>, progress: &dyn Progress) {
        let (Some(program), task) = (&self.program, self.entry.task) else { return };
        let start = || {
            let mut runner = TestRunner::new(machine, &task.problem, program)?;
            let usual = task.problem.limits;
            let wall = usual.wall.max(usual.cpu.mul_f64(self.entry.grace * 1.5));
            (runner.limits, runner.excerpts) =
                (Limits { grace: self.entry.grace, wall, ..usual }, task.excerpts);
            Ok(runner)
        };
        let mut runner = None;
        while let Some(index) = self.take(seat) {
            let mut on_idle = || {
                self.has_idled.store(true, Ordering::Relaxed);
                seat.give_up();
            };
            let judged =
                runner.take().map_or_else(start, Ok).and_then(|mut ready: TestRunner<'_>| {
                    let (record, _) = ready.judge(&task.tests[index], &mut on_idle)?;
                    runner = Some(ready);
                    Ok(record)
                });
            let record = match judged {
                Ok(record) => record,
                Err(_) if interrupt::requested() => return,
                Err(error) => Record::judge_error(&error),
            };
            if !record.is_doubtful {
                machine.cache.append(&self.log, &(task.tests[index].cache_key(), &record));
            }
            let mut queue = lock(&self.queue);
            queue.records[index] = Some(record);
            progress.advance(queue.settle());
        }
    }

    fn take(&self, seat: &mut Seat<'_>) -> Option<usize> {
        if !seat.is_held() && lock(&self.queue).peek().is_some() {
            seat.take();
        }
        let mut queue = lock(&self.queue);
        let index = queue.peek().filter(|_| !interrupt::requested())?;
        queue.next += 1;
        Some(index)
    }

    pub fn finish(self, machine: &Machine) -> Judged {
        let TestQueue { mut records, skipper, settled, .. } =
            self.queue.into_inner().unwrap_or_else(PoisonError::into_inner);
        // Workers run ahead of a failure. Dropping that work makes the result the same for any number.
        for (index, record) in records.iter_mut().enumerate() {
            record.take_if(|_| skipper.skips(index));
        }
        let cached_tests = records
            .iter()
            .zip(self.cached)
            .filter(|(record, cached)| *cached && record.is_some())
            .count();
        let mut submission = self.submission;
        summary::add_results(
            machine,
            self.entry.task,
            &records,
            settled == records.len(),
            &mut submission,
        );
        submission.notes.extend(skipper.notes());
        Judged { submission, cached_tests }
    }
}

impl TestQueue<'_> {
    /// Moves past the results that have come. Returns how far.
    fn settle(&mut self) -> usize {
        let start = self.settled;
        while let Some(record) = self.records.get(self.settled) {
            match record {
                _ if self.skipper.skips(self.settled) => {}
                Some(record) => self.skipper.take(self.settled, &record.result),
                None => break,
            }
            self.settled += 1;
        }
        self.settled - start
    }

    fn peek(&mut self) -> Option<usize> {
        let needs_run =
            |index: &usize| self.records[*index].is_none() && !self.skipper.skips(*index);
        self.next = (self.next..self.records.len()).find(needs_run).unwrap_or(self.records.len());
        Some(self.next).filter(|next| *next < self.records.len())
    }
}
