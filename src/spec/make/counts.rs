//! The builder's counts and lengths: how large they may be, and how large the recipe wants them.

use std::ops::RangeInclusive;

use super::builder::Builder;
use super::column::Column;
use super::manner::Manner;
use super::recipe::Size;
use super::style::{Position, Style, of_any_magnitude};
use crate::spec::bounds::{Estimator, Range};
use crate::spec::layout::{FieldId, RepeatId};
use crate::spec::rule::{Expr, ListRule};
use crate::spec::sample::Place;

const MEDIUM_SIZES: RangeInclusive<i64> = 20..=1000;

impl Builder<'_> {
    /// Many small cases, or many queries on little data, test far more than a few of each.
    pub fn pick_long_count(&self, columns: &[Column<'_>]) -> Option<FieldId> {
        if !self.recipe.has_long_list {
            return None;
        }
        let mut counts = Vec::new();
        for column in columns {
            if column.is_size && self.spec.fields[column.field].depth == 0 {
                counts.push(column);
            }
        }
        let cases = counts.iter().find(|column| column.counts_cases);
        Some(cases.or(self.recipe.rng_for("long list").pick(&counts))?.field)
    }

    fn largest_count(&self, column: &Column<'_>, manner: &Manner) -> i64 {
        let is_long = self.long_count == Some(column.field);
        let rows = if is_long { *MEDIUM_SIZES.end() } else { self.recipe.largest_count };
        if column.is_exponent {
            rows.checked_ilog2().map_or(0, i64::from)
        } else if column.counts_edges && !is_long {
            rows.saturating_mul(manner.edges_per_vertex)
        } else {
            rows
        }
    }

    /// A count or a length.
    pub fn size(
        &mut self,
        column: &Column<'_>,
        manner: &Manner,
        allowed: Range,
        at: Position,
    ) -> i64 {
        if self.recipe.size == Size::Medium && self.rough.is_none() && self.rng.one_in(2) {
            // The reference may treat one size in a way of its own.
            let is_medium = |size: &&i64| MEDIUM_SIZES.contains(*size) && allowed.contains(**size);
            let known = Vec::from_iter(manner.constants.iter().filter(is_medium));
            if let Some(size) = self.rng.pick(&known) {
                return **size;
            }
        }
        let Range { low, .. } = allowed;
        let high = allowed.clamp(self.largest_count(column, manner));
        let is_large = self.recipe.size == Size::Large;
        if is_large
            && column.counts_cases
            && self.recipe.style != Style::Lowest
            && !self.rng.one_in(4)
        {
            // One large case is harder than many small ones, where their sum is bounded.
            let has_few = self
                .spec
                .clauses
                .iter()
                .any(|clause| !clause.condition.mentions().totals.is_empty());
            if has_few {
                return allowed.clamp(1);
            }
        }
        match (is_large, self.recipe.is_mixed || at.length > 1) {
            (true, false) => high,
            (true, true) if !self.rng.one_in(3) => high,
            (true, true) => of_any_magnitude(self.rng, Range { low, high }),
            (false, _) if self.rng.one_in(4) => high,
            (false, _) if self.rng.one_in(3) => self.rng.between_signed(low, high),
            (false, _) => self.rng.between_signed(allowed.clamp(high / 2), high),
        }
    }

    /// A list of different values, or the edges of a graph, cannot have just any length.
    pub fn counts_that_fit(&self, column: &Column<'_>, repeat: RepeatId, place: &Place) -> Range {
        let mut fitting = Range { low: 0, high: i64::MAX };
        if self.spec.repeats[repeat].count != Expr::Field(column.field) {
            return Range::ALL;
        }
        let estimator = Estimator::before_list(self.spec, &self.sample, repeat, place);
        for (rule, fields) in
            self.spec.fields_of(repeat).flat_map(|field| self.spec.list_rules_of(field))
        {
            let size = |range: Range| i64::try_from(range.size()).unwrap_or(i64::MAX);
            let vertices = size(estimator.hull(fields));
            // The vertices are known unless this very count, or a later field, bounds them.
            let bounds = fields.iter().flat_map(|field| &self.spec.bounds[*field]);
            let are_known = bounds
                .flat_map(|bound| bound.limit.mentions().fields)
                .all(|field| field < column.field || fields.contains(&field));
            match rule {
                ListRule::Tree if are_known => {
                    fitting = fitting.within(Range { low: vertices - 1, high: vertices - 1 })
                }
                ListRule::Connected if are_known => fitting.low = fitting.low.max(vertices - 1),
                ListRule::Simple => {
                    fitting.high = fitting.high.min(vertices.saturating_mul(vertices - 1) / 2)
                }
                ListRule::Distinct
                    if fields.iter().all(|field| {
                        self.spec.fields[*field].is_number()
                            && self.spec.fields[*field].only_in.is_none()
                    }) =>
                {
                    let mut rows = fields
                        .iter()
                        .map(|field| size(estimator.range(*field)))
                        .fold(1, i64::saturating_mul);
                    if let [u, v] = fields
                        && self.spec.bounded_by(*v).contains(u)
                    {
                        rows = rows.min(vertices.saturating_mul(vertices.saturating_add(1)) / 2);
                        rows = rows.min(
                            size(estimator.range(*u))
                                .saturating_mul(size(estimator.range(*v)).saturating_add(1))
                                / 2,
                        );
                    }
                    fitting.high = fitting.high.min(rows);
                }
                _ => {}
            }
        }
        fitting
    }
}
