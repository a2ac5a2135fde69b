//! What many builds share, such as a precompiled header or Go's standard library.
//!
//! It is made from the toolchain alone: a source only chooses among the names that the language
//! table lists. Compilers can read it but not write it, and it only ever saves time, so whatever
//! goes wrong here leaves the build to go on without it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::machine::Made;
use super::recipe::Prebuilt;
use super::runner::Fillings;
use super::{BuildInput, CompileLimits, Machine, steps};
use crate::blob::Blob;
use crate::cache::Key;
use crate::pool::lock;
use crate::sandbox::{Folder, MIB};

const LIMITS: CompileLimits = CompileLimits { cpu: Duration::from_secs(300), memory: 4096 * MIB };

#[derive(Serialize, Deserialize)]
struct Stored {
    names: BTreeSet<String>,
    /// Each file's name and digest.
    files: Vec<(String, String)>,
}

impl Machine {
    /// What `input` can use when it is compiled with `flags`.
    pub(super) fn prebuilt_for(&self, input: &BuildInput, flags: &[String]) -> Option<Arc<Made>> {
        let recipe = input.language.recipe.prebuilt.as_ref().filter(|_| !input.is_for_debugging)?;
        let wanted = Some(input.wanted_parts(recipe)).filter(|wanted| !wanted.is_empty())?;
        // The user's own headers may stand in for those that were prebuilt.
        if !self.flag_files(&input.language, &input.compile_flags).ok()?.files.is_empty() {
            return None;
        }
        let all_flags = (flags, &input.compile_flags);
        let identity = (input.language.fingerprint().ok()?, all_flags, self.host.isolation().ok()?);
        let shared = self.under(&input.language, &input.compile_flags);
        let (key, demand_key) = (Key::new("prebuilt", &identity), Key::new("demand", &identity));
        // Where going without is cheap, a worker does that rather than wait for another.
        let _making = match shared.prebuilding.try_lock() {
            Ok(guard) => guard,
            Err(_) if recipe.pays_from > 1 && self.cache.get(&key).is_none() => {
                let mut state = lock(&shared.prebuilt);
                state.demand += 1;
                return state.made.clone();
            }
            Err(_) => lock(&shared.prebuilding),
        };
        let state = || lock(&shared.prebuilt);
        let known = state().made.clone();
        let made = known.or_else(|| self.restore(&key).map(Arc::new));
        state().made.clone_from(&made);
        if state().has_failed || made.as_ref().is_some_and(|made| made.names.is_superset(&wanted)) {
            return made;
        }
        let stored = self.cache.recall(&demand_key).unwrap_or(0);
        let mut counted = state();
        let demand = counted.demand.max(stored) + 1;
        let pays = demand >= recipe.pays_from;
        counted.demand = if pays { 0 } else { demand };
        self.cache.store(&demand_key, &counted.demand);
        drop(counted);
        if pays {
            match self.make(input, recipe, flags, wanted, made.as_deref(), &key) {
                Ok(new) => state().made = Some(Arc::new(new)),
                Err(_) => state().has_failed = true,
            }
        }
        state().made.clone()
    }

    fn restore(&self, key: &Key) -> Option<Made> {
        let Stored { names, files } = self.cache.recall(key)?;
        let folder = self.host.workspace.folder().ok()?;
        for (name, digest) in files {
            folder.write(&name, &self.cache.blob(&digest)?).ok()?;
        }
        Some(Made { folder, names })
    }

    /// Adds to a copy of what there is, since other builds may be reading that.
    fn make(
        &self,
        input: &BuildInput,
        recipe: &Prebuilt,
        flags: &[String],
        mut names: BTreeSet<String>,
        before: Option<&Made>,
        key: &Key,
    ) -> Result<Made> {
        let program = self.empty_program(input)?;
        for (name, content) in &recipe.files {
            program.folder.write(name, &content.clone().into_bytes().into())?;
        }
        if let Some(before) = before {
            names.extend(before.names.iter().cloned());
            for_each_file(&before.folder, |name, file| program.folder.write(name, file))?;
        }
        let wanted = Vec::from_iter(names.iter().cloned());
        let fillings = Fillings {
            flags,
            last_flags: &program.flag_files.words,
            wanted: &wanted,
            ..Fillings::default()
        };
        let attempt = steps::run_steps(self, &program, &recipe.build, fillings, LIMITS)?;
        ensure!(attempt.failure.is_none(), attempt.output());
        steps::open_up(program.folder.path())?;
        let mut files = Vec::new();
        if self.cache.is_on() {
            for_each_file(&program.folder, |name, file| {
                self.cache.keep_blob(file).map(|digest| files.push((name.to_owned(), digest)))
            })?;
            self.cache.store(key, &Stored { names: names.clone(), files });
        }
        Ok(Made { folder: program.folder, names })
    }
}

fn for_each_file(folder: &Folder, mut take: impl FnMut(&str, &Blob) -> Result<()>) -> Result<()> {
    for entry in WalkDir::new(folder.path()) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.relative_path().to_str().context("a name is not Unicode")?;
            take(name, &Blob::at(entry.path())?)?;
        }
    }
    Ok(())
}
