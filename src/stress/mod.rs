//! Searches for inputs on which programs fail, and makes them small.
//!
//! ```text
//! tests ──shape──> vary ──┐
//! generators' commands ───┼─> supply ──> trial ──> weighing ──> findings ──> minimise, shrink
//! a built-in's inputs ────┘   └───────────────── search ───────────────┘
//! ```
//!
//! `single` searches one program, `class` many, and `audit` those of the jury.
//! With no input validator, `doubts` and `answers` guess whether an input is valid.

mod answers;
pub mod audit;
mod class;
mod commands;
mod doubts;
mod fairness;
mod findings;
mod minimise;
mod search;
mod shape;
mod shrink;
mod single;
mod supply;
mod trial;
mod vary;
mod weighing;

use anyhow::Result;

pub use class::{Accepted, Group, search_class};
pub use commands::Command;
pub use search::Coverage;
pub use single::{Effort, Finding, SHRINKING, Stress, shrink_failure};
pub use supply::Material;

use self::shape::Shape;
use self::shape::novelty::{Doubt, Kind};
use crate::blob::Blob;
use crate::problem::Problem;

/// With fewer programs than this, there is no majority to stand in for a reference.
const SMALLEST_VOTE: usize = 3;
/// So many of an input's new features are named.
const NAMED_NOVELTIES: usize = 2;

/// Why a problem cannot be searched.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("it is interactive, so a changed input has no answer to compare with")]
    Interactive,
    #[error("it has no reference solution that runs here; --reference gives one")]
    NoReference,
    #[error(
        "it has no reference solution, and too few programs are accepted for a majority; \
         --reference gives one"
    )]
    NoMajority,
    #[error("it has no generator, and no test whose input is text of 1 byte to 4 MiB")]
    NoTextInput,
    #[error("its inputs are not text")]
    BinaryInput,
}

impl Obstacle {
    pub fn to_one_program(problem: &Problem) -> Option<Self> {
        if problem.interactor.is_some() {
            Some(Self::Interactive)
        } else if problem.references.iter().all(|tool| tool.check_runnable().is_err()) {
            Some(Self::NoReference)
        } else {
            None
        }
    }

    fn to_class(problem: &Problem, programs: usize) -> Option<Self> {
        match Self::to_one_program(problem) {
            Some(Self::NoReference) if programs >= SMALLEST_VOTE => None,
            Some(Self::NoReference) => Some(Self::NoMajority),
            other => other,
        }
    }
}

/// How an input differs from all the tests, as in "no test has two equal numbers".
fn what_is_new(shape: Option<&Shape>, input: &Blob) -> Result<Vec<String>> {
    let Some(shape) = shape else { return Ok(Vec::new()) };
    let Some(sample) = shape.read(&text_of(input)?) else { return Ok(Vec::new()) };

    // A serious doubt must be told. After that, a tie is the likeliest cause of a failure.
    let mut novelties = shape.novelties(&sample);
    novelties.sort_by_key(|novelty| (novelty.doubt != Doubt::Serious, novelty.kind));
    let serious = novelties.iter().filter(|novelty| novelty.doubt == Doubt::Serious).count();
    if novelties.len() > 1 {
        novelties.retain(|novelty| novelty.kind != Kind::Order || novelty.doubt == Doubt::Serious);
    }
    novelties.truncate(serious.max(NAMED_NOVELTIES));
    Ok(novelties.iter().map(|novelty| format!("no test has {novelty}")).collect())
}

/// Unlike [`Blob::read_text`], it changes no line end, and it works after Ctrl-C.
fn text_of(content: &Blob) -> Result<String> {
    Ok(String::from_utf8_lossy(&content.read()?).into_owned())
}
