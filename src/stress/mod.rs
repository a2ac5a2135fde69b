//! Searches for inputs on which programs fail, and makes them small.
//!
//! ```text
//! spec or tests ──model──> variety ──┐
//! generators' commands ──────────────┼─> supply ──> trial ──> weighing ──> findings ──> minimise
//! a built-in's inputs ───────────────┘   └───────────────── search ───────────────┘
//! ```
//!
//! `single` searches one program, `class` many, and `audit` those of the jury.
//!
//! With no spec and no validator, the draft says what is valid. A failure on an input that keeps
//! its rules is a finding. A failure on any other is a question for the user.

mod answers;
pub mod audit;
mod class;
mod commands;
mod fairness;
mod findings;
mod largest;
mod minimise;
mod model;
mod preflight;
mod search;
mod single;
mod supply;
mod trial;
mod variety;
mod weighing;
mod work;

use std::time::{Duration, Instant};

use anyhow::Result;

pub use class::{Accepted, Group, search_class};
pub use commands::Command;
pub use preflight::require_valid;
pub use search::Coverage;
pub use single::{Effort, Finding, SHRINKING, Stress, shrink_failure};
pub use supply::Material;

use self::findings::Witness;
use self::search::Search;
use self::supply::Origin;
use crate::blob::Blob;
use crate::judge::Task;
use crate::jury::Jury;
use crate::problem::Problem;
use crate::program::Machine;
use crate::report::PUBLIC_SEED;

/// Of a search's time, the most that goes into asking a validator for its bounds.
const PROBING_SHARE: f64 = 0.4;
/// With fewer programs than this, there is no majority to stand in for a reference.
const SMALLEST_VOTE: usize = 3;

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
    #[error("it has no spec, no generator, and no test whose input is text of 1 byte to 4 MiB")]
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

/// Checks the jury's programs on the tests, and then studies the problem. `more_inputs` are valid
/// too. `time` is that of the whole search.
pub fn prepare(
    machine: &Machine,
    task: &Task,
    more_inputs: &[Blob],
    seed: Option<u64>,
    time: Option<Duration>,
) -> Result<Material> {
    let problem = &task.problem;
    let mut jury = Jury::new(machine, problem);
    preflight::check(&mut jury, problem, &task.tests)?;
    let deadline = time.map(|time| Instant::now() + time.mul_f64(PROBING_SHARE));
    let inputs = task.tests.iter().map(|test| &test.input).chain(more_inputs);
    Material::of(&mut jury, problem, inputs, seed.unwrap_or(PUBLIC_SEED), deadline)
}

/// Of an input that keeps the draft: how it differs from all the tests, as in "no test has two
/// equal numbers". One of the largest inputs is described instead.
fn what_is_new(search: &Search<'_>, witness: &Witness) -> Result<Vec<String>> {
    if let (Origin::Largest { turn }, Some(largest)) = (witness.origin, &search.largest) {
        let mut sentences = Vec::from_iter(largest.description(turn).map(String::from));
        if let Some(cpu) = witness.judged.reference_cpu
            && witness.targets().any(|target| witness.is_too_slow(target))
        {
            let limit = search.bench.problem.limits().cpu.as_secs_f64();
            let own = cpu.as_secs_f64();
            sentences
                .push(format!("the reference needs {own:.2} s, and the limit is {limit:.2} s"));
        }
        return Ok(sentences);
    }
    let draft = search.model.and_then(|model| model.draft.as_ref());
    let Some(draft) = draft.filter(|_| witness.doubt.breaks.is_empty() && !search.has_validator)
    else {
        return Ok(Vec::new());
    };
    let novelties = draft.novelties(&text_of(&witness.judged.test.input)?);
    Ok(novelties.iter().map(|novelty| format!("no test has {novelty}")).collect())
}

/// Unlike [`Blob::read_text`], it changes no line end, and it works after Ctrl-C.
fn text_of(content: &Blob) -> Result<String> {
    Ok(String::from_utf8_lossy(&content.read()?).into_owned())
}

/// Each validator that cannot run here, with the reason.
pub fn skipped_validators(problem: &Problem) -> Vec<String> {
    let mut skipped = Vec::new();
    for validator in
        problem.input_validators.iter().filter(|validator| !validator.is_only_for_verify)
    {
        if let Err(error) = validator.tool.check_runnable() {
            skipped.push(format!("{}: {error:#}", validator.tool.name()));
        }
    }
    skipped
}
