//! Adds the tests of `--more-tests` to a problem of any format.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Usage, is_package, load_path};
use crate::problem::{Problem, TestInfo, TestSpec};
use crate::program::Machine;
use crate::settings::Options;

const GROUP: &str = "more";

/// The pairs in `folder` become the last group. `options` are those that `problem` was loaded with.
pub fn add(
    problem: &mut Problem,
    folder: &Path,
    options: &Options,
    machine: &Machine,
) -> Result<()> {
    ensure!(problem.interactor.is_none(), "it is interactive, so --more-tests does not apply");
    ensure!(!is_package(folder), "it is a package, and not a folder of pairs");
    let real = folder.canonicalize()?;
    let mut own_paths = problem.private.iter().filter_map(|path| path.canonicalize().ok());
    let own_folder = problem.folder.as_ref().and_then(|own| own.path.canonicalize().ok());
    ensure!(
        !own_paths.any(|own| real.starts_with(own)) && own_folder.as_ref() != Some(&real),
        "it is part of the problem, so its tests would count twice"
    );
    let pairs = load_path(Usage::Judging, folder, options, machine)?;

    // The arguments of the program and the checker are those of the last secret test.
    let last_secret = problem.tests.iter().rfind(|test| !test.info.is_sample);
    let model = last_secret.or(problem.tests.last()).map(|test| test.info.clone());
    let group = free_group_name(&problem.tests);
    for test in pairs.tests {
        let info = TestInfo {
            name: format!("{group}/{}", test.info.name),
            group: group.clone(),
            is_sample: false,
            is_secret: true,
            is_added: true,
            ..model.clone().unwrap_or_default()
        };
        problem.tests.push(TestSpec { info, ..test });
    }

    problem.more_tests = pairs.location;
    problem.private.extend(pairs.private);
    problem.notices.extend(pairs.notices);
    problem.rescore();
    Ok(())
}

fn free_group_name(tests: &[TestSpec]) -> String {
    let mut name = GROUP.to_owned();
    while tests.iter().any(|test| test.info.name.split('/').next() == Some(&name)) {
        name += "+";
    }
    name
}
