//! Compiles, runs, checks and scores.
//!
//! ```text
//! Entry ──builds──> Program ──bench──> Outcome ──verdict──> Record ──summary──> Submission
//! ```
//!
//! What a process did, what the contestant earns for it, and a failure of the judge are kept
//! apart: the last is an error, which ends up as JE and is never cached.

mod bench;
mod builds;
mod calibrate;
mod interactive;
mod job;
mod schedule;
mod summary;
mod validator;
mod verdict;
pub mod verify;

use std::sync::{OnceLock, RwLock};

use anyhow::{Context, Result, anyhow};

pub use bench::{Bench, Checking, Record};

use crate::cache::Cache;
use crate::explanation::Explanation;
use crate::fingerprint;
use crate::problem::{Checker, Problem, Test};
use crate::program::{Draft, Program};
use crate::report::Submission;
use crate::sandbox::Host;

pub struct Judge<'a> {
    pub host: Host<'a>,
    pub cache: &'a Cache,
    pub jobs: usize,
    /// Shared by all ordinary work, and taken whole to rerun a close call on its own.
    machine: RwLock<()>,
}

/// A problem, with what all of its submissions share.
pub struct Task<'a> {
    pub problem: &'a Problem,
    test_fingerprints: Vec<String>,
    validators: OnceLock<Result<Vec<Program>, String>>,
    explanations: Vec<OnceLock<Explanation>>,
}

/// A submission that waits to be judged.
pub struct Entry<'a> {
    pub task: &'a Task<'a>,
    /// Whose it is and where it came from; judging fills in the rest.
    pub header: Submission,
    /// Called only when its turn comes, so that a class is never in memory at once.
    pub load: Box<dyn Fn() -> Result<Draft> + Sync + 'a>,
    pub skipping: Skipping,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Skipping {
    Nothing,
    AllAfterFailure,
    GroupAfterTimeout,
}

/// Told of each further number of tests that are settled.
pub type Progress<'a> = &'a (dyn Fn(usize) + Sync);

impl<'a> Judge<'a> {
    pub fn new(host: Host<'a>, cache: &'a Cache, jobs: usize) -> Self {
        Self { host, cache, jobs, machine: RwLock::new(()) }
    }

    /// Everything besides the test that decides a verdict of `draft`.
    pub fn fingerprint(&self, task: &Task<'_>, draft: &Draft) -> Result<String> {
        let Problem { limits, compile_limits, checker, .. } = task.problem;
        let mut parts = vec![
            draft.fingerprint()?,
            format!("{limits:?} {compile_limits:?} {:?}", self.host.isolation),
        ];
        match checker {
            Checker::Puzzle(puzzle) => parts.push(puzzle.name().to_owned()),
            Checker::Tokens => {}
            Checker::Validators { drafts, interactive, limits } => {
                parts.push(format!("{interactive} {limits:?}"));
                for draft in drafts {
                    parts.push(draft.fingerprint().context("cannot run the output validator")?);
                }
            }
        }
        Ok(fingerprint::of_parts(parts))
    }
}

impl<'a> Task<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            test_fingerprints: problem.tests.iter().map(Test::fingerprint).collect(),
            validators: OnceLock::new(),
            explanations: problem.tests.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// Built on first use: a regrade from the cache needs none.
    fn validators(&self, judge: &Judge<'_>) -> Result<&[Program]> {
        let Checker::Validators { drafts, .. } = &self.problem.checker else { return Ok(&[]) };
        let build = || {
            let programs =
                drafts.iter().map(|draft| judge.build_for_jury(draft, self.problem.compile_limits));
            programs.collect::<Result<Vec<Program>>>().map_err(|error| format!("{error:#}"))
        };
        self.validators
            .get_or_init(build)
            .as_deref()
            .map_err(|cause| anyhow!("the output validator is broken: {cause}"))
    }
}
