//! A local judge for programming problems. The product is the `verdikt` command; see the README.
//!
//! ```text
//! defaults, package, course file, flags ──settings──> Settings ─┐
//! name, package ──formats──> Problem ──testset, jury──> tests ──┼─judge──> Report: facts and Notices
//! folders, archives ──roster──> submissions ──program──> builds ┘            │ + the teacher's decisions
//!                                                                            v
//!                     feedback <──render── ContestantView <──view──────  Gradesheet ──render──> terminal,
//!                                                                                               CSV, HTML...
//! ```
//!
//! A module imports only from the layers below its own. Within a layer, the order is left to right.
//!
//! | layer | modules | job |
//! | --- | --- | --- |
//! | commands | `cli` | arguments in, exit code out |
//! | output | `render`, `export`, `template` | draws every format; writes packages |
//! | grading | `verify`, `grade`, `course` | checks a problem; from paths to a report; the teacher's decisions |
//! | grades | `mistakes`, `view`, `gradesheet` | what a class got wrong; what a reader may see; from a report to grades |
//! | work | `stress`, `roster` | finds and shrinks failing inputs; finds submissions |
//! | judging | `judge` | compiles, runs, checks and scores, on all cores |
//! | jury | `testset`, `jury` | makes a seed's tests; generates, validates, solves and checks |
//! | loaders | `formats` | built-in, ICPC, Polygon and plain folders: each gives a `Problem` |
//! | problems | `problem`, `puzzles` | a problem as data; the mathematics of Chomp and Domino |
//! | facts | `report`, `notice`, `settings` | what was found, what to tell, and how to judge |
//! | programs | `program` | the language table, toolchains, compilation |
//! | inputs | `spec` | which inputs a problem allows: checks, makes, shrinks and guesses them |
//! | processes | `sandbox` | spawns, confines, measures and reaps |
//! | basics | the single files, `compare`, `migrations` | `blob`, `text` and so on; outputs; old files |
//!
//! To add
//! - **a setting**, see `settings/mod.rs`, and for **a kind of notice**, `notice/mod.rs`.
//! - **a format**, write a `load` in `formats/` that returns a `Problem`, and call it in
//!   `formats::load_path`. Every command then works on it.
//! - **a language**, add a table to `program/languages.toml`, and its programs to the tests' fixtures.
//! - **a check of `verify`**, write a function that returns findings, and add it to `verify::CHECKS`.
//! - **a report**, write a function in `render/` from a `Gradesheet` to bytes, and call it in
//!   `cli/outputs.rs`. If contestants receive it, the function takes a `ContestantView` instead.

mod archive;
mod blame;
mod blob;
mod cache;
mod cli;
mod compare;
mod course;
mod diff;
mod explanation;
mod export;
mod files;
mod fingerprint;
mod folder_lock;
mod formats;
mod grade;
mod gradesheet;
mod interrupt;
mod judge;
mod jury;
mod migrations;
mod mistakes;
mod notice;
mod points;
mod pool;
mod problem;
mod program;
mod progress;
mod puzzles;
mod render;
mod report;
mod rng;
mod roster;
mod ruling;
mod sandbox;
mod settings;
mod spec;
mod stress;
mod template;
mod testset;
mod text;
mod tokens;
mod verdict;
mod verify;
mod view;

use std::process::ExitCode;

/// Runs the command line of this process, and returns its exit code.
///
/// The sandbox starts the running executable again as its helper, so call this first in `main`.
pub fn run() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == sandbox::HELPER_ARGUMENT) {
        return sandbox::serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    cli::run()
}

/// A property test that tries the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Whether a tool that a test needs is installed. Under CI it has to be.
#[cfg(test)]
fn have(tool: &str) -> bool {
    use std::io::Write;
    let is_missing = which::which(tool).is_err();
    if is_missing {
        assert!(std::env::var_os("CI").is_none(), "{tool} is not installed");
        // Unlike `eprintln!`, this is not hidden when the test passes.
        let _ = writeln!(std::io::stderr(), "skipped: {tool} is not installed");
    }
    !is_missing
}
