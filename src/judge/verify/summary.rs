//! What a problem's last line, and its row in a contest, are made from.

use super::Verification;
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
        let warnings = self.notices.iter().filter(|notice| notice.severity() != Severity::Note);
        Summary {
            tests: self.task.tests.len(),
            submissions: self.examples.len(),
            differences: self.fault_count(),
            warnings: warnings.count(),
            skipped: self.skipped.len(),
            unchecked: self.unchecked(),
            is_undecided: self.is_undecided(),
            is_interrupted: self.is_interrupted,
            is_narrowed: !self.scope.is_whole(),
        }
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
