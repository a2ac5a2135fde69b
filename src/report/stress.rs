//! What `grade --stress` found. None of it changes a verdict or a score.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{TestDetail, Verdict, is_default};

/// An input that is not among the tests, and on which an accepted submission fails.
///
/// The submissions of a problem share as few inputs as possible.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Counterexample {
    /// The whole text, as `expected` and `got` are.
    pub input: Arc<str>,
    pub expected: Arc<str>,
    /// Only in the results file. A large input and its answer are left out, because the submission at
    /// this place has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<usize>,
    pub got: String,
    pub verdict: Verdict,
    /// A spec or an input validator has accepted the input.
    pub validated: bool,
    /// The rules of the draft that it breaks. If there are any, it is a question and no finding.
    pub breaks: Vec<String>,
    /// How it differs from all the tests, as in "no test has two equal numbers". May be empty.
    pub what_is_new: Vec<String>,
    /// The same failure, as it is shown.
    pub failure: TestDetail,
}

/// The search on one problem. Each shard has its own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    pub problem: String,
    pub seed: u64,
    /// How many accepted submissions were tried.
    pub programs: usize,
    /// How many different inputs they were tried on.
    pub inputs: usize,
    /// How many more were made but not used: invalid, too large, or without a clear answer.
    pub unusable: usize,
    pub runs: usize,
    /// There is no reference, so the answer is what most of the accepted programs print.
    pub by_majority: bool,
    /// A spec or an input validator has accepted every input that is reported.
    pub validated: bool,
    /// More time would have found nothing more.
    #[serde(skip_serializing_if = "is_default")]
    pub is_exhausted: bool,
    /// Each with the reason why it cannot run here.
    #[serde(skip_serializing_if = "is_default")]
    pub skipped_validators: Vec<String>,
    /// Ctrl-C ended it.
    #[serde(skip_serializing_if = "is_default")]
    pub interrupted: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disputes: Vec<Dispute>,
}

/// An input on which most of the accepted programs agree on another answer than the reference's.
/// Nobody is said to fail on it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Dispute {
    pub input: String,
    /// What the reference prints.
    pub expected: String,
    /// What most of the programs print.
    pub got: String,
    /// How many programs print `got`, and how many were asked.
    pub agreeing: usize,
    pub asked: usize,
    pub what_is_new: Vec<String>,
}
