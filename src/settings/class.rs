//! The settings that hold for a whole grading, and not for one problem.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Record, Stress, StressLimits, UserFile};

/// One layer: the flags, or the top of the course file.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ClassOptions {
    pub tests: Option<PathBuf>,
    pub more_tests: Option<PathBuf>,
    pub layout: Option<Layout>,
    pub language: Option<Vec<String>>,
    pub languages: Option<PathBuf>,
    pub fail_fast: Option<FailFast>,
    pub max_timeouts: Option<NonZeroUsize>,
    pub shrink: Option<bool>,
    pub debug: Option<bool>,
    pub stress: Option<Stress>,
}

#[derive(Clone, Default, Serialize)]
pub struct ClassSettings {
    /// A folder of tests for the built-in problems.
    #[serde(serialize_with = "write_path")]
    pub tests: Option<PathBuf>,
    /// A folder with a folder of further tests for some of the problems.
    pub more_tests: Option<UserFile>,
    /// None if it is to be told from the names.
    pub layout: Option<Layout>,
    /// The languages that win where several share an extension.
    pub language: Vec<String>,
    /// Changes to the language table.
    pub languages: Option<UserFile>,
    pub fail_fast: Option<FailFast>,
    pub max_timeouts: Option<NonZeroUsize>,
    pub shrink: bool,
    pub debug: bool,
    /// None if there is to be no search for inputs that fail accepted submissions.
    pub stress: Option<StressLimits>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// One contestant's work
    Contestant,
    /// A folder or archive for each contestant
    Class,
    /// A file for each contestant
    Flat,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailFast {
    /// Every test after the first failure
    All,
    /// Only tests that can no longer change the score
    Score,
}

impl ClassOptions {
    /// These options, and those of `weaker` where these say nothing.
    pub fn over(self, weaker: Self) -> Self {
        Self {
            tests: self.tests.or(weaker.tests),
            more_tests: self.more_tests.or(weaker.more_tests),
            layout: self.layout.or(weaker.layout),
            language: self.language.or(weaker.language),
            languages: self.languages.or(weaker.languages),
            fail_fast: self.fail_fast.or(weaker.fail_fast),
            max_timeouts: self.max_timeouts.or(weaker.max_timeouts),
            shrink: self.shrink.or(weaker.shrink),
            debug: self.debug.or(weaker.debug),
            stress: self.stress.or(weaker.stress),
        }
    }

    /// The paths in a course file start at its folder.
    pub fn relative_to(self, folder: &Path) -> Self {
        Self {
            tests: self.tests.map(|path| folder.join(path)),
            more_tests: self.more_tests.map(|path| folder.join(path)),
            languages: self.languages.map(|path| folder.join(path)),
            ..self
        }
    }
}

impl ClassSettings {
    pub fn resolve(options: ClassOptions) -> Self {
        // Every field is named, so that a new option cannot be left out.
        let ClassOptions {
            tests,
            more_tests,
            layout,
            language,
            languages,
            fail_fast,
            max_timeouts,
            shrink,
            debug,
            stress,
        } = options;
        Self {
            tests,
            more_tests: more_tests.map(UserFile::at),
            layout,
            language: language.unwrap_or_default(),
            languages: languages.map(UserFile::at),
            fail_fast,
            max_timeouts,
            shrink: shrink.unwrap_or(false),
            debug: debug.unwrap_or(false),
            stress: stress.and_then(Stress::limits),
        }
    }

    pub fn record(&self) -> Record {
        Record::of(self)
    }
}

/// The same folder gives the same text, however it was typed.
fn write_path<S: serde::Serializer>(path: &Option<PathBuf>, to: S) -> Result<S::Ok, S::Error> {
    let real = path.as_ref().map(|path| path.canonicalize().unwrap_or_else(|_| path.clone()));
    real.map(|path| path.display().to_string()).serialize(to)
}
