//! What a report holds of one submission.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{
    Attempt, Counterexample, Group, Ignored, NearMiss, NearMissCause, Points, Verdict, is_default,
};
use crate::explanation::Explanation;
use crate::notice::Notice;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Submission {
    pub contestant: String,
    pub problem: String,
    pub source: String,
    pub language: String,
    pub verdict: Verdict,
    /// `None` when the judge could not decide, or was interrupted.
    pub score: Option<Points>,
    pub max_score: Points,
    pub message: String,
    #[serde(default)]
    pub compiler_output: String,
    #[serde(default)]
    pub source_sha256: String,
    /// It printed the same on every test, though the answers differ.
    #[serde(default)]
    pub constant_output: bool,
    /// Choices that the judge made, such as between two files.
    #[serde(default, skip_serializing)]
    pub notices: Vec<Notice>,
    /// The other files that were compiled with `source`.
    #[serde(default)]
    pub companions: Vec<String>,
    pub tests: Vec<TestResult>,
    /// The first few failures in detail.
    #[serde(default)]
    pub failures: Vec<TestDetail>,
    #[serde(default)]
    pub shrunk: Option<Shrunk>,
    #[serde(default, skip_serializing)]
    pub counterexample: Option<Counterexample>,
    /// In the same detail, those that were asked for by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted_tests: Vec<TestDetail>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub near_misses: Vec<NearMiss>,
    /// The default comparison accepts it, but some output is not the answer byte for byte.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_inexact: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub diagnosis: Option<Diagnosis>,
    /// A file of tests that it names in its source, though the problem uses the standard streams.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opened_file: Option<String>,
    /// Other files that could have been the entry.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rivals: Vec<Attempt>,
    /// Under `--attempts best`, the attempts that do not count, the latest first.
    #[serde(default, skip_serializing)]
    pub attempts: Vec<Submission>,
    /// Under `--attempts best`, the attempts that could not be judged.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unjudged_attempts: Vec<UnjudgedAttempt>,
    /// Only where there are several attempts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: Option<AttemptOrder>,
    /// Files that could not be judged, and are likelier to be the entry than `source`.
    #[serde(default, rename = "unjudged", skip_serializing)]
    pub likelier_entries: Vec<Ignored>,
    /// Files that could not be judged, and could be the entry just as well as `source`.
    #[serde(default, rename = "also_unjudged", skip_serializing)]
    pub possible_entries: Vec<Ignored>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notebook: Option<FromNotebook>,
    /// As the course file names it, if that is how it was chosen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned_as: Option<String>,
    /// The text that was judged, cut short if it is very long.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sources: Vec<SourceText>,
    /// The marks of a comment in `sources`, unless they are those of the built-in `language`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub comment_marks: Option<Vec<String>>,
    /// The same for sources that are alike if all names count as one. Only these can be copies of
    /// each other. Empty if the program is too short to tell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub structure_sha256: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttemptOrder {
    Latest,
    Earlier,
    /// The names leave it open whether the latest is really later.
    Unsure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnjudgedAttempt {
    #[serde(flatten)]
    pub file: Ignored,
    /// One that was judged is surely later.
    pub is_earlier: bool,
}

/// How a notebook was altered to run without IPython.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FromNotebook {
    /// The first of the magics and shell commands that were not run.
    pub dropped: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}

/// Where a failure arose, as a run with more checks shows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnosis {
    /// Empty if no test failed.
    pub test: String,
    /// Empty if the checks found nothing.
    pub kind: String,
    /// It may quote the test's data.
    pub detail: String,
    pub file: String,
    pub line: Option<usize>,
    pub source_line: String,
    /// The variable that may be used before it is set, if that is what was found. Its name comes
    /// from the compiler, and not from a run.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub variable: String,
}

impl Diagnosis {
    /// The `kind` that goes with a `variable`.
    pub const UNSET_VARIABLE: &str = "an uninitialized variable";
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub message: String,
    /// It came near the time limit, and was run again on its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub close_call: bool,
    /// The signal that killed the program, if its verdict is RTE.
    #[serde(default, skip_serializing_if = "is_default")]
    pub signal: Option<i32>,
    /// `message` is not for contestants.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_for_judges: bool,
    /// What the checker wants the contestant to read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team_message: String,
    /// Set only where a validator gave points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Points>,
}

/// One test in detail: excerpts of its data and of the output, which are safe to print.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestDetail {
    pub test: String,
    pub verdict: Verdict,
    pub message: String,
    /// `message` is not for contestants.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_for_judges: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub team_message: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub near_miss: Option<NearMiss>,
    /// The test is no secret.
    pub is_sample: bool,
    pub input: String,
    pub expected: String,
    pub got: String,
    pub diff: String,
    /// `diff` has signs for spaces, tabs and newlines, because only those differ.
    #[serde(default, skip_serializing_if = "is_default")]
    pub draws_white_space: bool,
    pub stderr: String,
    /// The end of an interactive test, from a second run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dialogue: String,
    pub explanation: Explanation,
}

/// A small input on which a submission fails.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shrunk {
    /// Its size, in words.
    pub size: String,
    /// Every smaller input was tried, and passed.
    pub is_smallest: bool,
    /// Simpler inputs were still to be tried.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_unfinished: bool,
    /// There is no input validator, so the problem may not allow this input.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_unvalidated: bool,
    pub failure: TestDetail,
}

impl TestDetail {
    pub fn shows(&self, cause: NearMissCause) -> bool {
        self.near_miss.is_some_and(|own| own.cause() == cause)
    }

    /// A stored file may hold a diff that only repeats two short lines.
    pub fn has_useful_diff(&self) -> bool {
        let is_short = |text: &str| !text.contains('\n') && text.len() < 60;
        let is_easy_to_compare = is_short(&self.expected) && is_short(&self.got);
        !self.diff.is_empty() && (self.draws_white_space || !is_easy_to_compare)
    }
}

impl Submission {
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        [&self.source].into_iter().chain(&self.companions)
    }

    /// The tests that are kept in detail, in order.
    pub fn details(&self) -> Vec<&TestDetail> {
        let mut by_name = HashMap::new();
        for detail in self.failures.iter().chain(&self.accepted_tests) {
            by_name.insert(detail.test.as_str(), detail);
        }
        self.tests.iter().filter_map(|test| by_name.get(test.name.as_str()).copied()).collect()
    }

    /// Its tests, by the problem's `groups`. Tests that those do not cover have no group.
    pub fn tests_by_group<'a>(
        &'a self,
        groups: &'a [Group],
    ) -> Vec<(Option<&'a Group>, &'a [TestResult])> {
        let mut rest = &self.tests[..];
        let mut grouped = Vec::new();
        for group in groups {
            let (own, later) = rest.split_at(group.tests.min(rest.len()));
            grouped.push((Some(group), own));
            rest = later;
        }
        grouped.push((None, rest));
        grouped.retain(|(_, tests)| !tests.is_empty());
        grouped
    }

    /// Even one that a failure on an earlier test keeps out of the verdict.
    pub fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::Je || self.tests.iter().any(|test| test.verdict == Verdict::Je)
    }
}
