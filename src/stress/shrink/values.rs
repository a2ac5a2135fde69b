//! Changes an input's values, and not its shape.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::column::{self, Column, ColumnKind};
use crate::rng::Rng;
use crate::stress::shape::input::{Input, Place, Token};

/// In an input with more numbers than this, values are only lowered by the column.
const MAX_SINGLE_NUMBERS: usize = 100;
/// Only numbers below this are lowered in steps of one.
const SMALL_NUMBER: u64 = 20;
/// A letter may be replaced by this many first letters of the alphabet.
const EARLY_LETTERS: usize = 3;

/// The groups of numbers to lower together, the largest groups first.
pub fn groups(input: &Input, columns: &[Rc<Column>]) -> Vec<Vec<Place>> {
    let mut in_columns = Vec::new();
    let mut outside_headers = Vec::new();
    for column in columns {
        in_columns.extend_from_slice(&column.places);
        if column.kind != ColumnKind::Header {
            outside_headers.extend_from_slice(&column.places);
        }
    }

    let mut groups = vec![in_columns.clone(), outside_headers];
    for column in columns {
        if column.places.len() > 1 {
            groups.push(column.places.clone());
        }
    }

    let numbers = input.number_places(0..input.lines.len());
    if numbers.len() <= MAX_SINGLE_NUMBERS {
        groups.extend(equal_numbers(input, &in_columns));
        groups.extend(numbers.into_iter().map(|place| vec![place]));
    }
    groups
}

/// The places of each number that occurs more than once, the largest number first.
fn equal_numbers(input: &Input, places: &[Place]) -> Vec<Vec<Place>> {
    let mut by_number: BTreeMap<Option<i64>, Vec<Place>> = BTreeMap::new();
    for place in places {
        by_number.entry(input.number(*place)).or_default().push(*place);
    }
    by_number.into_values().rev().filter(|group| group.len() > 1).collect()
}

/// Inputs with lower numbers at these places, the largest change first. Large numbers are only
/// divided and rounded, because a binary search would take dozens of runs.
pub fn lowered(input: &Input, places: &[Place]) -> Vec<Input> {
    let values = input.numbers(places);
    let each =
        |change: fn(i64) -> i64| -> Vec<i64> { values.iter().copied().map(change).collect() };
    let ranks = column::ranks(&values);
    let options = [
        each(|_| 0),
        each(i64::signum),
        ranks.iter().map(|rank| rank + 1).collect(),
        ranks,
        each(|value| divide_unless_small(value, 1000)),
        each(|value| divide_unless_small(value, 10)),
        each(|value| value - value / 2),
        each(|value| value - value % power_of_ten_below(value)),
        each(step_towards_zero),
    ];

    let mut inputs = Vec::new();
    for option in options {
        let mut lowered = input.clone();
        lowered.set_all(places, &option);
        inputs.push(lowered);
    }
    inputs
}

fn divide_unless_small(value: i64, divisor: i64) -> i64 {
    if value / divisor == 0 { value } else { value / divisor }
}

fn step_towards_zero(value: i64) -> i64 {
    if value.unsigned_abs() < SMALL_NUMBER { value - value.signum() } else { value }
}

/// For example, 100 for the numbers from 100 to 999.
fn power_of_ten_below(value: i64) -> i64 {
    10_i64.pow(value.unsigned_abs().checked_ilog10().unwrap_or(0))
}

/// The distinct characters of the words, in order.
fn alphabet(input: &Input) -> Vec<char> {
    let mut characters = BTreeSet::new();
    for token in input.lines.iter().flatten() {
        if let Token::Word(word) = token {
            characters.extend(word.chars());
        }
    }
    characters.into_iter().collect()
}

fn map_characters(input: &Input, mut change: impl FnMut(char) -> char) -> Input {
    let mut changed = input.clone();
    for token in changed.lines.iter_mut().flatten() {
        if let Token::Word(word) = token {
            let text: String = word.chars().map(&mut change).collect();
            *token = Token::new(&text);
        }
    }
    changed
}

/// Inputs in which one letter is replaced everywhere by an early letter of the same case.
pub fn with_earlier_letters(input: &Input) -> Vec<Input> {
    let mut inputs = Vec::new();
    for old in alphabet(input).into_iter().rev().filter(char::is_ascii_alphabetic) {
        let first = if old.is_lowercase() { 'a' } else { 'A' };
        for new in (first..old).take(EARLY_LETTERS) {
            inputs.push(map_characters(input, |letter| if letter == old { new } else { letter }));
        }
    }
    inputs
}

/// Random values in the same shape. A failure that needs a long input with some values often
/// needs only a short one with others. `limits` are large values that are known to be valid.
pub fn perturbed(input: &Input, columns: &[Rc<Column>], limits: &[i64], rng: &mut Rng) -> Input {
    let mut changed = with_random_letters(input, rng);

    let always_changed = rng.below(columns.len());
    for (index, column) in columns.iter().enumerate() {
        let odds = if column.kind == ColumnKind::Header { 4 } else { 2 };
        if index == always_changed || rng.one_in(odds) {
            let mut values = column.values(input);
            perturb_column(&mut values, column, limits, rng);
            changed.set_all(&column.places, &values);
        }
    }
    changed
}

fn with_random_letters(input: &Input, rng: &mut Rng) -> Input {
    let letters = alphabet(input);
    if letters.is_empty() || rng.one_in(3) {
        return input.clone();
    }

    let odds = rng.between(1, 4);
    map_characters(
        input,
        |letter| {
            if rng.one_in(odds) { letters[rng.below(letters.len())] } else { letter }
        },
    )
}

/// Changes the values in one of eight ways.
fn perturb_column(values: &mut [i64], column: &Column, limits: &[i64], rng: &mut Rng) {
    // Small values start here. They are 0 or negative only if the column has such values.
    let low = column.min.clamp(-3, 1);

    match rng.below(8) {
        0 => values.fill(column.max),
        1 => values.fill(large_value(column, limits, rng)),
        2 => values.fill_with(|| between(rng, low, low + 4)),
        3 => values.fill_with(|| between(rng, low, low + 9)),
        4 => values.fill_with(|| between(rng, column.min, column.max)),
        5 => {
            let floor = column.min.min(low);
            for value in values {
                *value = value.saturating_add(between(rng, -1, 1)).max(floor);
            }
        }
        6 => {
            let index = rng.below(values.len());
            values[index] = between(rng, low, column.max.max(low).saturating_add(1));
        }
        _ => rng.shuffle(values),
    }
}

/// The next limit or the next power of ten, from the column's largest value up.
fn large_value(column: &Column, limits: &[i64], rng: &mut Rng) -> i64 {
    if rng.below(2) == 0 {
        limits.iter().copied().filter(|limit| *limit >= column.max).min().unwrap_or(column.max)
    } else {
        power_of_ten_below(column.max).saturating_mul(10)
    }
}

/// Both ends are included. A very wide range is cut short, so that nothing overflows.
fn between(rng: &mut Rng, low: i64, high: i64) -> i64 {
    let width = high.abs_diff(low).min(1 << 62) as usize;
    low.saturating_add(rng.below(width + 1) as i64)
}
