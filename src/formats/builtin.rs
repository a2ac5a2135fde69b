//! The problems that live in the binary.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use super::programs::{self, Hints};
use super::{icpc, pairs};
use crate::blob::Blob;
use crate::files;
use crate::notice::Package;
use crate::problem::{
    ANSWER, Checker, Example, Family, Generation, GeneratorCall, INPUT, InputValidator,
    JuryProgram, Problem, Protocol, SEED_MARK, Scoring, Seeding, TestFolder, TestInfo, TestSpec,
    Tool,
};
use crate::program::{Files, Languages};
use crate::puzzles::Puzzle;
use crate::puzzles::chomp::Chomp;
use crate::puzzles::domino::Domino;
use crate::report::PUBLIC_SEED;
use crate::settings::{Scheme, Settings};

pub const PUZZLES: &[&dyn Puzzle] = &[&Chomp, &Domino];

/// Where `gen` writes their tests, and `grade` looks for them.
pub const USUAL_TESTS: &str = "testdata";

static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");
static TESTDATA: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/testdata");

pub fn names() -> Vec<&'static str> {
    PUZZLES.iter().map(|puzzle| puzzle.name()).collect()
}

pub fn named(name: &str) -> Result<&'static dyn Puzzle> {
    let found = PUZZLES.iter().find(|puzzle| puzzle.name().eq_ignore_ascii_case(name));
    let known = || names().join(" and ");
    found.copied().with_context(|| format!("no problem is called {name}; there are {}", known()))
}

/// Whether an argument means a built-in problem, and not a path.
pub fn is_named_by(argument: &Path) -> bool {
    named(&argument.to_string_lossy()).is_ok()
}

/// The files under `problems/FOLDER/`, by relative name.
pub fn files_in(folder: &str) -> Files {
    let mut found = Files::new();
    let mut pending = Vec::from_iter(PROBLEMS.get_dir(folder));
    while let Some(inner) = pending.pop() {
        pending.extend(inner.dirs());
        found.extend(inner.files().filter_map(|file| {
            let name = file.path().strip_prefix(folder).ok()?.to_str()?;
            Some((name.to_owned(), file.contents().to_vec()))
        }));
    }
    found
}

pub fn statement(name: &str) -> String {
    let markdown = files_in(&format!("{name}/statement")).remove("problem.en.md");
    String::from_utf8_lossy(&markdown.unwrap_or_default()).into_owned()
}

/// With the tests of the default seed.
pub fn load(puzzle: &'static dyn Puzzle, settings: Settings, languages: &Languages) -> Problem {
    let (name, native) = (puzzle.name(), Tool::Native(puzzle));
    let files = |folder: &str| files_in(&format!("{name}/{folder}"));
    let program = |name: String, content: Vec<u8>| {
        let originals = vec![(files::base_name(&name).to_owned(), content)];
        JuryProgram::new(name, programs::of_files(originals, &Hints::default(), languages))
    };
    let validator =
        |tool, is_only_for_verify| InputValidator { tool, accepts: &[42], is_only_for_verify };
    let exported = files("input_validators").into_iter();
    let exported = exported.map(|(name, text)| validator(Tool::Program(program(name, text)), true));
    let example = |(name, text): (String, Vec<u8>)| Example {
        expectation: icpc::expectation_of_folder(&name, icpc::Version::Legacy),
        program: program(name, text),
    };
    let mut includes: BTreeMap<String, Files> = BTreeMap::new();
    for (path, content) in files("driver") {
        if let Some((language, name)) = path.split_once('/') {
            includes.entry(language.to_owned()).or_default().insert(name.to_owned(), content);
        }
    }
    Problem {
        seed: Some(PUBLIC_SEED),
        other_tests: samples(files("data/sample")),
        generators: BTreeMap::from([(name.to_owned(), native.clone())]),
        input_validators: [validator(native.clone(), false)].into_iter().chain(exported).collect(),
        references: vec![native.clone()],
        checker: Checker::Tools(vec![native], Protocol::Icpc),
        family: Family::BuiltIn(puzzle),
        examples: files("submissions").into_iter().map(example).collect(),
        includes,
        ..Problem::new(name.to_owned(), tests(puzzle), settings)
    }
}

fn tests(puzzle: &dyn Puzzle) -> Vec<TestSpec> {
    let groups = puzzle.groups().iter().flat_map(|it| std::iter::repeat_n(it.name, it.tests));
    let test = |(index, group): (usize, &str)| {
        let name = format!("{:03}", index + 1);
        let stored = [INPUT, ANSWER].into_iter().filter_map(|extension| {
            let file = TESTDATA.get_file(format!("{}/{name}.{extension}", puzzle.name()))?;
            Some((extension.to_owned(), Blob::from(file.contents())))
        });
        let call = GeneratorCall {
            generator: puzzle.name().to_owned(),
            arguments: vec![SEED_MARK.to_owned(), index.to_string()],
            seeding: Seeding::Direct,
            attempts: 1,
            output_file: None,
        };
        let generation = Some(Generation { call: Some(call), ..Generation::default() });
        TestSpec { stored: stored.collect(), generation, info: TestInfo::new(name, group) }
    };
    groups.enumerate().map(test).collect()
}

fn samples(files: Files) -> Vec<TestSpec> {
    let sample = |(name, input): (&String, &Vec<u8>)| {
        let stem = name.strip_suffix(".in")?;
        let info =
            TestInfo { is_sample: true, ..TestInfo::new(format!("sample/{stem}"), "sample") };
        let answer = files.get(&format!("{stem}.ans")).cloned().map(Blob::from);
        Some(TestSpec::stored(info, input.clone().into(), answer))
    };
    files.iter().filter_map(sample).collect()
}

/// Puts the pairs of `.in` and `.ans` files in `folder` in place of a built-in problem's own
/// tests. Says whether there are any.
pub fn use_folder(problem: &mut Problem, folder: &Path) -> Result<bool> {
    let notices = &mut problem.notices;
    let stored = TestFolder::own(folder).with_manifest(notices);
    let pairs = pairs::by_extension(folder, notices)?;
    for inner in files::list(folder)?.iter().filter(|inner| pairs::holds_in_files(inner)) {
        let folder = inner.display().to_string();
        notices.push(Package::SubfolderNotSearched { folder }.into());
    }
    let groups: BTreeMap<&String, &String> =
        problem.tests.iter().map(|test| (&test.info.name, &test.info.group)).collect();
    let is_whole_set =
        stored.manifest.is_some() || pairs.iter().map(|it| &it.name).eq(groups.keys().copied());
    let mut tests = Vec::new();
    for pairs::Pair { name, input, answer } in pairs {
        let Some(answer) = answer else {
            notices.push(Package::InputWithoutAnsFile { file: input.display().to_string() }.into());
            continue;
        };
        let group = groups.get(&name).filter(|_| is_whole_set).map_or("tests", |it| it.as_str());
        let info = TestInfo::new(name, group);
        problem.private.extend([&input, &answer].into_iter().filter(|it| it.is_symlink()).cloned());
        tests.push(TestSpec::stored(info, Blob::at(&input)?, Some(Blob::at(&answer)?)));
    }
    if tests.is_empty() {
        return Ok(false);
    }
    problem.seed = stored.manifest.as_ref().and_then(|manifest| manifest.seed);
    problem.location = Some(folder.display().to_string());
    problem.scoring = Scoring::of(problem.settings.scoring.unwrap_or(Scheme::Test), &tests);
    problem.folder = Some(stored);
    problem.tests = tests;
    Ok(true)
}
