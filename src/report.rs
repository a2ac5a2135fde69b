//! The results of grading, as plain data. Its JSON form is the results file, and every other
//! report is drawn from it. Fields may be added, with defaults; none may change.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use crate::explanation::Explanation;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub format: u32,
    /// The version of verdikt that judged.
    pub judge: String,
    pub interrupted: bool,
    /// Tests after a submission's first failure were skipped, and earned nothing.
    pub fail_fast: bool,
    pub shard: Option<Shard>,
    /// The mechanisms in force; empty under `--no-sandbox`.
    pub isolation: Option<Vec<String>>,
    /// By language.
    pub compilers: BTreeMap<String, String>,
    pub problems: Vec<ProblemInfo>,
    pub contestants: Vec<Contestant>,
    pub submissions: Vec<Submission>,
    pub ranking: Vec<Standing>,
    pub missing: Vec<Missing>,
    pub ignored: Vec<Ignored>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 1.
    pub index: usize,
    pub count: usize,
    /// A fingerprint of the whole class, the same in every shard of one grading.
    pub class: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemInfo {
    pub name: String,
    pub seed: Option<u64>,
    /// Where the tests came from, in words.
    pub tests: String,
    pub tests_sha256: String,
    pub limits: LimitsInfo,
    pub scoring: String,
    pub max_score: Points,
    pub weight: Points,
    /// Consecutive runs of tests.
    pub groups: Vec<Group>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LimitsInfo {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_mib: u64,
    pub output_mib: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub tests: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contestant {
    /// Unique in a report.
    pub name: String,
    /// What a learning platform calls them.
    pub id: Option<String>,
}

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
    /// The test is no secret.
    pub is_sample: bool,
    pub input: String,
    pub expected: String,
    pub got: String,
    pub diff: String,
    pub stderr: String,
    pub explanation: Explanation,
}

/// A small input on which a submission fails.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shrunk {
    /// Its size, in words.
    pub size: String,
    /// Every smaller input was tried, and passed.
    pub is_smallest: bool,
    pub failure: Failure,
}

/// A contestant with a submission that has no score has neither rank nor total.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub rank: Option<usize>,
    pub contestant: String,
    pub total: Option<Points>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Missing {
    pub contestant: String,
    pub problem: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ignored {
    pub path: String,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contestant: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Rte,
    Ce,
    #[default]
    Skip,
    Je,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skip)
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Wa => "wrong answer",
            Self::Tle => "time limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Ole => "output limit exceeded",
            Self::Rte => "run-time error",
            Self::Ce => "compile error",
            Self::Skip => "not run",
            Self::Je => "judge error",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_uppercase())
    }
}

/// A score. Whole numbers are written without a fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize)]
pub struct Points(pub f64);

impl Points {
    /// Rounded to millionths, so that equal sums tie whatever their order.
    pub fn new(value: f64) -> Self {
        Self((value * 1e6).round() / 1e6 + 0.0)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 {
            serializer.serialize_i64(whole)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&((self.0 * 1e3).round() / 1e3).to_string())
    }
}

impl Submission {
    /// Even one that a failure on an earlier test keeps out of the verdict.
    pub fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::Je || self.tests.iter().any(|test| test.verdict == Verdict::Je)
    }
}

impl Shrunk {
    pub fn title(&self) -> String {
        match self.is_smallest {
            true => format!("The smallest failing input there is ({})", self.size),
            false => format!("A failing input that could not be shrunk further ({})", self.size),
        }
    }
}

/// A report's submissions, for looking up.
pub struct ByContestant<'a>(HashMap<&'a str, Vec<&'a Submission>>);

impl<'a> ByContestant<'a> {
    pub fn all(&self, contestant: &str) -> &[&'a Submission] {
        self.0.get(contestant).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, contestant: &str, problem: &str) -> Option<&'a Submission> {
        self.all(contestant).iter().copied().find(|it| it.problem == problem)
    }
}

impl Report {
    pub fn problem(&self, name: &str) -> Option<&ProblemInfo> {
        self.problems.iter().find(|problem| problem.name == name)
    }

