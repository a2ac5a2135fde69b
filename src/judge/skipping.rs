//! Which tests of a submission are not worth running, given the results before them.

use super::Task;
use crate::report::{TestResult, Verdict};
use crate::text;

#[derive(Clone, Default)]
pub struct Skipping {
    pub after_failure: AfterFailure,
    /// The rest of a group is skipped after this many time-outs in a row.
    pub timeouts: Option<usize>,
    /// The places of tests that are not run at all.
    pub left_out: Vec<usize>,
}

#[derive(Clone, Default, PartialEq)]
pub enum AfterFailure {
    #[default]
    Nothing,
    Everything,
    /// The same, but only after a time-out that waited, or took this many milliseconds.
    EverythingFrom(f64),
    /// What can no longer change the score.
    Settled,
    /// The same, but only within the group, and after one of these verdicts.
    SettledInGroup(Vec<Verdict>),
}

/// Takes the results in the order of the tests, so that it skips the same for any number of workers.
pub struct Skipper<'a> {
    task: &'a Task,
    rules: &'a Skipping,
    is_skipped: Vec<bool>,
    timeouts_in_a_row: usize,
    after_failures: usize,
    after_timeouts: usize,
}

impl<'a> Skipper<'a> {
    pub fn new(task: &'a Task, rules: &'a Skipping) -> Self {
        let mut is_skipped = vec![false; task.tests.len()];
        rules.left_out.iter().for_each(|place| is_skipped[*place] = true);
        Self { task, rules, is_skipped, timeouts_in_a_row: 0, after_failures: 0, after_timeouts: 0 }
    }

    pub fn skips(&self, index: usize) -> bool {
        self.is_skipped[index]
    }

    pub fn take(&mut self, index: usize, result: &TestResult) {
        let (tests, problem) = (&self.task.tests, &self.task.problem);
        let in_group = |other: &usize| tests[*other].info.group == tests[index].info.group;
        let rest_of_group =
            || index + 1..(index..tests.len()).find(|it| !in_group(it)).unwrap_or(tests.len());
        let earns_nothing =
            result.verdict.is_failure() && result.verdict != Verdict::Je && result.score.is_none();
        let is_timeout = result.verdict == Verdict::Tle;
        let waited = result.cpu_ms < problem.limits.cpu.as_secs_f64() * 1e3;
        let settled = match &self.rules.after_failure {
            AfterFailure::Everything if result.verdict.is_failure() => {
                Vec::from_iter(Some(0..tests.len()))
            }
            AfterFailure::EverythingFrom(ms) if is_timeout && (waited || result.cpu_ms >= *ms) => {
                Vec::from_iter(Some(0..tests.len()))
            }
            AfterFailure::Settled if earns_nothing => problem.scoring.settled_by_failure(index),
            AfterFailure::SettledInGroup(verdicts)
                if earns_nothing && verdicts.contains(&result.verdict) =>
            {
                let (settled, end) =
                    (problem.scoring.settled_by_failure(index), rest_of_group().end);
                settled.into_iter().map(|it| it.start..it.end.min(end)).collect()
            }
            _ => Vec::new(),
        };
        self.after_failures +=
            self.skip(settled.into_iter().flatten().filter(|later| *later > index));

        let before = if index.checked_sub(1).is_some_and(|it| in_group(&it)) {
            self.timeouts_in_a_row
        } else {
            0
        };
        self.timeouts_in_a_row = if is_timeout { before + 1 } else { 0 };
        if Some(self.timeouts_in_a_row) == self.rules.timeouts {
            self.after_timeouts += self.skip(rest_of_group());
        }
    }

    /// Returns how many were not skipped already.
    fn skip(&mut self, tests: impl Iterator<Item = usize>) -> usize {
        tests.filter(|index| !std::mem::replace(&mut self.is_skipped[*index], true)).count()
    }

    /// What was skipped, for the report.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let after_failure = match self.rules.after_failure {
            AfterFailure::Everything => "after the first failure".to_owned(),
            _ => "that could not change the score".to_owned(),
        };
        let after_timeouts =
            format!("after {} in a row", text::count(self.rules.timeouts.unwrap_or(0), "time-out"));
        let skipped = [(self.after_failures, after_failure), (self.after_timeouts, after_timeouts)];
        skipped
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, why)| format!("skipped {} {why}", text::count(count, "test")))
    }
}
