//! Checks a problem against its own validators and sample submissions.

use anyhow::{Context, Result};

use super::{AfterFailure, Entry, Excerpts, Skipping, Task, judge_all};
use crate::jury::{Jury, Role};
use crate::problem::{Example, InputValidator, Problem, Purpose, STALE, Test, TimeRole, Tool};
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::{ProblemInfo, Submission, TestResult, Verdict};
use crate::testset::{MadeTest, Maker, Mode};
use crate::{interrupt, pool};

pub struct Verification {
    pub problem: ProblemInfo,
    /// The input validators that ran.
    pub validators: Vec<String>,
    /// How many tests were tried on the validators themselves.
    pub validator_tests: usize,
    /// What is wrong with the tests and the limits.
    pub faults: Vec<String>,
    pub examples: Vec<ExampleResult>,
    /// What was not tried, each with the reason.
    pub skipped: Vec<(String, String)>,
    /// The slowest run that has to be in time, in milliseconds, and whose it is.
    pub slowest: Option<(f64, String)>,
    pub warnings: Vec<String>,
}

pub struct ExampleResult {
    pub submission: Submission,
    /// Whether its folder, its tag or submissions.yaml expects anything of it.
    pub is_expected: bool,
    pub fault: Option<String>,
}

impl Verification {
    pub fn is_undecided(&self) -> bool {
        self.examples.iter().any(|example| example.submission.has_judge_error())
    }

    pub fn fault_count(&self) -> usize {
        self.faults.len() + self.examples.iter().filter(|example| example.fault.is_some()).count()
    }

    /// The parts of the problem that nothing could check.
    pub fn unchecked(&self) -> Vec<&'static str> {
        let has_expectations = self.examples.iter().any(|example| example.is_expected);
        let parts = [
            (
                self.warnings.iter().any(|it| it.ends_with(STALE)),
                "the stored tests are out of date",
            ),
            (self.validators.is_empty(), "no input validator ran"),
            (!has_expectations, "no submission with an expected result was judged"),
        ];
        parts.into_iter().filter_map(|(is_unchecked, part)| is_unchecked.then_some(part)).collect()
    }
}

pub fn verify(
    machine: &Machine,
    problem: Problem,
    seed: Option<u64>,
    progress: &dyn Progress,
) -> Result<Verification> {
    progress.start("Compiling", "programs", 0);
    Jury::new(machine, &problem).build_all(&all_programs(&problem));
    let mut task = Task::load(machine, problem, seed, Mode::Verify, progress)?;
    task.derive_time_limit(machine, progress)?;
    task.excerpts = Excerpts::Nothing;
    let problem = &task.problem;
    let mut verification = Verification {
        problem: problem.info(Some(&task.tests)),
        validators: Vec::new(),
        validator_tests: 0,
        faults: Vec::new(),
        examples: Vec::new(),
        skipped: Vec::new(),
        slowest: None,
        warnings: problem.warnings.clone(),
    };
    check_data(machine, &task, progress, &mut verification)?;
    judge_examples(machine, &task, progress, &mut verification);
    interrupt::check()?;
    Ok(verification)
}

fn all_programs(problem: &Problem) -> Vec<(Tool, Role)> {
    let checkers =
        problem.checker.tools().iter().chain(problem.interactor.iter().map(|(tool, _)| tool));
    let checkers = checkers.map(|tool| (tool.clone(), Role::Checker));
    let validators =
        problem.input_validators.iter().map(|it| (it.tool.clone(), Role::InputValidator));
    let examples =
        problem.examples.iter().map(|it| (Tool::Program(it.program.clone()), Role::Reference));
    checkers.chain(validators).chain(examples).collect()
}

