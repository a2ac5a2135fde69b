//! What goes into the judge, and what comes out.

use anyhow::Result;

use super::{Skipping, Task};
use crate::problem::Example;
use crate::program::BuildInput;
use crate::report::{Points, Submission};
use crate::sandbox::CPU_GRACE;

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
    pub(super) fn blank_submission(&self) -> Submission {
        Submission {
            contestant: self.contestant.to_owned(),
            problem: self.task.problem.name.clone(),
            source: self.source.to_owned(),
            max_score: Points::new(self.task.problem.scoring.maximum),
            ..Submission::default()
        }
    }
}

impl Task {
    /// One of the jury's submissions, ready to be judged.
    pub fn entry_of<'a>(&'a self, example: &'a Example, skipping: Skipping) -> Entry<'a> {
        Entry {
            task: self,
            contestant: "",
            source: &example.program.name,
            load: Box::new(|| example.program.runnable()),
            skipping,
            grace: CPU_GRACE,
        }
    }
}
