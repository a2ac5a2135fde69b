//! The facts of a grading, as plain data. The results file holds them, and the gradesheet is made
//! from them. Fields may be added, with defaults; none may change.
//!
//! A field that is marked `skip_serializing` is written by `render::results_file`, which adds
//! what follows from it.

mod contestant;
mod load;
mod merge;
mod problem;
mod stress;
mod submission;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use contestant::{Contestant, Decision, LateRule, Lateness, NotFound, Platform};
pub use load::load;
pub use merge::merge;
pub use problem::{Group, LimitsInfo, PUBLIC_SEED, ProblemInfo};
pub use stress::{Counterexample, Dispute, Search};
pub use submission::{
    AttemptOrder, Diagnosis, FromNotebook, Shrunk, SourceText, Submission, TestDetail, TestResult,
    UnjudgedAttempt,
};

use crate::notice::Notice;
pub use crate::points::Points;
use crate::settings::Record;
pub use crate::verdict::{
    Attempt, ErrorExit, NearMiss, NearMissCause, NearMissKind, Remedy, Verdict,
};

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub format: u32,
    /// The version of verdikt that judged.
    pub judge: String,
    #[serde(skip_serializing_if = "is_default")]
    pub title: Option<String>,
    pub interrupted: bool,
    /// Tests after a submission's first failure were skipped, and earned nothing.
    pub fail_fast: bool,
    /// Tests that could no longer change a score were skipped.
    #[serde(skip_serializing_if = "is_default")]
    pub skips_settled: bool,
    /// The rest of a group was skipped after this many time-outs in a row.
    #[serde(skip_serializing_if = "is_default")]
    pub max_timeouts: Option<usize>,
    /// Only these tests were run, so the scores are not grades.
    #[serde(skip_serializing_if = "is_default")]
    pub only_tests: Vec<String>,
    /// Those that hold for the whole class.
    #[serde(skip_serializing_if = "is_default")]
    pub settings: Record,
    /// The course file's settings for judging as they were typed, if there was such a file.
    #[serde(skip_serializing_if = "is_default")]
    pub course_settings: Option<BTreeMap<String, String>>,
    /// What the course file says. Later reports follow it.
    #[serde(skip_serializing_if = "is_default")]
    pub hide_tests: Option<bool>,
    /// `--hide-tests` was given. That outranks any course file, in later reports too.
    #[serde(skip_serializing_if = "is_default")]
    pub tests_were_hidden: bool,
    pub shard: Option<Shard>,
    /// The sandbox's mechanisms; empty under `--no-sandbox`.
    pub isolation: Option<Vec<String>>,
    /// The version of each language's compiler.
    pub compilers: BTreeMap<String, String>,
    #[serde(skip_serializing)]
    pub problems: Vec<ProblemInfo>,
    pub contestants: Vec<Contestant>,
    #[serde(skip_serializing)]
    pub submissions: Vec<Submission>,
    #[serde(skip_serializing_if = "is_default")]
    pub decisions: Vec<Decision>,
    #[serde(skip_serializing_if = "is_default")]
    pub late_rule: Option<LateRule>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub searches: Vec<Search>,
    #[serde(skip_serializing)]
    pub missing: Vec<Missing>,
    pub ignored: Vec<Ignored>,
    /// Those that do not follow from the other fields. The gradesheet adds the rest.
    #[serde(skip_serializing)]
    pub notices: Vec<Notice>,
    /// How many results of tests came from the cache. A regrade must not change the file.
    #[serde(skip)]
    pub cached_tests: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 1.
    pub index: usize,
    pub count: usize,
    /// A fingerprint of the whole class, the same in every shard of one grading.
    pub class: String,
}

/// A contestant has no submission for a problem.
#[derive(Clone, Debug, Deserialize)]
pub struct Missing {
    pub contestant: String,
    pub problem: String,
    /// Files that were not judged, but could be for this problem.
    #[serde(default)]
    pub unjudged: Vec<Ignored>,
}

/// A file that was not judged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ignored {
    pub path: String,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contestant: Option<String>,
    /// It could be judged, if it were pinned for a problem.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_program: bool,
    /// Only of a file that could be somebody's work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sha256: String,
}

impl Ignored {
    pub const EARLIER_ATTEMPT: &str = "of an earlier attempt, and only the latest counts";
}

impl Report {
    pub fn problem(&self, name: &str) -> Option<&ProblemInfo> {
        self.problems.iter().find(|problem| problem.name == name)
    }

    /// In the order of reports. A file may hold submissions for a problem that it does not describe.
    pub fn problem_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.problems.iter().map(|problem| &*problem.name).collect();
        for submission in &self.submissions {
            if !names.contains(&submission.problem.as_str()) {
                names.push(&submission.problem);
            }
        }
        names
    }

    pub fn is_unconfined(&self) -> bool {
        self.isolation.as_ref().is_some_and(Vec::is_empty)
    }
}

/// A field is left out while it says nothing.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
