//! Tries programs on inputs that are no tests, on all workers.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::blob::Blob;
use crate::judge::{Excerpts, TestRunner};
use crate::jury::{Generated, Jury};
use crate::problem::{GeneratorCall, INPUT, Problem, Test, TestInfo};
use crate::program::{Machine, Program};
use crate::report::{TestDetail, Verdict};
use crate::sandbox::Ending;
use crate::{fingerprint, interrupt, pool, tokens};

/// Up to so many tokens and bytes any method is quick, so exceeding a limit is a bug.
const TRIVIAL_TOKENS: usize = 30;
const TRIVIAL_BYTES: u64 = 1000;
/// The time of the jury's programs on a quick trial, and their least time on a full one.
const QUICK_PATIENCE: Duration = Duration::from_secs(1);
const FULL_PATIENCE: Duration = Duration::from_secs(5);
/// A quick trial with a longer answer is too large.
const QUICK_ANSWER_BYTES: u64 = 256 << 10;
/// Of a failed program's output.
const KEPT_BYTES: u64 = 4 << 20;
/// Each idle sandbox holds a process and an open file.
const MAX_IDLE_SANDBOXES: usize = 256;
/// With no reference, so many programs are asked for an answer before an input is given up.
const STAND_INS: usize = 3;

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
    /// If not, the validators see the input only if it turns out to matter.
    pub validates_first: bool,
    /// A longer input is not tried.
    pub most_bytes: u64,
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
    likeness: Option<String>,
}

pub struct Bench<'a> {
    machine: &'a Machine,
    pub problem: &'a Problem,
    pub targets: Vec<Target>,
    pub has_reference: bool,
    /// For each target, the sandboxes that no worker is using.
    idle: Mutex<Vec<Vec<TestRunner<'a>>>>,
    juries: Mutex<Vec<Jury<'a>>>,
    runs: AtomicUsize,
}

/// One candidate on one worker.
struct Work<'w, 'a> {
    bench: &'w Bench<'a>,
    jury: &'w mut Jury<'a>,
    candidate: &'w Candidate,
    deadline: Option<Instant>,
    reference_cpu: Option<Duration>,
}

/// What a step gives, or how the trial ends there.
type Step<T> = Result<Result<T, Trial>>;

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

    /// The trials in order, up to and including the first that `is_last` or finds the time gone.
    pub fn try_all(
        &self,
        candidates: &[Candidate],
        deadline: Option<Instant>,
        is_last: impl Fn(&Trial) -> bool + Sync,
    ) -> Result<Vec<Trial>> {
        let try_one = |jury: &mut Jury<'a>, candidate: &Candidate| {
            match (Work { bench: self, jury, candidate, deadline, reference_cpu: None }).try_one() {
                Ok(Ok(judged)) => Ok(Trial::Judged(Box::new(judged))),
                Ok(Err(trial)) => Ok(trial),
                Err(error) => {
                    // A program of the jury may break on an odd input, and work on the next.
                    interrupt::check()?;
                    *jury = Jury::new(self.machine, self.problem);
                    Ok(Trial::Unanswered(format!("{error:#}")))
                }
            }
        };
        let is_last = |trial: &Trial| matches!(trial, Trial::OutOfTime) || is_last(trial);
        pool::map_until(&mut pool::lock(&self.juries), candidates, try_one, is_last)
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

