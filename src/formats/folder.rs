//! A plain folder of tests. Its subfolders are groups.

use std::path::Path;

use anyhow::{Result, ensure};

use super::pairs::{self, Pair};
use super::{Source, foreign, programs};
use crate::blob::Blob;
use crate::files;
use crate::notice::{Notice, Package};
use crate::problem::{INPUT, InputValidator, Problem, TestFolder, TestInfo, TestSpec, Tool};
use crate::settings::Options;

const MAX_ENTRIES: usize = 100_000;
const MAX_DEPTH: usize = 16;
const SECRET_WORDS: [&str; 3] = ["secret", "hidden", "private"];

struct Reader<'a> {
    source: &'a Source<'a>,
    /// Where there are `.in` files with answers, a stray `input.txt` is no test.
    has_in_files: bool,
    has_reference: bool,
    tests: Vec<TestSpec>,
    entries: usize,
    notices: &'a mut Vec<Notice>,
}

pub(super) fn load(source: &Source<'_>, notices: &mut Vec<Notice>) -> Result<Problem> {
    foreign::check(&source.root, source.options.checker.is_some(), notices)?;
    let has_in_files = pairs::holds_in_files(&source.root);
    let references = programs_called(source, "reference", &[])?;
    let validators = programs_called(source, "validator", &["input_validators"])?;
    if let [first, second, ..] = &references[..]
        && source.options.reference.is_none()
    {
        let (first, second) = (first.name(), second.name());
        anyhow::bail!("it has both {first} and {second}: choose one with --reference");
    }

    let has_reference = source.options.reference.is_some() || !references.is_empty();
    let mut reader =
        Reader { source, has_in_files, has_reference, tests: Vec::new(), entries: 0, notices };
    reader.folder(&source.root, "")?;
    let tests = reader.tests;
    let folder = match source.root.join("manifest.json").exists() {
        true => TestFolder::own(&source.root).with_manifest(&mut Vec::new()),
        false => TestFolder::of_package(&source.root, "", notices),
    };
    // `gen` writes NAME.ans, which only counts beside NAME.in.
    let is_usual = tests.iter().all(|it| {
        it.stored[INPUT].path() == Some(&source.root.join(folder.file_name(&it.info.name, INPUT)))
    });
    let problem = source.problem(tests, Options::default());
    let input_validators = validators.into_iter().map(InputValidator::of_user).collect();
    Ok(Problem { folder: is_usual.then_some(folder), references, input_validators, ..problem })
}

/// Those called `stem.*`, and those in the `subfolders`.
fn programs_called(source: &Source<'_>, stem: &str, subfolders: &[&str]) -> Result<Vec<Tool>> {
    let languages = &source.machine.languages;
    let mut paths = files::list(&source.root)?;
    paths.retain(|path| path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem)));
    for subfolder in subfolders {
        paths.extend(files::list(&source.root.join(subfolder))?);
    }

    let hints = programs::Hints { is_validator: stem == "validator", ..Default::default() };
    let mut tools = Vec::new();
    for path in paths {
        let name = files::name(&path);
        let is_header = languages.iter().any(|language| language.is_header(&name));
        if path.is_file()
            && path.extension().is_some()
            && foreign::could_be_program(&name)
            && !is_header
        {
            tools.push(Tool::Program(programs::at(name, &path, &hints, languages)));
        }
    }
    Ok(tools)
}

/// Refuses a tree of tests that is too large or too deep, as a circle of links is.
pub(super) fn check_size(entries: usize, folder: &str) -> Result<()> {
    ensure!(
        folder.split('/').count() <= MAX_DEPTH,
        "its folders nest deeper than {MAX_DEPTH}: {folder}"
    );
    ensure!(entries <= MAX_ENTRIES, "its data holds more than the limit of {MAX_ENTRIES} files");
    Ok(())
}

impl Reader<'_> {
    fn folder(&mut self, path: &Path, group: &str) -> Result<()> {
        let listed = files::list(path)?;
        self.entries += listed.len();
        check_size(self.entries, group)?;
        let mut own = pairs::by_extension(path, self.notices)?;
        let mut others = pairs::named_otherwise(path)?;
        if self.has_in_files && others.folders.is_empty() {
            let left_out = others.pairs.drain(..).filter(|it| it.answer.is_some());
            let files: Vec<String> = left_out.map(|pair| files::name(&pair.input)).collect();
            if !files.is_empty() {
                self.notices.push(Package::OtherNamesBesideInFiles { files }.into());
            }
        }
        own.append(&mut others.pairs);
        let is_group = |it: &&std::path::PathBuf| {
            it.is_dir() && !it.ends_with("__MACOSX") && !others.folders.contains(it)
        };
        let groups = listed.iter().filter(is_group).map(|it| (files::name(it), None));
        let mut entries: Vec<(String, Option<Pair>)> =
            groups.chain(own.into_iter().map(|pair| (pair.name.clone(), Some(pair)))).collect();
        entries.sort_by_cached_key(|(name, _)| counting_order(name));
        for (name, pair) in entries {
            let inner = if group.is_empty() { name.clone() } else { format!("{group}/{name}") };
            match pair {
                Some(pair) => self.add(inner, group, &pair)?,
                None if name.ends_with(".files") => {
                    anyhow::bail!("tests with files of their own ({name}) are not supported")
                }
                None => self.folder(&path.join(name), &inner)?,
            }
        }
        Ok(())
    }

    fn add(&mut self, name: String, group: &str, pair: &Pair) -> Result<()> {
        if pair.answer.is_none() && !self.has_reference && self.source.options.checker.is_none() {
            let file = pair.input.display().to_string();
            self.notices.push(Package::InputWithoutAnswer { file }.into());
            return Ok(());
        }
        if let Some(answer) = &pair.answer
            && answer.extension() == Some("ans".as_ref())
            && answer.with_extension("out").exists()
        {
            let file = answer.with_extension("out").display().to_string();
            self.notices.push(Package::UnusedOutFile { file }.into());
        }
        let mut info = TestInfo::new(name, if group.is_empty() { "tests" } else { group });
        info.is_sample = matches!(group.split('/').next(), Some("sample" | "samples"));
        info.is_secret = is_called_secret(&self.source.name, &info.name);
        let answer = pair.answer.as_deref().map(Blob::at).transpose()?;
        self.tests.push(TestSpec::stored(info, Blob::at(&pair.input)?, answer));
        Ok(())
    }
}

/// A test's name holds its groups, as in `hidden_tests/1`. A problem may just be about secrets, so
/// its own name counts only if it says nothing else.
fn is_called_secret(problem: &str, test: &str) -> bool {
    let (problem, test) = (problem.to_lowercase(), test.to_lowercase());
    let without_tests = problem.replace("tests", "");
    let bare_name = without_tests.trim_matches(|c: char| !c.is_alphabetic());
    SECRET_WORDS.iter().any(|word| test.contains(word) || bare_name == *word)
}

/// Puts `test2` before `test10`. The order goes into `tests_sha256`, so no crate may change it.
fn counting_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec()))
        .collect()
}
