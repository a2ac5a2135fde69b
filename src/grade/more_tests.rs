//! Finds which problem each subfolder of `--more-tests` is for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{Request, Selection};
use crate::blame::Blame;
use crate::judge::Task;
use crate::jury::Jury;
use crate::notice::Class;
use crate::program::Machine;
use crate::{files, formats, text};

pub fn add(
    selection: &mut Selection,
    folder: &Path,
    request: &Request,
    machine: &Machine,
) -> Result<()> {
    let name = folder.display();
    std::fs::read_dir(folder).with_context(|| format!("cannot read --more-tests {name}"))?;
    // No work is looked for among tests, so it would be lost.
    let real = folder.canonicalize()?;
    for path in &request.paths {
        let is_inside = path.canonicalize().is_ok_and(|path| path.starts_with(&real));
        ensure!(!is_inside, "--more-tests {name} holds the submissions: give it its own folder");
    }

    let mut unused = files::list(folder)?;
    for selected in &mut selection.selected {
        let problem = &mut selected.problem;
        let is_own = |path: &PathBuf| is_for(path, &problem.name) && formats::holds_tests(path);
        let Some(place) = unused.iter().position(is_own) else { continue };
        let own = unused.remove(place);
        formats::add_more_tests(problem, &own, &selected.options, machine)
            .with_context(|| format!("cannot add {} to {}", own.display(), problem.name))?;
    }

    let names = selection.names();
    if selection.problems().all(|problem| problem.more_tests.is_none()) {
        let wanted: Vec<String> =
            names.iter().map(|name| folder.join(name).display().to_string()).collect();
        bail!(
            "--more-tests {name} has no tests for these problems: expected pairs such as 1.in and \
             1.ans in {}",
            text::some_of(&wanted, 3)
        );
    }

    let left_out = selection.left_out(request);
    let mut notices = Vec::new();
    for path in unused.iter().filter(|path| !left_out.iter().any(|name| is_for(path, name))) {
        let is_empty = names.iter().any(|name| is_for(path, name));
        let suggestion = text::suggestion(&files::name(path), names.iter().copied());
        let path = path.display().to_string();
        notices.push(if is_empty {
            Class::NoMoreTestsIn { path }.into()
        } else {
            Class::MoreTestsForNoProblem { path, suggestion }.into()
        });
    }
    selection.notices.extend(notices);
    Ok(())
}

/// `--stress-out` changes a name that is not safe for a folder.
fn is_for(path: &Path, problem: &str) -> bool {
    let name = files::name(path);
    name == problem || name == text::file_name_for(problem)
}

/// The problem's author has never seen these inputs, and an invalid one would fail right programs.
pub fn validate(machine: &Machine, task: &Task) -> Result<()> {
    let Some(folder) = &task.problem.more_tests else { return Ok(()) };
    let mut jury = Jury::new(machine, &task.problem);
    for test in task.tests.iter().filter(|test| test.info.is_added) {
        if let Some(cause) = jury.rejection_cached(&test.info, &test.input)? {
            let name = &test.info.name;
            return Err(Blame::User.error(format!("test {name} from {folder} is invalid: {cause}")));
        }
    }
    Ok(())
}
