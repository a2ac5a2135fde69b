//! Why a file is not judged. Stored results hold these sentences.

use std::fmt;

use crate::report::Ignored;

#[derive(Clone, PartialEq)]
pub enum Reason {
    /// A file that nobody wrote, such as a build product. The text says what it is.
    Clutter(&'static str),
    Unreadable(String),
    RefusedArchive(String),
    OutsideArchive,
    Link,
    LinkToNowhere,
    TypedText,
    PlatformNote,
    NotPlatformNamed,
    EarlierAttempt,
    /// It matches this pattern of the teacher's.
    Ignored(String),
    /// An archive whose unpacked copy is beside it.
    AlreadyUnpacked,
    OutsideContestantFolders,
    UnknownLanguage,
    UnreadableNotebook,
    WindowsProgram,
    UnusedHeader,
    NotAProgram,
    /// What a compiler or a program printed.
    Output,
    /// A document in a flat folder whose name may be a contestant's, such as `kiwi.pdf`.
    PossibleWork,
    NothingUsable,
    /// Nothing says which problem it is for.
    NoProblem {
        /// True for a source that can run alone; false for a module or an executable.
        could_be_entry: bool,
    },
    OtherProblem(String),
    /// It is `ex02.c`, and only `ex01` is graded.
    OtherExercise,
    /// Another file was chosen, and this is that file's path.
    Rival(String),
}

impl Reason {
    /// Whether there may be files behind it that were not seen. The teacher is always told.
    pub fn hides_files(&self) -> bool {
        matches!(self, Self::Unreadable(_) | Self::RefusedArchive(_) | Self::Link)
    }

    /// Whether a file with this reason could be a solution, whatever its name says.
    pub fn could_be_work(&self) -> bool {
        self.hides_files()
            || matches!(
                self,
                Self::OutsideArchive
                    | Self::LinkToNowhere
                    | Self::TypedText
                    | Self::UnknownLanguage
                    | Self::UnreadableNotebook
                    | Self::NoProblem { could_be_entry: true }
            )
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Clutter(what) => what,
            Self::Unreadable(cause) => return write!(out, "cannot be read: {cause}"),
            Self::RefusedArchive(cause) => return write!(out, "the archive is refused: {cause}"),
            Self::OutsideArchive => "its path leads outside the archive",
            Self::Link => "a symbolic link, which is not followed",
            Self::LinkToNowhere => "a symbolic link that leads to no file of this submission",
            Self::TypedText => "text or a link that was typed into the platform",
            Self::PlatformNote => "the platform's own note",
            Self::NotPlatformNamed => "not named as the platform names a submission",
            Self::EarlierAttempt => Ignored::EARLIER_ATTEMPT,
            Self::Ignored(glob) => return write!(out, "ignored, as it matches {glob}"),
            Self::AlreadyUnpacked => "it is unpacked beside it",
            Self::OutsideContestantFolders => "not in any contestant's folder",
            Self::UnknownLanguage => "its language is not in the language table",
            Self::UnreadableNotebook => "a notebook with no code in a known language",
            Self::WindowsProgram => "a Windows program",
            Self::UnusedHeader => "a header, which is not compiled by itself",
            Self::NotAProgram => "not a program",
            Self::Output => "a log or other output, not a program",
            Self::OtherExercise => "it is named for another exercise",
            Self::PossibleWork => "not a program, but it may be a contestant's work",
            Self::NothingUsable => "there is a hand-in, but no file of it can be used",
            Self::NoProblem { .. } => "its name does not say which problem it is for",
            Self::OtherProblem(name) => {
                return write!(out, "for {name}, which is not being graded");
            }
            Self::Rival(path) => return write!(out, "{path} was chosen over it"),
        })
    }
}
