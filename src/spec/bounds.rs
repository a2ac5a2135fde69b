//! Which values a field can have, given some of the others.
//!
//! Each comparison is solved for each of its fields: `u + 1 <= n` gives `u <= n - 1`. A field whose
//! value is not known stands for its own range. A range may be too wide, but is never too narrow.

use std::cmp::Ordering;

use super::Spec;
use super::evaluate::Evaluator;
use super::layout::{Content, Field, FieldId, RepeatId};
use super::number::Ratio;
use super::rule::{Comparison, Condition, Expr, Operator};
use super::sample::{ABSENT, Place, Sample};

/// How often a bound's own unknown fields are looked into. `u < v <= n` needs one step for `u`.
pub const LOOKAHEAD: usize = 2;
/// `a < b < c` needs a round for each link.
const ROUNDS: usize = 8;
/// A bound beyond this only follows from the size of a number in memory.
const LARGEST_STATED: i64 = i64::MAX / 2;

/// In units of the field. Both ends belong to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Low,
    High,
}

/// The field compares like this with `limit`.
#[derive(Clone, Debug)]
pub struct Bound {
    pub comparison: Comparison,
    pub limit: Expr,
    /// The index of the clause that it comes from.
    pub clause: usize,
}

impl Bound {
    pub fn limits(&self, side: Side) -> bool {
        let beyond = if side == Side::Low { Ordering::Less } else { Ordering::Greater };
        self.comparison != Comparison::Unequal && !self.comparison.allows(beyond)
    }

    /// Whether a value in its range keeps the clause for sure.
    pub fn is_exact(&self) -> bool {
        self.comparison != Comparison::Unequal
    }

    pub fn is_relative(&self) -> bool {
        !matches!(self.limit, Expr::Number(_))
    }
}

type Interval = (Ratio, Ratio);

impl Range {
    pub const ALL: Self = Self { low: ABSENT + 1, high: i64::MAX };

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn size(self) -> u64 {
        if self.is_empty() { 0 } else { self.high.abs_diff(self.low).saturating_add(1) }
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    /// The nearest value in it.
    pub fn clamp(self, value: i64) -> i64 {
        value.min(self.high).max(self.low)
    }

    pub fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn end(self, side: Side) -> i64 {
        if side == Side::Low { self.low } else { self.high }
    }

    /// None if no rule bounds that side.
    pub fn stated(self, side: Side) -> Option<i64> {
        Some(self.end(side)).filter(|end| end.unsigned_abs() <= LARGEST_STATED as u64)
    }

    pub fn first_of_permutation(self) -> i64 {
        self.stated(Side::Low).unwrap_or(1)
    }

    /// Those of its values that compare like this with some number of the interval.
    pub fn limited(self, decimals: u32, comparison: Comparison, (least, most): Interval) -> Self {
        let units = |number: Ratio| {
            if decimals == 0 { number } else { number * Ratio::whole(10_i128.pow(decimals)) }
        };
        let (low, high) = match comparison {
            Comparison::Less => (i128::MIN, units(most).ceiling().saturating_sub(1)),
            Comparison::AtMost => (i128::MIN, units(most).floor()),
            Comparison::Equal => (units(least).ceiling(), units(most).floor()),
            Comparison::Unequal => return self,
            Comparison::AtLeast => (units(least).ceiling(), i128::MAX),
            Comparison::Greater => (units(least).floor().saturating_add(1), i128::MAX),
        };
        let fitted = |end: i128| end.clamp(Self::ALL.low.into(), Self::ALL.high.into()) as i64;
        self.within(Self { low: fitted(low), high: fitted(high) })
    }
}

impl Spec {
    /// Fills in `bounds` and `ranges`.
    pub(super) fn find_bounds(&mut self) {
        self.ranges = self.fields.iter().map(widest_range).collect();
        for repeat in &self.repeats {
            if let Expr::Field(count) = repeat.count {
                self.ranges[count].low = 0;
            }
        }
        // Solving `n * m <= 9` for `n` needs the sign of `m`, which a first pass finds.
        for _ in 0..2 {
            self.bounds = (0..self.fields.len()).map(|field| self.bounds_of(field)).collect();
            for _ in 0..ROUNDS {
                for field in 0..self.fields.len() {
                    self.ranges[field] = Estimator::of_any_input(self).range(field);
                }
            }
        }
    }

