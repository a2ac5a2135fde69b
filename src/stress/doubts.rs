//! With no validator: what speaks against an input's being valid.

use std::collections::BTreeMap;

use super::shape::Shape;
use super::shape::format::Sample;
use super::shape::novelty::{BROKEN_RULE, Doubt, Kind, Novelty};

/// A slight doubt is confirmed if one in so many of its inputs looked invalid.
const SUSPECT_SHARE: usize = 3;

/// What a trial says about an input and the programs that fail on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fairness {
    Fair,
    /// Most programs agree on another answer than the reference's.
    Disputed,
    /// The programs scatter or the reference fails, as happens on an invalid input.
    Unclear,
    /// The answer says nothing, but other inputs of this kind may be fine.
    Meaningless,
}

/// What an input has and no test has. The riskiest comes first.
#[derive(Clone, Default)]
pub struct Doubts(Vec<Novelty>);

/// What the search has learnt about the kinds of input that the tests lack.
#[derive(Default)]
pub struct Experience {
    records: BTreeMap<(Doubt, Kind), Record>,
}

#[derive(Default)]
struct Record {
    inputs: usize,
    /// Those on which the reference failed, or the programs scattered.
    suspect: usize,
}

impl Doubts {
    pub fn of(shape: &Shape, sample: &Sample) -> Self {
        Self(shape.novelties(sample))
    }

    pub fn novelties(&self) -> &[Novelty] {
        &self.0
    }

    /// The higher, the likelier it is that the input is invalid.
    pub fn risk(&self) -> usize {
        self.0.iter().map(|novelty| novelty.risk).sum()
    }

    pub fn level(&self) -> Doubt {
        self.0.first().map_or(Doubt::None, |novelty| novelty.doubt)
    }

    pub fn break_a_rule(&self) -> bool {
        self.risk() >= BROKEN_RULE
    }

    /// Whether it is far larger than the tests.
    pub fn are_about_size(&self) -> bool {
        self.0.iter().any(is_far_larger)
    }

    /// Whether nothing but its size is a serious doubt.
    pub fn are_only_about_size(&self) -> bool {
        self.0.first().is_some_and(is_far_larger)
    }

    /// Whether this input has no doubt that `other` lacks, apart from any of the `ignored` kind.
    pub fn are_within(&self, other: &Self, ignored: Option<Kind>) -> bool {
        self.0.iter().all(|own| {
            let is_ignored = Some(own.kind) == ignored && own.doubt < Doubt::Serious;
            let is_shared = |its: &Novelty| its.kind == own.kind && its.risk >= own.risk;
            own.risk == 0 || is_ignored || other.0.iter().any(is_shared)
        })
    }
}

fn is_far_larger(novelty: &Novelty) -> bool {
    novelty.doubt == Doubt::Serious && matches!(novelty.kind, Kind::Larger | Kind::Longer)
}

impl Experience {
    /// A serious doubt takes the blame alone. What is in no doubt is blamed only for a dispute.
    pub fn add(&mut self, doubts: &Doubts, fairness: Fairness) {
        let blamed = if doubts.level() == Doubt::Serious { &doubts.0[..1] } else { &doubts.0 };
        for novelty in blamed.iter().filter(|novelty| novelty.risk > 0) {
            let record = self.records.entry((novelty.doubt, novelty.kind)).or_default();
            record.inputs += 1;
            record.suspect += match fairness {
                Fairness::Disputed => 1,
                Fairness::Unclear if novelty.doubt > Doubt::None => 1,
                _ => 0,
            };
        }
    }

    /// Whether the problem probably forbids something that the input has.
    pub fn rules_out(&self, doubts: &Doubts) -> bool {
        doubts.0.iter().any(|novelty| self.is_ruled_out(novelty))
    }

    pub fn is_ruled_out(&self, novelty: &Novelty) -> bool {
        let is_confirmed = |kind: Kind| {
            let Some(record) = self.records.get(&(novelty.doubt, kind)) else { return false };
            match novelty.doubt {
                Doubt::Serious => record.suspect > 0,
                _ => record.suspect > 2 && record.suspect * SUSPECT_SHARE >= record.inputs,
            }
        };
        // One input that is too large says nothing about a smaller one.
        if is_far_larger(novelty) {
            return false;
        }
        // Where 0 is forbidden, so is -1.
        is_confirmed(novelty.kind) || (novelty.kind == Kind::Negative && is_confirmed(Kind::Zero))
    }
}