    /// Each problem's name, weight and highest score, even in a file that does not describe them.
    pub fn columns(&self) -> Vec<(&str, f64, Points)> {
        let mut columns: Vec<(&str, f64, Points)> =
            self.problems.iter().map(|it| (it.name.as_str(), it.weight.0, it.max_score)).collect();
        for submission in &self.submissions {
            if columns.iter().all(|(name, ..)| *name != submission.problem) {
                columns.push((&submission.problem, 1.0, submission.max_score));
            }
        }
        columns
    }

    pub fn max_total(&self) -> Points {
        Points::new(self.columns().iter().map(|(_, weight, most)| weight * most.0).sum())
    }

    pub fn by_contestant(&self) -> ByContestant<'_> {
        let mut map: HashMap<&str, Vec<&Submission>> = HashMap::new();
        for submission in &self.submissions {
            map.entry(&submission.contestant).or_default().push(submission);
        }
        ByContestant(map)
    }

    /// The submission's tests, by group.
    pub fn grouped<'a>(&'a self, submission: &'a Submission) -> Vec<(&'a str, &'a [TestResult])> {
        let mut rest = &submission.tests[..];
        let mut grouped = Vec::new();
        for group in self.problem(&submission.problem).iter().flat_map(|problem| &problem.groups) {
            let (own, later) = rest.split_at(group.tests.min(rest.len()));
            grouped.push((group.name.as_str(), own));
            rest = later;
        }
        grouped.push(("tests", rest));
        grouped.retain(|(_, tests)| !tests.is_empty());
        grouped
    }

    /// Removes the secret tests' data, and all that could give it away: the seed, a program's
    /// output, and a checker's words.
    pub fn hide_tests(&mut self) {
        for problem in &mut self.problems {
            (problem.seed, problem.tests) = (None, "a hidden set".to_owned());
        }
        for submission in self.submissions.iter_mut().filter(|it| !it.tests.is_empty()) {
            submission.failures.retain(|failure| failure.is_sample);
            // The smallest failing input is the same whatever the tests were.
            submission.shrunk.take_if(|shrunk| !shrunk.is_smallest);
            for test in submission.tests.iter_mut().filter(|test| {
                !matches!(test.verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole | Verdict::Rte)
            }) {
                test.message.clear();
            }
            if let Some(test) = submission.tests.iter().find(|test| test.verdict.is_failure()) {
                submission.message = format!(
                    "test {}: {} (the test's data is hidden)",
                    test.name,
                    test.verdict.meaning()
                );
            }
        }
    }

    pub fn is_unconfined(&self) -> bool {
        self.isolation.as_ref().is_some_and(Vec::is_empty)
    }

    /// Submissions of different contestants with the same source.
    pub fn identical_sources(&self) -> Vec<Vec<&Submission>> {
        let mut sets: BTreeMap<(&str, &str), Vec<&Submission>> = BTreeMap::new();
        for submission in self.submissions.iter().filter(|it| !it.source_sha256.is_empty()) {
            sets.entry((&submission.problem, &submission.source_sha256))
                .or_default()
                .push(submission);
        }
        sets.into_values().filter(|set| set.len() > 1).collect()
    }

    /// Works out `ranking`. Ties share a rank.
    pub fn rank(&mut self) {
        let mut totals: BTreeMap<&str, Option<f64>> = BTreeMap::new();
        totals.extend(self.contestants.iter().map(|it| (it.name.as_str(), Some(0.0))));
        totals.extend(self.missing.iter().map(|it| (it.contestant.as_str(), Some(0.0))));
        for submission in &self.submissions {
            let weight = self.problem(&submission.problem).map_or(1.0, |it| it.weight.0);
            let total = totals.entry(&submission.contestant).or_insert(Some(0.0));
            *total = total.zip(submission.score).map(|(total, score)| total + weight * score.0);
        }
        let standing = |(name, total): (&str, Option<f64>)| Standing {
            rank: None,
            contestant: name.to_owned(),
            total: total.map(Points::new),
        };
        let mut ranking: Vec<Standing> = totals.into_iter().map(standing).collect();
        let key = |standing: &Standing| standing.total.map_or(f64::NEG_INFINITY, |total| total.0);
        ranking.sort_by(|a, b| key(b).total_cmp(&key(a)));
        for place in 0..ranking.len() {
            let tie = ranking[..place].last().filter(|above| above.total == ranking[place].total);
            ranking[place].rank =
                ranking[place].total.and(tie.map_or(Some(place + 1), |above| above.rank));
        }
        self.ranking = ranking;
    }
}
