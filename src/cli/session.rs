//! What every command that may run programs sets up: languages, cache and sandbox.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, ValueEnum};
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

use super::console;
use crate::cache::Cache;
use crate::problem::Problem;
use crate::program::{Languages, Machine};
use crate::sandbox::{self, Host, Layers, MIB, ulimit};
use crate::settings::{ClassOptions, ClassSettings, Mebibytes};

pub const CACHE_BOUND: u64 = 1024 * MIB;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Running")]
pub struct MachineFlags {
    /// Tests to run at once [default: the cores, as far as memory allows]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// The size that the cache is kept under [default: 1024]
    #[arg(long, value_name = "MIB")]
    cache_limit: Option<Mebibytes>,
    /// Run with limits but no isolation; only for programs that you trust
    #[arg(long)]
    no_sandbox: bool,
    /// Use one layer of the sandbox alone [default: all that work here]
    #[arg(long, value_name = "LAYER", conflicts_with = "no_sandbox")]
    sandbox: Option<Layer>,
    /// Prefer this language where several share an extension, as pypy does
    #[arg(long = "language", value_name = "ID")]
    chosen_languages: Vec<String>,
    /// Changes to the language table [default: $XDG_CONFIG_HOME/verdikt/languages.toml]
    #[arg(long, value_name = "FILE")]
    languages: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layer {
    Namespaces,
    /// With seccomp
    Landlock,
}

impl MachineFlags {
    /// Those of these flags that the course file has keys for.
    pub fn class_options(&self) -> ClassOptions {
        let is_chosen = !self.chosen_languages.is_empty();
        ClassOptions {
            language: is_chosen.then(|| self.chosen_languages.clone()),
            languages: self.languages.clone(),
            ..ClassOptions::default()
        }
    }

    /// Leaves the cache alone.
    pub fn uncached() -> Self {
        Self { no_cache: true, ..Self::default() }
    }

    pub fn unconfined(self) -> Self {
        Self { no_sandbox: true, ..self }
    }
}

pub struct Session {
    pub machine: Machine,
    has_stated_jobs: bool,
}

impl Session {
    /// Starts nothing yet, and writes nothing.
    pub fn start(flags: &MachineFlags) -> Result<Self> {
        Self::for_class(flags, &ClassSettings::resolve(flags.class_options()))
    }

    /// `settings` choose the languages.
    pub fn for_class(flags: &MachineFlags, settings: &ClassSettings) -> Result<Self> {
        ulimit::raise_soft_limits();
        let cache = cache_folder()
            .filter(|_| !flags.no_cache)
            .map(|root| Cache::new(&root, flags.cache_limit.map_or(CACHE_BOUND, Mebibytes::bytes)));
        let cache = Arc::new(cache.unwrap_or_default());
        let configured = Xdg::new()
            .ok()
            .map(|it| it.config_dir().join("verdikt/languages.toml"))
            .filter(|it| it.exists());
        let languages = Languages::load(
            settings.languages.as_ref().map(|file| file.path.as_path()).or(configured.as_deref()),
            &settings.language,
            &cache,
        )?;
        let host = Host::new(match (flags.no_sandbox, flags.sandbox) {
            (true, _) => Layers::Neither,
            (_, None) => Layers::Both,
            (_, Some(Layer::Namespaces)) => Layers::Namespaces,
            (_, Some(Layer::Landlock)) => Layers::Landlock,
        });
        let jobs = flags.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        );
        Ok(Self {
            machine: Machine::new(host, cache, languages, jobs),
            has_stated_jobs: flags.jobs.is_some(),
        })
    }

    /// Before any program runs. `private` is what this command handles: tests, submissions, reports.
    pub fn prepare(
        &mut self,
        private: impl IntoIterator<Item = PathBuf>,
        memory_limit: u64,
    ) -> &Machine {
        self.machine.host.hide(private.into_iter().chain(cache_folder()));
        if !self.has_stated_jobs {
            self.machine.jobs = self.machine.jobs.min(sandbox::programs_that_fit(memory_limit));
        }
        &self.machine
    }

    /// For a command that has no report to hold the problem's warnings.
    pub fn prepare_for(
        &mut self,
        problem: &Problem,
        private: impl IntoIterator<Item = PathBuf>,
    ) -> &Machine {
        problem.warnings.iter().for_each(|warning| console::warning(warning));
        self.prepare(problem.private.iter().cloned().chain(private), problem.limits().memory)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let cache = &self.machine.cache;
        match cache.failure() {
            Some(failure) => console::warning(&format!("{failure}; went on without it")),
            None if cache.was_used() => cache.trim(),
            None => {}
        }
    }
}

pub fn cache_folder() -> Option<PathBuf> {
    Some(Xdg::new().ok()?.cache_dir().join("verdikt"))
}