fn check_data(
    machine: &Machine,
    task: &Task,
    progress: &dyn Progress,
    verification: &mut Verification,
) -> Result<()> {
    let problem = &task.problem;
    let mut validators = Vec::new();
    for validator in &problem.input_validators {
        let name = validator.tool.name().to_owned();
        match validator.tool.check_runnable() {
            Ok(()) => {
                verification.validators.push(name);
                validators.push(validator);
            }
            Err(error) => {
                verification.skipped.push((format!("input validator {name}"), format!("{error:#}")))
            }
        }
    }
    let mut trials = problem.other_tests.clone();
    let can_try = |purpose: Purpose| match purpose {
        Purpose::Judging => true,
        Purpose::InvalidInput => !validators.is_empty(),
        Purpose::InvalidOutput | Purpose::ValidOutput => problem.interactor.is_none(),
        Purpose::Other => false,
    };
    let mut untried: Vec<String> =
        trials.extract_if(.., |it| !can_try(it.info.purpose)).map(|it| it.info.group).collect();
    untried.dedup();
    verification.skipped.extend(
        untried.iter().map(|it| (format!("data/{it}"), "nothing here can try these".to_owned())),
    );
    let trials = Maker { machine, problem, seed: problem.seed, mode: Mode::Verify }
        .make(&trials, progress)?
        .tests;
    verification.validator_tests =
        trials.iter().filter(|it| it.test.info.purpose != Purpose::Judging).count();

    let judged = task.tests.iter().map(|test| (test, None));
    let all: Vec<(&Test, Option<&MadeTest>)> =
        judged.chain(trials.iter().map(|it| (&it.test, Some(it)))).collect();
    progress.start("Validating", "tests", all.len());
    let faults =
        pool::map(&mut Jury::for_each_worker(machine, problem), &all, |jury, (test, trial)| {
            interrupt::check()?;
            progress.advance(1);
            faults_of(jury, task, &validators, test, *trial)
                .with_context(|| format!("test {}", test.info.name))
        })?;
    verification.faults.extend(faults.into_iter().flatten());
    Ok(())
}

fn faults_of(
    jury: &mut Jury<'_>,
    task: &Task,
    validators: &[&InputValidator],
    test: &Test,
    trial: Option<&MadeTest>,
) -> Result<Vec<String>> {
    let (name, mut faults) = (&test.info.name, Vec::new());
    for validator in validators {
        let rejection = jury.validate_cached(validator, &test.info, &test.input)?;
        faults.extend(rejection.map(|cause| {
            format!("{} rejects the input of test {name} {cause}", validator.tool.name())
        }));
    }
    match (test.info.purpose, trial.and_then(|it| it.output.as_ref())) {
        (Purpose::InvalidInput, _) if faults.is_empty() => {
            faults.push(format!("no input validator rejects {name}"))
        }
        (Purpose::InvalidInput, _) => faults.clear(),
        (Purpose::InvalidOutput | Purpose::ValidOutput, None) => {
            faults.push(format!("{name}.out is missing"))
        }
        (purpose @ (Purpose::InvalidOutput | Purpose::ValidOutput), Some(output)) => {
            let ruling = jury.check(test, output)?;
            match (ruling.accepted, purpose == Purpose::ValidOutput) {
                (true, false) => faults.push(format!("the checker accepts {name}.out")),
                (false, true) => {
                    faults.push(format!("the checker rejects {name}.out: {}", ruling.message))
                }
                _ => {}
            }
        }
        _ if test.lacks_answer => faults.push(format!("{name}.ans is missing")),
        _ => faults.extend(super::stored_answers::compare_with_solver(jury, test)?),
    }
    Ok(faults)
}

