//! The build copy of a program: decoded, and named as its compiler wants. Originals never change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::language::{self, Language};
use super::recipe::{Prebuilt, Variant};
use super::{StatedFlags, java};
use crate::blob::Blob;
use crate::{files, fingerprint, text};

/// Contents by relative name.
pub type Files = BTreeMap<String, Vec<u8>>;

/// How much of an answer is read to tell its encoding.
const ENCODING_SAMPLE_BYTES: u64 = 64 << 10;

const PROLOG_SUPPORT: [(&str, &str); 2] = [
    ("verdikt_driver.pl", include_str!("verdikt_driver.pl")),
    ("verdikt_support.pl", include_str!("verdikt_support.pl")),
];

/// A program as it was handed in.
#[derive(Clone)]
pub struct Source {
    pub language: Arc<Language>,
    /// The entry point comes first.
    pub files: Vec<SourceFile>,
    /// Files that the compiler can read, but is not asked to compile.
    pub surroundings: Vec<SourceFile>,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Relative to the program's root, and inside it.
    pub name: String,
    pub path: PathBuf,
}

#[derive(Clone)]
pub struct BuildInput {
    pub language: Arc<Language>,
    pub files: Files,
    /// What the compiler can read besides. None of it is compiled unless the compiler asks for it.
    surroundings: Files,
    pub entry: String,
    /// Of the author's text alone, whatever the files are called.
    pub text_fingerprint: String,
    /// The name here of each of the author's files, and the author's name for it. The entry is first.
    pub own_files: Vec<(String, String)>,
    /// It is built and run with the recipe's debugging flags.
    pub is_for_debugging: bool,
    /// Those that the user has stated. They follow the language's own.
    pub compile_flags: StatedFlags,
}

impl BuildInput {
    pub fn load(source: &Source) -> Result<Self> {
        let read =
            source.files.iter().map(|file| Ok((file.name.clone(), files::read(&file.path)?)));
        let mut input = Self::new(&source.language, read.collect::<Result<_>>()?)?;

        for file in &source.surroundings {
            let content = decoded(&source.language, &file.name, files::read(&file.path)?)?;
            // What the build makes has a name like `verdikt.out`.
            let is_free = !file.name.starts_with("verdikt.")
                && !collides(&file.name, &input.files)
                && !collides(&file.name, &input.surroundings);
            if is_free {
                input.surroundings.insert(file.name.clone(), content);
            }
        }
        Ok(input)
    }

    /// The entry comes first.
    pub fn new(language: &Arc<Language>, originals: Vec<(String, Vec<u8>)>) -> Result<Self> {
        let mut own_files = Vec::new();
        let mut files = Files::new();
        for (original, content) in originals {
            let content = decoded(language, &original, content)?;
            let name = build_name(language, &original, &content, own_files.is_empty());
            if let std::collections::btree_map::Entry::Vacant(free) = files.entry(name.clone()) {
                free.insert(content);
                own_files.push((name, original));
            }
        }
        let mut texts: Vec<&[u8]> = files.values().map(|content| content.trim_ascii()).collect();
        texts.sort_unstable();
        let text_fingerprint = fingerprint::of_parts(texts);
        if language.is_source(PROLOG_SUPPORT[0].0) {
            files.extend(PROLOG_SUPPORT.map(|(name, text)| (name.to_owned(), text.into())));
        }
        let entry = own_files.first().context("a program needs a file")?.0.clone();
        Ok(Self {
            language: Arc::clone(language),
            files,
            surroundings: Files::new(),
            entry,
            text_fingerprint,
            own_files,
            is_for_debugging: false,
            compile_flags: StatedFlags::default(),
        })
    }

    /// Lays a problem's files over the author's. One with a standard entry's name is a driver.
    pub fn include(&mut self, included: &Files) {
        self.files.extend(included.clone());
        self.surroundings.retain(|name, _| !collides(name, included));
        let is_driver = |name: &&String| {
            let stem = name.rsplit_once('.').map(|(stem, _)| stem);
            self.language.is_source(name) && matches!(stem, Some("main" | "Main" | "__main__"))
        };
        if let Some(driver) = included.keys().find(is_driver) {
            self.entry = driver.clone();
        }
    }

