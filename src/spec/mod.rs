//! Which inputs a problem allows. No process starts here: text goes in, and values come out.
//!
//! ```text
//! input.spec ──parse──┐                   ┌─ check:  which rule does this input break?
//!                     ├─> Spec ─> Sample ─┼─ make:   new samples, from the smallest to the largest
//! tests ──────draft───┘                   └─ shrink: passes from a sample to simpler ones
//! ```
//!
//! A [`Spec`] is a layout and rules. A [`Sample`] holds the values of one input. Every new sample,
//! whether it is made afresh, varied or shrunk, comes from the one builder in `make`.

mod bounds;
mod check;
mod draft;
mod evaluate;
mod invalid;
mod layout;
mod lists;
mod make;
mod number;
mod parse;
mod pattern;
mod read;
mod rule;
mod sample;
mod shrink;
#[cfg(test)]
mod tests;

pub use bounds::{Range, Side};
pub use draft::{Draft, Loosened, Risk};
pub use layout::FieldId;
pub use make::{Aim, Constants, Known, Label, Maker, Recipe, Reply, SMALLEST, Setbacks, Size};
pub use parse::MAX_BYTES;
pub use sample::Sample;
pub use shrink::{Outcome, shrink};

use self::bounds::Bound;
use self::layout::{Block, Field, Repeat, RepeatId, WHOLE};
use self::rule::Clause;

#[derive(Clone, Debug, Default)]
pub struct Spec {
    blocks: Vec<Block>,
    /// In the order of the picture.
    pub fields: Vec<Field>,
    /// Each comes after its parent. The first is [`WHOLE`].
    repeats: Vec<Repeat>,
    clauses: Vec<Clause>,
    /// By field: its clauses, solved for it.
    bounds: Vec<Vec<Bound>>,
    /// By field: its values in any input.
    pub ranges: Vec<Range>,
}

impl Spec {
    fn field_named(&self, name: &str) -> Option<FieldId> {
        let is_written = |field: &Field| field.is_number() || field.is_word();
        self.fields.iter().position(|field| field.name == name && is_written(field))
    }

    fn fields_of(&self, repeat: RepeatId) -> impl Iterator<Item = FieldId> {
        (0..self.fields.len()).filter(move |field| self.fields[*field].repeat == repeat)
    }

    fn repeats_in(&self, parent: RepeatId) -> impl Iterator<Item = RepeatId> {
        (1..self.repeats.len()).filter(move |repeat| self.repeats[*repeat].parent == parent)
    }

    /// The repeats whose count has this field in it.
    fn counted_by(&self, field: FieldId) -> Vec<RepeatId> {
        let is_counted =
            |repeat: &RepeatId| self.repeats[*repeat].count.mentions().fields.contains(&field);
        (1..self.repeats.len()).filter(is_counted).collect()
    }

    /// A repeat is within itself.
    fn is_within(&self, inner: RepeatId, outer: RepeatId) -> bool {
        inner == outer || (inner != WHOLE && self.is_within(self.repeats[inner].parent, outer))
    }

    /// The fields whose bound from above has this field in it, as `u <= n` has `n`.
    fn bounded_by(&self, limit: FieldId) -> Vec<FieldId> {
        let mut found = vec![limit];
        let mut next = 0;
        while let Some(&above) = found.get(next) {
            for (field, bounds) in self.bounds.iter().enumerate() {
                let is_below =
                    |bound: &Bound| bound.limits(Side::High) && bound.limit.grows_with(above);
                if !found.contains(&field) && bounds.iter().any(is_below) {
                    found.push(field);
                }
            }
            next += 1;
        }
        found.split_off(1)
    }

    /// Whether the input grows with it: a count, a length, or the number of a graph's vertices.
    pub fn is_size(&self, id: FieldId) -> bool {
        let counts =
            |field: FieldId| self.fields[field].is_word() || !self.counted_by(field).is_empty();
        let is_graph =
            |field: FieldId| self.list_rules_of(field).any(|(rule, _)| rule.is_about_graph());
        let is_vertex =
            |field: FieldId| is_graph(field) && self.fields[field].depth > self.fields[id].depth;
        counts(id) || self.bounded_by(id).into_iter().any(|field| counts(field) || is_vertex(field))
    }

    pub fn is_bounded_by_other(&self, field: FieldId, side: Side) -> bool {
        let is_outer = |other: &FieldId| self.fields[*other].depth < self.fields[field].depth;
        let by_outer = |bound: &Bound| {
            bound.limits(side) && bound.limit.mentions().fields.iter().any(is_outer)
        };
        self.bounds[field].iter().any(by_outer)
    }

    /// If the whole input ends with a line such as `0 0`.
    pub fn last_line(&self) -> Option<String> {
        match self.blocks.last()? {
            Block::Repeat(_, layout::Until::Line(_, tokens), _) => Some(tokens.join(" ")),
            _ => None,
        }
    }

    /// Those that always hold, and that name this field.
    fn list_rules_of(&self, field: FieldId) -> impl Iterator<Item = (rule::ListRule, &[FieldId])> {
        self.clauses.iter().filter_map(move |clause| match &clause.condition {
            rule::Condition::List(rule, fields) if fields.contains(&field) => {
                Some((*rule, &fields[..]))
            }
            _ => None,
        })
    }
}
