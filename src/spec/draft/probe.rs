//! Asks a validator which layout is right, and which of the guesses are rules.

use anyhow::Result;

use super::asking::{Answer, Asker, Probing};
use super::{Column, Draft, RULE_CHANCE, Standing, Values};
use crate::spec::layout::FieldId;

/// So many inputs try to change a count of a layout.
const RESIZES: usize = 8;
const RESIZES_OF_LIKELIEST: usize = 32;
const MOST_DECIMALS: u32 = 8;

pub(super) struct Prober<'a, 'b> {
    pub draft: &'a mut Draft,
    pub asker: Asker<'a, 'b>,
}

impl Draft {
    /// `hints` are the strings in the validator's source. After an error, the draft has what was
    /// found by then.
    pub fn probe(&mut self, hints: &[String], accepts: &mut Probing<'_>) -> Result<()> {
        let mut prober = Prober { draft: self, asker: Asker::new(accepts) };
        let result = prober.run(hints);
        let Asker { known, is_picky, .. } = prober.asker;
        (self.recipes, self.lacks_rules) = (known.recipes, is_picky);
        self.copy_from_sources();
        self.drop_implied();
        self.join_comparisons();
        result
    }

    /// `a <= b` and `a != b` become `a < b`.
    fn join_comparisons(&mut self) {
        let mut confirmed = self.promises.clone();
        confirmed.retain(|(_, standing)| *standing == Standing::Confirmed);
        let mut joined = Vec::new();
        for (promise, _) in &mut self.promises {
            let Some((low, high)) = promise.rule.split_once(" <= ") else { continue };
            let unequal = [format!("{low} != {high}"), format!("{high} != {low}")];
            if confirmed.iter().any(|(other, _)| unequal.contains(&other.rule)) {
                promise.rule = format!("{low} < {high}");
                joined.extend(unequal);
            }
        }
        self.promises.retain(|(promise, _)| !joined.contains(&promise.rule));
    }

    /// Every pattern of the tests is a rule, until the validator accepts an input without it.
    pub(super) fn at_its_strictest(mut self) -> Self {
        self.promises.append(&mut self.implied);
        for standing in self.standings_mut() {
            *standing = Standing::FromTests;
        }
        for column in &mut self.columns {
            column.choose_pattern(0);
            column.tested = column.bounds;
        }
        self.sort_by_strength();

        // No validator has accepted a shared range. But the two ends of an edge may need one.
        for field in 0..self.columns.len() {
            let Column { own, tested, .. } = self.columns[field];
            self.columns[field].bounds = own;
            if own != tested && !self.accepts_starts() {
                self.columns[field].bounds = tested;
            }
        }
        self
    }

    pub(super) fn accepts_starts(&self) -> bool {
        let Some(spec) = self.spec() else { return false };
        self.starts.iter().all(|start| spec.check(start.as_bytes()).is_ok())
    }

    fn standings_mut(&mut self) -> impl Iterator<Item = &mut Standing> {
        let limits = self
            .columns
            .iter_mut()
            .filter_map(|column| column.limit.as_mut())
            .map(|(_, standing)| standing);
        limits.chain(self.promises.iter_mut().map(|(_, standing)| standing))
    }

    /// A weaker guess cannot be broken while a stronger one holds, so that is asked first.
    fn sort_by_strength(&mut self) {
        let order = [
            "tree",
            "symmetric",
            "sorted",
            "sum",
            "len",
            "acyclic",
            "connected",
            "simple",
            "distinct",
        ];
        self.promises.sort_by_key(|(promise, _)| {
            order.iter().position(|start| promise.rule.starts_with(start)).unwrap_or(order.len())
        });
    }
}

impl Prober<'_, '_> {
    fn run(&mut self, hints: &[String]) -> Result<()> {
        self.choose_layout()?;
        *self.draft = self.draft.clone().at_its_strictest();
        self.free_references();
        for field in 0..self.draft.columns.len() {
            self.widen_pattern(field, hints)?;
            self.widen_decimals(field)?;
        }
        self.asker.drop_chance_guesses(self.draft)?;
        self.asker.survey(self.draft)?;
        // Small samples leave no room to break a guess, and wrong guesses none to reach a bound.
        self.test_guesses(false)?;
        self.find_first_bounds()?;
        self.test_guesses(false)?;
        let held_back = self.find_bounds_again()?;
        self.test_guesses(true)?;
        self.find_bounds_in_rounds(held_back)?;
        for field in 0..self.draft.columns.len() {
            self.try_long_number(field)?;
        }
        Ok(())
    }

