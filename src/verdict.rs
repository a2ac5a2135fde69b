//! What a run can get, and the ways in which it can nearly be right.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::points::Points;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Rte,
    Ce,
    #[default]
    Skip,
    Je,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skip)
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Wa => "wrong answer",
            Self::Tle => "time limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Ole => "output limit exceeded",
            Self::Rte => "run-time error",
            Self::Ce => "compile error",
            Self::Skip => "not run",
            Self::Je => "judge error",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Ac => "AC",
            Self::Wa => "WA",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Rte => "RTE",
            Self::Ce => "CE",
            Self::Skip => "SKIP",
            Self::Je => "JE",
        })
    }
}

/// A file that was judged, and what it got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub source: String,
    pub verdict: Verdict,
    pub score: Option<Points>,
    /// It is an earlier version of the entry.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_earlier: bool,
}

impl Attempt {
    pub fn new(source: String, verdict: Verdict, score: Option<Points>) -> Self {
        Self { source, verdict, score, is_earlier: false }
    }
}

/// A small mistake that cost tests, though the right answer was there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NearMiss {
    pub kind: NearMissKind,
    pub tests: usize,
    /// The program also exits with an error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_exit: Option<ErrorExit>,
    #[serde(default)]
    pub remedy: Remedy,
}

/// Which flags would forgive a near miss. Of several tests, the greatest holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    /// Those that go with its kind.
    #[default]
    Usual,
    /// `--compare numbers` was tried, and rejects the output too.
    OnlyExtract,
    NoFlag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorExit {
    ReadsPastInput,
    Other,
}

impl NearMiss {
    pub fn new(kind: NearMissKind, tests: usize) -> Self {
        Self { kind, tests, error_exit: None, remedy: Remedy::Usual }
    }

    pub fn cause(self) -> NearMissCause {
        NearMissCause { kind: self.kind, error_exit: self.error_exit }
    }
}

/// What near misses must share to be told as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NearMissCause {
    pub kind: NearMissKind,
    pub error_exit: Option<ErrorExit>,
}

impl NearMissCause {
    pub fn meaning(self) -> String {
        let exit = match self.error_exit {
            Some(ErrorExit::ReadsPastInput) => "; it fails when it reads past the end of the input",
            Some(ErrorExit::Other) if self.kind != NearMissKind::ExitCode => {
                "; it also exits with a code other than 0"
            }
            _ => "",
        };
        format!("{}{exit}", self.kind.meaning())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NearMissKind {
    ExtraText,
    LetterCase,
    ExitCode,
    WrittenToFile,
    PrintedInsteadOfWritten,
    Precision,
    OnStandardError,
    WhiteSpace,
    OtherWording,
    Punctuation,
}

impl NearMissKind {
    /// Whether it rests on a reading of the output, and not on the checker.
    pub fn is_a_guess(self) -> bool {
        matches!(self, Self::ExtraText | Self::Precision | Self::OtherWording | Self::Punctuation)
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::ExtraText => "the right answer, with a prompt or other extra text around it",
            Self::LetterCase => "the right answer in the wrong letter case",
            Self::WhiteSpace => "the right answer, but with other white space",
            Self::OtherWording => "the right numbers, but other words around them",
            Self::Punctuation => "the right answer, but with other punctuation",
            Self::ExitCode => "the right output, but an exit code other than 0",
            Self::WrittenToFile => "the right answer, but written to a file that is not read",
            Self::PrintedInsteadOfWritten => {
                "the right answer, but printed instead of written to the output file"
            }
            Self::OnStandardError => "the right answer, but on standard error",
            Self::Precision => {
                "numbers that are nearly right, in another precision or float format"
            }
        }
    }
}
