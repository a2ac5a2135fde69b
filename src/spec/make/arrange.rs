//! Makes a finished column keep the rules about its lists and totals, with as little change as it can.

use super::Stuck;
use super::builder::{Builder, on_step};
use super::column::Column;
use super::manner::Manner;
use crate::spec::bounds::{Estimator, Range, Side};
use crate::spec::evaluate::Evaluator;
use crate::spec::number::Ratio;
use crate::spec::rule::{Condition, Expr, ListRule, Term, Total};
use crate::spec::sample::{ABSENT, Place};

/// For one row, to make a counted condition true or false.
const TRIES: usize = 20;

type Rows = std::ops::Range<usize>;

impl<'a> Builder<'a> {
    /// `rows` are one list.
    pub fn arrange(
        &mut self,
        column: &Column<'a>,
        manner: &Manner,
        rows: Rows,
    ) -> Result<(), Stuck> {
        let (id, field) = (column.field, &self.spec.fields[column.field]);
        let has = |wanted: ListRule| column.list_rules.iter().any(|(rule, _)| *rule == wanted);
        for &(rule, fields) in &column.list_rules {
            let is_plain =
                field.is_number() && field.only_in.is_none() && column.conditions.is_empty();
            match rule {
                ListRule::Permutation => self.spread(column, rows.clone(), true),
                ListRule::Distinct
                    if fields.len() == 1 && is_plain && column.row_bounds.is_empty() =>
                {
                    self.spread(column, rows.clone(), false);
                }
                ListRule::Distinct => self.redraw_repeats(column, manner, fields, rows.clone())?,
                ListRule::Symmetric => self.mirror(column, rows.clone()),
                _ => {}
            }
        }

        if has(ListRule::Sorted) && field.is_word() {
            self.sample.words[id][rows.clone()].sort();
            for row in rows {
                self.sample.numbers[id][row] = self.sample.words[id][row].chars().count() as i64;
            }
        } else if has(ListRule::Sorted) {
            let present: Vec<usize> =
                rows.filter(|row| self.sample.numbers[id][*row] != ABSENT).collect();
            let mut values: Vec<i64> =
                present.iter().map(|row| self.sample.numbers[id][*row]).collect();
            values.sort_unstable();
            for (row, value) in present.into_iter().zip(values) {
                self.sample.numbers[id][row] = value;
            }
        }
        Ok(())
    }

    /// Moves equal values apart, and keeps the order of all.
    fn spread(&mut self, column: &Column<'_>, rows: Rows, is_permutation: bool) {
        let repeat = self.spec.fields[column.field].repeat;
        let place = self.sample.place(self.spec, repeat, rows.start);
        let mut allowed =
            Estimator::before_list(self.spec, &self.sample, repeat, &place).range(column.field);
        if is_permutation {
            allowed.low = allowed.first_of_permutation();
            allowed.high = allowed.low.saturating_add(rows.len() as i64 - 1);
        }

        let values = &mut self.sample.numbers[column.field][rows];
        let mut order: Vec<usize> =
            (0..values.len()).filter(|index| values[*index] != ABSENT).collect();
        order.sort_by_key(|index| values[*index]);
        let mut least = allowed.low;
        for (rank, &index) in order.iter().enumerate() {
            let most = allowed.high.saturating_sub((order.len() - 1 - rank) as i64);
            values[index] = values[index].min(most).max(least);
            least = values[index].saturating_add(1);
        }
    }

    /// One line of a table takes its first values from the lines above it.
    fn mirror(&mut self, column: &Column<'_>, rows: Rows) {
        let (spec, field) = (self.spec, &self.spec.fields[column.field]);
        let place = self.sample.place(spec, field.repeat, rows.start);
        let lines = self.sample.list(spec.repeats[field.repeat].parent, place[field.depth - 2]);
        let own = place[field.depth - 1] - lines.start;
        for (line, row) in lines.zip(rows).take(own) {
            if let Some(mirror) = self.sample.list(field.repeat, line).nth(own) {
                self.sample.numbers[column.field][row] = self.sample.numbers[column.field][mirror];
            }
        }
    }

