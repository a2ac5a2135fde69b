//! Compiles, runs, checks and scores.
//!
//! ```text
//! Entry ──build──> Program ──test_runner──> Outcome ──verdict──> Record ──summary──> Submission
//! ```
//!
//! Three things are kept apart: what a process did, the verdict that the contestant gets for it,
//! and a failure of the judge. A failure of the judge is an `Err`. It is reported as JE, and is
//! never cached.

pub mod debug;
mod evidence;
mod extra_text;
mod job;
mod near_miss;
mod queue;
mod record;
mod rule_check;
mod schedule;
mod seat;
mod skipping;
pub mod stack_trace;
mod stored_answers;
mod structure;
mod summary;
mod task;
mod test_runner;
mod time_limit;
mod unset_variable;
mod verdict;
pub mod verify;
mod wording;

use anyhow::Result;

pub use evidence::{Evidence, Excerpts};
pub use record::Record;
pub use schedule::judge_all;
pub use skipping::{AfterFailure, Skipping};
pub use task::Task;
pub use test_runner::TestRunner;

use crate::program::BuildInput;
use crate::report::{Points, Submission};

/// A submission that waits to be judged.
pub struct Entry<'a> {
    pub task: &'a Task,
    pub contestant: &'a str,
    /// Its path, as the user knows it.
    pub source: &'a str,
    /// Reads the source. It is called late, so that a whole class is never in memory at once.
    pub load: Box<dyn Fn() -> Result<BuildInput> + Sync + 'a>,
    pub skipping: Skipping,
    /// A run that exceeds the time limit is stopped at this multiple of the limit.
    pub grace: f64,
}

/// A submission's results, and how many of them came from the cache.
pub struct Judged {
    pub submission: Submission,
    pub cached_tests: usize,
}

impl Entry<'_> {
    /// The source, together with the files that the problem adds to every submission.
    pub fn build_input(&self) -> Result<BuildInput> {
        let mut input = (self.load)()?;
        self.task.problem.complete(&mut input);
        Ok(input)
    }

    /// Its entry in the report, with no results yet.
    fn blank_submission(&self) -> Submission {
        Submission {
            contestant: self.contestant.to_owned(),
            problem: self.task.problem.name.clone(),
            source: self.source.to_owned(),
            max_score: Points::new(self.task.problem.scoring.maximum),
            ..Submission::default()
        }
    }
}
