//! What lies around a contest's problems, and what several of them have in common.

use super::Notice;
use super::wording::{Detail, Wording, note, warning};
use crate::text::some_of;

#[derive(Clone, Debug)]
pub enum Contest {
    RunsWithPyPy,
    PyPyIsMissing,
    UnreadableLanguages { error: Detail },
    ScriptsNotRun { scripts: Vec<String> },
}

impl Contest {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::RunsWithPyPy => note(
                "runs_with_pypy",
                "Python submissions run with PyPy, as the contest's languages.yaml says; `grade` \
                 does that only with --language pypy",
            ),
            Self::PyPyIsMissing => warning(
                "pypy_is_missing",
                "the contest's languages.yaml names PyPy, which is not installed, so Python \
                 submissions run with CPython",
            ),
            Self::UnreadableLanguages { error } => warning(
                "unreadable_languages",
                "the contest's languages.yaml cannot be read, so Python submissions run with \
                 CPython",
            )
            .with_detail(error),
            Self::ScriptsNotRun { scripts } => warning(
                "scripts_not_run",
                format!(
                    "verdikt does not run {}, so tests that come from there are neither made nor \
                     compared",
                    some_of(scripts, 3)
                ),
            ),
        }
    }
}

/// Notices that read alike become one, which names all their problems.
#[derive(Default)]
pub struct ByProblem(Vec<Shared>);

struct Shared {
    notice: Notice,
    words: String,
    problems: Vec<String>,
}

impl ByProblem {
    pub fn add(&mut self, problem: &str, notices: impl IntoIterator<Item = Notice>) {
        for notice in notices {
            let words = notice.wording().to_string();
            match self.0.iter_mut().find(|shared| shared.words == words) {
                Some(shared) if shared.problems.iter().any(|name| name == problem) => {}
                Some(shared) => shared.problems.push(problem.to_owned()),
                None => self.0.push(Shared { notice, words, problems: vec![problem.to_owned()] }),
            }
        }
    }

    pub fn has(&self, problem: &str, notice: &Notice) -> bool {
        let words = notice.wording().to_string();
        let mut alike = self.0.iter().filter(|shared| shared.words == words);
        alike.any(|shared| shared.problems.iter().any(|name| name == problem))
    }

    /// In the order in which they were first added.
    pub fn merged(&self) -> Vec<Notice> {
        let about_all =
            |shared: &Shared| shared.notice.clone().about_problem(&shared.problems.join(", "));
        self.0.iter().map(about_all).collect()
    }
}
