//! A competitive-programming judge with exact solvers for Chomp and solitaire Domino.
//!
//! The product is the `verdikt` command; see the README. Grading flows like this:
//!
//! ```text
//! folders, zips ──roster──> submissions ──program──> builds ─┐
//!                                                            ├─judge──> Report ──render──> terminal,
//! seed, package ──problem──> tests, limits, checker, scoring ┘    │                        CSV, HTML...
//!                                                              sandbox
//! ```
//!
//! A module imports only from the layers below its own:
//!
//! | layer | modules | job |
//! | --- | --- | --- |
//! | commands | `cli` | reads arguments, prints, and picks the exit code |
//! | output | `render`, `merge` | draws every format from one report; joins reports |
//! | work | `stress`, `roster` | finds small failing inputs; finds submissions |
//! | judging | `judge` | compiles, runs, checks and scores, on all cores |
//! | problems | `problem` | built-in problems and ICPC packages as one type |
//! | puzzles | `chomp`, `domino` | parse, solve, generate, check, explain; no processes or files |
//! | programs | `program` | the language table, toolchains, compilation |
//! | processes | `sandbox` | spawns, confines, measures and reaps |
//! | data | the single files | `report`, `puzzle`, `cache`, `text` and the like |

mod archive;
mod cache;
mod chomp;
mod cli;
mod diff;
mod domino;
mod explanation;
mod files;
mod fingerprint;
mod interrupt;
mod judge;
mod merge;
mod problem;
mod program;
mod puzzle;
mod render;
mod report;
mod rng;
mod roster;
mod sandbox;
mod stress;
mod text;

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
