//! Tests a problem's tests, for `verify --stress`.

mod lacking;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

pub use lacking::Lacking;

use super::Obstacle;
use super::class::{Accepted, Group, search_class};
use super::model::Model;
use super::supply::Material;
use crate::interrupt;
use crate::judge::Task;
use crate::jury::Jury;
use crate::problem::Test;
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::{Counterexample, Search};
use crate::settings::StressLimits;
use crate::spec::{FieldId, Range, Side, Spec};

/// A larger test is not read, so nothing can be said about what the tests reach.
const MAX_READ_MIB: u64 = 64;
/// The reference gets so long for one input.
const PATIENCE: Duration = Duration::from_secs(10);
/// A large bound counts as reached by a test that has this share of it.
const NEAR_ENOUGH: f64 = 0.9;
const LARGE_BOUND: u64 = 100;

#[derive(Default)]
pub struct Audit {
    /// None if there was no search.
    pub search: Option<Search>,
    pub disagreements: Vec<Disagreement>,
    /// A valid input that the reference or the checker fails on, and how.
    pub unanswered: Option<(String, String)>,
    /// The format of the inputs, with the names that `unreached` uses.
    pub format: String,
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
    /// As a rule names it.
    pub name: String,
    /// As they are written in an input. None where there is no bound.
    pub allowed: [Option<String>; 2],
    /// If not, the validator may allow more on that side.
    pub is_confirmed: [bool; 2],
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

    let mut material = None;
    if !accepted.is_empty() {
        match audit.search(machine, task, accepted, limits, progress) {
            Ok(used) => material = Some(used),
            Err(error) => audit.left_out.push(LeftOut::Search(error)),
        }
    }
    // A built-in problem's own tests check how its inputs are chosen.
    if !task.problem.is_built_in() && !interrupt::requested() {
        progress.start("Studying", "tests", 0);
        if let Err(error) = audit.study_inputs(machine, task, material, limits) {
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
    ) -> Result<Material> {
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
        Ok(found.material)
    }

    fn study_inputs(
        &mut self,
        machine: &Machine,
        task: &Task,
        material: Option<Material>,
        limits: StressLimits,
    ) -> Result<()> {
        let material = match material {
            Some(material) => material,
            None => super::prepare(machine, task, &[], None, limits.time)?,
        };
        let model = material.model.ok_or(LeftOut::NoFormat)?;
        let tested = tested_ranges(&model.spec, &task.tests)?;
        self.format =
            model.draft.as_ref().map(|draft| draft.picture().to_owned()).unwrap_or_default();

        let mut jury = Jury::new(machine, &task.problem);
        jury.patience = PATIENCE;
        if jury.validators().is_empty() {
            self.lacking = lacking::find(&model, &tested, &mut jury, &task.problem.widest_test())?;
        } else {
            self.unreached.extend(
                tested.iter().filter_map(|(field, range)| Unreached::of(&model, *field, *range)),
            );
            self.has_probed_bounds = true;
        }
        Ok(())
    }
}

/// For each field that has values, the least and the most in all the tests, however large.
fn tested_ranges(spec: &Spec, tests: &[Test]) -> Result<BTreeMap<FieldId, Range>> {
    let mut ranges = BTreeMap::new();
    for test in tests {
        interrupt::check()?;
        let mut sample = None;
        if test.input.len() <= MAX_READ_MIB << 20 {
            sample = spec.read(&test.input.read_text()?).ok();
        }
        let sample = sample.ok_or_else(|| LeftOut::UnreadTest(test.info.name.clone()))?;
        for field in (0..spec.fields.len()).filter(|field| !spec.fields[*field].name.is_empty()) {
            if let Some((low, high)) = sample.values(field).min().zip(sample.values(field).max()) {
                let known = ranges.entry(field).or_insert(Range { low, high });
                *known = Range { low: low.min(known.low), high: high.max(known.high) };
            }
        }
    }
    Ok(ranges)
}

impl Unreached {
    /// None if the tests reach both bounds of the field.
    fn of(model: &Model, id: FieldId, tested: Range) -> Option<Self> {
        let (field, range) = (&model.spec.fields[id], model.spec.ranges[id]);
        let allowed = Range { low: range.low.min(tested.low), high: range.high.max(tested.high) };
        let is_reached = |side: Side| {
            let (bound, reached) = (allowed.end(side), tested.end(side));
            let is_near = bound.unsigned_abs() > LARGE_BOUND
                && (NEAR_ENOUGH..=1.0).contains(&(reached as f64 / bound as f64));
            // A position is limited by a count, whose own bound is reported.
            bound == reached || is_near || model.spec.is_bounded_by_other(id, side)
        };
        if is_reached(Side::Low) && is_reached(Side::High) {
            return None;
        }
        let written = |units: i64| field.written(units).trimmed(0).to_string();
        Some(Self {
            name: field.measure(),
            allowed: [Side::Low, Side::High].map(|side| allowed.stated(side).map(written)),
            is_confirmed: model
                .draft
                .as_ref()
                .map_or([true; 2], |draft| draft.has_confirmed_bounds(id)),
            tested: [tested.low, tested.high].map(written),
        })
    }
}
