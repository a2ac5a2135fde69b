//! Tests a problem's tests, for `verify --stress`.

mod bounds;
mod lacking;
mod picture;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use anyhow::Result;

pub use lacking::Lacking;

use self::bounds::{Gap, Prober};
use super::Obstacle;
use super::class::{Accepted, Group, search_class};
use super::shape::Shape;
use super::shape::format::FieldId;
use super::shape::input::Token;
use super::shape::seen::size_of;
use super::vary::{Constants, Varier};
use crate::interrupt;
use crate::judge::Task;
use crate::jury::Jury;
use crate::problem::Test;
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::{Counterexample, Search};
use crate::settings::StressLimits;

/// A larger test is not read, so nothing can be said about what the tests reach.
const MAX_READ_MIB: u64 = 64;
/// The validator or the reference gets so long for one input.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Audit {
    /// None if there was no search.
    pub search: Option<Search>,
    pub disagreements: Vec<Disagreement>,
    /// A valid input that the reference or the checker fails on, and how.
    pub unanswered: Option<(String, String)>,
    /// The format of the inputs, with the names that `unreached` uses.
    pub format: Vec<String>,
    pub has_probed_bounds: bool,
    pub unreached: Vec<Unreached>,
    pub lacking: Vec<Lacking>,
    pub left_out: Vec<LeftOut>,
}

/// Accepted solutions that do not give the reference's answer.
pub struct Disagreement {
    pub solutions: Vec<String>,
    pub example: Counterexample,
}

/// A number, or the length of a word, that may go further than in any test.
pub struct Unreached {
    pub name: String,
    pub is_length_of_word: bool,
    /// As they are written in an input. None where the validator has no bound.
    pub allowed: [Option<String>; 2],
    pub tested: [String; 2],
}

#[derive(Debug, thiserror::Error)]
pub enum LeftOut {
    #[error("{0:#}")]
    Search(anyhow::Error),
    #[error("no test has an input that is text of 1 byte to 4 MiB")]
    NoFormat,
    #[error(
        "test {0} is over {MAX_READ_MIB} MiB, or lacks the format that verdikt sees in the others"
    )]
    UnreadTest(String),
    #[error("the validator accepts no input in the format that verdikt sees in the tests")]
    NoValidInput,
    #[error("the tests are too large to be studied in full")]
    LargeTests,
    #[error("not all were found: {0:#}")]
    Unfinished(anyhow::Error),
}

/// Each part that cannot be done is named in `left_out`. After Ctrl-C, this is what is known.
pub fn audit(
    machine: &Machine,
    task: &Task,
    accepted: &[Accepted<'_>],
    limits: StressLimits,
    progress: &dyn Progress,
) -> Audit {
    let mut audit = Audit::default();
    if let Some(obstacle) = Obstacle::to_one_program(&task.problem)
        && (task.problem.interactor.is_some() || accepted.is_empty())
    {
        audit.left_out.push(LeftOut::Search(obstacle.into()));
        return audit;
    }

    if !accepted.is_empty()
        && let Err(error) = audit.search(machine, task, accepted, limits, progress)
    {
        audit.left_out.push(LeftOut::Search(error));
    }
    // A built-in problem's own tests check how its inputs are chosen.
    if !task.problem.is_built_in() && !interrupt::requested() {
        progress.start("Probing", "bounds", 0);
        if let Err(error) = audit.study_inputs(machine, task, limits, progress) {
            audit.left_out.push(error.downcast().unwrap_or_else(LeftOut::Unfinished));
        }
    }
    audit
}

impl Audit {
    fn search(
        &mut self,
        machine: &Machine,
        task: &Task,
        accepted: &[Accepted<'_>],
        limits: StressLimits,
        progress: &dyn Progress,
    ) -> Result<()> {
        let found = search_class(machine, task, accepted, Group::Jury, limits, progress)?;
        let mut by_input = BTreeMap::new();
        for (one, example) in accepted.iter().zip(found.counterexamples) {
            let Some(example) = example else { continue };
            let shared = by_input.entry(example.input.clone());
            let disagreement = shared.or_insert(Disagreement { solutions: Vec::new(), example });
            disagreement.solutions.push(one.entry.source.to_owned());
        }
        self.disagreements = by_input.into_values().collect();
        if found.search.validated {
            self.unanswered = found.unanswered;
        }
        self.search = Some(found.search);
        Ok(())
    }

    fn study_inputs(
        &mut self,
        machine: &Machine,
        task: &Task,
        limits: StressLimits,
        progress: &dyn Progress,
    ) -> Result<()> {
        let shape = Shape::learn(task.tests.iter().map(|test| &test.input))?;
        let shape = shape.ok_or(LeftOut::NoFormat)?;
        let tested = tested_ranges(&shape, &task.tests)?;

        let constants = Constants::default();
        let varier = Varier::new(&shape, &constants, false, 1);
        let mut jury = Jury::new(machine, &task.problem);
        jury.patience = PATIENCE;
        // The last group usually has the loosest limits.
        let info = task.tests.last().map(|test| test.info.clone()).unwrap_or_default();

        if jury.validators().is_empty() {
            if !Shape::studies_all(task.tests.iter().map(|test| &test.input)) {
                return Err(LeftOut::LargeTests.into());
            }
            self.lacking = lacking::find(&shape, varier, &mut jury, &info, &task.tests)?;
            return Ok(());
        }

        let deadline = limits.time.map(|time| Instant::now() + time.max(PATIENCE));
        let prober = Prober::new(&shape, varier, &mut jury, &info, deadline)?;
        let mut prober = prober.ok_or(LeftOut::NoValidInput)?;
        self.format = picture::lines(&shape.format);
        for (field, range) in tested {
            if let Some(gap) = prober.gap(field, range)? {
                self.unreached.push(Unreached::of(&shape, gap));
            }
            progress.advance(1);
        }
        self.has_probed_bounds = true;
        Ok(())
    }
}

/// For each field, the least and the most in all the tests, however large.
fn tested_ranges(shape: &Shape, tests: &[Test]) -> Result<BTreeMap<FieldId, (i64, i64)>> {
    let mut ranges = BTreeMap::new();
    let mut digests = BTreeSet::new();
    for test in tests {
        interrupt::check()?;
        if !digests.insert(test.input.digest()?) {
            continue;
        }
        let mut sample = None;
        if test.input.len() <= MAX_READ_MIB << 20 {
            sample = shape.read(&test.input.read_text()?);
        }

        for case in sample.ok_or_else(|| LeftOut::UnreadTest(test.info.name.clone()))?.cases {
            for (field, column) in case.iter().enumerate() {
                for size in column.iter().map(size_of) {
                    let (least, most) = ranges.entry(field).or_insert((size, size));
                    *least = size.min(*least);
                    *most = size.max(*most);
                }
            }
        }
    }
    Ok(ranges)
}

impl Unreached {
    fn of(shape: &Shape, gap: Gap) -> Self {
        let field = &shape.format.fields[gap.field];
        let written = |size: i64| field.write(&Token::Number(size));
        Self {
            name: picture::name(&shape.format, gap.field),
            is_length_of_word: !field.is_number(),
            allowed: <[_; 2]>::from(gap.allowed).map(|bound| bound.map(written)),
            tested: <[_; 2]>::from(gap.tested).map(written),
        }
    }
}
