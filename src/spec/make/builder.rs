//! Fills a sample column by column. Each value is a wish that is then made to keep the rules.
//!
//! The wish comes from a rough sample if there is one, and else from the recipe. So making,
//! varying and shrinking all keep the rules in the same way.

use super::column::Column;
use super::manner::Manner;
use super::recipe::Recipe;
use super::style::{Drawer, Position, Style, of_any_magnitude};
use super::{Constants, Stuck};
use crate::rng::Rng;
use crate::spec::Spec;
use crate::spec::bounds::{Estimator, Range, Side};
use crate::spec::evaluate::Evaluator;
use crate::spec::layout::{Content, Field, FieldId, RepeatId, WHOLE};
use crate::spec::sample::{ABSENT, Place, Sample};

/// Of values and rows in one sample. A letter counts as a fraction of a value.
pub const MAX_VALUES: usize = 6_000_000;
const LETTERS_PER_VALUE: usize = 4;
/// How far a field goes on a side that no rule bounds.
pub const UNBOUNDED_SIZE: i64 = 100;
pub const UNBOUNDED_VALUE: i64 = 1000;
/// For one value, before the sample is given up.
pub const TRIES: usize = 60;

pub struct Builder<'a> {
    pub spec: &'a Spec,
    pub recipe: &'a Recipe,
    pub constants: &'a Constants,
    pub rng: &'a mut Rng,
    pub rough: Option<&'a Sample>,
    pub sample: Sample,
    /// By repeat and row: the row of the rough sample that it comes from.
    origins: Vec<Vec<Option<usize>>>,
    /// The one count that goes far beyond the recipe's others.
    pub long_count: Option<FieldId>,
    drawer: Drawer,
    values: usize,
}

impl<'a> Builder<'a> {
    pub fn new(
        spec: &'a Spec,
        recipe: &'a Recipe,
        constants: &'a Constants,
        rng: &'a mut Rng,
        rough: Option<&'a Sample>,
    ) -> Self {
        let mut origins = vec![Vec::new(); spec.repeats.len()];
        origins[WHOLE].push(Some(0));
        let sample = Sample::empty(spec);
        Self {
            spec,
            recipe,
            constants,
            rng,
            rough,
            sample,
            origins,
            long_count: None,
            drawer: Drawer::default(),
            values: 0,
        }
    }

