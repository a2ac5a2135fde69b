//! The ICPC problem package format, legacy and 2025-09.

mod cases;
mod generators;
mod grading;
mod numbering;
mod problem_yaml;
mod submissions;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use problem_yaml::Version;
pub use submissions::expectation_of_folder;

use self::cases::Cases;
use self::problem_yaml::ProblemYaml;
use super::programs::{self, Hints};
use super::{Source, foreign, pairs};
use crate::blob::Blob;
use crate::notice::{Notice, Package};
use crate::problem::{Checker, InputValidator, Problem, Protocol, Scoring, TestFolder, Tool};
use crate::program::Files;
use crate::tokens::TokenRules;
use crate::{blame, files};

pub(super) fn is_package(root: &Path) -> bool {
    ["problem.yaml", "data/secret", "generators/generators.yaml"]
        .iter()
        .any(|it| root.join(it).exists())
}

pub(super) fn load(source: &Source<'_>, notices: &mut Vec<Notice>) -> Result<Problem> {
    let root = &source.root;
    let settings = ProblemYaml::load(root, notices)?;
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
            notices.push(Package::UnusableGenerators { error: format!("{error:#}") }.into());
            None
        }
        other => other?,
    };
    let (can_generate, declared) = (declared.is_some(), declared.unwrap_or_default());
    stored.manifest.take_if(|_| !can_generate);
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
        can_lack_answers,
        notices,
    };
    let Cases { mut tests, others, tree } = reader.read()?;
    if !tests.is_empty() && tests.iter().all(|test| test.info.is_sample) {
        notices.push(Package::NoSecretTests.into());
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
        generators: declared.generators,
        input_validators: input_validators(source, &settings)?,
        references,
        examples: submissions.examples,
        scoring,
        includes: includes(root, &settings)?,
        ..source.problem(tests, options)
    };
    settings.set_other_limits(root, &mut problem).context("problem.yaml")?;
    set_checker(source, &settings, &mut problem)?;
    Ok(problem)
}

fn tool(source: &Source<'_>, settings: &ProblemYaml, path: &Path) -> Tool {
    let hints = Hints { constants: Some(&settings.constants), ..Hints::default() };
    Tool::Program(programs::at(files::name(path), path, &hints, &source.machine.languages))
}

/// The programs in a folder, without notes, headers and what somebody has built from them.
fn programs_in(source: &Source<'_>, folder: &str) -> Result<Vec<PathBuf>> {
    let is_clutter = |path: &PathBuf| {
        let name = files::name(path);
        name == "__pycache__"
            || [".md", ".txt", ".disabled", ".o", "~"].iter().any(|end| name.ends_with(end))
            || source.machine.languages.iter().any(|language| language.is_header(&name))
            || (path.is_file()
                && Blob::at(path).and_then(|it| it.head(4)).is_ok_and(|it| it == b"\x7fELF"))
    };
    Ok(files::list(&source.root.join(folder))?
        .into_iter()
        .filter(|path| !is_clutter(path))
        .collect())
}

fn input_validators(source: &Source<'_>, settings: &ProblemYaml) -> Result<Vec<InputValidator>> {
    let paths =
        [programs_in(source, "input_validators")?, programs_in(source, "input_format_validators")?];
    let validator = |path: &PathBuf| InputValidator {
        tool: tool(source, settings, path),
        accepts: &[42],
        is_only_for_verify: false,
    };
    Ok(paths.iter().flatten().map(validator).collect())
}

fn set_checker(source: &Source<'_>, settings: &ProblemYaml, problem: &mut Problem) -> Result<()> {
    if !settings.has_custom_validator {
        for test in problem.tests.iter().map(|test| &test.info) {
            TokenRules::parse(&test.checker_arguments)
                .with_context(|| format!("test {}", test.name))?;
        }
        return Ok(());
    }
    let whole = source.root.join("output_validator");
    let paths = match &files::list(&whole)?[..] {
        [] => programs_in(source, "output_validators")?,
        [nested] if nested.is_dir() => vec![nested.clone()],
        _ => vec![whole],
    };
    let mut tools: Vec<Tool> = paths.iter().map(|path| tool(source, settings, path)).collect();
    ensure!(!tools.is_empty(), "it needs an output validator of its own, and has none");
    for tool in &tools {
        if let Tool::Program(program) = tool {
            blame::shared(&program.source)
                .with_context(|| format!("the output validator {}", program.name))?;
        }
    }
    if settings.is_interactive {
        ensure!(tools.len() == 1, "an interactive problem can have only one output validator");
        problem.interactor = tools.pop().map(|tool| (tool, Protocol::Icpc));
    }
    problem.checker = Checker::Tools(tools, Protocol::Icpc);
    Ok(())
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
