//! The programs that come with a problem: validators and sample submissions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::expectation::{Expectation, Expectations};
use super::settings::Version;
use super::yaml::{self, Constants, Yaml};
use crate::files;
use crate::program::{Draft, Language, Languages};

pub struct Jury {
    pub root: PathBuf,
    pub version: Version,
    pub(super) constants: Constants,
    pub(super) input_arguments: Vec<Value>,
}

pub struct InputValidator {
    pub name: String,
    /// The program, or why it is skipped.
    pub draft: Result<Draft, String>,
}

pub struct Example {
    /// Relative to submissions/.
    pub name: String,
    /// The program, or why it is skipped.
    pub draft: Result<Draft, String>,
    pub expectation: Expectation,
}

impl Jury {
    /// For a folder in the package layout that has no settings.
    pub fn new(root: PathBuf) -> Self {
        Self {
            root,
            version: Version::Legacy,
            constants: Constants::default(),
            input_arguments: Vec::new(),
        }
    }

    pub fn input_validators(&self, languages: &Languages) -> Result<Vec<InputValidator>> {
        let paths = [
            files::list(&self.root.join("input_validators"))?,
            files::list(&self.root.join("input_format_validators"))?,
        ];
        let validator = |path: &PathBuf| InputValidator {
            name: files::name(path),
            draft: runnable(self.validator(path, languages)),
        };
        Ok(paths.iter().flatten().map(validator).collect())
    }

    /// The flags of an input validator for the test at `index`.
    pub fn input_arguments(&self, validator: &str, index: usize) -> Vec<String> {
        let stem = validator.rsplit_once('.').map_or(validator, |(stem, _)| stem);
        let flags = self.input_arguments.get(index).and_then(|flags| match flags {
            Value::Object(map) if map.contains_key("flags") => map
                .get("flags")
                .filter(|_| map.get("name").is_none_or(|name| name == validator || name == stem)),
            Value::Object(map) => map.get(validator).or(map.get(stem)),
            _ => Some(flags),
        });
        flags.map(yaml::words).unwrap_or_default()
    }

    pub(super) fn output_validators(&self, languages: &Languages) -> Result<Vec<Draft>> {
        let whole = self.root.join("output_validator");
        let mut paths = match &files::list(&whole)?[..] {
            [] => files::list(&self.root.join("output_validators"))?,
            [nested] if nested.is_dir() => vec![nested.clone()],
            _ => vec![whole],
        };
        let is_clutter = |name: &str| {
            name == "__pycache__"
                || [".md", ".txt", ".disabled", ".o", "~"].iter().any(|end| name.ends_with(end))
                || languages.iter().any(|language| language.is_header(name))
        };
        paths.retain(|path| !is_clutter(&files::name(path)));
        // A binary beside a source is what somebody built from it.
        let is_binary =
            |path: &PathBuf| files::read(path).is_ok_and(|content| content.starts_with(b"\x7fELF"));
        paths.retain(|path| !is_binary(path));
        let load = |path: &PathBuf| {
            self.validator(path, languages)
                .with_context(|| format!("the output validator {}", files::name(path)))
        };
        paths.iter().map(load).collect()
    }