    fn bounds_of(&self, id: FieldId) -> Vec<Bound> {
        let field = &self.fields[id];
        let mut bounds = Vec::new();
        for (index, clause) in self.clauses.iter().enumerate() {
            let Condition::Compare(left, comparison, right) = &clause.condition else { continue };
            let fields = clause.condition.mentions().fields;
            // A clause about a list or a line that may not be there says nothing of other fields.
            let is_always_there = |other: &FieldId| {
                self.fields[*other].only_in.as_ref().is_none_or(|theirs| {
                    field.only_in.as_ref().is_some_and(|ours| {
                        ours.choice == theirs.choice
                            && ours.lines.iter().all(|line| theirs.lines.contains(line))
                    })
                })
            };
            let is_named_once = fields.iter().filter(|other| **other == id).count() == 1;
            if clause.repeat != field.repeat
                || !is_named_once
                || !fields.iter().all(is_always_there)
            {
                continue;
            }

            let mut found = Vec::new();
            self.solve(id, left, *comparison, right.clone(), &mut found);
            self.solve(id, right, comparison.mirrored(), left.clone(), &mut found);
            bounds.extend(found.into_iter().map(|(comparison, limit)| Bound {
                comparison,
                limit,
                clause: index,
            }));
        }
        bounds
    }

    /// Moves all but `field` from `side` over to `limit`.
    pub(super) fn solve(
        &self,
        field: FieldId,
        side: &Expr,
        comparison: Comparison,
        limit: Expr,
        found: &mut Vec<(Comparison, Expr)>,
    ) {
        use Operator::{Add, Divide, Multiply, Subtract};
        match side {
            Expr::Field(own) if *own == field => found.push((comparison, limit)),
            Expr::Abs(inner) if matches!(comparison, Comparison::Less | Comparison::AtMost) => {
                let negated = Expr::whole(0).binary(Subtract, limit.clone());
                self.solve(field, inner, comparison, limit, found);
                self.solve(field, inner, comparison.mirrored(), negated, found);
            }
            Expr::Binary(left, operator, right) => {
                let is_left = left.mentions().fields.contains(&field);
                let (own, other) = if is_left { (left, right) } else { (right, left) };
                let is_positive = Estimator::of_any_input(self).interval(other).0.sign() > 0;
                let other = (**other).clone();
                let (comparison, limit) = match operator {
                    Add => (comparison, limit.binary(Subtract, other)),
                    Subtract if is_left => (comparison, limit.binary(Add, other)),
                    Subtract => (comparison.mirrored(), other.binary(Subtract, limit)),
                    Multiply if is_positive => (comparison, limit.binary(Divide, other)),
                    Divide if is_left && is_positive => (comparison, limit.binary(Multiply, other)),
                    _ => return,
                };
                self.solve(field, own, comparison, limit, found);
            }
            _ => {}
        }
    }
}

fn widest_range(field: &Field) -> Range {
    match &field.content {
        Content::Integer | Content::Real { .. } => Range::ALL,
        Content::Word(Some(pattern)) => {
            // A value between spaces cannot be empty.
            let low = pattern.piece.shortest.max(usize::from(!pattern.allows_space));
            let high = pattern.piece.longest;
            let is_unbounded = high == super::pattern::ANY_LENGTH;
            Range { low: low as i64, high: if is_unbounded { i64::MAX } else { high as i64 } }
        }
        Content::Word(None) => Range { low: 1, ..Range::ALL },
        Content::RowCount => Range { low: 0, ..Range::ALL },
        Content::Choice(lines) => Range { low: 0, high: *lines as i64 - 1 },
    }
}

#[derive(Clone, Copy)]
pub struct Estimator<'a> {
    spec: &'a Spec,
    /// The columns that have a value there are known.
    known: Option<(&'a Sample, &'a Place)>,
    /// A field this deep is not known, even so.
    unknown_from: usize,
    /// Nor is this one.
    ignored: Option<FieldId>,
    lookahead: usize,
}

impl<'a> Estimator<'a> {
    pub fn of_any_input(spec: &'a Spec) -> Self {
        Self { spec, known: None, unknown_from: 0, ignored: None, lookahead: 0 }
    }

