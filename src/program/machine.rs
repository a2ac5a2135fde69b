//! Where programs are built and run, and what has been learnt of each language there.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use anyhow::Result;

use super::compile_server::CompileServer;
use super::flag_files::FlagFiles;
use super::{Build, BuildInput, Language, Languages, Program, StatedFlags};
use crate::blame::{self, Blamed};
use crate::cache::Cache;
use crate::pool::lock;
use crate::sandbox::{Folder, Host};

type SharedBuild = OnceLock<Result<Build, Blamed>>;

pub struct Machine {
    /// By the language's id and the user's flags. It is dropped first, as it has sandboxes.
    by_flags: Mutex<HashMap<(String, StatedFlags), Arc<UnderFlags>>>,
    pub host: Host,
    pub cache: Arc<Cache>,
    pub languages: Languages,
    /// How many programs use a core at once.
    pub jobs: usize,
    /// Shared by all ordinary work, and taken whole to time a run on its own.
    cores: RwLock<()>,
    /// Kept for the whole command.
    pub(super) jury_builds: Mutex<HashMap<String, Arc<SharedBuild>>>,
}

/// What holds under one set of flags says nothing about another.
#[derive(Default)]
pub(super) struct UnderFlags {
    files: OnceLock<Result<Arc<FlagFiles>, Blamed>>,
    /// Whether the language's test program works, once somebody has asked.
    pub health: OnceLock<Result<(), Blamed>>,
    pub has_compiled: AtomicBool,
    has_run: Arc<AtomicBool>,
    pub compile_server: Mutex<CompileServer>,
    pub prebuilt: Mutex<PrebuiltState>,
    /// Held while the prebuilt files are being made.
    pub prebuilding: Mutex<()>,
}

#[derive(Default)]
pub(super) struct PrebuiltState {
    pub made: Option<Arc<Made>>,
    pub demand: u32,
    pub has_failed: bool,
}

pub(super) struct Made {
    pub folder: Folder,
    pub names: BTreeSet<String>,
}

impl Machine {
    pub fn new(host: Host, cache: Arc<Cache>, languages: Languages, jobs: usize) -> Self {
        let (cores, jury_builds, by_flags) = Default::default();
        Self { host, cache, languages, jobs, cores, jury_builds, by_flags }
    }

    pub fn share_cores(&self) -> RwLockReadGuard<'_, ()> {
        self.cores.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take_all_cores(&self) -> RwLockWriteGuard<'_, ()> {
        self.cores.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn under(&self, language: &Language, flags: &StatedFlags) -> Arc<UnderFlags> {
        Arc::clone(lock(&self.by_flags).entry((language.id.clone(), flags.clone())).or_default())
    }

    /// What the flags name. It is read at the first call, which must come after the host has been
    /// told what to hide.
    pub(super) fn flag_files(
        &self,
        language: &Language,
        flags: &StatedFlags,
    ) -> Result<Arc<FlagFiles>> {
        let read = || Ok(Arc::new(FlagFiles::read(flags, language, &self.host)?));
        blame::shared(self.under(language, flags).files.get_or_init(read)).cloned()
    }

    /// Its folder is about to hold the build of `input`.
    pub(super) fn empty_program(&self, input: &BuildInput) -> Result<Program> {
        let (language, flags) = (&input.language, &input.compile_flags);
        let has_run = Arc::clone(&self.under(language, flags).has_run);
        Program::new(&self.host, input, self.flag_files(language, flags)?, has_run)
    }
}
