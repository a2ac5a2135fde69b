//! How a grading went, apart from any grade.

use crate::report::{Report, Shard};

#[derive(Clone, Copy, Debug)]
pub struct Conditions<'a> {
    pub title: Option<&'a str>,
    /// The version of verdikt.
    pub judge: &'a str,
    pub interrupted: bool,
    pub only_tests: &'a [String],
    pub has_more_tests: bool,
    pub skips_settled: bool,
    pub max_timeouts: Option<usize>,
    pub shard: Option<&'a Shard>,
    /// The sandbox's mechanisms; empty under `--no-sandbox`.
    pub isolation: Option<&'a [String]>,
    pub cached_tests: usize,
}

impl<'a> Conditions<'a> {
    pub(super) fn of(report: &'a Report) -> Self {
        Self {
            title: report.title.as_deref(),
            judge: &report.judge,
            interrupted: report.interrupted,
            only_tests: &report.only_tests,
            has_more_tests: report.settings.has_value_for("more_tests"),
            skips_settled: report.skips_settled,
            max_timeouts: report.max_timeouts,
            shard: report.shard.as_ref(),
            isolation: report.isolation.as_deref(),
            cached_tests: report.cached_tests,
        }
    }

    pub fn is_unconfined(&self) -> bool {
        self.isolation.is_some_and(<[String]>::is_empty)
    }
}
