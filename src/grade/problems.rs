//! From what the user names to the problems that are graded.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::selection::{Selected, Selection};
use super::{Request, more_tests};
use crate::course::CourseProblem;
use crate::files;
use crate::formats::{self, builtin};
use crate::notice::Class;
use crate::problem::Problem;
use crate::program::Machine;
use crate::report::PUBLIC_SEED;
use crate::roster::{Finder, Rules};

/// Subfolders whose names start like this are groups of one problem.
const GROUP_NAMES: &[&str] = &[
    "sample", "secret", "example", "test", "group", "subtask", "batch", "set", "public", "private",
    "hidden", "small", "medium", "large", "big", "easy", "hard", "data", "case",
];

impl Selection {
    pub fn load(request: &Request, machine: &Machine) -> Result<Self> {
        if let Some(course) = &request.course {
            course.check_problem_folder()?;
        }
        let mut selection =
            Self { test_folders: vec![builtin::USUAL_TESTS.into()], ..Self::default() };
        if let Some(folder) = &request.settings.tests {
            std::fs::read_dir(folder)
                .with_context(|| format!("cannot read the tests in {}", folder.display()))?;
            selection.test_folders.push(folder.clone());
        }

        let mut seen = HashSet::new();
        for named in &request.problems {
            if seen.insert((&named.argument, &named.name)) {
                for argument in selection.problems_in(named, request, machine) {
                    selection.add(&argument, named, request, machine)?;
                }
            }
        }
        selection.check(request)?;

        if let Some(folder) = &request.settings.more_tests {
            more_tests::add(&mut selection, &folder.path, request, machine)?;
            selection.test_folders.push(folder.path.clone());
        }
        Ok(selection)
    }

    fn add(
        &mut self,
        argument: &Path,
        named: &CourseProblem,
        request: &Request,
        machine: &Machine,
    ) -> Result<()> {
        let mut problem = formats::load(argument, &named.options, machine)?;
        if let Ok(puzzle) = builtin::named(&argument.to_string_lossy()) {
            let has_stored_tests = self.use_stored_tests(&mut problem, request)?;
            if !has_stored_tests && request.settings.tests.is_some() {
                self.without_tests.push(puzzle.name());
                return Ok(());
            }
        }

        if let Some(name) = &named.name {
            problem.name.clone_from(name);
        }
        // The seed of the stored tests is the package's layer of this setting.
        problem.settings.seed = problem.settings.seed.or(problem.seed);
        if problem.tests.is_empty() {
            problem.settings.seed.get_or_insert(PUBLIC_SEED);
        }
        self.selected.push(Selected {
            problem,
            worth: named.worth,
            options: named.options.clone(),
        });
        Ok(())
    }

    fn check(&self, request: &Request) -> Result<()> {
        if let Some(folder) = &request.settings.tests {
            ensure!(
                self.problems().any(Problem::is_built_in) || !self.without_tests.is_empty(),
                "--tests is for the built-in problems; a package has its own tests"
            );
            ensure!(
                !self.selected.is_empty(),
                "there are no tests in {}: expected .in and .ans files in {}",
                folder.display(),
                folder.join(self.without_tests.join(" or ")).display()
            );
        }

        let names = self.names();
        for (weighted, _) in &request.weights {
            if !names.iter().any(|name| name.eq_ignore_ascii_case(weighted)) {
                bail!("--weight names {weighted}, but the problems are {}", names.join(" and "));
            }
        }
        let distinct: HashSet<&&str> = names.iter().collect();
        ensure!(distinct.len() == names.len(), "two of the problems have the same name");
        Ok(())
    }

    /// One argument may stand for a folder of problems.
    fn problems_in(
        &mut self,
        named: &CourseProblem,
        request: &Request,
        machine: &Machine,
    ) -> Vec<PathBuf> {
        let argument = &named.argument;
        let whole = vec![argument.clone()];
        if named.name.is_some() {
            return whole;
        }
        let packages = formats::expand(argument);
        if packages != whole {
            return packages;
        }

        // Subfolders of tests may be groups or problems.
        let parts = formats::parts(argument);
        let folders: Vec<String> = parts.iter().map(|part| files::name(part)).collect();
        let are_groups =
            request.as_groups || parts.len() < 2 || folders.iter().all(|name| is_group_name(name));
        if are_groups || request.paths.is_empty() {
            return whole;
        }
        let path = argument.display().to_string();
        if submissions_name_the_parts(named, &folders, request, machine) {
            self.notices.push(Class::FoldersAreProblems { path, folders }.into());
            parts
        } else {
            self.notices.push(Class::FoldersAreGroups { path, folders }.into());
            whole
        }
    }

    /// Prefers a folder of tests to a built-in problem's own, unless a seed is given. Says whether
    /// it has used one.
    fn use_stored_tests(&mut self, problem: &mut Problem, request: &Request) -> Result<bool> {
        let given = request.settings.tests.as_deref();
        let mut folder = given.unwrap_or(Path::new(builtin::USUAL_TESTS)).join(&problem.name);
        // With one problem, the folder of its tests may be named itself.
        if let Some(given) = given
            && request.problems.len() == 1
            && !folder.exists()
        {
            folder = given.to_owned();
        }
        self.test_folders.push(folder.clone());
        Ok(problem.settings.seed.is_none() && builtin::use_folder(problem, &folder)?)
    }
}

fn is_group_name(name: &str) -> bool {
    let name = name.to_lowercase();
    GROUP_NAMES.iter().any(|start| name.starts_with(start))
}

/// Whether more submissions are named after the `parts` of a folder of tests than after the folder.
fn submissions_name_the_parts(
    named: &CourseProblem,
    parts: &[String],
    request: &Request,
    machine: &Machine,
) -> bool {
    let folder = &named.argument;
    let whole = formats::name_of(folder);
    let names: Vec<&str> = [&whole].into_iter().chain(parts).map(String::as_str).collect();
    let excluded = Vec::from_iter(folder.canonicalize());
    let ignore = named.options.ignore.clone().unwrap_or_default();
    let rules = vec![Rules { ignore, attempts: None }; names.len()];
    let finder = Finder {
        rules: &rules,
        layout: request.settings.layout,
        excluded: &excluded,
        ..Finder::new(machine, &names, &[])
    };
    let Ok(counts) = finder.count_entries(&request.paths) else { return false };
    counts[1..].iter().sum::<usize>() > counts[0]
}