    pub fn in_row(spec: &'a Spec, sample: &'a Sample, place: &'a Place) -> Self {
        Self {
            spec,
            known: Some((sample, place)),
            unknown_from: usize::MAX,
            ignored: None,
            lookahead: LOOKAHEAD,
        }
    }

    /// For any row of the list of `repeat` that lies in `place`.
    pub fn before_list(
        spec: &'a Spec,
        sample: &'a Sample,
        repeat: RepeatId,
        place: &'a Place,
    ) -> Self {
        Self { unknown_from: spec.repeats[repeat].depth, ..Self::in_row(spec, sample, place) }
    }

    pub fn without(self, field: FieldId) -> Self {
        Self { ignored: Some(field), ..self }
    }

    pub fn range(&self, field: FieldId) -> Range {
        self.narrowed(field, self.spec.ranges[field], &self.spec.bounds[field])
    }

    pub fn narrowed(&self, field: FieldId, mut range: Range, bounds: &[Bound]) -> Range {
        for bound in bounds.iter().filter(|bound| bound.is_exact()) {
            range = range.limited(
                self.spec.fields[field].decimals(),
                bound.comparison,
                self.interval(&bound.limit),
            );
        }
        range
    }

    /// The range that holds those of all the fields, such as the two ends of an edge.
    pub fn hull(&self, fields: &[FieldId]) -> Range {
        let mut hull = Range { low: i64::MAX, high: ABSENT };
        for range in fields.iter().map(|field| self.range(*field)) {
            hull = Range { low: hull.low.min(range.low), high: hull.high.max(range.high) };
        }
        hull
    }

    pub fn interval(&self, expr: &Expr) -> Interval {
        let anything = (Ratio::whole(-i128::MAX), Ratio::whole(i128::MAX));
        match expr {
            Expr::Number(number) => (*number, *number),
            Expr::Field(id) => {
                let range = match self.value(*id) {
                    Some(value) => Range { low: value, high: value },
                    None if self.lookahead == 0 => self.spec.ranges[*id],
                    None => Self { lookahead: self.lookahead - 1, ..*self }.range(*id),
                };
                (self.spec.fields[*id].ratio(range.low), self.spec.fields[*id].ratio(range.high))
            }
            Expr::Abs(inner) => {
                let (least, most) = self.interval(inner);
                (Ratio::whole(0), least.abs().max(most.abs()))
            }
            Expr::Binary(left, operator, right) => {
                combined(self.interval(left), *operator, self.interval(right)).unwrap_or(anything)
            }
            Expr::Total(total) => {
                let Some((sample, place)) = self.known else { return anything };
                let is_complete = |field: &FieldId| {
                    let repeat = self.spec.fields[*field].repeat;
                    !sample.ends[repeat].is_empty()
                        && sample.numbers[*field].len() == sample.row_count(repeat)
                };
                let is_known =
                    self.unknown_from == usize::MAX && total.fields().iter().all(is_complete);
                if is_known && let Ok(value) = Evaluator::new(self.spec, sample).total(total, place)
                {
                    return (value, value);
                }
                anything
            }
        }
    }

    fn value(&self, field: FieldId) -> Option<i64> {
        let (sample, place) = self.known?;
        let depth = self.spec.fields[field].depth;
        let value = *sample.numbers[field].get(place[depth])?;
        (depth < self.unknown_from && value != ABSENT && self.ignored != Some(field))
            .then_some(value)
    }
}

/// None if the result could be anything.
fn combined(left: Interval, operator: Operator, right: Interval) -> Option<Interval> {
    let are_points = left.0 == left.1 && right.0 == right.1;
    // Otherwise the extremes lie at the corners.
    match operator {
        Operator::Add => return Some((left.0 + right.0, left.1 + right.1)),
        Operator::Subtract => return Some((left.0 - right.1, left.1 - right.0)),
        Operator::Divide if right.0.sign() <= 0 && right.1.sign() >= 0 => return None,
        Operator::Modulo if !are_points => {
            return Some((Ratio::whole(0), right.0.abs().max(right.1.abs())));
        }
        Operator::Power if !are_points && left.0 < Ratio::whole(1) => return None,
        _ => {}
    }
    let mut corners = [left.0; 4];
    for (index, corner) in corners.iter_mut().enumerate() {
        *corner = operator.apply([left.0, left.1][index / 2], [right.0, right.1][index % 2])?;
    }
    corners.sort();
    Some((corners[0], corners[3]))
}
