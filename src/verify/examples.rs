//! Checks that the jury's submissions get their expected results, and that the time limit keeps a
//! safe margin from both the fast and the slow ones.
//!
//! A submission that must be too slow is judged twice. The usual run gives its verdict. The
//! *margin run* may go on past the time limit, to show how much too slow it is.

use std::sync::Mutex;

use super::finding::Finding;
use super::{ExampleResult, Verification, Watcher, pypy, scope};
use crate::judge::{AfterFailure, Entry, Skipping, Task, judge_each, must_be_in_time};
use crate::notice::{Difference, Notice, Skipped, TestData};
use crate::pool::lock;
use crate::problem::{Example, Expectation, Problem, TimeRole};
use crate::program::{Machine, first_error};
use crate::progress::Progress;
use crate::report::{Submission, TestResult, Verdict};

/// The runs of one of the jury's submissions.
struct Runs<'a> {
    example: &'a Example,
    usual: Option<Submission>,
    margin: Option<Submission>,
    /// How many of them have not ended yet.
    pending: usize,
}

#[derive(Clone, Copy)]
enum RunKind {
    Usual,
    Margin,
}

/// Turns runs into results, in the order of the submissions, whichever run ends first.
struct Collector<'a> {
    problem: &'a Problem,
    has_all_tests: bool,
    watcher: &'a dyn Watcher,
    runs: Vec<Runs<'a>>,
    /// How many of `runs` have become results.
    collected: usize,
    verification: &'a mut Verification,
    margins: Vec<Notice>,
}

pub fn check(
    machine: &Machine,
    task: &Task,
    progress: &dyn Progress,
    watcher: &dyn Watcher,
    verification: &mut Verification,
) {
    let problem = &task.problem;
    let has_all_tests = verification.scope.tests.is_empty();

    let mut runs = Vec::new();
    let mut entries = Vec::new();
    // For each entry, the place of its submission in `runs`.
    let mut owners = Vec::new();
    for example in runnable_examples(problem, verification) {
        let usual = earlier_result(task, example, verification.has_time_limit).cloned();
        let mut pending = 0;
        if usual.is_none() {
            for (kind, entry) in entries_of(task, example, has_all_tests) {
                owners.push((runs.len(), kind));
                entries.push(entry);
                pending += 1;
            }
        }
        runs.push(Runs { example, usual, margin: None, pending });
    }

    let collector = Mutex::new(Collector {
        problem,
        has_all_tests,
        watcher,
        runs,
        collected: 0,
        verification,
        margins: Vec::new(),
    });
    lock(&collector).collect_finished();
    judge_each(machine, &entries, "Judging", progress, &|index, judged| {
        let (place, kind) = owners[index];
        lock(&collector).add(place, kind, judged.submission.clone());
    });
    let margins = std::mem::take(&mut lock(&collector).margins);

    add_margins(problem, margins, verification);
    pypy::try_slow_examples(machine, task, &mut verification.examples, progress);
}

impl Collector<'_> {
    fn add(&mut self, place: usize, kind: RunKind, submission: Submission) {
        let runs = &mut self.runs[place];
        match kind {
            RunKind::Usual => runs.usual = Some(submission),
            RunKind::Margin => runs.margin = Some(submission),
        }
        runs.pending -= 1;
        self.collect_finished();
    }

    fn collect_finished(&mut self) {
        while let Some(runs) = self.runs.get_mut(self.collected)
            && runs.pending == 0
        {
            self.collected += 1;
            let example = runs.example;
            let margin_run = runs.margin.take();
            if let Some(usual_run) = runs.usual.take() {
                self.collect(example, usual_run, margin_run);
            }
        }
    }

    fn collect(
        &mut self,
        example: &Example,
        mut submission: Submission,
        margin_run: Option<Submission>,
    ) {
        if let Some(margin_run) = margin_run.filter(|run| !was_interrupted(run)) {
            self.margins.extend(too_slow_margin(self.problem, &margin_run));
            // A judge error in either run leaves the submission undecided.
            if margin_run.has_judge_error() {
                submission = margin_run;
            }
        }

        let has_no_result = submission.tests.iter().all(|test| test.verdict == Verdict::Skip);
        if was_interrupted(&submission) && has_no_result {
            self.verification.findings.push(Finding::NotReached { submission: submission.source });
            return;
        }

        update_slowest(example, &submission, &mut self.verification.slowest);
        let is_whole = self.has_all_tests && !was_interrupted(&submission);
        let result = compare_with_expectation(self.problem, example, submission, is_whole);
        self.watcher.example_judged(self.verification, &result);
        self.verification.examples.push(result);
    }
}

