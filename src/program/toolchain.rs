//! Finds a language's real compiler behind any shims, and the least that it needs to read.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::ask::ask;
use super::python_tool::PythonTool;
use super::recipe::{Recipe, Variant};
use crate::cache::{Cache, Key};
use crate::files::{self, Stamp};
use crate::sandbox::is_system_path;
use crate::{fingerprint, text};

/// The parts of an installation's prefix that are shown to programs.
const PARTS: &[&str] = &["bin", "include", "lib", "lib64", "libexec"];

#[derive(Default, serde::Serialize)]
pub struct Toolchain {
    pub tool: PathBuf,
    /// The folder of the real tool.
    pub bin: PathBuf,
    /// What runs the builds, where that is another program.
    pub runtime: Option<PathBuf>,
    /// The folder that holds the recipe's Python package.
    pub(super) packages: Option<PathBuf>,
    pub version: String,
    pub readable: Vec<PathBuf>,
    /// Whether the system has the library of cultures. It is looked for only if the recipe asks.
    pub(super) has_icu: bool,
    /// Which of the recipe's variants the tool supports.
    pub(super) supports: Vec<bool>,
    /// Changes with the tools, and with any file that the recipe makes readable.
    state: String,
}

impl Toolchain {
    pub(super) fn find(recipe: &Recipe, cache: &Cache) -> Result<Self> {
        let readable: Vec<PathBuf> =
            recipe.readable.iter().flat_map(|it| expand_star(it)).collect();
        let mut toolchain = Self { readable, ..Self::default() };
        let mut watched = toolchain.readable.clone();
        if !recipe.tools.is_empty() {
            toolchain.find_tools(recipe, cache)?;
            watched.extend(toolchain.runtime.iter().chain([&toolchain.tool]).cloned());
        }
        let entries = watched.iter().flat_map(|it| WalkDir::new(it).sort_by_file_name()).flatten();
        let stamps: Vec<Option<Stamp>> = entries.map(|entry| stamp(entry.path())).collect();
        toolchain.state = fingerprint::of_value(&stamps);
        if recipe.environment.values().any(|value| value.contains("{lacks_icu}")) {
            toolchain.has_icu = has_icu();
        }
        let is_supported = |variant: &Variant| {
            let arguments = variant.flags.iter().flatten().chain(&variant.probe);
            variant.probe.is_empty() || ask(Command::new(&toolchain.tool).args(arguments)).is_ok()
        };
        toolchain.supports = recipe.variants.iter().map(is_supported).collect();
        Ok(toolchain)
    }

    fn find_tools(&mut self, recipe: &Recipe, cache: &Cache) -> Result<()> {
        let remedy = match recipe.install.as_str() {
            "" => String::new(),
            install => format!(" (to install it: {install})"),
        };
        let absent = |tool: &str| {
            format!("{} is not installed: there is no {tool} on PATH{remedy}", recipe.name)
        };
        let found = recipe.tools.iter().find_map(|name| on_path(name));
        let found = found.with_context(|| absent(&recipe.tools[0]))?;
        let broken = || format!("{} does not work{remedy}", found.display());
        let located = locate(recipe, &found).with_context(broken)?;
        let real = located.canonicalize().with_context(broken)?;
        self.bin = files::parent(&real).to_owned();
        // Some tools act by the name that they are called by.
        let by_name = [located.clone(), self.bin.join(files::name(&located))];
        let is_usable = |it: &PathBuf| {
            (is_system_path(it) || it.starts_with(&self.bin))
                && it.canonicalize().is_ok_and(|it| it == real)
        };
        self.tool = by_name.into_iter().find(is_usable).unwrap_or_else(|| real.clone());
        if let Some(name) = &recipe.runtime {
            let beside = Some(self.bin.join(name)).filter(|it| it.is_file());
            let runtime = beside.or_else(|| on_path(name)).with_context(|| absent(name))?;
            self.runtime = Some(runtime.canonicalize()?);
        }
        if let Some(package) = &recipe.python_package {
            let PythonTool { python, packages } =
                PythonTool::find(&real, package).with_context(broken)?;
            self.runtime = Some(python);
            self.readable.push(packages.clone());
            self.packages = Some(packages);
        }
        for tool in self.runtime.iter().chain([&real]).filter(|tool| !is_system_path(tool)) {
            self.readable.extend(installation(tool, &recipe.toolchain_parts));
        }
        let version = || {
            let mut command = Command::new(&self.tool);
            command.args(recipe.version.as_deref().unwrap_or(&["--version".to_owned()]));
            let bin = self.bin.to_string_lossy();
            let settings = recipe.environment.iter().filter(|(_, value)| value.contains("{bin}"));
            ask(command.envs(settings.map(|(name, value)| (name, value.replace("{bin}", &bin)))))
        };
        let version = match recipe.slow_version {
            true => cache.remember(&Key::new("version", &(recipe, &real, stamp(&real))), version),
            false => version(),
        };
        self.version = text::one_line(version.with_context(broken)?, 200);
        Ok(())
    }
}

fn has_icu() -> bool {
    let of_debian = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let folders = [&of_debian, "/usr/lib64", "/usr/lib"];
    folders.iter().any(|folder| !expand_star(&format!("{folder}/libicui18n.so.*")).is_empty())
}

/// A folder's own times say nothing that its files do not.
fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().filter(|it| it.is_file()).map(|it| Stamp::of(&it))
}

fn on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    // A relative entry could find a contestant's file.
    let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
    let is_wrapper =
        |it: &Path| it.canonicalize().is_ok_and(|real| files::name(&real).ends_with("ccache"));
    which::which_in_all(name, std::env::join_paths(folders).ok(), "/")
        .ok()?
        .find(|it| !is_wrapper(it))
}

fn locate(recipe: &Recipe, found: &Path) -> Result<PathBuf> {
    if recipe.locate.is_empty() {
        return Ok(found.to_owned());
    }
    let answer = PathBuf::from(ask(Command::new(found).args(&recipe.locate))?);
    Ok(if answer.is_dir() { answer.join("bin").join(files::name(found)) } else { answer })
}

/// What to show of a toolchain that lies outside the system's folders.
fn installation(tool: &Path, more_parts: &[String]) -> Vec<PathBuf> {
    let bin = files::parent(tool);
    if files::name(bin) != "bin" {
        return more_parts.iter().map(|part| bin.join(part)).chain([tool.to_owned()]).collect();
    }
    let prefix = files::parent(bin);
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    // There `bin` holds the user's own programs too.
    if home.is_some_and(|home| prefix == home || prefix == home.join(".local")) {
        return vec![tool.to_owned(), prefix.join("lib")];
    }
    let parts = PARTS.iter().copied().chain(more_parts.iter().map(String::as_str));
    parts.map(|part| prefix.join(part)).collect()
}

/// A path, or all that start like it if it ends in `*`.
fn expand_star(pattern: &str) -> Vec<PathBuf> {
    let Some(start) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let (folder, start_of_name) = start.rsplit_once('/').unwrap_or((".", start));
    let entries = WalkDir::new(format!("{folder}/")).min_depth(1).max_depth(1).sort_by_file_name();
    let paths = entries.into_iter().flatten().map(|entry| entry.into_path());
    paths.filter(|path| files::name(path).starts_with(start_of_name)).collect()
}