    /// A compiler that keeps a source's old encoding makes a program that prints in it. That is
    /// right if the answers have the same encoding. If they are UTF-8, the source is converted.
    pub fn match_encoding<'a>(&mut self, answers: impl IntoIterator<Item = &'a Blob>) {
        // With gcc's `-finput-charset` or `-fexec-charset`, the user has decided.
        let is_stated = self.compile_flags.iter().any(|flag| flag.contains("-charset="));
        if !self.language.recipe.keep_legacy_encoding || is_stated {
            return;
        }
        let mut legacy = Vec::new();
        for (name, content) in self.files.iter_mut().chain(&mut self.surroundings) {
            if self.language.is_code(name) && str::from_utf8(content).is_err() {
                legacy.push(content);
            }
        }
        if !legacy.is_empty() && answers.into_iter().any(is_utf8_beyond_ascii) {
            for content in legacy {
                *content = text::decode(content).into_owned().into_bytes();
            }
        }
    }

    /// Everything that decides what is built and how it runs.
    pub fn fingerprint(&self) -> Result<String> {
        let mode = [u8::from(self.is_for_debugging)];
        let flags = fingerprint::of_value(&self.compile_flags);
        let language = self.language.fingerprint()?;
        let settings = [language.as_bytes(), self.entry.as_bytes(), &mode, flags.as_bytes()];
        let files = self.files.iter().flat_map(|(name, content)| [name.as_bytes(), content]);
        let around = self.surroundings.iter().flat_map(|(name, text)| [name.as_bytes(), text]);
        Ok(fingerprint::of_parts(files.chain(settings).chain(around)))
    }

    /// All that is in the folder while the compiler runs.
    pub(super) fn visible_files(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.files.iter().chain(&self.surroundings)
    }

    /// What must be gone before the program runs, or its author's `input.txt` could stand in for
    /// the test. Code stays, because an interpreter reads it only then.
    pub(super) fn only_for_compiler(&self) -> impl Iterator<Item = &String> {
        self.surroundings.keys().filter(|name| !self.language.is_code(name))
    }

    /// The author's sources and headers, by the author's names.
    pub fn own_code(&self) -> impl Iterator<Item = (&str, String)> {
        self.own_files.iter().filter_map(|(name, original)| {
            let content = self.files.get(name)?;
            let is_code = self.language.is_code(name) || content.starts_with(b"#!");
            is_code.then(|| (original.as_str(), text::decode(content).into_owned()))
        })
    }

    fn code_of(&self, name: &str) -> String {
        let content = self.files.get(name).map_or(&[][..], Vec::as_slice);
        self.language.without_comments(&String::from_utf8_lossy(content))
    }

    /// The first of the recipe's variants that applies.
    pub(super) fn variant(&self) -> Result<Option<&Variant>> {
        let variants =
            self.language.recipe.variants.iter().zip(&self.language.toolchain()?.supports);
        let mut supported = variants.filter(|(_, is_supported)| **is_supported).map(|it| it.0);
        Ok(supported.find(|variant| {
            variant
                .file
                .as_ref()
                .is_none_or(|file| self.files.keys().any(|name| file.is_match(name)))
        }))
    }

    pub(super) fn wanted_parts(&self, prebuilt: &Prebuilt) -> BTreeSet<String> {
        let mut wanted = BTreeSet::new();
        let others = self.other_sources();
        if others.is_empty() || !prebuilt.single_source {
            for name in others.iter().chain([&self.entry]) {
                wanted.extend(
                    prebuilt.wants.find_all(&self.code_of(name)).into_iter().map(String::from),
                );
            }
        }
        wanted
    }

    /// The files to compile besides the entry: not those that another takes in by `#include`.
    pub(super) fn other_sources(&self) -> Vec<String> {
        let is_included = |name: &str| {
            let quoted = format!("{}\"", name.rsplit('/').next().unwrap_or(name));
            let includes =
                |line: &str| line.trim_start().starts_with('#') && line.contains(&quoted);
            self.files
                .values()
                .any(|content| String::from_utf8_lossy(content).lines().any(includes))
        };
        let others = self.files.keys().filter(|name| **name != self.entry && !is_support(name));
        others.filter(|name| self.language.is_source(name) && !is_included(name)).cloned().collect()
    }

    /// The folders that hold headers, with those of the chosen files first.
    pub(super) fn header_folders(&self) -> Vec<String> {
        let mut folders = Vec::new();
        for files in [&self.files, &self.surroundings] {
            let headers = files.keys().filter(|name| self.language.is_header(name));
            let sorted: BTreeSet<&str> = headers
                .map(|name| name.rsplit_once('/').map_or("", |(folder, _)| folder))
                .collect();
            for folder in sorted.into_iter().map(String::from) {
                if !folders.contains(&folder) {
                    folders.push(folder);
                }
            }
        }
        folders
    }

    /// The top-level names of what is not code, which the program may open as it runs.
    pub(super) fn data_files(&self) -> Vec<String> {
        let data =
            self.files.keys().filter(|name| **name != self.entry && !self.language.is_code(name));
        let mut tops: Vec<String> =
            data.filter_map(|name| name.split('/').next()).map(String::from).collect();
        tops.sort();
        tops.dedup();
        tops
    }

    /// The class or module that holds `main`.
    pub(super) fn main_class(&self) -> String {
        if let Some(pattern) = &self.language.recipe.module {
            return (*pattern.find_all(&self.code_of(&self.entry)).first().unwrap_or(&"Main"))
                .into();
        }
        let of = |content: &Vec<u8>| java::outline(&String::from_utf8_lossy(content)).main_class;
        let contents = self.files.get(&self.entry).into_iter().chain(self.files.values());
        let found = contents.filter(|_| self.language.recipe.name_files_by_class).find_map(of);
        found.unwrap_or_else(|| {
            self.entry.rsplit('/').next().unwrap_or_default().replace(".java", "")
        })
    }
}

