//! A contestant, and what the teacher has decided about them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Points, is_default};
use crate::text;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contestant {
    /// Unique in a report.
    pub name: String,
    /// What a learning platform calls them.
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub platform: Option<Platform>,
    /// Canvas's number for one of their files. Feedback is attached to that file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attachment: Option<String>,
    /// As the platform marks it. It costs nothing by itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub late: bool,
    /// How late, where the platform says so. It is 0 for work that is known to be on time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delay_seconds: Option<u64>,
}

/// When work came in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Lateness {
    Unknown,
    OnTime,
    /// By so many seconds, if the platform says that.
    Late(Option<u64>),
}

/// What late work costs, for everybody without a penalty of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LateRule {
    pub percent: Points,
    /// For each day that has begun, on top of `percent`.
    pub percent_per_day: Points,
    /// A delay up to this costs nothing.
    pub grace_minutes: u64,
    /// The most that the rule takes off.
    #[serde(skip_serializing_if = "is_default")]
    pub max_percent: Option<Points>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Moodle,
    Blackboard,
    Canvas,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    pub contestant: String,
    /// By problem, in the points of the total.
    #[serde(skip_serializing_if = "is_default")]
    pub scores: BTreeMap<String, Points>,
    /// The problems whose submissions have changed since their scores were set.
    #[serde(skip_serializing_if = "is_default")]
    pub changed: Vec<String>,
    /// By problem, the file that was pinned and judged.
    #[serde(skip_serializing_if = "is_default")]
    pub entries: BTreeMap<String, String>,
    /// By problem, a file that was pinned after the judging. The grade waits for another `grade`.
    #[serde(skip_serializing_if = "is_default")]
    pub pending_entries: BTreeMap<String, String>,
    /// Even 0 replaces the rule for late work.
    #[serde(skip_serializing_if = "is_default")]
    pub penalty_percent: Option<Points>,
    #[serde(skip_serializing_if = "is_default")]
    pub partners: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub comment: String,
}

/// Why a name does not stand for exactly one contestant.
#[derive(Debug)]
pub enum NotFound {
    Nobody { name: String, suggestion: String },
    Several { name: String, namesakes: Vec<String> },
}

impl Contestant {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn lateness(&self) -> Lateness {
        if self.late {
            Lateness::Late(self.delay_seconds)
        } else if self.delay_seconds.is_some() || self.platform == Some(Platform::Canvas) {
            // Only Canvas marks late work in the download.
            Lateness::OnTime
        } else {
            Lateness::Unknown
        }
    }

    /// What is known stays, unless `lateness` is known too.
    pub fn update_lateness(&mut self, lateness: Lateness) {
        (self.late, self.delay_seconds) = match lateness {
            Lateness::Unknown => return,
            Lateness::OnTime => (false, Some(0)),
            Lateness::Late(seconds) => (true, seconds),
        };
    }

    /// Without the platform's id.
    pub fn plain_name(&self) -> &str {
        let Some(id) = &self.id else { return &self.name };
        self.name.strip_suffix(&format!(" ({id})")).unwrap_or(&self.name)
    }

    /// Looks for the full name, then for the id, and then for the name in any letter case.
    pub fn find<'a>(all: &'a [Self], name: &str) -> Result<&'a Self, NotFound> {
        let mut found: Vec<&Self> = all.iter().filter(|one| one.name == name).collect();
        if found.is_empty() {
            found.extend(all.iter().filter(|one| one.id.as_deref() == Some(name)));
        }
        if found.is_empty() {
            found.extend(all.iter().filter(|one| one.is_called(name)));
        }

        match found[..] {
            [only] => Ok(only),
            [] => {
                let suggestion = text::suggestion(name, all.iter().map(Self::plain_name));
                Err(NotFound::Nobody { name: name.to_owned(), suggestion })
            }
            _ => {
                let namesakes = found.iter().map(|one| one.name.clone()).collect();
                Err(NotFound::Several { name: name.to_owned(), namesakes })
            }
        }
    }

    /// By the id, or by the name with or without it, in any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        let folded = |name: &str| text::composed(name).to_lowercase();
        self.id.as_deref() == Some(name)
            || [&self.name, self.plain_name()].map(folded).contains(&folded(name))
    }
}

impl fmt::Display for NotFound {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nobody { name, suggestion } => {
                write!(out, "no contestant is called `{name}`{suggestion}")
            }
            Self::Several { name, namesakes } => {
                write!(out, "`{name}` could be {}: give the id", namesakes.join(" or "))
            }
        }
    }
}

impl std::error::Error for NotFound {}
