//! The compiler flags that the user states for submissions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer};

use crate::program::StatedFlags;

/// By the language's id. No list is empty.
pub type CompileFlags = BTreeMap<String, StatedFlags>;

/// One `--compile-flags`, or one key under `compile_flags`.
#[derive(Clone)]
pub struct LanguageFlags {
    language: String,
    flags: Vec<String>,
    /// Where relative paths start. It is empty for the current folder.
    folder: PathBuf,
}

impl LanguageFlags {
    fn new(language: &str, flags: Vec<String>) -> Self {
        Self { language: language.to_owned(), flags, folder: PathBuf::new() }
    }
}

impl FromStr for LanguageFlags {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (language, flags) = text
            .split_once('=')
            .filter(|(language, _)| !language.is_empty() && !language.starts_with('-'))
            .context("expected a language and its flags, as in 'c=-ansi -Wall'")?;
        let flags = shlex::split(flags).context("a quote is not closed")?;
        Ok(Self::new(language.trim(), flags))
    }
}

pub(super) fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<LanguageFlags>, D::Error> {
    let table = BTreeMap::<String, Vec<String>>::deserialize(from).map_err(|_| {
        serde::de::Error::custom(
            r#"expected a list for each language, as in compile_flags.c = ["-ansi", "-Wall"]"#,
        )
    })?;
    Ok(table.into_iter().map(|(language, flags)| LanguageFlags::new(&language, flags)).collect())
}

pub(super) fn relative_to(stated: Vec<LanguageFlags>, folder: &Path) -> Vec<LanguageFlags> {
    stated.into_iter().map(|flags| LanguageFlags { folder: folder.to_owned(), ..flags }).collect()
}

/// For each language, the flags of the stronger layer that names it.
pub(super) fn over(
    stronger: Vec<LanguageFlags>,
    mut weaker: Vec<LanguageFlags>,
) -> Vec<LanguageFlags> {
    weaker.retain(|weak| stronger.iter().all(|strong| strong.language != weak.language));
    weaker.extend(stronger);
    weaker
}

/// Flags that one layer repeats for a language add up.
pub(super) fn resolve(stated: Vec<LanguageFlags>) -> CompileFlags {
    let mut table = CompileFlags::new();
    for LanguageFlags { language, flags, folder } in stated {
        if !flags.is_empty() {
            let own = table.entry(language).or_default();
            own.words.extend(flags);
            own.folder = folder;
        }
    }
    table
}