fn is_utf8_beyond_ascii(answer: &Blob) -> bool {
    let head = answer.head(ENCODING_SAMPLE_BYTES).unwrap_or_default();
    head.utf8_chunks().next().is_some_and(|start| !start.valid().is_ascii())
}

/// Whether a file called `name` cannot be in one folder with `files`.
fn collides(name: &str, files: &Files) -> bool {
    files
        .keys()
        .any(|other| Path::new(name).starts_with(other) || Path::new(other).starts_with(name))
}

fn is_support(name: &str) -> bool {
    PROLOG_SUPPORT.iter().any(|(support, _)| *support == name)
}

fn decoded(language: &Language, name: &str, content: Vec<u8>) -> Result<Vec<u8>> {
    let is_script = language.is_executable() && content.starts_with(b"#!");
    if !is_script && !language.is_code(name) {
        return Ok(content);
    }
    // Python's own way to name an encoding, in one of the first two lines.
    let declares_encoding = content.split(|&byte| byte == b'\n').take(2).any(|line| {
        line.starts_with(b"#")
            && line.windows(7).any(|word| word == b"coding:" || word == b"coding=")
    });
    if is_script || declares_encoding || language.recipe.keep_legacy_encoding {
        let original = Blob::from(content);
        original.cleaned()?.unwrap_or(original).read()
    } else {
        Ok(text::decode(&content).into_owned().into_bytes())
    }
}

/// Nothing refers to the entry by name, so it can be given one that upsets no compiler.
fn build_name(language: &Language, name: &str, content: &[u8], is_entry: bool) -> String {
    let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
    let Some((stem, _)) = file.rsplit_once('.').filter(|_| language.is_source(file)) else {
        return name.to_owned();
    };
    let class = (language.recipe.name_files_by_class)
        .then(|| java::outline(&String::from_utf8_lossy(content)).public_class)
        .flatten();
    let stem = match class.filter(|class| class.len() < 200) {
        Some(class) => class,
        None if is_entry => {
            let plain = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let plain = if plain.starts_with('_') { format!("entry{plain}") } else { plain };
            plain.replace('_', &language.recipe.name_separator.unwrap_or('_').to_string())
        }
        None => stem.to_owned(),
    };
    format!("{folder}{stem}.{}", language::extension(file))
}
