//! What the validator's answers have shown about the inputs that it allows.

use crate::stress::shape::Shape;
use crate::stress::shape::format::{FieldId, Sample};
use crate::stress::shape::seen::size_of;

/// A fact is a rule once so many inputs have broken it, and none of them was valid.
const REJECTIONS: usize = 5;

pub struct Lessons {
    /// For each field: of the values in the tests and in the valid inputs.
    ranges: Vec<(i64, i64)>,
    /// For each fact: of the inputs that broke it.
    breaches: Vec<Breaches>,
}

#[derive(Clone, Default)]
struct Breaches {
    valid: usize,
    invalid: usize,
}

impl Lessons {
    pub fn new(shape: &Shape) -> Self {
        Self {
            ranges: shape.seen.iter().map(|seen| (seen.least, seen.most)).collect(),
            breaches: vec![Breaches::default(); shape.facts.len()],
        }
    }

    pub fn add(&mut self, shape: &Shape, sample: &Sample, is_valid: bool) {
        for (known, breaches) in shape.facts.iter().zip(&mut self.breaches) {
            if sample.cases.iter().any(|case| !known.fact.holds(case)) {
                breaches.valid += usize::from(is_valid);
                breaches.invalid += usize::from(!is_valid);
            }
        }
        if !is_valid {
            return;
        }
        for case in &sample.cases {
            for (column, (least, most)) in case.iter().zip(&mut self.ranges) {
                for size in column.iter().map(size_of) {
                    *least = size.min(*least);
                    *most = size.max(*most);
                }
            }
        }
    }

    pub fn range(&self, field: FieldId) -> (i64, i64) {
        self.ranges[field]
    }

    /// None while it is not known.
    pub fn is_rule(&self, fact: usize) -> Option<bool> {
        match self.breaches[fact] {
            Breaches { valid: 1.., .. } => Some(false),
            Breaches { invalid: REJECTIONS.., .. } => Some(true),
            _ => None,
        }
    }
}