    pub fn examples(
        &self,
        languages: &Languages,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Example>> {
        let folder = self.root.join("submissions");
        let settings = Yaml::load(&folder.join("submissions.yaml"), &Constants::default())?;
        let expectations =
            Expectations::new(&settings, self.version, warnings).context("submissions.yaml")?;
        let mut examples = Vec::new();
        for kind in files::list(&folder)? {
            for path in files::list(&kind)? {
                let name = format!("{}/{}", files::name(&kind), files::name(&path));
                let expectation = expectations.of(&name);
                let (language, entry) = expectations.language_and_entry(&name);
                let draft = self.program(&path, languages, language.as_deref(), entry.as_deref());
                examples.push(Example { name, draft: runnable(draft), expectation });
            }
        }
        Ok(examples)
    }

    /// A file or a folder of them, with the problem's constants filled in.
    pub(super) fn read_program(&self, path: &Path) -> Result<Vec<(String, Vec<u8>)>> {
        let mut originals = if path.is_dir() {
            files::read_tree(path)?
        } else {
            vec![(files::name(path), files::read(path)?)]
        };
        originals.retain(|(name, _)| {
            !name.split('/').any(|part| part.starts_with('.') || part == "__pycache__")
        });
        let filled = |content: Vec<u8>| match String::from_utf8(content) {
            Ok(text) => self.constants.fill(&text).into_bytes(),
            Err(binary) => binary.into_bytes(),
        };
        Ok(originals.into_iter().map(|(name, content)| (name, filled(content))).collect())
    }

    fn validator(&self, path: &Path, languages: &Languages) -> Result<Draft> {
        if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
            return Draft::new(&languages.named("scripted")?, self.read_program(path)?);
        }
        self.program(path, languages, None, None).or_else(|error| {
            match &self.read_program(path)?[..] {
                [(name, script)]
                    if script.starts_with(b"#!")
                        && !name.ends_with(".disabled")
                        && languages.of_file(name).is_none() =>
                {
                    Draft::new(
                        &languages.named("executable")?,
                        vec![(name.clone(), script.clone())],
                    )
                }
                _ => Err(error),
            }
        })
    }

    fn program(
        &self,
        path: &Path,
        languages: &Languages,
        code: Option<&str>,
        entry: Option<&str>,
    ) -> Result<Draft> {
        ensure!(!files::name(path).ends_with(".disabled"), "disabled");
        let mut originals = self.read_program(path)?;
        let has_code = |language: &&Arc<Language>| {
            code.is_some_and(|code| {
                language.id == code || language.recipe.package_codes.iter().any(|it| it == code)
            })
        };
        let language = match (code, languages.iter().find(has_code)) {
            (Some(code), None) => bail!("{code} is not among the languages"),
            (_, Some(language)) => Arc::clone(language),
            (None, None) => language_of(&originals, languages)?,
        };
        let rank = |(name, content): &(String, Vec<u8>)| {
            let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
            let is_named = entry.is_some_and(|entry| entry == name || entry == stem);
            let is_usual = matches!(stem, "main" | "Main" | "__main__");
            [
                is_named,
                language.is_source(name),
                language.looks_like_entry(&String::from_utf8_lossy(content)),
                is_usual,
            ]
            .map(|it| !it)
        };
        originals.sort_by_cached_key(rank);
        let first_line =
            originals.first().and_then(|(_, content)| content.split(|&byte| byte == b'\n').next());
        let first_line = String::from_utf8_lossy(first_line.unwrap_or_default());
        ensure!(
            !(first_line.starts_with("#!") && first_line.contains("python2")),
            "Python 2 is not among the languages"
        );
        Draft::new(&language, originals)
    }
}

fn language_of(originals: &[(String, Vec<u8>)], languages: &Languages) -> Result<Arc<Language>> {
    let mut found: Vec<Arc<Language>> =
        originals.iter().filter_map(|(name, _)| languages.of_file(name)).collect();
    found.sort_by(|a, b| a.id.cmp(&b.id));
    found.dedup_by(|a, b| a.id == b.id);
    match (&found[..], originals) {
        ([language], _) => Ok(Arc::clone(language)),
        ([], [(_, content)]) if content.contains(&0) => bail!("a build product"),
        ([], _) => bail!("not in any of the languages"),
        _ => bail!("in several languages"),
    }
}

/// Any reason why a program cannot be tried here, a missing compiler included.
fn runnable(draft: Result<Draft>) -> Result<Draft, String> {
    let checked = draft.and_then(|draft| draft.language.toolchain().map(drop).map(|()| draft));
    checked.map_err(|error| format!("{error:#}"))
}
