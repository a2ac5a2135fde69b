//! The compiler flags that the user states.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::Languages;
use super::recipe::{FlagRule, Recipe};

/// The user's flags for one language.
#[derive(Clone, Default, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(transparent)]
pub struct StatedFlags {
    pub words: Vec<String>,
    /// Where relative paths start. It is empty for the current folder.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Deref for StatedFlags {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.words
    }
}

impl Recipe {
    /// Whether each way to compile has a place for the user's flags.
    pub(super) fn takes_flags(&self) -> bool {
        let of_variants = self.variants.iter().flat_map(|variant| &variant.compile);
        of_variants
            .chain([&self.compile])
            .all(|steps| has_word(steps, "{compile_flags}") || has_word(steps, "{flags}"))
    }

    /// Those of the user's flags that the runtime needs too.
    pub(super) fn flags_for_run(&self, flags: &[String]) -> Vec<String> {
        let Some(pattern) = &self.run_flags else { return Vec::new() };
        let line = flags.join(" ");
        pattern.find_all(&line).iter().flat_map(|flag| flag.split(' ')).map(String::from).collect()
    }
}

pub(super) fn has_word(steps: &[Vec<String>], word: &str) -> bool {
    steps.iter().flatten().any(|own| own == word)
}

impl Languages {
    /// Refuses flags that would reach no compiler, or cannot work here. They are given by the language's id.
    pub fn check_compile_flags(&self, stated: &BTreeMap<String, StatedFlags>) -> Result<()> {
        for (id, flags) in stated {
            let context = || format!("cannot use the compile flags for {id}");
            let language = self.named(id).with_context(context)?;
            ensure!(
                language.recipe.takes_flags(),
                "{}: it has no compiler that takes flags. If your language table gives it one, \
                 add \"{{compile_flags}}\" to its `compile`",
                context()
            );
            for flag in &flags.words {
                if let Some(reason) = reason_for(flag, &language.recipe.refused_flags) {
                    bail!("{}: `{flag}` cannot work here: {reason}", context());
                }
            }
            if let Some(flag) = language.recipe.flags_for_run(flags).first() {
                ensure!(
                    language.recipe.run.iter().any(|word| word == "{run_flags}"),
                    "{}: the runtime needs `{flag}` too. Add \"{{run_flags}}\" to `run` in your \
                     language table",
                    context()
                );
            }

            let Some(extension) = language.recipe.extensions.first() else { continue };
            if let Some(used) = self.of_file(&format!("a.{extension}"))
                && !stated.contains_key(&used.id)
            {
                bail!(
                    "{}: .{extension} files are built as {} here. State flags for that language, \
                     or give --language {id}",
                    context(),
                    used.id
                );
            }
        }
        Ok(())
    }
}

pub(super) fn reason_for<'a>(flag: &str, rules: &'a [FlagRule]) -> Option<&'a str> {
    rules.iter().find(|rule| rule.flag.is_match(flag)).map(|rule| rule.reason.as_str())
}
