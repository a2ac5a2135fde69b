//! The time limit of a package that states none.

use std::time::Duration;

use anyhow::{Result, bail};

use super::{Entry, Judge, Skipping, Task};
use crate::interrupt;
use crate::problem::Problem;
use crate::problem::icpc::{Example, TimeRole, TimeRule};
use crate::report::{Submission, Verdict};
use crate::sandbox::Limits;

/// What the jury's submissions may take while the limit is unknown.
const GENEROUS: Duration = Duration::from_secs(60);

impl Judge<'_> {
    /// Times the submissions that must be in time. Their results are cached, so the limit stays
    /// the same from one grading to the next.
    pub fn derive_time_limit(
        &self,
        problem: &Problem,
        examples: &[Example],
        rule: TimeRule,
    ) -> Result<Option<Duration>> {
        // One that waits for ever, as in a dialogue, should not take minutes to show it.
        let problem = Problem {
            limits: Limits { wall: GENEROUS, ..problem.limits.with_cpu(GENEROUS) },
            ..problem.clone()
        };
        let task = Task::new(&problem);
        let is_timed = |example: &Example, test: &str| {
            example.expectation.time_role(test) == TimeRole::MustBeInTime
        };
        let timed = examples.iter().filter(|it| {
            it.draft.is_ok() && problem.tests.iter().any(|test| is_timed(it, &test.name))
        });
        let timed: Vec<&Example> = timed.collect();
        let entries: Vec<Entry<'_>> = timed
            .iter()
            .filter_map(|example| Entry::of_example(&task, example, Skipping::GroupAfterTimeout))
            .collect();
        let results = self.grade(&entries, &|_| {});
        interrupt::check()?;
        if let Some(undecided) = results.iter().find(|it| it.has_judge_error()) {
            bail!("cannot time {}: {}", undecided.source, undecided.message);
        }
        let times = timed.iter().zip(&results).flat_map(|(example, result)| {
            let ended = result
                .tests
                .iter()
                .filter(|test| !matches!(test.verdict, Verdict::Tle | Verdict::Skip));
            ended.filter(|test| is_timed(example, &test.name)).map(|test| test.cpu_ms)
        });
        Ok(times
            .reduce(f64::max)
            .map(|slowest| rule.limit_for(Duration::from_secs_f64(slowest / 1e3))))
    }
}

impl<'a> Entry<'a> {
    pub(super) fn of_example(
        task: &'a Task<'a>,
        example: &'a Example,
        skipping: Skipping,
    ) -> Option<Self> {
        let draft = example.draft.as_ref().ok()?;
        let header = Submission {
            problem: task.problem.name.clone(),
            source: example.name.clone(),
            ..Submission::default()
        };
        Some(Self { task, header, load: Box::new(|| Ok(draft.clone())), skipping })
    }
}
