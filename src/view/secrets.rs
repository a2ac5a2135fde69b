//! Which tests a report keeps to itself.

use crate::report::{Group, ProblemInfo};

/// What is hidden with a test: its data, what programs printed on it, the inputs that were made
/// from it, and the seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Secrets {
    Shown,
    /// The tests that a problem calls secret.
    Hidden,
    AllButSamples,
}

impl Secrets {
    /// A sample is shown whatever its group. What the results do not describe may be secret.
    pub(super) fn hides_group(self, group: Option<&Group>) -> bool {
        match self {
            Self::Shown => false,
            Self::Hidden => !group.is_some_and(|group| group.is_public),
            Self::AllButSamples => true,
        }
    }

    pub fn hides_part_of(self, problem: Option<&ProblemInfo>) -> bool {
        match self {
            Self::Shown => false,
            Self::Hidden => problem.is_none_or(|it| it.has_secret_tests() || it.has_secret_seed()),
            Self::AllButSamples => true,
        }
    }
}
