//! Decides which tests of a submission need not run, given the results of earlier tests.

use std::ops::Range;

use super::Task;
use crate::notice::{Entry, Notice};
use crate::report::{TestResult, Verdict};

/// The rules for skipping tests.
#[derive(Clone, Default)]
pub struct Skipping {
    pub after_failure: AfterFailure,
    /// The rest of a group is skipped after this many time-outs in a row.
    pub timeouts: Option<usize>,
    /// The indices of tests that are not run at all.
    pub left_out: Vec<usize>,
}

/// Which later tests are skipped when a test fails.
#[derive(Clone, Default, PartialEq)]
pub enum AfterFailure {
    #[default]
    Nothing,
    Everything,
    /// All of them, but only after a time-out in which the program waited, or used at least this
    /// many milliseconds of CPU time.
    EverythingFrom(f64),
    /// Those that can no longer change the score.
    Settled,
    /// Those in the same group that can no longer change the score, and only after one of these
    /// verdicts.
    SettledInGroup(Vec<Verdict>),
}

/// Applies the rules to one submission. It must get the results in the order of the tests, so that
/// it skips the same tests for any number of workers.
pub struct Skipper<'a> {
    task: &'a Task,
    rules: &'a Skipping,
    is_skipped: Vec<bool>,
    timeouts_in_a_row: usize,
    skipped_after_failures: usize,
    skipped_after_timeouts: usize,
}

impl<'a> Skipper<'a> {
    pub fn new(task: &'a Task, rules: &'a Skipping) -> Self {
        let mut is_skipped = vec![false; task.tests.len()];
        for &index in &rules.left_out {
            is_skipped[index] = true;
        }
        Self {
            task,
            rules,
            is_skipped,
            timeouts_in_a_row: 0,
            skipped_after_failures: 0,
            skipped_after_timeouts: 0,
        }
    }

    pub fn skips(&self, index: usize) -> bool {
        self.is_skipped[index]
    }

    pub fn add_result(&mut self, index: usize, result: &TestResult) {
        for tests in self.needless_after(index, result) {
            let later_tests = tests.start.max(index + 1)..tests.end;
            self.skipped_after_failures += self.skip(later_tests);
        }

        if result.verdict != Verdict::Tle {
            self.timeouts_in_a_row = 0;
        } else if self.starts_group(index) {
            self.timeouts_in_a_row = 1;
        } else {
            self.timeouts_in_a_row += 1;
        }
        if Some(self.timeouts_in_a_row) == self.rules.timeouts {
            self.skipped_after_timeouts += self.skip(index + 1..self.end_of_group(index));
        }
    }

    /// The tests that this result makes needless. The ranges may include earlier tests.
    fn needless_after(&self, index: usize, result: &TestResult) -> Vec<Range<usize>> {
        let problem = &self.task.problem;
        let all_tests = 0..self.task.tests.len();
        let earns_nothing =
            result.verdict.is_failure() && result.verdict != Verdict::Je && result.score.is_none();

        match &self.rules.after_failure {
            AfterFailure::Everything if result.verdict.is_failure() => vec![all_tests],
            AfterFailure::EverythingFrom(enough_ms) if result.verdict == Verdict::Tle => {
                let has_waited = result.cpu_ms < problem.limits().cpu.as_secs_f64() * 1e3;
                if has_waited || result.cpu_ms >= *enough_ms { vec![all_tests] } else { Vec::new() }
            }
            AfterFailure::Settled if earns_nothing => problem.scoring.settled_by_failure(index),
            AfterFailure::SettledInGroup(verdicts)
                if earns_nothing && verdicts.contains(&result.verdict) =>
            {
                let group_end = self.end_of_group(index);
                let mut settled = problem.scoring.settled_by_failure(index);
                for tests in &mut settled {
                    tests.end = tests.end.min(group_end);
                }
                settled
            }
            _ => Vec::new(),
        }
    }

    fn starts_group(&self, index: usize) -> bool {
        let tests = &self.task.tests;
        index == 0 || tests[index - 1].info.group != tests[index].info.group
    }

    /// The index after the last test in this test's group.
    fn end_of_group(&self, index: usize) -> usize {
        let count = self.task.tests.len();
        (index + 1..count).find(|&later| self.starts_group(later)).unwrap_or(count)
    }

    /// Returns how many of the tests were not skipped already.
    fn skip(&mut self, tests: Range<usize>) -> usize {
        let mut count = 0;
        for index in tests {
            if !self.is_skipped[index] {
                self.is_skipped[index] = true;
                count += 1;
            }
        }
        count
    }

    /// What was skipped, for the report.
    pub fn notes(&self) -> Vec<Notice> {
        let mut notes = Vec::new();
        if self.skipped_after_failures > 0 {
            let tests = self.skipped_after_failures;
            if self.rules.after_failure == AfterFailure::Everything {
                notes.push(Entry::SkippedAfterFailure { tests }.into());
            } else {
                notes.push(Entry::SkippedAsSettled { tests }.into());
            }
        }
        if self.skipped_after_timeouts > 0 {
            let tests = self.skipped_after_timeouts;
            let timeouts = self.rules.timeouts.unwrap_or(0);
            notes.push(Entry::SkippedAfterTimeouts { tests, timeouts }.into());
        }
        notes
    }
}
