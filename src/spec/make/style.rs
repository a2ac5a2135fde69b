//! How the values of a column are spread. Programs fail at ties, ends and orders far more often
//! than on random values.

use crate::rng::Rng;
use crate::spec::bounds::Range;

/// How far from an end or from zero a value is still near it.
const NEAR: i64 = 3;
/// Of different values, where there are few.
const FEW: usize = 3;
/// So many earlier values are kept, to be used again.
const REMEMBERED: usize = 16;
/// Finding a prime takes long, so a longer list repeats some.
const MOST_PRIMES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Random,
    Lowest,
    Highest,
    NearLow,
    NearHigh,
    Equal,
    AllButOneEqual,
    Few,
    Rising,
    Falling,
    /// As many short numbers as long ones.
    AnyMagnitude,
    Ends,
    AroundZero,
    /// Beside numbers of the reference's source, earlier values, powers and primes.
    Special,
    /// In each row, low and high take turns, as in a query of the whole range.
    Wide,
    /// Large ones, on which a search for divisors takes longest.
    Primes,
    /// All different if there is room, in random order.
    Shuffled,
    /// Each position is that of an earlier row, so the list describes a tree.
    Parents,
    /// Values of an earlier column.
    Repeated,
    /// Most are as near to zero as they can be.
    Sparse,
}

impl Style {
    /// Random values come most often.
    pub const ALL: [Self; 23] = {
        use Style::*;
        [
            Random,
            Highest,
            Equal,
            Rising,
            AnyMagnitude,
            Few,
            Repeated,
            Parents,
            Shuffled,
            Lowest,
            Falling,
            Random,
            Ends,
            Wide,
            NearHigh,
            Special,
            AllButOneEqual,
            NearLow,
            AroundZero,
            Sparse,
            Primes,
            Random,
            AnyMagnitude,
        ]
    };

    /// For a test's name, and for a sentence.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Random => ("random", "random values"),
            Self::Lowest => ("lowest", "all values at their lowest"),
            Self::Highest => ("highest", "all values at their highest"),
            Self::NearLow => ("low", "values near the lowest"),
            Self::NearHigh => ("high", "values near the highest"),
            Self::Equal => ("equal", "all values equal"),
            Self::AllButOneEqual => ("nearly-equal", "all values equal but one"),
            Self::Few => ("few-values", "few different values"),
            Self::Rising => ("sorted", "rising values"),
            Self::Falling => ("reversed", "falling values"),
            Self::AnyMagnitude => ("spread", "values of every magnitude"),
            Self::Ends => ("extremes", "only the lowest and the highest values"),
            Self::AroundZero => ("near-zero", "values near zero"),
            Self::Special => ("special", "values such as powers and primes"),
            Self::Wide => ("wide", "the lowest and the highest value in each row"),
            Self::Primes => ("primes", "large primes"),
            Self::Shuffled => ("shuffled", "different values in random order"),
            Self::Parents => ("parents", "positions of earlier rows"),
            Self::Repeated => ("repeated", "values that stand earlier too"),
            Self::Sparse => ("sparse", "most values as near to zero as they can be"),
        }
    }
}

/// Where a value stands.
#[derive(Clone, Copy)]
pub struct Position {
    /// In its list.
    pub index: usize,
    pub length: usize,
    /// The one value that differs, if all others are equal.
    pub odd_one: usize,
    /// Among the fields of its row.
    pub column: usize,
}

/// Draws the numbers of one sample. It remembers some, so that different fields can tie.
#[derive(Default)]
pub struct Drawer {
    pub earlier: Vec<i64>,
}

