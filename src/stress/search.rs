//! The search itself: it draws inputs, tries them, and keeps the failures that are fair.

use std::time::Instant;

use anyhow::Result;

use super::answers;
use super::fairness::{Authority, Fairness};
use super::findings::{Findings, Witness};
use super::largest::Largest;
use super::model::Model;
use super::supply::{Draw, Material, Origin, Supply};
use super::trial::{Bench, Candidate, Judged, Slow, Source, Target, Trial, Validation, is_past};
use crate::blob::Blob;
use crate::jury::Jury;
use crate::problem::{Problem, Test};
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::Verdict;
use crate::spec::Risk;

/// The workers meet after so many inputs. It does not depend on their number, so neither do the
/// findings. The first batches are smaller, because most programs that fail do so at once.
const FIRST_BATCH: usize = 8;
pub(super) const BATCH: usize = 64;

/// What a search tried.
#[derive(Default)]
pub struct Coverage {
    pub tests: usize,
    pub in_order: usize,
    /// Every input of a smaller size passed.
    pub complete_below: usize,
    /// From a generator, or from a built-in problem.
    pub random: usize,
    /// From the spec or the draft.
    pub varied: usize,
    /// The size of the largest input that passed.
    pub largest: usize,
    /// Inputs too large for the limits, which is no bug.
    pub too_large: usize,
    /// Who was too slow on the last of them.
    pub slow: Slow,
    /// Inputs that should have been valid but were not, or got no answer; and why the first did.
    pub unusable: Option<(usize, String)>,
    /// Inputs made from the tests that turned out to be invalid.
    pub discarded: usize,
}

pub struct Search<'a> {
    pub bench: Bench<'a>,
    pub supply: Supply<'a>,
    pub model: Option<&'a Model>,
    /// None if slowness cannot be judged.
    pub largest: Option<Largest<'a>>,
    pub seed: u64,
    pub has_validator: bool,
    pub authority: Authority,
    pub progress: &'a dyn Progress,
    pub coverage: Coverage,
    pub findings: Findings,
    /// Inputs on which most programs agree against the reference, the plainest first.
    pub disputes: Vec<Witness>,
    /// The shortest valid input that the reference or the checker failed on, and how.
    pub unanswered: Option<(Blob, String)>,
    /// The first failure that did not happen again.
    pub unsteady: Option<Witness>,
    /// Whether every input in order has passed so far.
    pub has_passed_all_in_order: bool,
    /// Some test's answer has `nan` or `inf`.
    pub has_undefined_answer: bool,
    batch: usize,
}

impl Coverage {
    /// On which the programs ran.
    pub fn inputs(&self) -> usize {
        self.tests + self.in_order + self.random + self.varied
    }
}

impl<'a> Search<'a> {
    pub fn new(
        machine: &'a Machine,
        problem: &'a Problem,
        tests: &[Test],
        targets: Vec<Target>,
        material: &'a Material,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let jury = Jury::new(machine, problem);
        let has_validator = !jury.validators().is_empty();
        let bench = Bench::new(machine, problem, targets);
        let mut has_undefined_answer = false;
        for test in tests {
            has_undefined_answer |= answers::is_undefined(&test.answer)?;
        }
        let authority = if jury.has_exact_solver() {
            Authority::Certain
        } else if bench.has_reference {
            Authority::Reference
        } else {
            Authority::Majority
        };

        let mut largest = None;
        if let Some(model) = &material.model
            && has_validator
            && bench.has_reference
            && !material.uses_only_generators
        {
            largest = Largest::of(model, &material.constants, material.seed);
        }

        Ok(Self {
            largest,
            bench,
            supply: Supply::new(problem, material, has_validator),
            model: material.model.as_ref(),
            seed: material.seed,
            has_validator,
            authority,
            progress,
            coverage: Coverage::default(),
            findings: Findings::default(),
            disputes: Vec::new(),
            unanswered: None,
            unsteady: None,
            has_passed_all_in_order: true,
            has_undefined_answer,
            batch: FIRST_BATCH,
        })
    }

    /// Tries these in order, until every target has failed.
    pub fn try_given(&mut self, sources: Vec<Source>, deadline: Option<Instant>) -> Result<()> {
        let mut draws: Vec<Draw> =
            sources.into_iter().map(|source| Draw::new(source, Origin::Given)).collect();
        while !draws.is_empty() && self.risk_limit() != Some(Risk::None) {
            match self.try_batch(draws, deadline, usize::MAX)? {
                Some(untried) => draws = untried,
                None => break,
            }
        }
        Ok(())
    }

