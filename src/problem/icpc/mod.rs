//! Problems in the ICPC package format, and bare folders of tests.
//!
//! Untidiness gets a warning. What would change verdicts and is not supported is refused by name.

mod cases;
mod expectation;
mod grading;
mod jury;
mod settings;
mod unpack;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

pub use expectation::TimeRole;
pub use jury::{Example, InputValidator, Jury};
pub use settings::{TimeRule, Version};

use self::cases::Cases;
use self::settings::Settings;
use super::{Checker, Problem, Scoring, TokenRules, testset};
use crate::files;
use crate::program::{Files, Languages};
use crate::sandbox::Workspace;

pub struct Package {
    /// Its time limit is a stand-in until `time_rule` has been applied.
    pub problem: Problem,
    pub time_rule: TimeRule,
    pub jury: Jury,
    pub warnings: Vec<String>,
}

/// `path` is a folder or a zip of one.
pub fn load(path: &Path, languages: &Languages, workspace: &Workspace) -> Result<Package> {
    let load = || {
        let real = path.canonicalize()?;
        let (name, root) = match real.is_dir() {
            true => (files::name(&real), real),
            false => (files::name(&real.with_extension("")), unpack::unpack(&real, workspace)?),
        };
        let origin = path.display().to_string();
        let is_package =
            ["problem.yaml", "data/secret"].iter().any(|part| root.join(part).exists());
        let mut package = if is_package {
            read(name, origin, root, languages)?
        } else {
            read_bare(name, origin, root)?
        };
        ensure!(
            !package.problem.tests.is_empty(),
            "it has no tests: pairs of .in and .ans (or .out) files, side by side{}",
            package
                .warnings
                .iter()
                .take(5)
                .map(|warning| format!("\n  {warning}"))
                .collect::<String>()
        );
        package.warnings = package
            .warnings
            .iter()
            .map(|warning| format!("{}: {warning}", package.problem.name))
            .collect();
        Ok(package)
    };
    load().with_context(|| format!("cannot use the problem {}", path.display()))
}

fn read_bare(name: String, origin: String, root: PathBuf) -> Result<Package> {
    let mut warnings = Vec::new();
    let Cases { tests, .. } = cases::read(&root, None, &mut warnings)?;
    let problem = Problem::new(name, tests, origin, Checker::Tokens);
    let time_rule = TimeRule { stated: Some(problem.limits.cpu), ..TimeRule::of(Version::Legacy) };
    Ok(Package { problem, time_rule, jury: Jury::new(root), warnings })
}

fn read(name: String, origin: String, root: PathBuf, languages: &Languages) -> Result<Package> {
    let mut warnings = Vec::new();
    check_links(&root, &mut warnings)?;
    let settings = Settings::load(&root, &mut warnings)?;
    let Cases { mut tests, tree, input_arguments } =
        cases::read(&root.join("data"), Some(&settings), &mut warnings)?;
    let scoring = match settings.is_scored {
        true => grading::scoring(&tree, &mut tests, &settings, &mut warnings)?,
        false => Scoring::pass_fail(tests.len()),
    };
    let jury = Jury {
        root,
        version: settings.version,
        constants: settings.constants.clone(),
        input_arguments,
    };
    let checker = checker(&jury, &settings, languages)?;
    if matches!(checker, Checker::Tokens) {
        for test in &tests {
            TokenRules::parse(&test.checker_arguments)
                .with_context(|| format!("test {}", test.name))?;
        }
    }
    let problem = Problem {
        scoring,
        limits: settings.limits,
        compile_limits: settings.compile_limits,
        includes: includes(&jury)?,
        ..Problem::new(name, tests, origin, checker)
    };
    Ok(Package { problem, time_rule: settings.time_rule, jury, warnings })
}

/// A stranger's package must not put the user's own files before a submission.
fn check_links(root: &Path, warnings: &mut Vec<String>) -> Result<()> {
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().flatten() {
        if !entry.file_type().is_symlink() {
            continue;
        }
        let name = entry.relative_path();
        let is_given_to_submissions = name.starts_with("data") || name.starts_with("include");
        match entry.path().canonicalize() {
            Ok(target) if target.starts_with(root) => {}
            Ok(target)
                if is_given_to_submissions
                    && (testset::is_test_file(name)
                        || target.is_dir()
                        || !name.starts_with("data")) =>
            {
                bail!("the link {} leads outside the package", name.display())
            }
            Ok(_) => {
                warnings.push(format!("the link {} leads outside the package", name.display()))
            }
            Err(_) => warnings.push(format!("the link {} leads nowhere", name.display())),
        }
    }
    Ok(())
}

fn checker(jury: &Jury, settings: &Settings, languages: &Languages) -> Result<Checker> {
    if !settings.has_custom_validator {
        return Ok(Checker::Tokens);
    }
    let drafts = jury.output_validators(languages)?;
    let interactive = settings.is_interactive;
    ensure!(!drafts.is_empty(), "it needs an output validator of its own, and has none");
    ensure!(
        drafts.len() == 1 || !interactive,
        "an interactive problem can have only one output validator"
    );
    Ok(Checker::Validators { drafts, interactive, limits: settings.validator_limits })
}

fn includes(jury: &Jury) -> Result<BTreeMap<String, Files>> {
    let folders = files::list(&jury.root.join("include"))?.into_iter().filter(|path| path.is_dir());
    folders
        .map(|folder| Ok((files::name(&folder), jury.read_program(&folder)?.into_iter().collect())))
        .collect()
}
