//! From what the user names to the problems that are graded.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Request;
use crate::course::{Course, CourseProblem, Worth};
use crate::formats::{self, builtin};
use crate::problem::Problem;
use crate::program::Machine;
use crate::roster::Finder;
use crate::{files, text};

/// Subfolders whose names start like this, or with a digit, are groups of one problem.
const GROUP_NAMES: &[&str] = &[
    "sample", "secret", "example", "test", "group", "subtask", "batch", "set", "public", "private",
    "hidden", "small", "medium", "large", "big", "easy", "hard", "data", "case",
];

#[derive(Default)]
pub struct Selection {
    pub problems: Vec<Selected>,
    /// Built-in problems for which `--tests` holds nothing.
    pub without_tests: Vec<&'static str>,
    pub warnings: Vec<String>,
    /// Folders of tests for the built-in problems.
    test_folders: Vec<PathBuf>,
}

pub struct Selected {
    pub problem: Problem,
    pub worth: Worth,
}

impl Selection {
    pub fn load(request: &Request, machine: &Machine) -> Result<Self> {
        let mut selection =
            Self { test_folders: vec![builtin::USUAL_TESTS.into()], ..Self::default() };
        if let Some(folder) = &request.settings.tests {
            std::fs::read_dir(folder)
                .with_context(|| format!("cannot read the tests in {}", folder.display()))?;
            selection.test_folders.push(folder.clone());
        }
        let mut has_built_in = false;
        for (place, own) in request.problems.iter().enumerate() {
            if request.problems[..place]
                .iter()
                .any(|it| (&it.argument, &it.name) == (&own.argument, &own.name))
            {
                continue;
            }
            for argument in selection.problems_in(own, request, machine) {
                let mut problem = formats::load(&argument, &own.options, machine)?;
                if let Ok(puzzle) = builtin::named(&argument.to_string_lossy()) {
                    has_built_in = true;
                    if !selection.use_stored_tests(&mut problem, own, request)? {
                        selection.without_tests.push(puzzle.name());
                        continue;
                    }
                }
                problem.name = own.name.clone().unwrap_or(problem.name);
                // The seed of the stored tests is the package's layer of this setting.
                problem.settings.seed = problem.settings.seed.or(problem.seed);
                selection.problems.push(Selected { problem, worth: own.worth });
            }
        }
        ensure!(
            has_built_in || request.settings.tests.is_none(),
            "--tests is for the built-in problems; a package has its own tests"
        );
        if let Some(folder) =
            request.settings.tests.as_ref().filter(|_| selection.problems.is_empty())
        {
            let expected = folder.join(selection.without_tests.join(" or "));
            bail!(
                "there are no tests in {}: expected .in and .ans files in {}",
                folder.display(),
                expected.display()
            );
        }
        let mut names = selection.names();
        if let Some((name, _)) = request
            .weights
            .iter()
            .find(|(name, _)| !names.iter().any(|it| it.eq_ignore_ascii_case(name)))
        {
            bail!("--weight names {name}, but the problems are {}", names.join(" and "));
        }
        names.sort_unstable();
        ensure!(
            names.windows(2).all(|pair| pair[0] != pair[1]),
            "two of the problems have the same name"
        );
        Ok(selection)
    }

    /// Subfolders of tests may be groups or problems. The names of the submissions tell which.
    fn problems_in(
        &mut self,
        own: &CourseProblem,
        request: &Request,
        machine: &Machine,
    ) -> Vec<PathBuf> {
        let whole = vec![own.argument.clone()];
        let (packages, parts) = (formats::expand(&own.argument), formats::parts(&own.argument));
        let names: Vec<String> = parts.iter().map(|part| files::name(part)).collect();
        let is_group = |name: &String| {
            name.starts_with(char::is_numeric)
                || GROUP_NAMES.iter().any(|it| name.to_lowercase().starts_with(it))
        };
        if own.name.is_some() || packages != whole {
            return if own.name.is_some() { whole } else { packages };
        }
        if request.as_groups
            || parts.len() < 2
            || names.iter().all(is_group)
            || request.paths.is_empty()
        {
            return whole;
        }
        let folder = formats::name_of(&own.argument);
        let graded: Vec<&str> = [&folder].into_iter().chain(&names).map(String::as_str).collect();
        let excluded = Vec::from_iter(own.argument.canonicalize());
        let roster = Finder {
            layout: request.settings.layout,
            excluded: &excluded,
            ..Finder::new(machine, &graded, &[])
        }
        .find(&request.paths);
        let count = |is_part: bool| {
            roster.iter().flat_map(|it| it.submissions()).filter(|it| (it.1 > 0) == is_part).count()
        };
        let (path, listed) = (own.argument.display(), text::some_of(&names, 4));
        if count(true) > count(false) {
            self.warnings.push(format!("{path} is taken for several problems ({listed}), as the submissions are named; --groups takes it for one"));
            return parts;
        }
        self.warnings.push(format!("the folders in {path} ({listed}) are taken for groups of one problem; if they are problems, give each with --problem"));
        whole
    }

    /// Prefers a folder of tests to a built-in problem's own. Says whether it has any tests.
    fn use_stored_tests(
        &mut self,
        problem: &mut Problem,
        own: &CourseProblem,
        request: &Request,
    ) -> Result<bool> {
        let tests = request.settings.tests.as_deref();
        let usual = tests.unwrap_or(Path::new(builtin::USUAL_TESTS)).join(&problem.name);
        // With one problem, the folder of its tests may be named itself.
        let folder =
            tests.filter(|_| request.problems.len() == 1 && !usual.exists()).unwrap_or(&usual);
        self.test_folders.push(folder.to_owned());
        let is_on_disk = own.options.seed.is_none() && builtin::use_folder(problem, folder)?;
        Ok(is_on_disk || tests.is_none())
    }

    pub fn names(&self) -> Vec<&str> {
        self.problems.iter().map(|selected| selected.problem.name.as_str()).collect()
    }

    /// The course file's problems that are not graded.
    pub fn left_out<'a>(&self, request: &'a Request) -> Vec<&'a str> {
        let listed = request.course.iter().flat_map(Course::problem_names);
        listed.filter(|name| !self.names().contains(name)).collect()
    }

    /// Where tests and answers lie.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        self.problems
            .iter()
            .flat_map(|it| &it.problem.private)
            .chain(&self.test_folders)
            .cloned()
            .collect()
    }

    pub fn most_memory(&self) -> u64 {
        self.problems.iter().map(|selected| selected.problem.limits().memory).max().unwrap_or(0)
    }
}
