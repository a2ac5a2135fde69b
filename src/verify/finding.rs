//! What a check returns.

use crate::notice::{Difference, Notice, Skipped};

pub enum Finding {
    Difference(Difference),
    Notice(Notice),
    Skipped(Skipped),
    /// So many of the package's tests of its own validators were run.
    Trials(usize),
    /// A program that the check needs has failed. The other checks go on.
    Broken {
        error: String,
    },
    /// No test of this submission had run when Ctrl-C came.
    NotReached {
        submission: String,
    },
}

impl From<Difference> for Finding {
    fn from(difference: Difference) -> Self {
        Self::Difference(difference)
    }
}

impl From<Skipped> for Finding {
    fn from(skipped: Skipped) -> Self {
        Self::Skipped(skipped)
    }
}
