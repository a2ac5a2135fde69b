//! The language table, and which language a file is in.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Context, Result, ensure};
use toml::Table;

use super::recipe::Recipe;
use super::toolchain::Toolchain;
use super::{lexer, table};
use crate::blame::{self, Blame, Blamed, Blaming};
use crate::cache::Cache;
use crate::{files, fingerprint};

const BUILT_IN: &str = include_str!("languages.toml");

#[derive(Default)]
pub struct Language {
    pub id: String,
    pub recipe: Recipe,
    cache: Arc<Cache>,
    /// With the fingerprint of it and the recipe.
    toolchain: OnceLock<Result<(Toolchain, String), Blamed>>,
}

/// The marks of a comment in a built-in language. Any other language has none.
pub fn built_in_comments(id: &str) -> &'static [String] {
    static BY_ID: LazyLock<BTreeMap<String, Vec<String>>> = LazyLock::new(|| {
        let tables = table::parse(BUILT_IN).unwrap_or_default();
        let comments = |id: &str| -> Option<Vec<String>> {
            table::inherited(&tables, id).ok()?.remove("comments")?.try_into().ok()
        };
        tables.keys().map(|id| (id.clone(), comments(id).unwrap_or_default())).collect()
    });
    BY_ID.get(id).map_or(&[], Vec::as_slice)
}

impl Language {
    fn new(id: &str, table: Table, cache: &Arc<Cache>) -> Result<Self> {
        let mut recipe: Recipe = table.try_into()?;
        ensure!(!recipe.run.is_empty(), "`run` is missing");
        let of_variants = recipe.variants.iter().flat_map(|variant| &variant.compile);
        let lists =
            of_variants.chain([&recipe.compile]).chain(recipe.prebuilt.iter().map(|it| &it.build));
        ensure!(lists.flatten().all(|step| !step.is_empty()), "`compile` has an empty step");
        if recipe.name.is_empty() {
            recipe.name = id.to_owned();
        }
        for extension in recipe.extensions.iter_mut().chain(&mut recipe.headers) {
            *extension = extension.trim_start_matches('.').to_lowercase();
        }
        Ok(Self { id: id.to_owned(), recipe, cache: Arc::clone(cache), ..Self::default() })
    }

    /// Found on first use, so shims are resolved once.
    fn found(&self) -> Result<&(Toolchain, String)> {
        blame::shared(self.toolchain.get_or_init(|| {
            let toolchain = Toolchain::find(&self.recipe, &self.cache).blame(Blame::Judge)?;
            let fingerprint = fingerprint::of_value(&(&self.recipe, &toolchain));
            Ok((toolchain, fingerprint))
        }))
    }

    pub fn toolchain(&self) -> Result<&Toolchain> {
        Ok(&self.found()?.0)
    }

    pub(super) fn fingerprint(&self) -> Result<&str> {
        Ok(&self.found()?.1)
    }

    pub fn without_comments(&self, source: &str) -> String {
        lexer::without_comments(source, &self.recipe.comments)
    }

    /// Whether the text has what starts a program, such as a function `main`.
    pub fn looks_like_entry(&self, text: &str) -> bool {
        self.recipe.entry.as_ref().is_some_and(|pattern| pattern.is_match(text))
    }

