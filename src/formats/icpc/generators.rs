//! BAPCtools' generators/generators.yaml: the tests that a package declares, and how each is made.
//!
//! Names, numbers and seeds are those that `bt generate` gives. Its older dialect is read too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::numbering::{counted, named};
use super::unknown_keys::{self, IN_GROUP};
use super::yaml::{self, Number, OtherKeys, Words};
use crate::blob::Blob;
use crate::formats::constants::Constants;
use crate::formats::programs::{self, Hints};
use crate::formats::{Source, command, inside};
use crate::notice::Notice;
use crate::problem::{Generation, GeneratorCall, JuryProgram, SEED_MARK, Seeding, TestFiles, Tool};
use crate::{files, text};

/// The files of a test that can be stated, copied or generated.
const EXTENSIONS: [&str; 11] = [
    "in",
    "ans",
    "out",
    "yaml",
    "interaction",
    "hint",
    "desc",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];
const CASE_KEYS: [&str; 5] = ["generate", "copy", "count", "match", "input"];
/// Keys that have no bearing on the tests' data.
const UNUSED_KEYS: [&str; 8] = [
    "type",
    "version",
    "gitignore_generated",
    "visualizer",
    "parallel",
    "extensions",
    "match",
    "generators",
];
/// The groups at the top are numbered in this order.
const TOP_ORDER: [&str; 6] =
    ["sample", "secret", "invalid_output", "invalid_answer", "invalid_input", "valid_output"];
const MAX_TESTS: usize = 100_000;

/// Paths are relative to data/.
#[derive(Default)]
pub struct Declared {
    /// None for a test that is only listed, and must be stored.
    pub tests: BTreeMap<String, Option<Generation>>,
    pub group_settings: BTreeMap<String, Map<String, Value>>,
    pub generators: BTreeMap<String, Tool>,
    /// The solution that is named at the top.
    pub solution: Option<Tool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    #[serde(alias = "input")]
    generate: Option<String>,
    copy: Option<String>,
    count: Option<Value>,
    data: Value,
    include: Words,
    #[serde(rename = "test_group.yaml", alias = "testdata.yaml")]
    settings: Option<Map<String, Value>>,
    solution: Option<String>,
    random_salt: Option<String>,
    retries: Option<Number>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Clone, Default)]
struct Inherited {
    solution: Option<Tool>,
    salt: String,
    attempts: u64,
}

struct Reader<'a> {
    source: &'a Source<'a>,
    constants: &'a Constants,
    notices: &'a mut Vec<Notice>,
    /// The programs that are made of several files.
    bundles: BTreeMap<String, Words>,
    declared: Declared,
    solutions: BTreeMap<String, Tool>,
    /// For each key, the tests of each node that has it.
    by_key: BTreeMap<String, Vec<Vec<String>>>,
    /// All tests in lists share one counter.
    numbered: usize,
    width: usize,
}

