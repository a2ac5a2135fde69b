//! The compiler flags that the user states, and what is known of a language under each set of them.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, bail, ensure};

use super::recipe::Recipe;
use super::{Language, Languages, Machine, prebuilt};
use crate::blame::{Blame, Blamed};
use crate::cache::Key;
use crate::pool::lock;

/// What holds under one set of flags says nothing about another.
#[derive(Default)]
pub(super) struct UnderFlags {
    /// Whether the language's test program works, once somebody has asked.
    pub health: OnceLock<Result<(), Blamed>>,
    pub has_compiled: AtomicBool,
    pub has_run: AtomicBool,
    pub prebuilt: Mutex<prebuilt::State>,
    /// Held while the prebuilt files are being made.
    pub prebuilding: Mutex<()>,
}

impl Language {
    pub(super) fn under(&self, compile_flags: &[String]) -> Arc<UnderFlags> {
        Arc::clone(lock(&self.by_flags).entry(compile_flags.to_vec()).or_default())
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
}

pub(super) fn has_word(steps: &[Vec<String>], word: &str) -> bool {
    steps.iter().flatten().any(|own| own == word)
}

impl Languages {
    /// Refuses flags that would reach no compiler. They are given by the language's id.
    pub fn check_compile_flags(&self, stated: &BTreeMap<String, Vec<String>>) -> Result<()> {
        for id in stated.keys() {
            let context = || format!("cannot use the compile flags for {id}");
            let language = self.named(id).with_context(context)?;
            ensure!(
                language.recipe.takes_flags(),
                "{}: it has no compiler that takes flags. If your language table gives it one, \
                 add \"{{compile_flags}}\" to its `compile`",
                context()
            );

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

impl Machine {
    /// An error if the language works here, but not with these flags. A missing or broken compiler
    /// is no fault of the flags, and gives JE to the submissions that need it.
    pub fn try_compile_flags(&self, language: &Arc<Language>, flags: &[String]) -> Result<()> {
        if flags.is_empty() {
            return Ok(());
        }
        let Ok(fingerprint) = language.fingerprint() else { return Ok(()) };
        let key = Key::new("working flags", &(fingerprint, flags));
        let trial = self.cache.remember(&key, || self.check_toolchain(language, flags));

        match trial {
            Err(error) if self.check_toolchain(language, &[]).is_ok() => {
                Err(Blame::User.error(format!(
                    "cannot use the compile flags `{}` for {}: a correct program fails with \
                     them\n{}",
                    flags.join(" "),
                    language.id,
                    error.root_cause()
                )))
            }
            _ => Ok(()),
        }
    }
}