fn judge_examples(
    machine: &Machine,
    task: &Task,
    progress: &dyn Progress,
    verification: &mut Verification,
) {
    let (problem, limit_ms) = (&task.problem, task.problem.limits.cpu.as_secs_f64() * 1e3);
    let mut runnable = Vec::new();
    for example in &problem.examples {
        match example.program.runnable() {
            Ok(_) => runnable.push(example),
            Err(error) => {
                verification.skipped.push((example.program.name.clone(), format!("{error:#}")))
            }
        }
    }
    // What was well in time while the limit was being derived need not run again.
    let known = |example: &Example| {
        let is_in_time = |test: &TestResult| {
            test.verdict != Verdict::Tle && test.cpu_ms.max(test.wall_ms / 3.0) < 0.9 * limit_ms
        };
        task.timing_results.get(&example.program.name).filter(|it| it.tests.iter().all(is_in_time)).cloned()
    };
    let unknown = || runnable.iter().filter(|it| known(it).is_none());
    // The longest runs start first.
    let mut entries: Vec<Entry<'_>> = unknown().filter_map(|it| margin_entry(task, it)).collect();
    let timed_count = entries.len();
    entries.extend(unknown().map(|it| entry(task, it)));
    let mut judged =
        judge_all(machine, &entries, "Judging", progress).into_iter().map(|it| it.submission);
    let timed: Vec<Submission> = judged.by_ref().take(timed_count).collect();
    let mut margins = Vec::new();
    for example @ Example { program, expectation } in runnable {
        let Some(submission) = known(example).or_else(|| judged.next()) else { continue };
        let timed = timed.iter().find(|it| it.source == program.name);
        let submission = timed.filter(|it| it.has_judge_error()).cloned().unwrap_or(submission);
        let run = submission.tests.iter().filter(|test| test.verdict != Verdict::Skip);
        for test in run.filter(|it| expectation.time_role(&it.name) == TimeRole::MustBeInTime) {
            if verification.slowest.as_ref().is_none_or(|(time, _)| test.cpu_ms > *time) {
                verification.slowest = Some((test.cpu_ms, program.name.clone()));
            }
        }
        let timeouts =
            timed.iter().flat_map(|it| &it.tests).filter(|test| test.verdict == Verdict::Tle);
        // One that waits has no time to compare.
        let factor = timeouts
            .map(|it| if it.cpu_ms < limit_ms { f64::MAX } else { it.cpu_ms / limit_ms })
            .reduce(f64::max);
        let wanted = problem.time_rule.safety_margin;
        margins.extend(factor.filter(|it| *it < wanted).map(|factor| {
            format!("{} takes only {factor:.2} times the time limit, where a margin of {wanted} is wanted", program.name)
        }));
        let is_judged = expectation.is_stated() && !submission.has_judge_error();
        let fault = is_judged.then(|| expectation.fault(&submission, &problem.scoring)).flatten();
        verification.examples.push(ExampleResult {
            is_expected: expectation.is_stated(),
            fault,
            submission,
        });
    }
    let wanted = problem.time_rule.multiplier;
    if let Some((slowest, name)) = verification
        .slowest
        .as_ref()
        .filter(|(time, _)| time * wanted > limit_ms && *time <= limit_ms)
    {
        let times = limit_ms / slowest;
        margins.insert(0, format!("the time limit is only {times:.2} times what {name} takes, where a margin of {wanted} is wanted"));
    }
    if problem.time_rule.is_binding {
        &mut verification.faults
    } else {
        &mut verification.warnings
    }
    .extend(margins);
}

/// Times what must be too slow as far as the safety margin, until one test has shown that margin.
fn margin_entry<'a>(task: &'a Task, example: &'a Example) -> Option<Entry<'a>> {
    let (margin, limit) = (task.problem.time_rule.safety_margin, task.problem.limits.cpu);
    let role = |place: &usize| example.expectation.time_role(&task.tests[*place].info.name);
    let left_out: Vec<usize> =
        (0..task.tests.len()).filter(|it| role(it) != TimeRole::MustBeTooSlow).collect();
    (left_out.len() < task.tests.len()).then(|| {
        let after_failure = AfterFailure::EverythingFrom(limit.as_secs_f64() * 1e3 * margin);
        let entry = task.entry_of(example, Skipping { after_failure, left_out, timeouts: None });
        Entry { grace: entry.grace.max(margin), ..entry }
    })
}

/// It runs as few tests as its expectation allows.
fn entry<'a>(task: &'a Task, example: &'a Example) -> Entry<'a> {
    let expectation = &example.expectation;
    let mut entry = task.entry_of(example, Skipping::default());
    entry.skipping.timeouts = expectation.may_stop_at_timeout.then_some(1);
    if let ([rule], true) = (&expectation.rules[..], expectation.first_failure_decides) {
        let deciding = match expectation.is_partial {
            true => vec![Verdict::Wa, Verdict::Tle, Verdict::Mle, Verdict::Rte],
            false => {
                rule.required.iter().flatten().copied().filter(|it| *it != Verdict::Tle).collect()
            }
        };
        entry.skipping.after_failure = AfterFailure::SettledInGroup(deciding);
    }
    entry
}
