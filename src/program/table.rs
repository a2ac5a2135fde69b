//! The built-in language table, with a user's file laid over it.
//!
//! A file does not say which release it was written for. Its `[languages.kotlin]` may define a
//! language that was not built in then, or change a key of the one that is now. It is a definition
//! if it would have worked without the built-in language.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use toml::Table;

use super::recipe::Recipe;

const FORMAT: i64 = 1;

// These lists describe past releases. A new language or key is added to none of them.
const FIRST_LANGUAGES: &str =
    "c cpp rust python pypy prolog java javascript go haskell pascal executable scripted";
const FIRST_KEYS: &str = "like name extensions headers by_choice package_codes tools locate \
    version toolchain_parts readable compile run environment entry keep_legacy_encoding \
    name_files_by_class runtime_mib tasks out_of_memory install greeting";
const SECOND_LANGUAGES: &str = "kotlin csharp dotnet";
const SECOND_PLACEHOLDERS: &str = "{runtime} {flags} {prebuilt} {entry_folder} {heap_hex}";

/// By the language's id.
pub(super) type Tables = BTreeMap<String, Table>;

pub(super) struct Merged {
    pub tables: Tables,
    /// The languages that the user's file does not define.
    pub built_in: BTreeSet<String>,
}

pub(super) fn parse(text: &str) -> Result<Tables> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        format: Option<i64>,
        #[serde(default)]
        languages: Tables,
    }
    match toml::from_str(text)? {
        File { format: None | Some(FORMAT), languages } => Ok(languages),
        File { format: Some(other), .. } => {
            bail!("it has format {other}, and this verdikt reads {FORMAT}")
        }
    }
}

pub(super) fn merge(built_in: Tables, user: &Tables) -> Result<Merged> {
    if user.is_empty() {
        return Ok(Merged { built_in: built_in.keys().cloned().collect(), tables: built_in });
    }
    let redefined = redefined(&built_in, user);

    let mut kept = built_in.clone();
    kept.retain(|id, _| !redefined.contains(id));
    // A built-in language is like the built-in one, and not like the user's namesake of it.
    for (id, table) in &mut kept {
        let like = table.get("like").and_then(|like| like.as_str());
        if like.is_some_and(|like| redefined.contains(like)) {
            *table = inherited(&built_in, id)?;
        }
    }

    Ok(Merged { built_in: kept.keys().cloned().collect(), tables: overlaid(kept, user) })
}

/// The built-in languages that the user's file defines for itself.
fn redefined(built_in: &Tables, user: &Tables) -> BTreeSet<String> {
    let mut earlier = built_in.clone();
    earlier.retain(|id, _| is_among(FIRST_LANGUAGES, id) || is_among(SECOND_LANGUAGES, id));
    let mut first = earlier.clone();
    first.retain(|id, _| is_among(FIRST_LANGUAGES, id));
    if suits_first_release(&first, user) {
        earlier = first;
    }

    let as_read_then = overlaid(earlier.clone(), user);
    let mut redefined = BTreeSet::new();
    for id in user.keys() {
        let is_built_in_since = built_in.contains_key(id) && !earlier.contains_key(id);
        if is_built_in_since && recipe(&as_read_then, id).is_some_and(|own| is_complete(&own)) {
            redefined.insert(id.clone());
        }
    }
    redefined
}

/// Whether the first release, whose languages were `first`, could have used the file.
fn suits_first_release(first: &Tables, user: &Tables) -> bool {
    let as_read_then = overlaid(first.clone(), user);
    user.iter().all(|(id, table)| {
        let text = table.to_string();
        table.keys().all(|key| is_among(FIRST_KEYS, key))
            && !SECOND_PLACEHOLDERS.split(' ').any(|placeholder| text.contains(placeholder))
            && recipe(&as_read_then, id).is_some_and(|recipe| !recipe.run.is_empty())
    })
}

