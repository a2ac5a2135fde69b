//! Polygon packages: problem.xml, with programs that follow testlib's conventions.

mod groups;
mod program_tests;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use roxmltree::Node as Element;

use super::programs::{self, Hints};
use super::{Source, Usage, command, inside, testlib};
use crate::blob::Blob;
use crate::files;
use crate::notice::{Notice, Package};
use crate::problem::{
    ANSWER, Checker, Example, Expectation, Generation, GeneratorCall, INPUT, InputValidator,
    JuryProgram, Problem, Protocol, Rule, Seeding, TestFolder, TestInfo, TestSpec, Tool,
};
use crate::report::Verdict::{Ac, Mle, Rte, Tle, Wa};
use crate::sandbox::MIB;
use crate::settings::{Mebibytes, Options, Seconds};

const MAX_XML: u64 = 16 << 20;

pub(super) fn is_package(root: &Path) -> bool {
    root.join("problem.xml").is_file()
}

/// The elements at a path such as `assets/checker`. Checkers hold `testset` elements too, so
/// nothing is searched for by name alone.
fn all<'a>(element: Element<'a, 'a>, path: &str) -> Vec<Element<'a, 'a>> {
    path.split('/').fold(vec![element], |found, name| {
        found.iter().flat_map(Element::children).filter(|it| it.has_tag_name(name)).collect()
    })
}

fn first<'a>(element: Element<'a, 'a>, path: &str) -> Option<Element<'a, 'a>> {
    all(element, path).first().copied()
}

fn text<'a>(element: Element<'a, 'a>, path: &str) -> Result<&'a str> {
    first(element, path)
        .and_then(|it| it.text())
        .map(str::trim)
        .with_context(|| format!("<{path}> is missing"))
}

fn attribute<'a>(element: Element<'a, 'a>, name: &str) -> Option<&'a str> {
    element.attribute(name).filter(|value| !value.is_empty())
}

fn points_of(element: Element<'_, '_>) -> Result<Option<f64>> {
    let parse = |text: &str| {
        let points = text.parse().ok().filter(|points| (0.0..1e15).contains(points));
        points.with_context(|| format!("`points` must be a number from 0 up, not {text}"))
    };
    attribute(element, "points").map(parse).transpose()
}

pub(super) fn load(source: &Source<'_>, notices: &mut Vec<Notice>) -> Result<Problem> {
    let path = source.root.join("problem.xml");
    ensure!(path.metadata()?.len() <= MAX_XML, "problem.xml is larger than the limit of 16 MiB");
    let xml = files::read_text(&path)?;
    let document = roxmltree::Document::parse(&xml).context("problem.xml")?;
    read(source, document.root_element(), notices).context("problem.xml")
}

fn read(source: &Source<'_>, root: Element<'_, '_>, notices: &mut Vec<Notice>) -> Result<Problem> {
    let judging = first(root, "judging").context("<judging> is missing")?;
    refuse_unsupported(root, judging, source.usage)?;
    let sets = all(judging, "testset");
    let set = sets.iter().find(|set| set.attribute("name") == Some("tests")).or(sets.first());
    let set = *set.context("<testset> is missing")?;
    for other in sets.iter().filter(|it| **it != set && first(**it, "tests/test").is_some()) {
        let name = other.attribute("name").unwrap_or_default().to_owned();
        notices.push(Package::OtherTestSet { name }.into());
    }
    let program =
        |element: Element<'_, '_>, name: Option<&str>| program(source, root, element, name);
    let tool = |element: Element<'_, '_>| Tool::Program(program(element, None));
    let (folder, mut tests) = tests(source, set, notices)?;

    let checker = match (&source.options.checker, first(root, "assets/checker")) {
        (Some(path), _) => {
            let languages = &source.machine.languages;
            Tool::Program(programs::at(files::name(path), path, &Hints::default(), languages))
        }
        (None, Some(element)) => tool(element),
        (None, None) => {
            let missing = anyhow!("<checker> is missing");
            ensure!(!source.needs_own_checker(), missing);
            Tool::Program(JuryProgram::new("of the package".to_owned(), Err(missing)))
        }
    };
    if testlib::reads_group(&checker) {
        tell_groups(set, &mut tests);
    }
    let interactor = first(root, "assets/interactor").map(tool);

    let deciders: Vec<Tool> = interactor.iter().chain([&checker]).cloned().collect();
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let scoring = groups::scoring(set, &mut tests, is_percent, &deciders, notices)?;
    let tests: Vec<TestSpec> = tests.into_iter().map(|(test, _)| test).collect();

    let mut problem = source.problem(tests, options(judging, set)?);
    for element in all(root, "files/executables/executable") {
        let generator = tool(element);
        problem.generators.insert(files::stem(generator.name()).to_owned(), generator);
    }
    for (name, _) in problem.generators.iter().filter(|it| testlib::reads_seed_variable(it.1)) {
        let calls = problem.tests.iter_mut().filter_map(|it| it.generation.as_mut()?.call.as_mut());
        calls.filter(|it| it.generator == *name).for_each(|it| it.seeding = Seeding::Variable);
    }
    for element in all(root, "assets/solutions/solution") {
        let tag = element.attribute("tag").unwrap_or_default();
        let Some(expectation) = expectation(tag, notices) else { continue };
        let program = program(element, Some(tag));
        problem.references.extend((tag == "main").then(|| Tool::Program(Arc::clone(&program))));
        problem.examples.push(Example { program, expectation });
    }
    problem.examples.sort_by(|a, b| a.program.name.cmp(&b.program.name));
    let validator =
        |it| InputValidator { tool: tool(it), accepts: &[0], is_only_for_verify: false };
    Ok(Problem {
        scoring,
        folder,
        program_tests: program_tests::read(source, root),
        input_validators: all(root, "assets/validators/validator")
            .into_iter()
            .map(validator)
            .collect(),
        checker: Checker::Tools(vec![checker], Protocol::Testlib),
        interactor: interactor.map(|tool| (tool, Protocol::Testlib)),
        ..problem
    })
}