impl<'a> Work<'_, 'a> {
    fn try_one(&mut self) -> Step<Judged> {
        let result = self.judge_candidate();
        let has_passed = matches!(&result, Ok(Ok(judged)) if judged.failures.is_empty());
        if let Source::Input(info, input) = &self.candidate.source
            && !self.candidate.validates_first
            && !has_passed
            && !matches!(result, Ok(Err(Trial::OutOfTime | Trial::Skipped)))
            && let Some(invalid) = self.rejection(info, input)?
        {
            return Ok(Err(invalid));
        }
        result
    }

    fn rejection(&mut self, info: &TestInfo, input: &Blob) -> Result<Option<Trial>> {
        // A validator that hangs on an odd input has not accepted it.
        let rejection = self.jury.rejection(info, input);
        interrupt::check()?;
        let cause = rejection.unwrap_or_else(|error| Some(format!("{error:#}")));
        Ok(cause.map(|cause| Trial::Invalid(format!("the input is invalid: {cause}"))))
    }

    fn judge_candidate(&mut self) -> Step<Judged> {
        let test = match self.make_test()? {
            Ok(test) => test,
            Err(ending) => return Ok(Err(ending)),
        };
        let judged = match self.judge_all(test)? {
            Ok(judged) => judged,
            Err(ending) => return Ok(Err(ending)),
        };
        if judged.failures.is_empty() || matches!(self.candidate.source, Source::Test(_)) {
            return Ok(Ok(judged));
        }

        // The program that stood in for the reference may be the wrong one.
        if !self.bench.has_reference
            && let Some((rival, weight)) = self.bench.rival(&judged)
            && weight > self.bench.weight(judged.passed.iter().copied())
        {
            let Test { info, input, .. } = judged.test.clone();
            return self.judge_all(Test::new(info, input, Some(rival.output.clone()))?);
        }
        // A checker fails on an input that breaks a promise which the validator does not check.
        if !self.jury.check(&judged.test, &judged.test.answer)?.accepted {
            let cause = "the checker does not accept the reference's own output";
            return Ok(Err(Trial::Unanswered(cause.to_owned())));
        }
        Ok(Ok(judged))
    }

    fn make_test(&mut self) -> Step<Test> {
        if is_past(self.deadline)? {
            return Ok(Err(Trial::OutOfTime));
        }
        self.jury.patience = if self.candidate.is_quick {
            QUICK_PATIENCE
        } else {
            FULL_PATIENCE.max(self.bench.problem.limits().cpu * 2)
        };

        let (info, input) = match &self.candidate.source {
            Source::Test(test) => return Ok(Ok(test.clone())),
            Source::Input(info, input) => (info, input.clone()),
            Source::Generated(info, call, arguments) => {
                match self.jury.generate(call, arguments)? {
                    Generated::Files(files) => (info, files[INPUT].clone()),
                    Generated::Failed(cause) => {
                        let command = call.command(arguments);
                        return Ok(Err(Trial::Invalid(format!("`{command}` failed: {cause}"))));
                    }
                }
            }
        };
        if input.len() > self.candidate.most_bytes {
            return Ok(Err(Trial::Skipped));
        }
        if self.candidate.validates_first
            && let Some(invalid) = self.rejection(info, &input)?
        {
            return Ok(Err(invalid));
        }

        let info = TestInfo { name: String::new(), is_sample: false, ..info.clone() };
        Ok(match self.answer(&info, &input)? {
            Ok(answer) if self.candidate.is_quick && answer.len() > QUICK_ANSWER_BYTES => {
                Err(Trial::TooLarge(Slow::Reference))
            }
            Ok(answer) => Ok(Test::new(info, input, Some(answer))?),
            Err(ending) => Err(ending),
        })
    }

    fn answer(&mut self, info: &TestInfo, input: &Blob) -> Step<Blob> {
        if !self.bench.has_reference {
            return self.answer_of_stand_in(&Test::new(info.clone(), input.clone(), None)?);
        }
        Ok(match self.jury.try_solve(self.jury.reference()?, info, input)? {
            Ok(solved) => {
                let limits = self.bench.problem.limits();
                let is_easy = 2 * solved.cpu <= limits.cpu && 2 * solved.memory <= limits.memory;
                if self.candidate.counts_slowness && is_easy {
                    self.reference_cpu = Some(solved.cpu);
                }
                Ok(solved.answer)
            }
            Err(unsolved) if unsolved.is_over_a_limit => Err(Trial::TooLarge(Slow::Reference)),
            Err(unsolved) => Err(Trial::Unanswered(unsolved.cause)),
        })
    }

    fn answer_of_stand_in(&mut self, test: &Test) -> Step<Blob> {
        let settings = &self.bench.problem.settings;
        for &target in self.candidate.first.iter().chain(&self.candidate.others).take(STAND_INS) {
            let run = self.in_sandbox(target, |runner| runner.execute(test, &mut || {}))?.run;
            if run.outcome.exceeded.is_some() {
                return Ok(Err(Trial::TooLarge(Slow::Program)));
            }
            let has_exited = matches!(run.outcome.ending, Ending::Exited(_));
            if run.outcome.succeeded() || (settings.ignore_exit_code && has_exited) {
                return Ok(Ok(Blob::collect(run.output(&settings.named_files()).reader()?)?));
            }
        }
        Ok(Err(Trial::Unanswered("the accepted programs crash on it".to_owned())))
    }

    fn judge_all(&mut self, test: Test) -> Step<Judged> {
        let size = size_of(self.bench.problem, &test.input)?;
        let reference_cpu = self.reference_cpu;
        let mut judged =
            Judged { test, size, reference_cpu, passed: Vec::new(), failures: Vec::new() };
        for targets in [&self.candidate.first, &self.candidate.others] {
            for &target in targets {
                if let Err(ending) = self.judge(target, &mut judged)? {
                    return Ok(Err(ending));
                }
            }
            if judged.failures.is_empty() {
                break;
            }
        }
        Ok(Ok(judged))
    }

    fn judge(&mut self, target: usize, judged: &mut Judged) -> Step<()> {
        if is_past(self.deadline)? {
            return Ok(Err(Trial::OutOfTime));
        }
        let problem = self.bench.problem;
        let test = &judged.test;
        let (record, run) = self.in_sandbox(target, |runner| runner.judge(test, &mut || {}))?;

        let verdict = record.result.verdict;
        if verdict == Verdict::Ac {
            judged.passed.push(target);
            return Ok(Ok(()));
        }
        let trivial_size = problem.extras().map_or(TRIVIAL_TOKENS, |extras| extras.trivial_size());
        let is_trivial = judged.size <= trivial_size && test.input.len() <= TRIVIAL_BYTES;
        let counts_timeouts =
            (self.candidate.counts_timeouts && is_trivial) || judged.reference_cpu.is_some();
        if matches!(verdict, Verdict::Tle | Verdict::Mle) && !counts_timeouts {
            return Ok(Err(Trial::TooLarge(Slow::Program)));
        }

        // The output limit was only fitted to the answers of the tests.
        if verdict == Verdict::Ole && 2 * test.answer.len() > problem.limits().output {
            return Ok(Err(Trial::TooLarge(Slow::Reference)));
        }

        let output = run.output(&problem.settings.named_files()).head(KEPT_BYTES)?;
        let output = Blob::collect(&output[..])?;
        let mut likeness = None;
        if verdict == Verdict::Wa {
            let compared = problem.comparison(test)?.parts_of(&output)?.read()?;
            // Programs that print nothing do not agree on an answer.
            if !compared.trim_ascii().is_empty() {
                let compared = compared.to_ascii_lowercase();
                likeness = Some(fingerprint::of_parts(tokens::split(&compared)));
            }
        }
        let detail = record.detail(test, Excerpts::Short);
        judged.failures.push(Failure { target, detail, output, likeness });
        Ok(Ok(()))
    }

    /// After an error the sandbox is not used again.
    fn in_sandbox<T>(
        &mut self,
        target: usize,
        run: impl FnOnce(&mut TestRunner<'a>) -> Result<T>,
    ) -> Result<T> {
        let Bench { machine, problem, targets, idle, runs, .. } = self.bench;
        let known = pool::lock(idle)[target].pop();
        let mut runner = match known {
            Some(runner) => runner,
            None => TestRunner::new(machine, problem, &targets[target].program)?,
        };
        runner.limits = problem.limits();
        if self.candidate.is_quick && targets[target].quick_limit < runner.limits.cpu {
            runner.limits = runner.limits.with_cpu(targets[target].quick_limit);
        }

        // All targets share the worker's checker.
        std::mem::swap(&mut runner.jury, self.jury);
        let result = run(&mut runner);
        std::mem::swap(&mut runner.jury, self.jury);
        runs.fetch_add(1, Ordering::Relaxed);

        let mut idle = pool::lock(idle);
        if result.is_ok() && idle.iter().map(Vec::len).sum::<usize>() < MAX_IDLE_SANDBOXES {
            idle[target].push(runner);
        }
        result
    }
}

/// Fails after Ctrl-C.
pub fn is_past(deadline: Option<Instant>) -> Result<bool> {
    interrupt::check()?;
    Ok(deadline.is_some_and(|deadline| Instant::now() >= deadline))
}

fn size_of(problem: &Problem, input: &Blob) -> Result<usize> {
    if let Some(extras) = problem.extras() {
        return Ok(extras.size(&input.read_text()?));
    }
    let mut count = 0;
    let mut was_space = true;
    input.for_each_chunk(|chunk| {
        for is_space in chunk.iter().map(tokens::is_space) {
            count += usize::from(was_space && !is_space);
            was_space = is_space;
        }
        Ok(true)
    })?;
    Ok(count)
}
