//! One submission while it is being judged. Several workers may run its tests.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::queue::TestQueue;
use super::seat::Seat;
use super::skipping::Skipper;
use super::{Entry, Judged, Record, TestRunner, summary};
use crate::cache::Key;
use crate::interrupt;
use crate::jury::Jury;
use crate::pool::lock;
use crate::problem::Test;
use crate::program::{BuildInput, Machine, Program};
use crate::progress::Progress;
use crate::report::{Points, Submission, Verdict};
use crate::sandbox::Limits;

pub struct Job<'a> {
    entry: &'a Entry<'a>,
    submission: Submission,
    /// None if the cache has all the results, so that nothing was compiled.
    program: Option<Arc<Program>>,
    /// The cache keeps this submission's results under this key.
    results_key: Key,
    queue: Mutex<TestQueue<'a>>,
    has_idled: AtomicBool,
}

pub enum Prepared<'a> {
    Job(Job<'a>),
    /// The submission does not compile, or cannot be judged.
    Settled(Submission),
}

impl<'a> Job<'a> {
    /// Compiles the entry, unless the cache has all its results.
    pub fn prepare(machine: &Machine, entry: &'a Entry<'a>) -> Prepared<'a> {
        let mut submission = entry.blank_submission();
        match Self::build(machine, entry, &mut submission) {
            Ok(Ok(job)) => return Prepared::Job(job),
            Ok(Err(compile_error)) => {
                submission.verdict = Verdict::Ce;
                submission.message = compile_error;
                submission.score = Some(Points(0.0));
            }
            Err(_) if interrupt::requested() => {
                submission.verdict = Verdict::Skip;
                submission.message = summary::INTERRUPTED.to_owned();
            }
            Err(error) => {
                submission.verdict = Verdict::Je;
                submission.message = Record::judge_error(&error).result.message;
            }
        }
        Prepared::Settled(submission)
    }

    /// The outer error is the judge's. The inner error says why the source does not compile.
    fn build(
        machine: &Machine,
        entry: &'a Entry<'a>,
        submission: &mut Submission,
    ) -> Result<Result<Self, String>> {
        interrupt::check()?;
        let problem = &entry.task.problem;

        let mut input = (entry.load)()?;
        summary::describe_source(&input, submission);
        problem.complete(&mut input);

        let results_key = results_key(machine, entry, &input)?;
        let cached = cached_records(machine, &results_key, &entry.task.tests);
        let queue = TestQueue::new(cached, Skipper::new(entry.task, &entry.skipping));

        let program = if queue.is_complete()
            && let Some(output) = machine.known_output(&input, problem.compile_limits())?
        {
            submission.compiler_output = output;
            None
        } else {
            let build = machine.build(&input, problem.compile_limits())?;
            submission.compiler_output = build.output;
            match build.program {
                Ok(program) => Some(program),
                Err(compile_error) => return Ok(Err(compile_error)),
            }
        };

        Ok(Ok(Self {
            entry,
            submission: submission.clone(),
            program,
            results_key,
            queue: Mutex::new(queue),
            has_idled: AtomicBool::new(false),
        }))
    }

    /// How many tests need no more work.
    pub fn settled(&self) -> usize {
        lock(&self.queue).settled()
    }

    /// Whether one of its runs has waited without using a core.
    pub fn has_idled(&self) -> bool {
        self.has_idled.load(Ordering::Relaxed)
    }

    /// Runs tests until none is left to take.
    pub fn work(&self, machine: &Machine, seat: &mut Seat<'_>, progress: &dyn Progress) {
        let Some(program) = &self.program else { return };

        let mut runner = None;
        while let Some(index) = self.take_test(seat) {
            let test = &self.entry.task.tests[index];
            let record = match self.run_test(machine, program, &mut runner, test, seat) {
                Ok(record) => record,
                Err(_) if interrupt::requested() => return,
                Err(error) => Record::judge_error(&error),
            };

            if !record.is_unreliable {
                machine.cache.append(&self.results_key, &(test.cache_key(), &record));
            }
            let mut queue = lock(&self.queue);
            progress.advance(queue.add(index, record));
        }
    }

    /// The index of the next test to run. It waits for a seat only if there is such a test.
    fn take_test(&self, seat: &mut Seat<'_>) -> Option<usize> {
        if !seat.is_held() && lock(&self.queue).has_next() {
            seat.take();
        }
        if interrupt::requested() {
            return None;
        }
        lock(&self.queue).take_next()
    }

    /// `kept_runner` carries the runner from one test to the next. After an error it is empty, so
    /// the next test starts a new one.
    fn run_test<'r>(
        &'r self,
        machine: &'r Machine,
        program: &Arc<Program>,
        kept_runner: &mut Option<TestRunner<'r>>,
        test: &Test,
        seat: &mut Seat<'_>,
    ) -> Result<Record> {
        let mut runner = match kept_runner.take() {
            Some(runner) => runner,
            None => self.start_runner(machine, program)?,
        };

        let mut on_idle = || {
            self.has_idled.store(true, Ordering::Relaxed);
            seat.give_up();
        };
        let (record, _) = runner.judge(test, &mut on_idle)?;

        *kept_runner = Some(runner);
        Ok(record)
    }

    fn start_runner<'r>(
        &'r self,
        machine: &'r Machine,
        program: &Arc<Program>,
    ) -> Result<TestRunner<'r>> {
        let Entry { task, grace, .. } = *self.entry;
        let usual = task.problem.limits();
        // The wall-clock limit must not end a run that is still within its grace.
        let wall = usual.wall.max(usual.cpu.mul_f64(grace * 1.5));

        let mut runner = TestRunner::new(machine, &task.problem, program)?;
        runner.limits = Limits { grace, wall, ..usual };
        runner.excerpts = task.excerpts;
        Ok(runner)
    }

    pub fn finish(self, machine: &Machine) -> Judged {
        let queue = self.queue.into_inner().unwrap_or_else(PoisonError::into_inner);
        let results = queue.into_results();

        let mut submission = self.submission;
        summary::add_results(
            machine,
            self.entry.task,
            &results.records,
            results.is_complete,
            &mut submission,
        );
        submission.notices.extend(results.notes);
        Judged { submission, cached_tests: results.cached_tests }
    }
}

/// The key covers everything that decides a result, except for the test itself.
fn results_key(machine: &Machine, entry: &Entry<'_>, input: &BuildInput) -> Result<Key> {
    let task = entry.task;
    let problem = &task.problem;
    let judging = Jury::new(machine, problem).verdict_fingerprint()?;
    let built = machine.fingerprint(input, problem.compile_limits())?;
    Ok(Key::new("results", &(built, judging, entry.grace, task.excerpts)))
}

/// The cached record of each test. If a test has several, the oldest one counts.
fn cached_records(machine: &Machine, key: &Key, tests: &[Test]) -> Vec<Option<Record>> {
    let mut by_test: HashMap<String, Record> = HashMap::new();
    for (test_key, record) in machine.cache.records(key) {
        by_test.entry(test_key).or_insert(record);
    }
    tests.iter().map(|test| by_test.get(&test.cache_key()).cloned()).collect()
}
