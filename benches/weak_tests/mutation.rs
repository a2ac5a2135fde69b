//! The baseline: runs the programs on mutated tests, without a sandbox. Use trusted cases only.
//!
//! Outputs are compared with the reference's, token by token. A difference counts only if
//! `verdikt run` confirms it, by the case's own validator, checker and flags.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use regex::Regex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, Resource, Rlimit, pidfd_open, prlimit};

use crate::case::{self, Case, Outcome, file_with};
use crate::mutator::Mutator;
use crate::support::{busy_seconds, seconds};

const TIME_LIMIT: Timespec = Timespec { tv_sec: 2, tv_nsec: 0 };
const SIZE_LIMITS: [(Resource, u64); 2] = [(Resource::As, 4 << 30), (Resource::Fsize, 64 << 20)];
const NOT_POISONED: &str = "no thread panics";

struct Program {
    name: String,
    source: PathBuf,
    command: Vec<PathBuf>,
}

struct Search<'a> {
    case: &'a Case,
    scratch: &'a Path,
    mutator: Mutator,
    reference: Program,
    programs: Vec<Program>,
    extract: Option<Regex>,
    ignores_exit_code: bool,
    deadline: Instant,
    next_seed: AtomicU64,
    runs: AtomicUsize,
    tried: Mutex<HashSet<String>>,
    failing_inputs: Mutex<BTreeMap<String, String>>,
}

pub fn search(case: &Case, accepted: Vec<String>, budget: f64, threads: usize) -> Result<Outcome> {
    let scratch = tempfile::tempdir()?;
    let reference = build("reference", reference_of(case)?, &scratch.path().join("reference"))?;
    let mut programs = Vec::new();
    for (number, name) in accepted.iter().enumerate() {
        let source = case::entries(&case.folder.join("class").join(name))?.pop();
        let source = source.with_context(|| format!("{name} has no program"))?;
        programs.push(build(name, source, &scratch.path().join(number.to_string()))?);
    }
    let mutator = Mutator::of_problem(&case.folder.join("problem"))?;

    let before = busy_seconds()?;
    let start = Instant::now();
    let search = Search {
        case,
        scratch: scratch.path(),
        mutator,
        reference,
        programs,
        extract: case.flag("--extract").map(|pattern| Regex::new(pattern)).transpose()?,
        ignores_exit_code: case.flags.iter().any(|flag| flag == "--ignore-exit-code"),
        deadline: start + Duration::try_from_secs_f64(budget)?,
        next_seed: AtomicU64::new(0),
        runs: AtomicUsize::new(0),
        tried: Mutex::default(),
        failing_inputs: Mutex::default(),
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(|| search.work())).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect(NOT_POISONED))
    })?;

    Ok(Outcome {
        accepted,
        failing_inputs: search.failing_inputs.into_inner()?,
        inputs: search.tried.into_inner()?.len(),
        runs: search.runs.into_inner(),
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: busy_seconds()? - before,
        mib: None,
    })
}

/// That of the flags, or else a package's first accepted solution in C++, C or Python.
fn reference_of(case: &Case) -> Result<PathBuf> {
    if let Some(path) = case.flag("--reference") {
        return Ok(case.folder.join(path));
    }
    let solutions = case::entries(&case.folder.join("problem/submissions/accepted"))
        .context("mutation needs a reference")?;
    for extension in ["cpp", "cc", "c", "py"] {
        if let Some(path) = solutions.iter().find(|path| extension_of(path) == extension) {
            return Ok(path.clone());
        }
    }
    bail!("mutation needs a reference in C, C++ or Python")
}