    pub fn build(mut self, columns: &[Column<'a>]) -> Result<Sample, Stuck> {
        self.long_count = self.pick_long_count(columns);
        for column in columns {
            let repeat = self.spec.fields[column.field].repeat;
            self.lay_out(repeat)?;
            if let Some(other) =
                column.edge_to.and_then(|end| columns.iter().find(|it| it.field == end))
            {
                self.fill_edges(column, other)?;
            } else if self.sample.numbers[column.field].len() < self.sample.row_count(repeat) {
                self.fill(column)?;
            }
        }
        for repeat in 0..self.spec.repeats.len() {
            self.lay_out(repeat)?;
        }
        let fault = self.spec.faults(&self.sample).next().map(|(clause, _)| clause.rule.clone());
        fault.map_or(Ok(self.sample), |rule| Err(Stuck::Breaks(rule)))
    }

    /// Gives a repeat its rows. Its count has only outer fields, which are there by now.
    fn lay_out(&mut self, id: RepeatId) -> Result<(), Stuck> {
        if !self.sample.ends[id].is_empty() {
            return Ok(());
        }
        let (spec, repeat) = (self.spec, &self.spec.repeats[id]);
        self.lay_out(repeat.parent)?;
        let width = spec.fields_of(id).count().max(1);

        let mut end = 0;
        for parent_row in 0..self.sample.row_count(repeat.parent) {
            let place = self.sample.place(spec, repeat.parent, parent_row);
            let mut rows = 0;
            if self.sample.has(spec, repeat.only_in.as_ref(), &place) {
                let count = Evaluator::new(spec, &self.sample).value(&repeat.count, &place);
                rows = count
                    .ok()
                    .and_then(|count| usize::try_from(count.floor()).ok())
                    .ok_or(Stuck::NoCount)?;
            }
            self.spend(rows.saturating_mul(width))?;
            end += rows;
            self.sample.ends[id].push(end);

            if let Some(rough) = self.rough {
                let old_rows =
                    self.origins[repeat.parent][parent_row].map_or(0..0, |row| rough.list(id, row));
                let kept = if self.recipe.repeats_rows { rows } else { old_rows.len() };
                let mut old_rows = old_rows.cycle().take(kept);
                self.origins[id].extend((0..rows).map(|_| old_rows.next()));
            }
        }
        Ok(())
    }

    fn spend(&mut self, values: usize) -> Result<(), Stuck> {
        self.values = self.values.saturating_add(values);
        if self.values > MAX_VALUES { Err(Stuck::TooLarge) } else { Ok(()) }
    }

    /// The rough sample, and the row of it that has the wish for this row.
    pub fn origin(&self, column: &Column<'_>, row: usize) -> Option<(&'a Sample, usize)> {
        let rough = self.rough?;
        let old_row = self.origins[self.spec.fields[column.field].repeat][row]?;
        (rough.numbers[column.field][old_row] != ABSENT).then_some((rough, old_row))
    }

    fn fill(&mut self, column: &Column<'a>) -> Result<(), Stuck> {
        let (spec, id) = (self.spec, column.field);
        let field = &spec.fields[id];
        let mut manner = Manner::new(self, column);
        let lists: Vec<_> =
            self.sample.lists(field.repeat).filter(|rows| !rows.is_empty()).collect();

        for rows in &lists {
            let mut place = self.sample.place(spec, field.repeat, rows.start);
            let in_list =
                Estimator::before_list(spec, &self.sample, field.repeat, &place).range(id);
            let odd_one = [0, rows.len() - 1, self.rng.below(rows.len())][self.rng.below(3)];
            if manner.changes_with_list {
                manner.style = Style::ALL[self.rng.below(Style::ALL.len())];
            }
            let mut indices = Vec::from_iter(0..rows.len());
            if manner.style == Style::Shuffled {
                self.rng.shuffle(&mut indices);
            }
            for (index, row) in indices.into_iter().zip(rows.clone()) {
                place[field.depth] = row;
                let at = Position { index, length: rows.len(), odd_one, column: column.position };
                if self.sample.has(spec, field.only_in.as_ref(), &place) {
                    self.add_number(column, &manner, in_list, &place, at)?;
                } else {
                    self.sample.numbers[id].push(ABSENT);
                }
            }
        }

        self.fit_totals(column)?;
        if field.is_word() {
            let letters: i64 = self.sample.values(id).fold(0, i64::saturating_add);
            self.spend(letters as usize / LETTERS_PER_VALUE)?;
            for row in 0..self.sample.row_count(field.repeat) {
                self.add_word(column, &manner, row)?;
            }
            self.decorate_grids(column, &manner);
        }
        for rows in lists {
            self.arrange(column, &manner, rows)?;
        }
        Ok(())
    }

    /// The values that the field can have in this row. Its own value there must not be known.
    fn allowed(&self, column: &Column<'_>, in_list: Range, place: &Place) -> Range {
        let estimator = Estimator::in_row(self.spec, &self.sample, place);
        let mut allowed = estimator.narrowed(column.field, in_list, &column.row_bounds);
        for &repeat in &column.counted {
            allowed = allowed.within(self.counts_that_fit(column, repeat, place));
        }
        allowed
    }

    fn add_number(
        &mut self,
        column: &Column<'a>,
        manner: &Manner,
        in_list: Range,
        place: &Place,
        at: Position,
    ) -> Result<(), Stuck> {
        let field = &self.spec.fields[column.field];
        let row = place[field.depth];
        let allowed = self.allowed(column, in_list, place);
        if allowed.is_empty() {
            return Err(Stuck::NoValue(column.field));
        }

        let first_wish = match (self.origin(column, row), self.recipe.extreme) {
            (Some((rough, old_row)), _) => rough.numbers[column.field][old_row],
            (_, Some((extreme, side))) if extreme == column.field && at.index == at.odd_one => {
                finite(field, column, allowed).end(side)
            }
            _ => match self.earlier_row(column, manner, place) {
                Some((source, row)) => self.sample.numbers[source][row],
                None => self.wish(column, manner, manner.style, allowed, at),
            },
        };
        self.sample.numbers[column.field].push(on_step(column, allowed, first_wish));
        // A word's conditions are about its letters too, which come later.
        if column.conditions.is_empty() || field.is_word() {
            return Ok(());
        }

        for attempt in 1..TRIES {
            if self.keeps_conditions(column, place) {
                return Ok(());
            }
            // First its neighbours, so that the style stays.
            let value = match attempt {
                ..=4 => first_wish.saturating_add([1, -1, 2, -2][attempt - 1]),
                _ if attempt % 2 == 0 => self.wish(column, manner, Style::Random, allowed, at),
                _ => of_any_magnitude(self.rng, finite(field, column, allowed)),
            };
            self.sample.numbers[column.field][row] = on_step(column, allowed, value);
        }
        Err(Stuck::NoValue(column.field))
    }

    pub fn keeps_conditions(&self, column: &Column<'a>, place: &Place) -> bool {
        let evaluator = Evaluator::new(self.spec, &self.sample);
        column.conditions.iter().all(|condition| evaluator.keeps(condition, place))
    }

    pub fn wish(
        &mut self,
        column: &Column<'_>,
        manner: &Manner,
        style: Style,
        allowed: Range,
        at: Position,
    ) -> i64 {
        let field = &self.spec.fields[column.field];
        let allowed = finite(field, column, allowed);
        if column.is_size {
            return self.size(column, manner, allowed, at);
        }
        if let Content::Choice(_) = field.content {
            // Each kind of line should be there, unless all lines are to be equal.
            let is_ordered = matches!(style, Style::Equal | Style::Rising | Style::Falling);
            return self.drawer.draw(
                self.rng,
                if is_ordered { style } else { Style::Random },
                allowed,
                at,
                &[],
            );
        }

        if style == Style::Parents && column.is_position {
            let parent = self.recipe.shape.parent_of(at.index + 1, self.rng);
            return allowed.low.saturating_add(parent as i64);
        }

        let mut reach = manner.largest_value.saturating_mul(10_i64.pow(field.decimals()));
        if !column.list_rules.is_empty()
            || self.spec.bounds[column.field].iter().any(|bound| bound.is_relative())
        {
            // Positions and different values need room for the whole list.
            reach = reach.max(self.recipe.largest_count).max(at.length as i64);
        }
        let origin = allowed.clamp(0);
        let near = allowed.within(Range {
            low: origin.saturating_sub(reach),
            high: origin.saturating_add(reach),
        });
        let coarse = Range {
            low: -(-near.low).div_euclid(manner.grain),
            high: near.high.div_euclid(manner.grain),
        };
        if manner.grain == 1 || coarse.size() < 2 || style == Style::Special {
            let near = if style == Style::Special && self.rng.one_in(2) { allowed } else { near };
            return self.drawer.draw(self.rng, style, near, at, &manner.constants);
        }
        manner.grain * self.drawer.draw(self.rng, style, coarse, at, &[])
    }

    /// For a row that has a value already.
    pub fn allowed_again(&self, column: &Column<'_>, place: &Place) -> Range {
        let field = &self.spec.fields[column.field];
        let estimator = Estimator::in_row(self.spec, &self.sample, place).without(column.field);
        let allowed = estimator.range(column.field);
        let current = self.sample.numbers[column.field][place[field.depth]];
        let usual = finite(field, column, allowed);
        Range { low: usual.low.min(current), high: usual.high.max(current) }
    }
}

/// With a usual bound on each side that has none.
fn finite(field: &Field, column: &Column<'_>, allowed: Range) -> Range {
    let usual = if column.is_size { UNBOUNDED_SIZE } else { UNBOUNDED_VALUE };
    let reach = usual.saturating_mul(10_i64.pow(field.decimals()));
    let origin = allowed.clamp(0);
    Range {
        low: allowed.stated(Side::Low).unwrap_or(origin.saturating_sub(reach).max(allowed.low)),
        high: allowed.stated(Side::High).unwrap_or(origin.saturating_add(reach).min(allowed.high)),
    }
}

/// The allowed value next to `wish` that has the column's remainder.
pub fn on_step(column: &Column<'_>, allowed: Range, wish: i64) -> i64 {
    let wish = allowed.clamp(wish);
    let Some((step, rest)) = column.step else { return wish };
    let below = wish.saturating_sub(wish.saturating_sub(rest).rem_euclid(step));
    if below < allowed.low { allowed.clamp(below.saturating_add(step)) } else { below }
}
