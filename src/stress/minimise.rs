//! Makes a failing input smaller, for as long as the same programs fail in the same way.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::fairness::Fairness;
use super::findings::{Doubt, Witness};
use super::model::Model;
use super::search::{BATCH, Search};
use super::supply::{Draw, Origin};
use super::trial::{Candidate, Judged, Source, Trial, Validation};
use crate::puzzles::Extras;
use crate::report::Verdict;
use crate::spec::{self, Draft, Outcome, Risk, Spec};

/// In bytes. A larger input is not taken apart.
const MAX_SHRUNK: u64 = 32 << 20;
/// In bytes. For a larger failure, it is quicker to look for a new and smaller one first.
const QUICK_TO_SHRINK: u64 = 4 << 10;
/// So long may pass with no smaller failure, before the largest is taken apart instead.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
#[error("out of time")]
pub struct OutOfTime;

pub struct Minimiser<'m, 'a> {
    search: &'m mut Search<'a>,
    pub best: Witness,
    /// The targets that must fail, and how.
    wanted: Vec<(usize, Verdict)>,
    pub deadline: Option<Instant>,
    pub inputs_left: usize,
    /// Every smaller input has passed.
    pub is_smallest: bool,
    /// Nothing simpler is left to try.
    pub is_finished: bool,
    /// How many inputs neither passed nor failed as wanted.
    undecided: usize,
}

impl<'m, 'a> Minimiser<'m, 'a> {
    pub fn new(search: &'m mut Search<'a>, best: Witness, targets: &BTreeSet<usize>) -> Self {
        let failures = best.judged.failures.iter().filter(|own| targets.contains(&own.target));
        let wanted = failures.map(|failure| (failure.target, failure.detail.verdict)).collect();
        Self {
            search,
            best,
            wanted,
            deadline: None,
            inputs_left: usize::MAX,
            is_smallest: false,
            is_finished: false,
            undecided: 0,
        }
    }

    /// Takes the best input apart. Fails with [`OutOfTime`] if the time or the inputs run out.
    pub fn shrink(&mut self) -> Result<()> {
        match self.search.bench.problem.extras() {
            Some(extras) => self.simplify(extras),
            None => self.shrink_text(),
        }
    }

    /// The same, but it also looks for other and smaller inputs. That depends on the clock.
    pub fn shrink_thoroughly(&mut self) -> Result<()> {
        let extras = self.search.bench.problem.extras();
        let coverage = &self.search.coverage;
        if self.best.origin == (Origin::InOrder { size: coverage.complete_below }) {
            self.is_smallest = true;
            return Ok(());
        }

        if let Some(extras) = extras {
            self.for_a_while(|own| own.try_in_order(extras))?;
        } else if self.best.judged.test.input.len() > QUICK_TO_SHRINK {
            self.for_a_while(Self::try_smaller_draws)?;
        }
        if self.is_smallest {
            return Ok(());
        }
        self.shrink()?;

        // The time that is left may close the gap to the sizes that were tried in full.
        if let Some(extras) = extras {
            let is_empty = |size: usize| extras.all_of_size(size).next().is_none();
            self.is_smallest = (0..self.best.judged.size).all(is_empty);
            if !self.is_smallest {
                self.try_in_order(extras)?;
            }
        }
        Ok(())
    }

    /// Gives `step` a quarter of the time that is left.
    fn for_a_while(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let whole = self.deadline;
        let now = Instant::now();
        self.deadline = whole.map(|end| now + end.saturating_duration_since(now) / 4);
        let ended = step(self);
        self.deadline = whole;
        match ended {
            Err(error) if error.is::<OutOfTime>() => Ok(()),
            other => other,
        }
    }

    /// Goes on through a built-in problem's inputs in order, up to the size of the best.
    fn try_in_order(&mut self, extras: &dyn Extras) -> Result<()> {
        while self.search.has_passed_all_in_order
            && self.search.coverage.complete_below <= self.best.judged.size
        {
            let size = self.search.coverage.complete_below;
            let undecided = self.undecided;
            let outcomes = self.try_texts(extras.all_of_size(size))?;

            let has_failed = outcomes.contains(&Outcome::Fails);
            let are_all_decided = self.undecided == undecided;
            self.is_smallest = has_failed;
            self.search.has_passed_all_in_order = are_all_decided && !has_failed;
            if self.search.has_passed_all_in_order {
                self.search.coverage.complete_below += 1;
            }
        }
        Ok(())
    }

    fn try_smaller_draws(&mut self) -> Result<()> {
        let mut last_gain = Instant::now();
        while self.best.judged.test.input.len() > QUICK_TO_SHRINK && last_gain.elapsed() < PATIENCE
        {
            let draws = self.search.supply.take(BATCH, self.deadline, Some(Risk::Low))?;
            if draws.is_empty() {
                break;
            }
            let most_bytes = self.best.judged.test.input.len() - 1;
            if self.try_draws(draws, most_bytes)?.contains(&Outcome::Fails) {
                last_gain = Instant::now();
            }
        }
        Ok(())
    }

