//! What a problem's last line, and its row in a contest, are made from.

use super::finding::Finding;
use super::verification::Verification;
use crate::notice::Severity;

pub struct Summary {
    pub tests: usize,
    pub submissions: usize,
    pub differences: usize,
    pub warnings: usize,
    pub skipped: usize,
    pub unchecked: Vec<&'static str>,
    pub is_undecided: bool,
    pub is_interrupted: bool,
    /// Whether `--submission` or `--test` chose a part of the problem.
    pub is_narrowed: bool,
}

/// One problem of a contest.
pub struct ContestRow {
    pub name: String,
    pub state: State,
}

pub enum State {
    Checked(Summary),
    /// It could not be loaded or checked, for this reason.
    Failed(String),
    /// It has nothing that `--submission` and `--test` name.
    LeftOut,
    /// Ctrl-C came before anything was known of it.
    Interrupted,
}

impl Verification {
    pub fn summary(&self) -> Summary {
        let notices = self.notices();
        let mut summary = Summary {
            tests: self.task.tests.len(),
            submissions: self.examples.len(),
            differences: self.examples.iter().filter(|example| example.fault.is_some()).count(),
            warnings: notices.iter().filter(|notice| notice.severity() != Severity::Note).count(),
            skipped: 0,
            unchecked: self.unchecked(),
            is_undecided: self.examples.iter().any(|example| example.submission.has_judge_error()),
            is_interrupted: self.is_interrupted,
            is_narrowed: !self.scope.is_whole(),
        };
        for finding in &self.findings {
            match finding {
                Finding::Difference(_) => summary.differences += 1,
                Finding::Skipped(_) => summary.skipped += 1,
                Finding::Broken { .. } => summary.is_undecided = true,
                _ => {}
            }
        }
        summary
    }

    /// The parts of the problem that could not be checked.
    fn unchecked(&self) -> Vec<&'static str> {
        let mut parts = Vec::new();
        if self.task.problem.has_stale_tests() {
            parts.push("the stored tests are out of date");
        }
        if self.is_interrupted || !self.scope.is_whole() {
            return parts;
        }
        if self.validators.is_empty() {
            parts.push("no input validator ran");
        }
        if !self.examples.iter().any(|example| example.is_expected) {
            parts.push("no submission with an expected result was judged");
        }
        parts
    }
}

impl Summary {
    /// Whether everything was checked, and there is nothing to remark.
    pub fn is_clean(&self) -> bool {
        self.differences + self.warnings + self.skipped == 0
            && self.unchecked.is_empty()
            && !(self.is_undecided || self.is_interrupted || self.is_narrowed)
    }
}
