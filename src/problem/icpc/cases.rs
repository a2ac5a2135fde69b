//! Walks the test data: the tests in order, and the tree of groups that they stand in.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::settings::Settings;
use super::yaml::{self, Yaml};
use crate::files;
use crate::problem::{Data, Test, testset};

const KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags \
    accept_score reject_score range max_score score_aggregation require_pass scoring args \
    input_validator_args output_validator_args input_visualizer_args output_visualizer_args \
    static_validator_args static_validation_score full_feedback";
const MAX_ENTRIES: usize = 100_000;
const MAX_DEPTH: usize = 16;

pub struct Cases {
    pub tests: Vec<Test>,
    pub tree: Folder,
    /// For each test: flags for all input validators, or a map by their names.
    pub input_arguments: Vec<Value>,
}

pub struct Folder {
    /// Relative to the data's root.
    pub name: String,
    /// From its own settings file, if it has one.
    pub own: Option<Yaml>,
    /// Each key from the nearest folder that sets it.
    pub inherited: Yaml,
    pub children: Vec<Child>,
    pub tests: Range<usize>,
}

pub enum Child {
    Test(usize),
    Folder(Folder),
}

struct Reader<'a> {
    root: PathBuf,
    /// A bare folder has none.
    settings: Option<&'a Settings>,
    warnings: &'a mut Vec<String>,
    tests: Vec<Test>,
    input_arguments: Vec<Value>,
    entries: usize,
}

pub fn read(root: &Path, settings: Option<&Settings>, warnings: &mut Vec<String>) -> Result<Cases> {
    let mut reader = Reader {
        root: root.to_owned(),
        settings,
        warnings,
        tests: Vec::new(),
        input_arguments: Vec::new(),
        entries: 0,
    };
    let tree = reader.folder(String::new(), &Yaml::default())?;
    Ok(Cases { tests: reader.tests, tree, input_arguments: reader.input_arguments })
}

enum Entry {
    Test { input: PathBuf, answer: Option<PathBuf> },
    Folder,
}

impl Reader<'_> {
    fn folder(&mut self, name: String, above: &Yaml) -> Result<Folder> {
        ensure!(
            name.split('/').count() <= MAX_DEPTH,
            "its folders nest deeper than {MAX_DEPTH}: {name}"
        );
        let path = self.root.join(&name);
        let file = ["test_group.yaml", "testdata.yaml"]
            .map(|file| path.join(file))
            .into_iter()
            .find(|it| it.exists());
        let own = file
            .zip(self.settings)
            .map(|(file, settings)| Yaml::load(&file, &settings.constants))
            .transpose()?;
        let unknown = own.iter().flat_map(|own| own.unknown_keys(KEYS));
        self.warnings.extend(unknown.map(|key| format!("data/{name} has the unknown key `{key}`")));
        let inherited = overlaid(above, own.as_ref());
        ensure!(
            inherited.text("grading").is_none_or(|it| it == "default"),
            "custom graders are not supported"
        );
        let (start, mut children) = (self.tests.len(), Vec::new());
        for (stem, entry) in self.entries(&path, name.is_empty())? {
            let inner = if name.is_empty() { stem } else { format!("{name}/{stem}") };
            children.push(match entry {
                Entry::Folder => Child::Folder(self.folder(inner, &inherited)?),
                Entry::Test { input, answer } => {
                    self.add_test(&inner, &name, &input, answer.as_deref(), &inherited)
                        .with_context(|| format!("test {inner}"))?;
                    Child::Test(self.tests.len() - 1)
                }
            });
        }
        Ok(Folder { name, own, inherited, children, tests: start..self.tests.len() })
    }

    /// In the order of judging.
    fn entries(&mut self, folder: &Path, is_top: bool) -> Result<Vec<(String, Entry)>> {
        let paths = files::list(folder)?;
        self.entries += paths.len();
        ensure!(
            self.entries <= MAX_ENTRIES,
            "its data holds more than the limit of {MAX_ENTRIES} files"
        );
        let folders = paths
            .iter()
            .filter(|path| path.is_dir())
            .map(|path| (files::name(path), Entry::Folder));
        let mut entries: Vec<(String, Entry)> =
            folders.filter(|(name, _)| name != "__MACOSX").collect();
        if is_top && self.settings.is_some() {
            for (name, _) in
                entries.extract_if(.., |(name, _)| name != "sample" && name != "secret")
            {
                if !name.contains("valid_") && testset::holds_tests(&folder.join(&name)) {
                    self.warnings.push(format!(
                        "the tests in data/{name} are left out: only sample/ and secret/ are judged"
                    ));
                }
            }
            if paths.iter().any(|path| path.extension().is_some_and(|it| it == "in")) {
                self.warnings.push(
                    "tests directly in data/ are left out: they belong in sample/ or secret/"
                        .to_owned(),
                );
            }
            return Ok(entries);
        }
        if let Some((name, _)) = entries.iter().find(|(name, _)| name.ends_with(".files")) {
            anyhow::bail!("tests with files of their own ({name}) are not supported");
        }
        let needs_answers = self.settings.is_none_or(|settings| !settings.has_custom_validator);
        for testset::Pair { name, input, answer } in
            testset::pairs(folder, needs_answers, self.warnings)?
        {
            entries.push((name, Entry::Test { input, answer }));
        }
        match self.settings {
            Some(_) => entries.sort_by(|a, b| a.0.cmp(&b.0)),
            None => entries.sort_by_cached_key(|(name, _)| counting_order(name)),
        }
        Ok(entries)
    }

    fn add_test(
        &mut self,
        name: &str,
        group: &str,
        input: &Path,
        answer: Option<&Path>,
        above: &Yaml,
    ) -> Result<()> {
        let answer = answer.map_or_else(|| Ok(Data::new(Vec::new())), Data::load)?;
        let mut test = Test::new(
            name.to_owned(),
            if group.is_empty() { "tests" } else { group },
            Data::load(input)?,
            answer,
        );
        test.is_sample = group.split('/').next() == Some("sample");
        let mut input_arguments = Value::Null;
        if let Some(settings) = self.settings {
            let yaml = overlaid(
                above,
                Some(&Yaml::load(&input.with_extension("yaml"), &settings.constants)?),
            );
            let either =
                |new: &str, old: &str| yaml.get(new).or(yaml.get(old)).cloned().unwrap_or_default();
            let flags = either("output_validator_args", "output_validator_flags");
            test.checker_arguments = [
                settings.validator_flags.clone(),
                yaml::words(flags.get("flags").unwrap_or(&flags)),
            ]
            .concat();
            test.arguments = yaml.words("args");
            input_arguments = either("input_validator_args", "input_validator_flags");
        }
        self.tests.push(test);
        self.input_arguments.push(input_arguments);
        Ok(())
    }
}

fn overlaid(above: &Yaml, own: Option<&Yaml>) -> Yaml {
    Yaml(above.0.clone().into_iter().chain(own.into_iter().flat_map(|own| own.0.clone())).collect())
}

/// Puts `test2` before `test10`.
fn counting_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec()))
        .collect()
}
