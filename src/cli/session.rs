//! What every command that may run programs sets up: languages, cache and sandbox.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, ValueEnum};
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

use super::{console, private_seed};
use crate::cache::Cache;
use crate::notice::Command;
use crate::pool;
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
        let cache = Arc::new(match cache_folder() {
            Some(folder) if !flags.no_cache => {
                Cache::new(&folder, flags.cache_limit.map_or(CACHE_BOUND, Mebibytes::bytes))
            }
            _ => Cache::default(),
        });
        let table = match &settings.languages {
            Some(file) => Some(file.path.clone()),
            None => configured_languages(),
        };
        let languages = Languages::load(table.as_deref(), &settings.language, &cache)?;
        let host = Host::new(match flags.sandbox {
            _ if flags.no_sandbox => Layers::Neither,
            None => Layers::Both,
            Some(Layer::Namespaces) => Layers::Namespaces,
            Some(Layer::Landlock) => Layers::Landlock,
        });
        let jobs = flags.jobs.map_or_else(pool::cores, usize::from);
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
        self.machine
            .host
            .hide(private.into_iter().chain(cache_folder()).chain(private_seed::path()));
        if !self.has_stated_jobs {
            self.machine.jobs = self.machine.jobs.min(sandbox::programs_that_fit(memory_limit));
        }
        &self.machine
    }

    /// For a command that has no report to hold the problem's notices.
    pub fn prepare_for(
        &mut self,
        problem: &Problem,
        private: impl IntoIterator<Item = PathBuf>,
    ) -> &Machine {
        for notice in problem.named_notices() {
            console::notice(notice);
        }
        self.prepare(problem.private.iter().cloned().chain(private), problem.limits().memory)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let cache = &self.machine.cache;
        match cache.failure() {
            Some(failure) => console::notice(Command::UnusableCache { failure }),
            None if cache.was_used() => cache.trim(),
            None => {}
        }
    }
}

fn configured_languages() -> Option<PathBuf> {
    let path = Xdg::new().ok()?.config_dir().join("verdikt/languages.toml");
    path.exists().then_some(path)
}

pub fn cache_folder() -> Option<PathBuf> {
    Some(Xdg::new().ok()?.cache_dir().join("verdikt"))
}