pub fn load(
    source: &Source<'_>,
    constants: &Constants,
    notices: &mut Vec<Notice>,
) -> Result<Declared> {
    let top = yaml::load(&source.root.join("generators/generators.yaml"), &Constants::default())?;
    let read = |width: usize, notices: &mut Vec<Notice>| -> Result<(Declared, usize)> {
        let bundles = yaml::into_map(top.get("generators").cloned().unwrap_or_default())
            .and_then(yaml::typed)?;
        let (declared, solutions, by_key) = Default::default();
        let mut reader = Reader {
            source,
            constants,
            notices,
            bundles,
            declared,
            solutions,
            by_key,
            numbered: 0,
            width,
        };
        reader.group("", top.clone(), &Inherited { attempts: 1, ..Inherited::default() })?;
        Ok((reader.declared, reader.numbered))
    };
    // The width of the numbers depends on how many there are.
    let both =
        read(1, &mut Vec::new()).and_then(|(_, count)| read(count.to_string().len(), notices));
    Ok(both.context("generators.yaml")?.0)
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

fn is_case(node: &Value) -> bool {
    let is_case_key =
        |key: &String| CASE_KEYS.contains(&key.as_str()) || EXTENSIONS.contains(&key.as_str());
    node.as_object().is_none_or(|map| {
        map.keys().any(is_case_key) || map.get("type").is_some_and(|it| it == "testcase")
    })
}

impl Reader<'_> {
    /// Returns the tests that it holds, at any depth.
    fn group(
        &mut self,
        path: &str,
        map: Map<String, Value>,
        above: &Inherited,
    ) -> Result<Vec<String>> {
        let (node, inherited) =
            self.node(path, map, above).with_context(|| format!("data/{path}"))?;
        if path.is_empty() {
            self.declared.solution.clone_from(&inherited.solution);
        }
        if let Some(settings) = node.settings {
            let filled =
                serde_json::from_str(&self.constants.fill(&Value::Object(settings).to_string()))?;
            self.declared.group_settings.insert(path.to_owned(), filled);
        }
        let is_numbered = node.data.is_array();
        let maps = if let Value::Array(items) = node.data { items } else { vec![node.data] };
        let maps = maps.into_iter().map(yaml::into_map).collect::<Result<Vec<_>>>();
        let mut children: Vec<(String, Value)> =
            maps.with_context(|| format!("data/{path}"))?.into_iter().flatten().collect();
        if path.is_empty() {
            let place =
                |key: &str| TOP_ORDER.iter().position(|it| *it == key.trim_end_matches('s'));
            children.sort_by_key(|(key, _)| place(key).unwrap_or(TOP_ORDER.len()));
        }
        let group_width =
            children.iter().filter(|(_, child)| !is_case(child)).count().to_string().len();
        let (mut tests, mut groups) = (Vec::new(), 0);
        for (key, child) in children {
            let own = if is_case(&child) {
                let context = || format!("data/{}", join(path, &key));
                self.cases(path, &key, is_numbered, child, &inherited).with_context(context)?
            } else {
                groups += 1;
                let name = named(is_numbered.then_some((groups, group_width)), &key)?;
                self.group(&join(path, &name), yaml::into_map(child)?, &inherited)?
            };
            self.by_key.entry(key).or_default().push(own.clone());
            tests.extend(own);
        }
        for key in &node.include.0 {
            tests.extend(self.include(path, key).with_context(|| format!("data/{path}"))?);
        }
        Ok(tests)
    }

    fn node(
        &mut self,
        path: &str,
        map: Map<String, Value>,
        above: &Inherited,
    ) -> Result<(Node, Inherited)> {
        let node: Node = yaml::typed(map)?;
        let is_known = |key: &&String| {
            UNUSED_KEYS.contains(&key.as_str()) || EXTENSIONS.contains(&key.as_str())
        };
        let unknown = node.other.keys().filter(|key| !is_known(key));
        for key in unknown {
            let file = format!("data/{path} in generators.yaml");
            self.notices.push(unknown_keys::notice(file, key, &node.other[key], IN_GROUP));
        }
        let inherited = Inherited {
            solution: node.solution.as_ref().map(|it| self.solution(it)).or(above.solution.clone()),
            salt: node.random_salt.clone().unwrap_or_else(|| above.salt.clone()),
            attempts: node.retries.map_or(above.attempts, |it| it.0.clamp(1.0, 1000.0) as u64),
        };
        Ok((node, inherited))
    }

    fn cases(
        &mut self,
        folder: &str,
        key: &str,
        is_numbered: bool,
        node: Value,
        above: &Inherited,
    ) -> Result<Vec<String>> {
        let map = match node {
            Value::String(text) => {
                match text.trim().strip_suffix(".in").filter(|it| !it.contains(' ')) {
                    Some(base) => Map::from_iter([("copy".into(), base.into())]),
                    None => Map::from_iter([("generate".into(), text.into())]),
                }
            }
            other => yaml::into_map(other)?,
        };
        let (node, inherited) = self.node(&join(folder, key), map, above)?;
        let mut names = Vec::new();
        for (ending, value) in counted(node.count.as_ref())? {
            self.numbered += usize::from(is_numbered);
            let number = is_numbered.then_some((self.numbered, self.width));
            let name = join(folder, &(named(number, key)? + &ending));
            let call =
                node.generate.as_ref().map(|it| self.call(it, value, &inherited)).transpose()?;
            let files = self.stated_files(&node)?;
            let plan = Generation {
                call,
                files,
                solution: inherited.solution.clone(),
                link: None,
                is_from_spec: false,
            };
            self.declare(
                &name,
                Some(plan).filter(|plan| plan.call.is_some() || !plan.files.is_empty()),
            )?;
            names.push(name);
        }
        Ok(names)
    }

    fn declare(&mut self, name: &str, plan: Option<Generation>) -> Result<()> {
        ensure!(
            self.declared.tests.len() < MAX_TESTS,
            "it declares more than the limit of {MAX_TESTS} tests"
        );
        ensure!(
            self.declared.tests.insert(name.to_owned(), plan).is_none(),
            "{name} is declared twice"
        );
        Ok(())
    }

    fn include(&mut self, folder: &str, key: &str) -> Result<Vec<String>> {
        let targets = match self.by_key.get(key).map(Vec::as_slice) {
            Some([only]) => only.clone(),
            Some(_) => bail!("it includes `{key}`, which is the key of several"),
            None => bail!(
                "it includes `{key}`, which is not defined before it{}",
                text::suggestion(key, self.by_key.keys().map(String::as_str))
            ),
        };
        let mut links = Vec::new();
        for target in targets {
            let earlier =
                self.declared.tests.get(&target).and_then(|plan| plan.as_ref()?.link.clone());
            let name = join(folder, files::base_name(&target));
            // Two included groups may share a test.
            if !self.declared.tests.contains_key(&name) {
                self.declare(
                    &name,
                    Some(Generation {
                        link: Some(earlier.unwrap_or(target)),
                        ..Generation::default()
                    }),
                )?;
                links.push(name);
            }
        }
        Ok(links)
    }

    fn call(
        &mut self,
        stated: &str,
        count: Option<i64>,
        inherited: &Inherited,
    ) -> Result<GeneratorCall> {
        let mut command = self.constants.fill(stated);
        if let Some(count) = count {
            command = command.replace("{count}", &count.to_string());
        }
        let command = command.trim();
        let copy =
            count.filter(|count| *count != 1).map(|count| format!(":{}", i128::from(count) - 1));
        let hashed = format!("{}{}{command}", inherited.salt, copy.unwrap_or_default());
        let marked = regex::Regex::new(r"\{seed(:\d+)?\}")?.replace_all(command, SEED_MARK);
        let mut words = command::split(&marked.replace("{name}", "testcase"))?.into_iter();
        let generator = words.next().context("its command is empty")?;
        if !self.declared.generators.contains_key(&generator) {
            self.declared.generators.insert(generator.clone(), self.generator(&generator));
        }
        let seeding =
            if marked.contains(SEED_MARK) { Seeding::Hashed(hashed) } else { Seeding::None };
        Ok(GeneratorCall {
            generator,
            arguments: words.collect(),
            seeding,
            attempts: inherited.attempts,
            output_file: None,
        })
    }

    /// A path that starts with `/` is from the package's root.
    fn path(&self, stated: &str) -> std::path::PathBuf {
        let root = &self.source.root;
        stated
            .strip_prefix('/')
            .map_or_else(|| root.join("generators").join(stated), |it| root.join(it))
    }

    fn generator(&self, name: &str) -> Tool {
        let (languages, constants) = (&self.source.machine.languages, Some(self.constants));
        let load = || {
            let Some(Words(parts)) = self.bundles.get(name) else {
                let hints = Hints { constants, ..Hints::default() };
                let program = programs::at(String::new(), &self.path(name), &hints, languages);
                return Ok(program.source.clone()?);
            };
            let originals = parts.iter().map(|part| programs::read(&self.path(part), constants));
            let hints =
                Hints { entry: parts.first().map(|it| files::base_name(it)), ..Hints::default() };
            programs::of_files(originals.collect::<Result<Vec<_>>>()?.concat(), &hints, languages)
        };
        let source = load();
        // BAPCtools prefers PyPy, whose sets have another order.
        let is_python = source.as_ref().is_ok_and(|it| {
            let first_line =
                it.own_code().next().and_then(|(_, text)| text.lines().next().map(String::from));
            it.language.id == "python"
                && !first_line
                    .is_some_and(|line| line.starts_with("#!") && line.contains("cpython"))
        });
        let preferred = (is_python && !languages.is_chosen("python"))
            .then(|| languages.named("pypy").ok())
            .flatten();
        Tool::Program(Arc::new(JuryProgram {
            name: name.to_owned(),
            source: source.map_err(Into::into),
            preferred,
        }))
    }

    fn solution(&mut self, stated: &str) -> Tool {
        let path = self.source.root.join(stated.trim_start_matches('/'));
        let hints = Hints { constants: Some(self.constants), ..Hints::default() };
        let name = stated.trim_start_matches('/').trim_start_matches("submissions/");
        let load = || {
            Tool::Program(programs::at(
                name.to_owned(),
                &path,
                &hints,
                &self.source.machine.languages,
            ))
        };
        self.solutions.entry(stated.to_owned()).or_insert_with(load).clone()
    }

    /// Those that are copied, and over them those that are written out.
    fn stated_files(&self, node: &Node) -> Result<TestFiles> {
        let mut files = TestFiles::new();
        if let Some(base) = &node.copy {
            let base = base.strip_suffix(".in").unwrap_or(base);
            for extension in EXTENSIONS.into_iter().chain(["png", "jpg", "svg"]) {
                let path = self.path(&format!("{base}.{extension}"));
                if Path::exists(&path) {
                    files.insert(
                        extension.to_owned(),
                        Blob::at(&inside(&self.source.root, &path)?)?,
                    );
                }
            }
            ensure!(!files.is_empty(), "there is no generators/{base}.in to copy");
        }
        let mut links = BTreeSet::new();
        for (extension, value) in
            node.other.iter().filter(|(key, _)| EXTENSIONS.contains(&key.as_str()))
        {
            let content = match (value, value.get("link").and_then(Value::as_str)) {
                (Value::String(text), _) if text.is_empty() || text.ends_with('\n') => text.clone(),
                (Value::String(text), _) => format!("{text}\n"),
                (Value::Object(map), _) if extension == "yaml" => yaml::write(map),
                (_, Some(target)) => {
                    links.insert((extension, target));
                    continue;
                }
                _ => bail!("`{extension}` must be a string"),
            };
            files.insert(extension.clone(), content.into_bytes().into());
        }
        for (extension, target) in links {
            files.extend(files.get(target).cloned().map(|file| (extension.clone(), file)));
        }
        Ok(files)
    }
}
