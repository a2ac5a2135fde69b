//! The tests under data/, stored or only declared, and the tree of groups that they stand in.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::generators::Declared;
use super::problem_yaml::{ProblemYaml, Version};
use super::unknown_keys::{self, IN_GROUP, IN_LEGACY_GROUP};
use super::yaml::{self, Number, OtherKeys, Words};
use crate::blob::Blob;
use crate::files;
use crate::formats::{Usage, folder, pairs};
use crate::notice::{Notice, Package};
use crate::problem::{ANSWER, INPUT, OUTPUT, Purpose, TestFolder, TestInfo, TestSpec};

/// Keys that are for other tools.
const UNUSED_KEYS: [&str; 7] = [
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validator_args",
    "static_validation_score",
    "full_feedback",
    "hint",
    "description",
];

/// test_group.yaml, the legacy testdata.yaml, or a test's own file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GroupSettings {
    args: Words,
    output_validator_args: Option<Flags>,
    output_validator_flags: Option<Flags>,
    input_validator_args: Option<Flags>,
    input_validator_flags: Option<Flags>,
    answer_validator_args: Option<Flags>,
    grading: Option<String>,
    pub on_reject: Option<String>,
    pub grader_flags: Option<Words>,
    pub accept_score: Option<Number>,
    pub reject_score: Option<Number>,
    pub range: Words,
    pub max_score: Option<String>,
    pub score_aggregation: Option<String>,
    pub require_pass: Words,
    /// Where a draft of the 2025-09 version kept the last three.
    pub scoring: DraftScoring,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Default, Deserialize)]
pub struct DraftScoring {
    pub score: Option<String>,
    pub aggregation: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected arguments, or a map of them by validator")]
enum Flags {
    ForAll(Words),
    ForOne { name: Option<String>, flags: Words },
    ByName(BTreeMap<String, Words>),
}

impl Flags {
    fn by_name(self) -> BTreeMap<String, Vec<String>> {
        match self {
            Self::ForAll(flags) => BTreeMap::from([(String::new(), flags.0)]),
            Self::ForOne { name, flags } => BTreeMap::from([(name.unwrap_or_default(), flags.0)]),
            Self::ByName(map) => map.into_iter().map(|(name, flags)| (name, flags.0)).collect(),
        }
    }
}

pub struct Cases {
    pub tests: Vec<TestSpec>,
    pub others: Vec<TestSpec>,
    pub tree: Folder,
}

pub struct Folder {
    /// Relative to data/.
    pub name: String,
    /// From its own settings file, if it has one.
    pub own: Option<GroupSettings>,
    /// Each key from the nearest folder that sets it.
    pub inherited: GroupSettings,
    pub children: Vec<Child>,
    pub tests: Range<usize>,
}

pub enum Child {
    Test(usize),
    Folder(Box<Folder>),
}

pub struct Reader<'a> {
    pub stored: &'a TestFolder,
    pub settings: &'a ProblemYaml,
    pub declared: &'a Declared,
    /// See [`crate::problem::Problem::renamed_tests`].
    pub renamed: &'a BTreeMap<String, String>,
    pub usage: Usage,
    /// Whether a test can do without a stored answer.
    pub can_lack_answers: bool,
    pub notices: &'a mut Vec<Notice>,
}

#[derive(Default)]
struct Found {
    tests: Vec<TestSpec>,
    others: Vec<TestSpec>,
    entries: usize,
}

fn purpose_of(folder: &str) -> Purpose {
    match folder.split('/').next().unwrap_or_default().trim_end_matches('s') {
        "sample" | "secret" if !folder.starts_with("secrets") && !folder.starts_with("samples") => {
            Purpose::Judging
        }
        "invalid_input" | "bad" => Purpose::InvalidInput,
        "invalid_answer" => Purpose::InvalidAnswer,
        "invalid_output" => Purpose::InvalidOutput,
        "valid_output" => Purpose::ValidOutput,
        _ => Purpose::Other,
    }
}

