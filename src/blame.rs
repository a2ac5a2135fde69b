//! Whose fault an error is. It is said where the error arises, and all else follows from it.
//!
//! | blame | exit code | in a report | cached |
//! | --- | --- | --- | --- |
//! | [`Blame::User`] | 2 | JE | never |
//! | [`Blame::Contestant`] | 2 | CE | yes |
//! | [`Blame::Judge`] | 3 | JE | never |

use std::io;

use anyhow::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blame {
    /// The arguments, or a file that they name.
    User,
    /// A program that does not compile.
    Contestant,
    /// The machine, or a program of the jury.
    Judge,
}

/// An error with its blame. It can be cloned, so that workers can share one.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Blamed {
    blame: Blame,
    message: String,
}

/// The machine has run out of something, or is broken, whichever file was being used.
const MACHINE_ERRORS: &[i32] =
    &[libc::ENOSPC, libc::EDQUOT, libc::EFBIG, libc::ENOMEM, libc::EMFILE, libc::ENFILE, libc::EIO];

impl Blame {
    pub fn of(error: &anyhow::Error) -> Self {
        Self::stated_in(error).unwrap_or(Self::User)
    }

    fn stated_in(error: &anyhow::Error) -> Option<Self> {
        error.chain().find_map(|cause| match cause.downcast_ref::<io::Error>() {
            Some(error) => is_machine_error(error).then_some(Self::Judge),
            None => cause.downcast_ref::<Blamed>().map(|blamed| blamed.blame),
        })
    }

    pub fn error(self, message: impl Into<String>) -> anyhow::Error {
        Blamed { blame: self, message: message.into() }.into()
    }
}

/// Wrappers that add a path keep only the kind, so both are looked at.
fn is_machine_error(error: &io::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge)
        || error.raw_os_error().is_some_and(|number| MACHINE_ERRORS.contains(&number))
}

impl From<anyhow::Error> for Blamed {
    fn from(error: anyhow::Error) -> Self {
        Self { blame: Blame::of(&error), message: format!("{error:#}") }
    }
}

pub trait Blaming<T> {
    /// Blames an error that has no blame yet.
    fn blame(self, blame: Blame) -> Result<T>;
}

impl<T, E: Into<anyhow::Error>> Blaming<T> for Result<T, E> {
    fn blame(self, blame: Blame) -> Result<T> {
        self.map_err(Into::into).map_err(|error| match Blame::stated_in(&error) {
            Some(_) => error,
            None => blame.error(format!("{error:#}")),
        })
    }
}

/// The result of work that is done once, for one of those who asked for it.
pub fn shared<T>(result: &Result<T, Blamed>) -> Result<&T> {
    result.as_ref().map_err(|error| error.clone().into())
}

#[cfg(test)]
mod tests {
    use anyhow::Context;

    use super::*;

    #[test]
    fn the_first_blame_survives_context_and_later_blame() {
        let error = Err::<(), _>(Blame::User.error("bad")).context("while").blame(Blame::Judge);
        let error = error.unwrap_err();
        assert_eq!((Blame::of(&error), format!("{error:#}")), (Blame::User, "while: bad".into()));
    }

    #[test]
    fn a_full_disk_is_never_the_users_fault() {
        let full = fs_err::write("/dev/full", "x").context("unpacking").blame(Blame::User);
        assert_eq!(Blame::of(&full.unwrap_err()), Blame::Judge);
    }
}