/// Whether it says which files are its own, and all that is needed to run them.
fn is_complete(recipe: &Recipe) -> bool {
    let mentions = |placeholder: &str| {
        recipe.compile.iter().flatten().chain(&recipe.run).any(|word| word.contains(placeholder))
    };
    let lacks_tool = recipe.tools.is_empty() && (mentions("{tool}") || mentions("{bin}"));
    let lacks_runtime = recipe.runtime.is_none() && mentions("{runtime}");
    let uses_source = !recipe.compile.is_empty() || mentions("{entry}") || mentions("{sources}");

    !recipe.extensions.is_empty()
        && !recipe.run.is_empty()
        && uses_source
        && !lacks_tool
        && !lacks_runtime
}

fn recipe(tables: &Tables, id: &str) -> Option<Recipe> {
    inherited(tables, id).ok()?.try_into().ok()
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

fn overlaid(mut base: Tables, user: &Tables) -> Tables {
    for (id, changes) in user {
        overlay(base.entry(id.clone()).or_default(), changes.clone());
    }
    base
}

/// Whoever states how to compile gets just that, with no other way tried before or after.
fn overlay(base: &mut Table, changes: Table) {
    if changes.contains_key("compile") || changes.contains_key("flags") {
        base.remove("variants");
        base.remove("optional_flags");
    }
    base.extend(changes);
}

/// A language's keys, with those of the languages that it is `like`.
pub(super) fn inherited(tables: &Tables, id: &str) -> Result<Table> {
    let mut table = tables[id].clone();
    for _ in 0..tables.len() {
        let Some(like) = table.remove("like") else { return Ok(table) };
        let base = like.as_str().and_then(|like| tables.get(like));
        let mut base = base.with_context(|| format!("`like` names no language: {like}"))?.clone();
        base.remove("name");
        overlay(&mut base, table);
        table = base;
    }
    bail!("`like` goes round in a circle")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `keys`, under `id`, inherit from the table of a release that has Ruby built in.
    fn inherits(id: &str, keys: &str) -> bool {
        let ruby = "[languages.ruby]\nextensions = ['rb']\nrun = ['ruby']\ninstall = 'built in'";
        let built_in = parse(&format!("{}\n{ruby}", include_str!("languages.toml"))).unwrap();
        let user = parse(&format!("[languages.{id}]\n{keys}")).unwrap();

        let merged = merge(built_in.clone(), &user).unwrap();
        recipe(&merged.tables, id).unwrap().install == recipe(&built_in, id).unwrap().install
    }

    const WHOLE: &str = "extensions = ['x']\ntools = ['x']\nrun = ['{tool}', '{program}/{entry}']";

    #[test]
    fn a_definition_stands_alone_in_any_language_that_came_later() {
        for id in ["kotlin", "csharp", "dotnet", "ruby"] {
            assert!(!inherits(id, WHOLE), "{id}");
            assert!(!inherits(id, "like = 'java'\nextensions = ['x']"), "{id}");
        }
        assert!(!inherits("ruby", &format!("{WHOLE}\ncomments = ['#']")));
        assert!(!inherits("ruby", "like = 'kotlin'"));
    }

    #[test]
    fn whatever_needs_the_built_in_language_changes_it() {
        for id in ["kotlin", "dotnet", "ruby"] {
            for keys in [
                "tools = ['x']",
                "tools = ['x']\nrun = ['{tool}', '{entry}']",
                "extensions = ['x']\nrun = ['{tool}', '{entry}']",
                "extensions = ['x']\nrun = ['java', '-jar', '{program}/verdikt.jar']",
                "extensions = ['x']\ncompile = [['x']]\nrun = ['{runtime}']",
            ] {
                assert!(inherits(id, keys), "{id}: {keys}");
            }
        }
    }

    #[test]
    fn a_language_that_was_built_in_when_the_file_was_written_is_changed() {
        assert!(inherits("python", WHOLE));
        assert!(inherits("kotlin", &format!("{WHOLE}\ncomments = ['#']")));
        assert!(inherits("csharp", &format!("{WHOLE}\n[languages.dotnet]\ntools = ['x']")));
    }
}
