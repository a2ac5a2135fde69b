//! One entry of the language table. docs/languages.md explains the keys.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::Context;
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::blob::Blob;

const SCRIPTS: [(&str, &str); 3] = [
    ("CompileJava.java", include_str!("scripts/CompileJava.java")),
    ("check_python.py", include_str!("scripts/check_python.py")),
    ("sitecustomize.py", include_str!("scripts/sitecustomize.py")),
];

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub name: String,
    pub install: String,
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub libraries: Vec<String>,
    pub by_choice: bool,
    pub if_installed: bool,
    pub for_validators: bool,
    pub package_codes: Vec<String>,

    pub tools: Vec<String>,
    pub runtime: Option<String>,
    pub python_package: Option<String>,
    pub locate: Vec<String>,
    pub version: Option<Vec<String>>,
    pub slow_version: bool,
    pub toolchain_parts: Vec<String>,
    pub readable: Vec<String>,
    pub reads_proc: bool,

    pub compile: Vec<Vec<String>>,
    pub flags: Vec<String>,
    pub warning_flags: Vec<String>,
    pub optional_flags: Vec<String>,
    pub path_flags: Vec<String>,
    pub run_flags: Option<Pattern>,
    pub refused_flags: Vec<FlagRule>,
    pub limited_flags: Vec<FlagRule>,
    pub variants: Vec<Variant>,
    pub compile_error_note: String,
    pub prebuilt: Option<Prebuilt>,
    pub compile_server: Server,
    pub fork_server: Server,
    pub jar: Option<String>,
    pub debug_flags: Vec<String>,
    pub unset_variable_flags: Vec<String>,
    pub debug_environment: BTreeMap<String, String>,
    pub run: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub runtime_mib: u32,
    pub tasks: Option<u16>,
    pub out_of_memory: Vec<String>,
    pub uncaught: Vec<String>,
    pub needs_namespaces: Vec<String>,
    pub innermost_frame_last: bool,
    pub greeting: Greeting,

    pub comments: Vec<String>,
    pub entry: Option<Pattern>,
    pub module: Option<Pattern>,
    pub imports: Option<Pattern>,
    pub defines: Option<Pattern>,
    pub defines_variable: Option<Pattern>,
    pub declares_variable: Option<Pattern>,
    pub joins_folder: bool,
    pub project_file: Option<String>,
    pub keep_legacy_encoding: bool,
    pub name_files_by_class: bool,
    pub name_separator: Option<char>,
}

/// Programs that print something. The first that compiles shows whether the toolchain works.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "`greeting` must be a text, or a list of texts")]
pub enum Greeting {
    One(String),
    Several(Vec<String>),
}

impl Default for Greeting {
    fn default() -> Self {
        Self::Several(Vec::new())
    }
}

impl Greeting {
    pub fn sources(&self) -> &[String] {
        match self {
            Self::One(source) => std::slice::from_ref(source),
            Self::Several(sources) => sources,
        }
    }
}

/// Another way to compile. The first that applies is tried before the usual way.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Variant {
    /// It applies if a file's name matches.
    pub file: Option<Pattern>,
    /// It applies if the tool succeeds with `flags` and these arguments.
    pub probe: Vec<String>,
    pub flags: Option<Vec<String>>,
    pub compile: Option<Vec<Vec<String>>>,
}

/// Compiler flags that do not work here as they do elsewhere.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FlagRule {
    pub flag: Pattern,
    pub reason: String,
}

/// What many builds would each make from the toolchain alone, and is made once.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prebuilt {
    /// Finds the names of the parts that a source can use.
    pub wants: Pattern,
    #[serde(default)]
    pub single_source: bool,
    /// The number of builds that must have wanted it before it is made.
    pub pays_from: u32,
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    pub build: Vec<Vec<String>>,
    /// What `{prebuilt}` stands for in `compile`.
    pub words: Vec<String>,
}

/// A process that pays for a slow start only once. Without a script, there is none.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    /// One of verdikt's own.
    pub script: String,
    /// Starts a compile server, in the script's folder.
    pub command: Vec<String>,
    /// The number of builds that must have wanted it before it is started.
    pub pays_from: u32,
    /// Setting it to the script's folder turns `run` into a fork server.
    pub variable: String,
}

impl Server {
    pub fn is_stated(&self) -> bool {
        !self.script.is_empty()
    }

    pub fn source(&self) -> anyhow::Result<Blob> {
        let script = SCRIPTS.iter().find(|(name, _)| *name == self.script);
        let (_, source) = script.with_context(|| format!("there is no script {}", self.script))?;
        Ok(source.as_bytes().into())
    }
}

/// A regular expression. Most are never needed, so each is compiled on first use.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), compiled: OnceLock::new() }
    }

    pub fn regex(&self) -> Result<&Regex, regex::Error> {
        self.compiled.get_or_init(|| Regex::new(&self.text)).as_ref().map_err(Clone::clone)
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_ok_and(|regex| regex.is_match(text))
    }

    /// Of each match, the first group that took part, or else the whole.
    pub fn find_all<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let matches = self.regex().into_iter().flat_map(|regex| regex.captures_iter(text));
        let found = matches.filter_map(|it| it.iter().skip(1).flatten().next().or(it.get(0)));
        found.map(|it| it.as_str()).collect()
    }
}

impl Recipe {
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let own = [
            &self.entry,
            &self.module,
            &self.imports,
            &self.defines,
            &self.defines_variable,
            &self.declares_variable,
            &self.run_flags,
        ];
        let of_variants = self.variants.iter().map(|variant| &variant.file);
        let of_prebuilt = self.prebuilt.iter().map(|prebuilt| &prebuilt.wants);
        let of_rules = self.refused_flags.iter().chain(&self.limited_flags).map(|rule| &rule.flag);
        own.into_iter().chain(of_variants).flatten().chain(of_prebuilt).chain(of_rules)
    }
}
