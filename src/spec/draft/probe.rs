//! Asks a validator which of the guesses are rules, and where the bounds really are.
//!
//! Every bound that is said to be allowed was in an input that the validator accepted.

use anyhow::Result;

use super::asking::{Answer, Asker, Probing};
use super::{Column, Draft, RULE_CHANCE, Standing, Values};
use crate::spec::Side;
use crate::spec::layout::FieldId;
use crate::spec::number::Decimal;

/// A validator that accepts this number has no bound worth naming.
const LARGEST_VALUE: i64 = 4_000_000_000_000_000_000;
/// The same for a count. A longer input would be slow to make and to check.
const LARGEST_SIZE: i64 = 2_000_000;
const MOST_DECIMALS: u32 = 8;
/// So many inputs with a wider pattern must be accepted.
const ACCEPTANCES: usize = 3;
/// Each step for a large count costs a large input.
const MOST_STEPS_FOR_SIZE: usize = 12;

struct Prober<'a, 'b> {
    draft: &'a mut Draft,
    asker: Asker<'a, 'b>,
}

impl Draft {
    /// After an error, the draft has what was found by then.
    pub fn probe(&mut self, accepts: &mut Probing<'_>) -> Result<()> {
        let result = Prober { draft: self, asker: Asker::new(accepts) }.run();
        self.drop_implied();
        result
    }

    /// Every pattern of the tests is a rule, until the validator accepts an input without it.
    pub(super) fn at_its_strictest(mut self) -> Self {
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

    fn accepts_starts(&self) -> bool {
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
    fn run(&mut self) -> Result<()> {
        self.choose_layout()?;
        *self.draft = self.draft.clone().at_its_strictest();
        for field in 0..self.draft.columns.len() {
            self.widen_pattern(field)?;
            self.widen_decimals(field)?;
        }
        self.asker.drop_chance_guesses(self.draft)?;
        // Small samples leave no room to break a guess, and wrong guesses none to reach a bound.
        self.test_guesses(false)?;
        self.find_bounds()?;
        self.test_guesses(true)?;
        // A bound may have been the effect of a wrong guess, or of another bound.
        for column in &mut self.draft.columns {
            if !column.bounds[1].is_some_and(|high| is_round(high.units))
                && column.standings[1] == Standing::Confirmed
            {
                column.standings[1] = Standing::AtLeast;
            }
        }
        self.find_bounds()
    }

    /// The likeliest layout in which every count can change, or else the one that comes nearest.
    fn choose_layout(&mut self) -> Result<()> {
        let score =
            |free: &[bool]| free.iter().map(|is_free| if *is_free { 1 } else { -2 }).sum::<i32>();
        let mut best = self.asker.free_counts(self.draft)?;
        if !best.contains(&false) {
            return Ok(());
        }
        for other in self.draft.alternatives() {
            let free = self.asker.free_counts(&other)?;
            // A promise that no draft has can hold a real count in place.
            if free.contains(&true) && score(&free) > score(&best) {
                (*self.draft, best) = (other, free);
            }
            if !best.contains(&false) {
                break;
            }
        }
        Ok(())
    }

    fn ask(&mut self, looser: &Draft, acceptances: usize) -> Result<Answer> {
        self.asker.allows(self.draft, looser, acceptances)
    }

    fn widen_pattern(&mut self, field: FieldId) -> Result<()> {
        let Values::Words(ladder) = &self.draft.columns[field].values else { return Ok(()) };
        for wider in 1..ladder.patterns.len() {
            let mut looser = self.draft.clone();
            looser.columns[field].choose_pattern(wider);
            if matches!(self.ask(&looser, ACCEPTANCES)?, Answer::Accepted | Answer::Impossible) {
                *self.draft = looser;
            }
        }
        Ok(())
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

    /// Values come first, since a long list of different values needs room.
    fn find_bounds(&mut self) -> Result<()> {
        let mut fields = self.draft.fields_with_bounds();
        fields.sort_by_key(|field| self.draft.columns[*field].is_size);
        for field in fields {
            for side in [Side::Low, Side::High] {
                let column = &mut self.draft.columns[field];
                if side == Side::High && column.limit.is_some() {
                    column.standings[1] = Standing::Confirmed;
                }
                if column.standings[side as usize] != Standing::Confirmed {
                    self.find_bound(field, side)?;
                }
            }
        }
        Ok(())
    }

    fn find_bound(&mut self, field: FieldId, side: Side) -> Result<()> {
        let column = &mut self.draft.columns[field];
        let decimals = if let Values::Reals(_, most) = column.values { most } else { 0 };
        let Some(known) = column.bounds[side as usize].and_then(|bound| bound.units_at(decimals))
        else {
            return Ok(());
        };
        let is_size = column.is_size;
        column.standings[side as usize] = Standing::Open;
        let end = match side {
            Side::Low if is_size => 0,
            Side::Low => known.min(-LARGEST_VALUE),
            Side::High if is_size => LARGEST_SIZE.max(known),
            Side::High => LARGEST_VALUE.max(known),
        };
        let step = if side == Side::Low { -1 } else { 1 };
        let value = |units: i64| Decimal { units, decimals };

        // Bounds are usually round, so those come first. A count goes up in small steps.
        let rounds = round_numbers(known, end);
        let (mut allowed, mut refused) = (known, None);
        let mut untried = &rounds[..];
        while !untried.is_empty() {
            let index = if is_size { 0 } else { untried.len() / 2 };
            match self.asker.try_bound(self.draft, field, side, value(untried[index]))? {
                Answer::Accepted => (allowed, untried) = (untried[index], &untried[index + 1..]),
                answer => (refused, untried) = (Some((untried[index], answer)), &untried[..index]),
            }
        }
        let Some((mut refused, mut last_answer)) = refused else {
            self.draft.columns[field].standings[side as usize] =
                if end == 0 { Standing::Confirmed } else { Standing::Open };
            return Ok(());
        };
        self.draft.columns[field].standings[side as usize] = Standing::AtLeast;

        let mut steps = 0;
        while refused.abs_diff(allowed) > 1 && !(is_size && steps == MOST_STEPS_FOR_SIZE) {
            let next = match steps {
                0 => allowed + step,
                1 => refused - step,
                _ => allowed.midpoint(refused),
            };
            match self.asker.try_bound(self.draft, field, side, value(next))? {
                Answer::Accepted => allowed = next,
                answer => (refused, last_answer) = (next, answer),
            }
            steps += 1;
        }
        // An input of another size may be rejected for another reason, so only a usual count is
        // believed.
        let is_plausible =
            !is_size || if side == Side::Low { allowed <= 3 } else { is_round(allowed) };
        if refused.abs_diff(allowed) == 1 && last_answer == Answer::Rejected && is_plausible {
            self.draft.columns[field].standings[side as usize] = Standing::Confirmed;
        }
        Ok(())
    }
}

fn is_round(number: i64) -> bool {
    number >= 10 && number % 5 == 0 && number.to_string().trim_end_matches('0').len() <= 2
}

/// 1, 2, 5, 10 and so on, with both signs: those after `start` on the way to `end`, and `end`.
fn round_numbers(start: i64, end: i64) -> Vec<i64> {
    let mut all = vec![0, end];
    for power in (0..=18).map(|zeros| 10_i64.pow(zeros)) {
        all.extend([1, 2, 5, -1, -2, -5].map(|digit| digit * power));
    }
    all.retain(|number| *number != start && (start.min(end)..=start.max(end)).contains(number));
    all.sort_by_key(|number| number.abs_diff(start));
    all.dedup();
    all
}
