//! What an expression gives, and whether a condition holds, in one row of a sample.

use std::cell::RefCell;

use super::Spec;
use super::layout::FieldId;
use super::number::Ratio;
use super::rule::{Condition, Expr, Term, Total, Word};
use super::sample::{ABSENT, Place, Sample};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoValue {
    /// The row has another line of a choice, so no rule about this value applies.
    Absent,
    /// As in a division by zero. The rule is broken.
    Undefined,
}

pub struct Evaluator<'a> {
    pub spec: &'a Spec,
    pub sample: &'a Sample,
    /// The last value of each total, and the row that it is within. In `2 * a <= sum(a)`, every
    /// row asks for the same.
    totals: RefCell<Vec<(&'a Total, usize, Ratio)>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(spec: &'a Spec, sample: &'a Sample) -> Self {
        Self { spec, sample, totals: RefCell::default() }
    }

    #[inline]
    pub fn keeps(&self, condition: &'a Condition, place: &Place) -> bool {
        matches!(self.holds(condition, place), Ok(true) | Err(NoValue::Absent))
    }

    pub fn holds(&self, condition: &'a Condition, place: &Place) -> Result<bool, NoValue> {
        match condition {
            Condition::Compare(left, comparison, right) => {
                Ok(comparison.allows(self.value(left, place)?.cmp(&self.value(right, place)?)))
            }
            Condition::CompareWords(left, comparison, right) => {
                Ok(comparison.allows(self.word(left, place)?.cmp(self.word(right, place)?)))
            }
            Condition::Matches(field, pattern) => Ok(pattern.matches(self.text(*field, place)?)),
            Condition::List(rule, fields) => Ok(self.list_fault(*rule, fields, place).is_none()),
            Condition::Not(inner) => Ok(!self.holds(inner, place)?),
            Condition::All(parts) => {
                for part in parts {
                    if !self.holds(part, place)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Condition::Any(parts) => {
                for part in parts {
                    if self.holds(part, place)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    /// Most rules compare a field with a number, so those two need no call.
    #[inline]
    pub fn value(&self, expr: &'a Expr, place: &Place) -> Result<Ratio, NoValue> {
        match expr {
            Expr::Number(number) => Ok(*number),
            Expr::Field(id) => {
                let field = &self.spec.fields[*id];
                let units = self.sample.numbers[*id][place[field.depth]];
                if units == ABSENT { Err(NoValue::Absent) } else { Ok(field.ratio(units)) }
            }
            _ => self.compute(expr, place),
        }
    }

    fn compute(&self, expr: &'a Expr, place: &Place) -> Result<Ratio, NoValue> {
        match expr {
            Expr::Number(_) | Expr::Field(_) => self.value(expr, place),
            Expr::Abs(inner) => Ok(self.value(inner, place)?.abs()),
            Expr::Binary(left, operator, right) => {
                let result = operator.apply(self.value(left, place)?, self.value(right, place)?);
                result.ok_or(NoValue::Undefined)
            }
            Expr::Total(total) => self.total(total, place),
        }
    }

    pub fn total(&self, total: &'a Total, place: &Place) -> Result<Ratio, NoValue> {
        let outer_row = place[self.spec.repeats[total.within].depth];
        let is_this = |known: &Total| std::ptr::eq(known, total);
        for (known, row, value) in self.totals.borrow().iter() {
            if is_this(known) && *row == outer_row {
                return Ok(*value);
            }
        }

        let mut sum = Ratio::whole(0);
        for row in self.sample.rows_within(self.spec, total.over, total.within, outer_row) {
            let inner = self.sample.place(self.spec, total.over, row);
            let term = match &total.term {
                Term::Sum(term) => self.value(term, &inner),
                Term::Count(condition) => {
                    self.holds(condition, &inner).map(|holds| Ratio::whole(holds.into()))
                }
            };
            if term != Err(NoValue::Absent) {
                sum = sum + term?;
            }
        }
        let mut totals = self.totals.borrow_mut();
        totals.retain(|(known, ..)| !is_this(known));
        totals.push((total, outer_row, sum));
        Ok(sum)
    }

    fn word(&self, word: &'a Word, place: &Place) -> Result<&'a str, NoValue> {
        match word {
            Word::Field(field) => self.text(*field, place),
            Word::Text(text) => Ok(text),
        }
    }

    fn text(&self, field: FieldId, place: &Place) -> Result<&'a str, NoValue> {
        let row = place[self.spec.fields[field].depth];
        if self.sample.numbers[field][row] == ABSENT {
            return Err(NoValue::Absent);
        }
        Ok(&self.sample.words[field][row])
    }
}
