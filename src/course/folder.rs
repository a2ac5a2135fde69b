//! `problems_in`: a folder whose problems are all graded.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Course, CourseProblem};
use crate::formats;
use crate::settings::Options;

#[derive(Clone)]
pub(super) struct ProblemFolder {
    pub path: PathBuf,
    /// Where the teacher wrote it, for messages.
    place: String,
    /// Each with its name. There are none if the folder is not here, which `report` does not mind.
    problems: Vec<(String, PathBuf)>,
}

impl ProblemFolder {
    pub fn read(path: PathBuf, place: String) -> Self {
        let parts = formats::parts(&path).into_iter();
        let problems = parts.map(|part| (formats::name_of(&part), part)).collect();
        Self { path, place, problems }
    }

    pub fn is_empty(&self) -> bool {
        self.problems.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.problems.iter().map(|(name, _)| name.as_str())
    }

    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        if self.is_empty() {
            return Some(self.path.join(name));
        }
        self.problems.iter().find(|(own, _)| own == name).map(|(_, path)| path.clone())
    }

    /// Its problems in its own order, and then the rest of those that the file has `listed`.
    pub fn with(&self, mut listed: Vec<CourseProblem>, shared: &Options) -> Vec<CourseProblem> {
        let mut problems = Vec::new();
        for (name, path) in &self.problems {
            let is_this_one = |problem: &mut CourseProblem| {
                problem.name.as_ref() == Some(name) || is_same_place(&problem.argument, path)
            };
            let own: Vec<CourseProblem> = listed.extract_if(.., is_this_one).collect();
            if own.is_empty() {
                problems.push(CourseProblem {
                    argument: path.clone(),
                    name: Some(name.clone()),
                    options: shared.clone(),
                    ..CourseProblem::default()
                });
            }
            problems.extend(own);
        }
        problems.extend(listed);
        problems
    }
}

impl Course {
    /// Only a grading needs the folder.
    pub fn check_problem_folder(&self) -> Result<()> {
        let Some(ProblemFolder { path, place, problems }) = &self.problem_folder else {
            return Ok(());
        };
        let shown = path.display();
        std::fs::read_dir(path).with_context(|| format!("{place}: cannot read {shown}"))?;
        ensure!(
            !problems.is_empty(),
            "{place}: {shown} holds no folders of tests; if it is one problem, give it as `path` \
             under [problems.NAME]"
        );
        Ok(())
    }

    /// If `argument` is the folder of `problems_in`, the problems in it.
    pub fn problems_in(&self, argument: &Path) -> Option<Vec<CourseProblem>> {
        let folder = self.problem_folder.as_ref()?;
        if !is_same_place(argument, &folder.path) {
            return None;
        }
        let is_inside = |problem: &&CourseProblem| {
            folder.problems.iter().any(|(_, path)| is_same_place(&problem.argument, path))
        };
        Some(self.problems.iter().filter(is_inside).cloned().collect())
    }
}

fn is_same_place(first: &Path, second: &Path) -> bool {
    matches!((first.canonicalize(), second.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
