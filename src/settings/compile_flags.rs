//! The compiler flags that the user states for submissions.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer};

/// By the language's id. No list is empty.
pub type CompileFlags = BTreeMap<String, Vec<String>>;

/// One `--compile-flags`, or one key under `compile_flags`.
#[derive(Clone)]
pub struct LanguageFlags {
    language: String,
    flags: Vec<String>,
}

impl FromStr for LanguageFlags {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (language, flags) = text
            .split_once('=')
            .filter(|(language, _)| !language.is_empty() && !language.starts_with('-'))
            .context("expected a language and its flags, as in 'c=-ansi -Wall'")?;
        let flags = shlex::split(flags).context("a quote is not closed")?;
        Ok(Self { language: language.trim().to_owned(), flags })
    }
}

pub(super) fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<LanguageFlags>, D::Error> {
    let table = CompileFlags::deserialize(from).map_err(|_| {
        serde::de::Error::custom(
            r#"expected a list for each language, as in compile_flags.c = ["-ansi", "-Wall"]"#,
        )
    })?;
    Ok(table.into_iter().map(|(language, flags)| LanguageFlags { language, flags }).collect())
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
    for LanguageFlags { language, flags } in stated {
        if !flags.is_empty() {
            table.entry(language).or_default().extend(flags);
        }
    }
    table
}