    /// Tries new inputs, until every target has failed, or the time or the inputs run out.
    pub fn run(&mut self, deadline: Option<Instant>, most_inputs: usize) -> Result<()> {
        // With no time limit, inputs that nobody runs on must not keep it going for ever.
        let most_wasted = most_inputs.saturating_mul(100);
        while self.coverage.inputs() < most_inputs && self.wasted() < most_wasted {
            let limit = self.risk_limit();
            if limit == Some(Risk::None) {
                break;
            }
            let draws = self.supply.take(self.batch, deadline, limit)?;
            if draws.is_empty() {
                break;
            }

            let is_first = self.batch == FIRST_BATCH;
            self.batch = BATCH.min(2 * self.batch);
            match self.try_batch(draws, deadline, most_inputs)? {
                Some(untried) => self.supply.put_back(untried),
                None => break,
            }
            // The largest inputs wait a little, since a small one shows an error better.
            if !is_first {
                self.try_extremes(deadline, most_inputs)?;
            }
        }
        Ok(())
    }

    fn try_extremes(&mut self, deadline: Option<Instant>, most_inputs: usize) -> Result<()> {
        if is_past(deadline)? || self.risk_limit() == Some(Risk::None) {
            return Ok(());
        }
        let Some(largest) = &mut self.largest else { return Ok(()) };
        let mut draws = largest.take(&self.supply.info)?;
        draws.extend(largest.edge(self.bench.jury(), &self.supply.info, deadline)?);
        while !draws.is_empty() && self.risk_limit() != Some(Risk::None) {
            draws = self.try_batch(draws, deadline, most_inputs)?.unwrap_or_default();
        }
        Ok(())
    }

    /// The inputs that were made, but that no program ran on to the end.
    pub fn wasted(&self) -> usize {
        let Coverage { too_large, unusable, discarded, .. } = &self.coverage;
        too_large + discarded + unusable.as_ref().map_or(0, |(count, _)| *count)
    }

    /// Only an input that is less risky than this can tell anything new. None if any can.
    fn risk_limit(&self) -> Option<Risk> {
        let best = |target: usize| self.findings.best(target).map(|witness| witness.doubt.risk);
        let risks: Option<Vec<Risk>> = (0..self.bench.targets.len()).map(best).collect();
        risks?.into_iter().max()
    }

    /// Returns the draws that were not tried, or none if the search is over.
    fn try_batch(
        &mut self,
        mut draws: Vec<Draw>,
        deadline: Option<Instant>,
        most_inputs: usize,
    ) -> Result<Option<Vec<Draw>>> {
        let askable = self.askable();
        let mut candidates = Vec::new();
        for draw in &draws {
            let (first, others) =
                askable.iter().partition(|own| self.findings.would_gain(**own, draw.doubt.risk));
            candidates.push(Candidate { first, others, ..self.candidate(draw) });
        }

        // A slow input changes what is worth trying next, and so does the failure of a lone target.
        let is_alone = askable.len() == 1;
        let trials = self.bench.try_all(&candidates, deadline, |trial| match trial {
            Trial::Judged(judged) if is_alone => !judged.failures.is_empty(),
            Trial::Judged(judged) => judged.failures.iter().any(|own| is_slow(own.detail.verdict)),
            _ => matches!(trial, Trial::TooLarge(_)),
        })?;

        let untried = draws.split_off(trials.len());
        for ((draw, candidate), trial) in draws.into_iter().zip(&candidates).zip(trials) {
            if matches!(trial, Trial::OutOfTime) || self.coverage.inputs() >= most_inputs {
                return Ok(None);
            }
            if let (Origin::Made { way }, Some(variety)) = (draw.origin, &mut self.supply.variety) {
                match trial {
                    Trial::Invalid(_) => variety.learn_validity(way, false),
                    Trial::Judged(_) if candidate.validation == Validation::First => {
                        variety.learn_validity(way, true)
                    }
                    _ => {}
                }
            }
            if let (Origin::Largest { turn }, Some(largest)) = (draw.origin, &mut self.largest) {
                largest.learn_validity(turn, !matches!(trial, Trial::Invalid(_)));
            }
            self.record(draw, trial)?;
        }
        Ok(Some(untried))
    }

    /// The targets that may run. One that is known to hang would cost a time limit on each input.
    pub(super) fn askable(&self) -> Vec<usize> {
        let hangs = |target: usize| {
            let failures =
                self.findings.best(target).into_iter().flat_map(|best| &best.judged.failures);
            let mut own = failures.filter(|failure| failure.target == target);
            self.findings.is_caught(target) && own.any(|failure| is_slow(failure.detail.verdict))
        };
        let is_alone = self.bench.targets.len() == 1;
        (0..self.bench.targets.len()).filter(|target| is_alone || !hangs(*target)).collect()
    }

