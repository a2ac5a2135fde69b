//! A competitive-programming judge.

mod diff;
mod domino;
mod explanation;
mod puzzle;
mod rng;
mod text;

/// Runs the command line and returns its exit code.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