    /// By a built-in problem's own steps.
    fn simplify(&mut self, extras: &dyn Extras) -> Result<()> {
        loop {
            let simpler = extras.simpler(&self.best.judged.test.input.read_text()?);
            if !self.try_texts(simpler)?.contains(&Outcome::Fails) {
                self.is_finished = true;
                return Ok(());
            }
        }
    }

    fn shrink_text(&mut self) -> Result<()> {
        let input = self.best.judged.test.input.clone();
        if input.len() > MAX_SHRUNK {
            return Ok(());
        }
        let Ok(text) = String::from_utf8(input.read()?) else { return Ok(()) };
        let (seed, model) = (self.search.seed, self.search.model);
        let own_model;
        let spec = match (model, self.best.origin, &self.search.supply.variety) {
            (Some(model), Origin::Made { way }, Some(variety)) => {
                Some(model.variant(variety.loosened_of(way)))
            }
            (Some(model), ..) if self.search.has_validator && model.spec.read(&text).is_ok() => {
                Some(&model.spec)
            }
            _ => {
                own_model = self.model_of(&text)?;
                own_model.as_ref().map(|model| &model.spec)
            }
        };

        let is_stated = self.search.bench.problem.spec().is_some();
        let may_leave_spec = self.search.has_validator && !is_stated;
        if let Some(model) = model.filter(|_| self.search.is_unchecked(self.best.origin)) {
            spec::shrink(spec, false, &text, seed, &mut |texts| self.try_unchecked(texts, model))?;
        } else if spec.is_some() || may_leave_spec {
            spec::shrink(spec, may_leave_spec, &text, seed, &mut |texts| {
                self.try_texts(texts.into_iter())
            })?;
        }
        self.is_finished = true;
        Ok(())
    }

    /// For an input that did not come from the search's model, and so need not keep it.
    fn model_of(&mut self, text: &str) -> Result<Option<Model>> {
        let bench = &self.search.bench;
        if self.search.has_validator {
            let input = self.best.judged.test.input.clone();
            let model = Model::of(&mut bench.jury(), bench.problem, [&input], self.deadline)?;
            // The validator will reject what is too small, so the draft need not.
            return Ok(match model {
                Some(Model { draft: Some(draft), .. }) => {
                    Model::of_draft(draft.with_small_sizes(), Vec::new())
                }
                stated => stated,
            });
        }
        let mut texts: Vec<&str> =
            self.search.model.iter().flat_map(|model| &model.starts).map(String::as_str).collect();
        texts.retain(|test| *test != text);
        texts.push(text);
        let draft = Draft::of(&texts)
            .map(|draft| if texts.len() == 1 { draft.with_small_sizes() } else { draft });
        Ok(draft.and_then(|draft| Model::of_draft(draft, Vec::new())))
    }

    /// A text that breaks one more rule of the draft is invalid.
    fn try_unchecked(&mut self, texts: Vec<String>, model: &Model) -> Result<Vec<Outcome>> {
        let mut draws = Vec::new();
        let mut is_tried = Vec::new();
        for text in texts {
            let breaks = model
                .breaks(&text)
                .filter(|all| all.iter().all(|rule| self.best.doubt.breaks.contains(rule)));
            is_tried.push(breaks.is_some());
            if let Some(breaks) = breaks {
                let doubt = if breaks.is_empty() {
                    Doubt::default()
                } else {
                    Doubt { breaks, ..self.best.doubt.clone() }
                };
                draws.push(Draw { source: self.source_of(text), origin: self.best.origin, doubt });
            }
        }

        let mut results = self.try_draws(draws, u64::MAX)?.into_iter();
        let mut outcomes = Vec::new();
        for is_tried in is_tried {
            let outcome = if is_tried { results.next() } else { None };
            outcomes.push(outcome.unwrap_or(Outcome::Invalid));
            if outcome == Some(Outcome::Fails) {
                break;
            }
        }
        Ok(outcomes)
    }

