//! New samples that keep a spec.

mod arrange;
mod builder;
mod column;
mod counts;
mod edge;
mod graphs;
mod grid;
mod known;
mod manner;
mod recipe;
mod redraw;
mod series;
mod style;
mod topology;
mod vary;
mod words;

use std::sync::Arc;

pub use edge::Reply;
pub use known::Known;
pub use recipe::{Recipe, Size};
pub use series::{Aim, Label, SMALLEST, Setbacks};

use self::builder::Builder;
use self::column::Column;
use self::style::Style;
use super::Spec;
use super::evaluate::Evaluator;
use super::layout::{FieldId, RepeatId};
use super::rule::{Comparison, Expr};
use super::sample::Sample;
use crate::rng::Rng;

/// How often one recipe is tried, each time with less of it kept.
const ATTEMPTS: usize = 12;
/// So many recipes must fail before a spec is called impossible.
const TRIES_FOR_EXAMPLE: usize = 300;
/// Counts are lowered from here, if the largest sample cannot be made.
const FIRST_LOWER_COUNT: i64 = 1 << 21;

/// Numbers and words from the programs' sources. Bugs often lie right beside them.
#[derive(Clone, Default)]
pub struct Constants {
    pub numbers: Vec<f64>,
    pub words: Vec<String>,
}

/// Why a sample could not be finished.
#[derive(Clone, Debug, PartialEq)]
enum Stuck {
    TooLarge,
    NoCount,
    NoValue(FieldId),
    Breaks(Arc<str>),
}

pub struct Maker<'a> {
    pub spec: &'a Spec,
    constants: &'a Constants,
    columns: Vec<Column<'a>>,
}

impl<'a> Maker<'a> {
    pub fn new(spec: &'a Spec, constants: &'a Constants) -> Self {
        Self { spec, constants, columns: column::columns(spec) }
    }

    /// The recipe is changed to the one that worked.
    pub fn make(&self, recipe: &mut Recipe, rng: &mut Rng) -> Option<Sample> {
        recipe.is_mixed |= !self.has_use_for(recipe.style);
        for attempt in 1..=ATTEMPTS {
            match self.make_once(recipe, rng, None) {
                Ok(sample) => return Some(sample),
                // A style may not fit the rules, as equal values do not fit a sum.
                Err(Stuck::NoValue(_) | Stuck::Breaks(_)) if attempt < ATTEMPTS / 3 => {
                    (recipe.is_mixed, recipe.seed) = (true, recipe.seed.wrapping_add(1));
                }
                // Smaller counts would not help the one that must be large.
                Err(Stuck::NoValue(_) | Stuck::Breaks(_))
                    if recipe.extreme.is_some() && recipe.size == Size::Large =>
                {
                    return None;
                }
                Err(stuck) => {
                    (recipe.has_long_list, recipe.seed) = (false, recipe.seed.wrapping_add(1));
                    if stuck != Stuck::TooLarge {
                        recipe.style = Style::Random;
                        recipe.largest_value = recipe.largest_value.saturating_mul(10);
                    }
                    if recipe.size > Size::Small {
                        recipe.largest_count =
                            self.largest_size().min(recipe.largest_count).min(FIRST_LOWER_COUNT)
                                / 3;
                    } else {
                        recipe.largest_count = recipe.largest_count.saturating_add(1);
                    }
                }
            }
        }
        None
    }

    fn has_use_for(&self, style: Style) -> bool {
        let mut columns = self.columns.iter();
        match style {
            Style::Parents => columns.any(|column| column.is_position && column.edge_to.is_none()),
            Style::Repeated => columns.any(|column| column.source.is_some()),
            Style::Shuffled => self.spec.repeats.len() > 1,
            _ => true,
        }
    }

    fn largest_size(&self) -> i64 {
        let sizes = self.columns.iter().filter(|column| column.is_size);
        sizes.map(|column| self.spec.ranges[column.field].high).max().unwrap_or(0)
    }

    /// A sample that keeps the spec, and is as near to the rough one as it can be.
    pub fn repair(&self, rough: &Sample, rng: &mut Rng) -> Option<Sample> {
        self.make_once(&Recipe::for_repair(rng), rng, Some(rough)).ok()
    }

    /// The same, but a list that is too short for its count starts again. That keeps any rule about
    /// one row, even if only a validator knows it.
    pub fn tile(&self, rough: &Sample, rng: &mut Rng) -> Option<Sample> {
        let recipe = Recipe { repeats_rows: true, ..Recipe::for_repair(rng) };
        self.make_once(&recipe, rng, Some(rough)).ok()
    }

    fn make_once(
        &self,
        recipe: &Recipe,
        rng: &mut Rng,
        rough: Option<&Sample>,
    ) -> Result<Sample, Stuck> {
        Builder::new(self.spec, recipe, self.constants, rng, rough).build(&self.columns)
    }

    /// Why no input can be made, if none can.
    pub fn obstacle(&self) -> Option<String> {
        let rng = &mut Rng::new(0, "example");
        let mut last = Stuck::NoCount;
        for turn in 0..TRIES_FOR_EXAMPLE {
            let size = [Size::Tiny, Size::Small, Size::Medium][turn % 3];
            match self.make_once(&Recipe::in_turn(size, turn / 3, rng), rng, None) {
                Ok(_) => return None,
                Err(Stuck::TooLarge) if turn > 0 && last == Stuck::TooLarge => break,
                Err(stuck) => last = stuck,
            }
        }
        Some(match last {
            Stuck::TooLarge => {
                format!("even the smallest has more than {} values", builder::MAX_VALUES)
            }
            Stuck::NoCount => "a count is below 0".to_owned(),
            Stuck::NoValue(field) => {
                format!("no value of {} keeps all its rules", self.spec.fields[field].measure())
            }
            Stuck::Breaks(rule) => format!("all that were tried break `{rule}`"),
        })
    }
}

impl Spec {
    /// The sample with a field no larger than `size`, and with less of what that field counts.
    pub fn with_size(&self, sample: &Sample, field: FieldId, size: i64) -> Option<Sample> {
        let mut rough = sample.clone();
        for value in &mut rough.numbers[field] {
            *value = size.min(*value);
        }
        Maker::new(self, &Constants::default()).repair(&rough, &mut Rng::new(0, "size"))
    }

    /// After rows were added or taken away, sets the field that counts them.
    pub(super) fn recount(&self, rough: &mut Sample, id: RepeatId) {
        let repeat = &self.repeats[id];
        let Some(&counter) = repeat.count.mentions().fields.last() else { return };
        for parent_row in 0..rough.ends[id].len() {
            let place = rough.place(self, repeat.parent, parent_row);
            let mut solved = Vec::new();
            let rows = Expr::whole(rough.list(id, parent_row).len() as i128);
            self.solve(counter, &repeat.count, Comparison::Equal, rows, &mut solved);
            if let [(_, count)] = &solved[..]
                && rough.has(self, repeat.only_in.as_ref(), &place)
                && let Ok(count) = { Evaluator::new(self, rough).value(count, &place) }
            {
                rough.numbers[counter][place[self.fields[counter].depth]] = count.floor() as i64;
            }
        }
    }
}
