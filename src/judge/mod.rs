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
mod entry;
mod evidence;
mod extra_text;
mod job;
mod manifest_check;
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
mod wording;

pub use entry::{Entry, Judged};
pub use evidence::{Evidence, Excerpts};
pub use record::Record;
pub use schedule::{judge_all, judge_each};
pub use skipping::{AfterFailure, Skipping};
pub use stored_answers::compare_with_solver;
pub use task::Task;
pub use test_runner::TestRunner;
pub use time_limit::must_be_in_time;
