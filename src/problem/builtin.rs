//! The problems that live in the binary.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use include_dir::{Dir, include_dir};

use super::testset::{self, Manifest, Pair};
use super::{Checker, Data, Problem, Test};
use crate::cache::{Cache, Key};
use crate::chomp::Chomp;
use crate::domino::Domino;
use crate::program::Files;
use crate::puzzle::{GeneratedTest, Puzzle};
use crate::{files, fingerprint};

pub const PUZZLES: &[&dyn Puzzle] = &[&Chomp, &Domino];

pub const DEFAULT_SEED: u64 = 1;

static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");
static TESTDATA: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/testdata");

pub fn names() -> Vec<&'static str> {
    PUZZLES.iter().map(|puzzle| puzzle.name()).collect()
}

pub fn named(name: &str) -> Result<&'static dyn Puzzle> {
    let found = PUZZLES.iter().find(|puzzle| puzzle.name().eq_ignore_ascii_case(name));
    found.copied().with_context(|| {
        format!("no problem is called {name}; there are {}", names().join(" and "))
    })
}

/// The files under `problems/NAME/` whose names start with `prefix`, without it.
pub fn files_of(puzzle: &dyn Puzzle, prefix: &str) -> Files {
    let prefix = format!("{}/{prefix}", puzzle.name());
    let mut found = Files::new();
    let mut pending = vec![&PROBLEMS];
    while let Some(folder) = pending.pop() {
        pending.extend(folder.dirs());
        found.extend(folder.files().filter_map(|file| {
            Some((
                file.path().to_str()?.strip_prefix(&prefix)?.to_owned(),
                file.contents().to_vec(),
            ))
        }));
    }
    found
}

pub fn statement(puzzle: &dyn Puzzle) -> String {
    let markdown = files_of(puzzle, "statement/").remove("problem.en.md").unwrap_or_default();
    String::from_utf8_lossy(&markdown).into_owned()
}

/// The problem without tests, for those who bring their own input.
pub fn bare(puzzle: &'static dyn Puzzle) -> Problem {
    with_tests(puzzle, Vec::new(), String::new(), None)
}

pub fn from_seed(puzzle: &'static dyn Puzzle, seed: u64, cache: &Cache) -> Result<Problem> {
    let embedded = |name: String| {
        TESTDATA.get_file(format!("{}/{name}", puzzle.name())).map(|it| Data::new(it.contents()))
    };
    let embedded = |(name, _): (String, &str)| {
        embedded(format!("{name}.in")).zip(embedded(format!("{name}.ans")))
    };
    let pairs: Vec<(Data, Data)> =
        match (seed == DEFAULT_SEED).then(|| slots(puzzle).map(embedded).collect()) {
            Some(Some(pairs)) => pairs,
            _ => {
                let key = Key::new("tests", &[puzzle.name(), &seed.to_string()]);
                let pair = |test: GeneratedTest| {
                    (Data::new(test.input.into_bytes()), Data::new(test.answer.into_bytes()))
                };
                cache.remember(&key, || puzzle.generate(seed))?.into_iter().map(pair).collect()
            }
        };
    let tests = slots(puzzle)
        .zip(pairs)
        .map(|((name, group), (input, answer))| Test::new(name, group, input, answer));
    let origin = if seed == DEFAULT_SEED {
        format!("the default seed, {seed}")
    } else {
        format!("seed {seed}")
    };
    Ok(with_tests(puzzle, tests.collect(), origin, Some(seed)))
}

/// The pairs of `.in` and `.ans` files in `folder`, if there are any.
pub fn from_folder(
    puzzle: &'static dyn Puzzle,
    folder: &Path,
    warnings: &mut Vec<String>,
) -> Result<Option<Problem>> {
    let mut manifest = Manifest::load(folder).unwrap_or_else(|error| {
        warnings.push(format!("{error:#}"));
        None
    });
    let groups: BTreeMap<String, &str> = slots(puzzle).collect();
    let pairs = testset::pairs(folder, true, warnings)?;
    for inner in files::list(folder)?.iter().filter(|inner| testset::holds_tests(inner)) {
        warnings.push(format!(
            "the tests in {} are left out: folders are not searched",
            inner.display()
        ));
    }
    let is_whole_set = manifest.is_some() || pairs.iter().map(|pair| &pair.name).eq(groups.keys());
    let mut tests = Vec::new();
    let mut changed: Vec<String> = Vec::new();
    for Pair { name, input: input_path, answer: answer_path } in pairs {
        let Some(answer_path) = answer_path else { continue };
        let input = puzzle.tidy(&files::read_text(&input_path)?);
        let input = input
            .map_err(|error| anyhow!("{}:{}: {}", input_path.display(), error.line, error.cause))?;
        let answer = files::read_text(&answer_path)?;
        for (path, content) in [(&input_path, &input), (&answer_path, &answer)] {
            let mut is_changed = |path: &PathBuf| {
                let listed =
                    manifest.as_mut().map(|manifest| manifest.files.remove(&files::name(path)));
                listed.is_some_and(|hash| hash != Some(fingerprint::of(content)))
            };
            changed.extend(is_changed(path).then(|| files::name(path)));
        }
        let group = groups.get(&name).filter(|_| is_whole_set).copied().unwrap_or("tests");
        tests.push(Test::new(
            name,
            group,
            Data::new(input.into_bytes()),
            Data::new(answer.into_bytes()),
        ));
    }
    if tests.is_empty() {
        return Ok(None);
    }
    let seed = manifest.as_ref().map(|manifest| manifest.seed);
    changed.extend(manifest.into_iter().flat_map(|manifest| manifest.files.into_keys()));
    if let Some(first) = changed.first() {
        let (folder, count) = (folder.display(), crate::text::count(changed.len(), "file"));
        warnings.push(format!("{folder} differs from its manifest in {count}, such as {first}"));
    }
    let origin = seed.map_or_else(
        || folder.display().to_string(),
        |seed| format!("{}, seed {seed}", folder.display()),
    );
    let has_own_answers = seed.is_none() || !changed.is_empty();
    Ok(Some(Problem { has_own_answers, ..with_tests(puzzle, tests, origin, seed) }))
}

/// The name and group of each generated test.
pub fn slots(puzzle: &dyn Puzzle) -> impl Iterator<Item = (String, &'static str)> {
    let groups =
        puzzle.groups().iter().flat_map(|group| std::iter::repeat_n(group.name, group.tests));
    groups.enumerate().map(|(index, group)| (format!("{:03}", index + 1), group))
}

fn with_tests(
    puzzle: &'static dyn Puzzle,
    tests: Vec<Test>,
    origin: String,
    seed: Option<u64>,
) -> Problem {
    let mut includes: BTreeMap<String, Files> = BTreeMap::new();
    for (path, content) in files_of(puzzle, "driver/") {
        if let Some((language, name)) = path.split_once('/') {
            includes.entry(language.to_owned()).or_default().insert(name.to_owned(), content);
        }
    }
    Problem {
        seed,
        includes,
        ..Problem::new(puzzle.name().to_owned(), tests, origin, Checker::Puzzle(puzzle))
    }
}
