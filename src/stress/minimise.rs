//! Makes a failing input smaller, for as long as the same programs fail in the same way.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::doubts::{Doubts, Fairness};
use super::findings::Witness;
use super::search::{BATCH, Search};
use super::shape::Shape;
use super::shape::novelty::{Doubt, Kind};
use super::shrink::{self, Outcome};
use super::supply::{Draw, Origin};
use super::trial::{Candidate, Judged, Source, Trial};
use crate::puzzles::Extras;
use crate::report::Verdict;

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
    /// Whether the first input was made from the tests.
    was_varied: bool,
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
            was_varied: best.origin == Origin::Varied,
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
            let is_plain = |doubts: &Doubts| doubts.level() < Doubt::Serious;
            let draws = self.search.supply.take(BATCH, self.deadline, &is_plain)?;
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
        let seed = self.search.seed;
        if self.search.has_validator {
            shrink::shrink(&text, seed, &mut |texts| self.try_texts(texts.into_iter()))?;
            self.is_finished = true;
            return Ok(());
        }

        // With no validator, an input must stay like the tests, or else like the failing input.
        let mut shape = self.search.shape.filter(|shape| shape.read(&text).is_some());
        let own_shape = if shape.is_none() { Shape::learn([&input])? } else { None };
        shape = shape.or(own_shape.as_ref());
        let Some((shape, sample)) = shape.and_then(|shape| Some((shape, shape.read(&text)?)))
        else {
            return Ok(());
        };
        let allowed = Doubts::of(shape, &sample);
        shrink::shrink(&text, seed, &mut |texts| self.try_unchecked(texts, shape, &allowed))?;
        self.is_finished = true;
        Ok(())
    }

    /// A text with a doubt beyond the `allowed` ones is invalid.
    fn try_unchecked(
        &mut self,
        texts: Vec<String>,
        shape: &Shape,
        allowed: &Doubts,
    ) -> Result<Vec<Outcome>> {
        // An input from the tests or a generator must be free to get shorter than all of them.
        let ignored = if self.was_varied { None } else { Some(Kind::Shorter) };
        let mut draws = Vec::new();
        let mut is_tried = Vec::new();
        for text in &texts {
            let draw = self
                .unchecked_draw(text, shape)
                .filter(|own| own.doubts.are_within(allowed, ignored));
            is_tried.push(draw.is_some());
            draws.extend(draw);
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

    fn unchecked_draw(&self, text: &str, shape: &Shape) -> Option<Draw> {
        // `6 6 1` teaches more than `0 0 0`, and is more surely valid.
        let zeros = |text: &str| text.split_ascii_whitespace().filter(|own| *own == "0").count();
        if zeros(text) > zeros(&self.best.judged.test.input.read_text().ok()?) {
            return None;
        }
        let sample = shape.read(text)?;
        let doubts = Doubts::of(shape, &sample);
        if self.search.findings.experience.rules_out(&doubts) {
            return None;
        }
        // It ends as the tests do, with or without a newline.
        let source = self.source_of(shape.write(&sample, usize::MAX)?);
        Some(Draw { source, origin: Origin::Varied, sample: None, doubts })
    }

    /// The validator gets the arguments of the best input's group.
    fn source_of(&self, text: String) -> Source {
        Source::Input(self.best.judged.test.info.clone(), text.into_bytes().into())
    }

    /// For inputs that a validator will check.
    fn try_texts(&mut self, mut texts: impl Iterator<Item = String>) -> Result<Vec<Outcome>> {
        // A quick trial is for an input that may be too large, which a smaller one is not.
        let origin =
            if self.best.origin == Origin::Varied { Origin::Varied } else { Origin::Given };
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
                let Draw { origin, doubts, .. } = draw;
                let mut witness =
                    Witness { judged: *judged, origin, doubts, found_after: self.best.found_after };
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
