//! Asks a validator where the bounds really are.
//!
//! Every bound that is said to be allowed was in an input that the validator accepted.

use anyhow::Result;

use super::asking::{Answer, Effort};
use super::probe::Prober;
use super::{Draft, Standing, Values};
use crate::spec::Side;
use crate::spec::layout::FieldId;
use crate::spec::number::Decimal;

/// A validator that accepts this number has no bound worth naming.
const LARGEST_VALUE: i64 = 4_000_000_000_000_000_000;
/// The same for a count. A longer input would be slow to make and to check.
const LARGEST_SIZE: i64 = 2_000_000;
const LARGEST_DOUBLED: i64 = 10_000;
/// Each step for a large count costs a large input.
const MOST_STEPS_FOR_SIZE: usize = 10;
/// Counts may hold each other back, as the vertices and the edges of a connected graph do.
const MOST_ROUNDS: usize = 8;

/// The search for one bound. Its numbers are in units of the field.
struct Bracket {
    field: FieldId,
    side: Side,
    decimals: u32,
    is_size: bool,
    allowed: i64,
    /// The nearest value beyond that, and why it is not allowed.
    refused: Option<(i64, Answer)>,
}

impl Prober<'_, '_> {
    pub fn find_first_bounds(&mut self) -> Result<()> {
        self.find_bounds(self.draft.fields_with_bounds()).map(drop)
    }

    /// A first bound may have been the effect of a wrong guess, or of another bound.
    pub fn find_bounds_again(&mut self) -> Result<Vec<FieldId>> {
        for column in &mut self.draft.columns {
            if !column.bounds[1].is_some_and(|high| is_round(high.units))
                && column.standings[1] == Standing::Confirmed
            {
                column.standings[1] = Standing::AtLeast;
            }
        }
        self.find_bounds_in_rounds(self.draft.fields_with_bounds())
    }

    /// Returns the fields that the draft's own rules still hold back.
    pub fn find_bounds_in_rounds(&mut self, mut fields: Vec<FieldId>) -> Result<Vec<FieldId>> {
        for _ in 0..MOST_ROUNDS {
            let before = self.draft.to_string();
            fields = self.find_bounds(fields)?;
            if self.draft.to_string() == before {
                break;
            }
        }
        Ok(fields)
    }

    fn find_bounds(&mut self, mut fields: Vec<FieldId>) -> Result<Vec<FieldId>> {
        // Values come first, since a long list of different values needs room.
        fields.sort_by_key(|field| self.draft.columns[*field].is_size);
        let mut held_back = Vec::new();
        for field in fields {
            for side in [Side::Low, Side::High] {
                let column = &mut self.draft.columns[field];
                if side == Side::High && column.limit.is_some() {
                    column.standings[1] = Standing::Confirmed;
                }
                let is_open = matches!(
                    column.standings[side as usize],
                    Standing::FromTests | Standing::AtLeast
                );
                if is_open
                    && self.find_bound(field, side)? == Answer::Impossible
                    && !held_back.contains(&field)
                {
                    held_back.push(field);
                }
            }
        }
        Ok(held_back)
    }

    /// Returns the answer for a value beyond the bound.
    pub fn find_bound(&mut self, field: FieldId, side: Side) -> Result<Answer> {
        let column = &mut self.draft.columns[field];
        let decimals = if let Values::Reals(_, most) = column.values { most } else { 0 };
        let Some(allowed) = column.bounds[side as usize].and_then(|bound| bound.units_at(decimals))
        else {
            return Ok(Answer::Unclear);
        };
        let is_size = column.is_size;
        let mut bracket = Bracket { field, side, decimals, is_size, allowed, refused: None };
        self.draft.columns[field].standings[side as usize] = Standing::AtLeast;

        // In `k <= n`, one input shows whether `k` can go as far as `n`.
        if side == Side::High
            && let Some(implied) = self.draft.implied_high(field)
            && (implied <= allowed || self.try_value(&mut bracket, implied, Effort::Quick)?)
        {
            return Ok(Answer::Impossible);
        }

        // Most bounds are round, and a quick search finds those. One more value shows if it has not.
        for effort in [Effort::Quick, Effort::Full] {
            self.try_round_numbers(&mut bracket, effort)?;
            let next = bracket.next_to(bracket.allowed);
            if bracket.refused.is_none() || !self.try_value(&mut bracket, next, Effort::Full)? {
                break;
            }
            if effort == Effort::Full || is_size {
                self.bisect(&mut bracket)?;
                break;
            }
        }

        // A count may have to be a multiple of something.
        if is_size && side == Side::High && self.asker.is_picky {
            while let Some(double @ 1..LARGEST_DOUBLED) = bracket.allowed.checked_mul(2)
                && self.try_value(&mut bracket, double, Effort::Full)?
            {}
        }

        let standing = self.standing(&bracket);
        self.draft.columns[field].standings[side as usize] = standing;
        Ok(bracket.refused.map_or(Answer::Accepted, |(_, answer)| answer))
    }

