//! Everything that the judge tells its user, besides results and errors.
//!
//! A [`Notice`] holds facts. Each area has a file here, with an enum of its kinds, and one
//! function that gives each kind its [`Wording`]. No other code makes or reads those words.
//!
//! To add a kind, add a variant to one of those enums, and an arm to its `wording`.

mod building;
mod class;
mod command;
mod contest;
mod course;
mod coverage;
mod entry;
mod group;
mod jury;
mod package;
mod test_data;
mod upload;
mod verify;
mod wording;

use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use building::Building;
pub use class::Class;
pub use command::Command;
pub use contest::{ByProblem, Contest};
pub use course::CourseFile;
pub use coverage::Coverage;
pub use entry::{Entry, UnjudgedFile};
pub use group::{Group, group};
pub use jury::{Damage, DamagedFile, JuryFlaw};
pub use package::Package;
pub use test_data::TestData;
pub use upload::Upload;
pub use verify::{CheckerResult, Difference, Skipped};
pub use wording::{Audience, Help, Rule, Severity, Wording};

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Stored")]
pub struct Notice {
    pub kind: Kind,
    pub subject: Subject,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Package(Package),
    TestData(TestData),
    Coverage(Coverage),
    JuryFlaw(JuryFlaw),
    Class(Class),
    Building(Building),
    Entry(Entry),
    CourseFile(CourseFile),
    Upload(Upload),
    Command(Command),
    Contest(Contest),
    /// From a results file, which holds a notice's wording and not its facts. So any release can
    /// show it, even one that does not know the kind.
    Stored(Wording),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// Whatever holds the notice: the whole grading, or one submission.
    #[default]
    Whole,
    Problem(String),
    /// Each reading of the course file makes these afresh.
    CourseFile,
    Contestants(Vec<String>),
    /// Problems of the course file that the results lack. Other results may bring them.
    ProblemsLeftOut(Vec<String>),
    Submission {
        contestant: String,
        problem: String,
    },
}

/// A notice in the results file.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    wording: Wording,
    #[serde(default, skip_serializing_if = "Subject::is_whole")]
    about: Subject,
}

impl Notice {
    pub fn about(self, subject: Subject) -> Self {
        Self { subject, ..self }
    }

    pub fn about_problem(self, name: &str) -> Self {
        self.about(Subject::Problem(name.to_owned()))
    }

    pub fn problems_left_out(problems: Vec<String>) -> Self {
        let subject = Subject::ProblemsLeftOut(problems.clone());
        Self::from(Class::ProblemsLeftOut { problems }).about(subject)
    }

    pub fn wording(&self) -> Wording {
        match &self.kind {
            Kind::Package(kind) => kind.wording(),
            Kind::TestData(kind) => kind.wording(),
            Kind::Coverage(kind) => kind.wording(),
            Kind::JuryFlaw(kind) => kind.wording(),
            Kind::Class(kind) => kind.wording(),
            Kind::Building(kind) => kind.wording(),
            Kind::Entry(kind) => kind.wording(),
            Kind::CourseFile(kind) => kind.wording(),
            Kind::Upload(kind) => kind.wording(),
            Kind::Command(kind) => kind.wording(),
            Kind::Contest(kind) => kind.wording(),
            Kind::Stored(wording) => wording.clone(),
        }
    }

    pub fn is_best_attempt(&self) -> bool {
        self.wording().kind == entry::BEST_ATTEMPT
    }

    pub fn severity(&self) -> Severity {
        self.wording().severity
    }

    /// The same notice, with nothing that could give a secret test or the seed away.
    pub fn without_secrets(&self) -> Self {
        Self { kind: Kind::Stored(self.wording().without_secrets()), subject: self.subject.clone() }
    }
}

/// Keeps the first of the notices that would be shown alike.
pub fn remove_repeats(notices: &mut Vec<Notice>) {
    let mut shown = HashSet::new();
    notices.retain(|notice| shown.insert(notice.to_string()));
}

impl Subject {
    fn is_whole(&self) -> bool {
        *self == Self::Whole
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wording = self.wording();
        match &self.subject {
            _ if wording.names_its_subject => {}
            Subject::Whole | Subject::ProblemsLeftOut(_) => {}
            Subject::Problem(name) => write!(out, "{name}: ")?,
            Subject::CourseFile => write!(out, "course file: ")?,
            Subject::Contestants(names) => write!(out, "{}: ", names.join(", "))?,
            Subject::Submission { contestant, problem } => {
                write!(out, "{contestant}'s {problem}: ")?;
            }
        }
        wording.fmt(out)
    }
}

impl Serialize for Notice {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored { wording: self.wording(), about: self.subject.clone() }.serialize(serializer)
    }
}

impl From<Stored> for Notice {
    fn from(stored: Stored) -> Self {
        Self { kind: Kind::Stored(stored.wording), subject: stored.about }
    }
}

/// `Package::NoSecretTests.into()` is a notice with no subject of its own.
macro_rules! notices_from {
    ($($variant:ident($area:ty)),*) => {$(
        impl From<$area> for Notice {
            fn from(kind: $area) -> Self {
                Self { kind: Kind::$variant(kind), subject: Subject::Whole }
            }
        }
    )*};
}

notices_from!(
    Package(Package),
    TestData(TestData),
    Coverage(Coverage),
    JuryFlaw(JuryFlaw),
    Class(Class),
    Building(Building),
    Entry(Entry),
    CourseFile(CourseFile),
    Upload(Upload),
    Command(Command),
    Contest(Contest),
    Stored(Wording)
);

#[cfg(test)]
mod tests {
    use super::*;

    fn ignored_seed() -> Notice {
        let kind = TestData::IgnoresSeed { generator: "g".into(), command: "g 4711".into() };
        Notice::from(kind).about_problem("sum")
    }

    #[test]
    fn a_stored_notice_reads_and_hides_as_before() {
        let notice = ignored_seed();
        let stored: Notice = serde_json::from_value(serde_json::json!(notice)).unwrap();

        assert_eq!(stored.to_string(), notice.to_string());
        assert_eq!(stored.wording().kind, "generator_ignores_seed");
        assert!(stored.to_string().contains("4711"));
        assert_eq!(stored.without_secrets().to_string(), "sum: the generator g ignores its seed");
    }
}
