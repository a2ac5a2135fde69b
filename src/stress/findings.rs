//! The failing inputs that a search has found, and which of them to report.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::supply::Origin;
use super::trial::Judged;
use crate::report::Verdict;
use crate::spec::Risk;

/// Why an input that nothing has checked may be invalid. The default is no doubt at all.
#[derive(Clone, Default)]
pub struct Doubt {
    pub risk: Risk,
    /// The rules of the draft that it breaks. If there are any, a failure is only a question.
    pub breaks: Vec<String>,
    /// It has larger numbers than the tests, so a right program may be slow on it.
    pub is_larger: bool,
}

/// An input on which some programs fail.
#[derive(Clone)]
pub struct Witness {
    pub judged: Judged,
    pub origin: Origin,
    pub doubt: Doubt,
}

#[derive(Default)]
pub struct Findings {
    /// Each was less risky than all the earlier ones, for one of its programs.
    pub witnesses: Vec<Witness>,
}

impl Witness {
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        self.judged.failures.iter().map(|failure| failure.target)
    }

    /// Whether the target exceeds the time or the memory limit on it.
    pub fn is_too_slow(&self, target: usize) -> bool {
        let mut own = self.judged.failures.iter().filter(|failure| failure.target == target);
        own.any(|failure| matches!(failure.detail.verdict, Verdict::Tle | Verdict::Mle))
    }

    pub fn catches(&self, target: usize) -> bool {
        self.targets().any(|own| own == target)
    }
}

impl Findings {
    /// The least risky input on which the target fails.
    pub fn best(&self, target: usize) -> Option<&Witness> {
        let own = self.witnesses.iter().filter(|witness| witness.catches(target));
        own.min_by_key(|witness| witness.doubt.risk)
    }

    /// A question never hides a real error: the search goes on with less risky inputs.
    pub fn would_gain(&self, target: usize, risk: Risk) -> bool {
        self.best(target).is_none_or(|best| risk < best.doubt.risk)
    }

    pub fn is_caught(&self, target: usize) -> bool {
        self.best(target).is_some_and(|best| best.doubt.risk == Risk::None)
    }
}

/// Few inputs that together catch every program, each with the programs that it is shown for.
///
/// A risky input is used only for programs that no safer input catches.
pub fn cover(mut witnesses: Vec<Witness>) -> Vec<(Witness, BTreeSet<usize>)> {
    let mut chosen: Vec<Witness> = Vec::new();
    let mut caught = BTreeSet::new();
    loop {
        let gain =
            |witness: &Witness| witness.targets().filter(|own| !caught.contains(own)).count();
        witnesses.retain(|witness| gain(witness) > 0);
        witnesses.sort_by_cached_key(|witness| {
            let size = witness.judged.test.input.len();
            (witness.doubt.risk, Reverse(gain(witness)), size)
        });
        if witnesses.is_empty() {
            break;
        }
        let best = witnesses.remove(0);
        caught.extend(best.targets());
        chosen.push(best);
    }

    // The later inputs may together catch all that an earlier one does.
    for place in (0..chosen.len()).rev() {
        let witness = chosen.remove(place);
        let can_replace = |other: &&Witness| other.doubt.risk <= witness.doubt.risk;
        let is_replaced = |target| chosen.iter().filter(can_replace).any(|one| one.catches(target));
        if !witness.targets().all(is_replaced) {
            chosen.insert(place, witness);
        }
    }

    let mut shown = BTreeSet::new();
    let mut groups = Vec::new();
    for witness in chosen {
        let own = witness.targets().filter(|target| shown.insert(*target)).collect();
        groups.push((witness, own));
    }
    groups
}