    /// If a size beyond the tests' is the cause: from which size on the programs fail.
    pub fn threshold(&mut self) -> Result<Option<String>> {
        let (Some(model), Origin::Made { way }, Some(variety)) =
            (self.search.model, self.best.origin, &self.search.supply.variety)
        else {
            return Ok(None);
        };
        let loosened: &Spec = model.variant(variety.loosened_of(way));
        let Ok(sample) = loosened.read(&super::text_of(&self.best.judged.test.input)?) else {
            return Ok(None);
        };
        let is_beyond = |id: &usize| {
            model.spec.is_size(*id)
                && sample.values(*id).any(|size| size > model.spec.ranges[*id].high)
        };
        let Some(id) = (0..loosened.fields.len())
            .find(is_beyond)
            .filter(|_| !self.best.doubt.breaks.is_empty())
        else {
            return Ok(None);
        };
        let size = sample.values(id).max().unwrap_or(0);
        let Some(smaller) = loosened.with_size(&sample, id, size - 1) else { return Ok(None) };

        let draw = Draw {
            source: self.source_of(loosened.write(&smaller)),
            origin: self.best.origin,
            doubt: self.best.doubt.clone(),
        };
        (self.deadline, self.inputs_left) = (None, 1);
        let undecided = self.undecided;
        if self.try_draws(vec![draw], u64::MAX)? != [Outcome::Passes] || self.undecided > undecided
        {
            return Ok(None);
        }
        let field = &loosened.fields[id];
        Ok(Some(if field.is_word() {
            format!("it fails from {size} characters; {} pass", size - 1)
        } else {
            format!("it fails from {} = {size}; {} passes", field.measure(), size - 1)
        }))
    }

    /// The validator gets the arguments of the best input's group.
    fn source_of(&self, text: String) -> Source {
        Source::Input(self.best.judged.test.info.clone(), text.into_bytes().into())
    }

    /// For inputs that a validator will check.
    fn try_texts(&mut self, mut texts: impl Iterator<Item = String>) -> Result<Vec<Outcome>> {
        // A quick trial is for an input that may be too large, which a smaller one is not.
        let origin = if let Origin::Made { .. } = self.best.origin {
            self.best.origin
        } else {
            Origin::Given
        };
        let mut outcomes = Vec::new();
        while outcomes.last() != Some(&Outcome::Fails) {
            let batch = texts.by_ref().take(BATCH);
            let draws: Vec<Draw> =
                batch.map(|text| Draw::new(self.source_of(text), origin)).collect();
            if draws.is_empty() {
                break;
            }
            outcomes.extend(self.try_draws(draws, u64::MAX)?);
        }
        Ok(outcomes)
    }

    /// The outcomes up to and including the first failure, which becomes the best input.
    fn try_draws(&mut self, mut draws: Vec<Draw>, most_bytes: u64) -> Result<Vec<Outcome>> {
        let mut first: Vec<usize> = self.wanted.iter().map(|(target, _)| *target).collect();
        if !self.search.bench.has_reference {
            first.splice(..0, self.best.judged.passed.first().copied());
        }
        let mut others = self.search.askable();
        others.retain(|target| !first.contains(target));

        let mut outcomes = Vec::new();
        while !draws.is_empty() && outcomes.last() != Some(&Outcome::Fails) {
            let mut candidates = Vec::new();
            for draw in &draws {
                let usual = self.search.candidate(draw);
                candidates.push(Candidate {
                    first: first.clone(),
                    others: others.clone(),
                    most_bytes,
                    validation: if usual.is_quick {
                        Validation::IfItMatters
                    } else {
                        usual.validation
                    },
                    ..usual
                });
            }
            let wanted = &self.wanted;
            let is_last =
                |trial: &Trial| matches!(trial, Trial::Judged(own) if fails_as(own, wanted));
            let trials = self.search.bench.try_all(&candidates, self.deadline, is_last)?;
            for (draw, trial) in draws.drain(..trials.len()).zip(trials) {
                outcomes.push(self.outcome(draw, trial)?);
            }
        }
        Ok(outcomes)
    }

    fn outcome(&mut self, draw: Draw, trial: Trial) -> Result<Outcome> {
        if self.inputs_left == 0 || matches!(trial, Trial::OutOfTime) {
            return Err(OutOfTime.into());
        }
        self.inputs_left -= 1;
        self.search.progress.advance(1);

        let outcome = match trial {
            Trial::Judged(judged) if judged.failures.is_empty() => return Ok(Outcome::Passes),
            Trial::Judged(judged) => {
                let mut witness =
                    Witness { judged: *judged, origin: draw.origin, doubt: draw.doubt };
                let is_fair = self.search.weigh(&mut witness)? == Fairness::Fair;
                if is_fair && fails_as(&witness.judged, &self.wanted) {
                    self.best = witness;
                    return Ok(Outcome::Fails);
                }
                Outcome::Passes
            }
            Trial::TooLarge(_) => {
                self.search.supply.avoid(&draw);
                Outcome::Passes
            }
            _ => Outcome::Invalid,
        };
        self.undecided += 1;
        Ok(outcome)
    }
}

fn fails_as(judged: &Judged, wanted: &[(usize, Verdict)]) -> bool {
    wanted.iter().all(|&(target, verdict)| {
        judged.failures.iter().any(|own| own.target == target && own.detail.verdict == verdict)
    })
}