/// Gives the checker what the validators get: the test set, and the group if there is one.
fn tell_groups(set: Element<'_, '_>, tests: &mut Tests) {
    let name = attribute(set, "name").unwrap_or("tests");
    for (test, _) in tests {
        let mut arguments = vec!["--testset".to_owned(), name.to_owned()];
        let is_in_group = !test.info.validator_arguments.is_empty();
        if is_in_group {
            arguments.extend(["--group".to_owned(), test.info.group.clone()]);
        }
        test.info.checker_arguments = arguments;
    }
}

fn options(judging: Element<'_, '_>, set: Element<'_, '_>) -> Result<Options> {
    let Ok(milliseconds @ 1..=86_400_000) = text(set, "time-limit")?.parse() else {
        bail!("<time-limit> must be in milliseconds")
    };
    let bytes = text(set, "memory-limit")?.parse().ok();
    let bytes = bytes.filter(|bytes| (MIB..=MIB << 20).contains(bytes));
    let bytes = bytes.context("<memory-limit> must be in bytes")?;
    let file = |key: &str, stream: &str| {
        attribute(judging, key).filter(|name| *name != stream).map(String::from)
    };
    Ok(Options {
        time_limit: Some(Seconds(Duration::from_millis(milliseconds))),
        memory_limit: Some(Mebibytes::holding(bytes)),
        compile_time_limit: Some(Seconds(Duration::from_secs(60))),
        input_file: file("input-file", "stdin"),
        output_file: file("output-file", "stdout"),
        ..Options::default()
    })
}

fn refuse_unsupported(root: Element<'_, '_>, judging: Element<'_, '_>, usage: Usage) -> Result<()> {
    let is_tagged = all(root, "tags/tag").iter().any(|tag| {
        tag.attribute("value").is_some_and(|value| value.eq_ignore_ascii_case("run-twice"))
    });
    let has_later_run = all(root, "assets/interactor/runs/run")
        .iter()
        .any(|run| run.text().is_some_and(|number| number.trim() != "1"));
    let runs_once = judging.attribute("run-count").is_none_or(|count| count == "1")
        && !is_tagged
        && !has_later_run;
    ensure!(runs_once, "multi-pass (run-twice) problems are not supported");

    let needs_scorer = usage == Usage::Judging && first(root, "assets/scorer").is_some();
    ensure!(!needs_scorer, "scorers are not supported");
    let assets = all(root, "files/resources/file/assets/asset");
    let has_grader = assets.iter().any(|asset| asset.attribute("name") == Some("solution"));
    ensure!(!has_grader, "graders that are linked with submissions are not supported");
    Ok(())
}

/// Built from its source, with the resources that it includes; the binaries are for Windows.
fn program(
    source: &Source<'_>,
    root: Element<'_, '_>,
    element: Element<'_, '_>,
    tag: Option<&str>,
) -> Arc<JuryProgram> {
    let stated =
        |name: &str| first(element, "source").and_then(|it| it.attribute(name)).unwrap_or_default();
    let (path, kind, own) =
        (source.root.join(stated("path")), stated("type"), files::base_name(stated("path")));
    let languages = &source.machine.languages;
    let load = || {
        ensure!(
            !["python.2", "python.pypy2"].contains(&kind),
            "Python 2 is not among the languages"
        );
        let mut originals = programs::read(&inside(&source.root, &path)?, None)?;
        let resources =
            all(root, "files/resources/file").into_iter().filter_map(|it| it.attribute("path"));
        let mut folders: Vec<&Path> = resources.map(|it| files::parent(Path::new(it))).collect();
        folders.dedup();
        for (folder, language) in
            folders.iter().filter_map(|it| Some(it).zip(languages.of_file(own)))
        {
            let folder = inside(&source.root, &source.root.join(folder))?;
            programs::add_imported(&mut originals, &folder, &language, None)?;
        }
        testlib::add_seed_variable(&mut originals);
        programs::of_files(originals, &Hints { entry: Some(own), ..Hints::default() }, languages)
    };
    Arc::new(JuryProgram {
        name: tag.map_or(own.to_owned(), |tag| format!("{tag}/{own}")),
        source: load().map_err(Into::into),
        preferred: kind.contains("pypy").then(|| languages.named("pypy").ok()).flatten(),
    })
}

