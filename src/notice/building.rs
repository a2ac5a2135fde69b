//! Where programs are not built or run as the teacher may expect.

use super::wording::{Wording, note, warning};
use crate::program::FlagLimit;

#[derive(Clone, Debug)]
pub enum Building {
    FlagLimit(FlagLimit),
    /// The problem has flags, but not for the language of this submission.
    FlagsNotApplied {
        stated_for: Vec<String>,
        language: String,
    },
    RandomAddresses,
}

impl Building {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::FlagLimit(FlagLimit::Flag { flag, reason }) => {
                warning("limited_flag", format!("`{flag}` does less here than usual: {reason}"))
            }
            Self::FlagLimit(FlagLimit::PrivateFolder { path }) => warning(
                "private_folder_in_flags",
                format!(
                    "the compile flags name `{path}`, which may hold tests or other people's \
                     work, so the compiler sees only the headers and libraries directly in it; \
                     if it needs more, move that to a folder of its own"
                ),
            ),
            Self::FlagsNotApplied { stated_for, language } => warning(
                "flags_not_applied",
                format!(
                    "the compile flags for {} did not apply, because its language is {language}",
                    stated_for.join(" and ")
                ),
            ),
            Self::RandomAddresses => note(
                "random_addresses",
                "this machine does not let verdikt turn address randomisation off, so a program \
                 that reads memory that it never set may get another grade next time",
            ),
        }
    }
}
