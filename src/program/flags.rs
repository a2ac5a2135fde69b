//! The compiler flags that the user states, and what is known of a language under each set of them.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, bail, ensure};

use super::flag_files::FlagFiles;
use super::recipe::{FlagRule, Recipe};
use super::{Language, Languages, Machine, prebuilt};
use crate::blame::{self, Blame, Blamed};
use crate::cache::Key;
use crate::pool::lock;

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

/// A way in which the flags do less here than they do outside verdikt.
#[derive(Clone, Debug)]
pub enum FlagLimit {
    Flag { flag: String, reason: String },
    PrivateFolder { path: String },
}

/// What holds under one set of flags says nothing about another.
#[derive(Default)]
pub(super) struct UnderFlags {
    files: OnceLock<Result<Arc<FlagFiles>, Blamed>>,
    /// Whether the language's test program works, once somebody has asked.
    pub health: OnceLock<Result<(), Blamed>>,
    pub has_compiled: AtomicBool,
    pub has_run: AtomicBool,
    pub prebuilt: Mutex<prebuilt::State>,
    /// Held while the prebuilt files are being made.
    pub prebuilding: Mutex<()>,
}

impl Language {
    pub(super) fn under(&self, compile_flags: &StatedFlags) -> Arc<UnderFlags> {
        Arc::clone(lock(&self.by_flags).entry(compile_flags.clone()).or_default())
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

impl Machine {
    /// What the flags name. It is read at the first call, which must come after the host has been
    /// told what to hide.
    pub(super) fn flag_files(
        &self,
        language: &Language,
        flags: &StatedFlags,
    ) -> Result<Arc<FlagFiles>> {
        let read = || Ok(Arc::new(FlagFiles::read(flags, language, &self.host)?));
        blame::shared(language.under(flags).files.get_or_init(read)).cloned()
    }

    /// An error if the language works here, but not with these flags. A missing or broken compiler
    /// is no fault of the flags, and gives JE to the submissions that need it.
    pub fn try_compile_flags(
        &self,
        language: &Arc<Language>,
        flags: &StatedFlags,
    ) -> Result<Vec<FlagLimit>> {
        if flags.is_empty() {
            return Ok(Vec::new());
        }
        let Ok(fingerprint) = language.fingerprint() else { return Ok(Vec::new()) };
        let files = self.flag_files(language, flags)?;
        let key = Key::new("working flags", &(fingerprint, &files.fingerprint));
        let trial = self.cache.remember(&key, || self.check_toolchain(language, flags));

        if let Err(error) = trial
            && self.check_toolchain(language, &StatedFlags::default()).is_ok()
        {
            return Err(Blame::User.error(format!(
                "cannot use the compile flags `{}` for {}: a correct program fails with them\n{}",
                flags.join(" "),
                language.id,
                error.root_cause()
            )));
        }

        let mut limits = Vec::new();
        for flag in &flags.words {
            if let Some(reason) = reason_for(flag, &language.recipe.limited_flags) {
                limits.push(FlagLimit::Flag { flag: flag.clone(), reason: reason.to_owned() });
            }
        }
        for path in &files.partly_copied {
            limits.push(FlagLimit::PrivateFolder { path: path.clone() });
        }
        Ok(limits)
    }
}

fn reason_for<'a>(flag: &str, rules: &'a [FlagRule]) -> Option<&'a str> {
    rules.iter().find(|rule| rule.flag.is_match(flag)).map(|rule| rule.reason.as_str())
}