    /// The parts of `code`, which has no comments, that bring in other files.
    pub fn imports<'a>(&self, code: &'a str) -> Vec<&'a str> {
        let Some(pattern) = &self.recipe.imports else {
            // A language of the user's own may not say how it imports.
            let marks = ["import", "include", "require", "use"];
            let may_import = |line: &&str| {
                self.recipe.comments.is_empty() && marks.iter().any(|it| line.contains(it))
            };
            return code.lines().filter(may_import).collect();
        };
        pattern.find_all(code)
    }

    /// Whether one of [`Language::imports`] names a file: in full, or a source by its module's name.
    pub fn is_named_in(&self, import: &str, file: &str) -> bool {
        let name = files::base_name(file);
        let is_in_full = import.match_indices(name).any(|(at, _)| {
            let (before, after) = (&import[..at], &import[at + name.len()..]);
            !before.ends_with(lexer::is_word_character)
                && !after.starts_with(lexer::is_word_character)
        });
        // Where sources are linked, naming a header does not bring in its source.
        let has_modules = self.recipe.defines.is_none() && self.is_source(name);
        let mut words = import.split(|c: char| !lexer::is_word_character(c));
        (is_in_full && name.contains('.'))
            || (has_modules && words.any(|it| it.eq_ignore_ascii_case(module_of(file))))
    }

    /// Whether a package calls it by this name.
    pub fn has_code(&self, code: &str) -> bool {
        self.id == code || self.recipe.package_codes.iter().any(|it| it == code)
    }

    pub fn is_code(&self, name: &str) -> bool {
        self.is_source(name) || self.is_header(name)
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

/// The name by which other files import it.
pub fn module_of(file: &str) -> &str {
    let stands_for_folder = ["mod", "__init__", "index"].contains(&files::stem(file));
    file.rsplit('/').nth(1).filter(|_| stands_for_folder).unwrap_or_else(|| files::stem(file))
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
pub struct Languages {
    all: Vec<Arc<Language>>,
    chosen: Vec<String>,
}

impl Languages {
    /// The built-in table, changed by the user's file, with the `chosen` languages first.
    pub fn load(user_file: Option<&Path>, chosen: &[String], cache: &Arc<Cache>) -> Result<Self> {
        let all = Self::read(user_file, chosen, cache)
            .with_context(|| user_file.unwrap_or(Path::new("")).display().to_string())?;
        let languages = Self { all, chosen: chosen.to_vec() };
        for id in chosen {
            languages.named(id)?;
        }
        Ok(languages)
    }

    fn read(
        user_file: Option<&Path>,
        chosen: &[String],
        cache: &Arc<Cache>,
    ) -> Result<Vec<Arc<Language>>> {
        let user = match user_file {
            Some(path) => table::parse(&files::read_text(path)?)?,
            None => table::Tables::new(),
        };
        let table::Merged { tables, built_in } = table::merge(table::parse(BUILT_IN)?, &user)?;

        let language = |id: &str| -> Result<Language> {
            let language = Language::new(id, table::inherited(&tables, id)?, cache)?;
            // A test compiles the built-in patterns.
            if user_file.is_some() {
                for pattern in language.recipe.patterns() {
                    pattern.regex().context("a regular expression is malformed")?;
                }
            }
            Ok(language)
        };
        let mut languages = Vec::new();
        for id in tables.keys() {
            languages.push(Arc::new(language(id).with_context(|| format!("language {id}"))?));
        }

        languages.sort_by_key(|language| {
            let Recipe { by_choice, if_installed, .. } = language.recipe;
            let id = &language.id;
            (!chosen.contains(id), by_choice, built_in.contains(id), !if_installed)
        });
        Ok(languages)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.all.iter()
    }

    /// Whether the user asked for it by name.
    pub fn is_chosen(&self, id: &str) -> bool {
        self.chosen.iter().any(|it| it == id)
    }

    pub fn named(&self, id: &str) -> Result<Arc<Language>> {
        self.iter().find(|language| language.id == id).cloned().with_context(|| {
            let known = self.for_submissions().filter(|it| !it.recipe.extensions.is_empty());
            let known: Vec<&str> = known.map(|it| it.id.as_str()).collect();
            format!("no language is called {id}; there are {}", known.join(", "))
        })
    }

    pub fn of_file(&self, name: &str) -> Option<Arc<Language>> {
        let is_in_use = |it: &Language| {
            !it.recipe.if_installed || self.is_chosen(&it.id) || it.toolchain().is_ok()
        };
        self.iter().find(|language| language.is_source(name) && is_in_use(language)).cloned()
    }

    /// The languages that a contestant may use.
    pub fn for_submissions(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.iter().filter(|language| !language.recipe.for_validators)
    }

    /// As [`Languages::of_file`], for a contestant's file.
    pub fn of_submitted_file(&self, name: &str) -> Option<Arc<Language>> {
        self.of_file(name).filter(|language| !language.recipe.for_validators)
    }

    /// The language of ready programs, if a file that starts with `head` is one.
    pub fn of_executable(&self, head: &[u8]) -> Option<Arc<Language>> {
        // Of ELF's types, 2 and 3 run; object files and core dumps do not.
        let is_binary = head.starts_with(b"\x7fELF") && matches!(head.get(16), Some(2 | 3));
        let is_ready = is_binary || head.starts_with(b"#!");
        self.iter().find(|language| is_ready && language.is_executable()).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_pattern_compiles() {
        let languages = Languages::load(None, &[], &Arc::default()).unwrap();
        let patterns: Vec<_> = languages.iter().flat_map(|it| it.recipe.patterns()).collect();
        assert!(patterns.len() > 20);
        patterns.iter().for_each(|pattern| _ = pattern.regex().unwrap());
    }
}
