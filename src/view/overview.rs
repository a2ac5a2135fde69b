//! What may be said of a whole grading: how it was judged, and on which tests.

use super::Secrets;
use crate::report::{Points, Report};

#[derive(Debug)]
pub struct Overview<'a> {
    pub title: Option<&'a str>,
    /// The version of verdikt.
    pub judge: &'a str,
    pub interrupted: bool,
    pub only_tests: &'a [String],
    pub skips_settled: bool,
    pub max_timeouts: Option<usize>,
    /// The sandbox's mechanisms; empty under `--no-sandbox`.
    pub isolation: Option<&'a [String]>,
    pub problems: Vec<ProblemOverview<'a>>,
}

#[derive(Debug)]
pub struct ProblemOverview<'a> {
    pub name: &'a str,
    /// Where the tests came from, with their seed. None if that is hidden.
    pub origin: Option<&'a str>,
    pub scoring: &'a str,
    pub rules: &'a [String],
    pub weight: Points,
}

impl<'a> Overview<'a> {
    pub fn of(report: &'a Report, secrets: Secrets) -> Self {
        let mut problems = Vec::new();
        for problem in &report.problems {
            problems.push(ProblemOverview {
                name: &problem.name,
                origin: (secrets == Secrets::Shown).then_some(&problem.tests),
                scoring: &problem.scoring,
                rules: &problem.rules,
                weight: problem.weight,
            });
        }
        Self {
            title: report.title.as_deref(),
            judge: &report.judge,
            interrupted: report.interrupted,
            only_tests: &report.only_tests,
            skips_settled: report.skips_settled,
            max_timeouts: report.max_timeouts,
            isolation: report.isolation.as_deref(),
            problems,
        }
    }

    pub fn is_unconfined(&self) -> bool {
        self.isolation.is_some_and(<[String]>::is_empty)
    }
}
