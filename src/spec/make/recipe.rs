//! What kind of sample to make.

use super::style::Style;
use super::topology::Shape;
use crate::rng::Rng;
use crate::spec::bounds::Side;
use crate::spec::layout::FieldId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    Tiny,
    Small,
    Medium,
    /// As large as the spec allows.
    Large,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub size: Size,
    pub style: Style,
    /// Some columns have other styles.
    pub is_mixed: bool,
    pub shape: Shape,
    /// No count or length is larger, unless it must be.
    pub largest_count: i64,
    /// No other number is further from zero or from its bound, unless it must be.
    pub largest_value: i64,
    /// Some columns ignore `largest_value`.
    pub has_large_columns: bool,
    /// A field that must reach one of its bounds.
    pub extreme: Option<(FieldId, Side)>,
    /// One count ignores `largest_count`.
    pub has_long_list: bool,
    /// Of a rough sample, if it has too few.
    pub repeats_rows: bool,
    /// It decides all that stays the same within a column.
    pub seed: u64,
}

impl Size {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tiny => "tiny",
            Self::Small => "small",
            Self::Medium => "medium",
            Self::Large => "large",
        }
    }

    /// The limits of counts and of values, of which a recipe takes one each.
    fn limits(self) -> (&'static [i64], &'static [i64]) {
        const ANY: i64 = i64::MAX;
        match self {
            Self::Tiny => (&[2, 3, 4, 5], &[2, 4, 6, 10, 10, ANY]),
            Self::Small => (&[7, 10, 14, 20], &[5, 10, 30, 100, ANY, ANY]),
            Self::Medium => (&[50, 120, 300, 1000], &[100, 10_000, ANY, ANY, ANY]),
            Self::Large => (&[ANY], &[ANY]),
        }
    }
}

impl Recipe {
    /// The `turn`th of this size. The first turns have each style in its pure form.
    pub fn in_turn(size: Size, turn: usize, rng: &mut Rng) -> Self {
        let has_long_list = size == Size::Medium && rng.one_in(2);
        let scale = if has_long_list { [Size::Tiny, Size::Small][rng.below(2)] } else { size };
        let (counts, values) = scale.limits();
        Self {
            size,
            style: Style::ALL[turn % Style::ALL.len()],
            is_mixed: turn >= Style::ALL.len() && !rng.one_in(4),
            shape: Shape::ALL[turn % Shape::ALL.len()],
            largest_count: counts[rng.below(counts.len())],
            largest_value: values[rng.below(values.len())],
            has_large_columns: turn >= Style::ALL.len() && rng.one_in(3),
            extreme: None,
            has_long_list,
            repeats_rows: false,
            seed: rng.below(usize::MAX) as u64,
        }
    }

    /// For an input of the same kind, but of another size.
    pub fn resized(&self, size: Size, rng: &mut Rng) -> Self {
        let Self { style, is_mixed, shape, has_large_columns, seed, .. } = *self;
        Self { style, is_mixed, shape, has_large_columns, seed, ..Self::in_turn(size, 0, rng) }
    }

    pub(super) fn rng_for(&self, purpose: &str) -> Rng {
        Rng::new(self.seed, purpose)
    }

    pub fn random(size: Size, rng: &mut Rng) -> Self {
        Self::in_turn(size, Style::ALL.len() + rng.below(Style::ALL.len() * Shape::ALL.len()), rng)
    }

    /// A tiny input in one of the styles that most problems allow.
    pub fn plain(turn: usize, rng: &mut Rng) -> Self {
        use Style::{Highest, Lowest, Random, Rising};
        let styles = [Random, Random, Lowest, Rising, Rising, Highest];
        let style = styles[turn % styles.len()];
        Self { style, is_mixed: false, ..Self::in_turn(Size::Tiny, turn, rng) }
    }

    pub(super) fn for_repair(rng: &mut Rng) -> Self {
        Self { largest_value: i64::MAX, ..Self::in_turn(Size::Tiny, 0, rng) }
    }

    pub fn repeating(rng: &mut Rng) -> Self {
        Self { style: Style::Repeated, ..Self::plain(0, rng) }
    }

    /// With the field at that bound.
    pub fn reaching(self, field: FieldId, side: Side) -> Self {
        Self { extreme: Some((field, side)), largest_value: i64::MAX, ..self }
    }

    pub fn smallest(rng: &mut Rng) -> Self {
        Self {
            style: Style::Lowest,
            largest_count: 0,
            largest_value: i64::MAX,
            ..Self::in_turn(Size::Tiny, 0, rng)
        }
    }

    /// Some errors need one large number among small ones.
    pub(super) fn largest_value_of_column(&self, rng: &mut Rng) -> i64 {
        if rng.one_in(3) && self.has_large_columns { i64::MAX } else { self.largest_value }
    }

    pub(super) fn style_of_column(&self, rng: &mut Rng) -> Style {
        if !self.is_mixed || rng.one_in(3) {
            self.style
        } else if rng.one_in(3) {
            // Values of different magnitudes meet only if each column draws its own.
            [Style::AnyMagnitude, Style::AnyMagnitude, Style::Sparse][rng.below(3)]
        } else {
            Style::ALL[rng.below(Style::ALL.len())]
        }
    }
}
