//! Finds the Python behind a tool that pip has installed.
//!
//! Such a tool is a small script that imports a package. It cannot start in the sandbox, which shows
//! neither a shim's helpers nor a virtual environment's settings. So Python is started directly, and
//! is told where the package is.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::ask::ask;
use crate::blob::Blob;
use crate::files;

/// Linux reads no more of a `#!` line.
const MAX_FIRST_LINE: u64 = 256;

/// The Python of a virtual environment may be a copy, so the one that it was made from is preferred.
const QUESTION: &str = r#"
import importlib, json, os, sys
package = importlib.import_module(sys.argv[1])
base = "%s/bin/python%d.%d" % (sys.base_prefix, *sys.version_info[:2])
python = base if os.path.exists(base) else sys.executable
packages = os.path.dirname(package.__path__[0])
print(json.dumps({"python": os.path.realpath(python), "packages": os.path.realpath(packages)}))
"#;

#[derive(serde::Deserialize)]
pub(super) struct PythonTool {
    pub python: PathBuf,
    /// The folder that holds the tool's package.
    pub packages: PathBuf,
}

impl PythonTool {
    pub fn find(script: &Path, package: &str) -> Result<Self> {
        // A shim, or a script at a long path, starts with a shell. Then the right Python is beside it.
        let python = named_python(script).unwrap_or_else(|| script.with_file_name("python3"));
        let answer = ask(Command::new(&python).args(["-E", "-c", QUESTION, package]))
            .with_context(|| format!("{} cannot import {package}", python.display()))?;
        Ok(serde_json::from_str(&answer)?)
    }
}

/// The program in the script's `#!` line, if that is a Python.
fn named_python(script: &Path) -> Option<PathBuf> {
    let head = Blob::at(script).ok()?.head(MAX_FIRST_LINE).ok()?;
    let head = String::from_utf8_lossy(&head);
    let program = Path::new(head.strip_prefix("#!")?.split_whitespace().next()?);
    let name = files::name(program);
    (name.starts_with("python") || name.starts_with("pypy")).then(|| program.to_owned())
}