fn was_interrupted(submission: &Submission) -> bool {
    submission.score.is_none() && !submission.has_judge_error()
}

fn add_margins(problem: &Problem, mut margins: Vec<Notice>, verification: &mut Verification) {
    if !verification.has_time_limit {
        verification.slowest = None;
    }
    if let Some((slowest_ms, name)) = &verification.slowest
        && let Some(notice) = in_time_margin(problem, *slowest_ms, name)
    {
        margins.insert(0, notice);
    }
    for notice in margins {
        let is_binding = problem.time_rule.is_binding;
        let finding =
            if is_binding { Difference::Binding(notice).into() } else { Finding::Notice(notice) };
        verification.findings.push(finding);
    }
}

/// Those that cannot run here are recorded in `verification` as skipped.
fn runnable_examples<'a>(
    problem: &'a Problem,
    verification: &mut Verification,
) -> Vec<&'a Example> {
    let mut runnable = Vec::new();
    for example in &problem.examples {
        if let Err(error) = example.program.runnable() {
            let (name, cause) = (example.program.name.clone(), format!("{error:#}"));
            verification.findings.push(Skipped::Part { name, cause }.into());
        } else {
            runnable.push(example);
        }
    }
    runnable
}

fn entries_of<'a>(
    task: &'a Task,
    example: &'a Example,
    has_all_tests: bool,
) -> Vec<(RunKind, Entry<'a>)> {
    if !has_all_tests {
        // The test that shows the margin may not be among those that the user wants to see.
        return vec![(RunKind::Usual, task.entry_of(example, Skipping::default()))];
    }

    let mut entries = Vec::new();
    if let Some(entry) = margin_entry(task, example) {
        entries.push((RunKind::Margin, entry));
    }
    entries.push((RunKind::Usual, usual_entry(task, example)));
    entries
}

/// The result from deriving the time limit, if every test was well within that limit. Such a
/// submission need not run again.
fn earlier_result<'a>(
    task: &'a Task,
    example: &Example,
    has_time_limit: bool,
) -> Option<&'a Submission> {
    let safe_ms = 0.9 * limit_ms(&task.problem);
    let is_well_in_time = |test: &TestResult| {
        test.verdict != Verdict::Tle && test.cpu_ms.max(test.wall_ms / 3.0) < safe_ms
    };
    let result = task.timing_results.get(&example.program.name)?;
    (!has_time_limit || result.tests.iter().all(is_well_in_time)).then_some(result)
}

/// Runs as few tests as are needed to check the expected result.
fn usual_entry<'a>(task: &'a Task, example: &'a Example) -> Entry<'a> {
    let mut skipping = Skipping::default();
    if example.expectation.may_stop_at_timeout {
        skipping.timeouts = Some(1);
    }
    if let Some(verdicts) = deciding_verdicts(&example.expectation) {
        skipping.after_failure = AfterFailure::SettledInGroup(verdicts);
    }
    task.entry_of(example, skipping)
}

