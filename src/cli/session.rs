//! What every command that runs programs sets up: languages, cache, workspace and sandbox.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};
use walkdir::WalkDir;

use super::{console, flags, undecided};
use crate::cache::Cache;
use crate::interrupt;
use crate::judge::Judge;
use crate::problem::testset;
use crate::program::Languages;
use crate::sandbox::{self, Host, Isolation, Layers, MIB, Workspace};

pub const CACHE_BOUND: u64 = 1024 * MIB;

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct MachineFlags {
    /// Tests to run at once [default: the cores, as far as memory allows]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// The size that the cache is kept under [default: 1024]
    #[arg(long, value_name = "MIB", value_parser = flags::mebibytes)]
    cache_limit: Option<u64>,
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

pub struct Session {
    pub languages: Languages,
    pub cache: Cache,
    pub workspace: Workspace,
    pub layers: Layers,
    jobs: Option<usize>,
}

impl Session {
    pub fn start(flags: &MachineFlags) -> Result<Self> {
        let configured = user_folder("XDG_CONFIG_HOME", ".config")
            .map(|it| it.join("languages.toml"))
            .filter(|it| it.exists());
        let languages = Languages::load(
            flags.languages.as_ref().or(configured.as_ref()).map(PathBuf::as_path),
            &flags.chosen_languages,
        )?;
        let opened = cache_folder()
            .filter(|_| !flags.no_cache)
            .map(|root| Cache::open(&root, flags.cache_limit.unwrap_or(CACHE_BOUND)));
        let cache = opened.transpose().unwrap_or_else(|error| {
            console::warning(&format!("{error:#}; going on without it"));
            None
        });
        let layers = match (flags.no_sandbox, flags.sandbox) {
            (true, _) => Layers::Neither,
            (_, None) => Layers::Both,
            (_, Some(Layer::Namespaces)) => Layers::Namespaces,
            (_, Some(Layer::Landlock)) => Layers::Landlock,
        };
        interrupt::catch().map_err(undecided)?;
        let workspace = Workspace::create().map_err(undecided)?;
        Ok(Self {
            languages,
            cache: cache.unwrap_or_default(),
            workspace,
            layers,
            jobs: flags.jobs.map(usize::from),
        })
    }

    /// `private` is what this command handles: tests, submissions, reports.
    pub fn judge(&self, private: &[PathBuf], memory_limit: u64) -> Result<Judge<'_>> {
        let probe = sandbox::probe(self.layers, &self.workspace).map_err(undecided)?;
        Ok(self.judge_with(probe.isolation, private, memory_limit))
    }

    pub fn judge_with(
        &self,
        isolation: Isolation,
        private: &[PathBuf],
        memory_limit: u64,
    ) -> Judge<'_> {
        let host = Host { isolation, workspace: &self.workspace, hidden: self.hidden(private) };
        Judge::new(host, &self.cache, self.jobs.unwrap_or_else(|| usual_jobs(memory_limit)))
    }

    /// These are out of a program's sight anyway, unless they lie in a system folder or a toolchain.
    fn hidden(&self, private: &[PathBuf]) -> Vec<PathBuf> {
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&path).chain(["/usr/bin".into(), "/usr/local/bin".into()]);
        let judges = folders.map(|folder| folder.join("verdikt")).chain(env::current_exe().ok());
        let usual = [
            env::home_dir(),
            env::current_dir().ok(),
            cache_folder(),
            Some(self.workspace.path().to_owned()),
        ];
        let links = private.iter().flat_map(|path| WalkDir::new(path).max_depth(4)).flatten();
        let tests_behind_links = links
            .filter(|entry| entry.file_type().is_symlink() && is_test(entry.path()))
            .map(|entry| entry.into_path());
        let all = judges
            .chain(usual.into_iter().flatten())
            .chain(private.iter().cloned())
            .chain(tests_behind_links);
        all.filter_map(|path| path.canonicalize().ok()).collect()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.cache.trim();
    }
}

fn is_test(path: &Path) -> bool {
    testset::is_test_file(path) && !path.canonicalize().is_ok_and(|real| real.is_dir())
}

pub fn cache_folder() -> Option<PathBuf> {
    user_folder("XDG_CACHE_HOME", ".cache")
}

/// The XDG specification has a relative path ignored.
fn user_folder(variable: &str, under_home: &str) -> Option<PathBuf> {
    let stated = env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(stated.or_else(|| Some(env::home_dir()?.join(under_home)))?.join("verdikt"))
}

/// A machine that swaps would slow programs down, or kill them.
fn usual_jobs(memory_limit: u64) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let facts = std::fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let available = facts.lines().find_map(|line| {
        line.strip_prefix("MemAvailable:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok()
    });
    available.map_or(cores, |kib| cores.min((kib * 1024 / memory_limit.max(1)) as usize)).max(1)
}