impl Drawer {
    /// `allowed` is not empty. `constants` are in its units.
    pub fn draw(
        &mut self,
        rng: &mut Rng,
        style: Style,
        allowed: Range,
        at: Position,
        constants: &[i64],
    ) -> i64 {
        let Range { low, high } = allowed;
        let value = match style {
            Style::Random | Style::Parents | Style::Repeated => rng.between_signed(low, high),
            Style::Lowest => low,
            Style::Highest => high,
            Style::NearLow => rng.between_signed(low, allowed.clamp(low.saturating_add(NEAR))),
            Style::NearHigh => rng.between_signed(allowed.clamp(high.saturating_sub(NEAR)), high),
            Style::AllButOneEqual if at.length > 1 && at.index == at.odd_one => {
                rng.between_signed(low, high)
            }
            Style::Equal | Style::AllButOneEqual => self.one_of_first(rng, 1, allowed),
            Style::Few => self.one_of_first(rng, FEW, allowed),
            Style::Rising | Style::Shuffled => in_step(rng, allowed, at.index, at.length),
            Style::Falling => in_step(rng, allowed, at.length - 1 - at.index, at.length),
            Style::AnyMagnitude => of_any_magnitude(rng, allowed),
            Style::Sparse if rng.one_in(3) => of_any_magnitude(rng, allowed),
            Style::Sparse => 0,
            Style::Ends if rng.one_in(2) => low,
            Style::Ends => high,
            Style::AroundZero => allowed.clamp(0).saturating_add(rng.between_signed(-NEAR, NEAR)),
            Style::Special => self.special(rng, allowed, constants),
            Style::Wide if at.column.is_multiple_of(2) => low,
            Style::Wide => high,
            Style::Primes if at.index >= MOST_PRIMES => self.one_of_first(rng, REMEMBERED, allowed),
            Style::Primes => prime_below(rng.between_signed(allowed.clamp(high - high / 8), high)),
        };
        let value = allowed.clamp(value);
        if self.earlier.len() < REMEMBERED && !self.earlier.contains(&value) {
            self.earlier.push(value);
        }
        value
    }

    /// One of the first `count` earlier values that are allowed, or a new one if there are too few.
    fn one_of_first(&self, rng: &mut Rng, count: usize, allowed: Range) -> i64 {
        let known =
            self.earlier.iter().filter(|value| allowed.contains(**value)).nth(rng.below(count));
        match known {
            Some(value) => *value,
            None if self.earlier.len() == REMEMBERED => {
                allowed.high.saturating_sub(rng.below(count) as i64)
            }
            None if rng.one_in(2) => of_any_magnitude(rng, allowed),
            None => rng.between_signed(allowed.low, allowed.high),
        }
    }

    fn special(&self, rng: &mut Rng, allowed: Range, constants: &[i64]) -> i64 {
        let base = if rng.one_in(2) {
            of_any_magnitude(rng, allowed)
        } else {
            rng.between_signed(allowed.low, allowed.high)
        };
        let (sign, size) = (if base < 0 { -1 } else { 1 }, base.saturating_abs().max(1));
        let value = match rng.below(8) {
            0..=2 => rng.pick(constants).copied().unwrap_or(base),
            3 => rng.pick(&self.earlier).copied().unwrap_or(base),
            4 => sign << size.ilog2(),
            5 => {
                let power = 10_i64.pow(rng.below(1 + size.ilog10() as usize) as u32);
                base / power * power
            }
            6 => sign * size.isqrt().pow(2),
            _ => prime_below(size) * sign,
        };
        let nearby = value.saturating_add(*rng.pick(&[0, 0, 0, 1, -1]).unwrap_or(&0));
        if allowed.contains(nearby) { nearby } else { base }
    }
}

/// A value of the `index`th of `length` equal parts of the range.
fn in_step(rng: &mut Rng, allowed: Range, index: usize, length: usize) -> i64 {
    let start_of = |index: usize| {
        let offset = i128::from(allowed.size()) * index as i128 / length as i128;
        (i128::from(allowed.low) + offset).min(allowed.high.into()) as i64
    };
    rng.between_signed(start_of(index), start_of(index + 1).saturating_sub(1))
}

pub fn of_any_magnitude(rng: &mut Rng, allowed: Range) -> i64 {
    let origin = allowed.clamp(0);
    let is_upward = origin == allowed.low || (origin < allowed.high && rng.one_in(2));
    let room = origin.abs_diff(if is_upward { allowed.high } else { allowed.low });
    let bits = rng.between(0, (u64::BITS - room.leading_zeros()) as usize).min(62);
    let distance = rng.between((1 << bits) / 2, (1 << bits) - 1).min(room as usize) as i64;
    if is_upward { origin + distance } else { origin - distance }
}

fn prime_below(limit: i64) -> i64 {
    (2..=limit).rev().find(|number| primal_check::miller_rabin(*number as u64)).unwrap_or(limit)
}
