//! The failing inputs that a search has found, and which of them to report.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::doubts::{Doubts, Experience};
use super::shape::novelty::{Doubt, Novelty};
use super::supply::Origin;
use super::trial::Judged;

/// After a slightly doubtful failure, so many more inputs are tried to find a plainer one.
const INPUTS_FOR_PLAINER: usize = 300;

/// An input on which some programs fail.
#[derive(Clone)]
pub struct Witness {
    pub judged: Judged,
    pub origin: Origin,
    pub doubts: Doubts,
    /// How many inputs had been tried before it.
    pub found_after: usize,
}

#[derive(Default)]
pub struct Findings {
    pub experience: Experience,
    /// Each was less doubtful than all the earlier ones, for one of its programs.
    witnesses: Vec<Witness>,
    set_aside: BTreeMap<usize, Novelty>,
}

impl Witness {
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        self.judged.failures.iter().map(|failure| failure.target)
    }

    pub fn catches(&self, target: usize) -> bool {
        self.targets().any(|own| own == target)
    }
}

impl Findings {
    pub fn add(&mut self, witness: Witness) {
        self.witnesses.push(witness);
    }

    /// Those of a kind that the problem probably allows.
    pub fn counted(&self) -> impl Iterator<Item = &Witness> {
        self.witnesses.iter().filter(|witness| !self.experience.rules_out(&witness.doubts))
    }

    /// For a failure on an input that is probably invalid.
    pub fn set_aside(&mut self, witness: &Witness) {
        if let Some(novelty) = witness.doubts.novelties().first() {
            for target in witness.targets() {
                self.set_aside.entry(target).or_insert_with(|| novelty.clone());
            }
        }
    }

    /// The targets that fail only on inputs that are probably invalid, and what those inputs have.
    pub fn not_counted(&self) -> BTreeMap<usize, &Novelty> {
        let mut all: BTreeMap<usize, &Novelty> = BTreeMap::new();
        for witness in &self.witnesses {
            let mut novelties = witness.doubts.novelties().iter();
            if let Some(novelty) = novelties.find(|own| self.experience.is_ruled_out(own)) {
                all.extend(witness.targets().map(|target| (target, novelty)));
            }
        }
        all.extend(self.set_aside.iter().map(|(target, novelty)| (*target, novelty)));
        all.retain(|target, _| self.best(*target).is_none());
        all
    }

    /// The least doubtful input on which the target fails.
    pub fn best(&self, target: usize) -> Option<&Witness> {
        let own = self.counted().filter(|witness| witness.catches(target));
        own.min_by_key(|witness| witness.doubts.risk())
    }

    /// Whether the target fails on an input that is hardly in doubt.
    pub fn is_caught(&self, target: usize) -> bool {
        self.best(target).is_some_and(|witness| witness.doubts.level() < Doubt::Serious)
    }

    /// An input is worth trying on the target only if its risk is below this.
    pub fn risk_to_beat(&self, target: usize, inputs_tried: usize) -> usize {
        match self.best(target) {
            None => usize::MAX,
            Some(best) if best.doubts.level() == Doubt::Serious => best.doubts.risk(),
            Some(best) if inputs_tried < best.found_after + INPUTS_FOR_PLAINER => {
                best.doubts.risk()
            }
            Some(_) => 0,
        }
    }
}

/// Few inputs that together catch every program, each with the programs that it is shown for.
///
/// A doubtful input is used only for programs that no plainer input catches.
pub fn cover(mut witnesses: Vec<Witness>) -> Vec<(Witness, BTreeSet<usize>)> {
    let mut chosen: Vec<Witness> = Vec::new();
    let mut caught = BTreeSet::new();
    loop {
        let gain =
            |witness: &Witness| witness.targets().filter(|own| !caught.contains(own)).count();
        witnesses.retain(|witness| gain(witness) > 0);
        witnesses.sort_by_cached_key(|witness| {
            let size = witness.judged.test.input.len();
            (witness.doubts.level(), Reverse(gain(witness)), witness.doubts.risk(), size)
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
        let can_replace = |other: &&Witness| other.doubts.level() <= witness.doubts.level();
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
