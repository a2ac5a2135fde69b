//! Changing an input's values, and not its shape.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::column::{self, Column};
use crate::rng::Rng;
use crate::stress::shape::input::{Input, Place, Token};

/// In a larger input, values change only by the column.
const MAX_TOKENS_APART: usize = 100;

/// The numbers to lower together: all, each column, those that are equal, and each alone.
pub fn groups(input: &Input, columns: &[Rc<Column>]) -> Vec<Vec<Place>> {
    let mut groups: Vec<Vec<Place>> = columns.iter().map(|column| column.places.clone()).collect();
    let all = groups.concat();
    groups.retain(|group| group.len() > 1);
    let in_rows = columns
        .iter()
        .filter(|it| it.role != column::Role::Header)
        .flat_map(|it| it.places.clone());
    groups.splice(..0, [all, in_rows.collect()]);
    let every: Vec<Place> = (0..input.lines.len())
        .flat_map(|line| input.places(line))
        .filter(|it| input.number(*it).is_some())
        .collect();
    if every.len() <= MAX_TOKENS_APART {
        let mut equal: BTreeMap<Option<i64>, Vec<Place>> = BTreeMap::new();
        groups[0]
            .iter()
            .for_each(|place| equal.entry(input.number(*place)).or_default().push(*place));
        groups.extend(equal.into_values().rev().filter(|group| group.len() > 1));
        groups.extend(every.into_iter().map(|place| vec![place]));
    }
    groups
}

/// The boldest first. Large numbers are rounded and not searched, which would take dozens of runs.
pub fn lowered(input: &Input, places: &[Place]) -> Vec<Input> {
    let values: Vec<i64> = places.iter().filter_map(|place| input.number(*place)).collect();
    let each =
        |change: fn(i64) -> i64| values.iter().map(|value| change(*value)).collect::<Vec<i64>>();
    let ranks = column::ranks(&values);
    let options = [
        each(|_| 0),
        each(i64::signum),
        ranks.iter().map(|rank| rank + 1).collect(),
        ranks,
        each(|value| if value / 1000 == 0 { value } else { value / 1000 }),
        each(|value| if value / 10 == 0 { value } else { value / 10 }),
        each(|value| value - value / 2),
        each(|value| value - value % power_below(value)),
        each(|value| if value / 20 == 0 { value - value.signum() } else { value }),
    ];
    let with = |values: Vec<i64>| {
        let mut input = input.clone();
        places.iter().zip(values).for_each(|(place, value)| input.set(*place, value));
        input
    };
    options.into_iter().map(with).collect()
}

fn power_below(value: i64) -> i64 {
    10_i64.pow(value.unsigned_abs().checked_ilog10().unwrap_or(0))
}

fn alphabet(input: &Input) -> Vec<char> {
    let words = input.lines.iter().flatten().filter(|token| token.number().is_none());
    let letters: BTreeSet<char> =
        words.flat_map(|word| word.to_string().chars().collect::<Vec<char>>()).collect();
    letters.into_iter().collect()
}

fn respell(input: &Input, mut change: impl FnMut(char) -> char) -> Input {
    let mut input = input.clone();
    for word in input.lines.iter_mut().flatten().filter(|token| token.number().is_none()) {
        *word = Token::new(&word.to_string().chars().map(&mut change).collect::<String>());
    }
    input
}

/// With one letter replaced throughout by one of the first of its case.
pub fn with_earlier_letters(input: &Input) -> Vec<Input> {
    let letters = alphabet(input).into_iter().rev().filter(char::is_ascii_alphabetic);
    let pairs = letters.flat_map(|old| {
        (if old.is_lowercase() { 'a' } else { 'A' }..old).take(3).map(move |new| (old, new))
    });
    pairs.map(|(old, new)| respell(input, |c| if c == old { new } else { c })).collect()
}

/// Other values in the same shape. A failure that needs a long input with some values often
/// needs only a short one with others.
pub fn perturbed(input: &Input, columns: &[Rc<Column>], extremes: &[i64], rng: &mut Rng) -> Input {
    let letters = alphabet(input);
    let odds = if letters.is_empty() || rng.one_in(3) { 0 } else { rng.between(1, 4) };
    let mut changed = respell(input, |c| {
        if odds > 0 && rng.one_in(odds) { letters[rng.below(letters.len())] } else { c }
    });
    let forced = rng.below(columns.len());
    for (index, column) in columns.iter().enumerate() {
        if index != forced && !rng.one_in(if column.role == column::Role::Header { 4 } else { 2 }) {
            continue;
        }
        let (mut values, least) = (column.values(input), column.least.clamp(-3, 1));
        let nearest =
            extremes.iter().copied().filter(|it| *it >= column.most).min().unwrap_or(column.most);
        let mut draw = |low: i64, high: i64| {
            low.saturating_add(rng.below(high.abs_diff(low).min(1 << 62) as usize + 1) as i64)
        };
        match draw(0, 7) {
            0 => values.fill(column.most),
            1 => values.fill(if draw(0, 1) == 0 {
                nearest
            } else {
                power_below(column.most).saturating_mul(10)
            }),
            2 => values.fill_with(|| draw(least, least + 4)),
            3 => values.fill_with(|| draw(least, least + 9)),
            4 => values.fill_with(|| draw(column.least, column.most)),
            5 => values.iter_mut().for_each(|value| {
                *value = value.saturating_add(draw(-1, 1)).max(column.least.min(least))
            }),
            6 => {
                let one = draw(0, values.len() as i64 - 1) as usize;
                values[one] = draw(least, column.most.max(least).saturating_add(1));
            }
            _ => rng.shuffle(&mut values),
        }
        column.places.iter().zip(values).for_each(|(place, value)| changed.set(*place, value));
    }
    changed
}