/// The verdicts after which the rest of a group cannot change whether the expectation is met.
fn deciding_verdicts(expectation: &Expectation) -> Option<Vec<Verdict>> {
    let [rule] = &expectation.rules[..] else { return None };
    if !expectation.first_failure_decides {
        return None;
    }
    if expectation.is_partial {
        return Some(vec![Verdict::Wa, Verdict::Tle, Verdict::Mle, Verdict::Rte]);
    }
    let mut required = rule.required.clone().unwrap_or_default();
    required.retain(|verdict| *verdict != Verdict::Tle);
    Some(required)
}

/// Runs the tests that must be too slow, until one of them reaches the safety margin. None if there
/// are no such tests.
fn margin_entry<'a>(task: &'a Task, example: &'a Example) -> Option<Entry<'a>> {
    let mut left_out = Vec::new();
    for (index, test) in task.tests.iter().enumerate() {
        if example.expectation.time_role(&test.info.name) != TimeRole::MustBeTooSlow {
            left_out.push(index);
        }
    }
    if left_out.len() == task.tests.len() {
        return None;
    }

    let margin = task.problem.time_rule.safety_margin;
    let after_failure = AfterFailure::EverythingFrom(limit_ms(&task.problem) * margin);
    let mut entry = task.entry_of(example, Skipping { after_failure, left_out, timeouts: None });
    entry.grace = entry.grace.max(margin);
    Some(entry)
}

fn compare_with_expectation(
    problem: &Problem,
    example: &Example,
    submission: Submission,
    is_whole: bool,
) -> ExampleResult {
    let is_expected = example.expectation.is_stated();
    let has_compiled = submission.verdict != Verdict::Ce;

    let mut fault = None;
    if is_expected && !submission.has_judge_error() {
        fault = if is_whole || !has_compiled {
            example.expectation.fault(&submission, &problem.scoring)
        } else {
            scope::on_some_tests(&example.expectation).fault(&submission, &problem.scoring)
        };
    }

    let mut compile_error = None;
    if !has_compiled {
        compile_error = Some(first_error(&submission.compiler_output));
    }
    ExampleResult { submission, is_expected, fault, is_whole, compile_error, with_pypy: None }
}

fn update_slowest(example: &Example, submission: &Submission, slowest: &mut Option<(f64, String)>) {
    for test in &submission.tests {
        if test.verdict == Verdict::Skip || !must_be_in_time(example, &test.name) {
            continue;
        }
        if slowest.as_ref().is_none_or(|(slowest_ms, _)| test.cpu_ms > *slowest_ms) {
            *slowest = Some((test.cpu_ms, example.program.name.clone()));
        }
    }
}

/// A notice if the slowest run that must be in time is within the limit, but too close to it.
fn in_time_margin(problem: &Problem, slowest_ms: f64, name: &str) -> Option<Notice> {
    let limit_ms = limit_ms(problem);
    let wanted = problem.time_rule.multiplier;
    if slowest_ms <= limit_ms && slowest_ms * wanted > limit_ms {
        let factor = limit_ms / slowest_ms;
        let submission = name.to_owned();
        return Some(TestData::TimeLimitTooTight { submission, factor, wanted }.into());
    }
    None
}

/// A notice if a submission that must be too slow exceeds the limit by too little.
fn too_slow_margin(problem: &Problem, margin_run: &Submission) -> Option<Notice> {
    let limit_ms = limit_ms(problem);
    let mut factors = Vec::new();
    for test in &margin_run.tests {
        if test.verdict != Verdict::Tle {
            continue;
        }
        // A program that timed out while waiting would do so under any CPU limit.
        if test.cpu_ms < limit_ms {
            return None;
        }
        factors.push(test.cpu_ms / limit_ms);
    }

    let factor = factors.into_iter().reduce(f64::max)?;
    let wanted = problem.time_rule.safety_margin;
    if factor < wanted {
        let submission = margin_run.source.clone();
        return Some(TestData::TimeLimitTooLoose { submission, factor, wanted }.into());
    }
    None
}

fn limit_ms(problem: &Problem) -> f64 {
    problem.limits().cpu.as_secs_f64() * 1e3
}