    /// With no targets yet.
    pub(super) fn candidate(&self, draw: &Draw) -> Candidate {
        let is_trusted = match (draw.origin, &self.supply.variety) {
            (Origin::Made { way }, Some(variety)) => variety.is_trusted(way),
            (Origin::Largest { .. }, _) => self.largest.as_ref().is_some_and(|own| own.is_trusted),
            _ => false,
        };
        Candidate {
            source: draw.source.clone(),
            first: Vec::new(),
            others: Vec::new(),
            is_quick: matches!(draw.origin, Origin::Made { .. }),
            // A hang takes a whole time limit to confirm, which a far-fetched input is not worth.
            counts_timeouts: !draw.doubt.is_larger && draw.doubt.risk <= Risk::Medium,
            counts_slowness: matches!(draw.origin, Origin::Largest { .. }),
            validation: if is_trusted { Validation::IfItMatters } else { Validation::First },
            most_bytes: u64::MAX,
        }
    }

    fn record(&mut self, draw: Draw, trial: Trial) -> Result<()> {
        let has_passed = matches!(&trial, Trial::Judged(judged) if judged.failures.is_empty());
        if let Origin::InOrder { size } = draw.origin
            && self.has_passed_all_in_order
        {
            self.coverage.complete_below = size;
            self.has_passed_all_in_order = has_passed;
        }

        match trial {
            Trial::Judged(judged) => return self.record_judged(draw, *judged),
            Trial::TooLarge(slow) => {
                self.coverage.too_large += 1;
                self.coverage.slow = slow;
                self.supply.avoid(&draw);
            }
            Trial::Invalid(_)
                if matches!(draw.origin, Origin::Made { .. } | Origin::Largest { .. }) =>
            {
                self.coverage.discarded += 1
            }
            Trial::Unanswered(_) if self.is_unchecked(draw.origin) => {
                self.coverage.discarded += 1;
            }
            Trial::Unanswered(cause) => {
                if let Source::Input(_, input) = draw.source
                    && self.unanswered.as_ref().is_none_or(|(best, _)| input.len() < best.len())
                {
                    self.unanswered = Some((input, cause.clone()));
                }
                self.coverage.unusable.get_or_insert((0, cause)).0 += 1;
            }
            Trial::Invalid(cause) => {
                self.coverage.unusable.get_or_insert((0, cause)).0 += 1;
            }
            Trial::Skipped | Trial::OutOfTime => {}
        }
        Ok(())
    }

    /// Whether nobody but this search vouches for such an input.
    pub(super) fn is_unchecked(&self, origin: Origin) -> bool {
        matches!(origin, Origin::Made { .. }) && !self.has_validator
    }

    fn record_judged(&mut self, draw: Draw, judged: Judged) -> Result<()> {
        match draw.origin {
            Origin::Given => self.coverage.tests += 1,
            Origin::InOrder { .. } => self.coverage.in_order += 1,
            Origin::Random { .. } => self.coverage.random += 1,
            Origin::Made { .. } | Origin::Largest { .. } => self.coverage.varied += 1,
            Origin::Generated { .. } => {
                if !self.supply.is_new_from_generator(judged.test.input.digest()?) {
                    return Ok(());
                }
                self.coverage.random += 1;
            }
        }
        self.progress.advance(1);

        let mut witness = Witness { judged, origin: draw.origin, doubt: draw.doubt.clone() };
        let fairness = self.weigh(&mut witness)?;
        if witness.judged.failures.is_empty() {
            self.coverage.largest = self.coverage.largest.max(witness.judged.size);
        }

        let keeps_rules = witness.doubt.risk == Risk::None;
        if fairness == Fairness::Fair {
            if keeps_rules {
                self.supply.keep(&witness.judged.test)?;
            }
            let slow = Vec::from_iter(witness.targets().filter(|own| witness.is_too_slow(*own)));
            let risk = witness.doubt.risk;
            self.add_if_new(witness)?;
            // With the real limit it passed, and inputs like it would take as long again.
            if slow.iter().any(|target| self.findings.would_gain(*target, risk)) {
                self.supply.avoid(&draw);
            }
        } else if fairness == Fairness::Disputed && keeps_rules {
            self.add_dispute(witness);
        }
        Ok(())
    }
}

pub(super) fn is_slow(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole)
}
