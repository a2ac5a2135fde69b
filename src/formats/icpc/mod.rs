//! The ICPC problem package format, legacy and 2025-09.

mod cases;
mod generators;
mod grading;
mod numbering;
mod problem_yaml;
mod submissions;
mod unknown_keys;
mod validators;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use problem_yaml::Version;
pub use submissions::expectation_of_folder;

use self::cases::Cases;
use self::problem_yaml::ProblemYaml;
use super::{Source, Usage, foreign, pairs, programs};
use crate::files;
use crate::notice::{Contest, Notice, Package};
use crate::problem::{Problem, Scoring, TestFolder};
use crate::program::Files;

pub(super) fn is_package(root: &Path) -> bool {
    ["problem.yaml", "data/secret", "generators/generators.yaml"]
        .iter()
        .any(|it| root.join(it).exists())
}

pub(super) fn load(source: &Source<'_>, notices: &mut Vec<Notice>) -> Result<Problem> {
    let root = &source.root;
    let settings = ProblemYaml::load(root, notices)?;
    if source.usage == Usage::Judging {
        let static_validators = files::list(&root.join("static_validator")).unwrap_or_default();
        ensure!(static_validators.is_empty(), "static validators are not supported");
    }
    let has_checker = settings.has_custom_validator || source.options.checker.is_some();
    foreign::check_package(root, has_checker, notices);
    let mut stored = TestFolder::of_package(root, "data", notices);
    let is_shipped = stored.manifest.is_none() && pairs::holds_in_files(&root.join("data/secret"));
    let declared = match source
        .may_generate()
        .then(|| generators::load(source, &settings.constants, notices))
        .transpose()
    {
        Err(error) if is_shipped => {
            notices.push(Package::UnusableGenerators { error: format!("{error:#}").into() }.into());
            None
        }
        other => other?,
    };
    let (can_generate, declared) = (declared.is_some(), declared.unwrap_or_default());
    stored.manifest.take_if(|_| !can_generate);
    let renamed_tests = numbering::find_renamed(&declared.tests, &mut stored);
    let mut submissions = submissions::load(source, &settings, notices)?;
    let references = match declared.solution.clone() {
        Some(designated) => vec![designated],
        None => std::mem::take(&mut submissions.references),
    };
    let can_lack_answers = has_checker
        || (can_generate && !references.is_empty())
        || source.options.reference.is_some();
    let reader = cases::Reader {
        stored: &stored,
        settings: &settings,
        declared: &declared,
        renamed: &renamed_tests,
        usage: source.usage,
        can_lack_answers,
        notices,
    };
    let Cases { mut tests, others, tree } = reader.read()?;
    if tests.iter().all(|test| test.info.is_sample) {
        let scripts = super::find_scripts(root);
        if !scripts.is_empty() && source.usage == Usage::Judging {
            let notice = Notice::from(Contest::ScriptsNotRun { scripts });
            ensure!(!settings.is_scored && !tests.is_empty(), "data/secret has no tests; {notice}");
            notices.push(notice);
        }
        if !tests.is_empty() {
            notices.push(Package::NoSecretTests.into());
        }
    }
    let undeclared = tests
        .iter()
        .filter(|test| !test.info.is_sample && !declared.tests.contains_key(&test.info.name))
        .count();
    let absent =
        tests.iter().filter(|test| test.generation.is_some() && test.stored.is_empty()).count();
    if undeclared > 0 && absent > 0 {
        notices.push(Package::DeclaredBesideStored { declared: absent, stored: undeclared }.into());
    }
    if tests.is_empty() && root.join("generators/generators.yaml").exists() {
        notices.push(Package::NoDeclaredTests.into());
    }
    let scoring = if settings.is_scored {
        grading::scoring(&tree, &mut tests, &settings, &submissions, notices)?
    } else {
        if let Some(folder) = grading::first_with_scores(&tree) {
            notices.push(Package::ScoresNeedScoringType { folder }.into());
        }
        Scoring::pass_fail(tests.len())
    };
    let file =
        if settings.version == Version::Legacy { "testdata.yaml" } else { "test_group.yaml" };
    for (group, own) in &declared.group_settings {
        let name = format!("{group}/{file}").trim_start_matches('/').to_owned();
        stored.settings_files.insert(name, yaml::write(own));
    }
    let options = settings.options(root).context("problem.yaml")?;
    let mut problem = Problem {
        other_tests: others,
        folder: can_generate.then_some(stored),
        renamed_tests,
        generators: declared.generators,
        input_validators: validators::input_validators(source, &settings)?,
        answer_validators: validators::answer_validators(source, &settings),
        answers_are_outputs: settings.answers_are_outputs,
        references,
        examples: submissions.examples,
        scoring,
        includes: includes(root, &settings)?,
        ..source.problem(tests, options)
    };
    settings.set_other_limits(root, &mut problem).context("problem.yaml")?;
    validators::set_checker(source, &settings, &mut problem, notices)?;
    Ok(problem)
}

fn includes(root: &Path, settings: &ProblemYaml) -> Result<BTreeMap<String, Files>> {
    let folders = files::list(&root.join("include"))?.into_iter().filter(|path| path.is_dir());
    let read = |folder: PathBuf| {
        Ok((
            files::name(&folder),
            programs::read(&folder, Some(&settings.constants))?.into_iter().collect(),
        ))
    };
    folders.map(read).collect()
}
