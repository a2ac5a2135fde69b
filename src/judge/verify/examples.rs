//! Checks that the jury's submissions get their expected results, and that the time limit keeps a
//! safe margin from both the fast and the slow ones.
//!
//! A submission that must be too slow is judged twice. The usual run gives its verdict. The
//! *margin run* may go on past the time limit, to show how much too slow it is.

use super::{ExampleResult, Verification};
use crate::judge::time_limit::must_be_in_time;
use crate::judge::{AfterFailure, Entry, Skipping, Task, judge_all};
use crate::notice::{Notice, TestData};
use crate::problem::{Example, Expectation, Problem, TimeRole};
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::{Submission, TestResult, Verdict};

/// The results of one of the jury's submissions.
struct JudgedExample<'a> {
    example: &'a Example,
    usual_run: Submission,
    margin_run: Option<Submission>,
}

pub fn check(
    machine: &Machine,
    task: &Task,
    progress: &dyn Progress,
    verification: &mut Verification,
) {
    let problem = &task.problem;
    let examples = runnable_examples(problem, verification);

    let mut margins = Vec::new();
    for judged in judge_examples(machine, task, &examples, progress) {
        let JudgedExample { example, usual_run: mut submission, margin_run } = judged;
        if let Some(margin_run) = margin_run {
            margins.extend(too_slow_margin(problem, &margin_run));
            // A judge error in either run leaves the submission undecided.
            if margin_run.has_judge_error() {
                submission = margin_run;
            }
        }
        update_slowest(example, &submission, &mut verification.slowest);
        verification.examples.push(compare_with_expectation(problem, example, submission));
    }

    if let Some((slowest_ms, name)) = &verification.slowest
        && let Some(notice) = in_time_margin(problem, *slowest_ms, name)
    {
        margins.insert(0, notice);
    }
    if problem.time_rule.is_binding {
        verification.faults.extend(margins.iter().map(Notice::to_string));
    } else {
        verification.notices.extend(margins);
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
            verification.skipped.push((example.program.name.clone(), format!("{error:#}")));
        } else {
            runnable.push(example);
        }
    }
    runnable
}

fn judge_examples<'a>(
    machine: &Machine,
    task: &Task,
    examples: &[&'a Example],
    progress: &dyn Progress,
) -> Vec<JudgedExample<'a>> {
    let mut entries = Vec::new();
    let mut usual_entries = Vec::new();
    for example in examples {
        if earlier_result(task, example).is_none() {
            entries.extend(margin_entry(task, example));
            usual_entries.push(usual_entry(task, example));
        }
    }
    // The margin runs take longest, so they start first.
    let margin_count = entries.len();
    entries.extend(usual_entries);

    let judged = judge_all(machine, &entries, "Judging", progress);
    let mut margin_runs: Vec<Submission> =
        judged.into_iter().map(|judged| judged.submission).collect();
    let mut usual_runs = margin_runs.split_off(margin_count).into_iter();

    let mut results = Vec::new();
    for &example in examples {
        let usual_run = earlier_result(task, example).cloned().or_else(|| usual_runs.next());
        let Some(usual_run) = usual_run else { continue };
        let margin_run = margin_runs.iter().find(|run| run.source == example.program.name).cloned();
        results.push(JudgedExample { example, usual_run, margin_run });
    }
    results
}

/// The result from deriving the time limit, if every test was well within that limit. Such a
/// submission need not run again.
fn earlier_result<'a>(task: &'a Task, example: &Example) -> Option<&'a Submission> {
    let safe_ms = 0.9 * limit_ms(&task.problem);
    let is_well_in_time = |test: &TestResult| {
        test.verdict != Verdict::Tle && test.cpu_ms.max(test.wall_ms / 3.0) < safe_ms
    };
    let result = task.timing_results.get(&example.program.name)?;
    result.tests.iter().all(is_well_in_time).then_some(result)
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
) -> ExampleResult {
    let is_expected = example.expectation.is_stated();
    let mut fault = None;
    if is_expected && !submission.has_judge_error() {
        fault = example.expectation.fault(&submission, &problem.scoring);
    }
    ExampleResult { submission, is_expected, fault }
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
