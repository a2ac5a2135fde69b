//! Finds a language's real compiler behind any shims, and the least that it needs to read.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use super::language::Recipe;
use crate::sandbox::is_system_path;
use crate::{files, text};

/// The parts of an installation's prefix that are shown to programs.
const PARTS: &[&str] = &["bin", "include", "lib", "lib64", "libexec"];

#[derive(Debug, Default)]
pub struct Toolchain {
    pub tool: PathBuf,
    /// The folder of the real tool.
    pub bin: PathBuf,
    pub version: String,
    pub readable: Vec<PathBuf>,
}

impl Toolchain {
    pub(super) fn find(recipe: &Recipe) -> Result<Self> {
        let mut readable: Vec<PathBuf> =
            recipe.readable.iter().flat_map(|it| expand_star(it)).collect();
        if recipe.tools.is_empty() {
            return Ok(Self { readable, ..Self::default() });
        }
        let remedy = match recipe.install.as_str() {
            "" => String::new(),
            install => format!(" (to install it: {install})"),
        };
        let Some(found) = recipe.tools.iter().find_map(|name| on_path(name)) else {
            bail!(
                "{} is not installed: there is no {} on PATH{remedy}",
                recipe.name,
                recipe.tools[0]
            );
        };
        let broken = || format!("{} does not work{remedy}", found.display());
        let located = locate(recipe, &found).with_context(broken)?;
        let real = located.canonicalize().with_context(broken)?;
        let bin = files::parent(&real).to_owned();
        // Some tools act by the name that they are called by.
        let by_name = [located.clone(), bin.join(files::name(&located))];
        let tool = (by_name.into_iter())
            .find(|it| {
                (is_system_path(it) || it.starts_with(&bin))
                    && it.canonicalize().is_ok_and(|it| it == real)
            })
            .unwrap_or_else(|| real.clone());
        let version = ask(&tool, recipe.version.as_deref().unwrap_or(&["--version".to_owned()]));
        if !is_system_path(&real) {
            readable.extend(installation(&real, &recipe.toolchain_parts));
        }
        Ok(Self {
            tool,
            bin,
            version: text::one_line(version.with_context(broken)?, 200),
            readable,
        })
    }
}

fn on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    // A relative entry could find a contestant's file. An absolute name replaces any folder.
    let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
    folders.map(|folder| folder.join(name)).find(|candidate| {
        let is_wrapper =
            candidate.canonicalize().is_ok_and(|real| files::name(&real).ends_with("ccache"));
        let runs = fs::metadata(candidate)
            .is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
        runs && !is_wrapper
    })
}

fn locate(recipe: &Recipe, found: &Path) -> Result<PathBuf> {
    if recipe.locate.is_empty() {
        return Ok(found.to_owned());
    }
    let answer = PathBuf::from(ask(found, &recipe.locate)?);
    Ok(if answer.is_dir() { answer.join("bin").join(files::name(found)) } else { answer })
}

/// The first line that the tool prints. It runs in `/`, where no contestant's file can steer a shim.
fn ask(tool: &Path, arguments: &[String]) -> Result<String> {
    let output =
        Command::new(tool).args(arguments).current_dir("/").stdin(Stdio::null()).output()?;
    ensure!(output.status.success(), "{}", text::one_line(output.stderr.trim_ascii(), 200));
    let printed = if output.stdout.is_empty() { output.stderr } else { output.stdout };
    Ok(String::from_utf8_lossy(&printed).lines().next().unwrap_or_default().trim().to_owned())
}

/// What to show of a toolchain that lies outside the system's folders.
fn installation(tool: &Path, more_parts: &[String]) -> Vec<PathBuf> {
    let bin = files::parent(tool);
    if files::name(bin) != "bin" {
        return vec![tool.to_owned()];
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
    let mut paths = files::list(files::parent(Path::new(pattern))).unwrap_or_default();
    paths.retain(|path| path.to_string_lossy().starts_with(start));
    paths
}
