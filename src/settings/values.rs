//! The types of settings. A flag and a key of the course file have the same bounds.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::sandbox::{Limits, MIB};
use crate::{files, fingerprint};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seconds(pub Duration);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mebibytes(pub u64);

/// A file or folder that the user named. In a record it stands for its content, so a copy in
/// another place is the same setting, and an edited file is not.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct UserFile {
    #[serde(skip)]
    pub path: PathBuf,
    /// None if it cannot be read.
    sha256: Option<String>,
}

/// The convention by which a checker or an interactor is called, and gives its verdict.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// INPUT OUTPUT ANSWER; exit code 0 accepts, 1 or 2 rejects
    Testlib,
    /// INPUT ANSWER OUTPUT; prints a score from 0 to 1
    Cms,
    /// INPUT ANSWER FEEDBACK_DIR < OUTPUT; exit code 42 accepts, 43 rejects
    Icpc,
}

/// What the user may choose in place of a problem's own scoring.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scheme {
    /// A point for each accepted test
    Test,
    /// A group's points only if all of its tests are accepted
    Group,
}

impl Protocol {
    /// As `--checker-protocol` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Cms => "cms",
            Self::Icpc => "icpc",
        }
    }
}

impl FromStr for Seconds {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let seconds = positive(text, Limits::MAX_SECONDS)?;
        Ok(Self(Duration::from_secs_f64(seconds.max(0.001))))
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Whole milliseconds, as in the limits of a report.
        serializer.serialize_f64(self.0.as_millis() as f64 / 1e3)
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read_number(from, str::parse)
    }
}

impl Mebibytes {
    /// The fewest that hold `bytes`.
    pub fn holding(bytes: u64) -> Self {
        Self(bytes.div_ceil(MIB))
    }

    pub fn bytes(self) -> u64 {
        self.0 * MIB
    }
}

impl FromStr for Mebibytes {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(size @ 1..=Limits::MAX_MIB) => Ok(Self(size)),
            _ => anyhow::bail!("expected a whole number from 1 to {}", Limits::MAX_MIB),
        }
    }
}

impl<'de> Deserialize<'de> for Mebibytes {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read_number(from, str::parse)
    }
}

impl UserFile {
    pub(super) fn at(path: PathBuf) -> Self {
        let sha256 = if path.is_dir() {
            files::read_tree(&path).ok().map(|tree| fingerprint::of_value(&tree))
        } else if path.is_file() {
            files::read(&path).ok().map(fingerprint::of)
        } else {
            // A pipe can be read only once.
            None
        };
        Self { path, sha256 }
    }
}

pub fn positive(text: &str, most: f64) -> Result<f64> {
    let number = text.parse::<f64>().ok().filter(|number| *number > 0.0 && *number <= most);
    number.with_context(|| format!("expected a number above 0, and at most {most}"))
}

pub fn tolerance(text: &str) -> Result<f64> {
    positive(text, 1e9)
}

pub fn read_tolerance<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    read_number(from, tolerance).map(Some)
}

/// Reads a number in a file with the parser of its flag.
pub fn read_number<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<T, D::Error> {
    parse(&f64::deserialize(from)?.to_string()).map_err(serde::de::Error::custom)
}
