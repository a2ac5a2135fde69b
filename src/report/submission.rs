//! What a report holds of one submission.

use serde::{Deserialize, Serialize};

use super::{Ignored, Points, Verdict, is_default};
use crate::explanation::Explanation;
use crate::text;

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
    #[serde(default)]
    pub notes: Vec<String>,
    /// The other files that were compiled with `source`.
    #[serde(default)]
    pub companions: Vec<String>,
    pub tests: Vec<TestResult>,
    /// The first few failures in detail.
    #[serde(default)]
    pub failures: Vec<Failure>,
    #[serde(default)]
    pub shrunk: Option<Shrunk>,
    /// In the same detail, those that were asked for by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted_tests: Vec<Failure>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub near_misses: Vec<NearMiss>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub diagnosis: Option<Diagnosis>,
    /// A file of tests that it names in its source, though the problem uses the standard streams.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opened_file: Option<String>,
    /// Other files that could have been the entry.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rivals: Vec<Rival>,
    /// Files that could not be judged, and may well be the entry. The score is then no grade.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unjudged: Vec<Ignored>,
    /// Less likely ones, beside an entry that earns something. The score stands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub also_unjudged: Vec<Ignored>,
    /// As the course file names it, if that is how it was chosen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned_as: Option<String>,
    /// The text that was judged, cut short if it is very long.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sources: Vec<SourceText>,
    /// The same for sources that differ only in names, comments and layout. Empty if the
    /// program is too short to tell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub structure_sha256: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rival {
    pub source: String,
    pub verdict: Verdict,
    pub score: Option<Points>,
}

/// A slip that cost tests, though the answer was there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NearMiss {
    pub kind: Slip,
    pub tests: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    ExtraText,
    LetterCase,
    ExitCode,
    WrittenToFile,
    PrintedInsteadOfWritten,
    Precision,
    OnStandardError,
}

/// Where a failure arose, as a run with more checks shows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnosis {
    pub test: String,
    /// Empty if the checks found nothing.
    pub kind: String,
    /// It may quote the test's data.
    pub detail: String,
    pub file: String,
    pub line: Option<usize>,
    pub source_line: String,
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

/// Excerpts, safe to print.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub test: String,
    pub verdict: Verdict,
    pub message: String,
    /// `message` is not for contestants.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_for_judges: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub team_message: String,
    /// The test is no secret.
    pub is_sample: bool,
    pub input: String,
    pub expected: String,
    pub got: String,
    pub diff: String,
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
    /// There is no input validator, so it is as a generator or a test has it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_unvalidated: bool,
    pub failure: Failure,
}

impl Failure {
    /// A stored file may hold a diff that only repeats two short lines.
    pub fn has_telling_diff(&self) -> bool {
        let is_short = |text: &String| !text.contains('\n') && text.len() < 60;
        !self.diff.is_empty() && ![&self.expected, &self.got].into_iter().all(is_short)
    }
}

impl Submission {
    /// The tests that are kept in detail, in order.
    pub fn details(&self) -> impl Iterator<Item = &Failure> {
        let all = self.failures.iter().chain(&self.accepted_tests);
        let by_name: std::collections::HashMap<&str, &Failure> =
            all.map(|it| (it.test.as_str(), it)).collect();
        self.tests.iter().filter_map(move |test| by_name.get(test.name.as_str()).copied())
    }

    /// Those that would have earned something else.
    pub fn differing_rivals(&self) -> impl Iterator<Item = &Rival> {
        self.rivals
            .iter()
            .filter(|rival| rival.score != self.score && rival.verdict != Verdict::Skip)
    }

    pub fn rivals_warning(&self) -> Option<String> {
        let shown = |verdict: Verdict, score: Option<Points>| {
            score.map_or(verdict.to_string(), |it| format!("{verdict}, {it}/{}", self.max_score))
        };
        let others: Vec<String> = self
            .differing_rivals()
            .map(|it| format!("{} would get {}", it.source, shown(it.verdict, it.score)))
            .collect();
        (!others.is_empty()).then(|| {
            format!(
                "{} counts for {} ({}), but {}",
                self.source,
                self.contestant,
                shown(self.verdict, self.score),
                others.join(", and ")
            )
        })
    }

    pub fn unjudged_warning(&self) -> Option<String> {
        let Ignored { path, reason, .. } = self.unjudged.first().or(self.also_unjudged.first())?;
        Some(format!(
            "{} gets {}, but {}'s {} may be {path}, which was not judged ({reason})",
            self.source, self.verdict, self.contestant, self.problem
        ))
    }

    /// Even one that a failure on an earlier test keeps out of the verdict.
    pub fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::Je || self.tests.iter().any(|test| test.verdict == Verdict::Je)
    }
}

impl Shrunk {
    pub fn title(&self) -> String {
        let title = match (self.is_smallest, self.is_unfinished) {
            (true, _) => "The smallest failing input there is",
            _ if self.is_unvalidated => {
                "A failing input, which only an input validator would allow to shrink"
            }
            (false, true) => "A failing input, shrunk as far as time allowed",
            (false, false) => "A failing input that could not be shrunk further",
        };
        format!("{title} ({})", self.size)
    }
}

impl Slip {
    /// Whether it rests on a reading of the output, and not on the checker.
    pub fn is_a_guess(self) -> bool {
        matches!(self, Self::ExtraText | Self::Precision)
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::ExtraText => "the right answer, with a prompt or other extra text around it",
            Self::LetterCase => "the right answer in the wrong letter case",
            Self::ExitCode => "the right output, but an exit code other than 0",
            Self::WrittenToFile => "the right answer, but written to a file that is not read",
            Self::PrintedInsteadOfWritten => {
                "the right answer, but printed instead of written to the output file"
            }
            Self::OnStandardError => "the right answer, but on standard error",
            Self::Precision => {
                "numbers that are nearly right, in another precision or float format"
            }
        }
    }
}

impl NearMiss {
    pub fn describe(self) -> String {
        format!("near miss on {}: {}", text::count(self.tests, "test"), self.kind.meaning())
    }
}

impl Diagnosis {
    pub fn summary(&self) -> String {
        let place = self.line.map(|line| format!(" at {}:{line}", self.file)).unwrap_or_default();
        match self.kind.as_str() {
            "" => "the checks found no error".to_owned(),
            kind => format!("{kind}{place}"),
        }
    }
}
