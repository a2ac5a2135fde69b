//! The settings that choose among a contestant's files.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

/// Which of a contestant's versions of a program counts.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Attempts {
    /// Only the latest is judged
    Latest,
    /// All are judged, and the highest score counts
    Best,
}

/// A pattern for the names of files and folders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Glob(String);

impl Glob {
    /// Whether it has several parts, as `outputs/*.txt` does.
    pub fn has_folders(&self) -> bool {
        self.0.trim_end_matches('/').contains('/')
    }

    pub fn has_wildcard(&self) -> bool {
        self.0.contains(['*', '?', '['])
    }

    /// Whether it matches the file or a folder above it, starting at any depth.
    pub fn matches(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        self.matches_file(path) || folders.any(|folder| self.matches_end_of(folder))
    }

    pub fn matches_file(&self, path: &str) -> bool {
        !self.0.ends_with('/') && !path.ends_with('/') && self.matches_end_of(path)
    }

    fn matches_end_of(&self, path: &str) -> bool {
        let pattern = self.0.trim_start_matches("./").trim_end_matches('/');
        let mut ends = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
        crate::text::glob_matches(pattern, path)
            || ends.any(|end| crate::text::glob_matches(pattern, end))
    }
}

impl FromStr for Glob {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let pattern = text.trim_start_matches("./");
        ensure!(!pattern.is_empty(), "expected a pattern such as *.log");
        // With `!`, it would match nearly every file.
        ensure!(!pattern.starts_with(['!', '/']), "a pattern cannot start with ! or /");
        fast_glob::validate(text).map_err(|error| anyhow!("`{text}` is not a pattern: {error}"))?;
        Ok(Self(crate::text::composed(text)))
    }
}

impl TryFrom<String> for Glob {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
