//! Finds the validator's bounds by asking it, and compares them with what the tests reach.
//!
//! Every size that is said to be allowed was in an input that the validator accepted.

use std::time::Instant;

use anyhow::{Result, ensure};

use crate::jury::Jury;
use crate::problem::TestInfo;
use crate::stress::shape::Shape;
use crate::stress::shape::fact::Fact;
use crate::stress::shape::format::{FieldId, Role, Sample};
use crate::stress::trial::is_past;
use crate::stress::vary::{Varier, Way};

/// A validator that accepts this number has no bound worth naming.
const NO_BOUND: i64 = 4_000_000_000_000_000_000;
/// The same for a length. A longer input would be slow to make and to check.
const LONGEST: i64 = 2_000_000;
/// Inputs are made from so many valid tests.
const BASES: usize = 2;
/// So many ways to make an input are followed, one after the other.
const RECIPES: usize = 3;
/// A large bound counts as reached by a test that has this share of it, in percent.
const NEAR_ENOUGH: i128 = 90;

/// A field that may go further than it does in any test.
pub struct Gap {
    pub field: FieldId,
    /// None where the validator has no bound.
    pub allowed: (Option<i64>, Option<i64>),
    pub tested: (i64, i64),
}

pub struct Prober<'p, 'a> {
    shape: &'p Shape,
    varier: Varier<'p>,
    jury: &'p mut Jury<'a>,
    info: &'p TestInfo,
    deadline: Option<Instant>,
    bases: Vec<Sample>,
}

/// A way to make an input, and the base that it starts from.
type Recipe = (Way, usize);

impl<'p, 'a> Prober<'p, 'a> {
    /// None if the validator accepts none of the tests once they are cut down and written anew.
    pub fn new(
        shape: &'p Shape,
        varier: Varier<'p>,
        jury: &'p mut Jury<'a>,
        info: &'p TestInfo,
        deadline: Option<Instant>,
    ) -> Result<Option<Self>> {
        let mut prober = Self { shape, varier, jury, info, deadline, bases: Vec::new() };
        for test in prober.varier.small_tests() {
            let has_every_field = test.cases.iter().flatten().all(|column| !column.is_empty());
            if has_every_field && prober.accepts(shape.write(&test, usize::MAX))? {
                prober.bases.push(test);
            }
            if prober.bases.len() == BASES {
                break;
            }
        }
        Ok(if prober.bases.is_empty() { None } else { Some(prober) })
    }

    /// None if the tests reach both bounds of the field.
    pub fn gap(&mut self, field: FieldId, tested: (i64, i64)) -> Result<Option<Gap>> {
        let own = &self.shape.format.fields[field];
        let has_keywords = !own.is_number() && self.shape.seen[field].has_keywords();
        if own.role == Role::Choice || own.length.is_some() || has_keywords {
            return Ok(None);
        }

        let (least, most) = tested;
        let is_length = own.is_count() || !own.is_number();
        let lowest = if is_length {
            Some(self.furthest(field, least, 0)?)
        } else {
            Some(self.furthest(field, least, -NO_BOUND)?).filter(|bound| *bound > -NO_BOUND)
        };
        // An index is limited by a count, whose own bound is reported.
        let is_index = self.shape.facts.iter().any(|known| {
            known.is_rule() && matches!(known.fact, Fact::AtMost { low, .. } if low == field)
        });
        let end = if is_length || self.shape.is_bound(field) { LONGEST } else { NO_BOUND };
        let highest = if is_index && !own.is_single {
            Some(most)
        } else {
            Some(self.furthest(field, most, end.max(most))?)
                .filter(|bound| *bound < end || *bound == most)
        };

        let is_reached = |tested: i64, bound: Option<i64>| {
            let Some(bound) = bound else { return false };
            let share = 100 * i128::from(tested) / i128::from(bound | 1);
            tested == bound || (bound.abs() > 100 && (NEAR_ENOUGH..=100).contains(&share))
        };
        if is_reached(least, lowest) && is_reached(most, highest) {
            return Ok(None);
        }
        Ok(Some(Gap { field, allowed: (lowest, highest), tested }))
    }

    /// The allowed size that is furthest from `known`, on the way to `end`.
    fn furthest(&mut self, field: FieldId, known: i64, end: i64) -> Result<i64> {
        let step = (i128::from(end) - i128::from(known)).signum() as i64;
        if step == 0 || known.unsigned_abs() > NO_BOUND.unsigned_abs() {
            return Ok(known);
        }

        // One way to make an input may get further than another.
        let mut allowed = known;
        for _ in 0..RECIPES {
            if allowed == end {
                break;
            }
            let Some(recipe) = self.find_recipe(field, allowed + step)? else { break };
            allowed = self.furthest_with(field, allowed + step, end, recipe)?;
        }
        Ok(allowed)
    }

    fn furthest_with(
        &mut self,
        field: FieldId,
        mut allowed: i64,
        end: i64,
        recipe: Recipe,
    ) -> Result<i64> {
        // Bounds are usually round, so those come first.
        let mut refused = None;
        for size in round_numbers(allowed, end) {
            if !self.allows(field, size, recipe)? {
                refused = Some(size);
                break;
            }
            allowed = size;
        }
        let Some(mut refused) = refused else { return Ok(allowed) };

        let mut next = if refused > allowed { allowed + 1 } else { allowed - 1 };
        while next != refused && next != allowed {
            if self.allows(field, next, recipe)? {
                allowed = next;
            } else {
                refused = next;
            }
            next = allowed.midpoint(refused);
        }
        Ok(allowed)
    }

    fn find_recipe(&mut self, field: FieldId, size: i64) -> Result<Option<Recipe>> {
        let is_count = self.shape.format.fields[field].is_count() || self.shape.is_bound(field);
        let ways = if is_count { &Way::FOR_COUNTS[..] } else { &Way::FOR_VALUES };
        for base in 0..self.bases.len() {
            for way in ways {
                if self.allows(field, size, (*way, base))? {
                    return Ok(Some((*way, base)));
                }
            }
        }
        Ok(None)
    }

    fn allows(&mut self, field: FieldId, size: i64, (way, base): Recipe) -> Result<bool> {
        let input = self.varier.with_size(&self.bases[base], field, size, way);
        self.accepts(input)
    }

    fn accepts(&mut self, input: Option<String>) -> Result<bool> {
        ensure!(!is_past(self.deadline)?, "the time ran out; --stress=SECONDS gives more");
        let Some(input) = input else { return Ok(false) };
        Ok(self.jury.rejection(self.info, &input.into_bytes().into())?.is_none())
    }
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
