//! What the teacher may see of `--stress` on one problem. Its inputs are made from the tests, so
//! they are hidden with them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Secrets;
use crate::gradesheet::Gradesheet;
use crate::report::{Counterexample, Dispute, Search, Verdict};

/// The searches of all shards together.
#[derive(Debug, Default)]
pub struct SearchView<'a> {
    pub problem: &'a str,
    /// The one that fails the most programs comes first.
    pub failing: Vec<FailingInput<'a>>,
    /// The inputs that break a rule of the draft, in the same order. Nobody is said to fail on them.
    pub questions: Vec<FailingInput<'a>>,
    pub has_disputes: bool,
    /// Each input once. Empty if they are hidden.
    pub disputes: Vec<&'a Dispute>,
    pub skipped_validators: BTreeSet<&'a str>,
    /// Empty if they are hidden.
    pub seeds: BTreeSet<u64>,
    pub programs: usize,
    /// Shards try much the same inputs, so those do not add up. This is the most that one tried.
    pub inputs: usize,
    pub has_shard_with_fewer_inputs: bool,
    pub unusable: usize,
    pub is_unchecked: bool,
    pub is_by_majority: bool,
    pub is_exhausted: bool,
    pub interrupted: bool,
}

/// An input, and the programs that fail on it.
#[derive(Debug)]
pub struct FailingInput<'a> {
    pub contestants: Vec<&'a str>,
    /// Of the most common way to fail on it.
    pub verdict: Verdict,
    /// How many fail in that way.
    pub alike: usize,
    /// None if it is hidden.
    pub example: Option<&'a Counterexample>,
}

impl<'a> SearchView<'a> {
    /// One for each problem that was searched, even if nothing was found.
    pub fn of_all(sheet: &Gradesheet<'a>, secrets: Secrets) -> Vec<Self> {
        let mut views = Vec::new();
        for problem in sheet.columns.iter().map(|column| column.name) {
            let searches: Vec<&Search> =
                sheet.searches.iter().filter(|search| search.problem == problem).collect();
            let mut view = Self { problem, ..Self::default() };
            let is_shown = !secrets.hides_part_of(sheet.problem(problem));
            view.add_failing_inputs(sheet, is_shown);
            for search in &searches {
                view.add_counts(search);
                if is_shown {
                    view.add_secrets(search);
                }
            }
            view.has_shard_with_fewer_inputs = searches.iter().any(|own| own.inputs < view.inputs);
            if !searches.is_empty() || !view.failing.is_empty() || !view.questions.is_empty() {
                views.push(view);
            }
        }
        views
    }

    fn add_failing_inputs(&mut self, sheet: &Gradesheet<'a>, is_shown: bool) {
        let mut by_input: BTreeMap<(usize, &str), Vec<(&str, &Counterexample)>> = BTreeMap::new();
        for submission in sheet.submissions().filter(|one| one.problem == self.problem) {
            if let Some(found) = &submission.counterexample {
                let failures = by_input.entry((found.input.len(), &found.input)).or_default();
                failures.push((&submission.contestant, found));
                self.is_unchecked |= !found.validated;
            }
        }

        for failures in by_input.into_values() {
            let mut ways: BTreeMap<(Verdict, &str), Vec<&Counterexample>> = BTreeMap::new();
            for (_, found) in &failures {
                let output = if found.verdict == Verdict::Wa { found.got.trim() } else { "" };
                ways.entry((found.verdict, output)).or_default().push(found);
            }
            if let Some(usual) = ways.into_values().min_by_key(|alike| Reverse(alike.len())) {
                let list = if usual[0].breaks.is_empty() {
                    &mut self.failing
                } else {
                    &mut self.questions
                };
                list.push(FailingInput {
                    contestants: failures.iter().map(|(name, _)| *name).collect(),
                    verdict: usual[0].verdict,
                    alike: usual.len(),
                    example: is_shown.then_some(usual[0]),
                });
            }
        }
        for list in [&mut self.failing, &mut self.questions] {
            list.sort_by_key(|input| Reverse(input.contestants.len()));
        }
    }

    fn add_counts(&mut self, search: &'a Search) {
        self.programs = self.programs.saturating_add(search.programs);
        self.inputs = self.inputs.max(search.inputs);
        self.unusable = self.unusable.max(search.unusable);
        self.is_unchecked |= search.inputs > 0 && !search.validated;
        self.is_by_majority |= search.by_majority;
        self.interrupted |= search.interrupted;
        self.has_disputes |= !search.disputes.is_empty();
        self.is_exhausted |= search.is_exhausted;
        self.skipped_validators.extend(search.skipped_validators.iter().map(String::as_str));
    }

    fn add_secrets(&mut self, search: &'a Search) {
        self.seeds.insert(search.seed);
        for dispute in &search.disputes {
            if self.disputes.iter().all(|known| known.input != dispute.input) {
                self.disputes.push(dispute);
            }
        }
    }
}
