//! Derives a time limit from the jury's submissions, for a package that states none.

use std::time::Duration;

use anyhow::{Context, Result};

use super::{Entry, Skipping, Task, judge_all};
use crate::blame::Blame;
use crate::interrupt;
use crate::notice::TestData;
use crate::problem::{Example, TimeRole};
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::{Submission, Verdict};
use crate::settings::Seconds;

/// The time limit for the jury's submissions while the real limit is unknown.
const LIMIT_WHILE_TIMING: Duration = Duration::from_secs(60);

/// The results of the jury's submissions that must be in time.
struct Timing {
    /// None if no such submission finished a test.
    slowest: Option<Duration>,
    results: Vec<Submission>,
}

impl Task {
    /// Does nothing if the problem states a limit. The runs are cached, so the derived limit stays
    /// the same from one grading to the next.
    pub fn derive_time_limit(&mut self, machine: &Machine, progress: &dyn Progress) -> Result<()> {
        if self.problem.time_rule.is_stated {
            return Ok(());
        }

        // The wall-clock limit equals the CPU limit, so that a deadlock does not take minutes.
        let usual = self.problem.settings.time_limit;
        self.problem.settings.time_limit = Seconds(LIMIT_WHILE_TIMING);
        self.problem.wall_limit = Some(LIMIT_WHILE_TIMING);
        let timing = self.time_examples(machine, progress);
        self.problem.settings.time_limit = usual;
        self.problem.wall_limit = None;
        let timing = timing.with_context(|| self.problem.name.clone())?;

        // They are kept after Ctrl-C too, for `verify` to show.
        self.timing_results =
            timing.results.into_iter().map(|result| (result.source.clone(), result)).collect();
        interrupt::check()?;

        if let Some(slowest) = timing.slowest {
            self.problem.settings.time_limit = Seconds(self.problem.time_rule.limit_for(slowest));
        } else {
            self.problem.notices.push(TestData::NoTimeLimit { seconds: usual.0.as_secs() }.into());
        }
        Ok(())
    }

    fn time_examples(&self, machine: &Machine, progress: &dyn Progress) -> Result<Timing> {
        let examples = self.examples_to_time();
        let skipping = Skipping { timeouts: Some(1), ..Skipping::default() };
        let entries: Vec<Entry<'_>> =
            examples.iter().map(|example| self.entry_of(example, skipping.clone())).collect();

        let judged = judge_all(machine, &entries, "Timing the jury's submissions", progress);
        let results: Vec<Submission> = judged.into_iter().map(|judged| judged.submission).collect();
        if let Some(failed) = results.iter().find(|result| result.has_judge_error()) {
            let message = format!("cannot time {}: {}", failed.source, failed.message);
            return Err(Blame::Judge.error(message));
        }

        let mut slowest = None;
        for (example, result) in examples.iter().zip(&results) {
            for test in &result.tests {
                let has_finished = !matches!(test.verdict, Verdict::Tle | Verdict::Skip);
                if has_finished && must_be_in_time(example, &test.name) {
                    slowest = slowest.max(Some(Duration::from_secs_f64(test.cpu_ms / 1e3)));
                }
            }
        }
        Ok(Timing { slowest, results })
    }

    /// The jury's submissions that must be in time on some test, and that can run here.
    fn examples_to_time(&self) -> Vec<&Example> {
        let mut examples = Vec::new();
        for example in &self.problem.examples {
            let affects_limit =
                self.tests.iter().any(|test| must_be_in_time(example, &test.info.name));
            if affects_limit && example.program.runnable().is_ok() {
                examples.push(example);
            }
        }
        examples
    }
}

pub fn must_be_in_time(example: &Example, test_name: &str) -> bool {
    example.expectation.time_role(test_name) == TimeRole::MustBeInTime
}
