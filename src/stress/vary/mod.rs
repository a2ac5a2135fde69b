//! Makes new inputs from the tests, with no generator.
//!
//! ```text
//! a test, or an earlier new input ──change──> ──venture──> ──repair──> a new input
//! ```
//!
//! The first inputs stay within the tests' ranges. Later ones go further. The order depends only on
//! the seed and on what the programs did with the earlier inputs.

mod constants;
mod draft;
mod extreme;
mod lessons;
mod numbers;
mod repair;
#[cfg(test)]
mod tests;
mod venture;
mod words;

use std::collections::BTreeMap;

pub use constants::Constants;
pub use extreme::Way;

use self::draft::{Draft, Reach};
use self::lessons::Lessons;
use self::venture::Venture;
use super::shape::Shape;
use super::shape::fact::Fact;
use super::shape::format::{self, Case, FieldId, Sample};
use super::shape::input::Token;
use super::shape::seen::size_of;
use crate::rng::Rng;

/// So many inputs are drawn before the reach widens, and before the first venture.
const FIRST_INPUTS: usize = 40;
const PLAIN_INPUTS: usize = 120;
/// No new input is longer.
const MAX_BYTES: usize = 256 << 10;
const MAX_TESTS: usize = 64;
const MAX_CASES: usize = 5;
/// In bytes. A larger case is cut down before it is changed.
const SMALL_CASE: usize = 600;
/// The counts of a case that was cut down.
const SMALL_COUNT: i64 = 8;
/// New inputs are kept for so many kinds of answer, and so many for each kind.
const MAX_KINDS: usize = 64;
const KEPT_PER_KIND: usize = 6;
const MAX_AVOIDED: usize = 64;

pub struct Varier<'a> {
    shape: &'a Shape,
    constants: &'a Constants,
    has_validator: bool,
    pub lessons: Lessons,
    rng: Rng,
    drawn: usize,
    /// The tests, cut down.
    tests: Vec<Sample>,
    /// By the kind of their answer, so that a rare kind is changed as often as a common one.
    kept: BTreeMap<String, Vec<Sample>>,
    /// An input is too large if it reaches all the sizes of one of these.
    avoided: Vec<Vec<(FieldId, i64)>>,
}

impl<'a> Varier<'a> {
    pub fn new(shape: &'a Shape, constants: &'a Constants, has_validator: bool, seed: u64) -> Self {
        let mut varier = Self {
            shape,
            constants,
            has_validator,
            lessons: Lessons::new(shape),
            rng: Rng::new(seed, "vary"),
            drawn: 0,
            tests: Vec::new(),
            kept: BTreeMap::new(),
            avoided: Vec::new(),
        };
        for sample in shape.samples.iter().take(MAX_TESTS) {
            let mut cases = Vec::new();
            for case in sample.cases.iter().take(MAX_CASES) {
                cases.push(varier.cut_down(case).unwrap_or_else(|| case.clone()));
            }
            let Sample { first_line, last_line, .. } = sample;
            varier.tests.push(Sample {
                first_line: first_line.clone(),
                cases,
                last_line: last_line.clone(),
            });
        }
        varier
    }

    /// A new input, as text and as values. None if this draw came to nothing; the next may not.
    pub fn draw(&mut self) -> Option<(String, Sample)> {
        self.drawn += 1;
        let mut sample = self.pick_sample()?;
        if self.shape.format.frame.has_several_cases {
            let count = self.rng.between(1, MAX_CASES);
            while sample.cases.len() < count {
                let other = self.pick_case()?;
                sample.cases.push(other);
            }
            self.rng.shuffle(&mut sample.cases);
            sample.cases.truncate(count);
        }

        let reach = self.pick_reach();
        let mut venture = self.pick_venture();
        for case in &mut sample.cases {
            *case = self.vary(std::mem::take(case), reach, venture.take())?;
        }

        let text = self.shape.write(&sample, MAX_BYTES)?;
        let sample = self.shape.read(&text)?;
        if self.is_avoided(&sample) { None } else { Some((text, sample)) }
    }

    /// Later inputs may start from this one.
    pub fn keep(&mut self, sample: Sample, kind_of_answer: String) {
        let has_room = self.kept.len() < MAX_KINDS || self.kept.contains_key(&kind_of_answer);
        if !has_room || sample.cases.iter().any(|case| bytes_of(case) > SMALL_CASE) {
            return;
        }
        let kept = self.kept.entry(kind_of_answer).or_default();
        if kept.len() == KEPT_PER_KIND {
            kept.remove(0);
        }
        kept.push(sample);
    }

    /// No later input will be nearly as large as this one.
    pub fn avoid(&mut self, sample: &Sample) {
        let mut sizes = Vec::new();
        for field in 0..self.shape.format.fields.len() {
            let size = largest(sample, field);
            match size / self.shape.format.fields[field].unit() {
                ..=12 => {}
                13..=1000 => sizes.push((field, size / 3 * 2)),
                _ => sizes.push((field, size / 10)),
            }
        }
        if !sizes.is_empty() && self.avoided.len() < MAX_AVOIDED {
            self.avoided.push(sizes);
        }
    }

