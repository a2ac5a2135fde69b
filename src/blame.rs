//! Whose fault an error is. It is said where the error arises, and all else follows from it.
//!
//! | blame | exit code | in a report | cached |
//! | --- | --- | --- | --- |
//! | [`Blame::User`] | 2 | JE | never |
//! | [`Blame::Contestant`] | 2 | CE | yes |
//! | [`Blame::Judge`] | 3 | JE | never |

use std::error::Error;
use std::sync::Arc;
use std::{fmt, io};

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

/// An error with its blame. It has the same message and causes as the error that it holds.
/// It can be cloned, so that workers can share one.
#[derive(Clone, Debug)]
pub struct Blamed {
    blame: Blame,
    error: Arc<anyhow::Error>,
}

/// The machine has run out of something, or is broken, whichever file was being used.
const MACHINE_ERRORS: &[i32] =
    &[libc::ENOSPC, libc::EDQUOT, libc::EFBIG, libc::ENOMEM, libc::EMFILE, libc::ENFILE, libc::EIO];

impl Blame {
    pub fn of(error: &anyhow::Error) -> Self {
        Self::stated_in(error).unwrap_or(Self::User)
    }

    fn stated_in(error: &anyhow::Error) -> Option<Self> {
        for cause in error.chain() {
            if let Some(blamed) = cause.downcast_ref::<Blamed>() {
                return Some(blamed.blame);
            }
            if cause.downcast_ref().is_some_and(is_machine_error) {
                return Some(Self::Judge);
            }
        }
        None
    }

    pub fn error(self, message: impl Into<String>) -> anyhow::Error {
        self.tag(anyhow::Error::msg(message.into()))
    }

    fn tag(self, error: anyhow::Error) -> anyhow::Error {
        Blamed { blame: self, error: Arc::new(error) }.into()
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
        Self { blame: Blame::of(&error), error: Arc::new(error) }
    }
}

impl fmt::Display for Blamed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(out)
    }
}

impl Error for Blamed {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.error.source()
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
            None => blame.tag(error),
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
        assert_eq!(Blame::of(&error), Blame::User);
        assert_eq!(format!("{error:#}"), "while: bad");
    }

    #[test]
    fn the_causes_survive_blame_and_sharing() {
        let failure = || "x".parse::<u8>().context("bad limit").context("cannot load");
        let tagged = failure().blame(Blame::Judge).unwrap_err();
        let copy = shared(&failure().map_err(Blamed::from)).unwrap_err();

        for error in [tagged, copy] {
            let causes: Vec<String> = error.chain().map(ToString::to_string).collect();
            assert_eq!(causes, ["cannot load", "bad limit", "invalid digit found in string"]);
            assert!(error.root_cause().is::<std::num::ParseIntError>());
        }
    }

    #[test]
    fn a_full_disk_is_never_the_users_fault() {
        let full = fs_err::write("/dev/full", "x").context("unpacking").blame(Blame::User);
        assert_eq!(Blame::of(&full.unwrap_err()), Blame::Judge);
    }
}
