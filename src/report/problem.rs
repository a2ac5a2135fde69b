//! What a report holds of a problem.

use serde::{Deserialize, Serialize};

use super::{Points, is_default};
use crate::settings::Record;

/// The seed of the tests that come with verdikt.
pub const PUBLIC_SEED: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// The user gave the weight or the points. If not, the weight is 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_stated_worth: bool,
    /// What a full score is worth in the total. The weight follows from it, but is rounded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub points: Option<Points>,
    /// Consecutive runs of tests.
    pub groups: Vec<Group>,
    /// The unusual settings, in words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Vec<String>,
    /// All that it was judged with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: Record,
    #[serde(default, skip_serializing_if = "is_default")]
    pub checker_sha256: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// None of its tests is secret. Without this mark, only its samples may be shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_public: bool,
}

impl Group {
    pub fn name_of(group: Option<&Self>) -> &str {
        group.map_or("tests", |group| &group.name)
    }
}

impl ProblemInfo {
    pub fn has_secret_tests(&self) -> bool {
        self.groups.is_empty() || self.groups.iter().any(|group| !group.is_public)
    }

    pub fn has_secret_seed(&self) -> bool {
        self.seed.is_some_and(|seed| seed != PUBLIC_SEED)
    }

    pub fn test_count(&self) -> usize {
        self.groups.iter().fold(0, |sum, group| sum.saturating_add(group.tests))
    }
}