fn extension_of(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

fn build(name: &str, source: PathBuf, executable: &Path) -> Result<Program> {
    let compile = |compiler: &str, standard: &str| -> Result<Vec<PathBuf>> {
        let mut command = Command::new(compiler);
        command.args(["-O2", "-w", "-DONLINE_JUDGE", standard]).arg(&source);
        seconds(command.arg("-lm").arg("-o").arg(executable))?;
        Ok(vec![executable.to_owned()])
    };
    let command = match extension_of(&source) {
        "c" => compile("gcc", "-std=gnu17")?,
        "cpp" | "cc" => compile("g++", "-std=gnu++2b")?,
        "py" => vec![python()?, source.clone()],
        _ => bail!("mutation cannot run {}", source.display()),
    };
    Ok(Program { name: name.to_owned(), source, command })
}

/// The interpreter itself: `python3` on PATH may be a slow script that starts it.
fn python() -> Result<PathBuf> {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    Ok(String::from_utf8(asked?.stdout)?.trim_end().into())
}

impl Search<'_> {
    fn work(&self) -> Result<()> {
        while Instant::now() < self.deadline {
            if self.failing_inputs.lock().expect(NOT_POISONED).len() == self.programs.len() {
                break;
            }
            let input = self.mutator.input(self.next_seed.fetch_add(1, Ordering::Relaxed));
            if self.tried.lock().expect(NOT_POISONED).insert(input.clone()) {
                self.try_input(&input)?;
            }
        }
        Ok(())
    }

    fn try_input(&self, input: &str) -> Result<()> {
        let mut file = file_with(input)?;
        let Some(answer) = self.run(&self.reference, &mut file)? else {
            return Ok(());
        };

        for program in &self.programs {
            if Instant::now() >= self.deadline {
                break;
            }
            if self.failing_inputs.lock().expect(NOT_POISONED).contains_key(&program.name) {
                continue;
            }
            self.runs.fetch_add(1, Ordering::Relaxed);
            let differs = self.run(program, &mut file)?.as_ref() != Some(&answer);
            if differs && self.is_confirmed(program, input)? {
                let mut failing_inputs = self.failing_inputs.lock().expect(NOT_POISONED);
                failing_inputs.entry(program.name.clone()).or_insert_with(|| input.to_owned());
            }
        }
        Ok(())
    }

    /// The tokens that count in the output, or None if the program fails.
    fn run(&self, program: &Program, input: &mut File) -> Result<Option<Vec<String>>> {
        input.rewind()?;
        let mut output = tempfile::tempfile()?;
        let mut command = Command::new(&program.command[0]);
        command.args(&program.command[1..]).env_clear().current_dir(self.scratch);
        command.stdin(input.try_clone()?).stdout(output.try_clone()?).stderr(Stdio::null());
        let mut child = command.spawn()?;

        let pid = Pid::from_child(&child);
        for (resource, bytes) in SIZE_LIMITS {
            prlimit(Some(pid), resource, Rlimit { current: Some(bytes), maximum: Some(bytes) })?;
        }
        let ending = pidfd_open(pid, PidfdFlags::empty())?;
        if poll(&mut [PollFd::new(&ending, PollFlags::IN)], Some(&TIME_LIMIT))? == 0 {
            child.kill()?;
        }
        let code = child.wait()?.code();
        if !code.is_some_and(|code| code == 0 || self.ignores_exit_code) {
            return Ok(None);
        }

        let mut bytes = Vec::new();
        output.rewind()?;
        output.read_to_end(&mut bytes)?;
        Ok(Some(self.tokens(&String::from_utf8_lossy(&bytes))))
    }

    fn tokens(&self, output: &str) -> Vec<String> {
        let Some(pattern) = &self.extract else {
            return output.split_whitespace().map(String::from).collect();
        };
        let mut tokens = Vec::new();
        for found in pattern.captures_iter(output) {
            // The whole match counts only if the pattern has no groups.
            let groups = found.iter().skip(usize::from(found.len() > 1)).flatten();
            tokens.extend(groups.map(|group| group.as_str().to_owned()));
        }
        tokens
    }

    fn is_confirmed(&self, program: &Program, input: &str) -> Result<bool> {
        let mut command = self.case.verdikt("run");
        let output = command.arg(&program.source).stdin(file_with(input)?).output()?;
        let log = String::from_utf8_lossy(&output.stderr);
        match output.status.code() {
            Some(0) => Ok(false),
            // A crash gives this code on an invalid input too.
            Some(1) => Ok(!log.contains("there is no verdict")),
            _ => bail!("`verdikt run` failed: {log}"),
        }
    }
}
