//! The problems that are graded.

use std::path::PathBuf;

use super::Request;
use crate::course::{Course, Worth};
use crate::notice::Notice;
use crate::problem::Problem;
use crate::roster::Rules;
use crate::settings::Options;

#[derive(Default)]
pub struct Selection {
    pub selected: Vec<Selected>,
    /// Built-in problems for which `--tests` holds nothing.
    pub without_tests: Vec<&'static str>,
    pub notices: Vec<Notice>,
    /// Folders of tests for the built-in problems, and that of `--more-tests`.
    pub(super) test_folders: Vec<PathBuf>,
}

pub struct Selected {
    pub problem: Problem,
    pub worth: Worth,
    /// What it was loaded with.
    pub(super) options: Options,
}

impl Selection {
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.selected.iter().map(|selected| &selected.problem)
    }

    pub fn names(&self) -> Vec<&str> {
        self.problems().map(|problem| problem.name.as_str()).collect()
    }

    pub fn rules(&self) -> Vec<Rules> {
        let settings = self.problems().map(|problem| &problem.settings);
        settings.map(|own| Rules { attempts: own.attempts, ignore: own.ignore.clone() }).collect()
    }

    /// The course file's problems that are not graded.
    pub fn left_out<'a>(&self, request: &'a Request) -> Vec<&'a str> {
        let graded = self.names();
        let listed = request.course.iter().flat_map(Course::problem_names);
        listed.filter(|name| !graded.contains(name)).collect()
    }

    /// Where tests and answers lie.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        let of_problems = self.problems().flat_map(|problem| &problem.private);
        of_problems.chain(&self.test_folders).cloned().collect()
    }

    pub fn most_memory(&self) -> u64 {
        self.problems().map(|problem| problem.limits().memory).max().unwrap_or(0)
    }
}
