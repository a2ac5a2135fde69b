//! One problem with its class, and what `grade --stress` finds in it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use fs_err as fs;
use serde_json::Value;

use crate::support::{self, busy_seconds, seconds_and_mib};

pub struct Case {
    pub folder: PathBuf,
    pub flags: Vec<String>,
    pub wrong: BTreeSet<String>,
}

/// What one search did.
pub struct Outcome {
    pub accepted: Vec<String>,
    /// By the name of the program.
    pub failing_inputs: BTreeMap<String, String>,
    pub inputs: usize,
    pub runs: usize,
    pub seconds: f64,
    /// Of the whole machine, which should have no other work.
    pub cpu_seconds: f64,
    pub mib: Option<f64>,
}

impl Case {
    pub fn load(folder: &Path) -> Result<Self> {
        let folder = fs::canonicalize(folder)?;
        let mut flags = Vec::new();
        if folder.join("flags").exists() {
            let text = fs::read_to_string(folder.join("flags"))?;
            flags = shlex::split(&text).context("a quote in `flags` is not closed")?;
        }
        let wrong = fs::read_to_string(folder.join("wrong"))?.lines().map(String::from).collect();
        Ok(Self { folder, flags, wrong })
    }

    /// The value that the case gives to a flag.
    pub fn flag(&self, name: &str) -> Option<&String> {
        self.flags.iter().skip_while(|word| *word != name).nth(1)
    }

    /// A verdikt command on this case's problem, with the case's flags.
    pub fn verdikt(&self, line: &str) -> Command {
        let mut command = support::verdikt(line);
        command.current_dir(&self.folder).args(["--problem", "problem"]).args(&self.flags);
        command
    }

    fn grade(&self, flags: &[&str]) -> Result<(Value, Outcome)> {
        let scratch = tempfile::tempdir()?;
        let path = scratch.path().join("results.json");
        let log = scratch.path().join("log");
        let mut command = self.verdikt("grade class --layout class");
        command.args(flags).arg("--json").arg(&path).stderr(File::create(&log)?);

        let before = busy_seconds()?;
        let (seconds, mib) = match seconds_and_mib(&mut command) {
            Ok(figures) => figures,
            Err(error) => return Err(error.context(fs::read_to_string(log)?)),
        };
        let cpu_seconds = busy_seconds()? - before;

        let results: Value = serde_json::from_slice(&fs::read(path)?)?;
        let count = |key: &str| results["searches"][0][key].as_u64().unwrap_or(0) as usize;
        let mut outcome = Outcome {
            accepted: Vec::new(),
            failing_inputs: BTreeMap::new(),
            inputs: count("inputs"),
            runs: count("runs"),
            seconds,
            cpu_seconds,
            mib: Some(mib),
        };
        for submission in results["submissions"].as_array().context("no submissions")? {
            let name = submission["contestant"].as_str().context("no contestant")?;
            if submission["verdict"] == "AC" {
                outcome.accepted.push(name.to_owned());
            }
            let found = &submission["counterexample"];
            let is_question = found["breaks"].as_array().is_some_and(|rules| !rules.is_empty());
            if let Some(input) = found["input"].as_str().filter(|_| !is_question) {
                outcome.failing_inputs.insert(name.to_owned(), input.to_owned());
            }
        }
        Ok((results, outcome))
    }

    /// Also fills the cache. The short search builds the reference, validators and generators.
    pub fn accepted(&self) -> Result<Vec<String>> {
        let (_, outcome) = self.grade(&["--stress=0.2"])?;
        Ok(outcome.accepted)
    }

    pub fn stress(&self, flags: &[&str]) -> Result<Outcome> {
        let (results, outcome) = self.grade(flags)?;
        if results["searches"][0].is_null() {
            bail!("there was no search: {}", results["notices"]);
        }
        Ok(outcome)
    }

    /// None if the case has no `check`.
    pub fn is_valid(&self, input: &str) -> Result<Option<bool>> {
        let path = self.folder.join("check");
        if !path.exists() {
            return Ok(None);
        }
        let mut check = Command::new(path);
        check.current_dir(&self.folder).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Some(check.stdin(file_with(input)?).status()?.success()))
    }
}

/// A file without a name, ready to be read.
pub fn file_with(text: &str) -> Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

/// Sorted by name.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
