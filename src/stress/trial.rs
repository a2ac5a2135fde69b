//! What a trial is: an input that is no test, the programs to try on it, and what came of that.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::blob::Blob;
use crate::judge::TestRunner;
use crate::jury::Jury;
use crate::problem::{GeneratorCall, Problem, Test, TestInfo};
use crate::program::{Machine, Program};
use crate::report::{TestDetail, Verdict};
use crate::{interrupt, pool};

/// Each idle sandbox holds a process and an open file.
const MAX_IDLE_SANDBOXES: usize = 256;

/// A program that is searched for failures.
pub struct Target {
    pub program: Arc<Program>,
    /// How many submissions are this very program.
    pub weight: usize,
    /// Its time limit on a quick trial.
    pub quick_limit: Duration,
}

#[derive(Clone)]
pub enum Source {
    /// With its answer.
    Test(Test),
    Input(TestInfo, Blob),
    Generated(TestInfo, GeneratorCall, Vec<String>),
}

#[derive(Clone)]
pub struct Candidate {
    pub source: Source,
    /// The targets to run. With no reference, the first gives the answer.
    pub first: Vec<usize>,
    /// These run only if one of the first fails.
    pub others: Vec<usize>,
    /// The problem's author did not make the input, so it may be far too large. Runs are cut short.
    pub is_quick: bool,
    /// Whether exceeding a limit on a tiny input is a failure.
    pub counts_timeouts: bool,
    /// Whether it is one on any input, if the reference needs at most half of the limits.
    pub counts_slowness: bool,
    pub validation: Validation,
    /// A longer input is not tried.
    pub most_bytes: u64,
}

/// When the validators see an input.
#[derive(Clone, Copy, PartialEq)]
pub enum Validation {
    First,
    IfItMatters,
    /// They have seen it.
    Done,
}

pub enum Trial {
    Judged(Box<Judged>),
    /// The generator failed, or the validator rejects the input. Says why.
    Invalid(String),
    /// The reference or the checker failed on it. Says why.
    Unanswered(String),
    TooLarge(Slow),
    /// It has more than the candidate's `most_bytes`.
    Skipped,
    OutOfTime,
}

/// Who exceeded a limit.
#[derive(Clone, Copy, Default)]
pub enum Slow {
    #[default]
    Program,
    Reference,
}

impl Slow {
    pub fn name(self) -> &'static str {
        match self {
            Self::Program => "the program",
            Self::Reference => "the reference",
        }
    }
}

#[derive(Clone)]
pub struct Judged {
    pub test: Test,
    /// In the problem's own unit, or else in tokens.
    pub size: usize,
    /// The reference's time, if slowness counts on this input.
    pub reference_cpu: Option<Duration>,
    pub passed: Vec<usize>,
    pub failures: Vec<Failure>,
}

#[derive(Clone)]
pub struct Failure {
    pub target: usize,
    pub detail: TestDetail,
    pub output: Blob,
    /// The same for wrong answers that differ only in what is not compared.
    pub likeness: Option<String>,
}

pub struct Bench<'a> {
    machine: &'a Machine,
    pub problem: &'a Problem,
    pub targets: Vec<Target>,
    pub has_reference: bool,
    /// For each target, the sandboxes that no worker is using.
    idle: Mutex<Vec<Vec<TestRunner<'a>>>>,
    pub(super) juries: Mutex<Vec<Jury<'a>>>,
    runs: AtomicUsize,
}

impl Judged {
    /// On an input that is easy for the reference.
    pub fn has_only_slow_failures(&self) -> bool {
        let is_slow =
            |failure: &Failure| matches!(failure.detail.verdict, Verdict::Tle | Verdict::Mle);
        self.reference_cpu.is_some()
            && !self.failures.is_empty()
            && self.failures.iter().all(is_slow)
    }
}

impl<'a> Bench<'a> {
    pub fn new(machine: &'a Machine, problem: &'a Problem, targets: Vec<Target>) -> Self {
        Self {
            machine,
            problem,
            has_reference: problem.references.iter().any(|tool| tool.check_runnable().is_ok()),
            idle: Mutex::new(targets.iter().map(|_| Vec::new()).collect()),
            targets,
            juries: Mutex::new(Jury::for_each_worker(machine, problem)),
            runs: AtomicUsize::new(0),
        }
    }

    pub fn jury(&self) -> Jury<'a> {
        Jury::new(self.machine, self.problem)
    }

    /// How often a target has run so far.
    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    pub fn weight(&self, targets: impl IntoIterator<Item = usize>) -> usize {
        targets.into_iter().map(|target| self.targets[target].weight).sum()
    }

    /// After an error the sandbox is not used again.
    pub fn in_sandbox<T>(
        &self,
        jury: &mut Jury<'a>,
        target: usize,
        is_quick: bool,
        run: impl FnOnce(&mut TestRunner<'a>) -> Result<T>,
    ) -> Result<T> {
        let Self { machine, problem, targets, idle, runs, .. } = self;
        let known = pool::lock(idle)[target].pop();
        let mut runner = match known {
            Some(runner) => runner,
            None => TestRunner::new(machine, problem, &targets[target].program)?,
        };
        runner.limits = problem.limits();
        if is_quick && targets[target].quick_limit < runner.limits.cpu {
            runner.limits = runner.limits.with_cpu(targets[target].quick_limit);
        }

        // All targets share the worker's checker.
        std::mem::swap(&mut runner.jury, jury);
        let result = run(&mut runner);
        std::mem::swap(&mut runner.jury, jury);
        runs.fetch_add(1, Ordering::Relaxed);

        let mut idle = pool::lock(idle);
        if result.is_ok() && idle.iter().map(Vec::len).sum::<usize>() < MAX_IDLE_SANDBOXES {
            idle[target].push(runner);
        }
        result
    }

    /// The wrong answer that most submissions give, and how many give it.
    pub fn rival<'j>(&self, judged: &'j Judged) -> Option<(&'j Failure, usize)> {
        let mut groups: BTreeMap<&String, (&Failure, usize)> = BTreeMap::new();
        for failure in &judged.failures {
            if let Some(likeness) = &failure.likeness {
                groups.entry(likeness).or_insert((failure, 0)).1 += self.weight([failure.target]);
            }
        }
        groups.into_values().max_by_key(|(_, weight)| *weight)
    }
}

/// Fails after Ctrl-C.
pub fn is_past(deadline: Option<Instant>) -> Result<bool> {
    interrupt::check()?;
    Ok(deadline.is_some_and(|deadline| Instant::now() >= deadline))
}
