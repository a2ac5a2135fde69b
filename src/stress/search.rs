//! The search itself: it draws inputs, tries them, and keeps the failures that are fair.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::answers::Forms;
use super::doubts::{Doubts, Fairness};
use super::fairness::Authority;
use super::findings::{Findings, Witness};
use super::shape::Shape;
use super::shape::novelty::Doubt;
use super::supply::{Draw, Material, Origin, Supply};
use super::trial::{Bench, Candidate, Judged, Slow, Source, Target, Trial};
use crate::blame::Blame;
use crate::blob::Blob;
use crate::jury::{Jury, Role};
use crate::problem::{Problem, Test};
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::Verdict;

/// The workers meet after so many inputs. It does not depend on their number, so neither do the
/// findings. The first batches are smaller, because most programs that fail do so at once.
const FIRST_BATCH: usize = 8;
pub(super) const BATCH: usize = 64;
/// In bytes. Any reference must manage a test of this size.
const SMALL_TEST: u64 = 100;

/// What a search tried.
#[derive(Default)]
pub struct Coverage {
    pub tests: usize,
    pub in_order: usize,
    /// Every input of a smaller size passed.
    pub complete_below: usize,
    /// From a generator, or from a built-in problem.
    pub random: usize,
    /// Made from the tests.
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
    pub shape: Option<&'a Shape>,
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
    pub forms: Forms,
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
        let mut jury = Jury::new(machine, problem);
        build_jury(&jury, problem, material);
        let has_validator = !jury.validators().is_empty();
        let bench = Bench::new(machine, problem, targets);
        if let Some(test) = tests.iter().min_by_key(|test| test.input.len()) {
            try_jury(&mut jury, test, bench.has_reference)?;
        }
        let authority = if jury.has_exact_solver() {
            Authority::Certain
        } else if bench.has_reference {
            Authority::Reference
        } else {
            Authority::Majority
        };