    fn try_value(&mut self, bracket: &mut Bracket, units: i64, effort: Effort) -> Result<bool> {
        let value = Decimal { units, decimals: bracket.decimals };
        let Bracket { field, side, .. } = *bracket;
        let mut answer = self.asker.try_bound(self.draft, field, side, value, effort)?;
        // Fewer vertices may need fewer edges too.
        if answer == Answer::Impossible && side == Side::Low {
            for mut lower in self.draft.with_each_other_size_lower(field) {
                if self.asker.try_bound(&mut lower, field, side, value, effort)? == Answer::Accepted
                {
                    (*self.draft, answer) = (lower, Answer::Accepted);
                    break;
                }
            }
        }
        if answer == Answer::Accepted {
            bracket.allowed = units;
        } else {
            bracket.refused = Some((units, answer));
        }
        Ok(answer == Answer::Accepted)
    }

    fn try_round_numbers(&mut self, bracket: &mut Bracket, effort: Effort) -> Result<()> {
        bracket.refused = None;
        let rounds = round_numbers(bracket.allowed, bracket.end());
        let mut untried = &rounds[..];
        while !untried.is_empty() {
            // A count goes up in small steps, since a large input is slow.
            let (index, effort) =
                if bracket.is_size { (0, Effort::Full) } else { (untried.len() / 2, effort) };
            let is_allowed = self.try_value(bracket, untried[index], effort)?;
            untried = if is_allowed { &untried[index + 1..] } else { &untried[..index] };
        }
        Ok(())
    }

    fn bisect(&mut self, bracket: &mut Bracket) -> Result<()> {
        let most_steps = if bracket.is_size { MOST_STEPS_FOR_SIZE } else { usize::MAX };
        for step in 0..most_steps {
            let (allowed, Some((refused, _))) = (bracket.allowed, bracket.refused) else { break };
            let next = if allowed.abs_diff(refused) <= 1 {
                break;
            } else if step == 0 {
                // As in `n < 10^9`.
                refused - (refused - allowed).signum()
            } else if is_round(allowed.abs()) {
                bracket.next_to(allowed)
            } else {
                roundest_between(allowed, refused)
            };
            let effort = if next.abs_diff(allowed) == 1 { Effort::Full } else { Effort::Quick };
            self.try_value(bracket, next, effort)?;
        }
        Ok(())
    }

    fn standing(&self, bracket: &Bracket) -> Standing {
        let Bracket { allowed, side, is_size, .. } = *bracket;
        let Some((refused, answer)) = bracket.refused else {
            return if bracket.end() == 0 { Standing::Confirmed } else { Standing::Open };
        };
        // An input may be rejected for a reason that no draft has, so an odd bound is not believed.
        let is_usual = match side {
            Side::Low if is_size => allowed <= 3,
            _ if is_size => is_round(allowed),
            _ => !self.asker.is_picky || allowed.abs() <= 1 || is_round(allowed.abs()),
        };
        if refused.abs_diff(allowed) == 1 && answer == Answer::Rejected && is_usual {
            Standing::Confirmed
        } else {
            Standing::AtLeast
        }
    }
}

impl Draft {
    fn with_each_other_size_lower(&self, field: FieldId) -> Vec<Self> {
        let mut drafts = Vec::new();
        for (other, column) in self.columns.iter().enumerate() {
            let may_fall = column.is_size && column.standings[0] != Standing::Confirmed;
            if other != field
                && may_fall
                && let Some(low) = column.bounds[0]
                && low.units > 0
            {
                let mut lower = self.clone();
                lower.columns[other].bounds[0] = Some(Decimal { units: low.units - 1, ..low });
                drafts.push(lower);
            }
        }
        drafts
    }

    /// The bound that follows from the other rules.
    fn implied_high(&self, field: FieldId) -> Option<i64> {
        let mut free = self.clone();
        free.columns[field].bounds[1] = None;
        free.spec()?.ranges[field].stated(Side::High)
    }
}

impl Bracket {
    fn end(&self) -> i64 {
        match self.side {
            Side::Low if self.is_size => 0,
            Side::Low => self.allowed.min(-LARGEST_VALUE),
            Side::High if self.is_size => LARGEST_SIZE.max(self.allowed),
            Side::High => LARGEST_VALUE.max(self.allowed),
        }
    }

    /// One step outward.
    fn next_to(&self, value: i64) -> i64 {
        value.saturating_add(if self.side == Side::Low { -1 } else { 1 })
    }
}

fn is_round(number: i64) -> bool {
    let has_few_digits = number.to_string().trim_end_matches('0').len() <= 2;
    (number >= 10 && number % 5 == 0 && has_few_digits)
        || (number > 1000 && number.count_ones() == 1)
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

/// A large power of two, or else the midpoint with as many zeros at its end as keep it between them.
fn roundest_between(one: i64, other: i64) -> i64 {
    let (middle, inside) = (one.midpoint(other), one.min(other) + 1..one.max(other));
    if let Some(power) = (10..63).map(|bits| 1 << bits).find(|power| inside.contains(power)) {
        return power;
    }
    for power in (1..=18).rev().map(|zeros| 10_i64.pow(zeros)) {
        let rounded = middle.saturating_add(middle.signum() * power / 2) / power * power;
        if inside.contains(&rounded) {
            return rounded;
        }
    }
    middle
}