/// `tests/%02d`, with the number filled in.
fn numbered(pattern: &str, number: usize) -> Result<String> {
    let parts =
        pattern.split_once('%').and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let (before, (width, after)) =
        parts.with_context(|| format!("{pattern} has no place for a number"))?;
    let name = format!(
        "{before}{number:0width$}{after}",
        width = width.parse::<usize>().unwrap_or(0).min(9)
    );
    ensure!(files::stays_inside(&name), "{pattern} leads outside the package");
    Ok(name)
}

/// Each with its points. The tests of a group are brought together.
type Tests = Vec<(TestSpec, Option<f64>)>;

fn tests(
    source: &Source<'_>,
    set: Element<'_, '_>,
    notices: &mut Vec<Notice>,
) -> Result<(Option<TestFolder>, Tests)> {
    let patterns = [text(set, "input-path-pattern")?, text(set, "answer-path-pattern")?];
    let (mut tests, mut groups) = (Tests::new(), BTreeMap::new());
    for (element, number) in all(set, "tests/test").into_iter().zip(1..) {
        let name = files::base_name(&numbered(patterns[0], number)?).to_owned();
        let (group, is_sample) =
            (attribute(element, "group"), element.attribute("sample") == Some("true"));
        let info = TestInfo { is_sample, ..TestInfo::new(name, group.unwrap_or("tests")) };
        let mut test = TestSpec { info, ..TestSpec::default() };
        if let Some(group) = group {
            let arguments = ["--testset", "tests", "--group", group].map(String::from).to_vec();
            test.info.validator_arguments.insert(String::new(), arguments);
        }
        for (extension, pattern) in [INPUT, ANSWER].into_iter().zip(patterns) {
            let path = source.root.join(numbered(pattern, number)?);
            if path.exists() {
                test.stored.insert(extension.to_owned(), Blob::at(&inside(&source.root, &path)?)?);
            }
        }
        if let Some(stated) = attribute(element, "cmd") {
            let mut words = command::split_keeping_backslashes(stated)?.into_iter();
            let call = GeneratorCall {
                generator: words.next().unwrap_or_default(),
                arguments: words.collect(),
                seeding: Seeding::Appended,
                attempts: 1,
                output_file: attribute(element, "from-file").map(String::from),
            };
            test.generation = Some(Generation { call: Some(call), ..Generation::default() });
        }
        let is_whole = test.stored.len() == 2;
        ensure!(
            is_whole || source.may_generate(),
            "test {number} is not stored, so --no-generate cannot be used"
        );
        let exists = test.generation.is_some() || test.stored.contains_key(INPUT);
        ensure!(
            exists,
            "test {number} is declared, but {} is missing",
            numbered(patterns[0], number)?
        );
        groups.entry(test.info.group.clone()).or_insert(number);
        tests.push((test, points_of(element)?));
    }
    let count =
        text(set, "test-count").ok().and_then(|count| count.parse().ok()).unwrap_or(tests.len());
    ensure!(
        count == tests.len(),
        "<test-count> is {count}, but {} tests are declared",
        tests.len()
    );
    tests.sort_by_key(|(test, _)| groups.get(&test.info.group).copied());
    let is_usual =
        patterns[0].strip_suffix('d').is_some() && patterns[1] == format!("{}.a", patterns[0]);
    let folder = patterns[0].rsplit_once('/').filter(|_| is_usual).map(|(folder, _)| TestFolder {
        endings: ["", ".a"],
        ..TestFolder::of_package(&source.root, folder, notices)
    });
    Ok((folder, tests))
}

/// None for a solution that is not to be run.
fn expectation(tag: &str, notices: &mut Vec<Notice>) -> Option<Expectation> {
    let rule = match tag {
        "main" | "accepted" => Rule::of_verdicts(&[Ac], &[Ac]),
        "wrong-answer" | "presentation-error" => Rule::of_verdicts(&[Ac, Wa], &[Wa]),
        "time-limit-exceeded" => Rule::of_verdicts(&[Ac, Tle], &[Tle]),
        "memory-limit-exceeded" => Rule::of_verdicts(&[Ac, Mle], &[Mle]),
        "time-limit-exceeded-or-accepted" => Rule::of_verdicts(&[Ac, Tle], &[]),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            Rule::of_verdicts(&[Ac, Tle, Mle], &[Tle, Mle])
        }
        "rejected" | "failed" => Rule::of_verdicts(&[Ac, Wa, Tle, Rte], &[Wa, Tle, Rte]),
        "do-not-run" => return None,
        other => {
            notices.push(Package::UnknownSolutionTag { tag: other.to_owned() }.into());
            Rule::default()
        }
    };
    // Any failure meets these tags, so later tests can show nothing.
    let first_failure_decides = ["rejected", "failed"].contains(&tag);
    Some(Expectation {
        rules: vec![rule],
        first_failure_decides,
        may_stop_at_timeout: true,
        ..Expectation::default()
    })
}