    pub fn fit_totals(&mut self, column: &Column<'a>) -> Result<(), Stuck> {
        let spec = self.spec;
        let field = &spec.fields[column.field];
        for &(total, comparison, limit) in &column.totals {
            // Letters come later, and a total of other rows cannot be changed from here.
            let needs_letters = field.is_word() && matches!(total.term, Term::Count(_));
            if needs_letters || total.over != field.repeat {
                continue;
            }
            for outer_row in 0..self.sample.row_count(total.within) {
                let place = self.sample.place(spec, total.within, outer_row);
                let limits = Estimator::in_row(spec, &self.sample, &place).interval(limit);
                let wanted = Range::ALL.limited(field.decimals(), comparison, limits);
                let mut rows: Vec<usize> =
                    self.sample.rows_within(spec, total.over, total.within, outer_row).collect();
                rows.retain(|row| self.sample.numbers[column.field][*row] != ABSENT);
                match &total.term {
                    Term::Sum(term) => self.fit_sum(column, total, term, &rows, wanted, &place)?,
                    Term::Count(condition) => self.fit_count(
                        column,
                        condition,
                        rows,
                        Range::ALL.limited(0, comparison, limits),
                    ),
                }
            }
        }
        Ok(())
    }

    /// In units of the column.
    fn sum(&self, column: &Column<'_>, total: &'a Total, place: &Place) -> Result<i128, Stuck> {
        let sum = Evaluator::new(self.spec, &self.sample)
            .total(total, place)
            .map_err(|_| Stuck::NoValue(column.field))?;
        Ok((sum * Ratio::whole(10_i128.pow(self.spec.fields[column.field].decimals()))).floor())
    }

    /// Moves all values the same share of the way to their lowest or highest.
    fn fit_sum(
        &mut self,
        column: &Column<'a>,
        total: &'a Total,
        term: &Expr,
        rows: &[usize],
        wanted: Range,
        place: &Place,
    ) -> Result<(), Stuck> {
        let id = column.field;
        let now = self.sum(column, total, place)?;
        let goal = now.min(wanted.high.into()).max(wanted.low.into());
        if now == goal {
            return Ok(());
        }

        let side = if goal < now { Side::Low } else { Side::High };
        let mut moves = Vec::new();
        for &row in rows {
            let allowed =
                self.allowed_again(column, &self.sample.place(self.spec, total.over, row));
            moves.push((row, self.sample.numbers[id][row], allowed));
        }
        for &(row, _, allowed) in &moves {
            self.sample.numbers[id][row] = on_step(column, allowed, allowed.end(side));
        }
        let at_end = self.sum(column, total, place)?;
        let share = (goal.saturating_sub(at_end) as f64 / now.saturating_sub(at_end) as f64)
            .clamp(0.0, 1.0);
        for &(row, old, allowed) in &moves {
            let end = self.sample.numbers[id][row];
            let value = end.saturating_add(((old as f64 - end as f64) * share) as i64);
            self.sample.numbers[id][row] = on_step(column, allowed, value);
        }

        // Rounding has left a rest.
        if *term == Expr::Field(id) {
            let mut rest = goal.saturating_sub(self.sum(column, total, place)?);
            self.rng.shuffle(&mut moves);
            for (row, _, allowed) in moves {
                let old = self.sample.numbers[id][row];
                let wish = i128::from(old)
                    .saturating_add(rest)
                    .clamp(allowed.low.into(), allowed.high.into());
                self.sample.numbers[id][row] = on_step(column, allowed, wish as i64);
                rest -= i128::from(self.sample.numbers[id][row]) - i128::from(old);
            }
        }
        Ok(())
    }

    fn fit_count(
        &mut self,
        column: &Column<'a>,
        condition: &'a Condition,
        mut rows: Vec<usize>,
        wanted: Range,
    ) {
        let repeat = self.spec.fields[column.field].repeat;
        let holds = |own: &Self, row: usize| {
            let place = own.sample.place(own.spec, repeat, row);
            Evaluator::new(own.spec, &own.sample).holds(condition, &place) == Ok(true)
        };
        let mut count = rows.iter().filter(|row| holds(self, **row)).count() as i64;
        self.rng.shuffle(&mut rows);

        for row in rows {
            let (needs_more, needs_fewer) = (count < wanted.low, count > wanted.high);
            if needs_more == needs_fewer || holds(self, row) == needs_more {
                continue;
            }
            let allowed = self.allowed_again(column, &self.sample.place(self.spec, repeat, row));
            for attempt in 0..TRIES {
                let value = match attempt {
                    0 => self.rng.between_signed(allowed.low, allowed.high),
                    1 => allowed.low,
                    2 => allowed.high,
                    _ => super::style::of_any_magnitude(self.rng, allowed),
                };
                self.sample.numbers[column.field][row] = on_step(column, allowed, value);
                if holds(self, row) == needs_more {
                    count += if needs_more { 1 } else { -1 };
                    break;
                }
            }
        }
    }
}