impl Reader<'_> {
    pub fn read(mut self) -> Result<Cases> {
        let mut found = Found::default();
        let tree = self.folder(String::new(), &Map::new(), &mut found)?;
        Ok(Cases { tests: found.tests, others: found.others, tree })
    }

    fn folder(
        &mut self,
        name: String,
        above: &Map<String, Value>,
        found: &mut Found,
    ) -> Result<Folder> {
        let (path, context) = (self.stored.path.join(&name), || format!("data/{name}"));
        let file = ["test_group.yaml", "testdata.yaml"]
            .map(|file| path.join(file))
            .into_iter()
            .find(|it| it.exists());
        let own = match self.declared.group_settings.get(&name) {
            Some(declared) => Some(declared.clone()),
            None => file.map(|file| yaml::load(&file, &self.settings.constants)).transpose()?,
        };
        let merged: Map<String, Value> =
            above.clone().into_iter().chain(own.clone().unwrap_or_default()).collect();
        let own: Option<GroupSettings> = own.map(yaml::typed).transpose().with_context(context)?;
        let inherited: GroupSettings = yaml::typed(merged.clone()).with_context(context)?;
        if let Some(own) = &own {
            self.warn_of_unknown_keys(&context(), own);
        }
        let has_grader = inherited.grading.as_ref().is_some_and(|grading| grading != "default");
        ensure!(!has_grader || self.usage != Usage::Judging, "custom graders are not supported");

        let (start, mut children) = (found.tests.len(), Vec::new());
        for (inner, test) in self.entries(&name, found)? {
            let is_judged = purpose_of(&inner) == Purpose::Judging;
            match test {
                None => children.extend(
                    Some(Child::Folder(self.folder(inner, &merged, found)?.into()))
                        .filter(|_| is_judged),
                ),
                Some(mut test) => {
                    self.configure(&mut test, &merged).with_context(|| format!("test {inner}"))?;
                    children.extend(is_judged.then_some(Child::Test(found.tests.len())));
                    if is_judged { &mut found.tests } else { &mut found.others }.push(test);
                }
            }
        }
        Ok(Folder { name, own, inherited, children, tests: start..found.tests.len() })
    }

    /// The groups and tests in a folder, by their full names, in the order of judging.
    fn entries(
        &mut self,
        folder: &str,
        found: &mut Found,
    ) -> Result<Vec<(String, Option<TestSpec>)>> {
        let path = self.stored.path.join(folder);
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let listed = files::list(&path)?;
        found.entries += listed.len();
        folder::check_size(found.entries, folder)?;
        let mut groups: BTreeSet<String> =
            listed.iter().filter(|it| it.is_dir()).map(|it| files::name(it)).collect();
        groups.remove("__MACOSX");
        if let Some(name) = groups
            .iter()
            .find(|name| name.ends_with(".files") && purpose_of(folder) == Purpose::Judging)
        {
            bail!("tests with files of their own ({name}) are not supported");
        }
        let mut tests = self.stored_tests(folder, &prefix)?;
        let declared = self.declared.tests.range(prefix.clone()..);
        for (name, plan) in
            declared.map_while(|(name, plan)| Some((name.strip_prefix(&prefix)?, plan)))
        {
            match name.split_once('/') {
                Some((group, _)) => drop(groups.insert(group.to_owned())),
                None => {
                    let test = tests.entry(name.to_owned()).or_default();
                    ensure!(
                        plan.is_some() || !test.stored.is_empty(),
                        "generators.yaml lists {prefix}{name}, but there is no such test in data/"
                    );
                    test.generation.clone_from(plan);
                }
            }
        }
        if folder.is_empty() {
            let is_stray = |name: &&String| {
                purpose_of(name) == Purpose::Other
                    && !name.contains("valid_")
                    && pairs::holds_in_files(&path.join(name))
            };
            for name in groups.iter().filter(is_stray) {
                self.notices.push(Package::TestsInOtherFolder { folder: name.clone() }.into());
            }
            if !tests.is_empty() {
                tests.clear();
                self.notices.push(Package::TestsDirectlyInData.into());
            }
        }
        let mut entries: Vec<(String, Option<TestSpec>)> =
            groups.into_iter().map(|it| (format!("{prefix}{it}"), None)).collect();
        for (name, mut test) in tests {
            let name = format!("{prefix}{name}");
            test.info =
                TestInfo { purpose: purpose_of(folder), ..TestInfo::new(name.clone(), folder) };
            test.info.is_sample = folder.split('/').next() == Some("sample");
            if self.is_usable(&test) {
                entries.push((name, Some(test)));
            }
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }

    fn stored_tests(&mut self, folder: &str, prefix: &str) -> Result<BTreeMap<String, TestSpec>> {
        let is_judged = purpose_of(folder) == Purpose::Judging;
        let mut tests = BTreeMap::new();
        let mut unheard = Vec::new();
        let pairs = pairs::by_extension(
            &self.stored.path.join(folder),
            if is_judged { self.notices } else { &mut unheard },
        )?;
        for pairs::Pair { mut name, input, answer } in pairs {
            let mut full_name = format!("{prefix}{name}");
            // Until `gen` has written it under its new name, the old files are the test.
            if let Some(new_name) = self.renamed.get(&full_name)
                && self.usage == Usage::Judging
            {
                name = files::base_name(new_name).to_owned();
                full_name.clone_from(new_name);
            }
            // `gen` wrote it for a rule that is gone, and will remove it.
            if self.stored.lists(&full_name, INPUT) && !self.declared.tests.contains_key(&full_name)
            {
                continue;
            }
            let mut test = TestSpec::stored(
                TestInfo::default(),
                Blob::at(&input)?,
                answer.as_deref().map(Blob::at).transpose()?,
            );
            let output = input.with_extension(OUTPUT);
            if !is_judged && output.exists() {
                test.stored.insert(OUTPUT.to_owned(), Blob::at(&output)?);
            }
            tests.insert(name, test);
        }
        Ok(tests)
    }

    fn is_usable(&mut self, test: &TestSpec) -> bool {
        let TestInfo { name, purpose, .. } = &test.info;
        let plan = test.generation.as_ref();
        let is_made = plan.is_some_and(|plan| {
            plan.call.is_some() || plan.link.is_some() || plan.files.contains_key(INPUT)
        });
        // A sample may be only for the statement.
        if !is_made && !test.stored.contains_key(INPUT) {
            return false;
        }
        let is_usable = is_made
            || self.can_lack_answers
            || test.stored.contains_key(ANSWER)
            || *purpose != Purpose::Judging;
        if !is_usable {
            let file = format!("data/{name}.in");
            self.notices.push(Package::InputWithoutAnsFile { file }.into());
        }
        is_usable
    }

    fn warn_of_unknown_keys(&mut self, file: &str, settings: &GroupSettings) {
        let is_legacy = self.settings.version == Version::Legacy;
        let place = if is_legacy { IN_LEGACY_GROUP } else { IN_GROUP };
        for (key, value) in &settings.other {
            if !UNUSED_KEYS.contains(&key.as_str()) {
                self.notices.push(unknown_keys::notice(file.to_owned(), key, value, place));
            }
        }
    }

    /// A test's own settings, as generators.yaml states them or as they are stored.
    fn own_settings(&self, name: &str) -> Result<Map<String, Value>> {
        let constants = &self.settings.constants;
        let plan = self.declared.tests.get(name).and_then(Option::as_ref);
        if let Some(stated) = plan.and_then(|plan| plan.files.get("yaml")) {
            return yaml::into_map(yaml::parse(&constants.fill(&stated.read_text()?))?);
        }

        // An included test shares all the files of its original.
        if let Some(original) = plan.and_then(|plan| plan.link.as_ref()) {
            let shared = self.own_settings(original)?;
            if !shared.is_empty() {
                return Ok(shared);
            }
        }
        yaml::load(&self.stored.path.join(format!("{name}.yaml")), constants)
    }

    fn configure(&mut self, test: &mut TestSpec, above: &Map<String, Value>) -> Result<()> {
        let own = self.own_settings(&test.info.name)?;
        if test.generation.as_ref().is_none_or(|plan| plan.link.is_none()) {
            let file = format!("data/{}.yaml", test.info.name);
            self.warn_of_unknown_keys(&file, &yaml::typed(own.clone())?);
        }

        let settings: GroupSettings = yaml::typed(above.clone().into_iter().chain(own).collect())?;
        let by_name = |flags: Option<Flags>| flags.map(Flags::by_name).unwrap_or_default();
        let output_flags =
            by_name(settings.output_validator_args.or(settings.output_validator_flags));
        test.info.checker_arguments = self
            .settings
            .validator_flags
            .iter()
            .cloned()
            .chain(output_flags.into_values().flatten())
            .collect();
        test.info.validator_arguments =
            by_name(settings.input_validator_args.or(settings.input_validator_flags));
        test.info.answer_validator_arguments = by_name(settings.answer_validator_args);
        test.info.arguments = settings.args.0;
        Ok(())
    }
}
