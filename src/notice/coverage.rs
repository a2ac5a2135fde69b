//! What `verify --stress` finds that the tests do not cover.

use super::wording::{Wording, warning};
use crate::text::count;

#[derive(Clone, Debug)]
pub enum Coverage {
    UnreachedBounds { bounds: usize },
    LackingKinds { kinds: usize },
    UncheckedDisagreement { solutions: Vec<String> },
}

impl Coverage {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::UnreachedBounds { bounds } => warning(
                "unreached_bounds",
                format!(
                    "the validator lets {} go further than any test does, as listed above; add \
                     tests, or make the validator stricter",
                    count(*bounds, "value")
                ),
            ),
            Self::LackingKinds { kinds } => warning(
                "lacking_kinds",
                format!(
                    "the tests lack {} of input, as listed above; add any that the problem allows",
                    count(*kinds, "kind")
                ),
            ),
            Self::UncheckedDisagreement { solutions } => warning(
                "unchecked_disagreement",
                format!(
                    "the reference disagrees with {} on the input above; with no input validator, \
                     that does not count as a difference",
                    solutions.join(", ")
                ),
            ),
        }
    }
}