    /// The likeliest layout in which every count can change, or else the one that comes nearest.
    fn choose_layout(&mut self) -> Result<()> {
        let score =
            |free: &[bool]| free.iter().map(|is_free| if *is_free { 1 } else { -2 }).sum::<i32>();
        let mut best = self.asker.free_counts(self.draft, RESIZES_OF_LIKELIEST)?;
        // With no count at all, the samples may all happen to have the same one.
        let is_settled = |free: &[bool]| !free.is_empty() && !free.contains(&false);
        if is_settled(&best) {
            return Ok(());
        }
        let Some(first_test) = self.draft.starts.first() else { return Ok(()) };
        let plain_values = self.asker.plain_values(first_test)?;
        for other in self.draft.alternatives(plain_values) {
            let free = self.asker.free_counts(&other, RESIZES)?;
            // A promise that no draft has can hold a real count in place.
            if free.contains(&true) && score(&free) > score(&best) {
                (*self.draft, best) = (other, free);
            }
            if is_settled(&best) {
                break;
            }
        }
        Ok(())
    }

    pub fn ask(&mut self, looser: &Draft, acceptances: usize) -> Result<Answer> {
        self.asker.allows(self.draft, looser, acceptances)
    }

    fn widen_decimals(&mut self, field: FieldId) -> Result<()> {
        while let Values::Reals(least, most @ ..MOST_DECIMALS) = self.draft.columns[field].values {
            let mut looser = self.draft.clone();
            looser.columns[field].values = Values::Reals(least, most + 1);
            if self.ask(&looser, 1)? != Answer::Accepted {
                break;
            }
            *self.draft = looser;
        }
        Ok(())
    }

    /// In the `last` round, a guess is also dropped if the others imply it, or if nothing speaks for it.
    fn test_guesses(&mut self, is_last: bool) -> Result<()> {
        let mut index = 0;
        while let Some((promise, standing)) = self.draft.promises.get(index) {
            let may_be_chance = promise.chance >= RULE_CHANCE;
            let mut looser = self.draft.clone();
            looser.promises.remove(index);
            let answer = if *standing == Standing::Confirmed {
                Answer::Rejected
            } else {
                self.ask(&looser, 1)?
            };
            let is_unproven =
                answer == Answer::Impossible || (answer == Answer::Unclear && may_be_chance);
            if answer == Answer::Accepted || (is_unproven && is_last) {
                *self.draft = looser;
                continue;
            }
            if answer == Answer::Rejected {
                self.draft.promises[index].1 = Standing::Confirmed;
            }
            index += 1;
        }

        for field in 0..self.draft.columns.len() {
            if self.draft.columns[field]
                .limit
                .as_ref()
                .is_some_and(|(_, standing)| *standing != Standing::Confirmed)
            {
                self.test_limit(field, is_last)?;
            }
        }
        Ok(())
    }

    fn test_limit(&mut self, field: FieldId, is_last: bool) -> Result<()> {
        let mut without = self.draft.clone();
        let column = &mut without.columns[field];
        column.limit = None;
        column.standings[1] = Standing::FromTests;
        let mut looser = without.clone();
        if let Some(high) = &mut looser.columns[field].bounds[1] {
            high.units = high.units.saturating_add(1);
        }
        // The vertices of a graph are what its bounds allow, so those bounds cannot be left out.
        let is_vertex = self
            .draft
            .spec()
            .is_some_and(|spec| spec.list_rules_of(field).any(|(rule, _)| rule.is_about_graph()));
        match if is_vertex { Answer::Rejected } else { self.ask(&looser, 1)? } {
            // It can be broken once the counts are known to go lower.
            Answer::Impossible if !is_last => {}
            Answer::Accepted | Answer::Impossible => *self.draft = without,
            Answer::Rejected | Answer::Unclear => {
                if let Some((_, standing)) = &mut self.draft.columns[field].limit {
                    *standing = Standing::Confirmed;
                }
            }
        }
        Ok(())
    }
}