    pub fn is_avoided(&self, sample: &Sample) -> bool {
        let reaches = |&(field, size): &(FieldId, i64)| largest(sample, field) >= size;
        self.avoided.iter().any(|sizes| sizes.iter().all(reaches))
    }

    fn pick_sample(&mut self) -> Option<Sample> {
        let mut samples = &self.tests;
        if !self.kept.is_empty() && !self.rng.one_in(3) {
            samples = self.kept.values().nth(self.rng.below(self.kept.len()))?;
        }
        self.rng.pick(samples).cloned()
    }

    fn pick_case(&mut self) -> Option<Case> {
        let sample = self.pick_sample()?;
        self.rng.pick(&sample.cases).cloned()
    }

    fn pick_reach(&mut self) -> Reach {
        match self.rng.below(4) {
            _ if self.drawn <= FIRST_INPUTS => Reach::Tests,
            0 => Reach::Tests,
            1 => Reach::Round,
            2 if self.has_validator => Reach::Accepted,
            _ => Reach::Near,
        }
    }

    fn pick_venture(&mut self) -> Option<Venture> {
        let plain_inputs = if self.has_validator { FIRST_INPUTS } else { PLAIN_INPUTS };
        if self.drawn <= plain_inputs || !self.rng.one_in(3) {
            return None;
        }
        self.rng.pick(&Venture::ALL).copied()
    }

    fn vary(&mut self, case: Case, reach: Reach, venture: Option<Venture>) -> Option<Case> {
        let facts = self.pick_facts(reach, venture);
        let other = self.pick_case()?;
        let is_fresh = self.rng.one_in(4);
        let least_changes = usize::from(!is_fresh && venture.is_none());
        let changes = least_changes + *self.rng.pick(&[0, 0, 0, 1, 1, 2, 4])?;

        let Self { shape, constants, lessons, rng, .. } = self;
        let mut draft =
            Draft { shape, constants, lessons, rng, reach, most_bytes: MAX_BYTES, case };
        if is_fresh {
            draft.start_afresh()?;
        }
        for _ in 0..changes {
            draft.change(&other)?;
        }
        if let Some(venture) = venture {
            draft.venture(venture, self.has_validator)?;
        }
        draft.fit()?;
        draft.repair(&facts)?;
        Some(draft.case)
    }

    /// The facts that the next case will follow. Those that may hold by luck are often left out.
    fn pick_facts(&mut self, reach: Reach, venture: Option<Venture>) -> Vec<&'a Fact> {
        let broken = self.rng.below(self.shape.facts.len());
        let keeps_all = self.rng.one_in(if reach == Reach::Tests { 2 } else { 4 });

        let mut facts = Vec::new();
        for (place, known) in self.shape.facts.iter().enumerate() {
            let is_broken = venture == Some(Venture::BrokenFact) && place == broken;
            let is_left_out = match self.lessons.is_rule(place) {
                Some(is_rule) => !is_rule,
                None => !known.is_rule() && (self.rng.below(70) as f64) < 100.0 * known.luck,
            };
            if !is_broken && (keeps_all || !is_left_out) {
                facts.push(&known.fact);
            }
        }
        facts
    }

    fn cut_down(&mut self, case: &Case) -> Option<Case> {
        if bytes_of(case) <= SMALL_CASE {
            return Some(case.clone());
        }
        let Self { shape, constants, lessons, rng, .. } = self;
        let mut draft = Draft {
            shape,
            constants,
            lessons,
            rng,
            reach: Reach::Near,
            most_bytes: MAX_BYTES,
            case: case.clone(),
        };
        for id in draft.fields(|_| true) {
            let is_count = draft.field(id).is_count() || shape.is_bound(id);
            for value in &mut draft.case[id] {
                match value {
                    Token::Number(count) if is_count => *count = SMALL_COUNT.min(*count),
                    Token::Number(_) => {}
                    Token::Word(word) => {
                        let start: Vec<char> =
                            word.chars().take(4 * SMALL_COUNT as usize).collect();
                        *value = format::word_of(&start);
                    }
                }
            }
        }

        draft.fit()?;
        let facts: Vec<&Fact> = shape.facts.iter().map(|known| &known.fact).collect();
        draft.repair(&facts)?;
        Some(draft.case)
    }
}

fn bytes_of(case: &Case) -> usize {
    case.iter().flatten().map(|value| value.len() + 1).sum()
}

/// Of the numbers without their signs, or of the lengths of the words.
fn largest(sample: &Sample, field: FieldId) -> i64 {
    let values = sample.cases.iter().flat_map(|case| &case[field]);
    values.map(|value| size_of(value).saturating_abs()).max().unwrap_or(0)
}
