//! Compiles, runs, checks and scores.
//!
//! ```text
//! Entry ──build──> Program ──test_runner──> Outcome ──verdict──> Record ──summary──> Submission
//! ```
//!
//! What a process did, what the contestant earns for it, and a failure of the judge are kept
//! apart: the last is an error, which ends up as JE and is never cached.

pub mod debug;
mod evidence;
mod job;
mod near_miss;
mod schedule;
mod seat;
mod skipping;
mod structure;
mod summary;
mod task;
mod test_runner;
mod verdict;
pub mod verify;

use anyhow::Result;

pub use evidence::{Evidence, Excerpts};
pub use schedule::judge_all;
pub use skipping::{AfterFailure, Skipping};
pub use task::Task;
pub use test_runner::{Record, TestRunner};

use crate::program::BuildInput;
use crate::report::{Points, Submission};

/// A submission that waits to be judged.
pub struct Entry<'a> {
    pub task: &'a Task,
    pub contestant: &'a str,
    /// Its path, as the user knows it.
    pub source: &'a str,
    /// Called only when its turn comes, so that a class is never in memory at once.
    pub load: Box<dyn Fn() -> Result<BuildInput> + Sync + 'a>,
    pub skipping: Skipping,
    /// A run that exceeds the time limit goes on to this multiple of it.
    pub grace: f64,
}

/// A submission's results, and how many of them came from the cache.
pub struct Judged {
    pub submission: Submission,
    pub cached_tests: usize,
}

impl Entry<'_> {
    /// With the problem's own files laid over it.
    pub fn build_input(&self) -> Result<BuildInput> {
        let mut input = (self.load)()?;
        self.task.problem.complete(&mut input);
        Ok(input)
    }

    /// Its place in a report, before anything is known of it.
    fn unjudged(&self) -> Submission {
        Submission {
            contestant: self.contestant.to_owned(),
            problem: self.task.problem.name.clone(),
            source: self.source.to_owned(),
            max_score: Points::new(self.task.problem.scoring.maximum),
            ..Submission::default()
        }
    }
}
