//! All that is known of a problem, so far.

use std::sync::Arc;

use super::finding::Finding;
use super::scope::Scope;
use crate::judge::Task;
use crate::notice::{self, Notice};
use crate::report::{ProblemInfo, Submission};

pub struct Verification {
    /// Shared, so that a check can use it while it adds to the other fields.
    pub task: Arc<Task>,
    pub problem: ProblemInfo,
    pub scope: Scope,
    /// Whether Ctrl-C came before the end.
    pub is_interrupted: bool,
    /// False if that was before the limit was derived.
    pub has_time_limit: bool,
    /// The input validators that ran.
    pub validators: Vec<String>,
    pub findings: Vec<Finding>,
    pub examples: Vec<ExampleResult>,
    /// The slowest run that must be in time: its milliseconds, and the submission's name.
    pub slowest: Option<(f64, String)>,
}

pub struct ExampleResult {
    pub submission: Submission,
    /// Whether its folder, its tag or submissions.yaml states an expected result.
    pub is_expected: bool,
    /// How the result differs from the expected one.
    pub fault: Option<String>,
    /// False if `--test` or Ctrl-C left out tests that its expected result may depend on.
    pub is_whole: bool,
    /// The compiler's first error.
    pub compile_error: Option<String>,
    /// Its result with PyPy, if it was too slow with CPython.
    pub with_pypy: Option<Submission>,
}

/// Is told of results as soon as they are known.
pub trait Watcher: Sync {
    /// Comes once, before any submission's result.
    fn data_checked(&self, verification: &Verification);
    /// In the order of the submissions. `verification` has those before this one.
    fn example_judged(&self, verification: &Verification, example: &ExampleResult);
}

impl Verification {
    pub fn notices(&self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for finding in &self.findings {
            if let Finding::Notice(notice) = finding {
                notices.push(notice.clone());
            }
        }
        notice::remove_repeats(&mut notices);
        notices
    }

    /// How many tests were used to test the validators themselves.
    pub fn trials(&self) -> usize {
        self.findings
            .iter()
            .map(|own| if let Finding::Trials(count) = own { *count } else { 0 })
            .sum()
    }
}