        Ok(Self {
            bench,
            supply: Supply::new(problem, material, has_validator),
            shape: material.shape.as_ref(),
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
            forms: Forms::of(tests)?,
            batch: FIRST_BATCH,
        })
    }

    /// Tries these in order, until every target has failed.
    pub fn try_given(&mut self, sources: Vec<Source>, deadline: Option<Instant>) -> Result<()> {
        let mut draws: Vec<Draw> =
            sources.into_iter().map(|source| Draw::new(source, Origin::Given)).collect();
        while !draws.is_empty() && self.risks_to_beat().iter().any(|risk| *risk > 0) {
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
            let highest = self.risks_to_beat().into_iter().max().unwrap_or(0);
            if highest == 0 {
                break;
            }
            let experience = &self.findings.experience;
            let is_wanted =
                |doubts: &Doubts| doubts.risk() < highest && !experience.rules_out(doubts);
            let draws = self.supply.take(self.batch, deadline, &is_wanted)?;
            if draws.is_empty() {
                break;
            }

            self.batch = BATCH.min(2 * self.batch);
            match self.try_batch(draws, deadline, most_inputs)? {
                Some(untried) => self.supply.put_back(untried),
                None => break,
            }
        }
        Ok(())
    }

    /// The inputs that were made, but that no program ran on to the end.
    pub fn wasted(&self) -> usize {
        let Coverage { too_large, unusable, discarded, .. } = &self.coverage;
        too_large + discarded + unusable.as_ref().map_or(0, |(count, _)| *count)
    }

    fn risks_to_beat(&self) -> Vec<usize> {
        let targets = 0..self.bench.targets.len();
        targets.map(|target| self.findings.risk_to_beat(target, self.coverage.inputs())).collect()
    }

    /// Returns the draws that were not tried, or none if the search is over.
    fn try_batch(
        &mut self,
        mut draws: Vec<Draw>,
        deadline: Option<Instant>,
        most_inputs: usize,
    ) -> Result<Option<Vec<Draw>>> {
        let risks = self.risks_to_beat();
        let askable = self.askable();
        let mut candidates = Vec::new();
        for draw in &draws {
            let (first, others) = askable.iter().partition(|own| draw.doubts.risk() < risks[**own]);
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
        for (draw, trial) in draws.into_iter().zip(trials) {
            if matches!(trial, Trial::OutOfTime) || self.coverage.inputs() >= most_inputs {
                return Ok(None);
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
        let is_class = self.bench.targets.len() > 1;
        let is_serious = draw.doubts.level() == Doubt::Serious;
        Candidate {
            source: draw.source.clone(),
            first: Vec::new(),
            others: Vec::new(),
            is_quick: draw.origin == Origin::Varied,
            counts_timeouts: !draw.doubts.are_about_size() && (!is_class || !is_serious),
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

        if matches!(trial, Trial::Judged(_) | Trial::Invalid(_)) {
            self.supply.learn_validity(&draw, matches!(trial, Trial::Judged(_)));
        }
        match trial {
            Trial::Judged(judged) => return self.record_judged(draw, *judged),
            Trial::TooLarge(slow) => {
                self.coverage.too_large += 1;
                self.coverage.slow = slow;
                self.learn(&draw, Fairness::Unclear);
                self.supply.avoid(&draw);
            }
            Trial::Invalid(_) if draw.origin == Origin::Varied => self.coverage.discarded += 1,
            Trial::Unanswered(_) if self.is_unchecked(draw.origin) => {
                self.coverage.discarded += 1;
                self.learn(&draw, Fairness::Unclear);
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

    /// If the input looked invalid, others like it may be too.
    fn learn(&mut self, draw: &Draw, fairness: Fairness) {
        self.findings.experience.add(&draw.doubts, fairness);
        let is_suspect = matches!(fairness, Fairness::Disputed | Fairness::Unclear);
        if is_suspect && draw.doubts.are_only_about_size() {
            self.supply.avoid(draw);
        }
    }

    /// Whether nobody but this search vouches for such an input.
    pub(super) fn is_unchecked(&self, origin: Origin) -> bool {
        origin == Origin::Varied && !self.has_validator
    }

    fn record_judged(&mut self, draw: Draw, judged: Judged) -> Result<()> {
        match draw.origin {
            Origin::Given => self.coverage.tests += 1,
            Origin::InOrder { .. } => self.coverage.in_order += 1,
            Origin::Random { .. } => self.coverage.random += 1,
            Origin::Varied => self.coverage.varied += 1,
            Origin::Generated { .. } => {
                if !self.supply.is_new_from_generator(judged.test.input.digest()?) {
                    return Ok(());
                }
                self.coverage.random += 1;
            }
        }
        self.progress.advance(1);

        let found_after = self.coverage.inputs();
        let mut witness =
            Witness { judged, origin: draw.origin, doubts: draw.doubts.clone(), found_after };
        let fairness = self.weigh(&mut witness)?;
        let is_serious = draw.doubts.level() == Doubt::Serious;
        self.learn(&draw, fairness);
        if witness.judged.failures.is_empty() {
            self.coverage.largest = self.coverage.largest.max(witness.judged.size);
        }

        match (fairness, is_serious) {
            (Fairness::Fair, true) => self.add_if_new(witness)?,
            (Fairness::Fair, false) => {
                self.supply.keep(draw, &witness.judged.test)?;
                self.add_if_new(witness)?;
            }
            (Fairness::Disputed, false) => self.add_dispute(witness),
            (_, true) => self.findings.set_aside(&witness),
            (_, false) => {}
        }
        Ok(())
    }
}

pub(super) fn is_slow(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole)
}

/// Compiles the jury's programs side by side.
fn build_jury(jury: &Jury<'_>, problem: &Problem, material: &Material) {
    let mut tools = Vec::new();
    for command in &material.commands {
        tools.extend(jury.generator(&command.call).map(|tool| (tool.clone(), Role::Generator)));
    }
    for validator in jury.validators() {
        tools.push((validator.tool.clone(), Role::InputValidator));
    }
    for checker in problem.checker.tools() {
        tools.push((checker.clone(), Role::Checker));
    }
    tools.extend(jury.reference().map(|tool| (tool.clone(), Role::Reference)));
    jury.build_all(&tools);
}

/// A broken reference or validator would only make every new input look invalid.
fn try_jury(jury: &mut Jury<'_>, test: &Test, has_reference: bool) -> Result<()> {
    jury.rejection(&test.info, &test.input)?;
    if !has_reference || jury.has_exact_solver() {
        return Ok(());
    }

    jury.patience = Duration::from_secs(1);
    match jury.try_solve(jury.reference()?, &test.info, &test.input)? {
        Err(unsolved) if !unsolved.is_over_a_limit && test.input.len() <= SMALL_TEST => {
            Err(Blame::Judge.error(format!("on test {}, {}", test.info.name, unsolved.cause)))
        }
        _ => Ok(()),
    }
}
