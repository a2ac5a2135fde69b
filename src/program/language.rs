//! The language table, and which language a file is in.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use regex_lite::Regex;
use serde::Deserialize;
use toml::Table;

use super::toolchain::Toolchain;
use crate::files;

const BUILT_IN: &str = include_str!("languages.toml");
const FORMAT: i64 = 1;

/// One entry of the table; docs/languages.md explains the keys.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub name: String,
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub by_choice: bool,
    pub package_codes: Vec<String>,
    pub tools: Vec<String>,
    pub locate: Vec<String>,
    pub version: Option<Vec<String>>,
    pub toolchain_parts: Vec<String>,
    pub readable: Vec<String>,
    pub compile: Vec<Vec<String>>,
    pub run: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub entry: Option<String>,
    pub keep_legacy_encoding: bool,
    pub name_files_by_class: bool,
    pub runtime_mib: u32,
    pub tasks: Option<u16>,
    pub out_of_memory: Vec<String>,
    pub install: String,
    pub greeting: Option<String>,
}

pub struct Language {
    pub id: String,
    pub recipe: Recipe,
    entry: Option<Regex>,
    toolchain: OnceLock<Result<Toolchain, String>>,
    /// Whether the greeting works, once somebody has asked.
    pub(super) health: OnceLock<Result<(), String>>,
}

impl Language {
    fn new(id: &str, table: Table) -> Result<Self> {
        let mut recipe: Recipe = table.try_into()?;
        ensure!(!recipe.run.is_empty(), "`run` is missing");
        ensure!(recipe.compile.iter().all(|step| !step.is_empty()), "`compile` has an empty step");
        if recipe.name.is_empty() {
            recipe.name = id.to_owned();
        }
        for extension in recipe.extensions.iter_mut().chain(&mut recipe.headers) {
            *extension = extension.trim_start_matches('.').to_lowercase();
        }
        let entry = recipe.entry.as_deref().map(Regex::new).transpose().context("`entry`")?;
        Ok(Self {
            id: id.to_owned(),
            recipe,
            entry,
            toolchain: OnceLock::new(),
            health: OnceLock::new(),
        })
    }

    /// Found on first use, so shims are resolved once.
    pub fn toolchain(&self) -> Result<&Toolchain> {
        let find = || Toolchain::find(&self.recipe).map_err(|error| format!("{error:#}"));
        self.toolchain.get_or_init(find).as_ref().map_err(|error| anyhow!("{error}"))
    }

    /// Whether the text has what starts a program, such as a function `main`.
    pub fn looks_like_entry(&self, text: &str) -> bool {
        self.entry.as_ref().is_some_and(|pattern| pattern.is_match(text))
    }

    pub fn is_source(&self, name: &str) -> bool {
        self.recipe.extensions.contains(&extension(name))
    }

    pub fn is_header(&self, name: &str) -> bool {
        self.recipe.headers.contains(&extension(name))
    }

    pub fn is_executable(&self) -> bool {
        self.id == "executable"
    }
}

/// In lower case. `.C` is C++, unless the whole name is in capitals.
pub(super) fn extension(name: &str) -> String {
    match name.rsplit_once('.') {
        Some((stem, "C")) if stem.chars().any(char::is_lowercase) => "cpp".to_owned(),
        Some((_, extension)) => extension.to_lowercase(),
        None => String::new(),
    }
}

/// Where languages share an extension, the earlier one takes it.
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// The built-in table, changed by the user's file, with the `chosen` languages first.
    pub fn load(user_file: Option<&Path>, chosen: &[String]) -> Result<Self> {
        let mut tables = parse(BUILT_IN)?;
        let built_in: Vec<String> = tables.keys().cloned().collect();
        let mut build = || -> Result<Vec<Arc<Language>>> {
            if let Some(path) = user_file {
                for (id, changes) in parse(&files::read_text(path)?)? {
                    tables.entry(id).or_default().extend(changes);
                }
            }
            let language =
                |id: &String| -> Result<Language> { Language::new(id, inherited(&tables, id)?) };
            let named =
                |id: &String| language(id).map(Arc::new).with_context(|| format!("language {id}"));
            tables.keys().map(named).collect()
        };
        let mut languages =
            build().with_context(|| user_file.unwrap_or(Path::new("")).display().to_string())?;
        languages.sort_by_key(|it| {
            (!chosen.contains(&it.id), it.recipe.by_choice, built_in.contains(&it.id))
        });
        let languages = Self(languages);
        for id in chosen {
            languages.named(id)?;
        }
        Ok(languages)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    pub fn named(&self, id: &str) -> Result<Arc<Language>> {
        self.iter().find(|language| language.id == id).cloned().with_context(|| {
            let known = self.iter().filter(|it| !it.recipe.extensions.is_empty());
            let known: Vec<&str> = known.map(|it| it.id.as_str()).collect();
            format!("no language is called {id}; there are {}", known.join(", "))
        })
    }

    pub fn of_file(&self, name: &str) -> Option<Arc<Language>> {
        self.iter().find(|language| language.is_source(name)).cloned()
    }

    /// The language of ready programs, if a file that starts with `head` is one.
    pub fn of_executable(&self, head: &[u8]) -> Option<Arc<Language>> {
        // Of ELF's types, 2 and 3 run; object files and core dumps do not.
        let is_binary = head.starts_with(b"\x7fELF") && matches!(head.get(16), Some(2 | 3));
        let is_ready = is_binary || head.starts_with(b"#!");
        self.iter().find(|language| is_ready && language.is_executable()).cloned()
    }
}

fn parse(text: &str) -> Result<BTreeMap<String, Table>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        format: Option<i64>,
        #[serde(default)]
        languages: BTreeMap<String, Table>,
    }
    match toml::from_str(text)? {
        File { format: None | Some(FORMAT), languages } => Ok(languages),
        File { format: Some(other), .. } => {
            bail!("it has format {other}, and this verdikt reads {FORMAT}")
        }
    }
}

/// A language's keys, with those of the languages that it is `like`.
fn inherited(tables: &BTreeMap<String, Table>, id: &str) -> Result<Table> {
    let mut table = tables[id].clone();
    for _ in 0..tables.len() {
        let Some(like) = table.remove("like") else { return Ok(table) };
        let base = like.as_str().and_then(|like| tables.get(like));
        let mut base = base.with_context(|| format!("`like` names no language: {like}"))?.clone();
        base.remove("name");
        base.extend(table);
        table = base;
    }
    bail!("`like` goes round in a circle")
}
