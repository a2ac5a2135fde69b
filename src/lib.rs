//! A competitive-programming judge.

mod chomp;
mod diff;
mod domino;
mod explanation;
mod files;
mod fingerprint;
mod interrupt;
mod merge;
mod program;
mod report;
mod puzzle;
mod rng;
mod sandbox;
mod text;

/// Runs the command line and returns its exit code.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
