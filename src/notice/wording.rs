//! How a kind of notice is told: its words, how much it matters, and who may read it.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::points::Points;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wording {
    /// The same for all notices of one kind. The results file holds it.
    pub kind: Cow<'static, str>,
    pub severity: Severity,
    pub audience: Audience,
    /// It never holds a test's data, the seed, or what a program printed.
    text: String,
    /// What follows the text, unless tests are hidden. It may hold all of those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) names_its_subject: bool,
    /// The file, key or person that it is about, for a list of the notices of its kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
    /// Only notices about the grades have help, and those are worked out for each report.
    #[serde(skip)]
    pub help: Option<Help>,
    #[serde(skip)]
    pub rule: Option<Rule>,
}

/// Text that may quote a test, the seed, or what a program printed. It cannot be displayed, so it
/// can only become the part of a notice that is hidden with the tests.
#[derive(Clone, Debug)]
pub struct Detail(String);

impl<T: Into<String>> From<T> for Detail {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl Detail {
    pub(super) fn between(&self, before: &str, after: &str) -> Self {
        Self(format!("{before}{}{after}", self.0))
    }
}

/// The most urgent comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A grade waits until somebody acts.
    Hold,
    /// A grade or a test may not be what the user wants.
    Warning,
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    Teacher,
    /// The teacher, and the contestant whom it is about.
    Contestant,
}

/// A line of the course file that would settle a notice, for the notice's subject.
#[derive(Clone, Debug, PartialEq)]
pub enum Help {
    /// Judge this file.
    Pin {
        file: String,
    },
    /// Read the work, and give it up to this many points.
    Score {
        worth: Points,
    },
    /// Give these points, as if the near miss had been accepted.
    Forgive {
        points: Points,
    },
    Partners,
    Penalty,
}

/// A key of the course file that would settle all notices of a kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    IgnoreCase,
    IgnoreExitCode,
    CompareNumbers,
    CompareExactly,
    Attempts,
    CompileFlags { language: String },
    Late,
}

pub(super) fn hold(kind: &'static str, text: impl Into<String>) -> Wording {
    Wording::new(kind, Severity::Hold, text.into())
}

pub(super) fn warning(kind: &'static str, text: impl Into<String>) -> Wording {
    Wording::new(kind, Severity::Warning, text.into())
}

pub(super) fn note(kind: &'static str, text: impl Into<String>) -> Wording {
    Wording::new(kind, Severity::Note, text.into())
}

impl Wording {
    fn new(kind: &'static str, severity: Severity, text: String) -> Self {
        Self {
            kind: kind.into(),
            severity,
            audience: Audience::Teacher,
            text,
            detail: None,
            names_its_subject: false,
            name: None,
            help: None,
            rule: None,
        }
    }

    /// Whether all of it is hidden with the tests.
    pub(super) fn is_only_detail(&self) -> bool {
        self.text.is_empty()
    }

    pub(super) fn with_detail(self, detail: &Detail) -> Self {
        Self { detail: Some(detail.0.clone()), ..self }
    }

    pub(super) fn with_help(self, help: impl Into<Option<Help>>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub(super) fn with_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    pub(super) fn with_name(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    pub(super) fn for_contestant(self) -> Self {
        Self { audience: Audience::Contestant, ..self }
    }

    /// The subject is then not written before the text.
    pub(super) fn naming_its_subject(self) -> Self {
        Self { names_its_subject: true, ..self }
    }

    pub(super) fn without_secrets(mut self) -> Self {
        if self.detail.take().is_some() && self.text.is_empty() {
            self.text = "a warning is shown only in the terminal".to_owned();
        }
        self
    }
}

impl fmt::Display for Wording {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.detail {
            None => out.write_str(&self.text),
            Some(detail) if self.text.is_empty() => out.write_str(detail),
            Some(detail) => write!(out, "{}: {detail}", self.text),
        }
    }
}
