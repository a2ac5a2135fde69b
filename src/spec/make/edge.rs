//! Two inputs that differ by 1 in one number, and have different answers. Programs that round or
//! compare in the wrong way fail only there, and in a wide range no random value gets near it.

use anyhow::Result;

use super::series::Label;
use super::{Maker, Recipe, Size};
use crate::rng::Rng;
use crate::spec::bounds::Side;
use crate::spec::layout::FieldId;
use crate::spec::sample::{ABSENT, Sample};

/// So many numbers are tried, until the answer changes in steps with one of them.
const TRIES: usize = 2;
/// In a narrower range, random values find the steps.
const NARROWEST: u64 = 30;
const SIZES: [Size; 3] = [Size::Tiny, Size::Tiny, Size::Small];

/// What the reference makes of an input.
pub enum Reply {
    /// Equal answers have equal digests.
    Answer(String),
    /// Right programs may round differently at a step of such an answer.
    HasDecimals,
    Failure,
}

pub type Asking<'a> = dyn FnMut(&str) -> Result<Reply> + 'a;

/// One number of a sample.
struct Cell {
    sample: Sample,
    field: FieldId,
    row: usize,
    size: Size,
}

impl Maker<'_> {
    /// Both sides of a step, or none. If the reference fails on an input, it is that one alone.
    pub fn edge(&self, rng: &mut Rng, ask: &mut Asking<'_>) -> Result<Vec<(String, Label)>> {
        for _ in 0..TRIES {
            let Some(mut cell) = self.pick_cell(rng) else { continue };
            let mut inputs = Vec::new();
            for value in self.bisect(&mut cell, rng, ask)? {
                let field = &self.spec.fields[cell.field];
                let label = Label {
                    size: cell.size,
                    name: format!("edge-{}", field.name),
                    description: format!("{} = {value}, where the answer changes", field.name),
                    recipe: None,
                };
                inputs.extend(self.with_value(&mut cell, value).map(|text| (text, label)));
            }
            if !inputs.is_empty() {
                return Ok(inputs);
            }
        }
        Ok(Vec::new())
    }

    fn pick_cell(&self, rng: &mut Rng) -> Option<Cell> {
        let spec = self.spec;
        let mut fields = Vec::new();
        for column in &self.columns {
            let field = &spec.fields[column.field];
            let is_integer = field.is_number() && field.decimals() == 0;
            if is_integer && !column.is_size && spec.ranges[column.field].size() > NARROWEST {
                fields.push(column.field);
            }
        }
        let (field, size) = (*rng.pick(&fields)?, *rng.pick(&SIZES)?);
        let mut recipe = Recipe { largest_value: i64::MAX, ..Recipe::random(size, rng) };
        let sample = self.make(&mut recipe, rng)?;
        let row = rng.below(sample.numbers[field].len());
        let is_there = sample.numbers[field].get(row).is_some_and(|value| *value != ABSENT);
        is_there.then_some(Cell { sample, field, row, size })
    }

    /// None if the spec does not allow that value there.
    fn with_value(&self, cell: &mut Cell, value: i64) -> Option<String> {
        cell.sample.numbers[cell.field][cell.row] = value;
        self.spec.allows(&cell.sample).then(|| self.spec.write(&cell.sample))
    }

    /// The allowed value that is furthest away in one direction, or nearly so.
    fn far_value(&self, cell: &mut Cell, start: i64, rng: &mut Rng) -> Option<i64> {
        let range = self.spec.ranges[cell.field];
        let mut sides = [Side::Low, Side::High];
        rng.shuffle(&mut sides);
        for mut far in sides.into_iter().filter_map(|side| range.stated(side)) {
            while far.abs_diff(start) > NARROWEST {
                if self.with_value(cell, far).is_some() {
                    return Some(far);
                }
                far = far.midpoint(start);
            }
        }
        None
    }

    /// The values for [`Self::edge`].
    fn bisect(&self, cell: &mut Cell, rng: &mut Rng, ask: &mut Asking<'_>) -> Result<Vec<i64>> {
        let start = cell.sample.numbers[cell.field][cell.row];
        let Some(end) = self.far_value(cell, start, rng) else { return Ok(Vec::new()) };
        let neighbour = if end > start { start + 1 } else { start - 1 };

        // `near` has the answer of `start`, and `far` has another one.
        let (mut near, mut far) = (start, end);
        let mut first_values = [start, end, neighbour].into_iter();
        let mut first_answer = None;
        while near.abs_diff(far) > 1 {
            let value = first_values.next().unwrap_or(near.midpoint(far));
            let Some(text) = self.with_value(cell, value) else { return Ok(Vec::new()) };
            let answer = match ask(&text)? {
                Reply::Answer(digest) => digest,
                Reply::HasDecimals => return Ok(Vec::new()),
                Reply::Failure => return Ok(vec![value]),
            };
            let is_same = answer == *first_answer.get_or_insert_with(|| answer.clone());
            // An answer that never changes, or always, has no steps.
            if (value == end && is_same) || (value == neighbour && !is_same) {
                return Ok(Vec::new());
            }
            if is_same { near = value } else { far = value }
        }
        Ok(vec![near, far])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::{Constants, Spec};

    fn edges(spec: &str, solve: impl Fn(i64) -> Reply) -> Vec<Vec<i64>> {
        let (spec, constants) = (Spec::parse(spec).unwrap(), Constants::default());
        let number = |text: &str| text.trim().parse::<i64>().unwrap();
        let mut all = Vec::new();
        for seed in 0..20 {
            let ask = &mut |text: &str| Ok(solve(number(text)));
            let found = Maker::new(&spec, &constants).edge(&mut Rng::new(seed, ""), ask).unwrap();
            all.push(found.iter().map(|(text, _)| number(text)).collect());
        }
        all.retain(|found: &Vec<i64>| !found.is_empty());
        all
    }

    const WIDE: &str = "n\nwhere\n1 <= n <= 10^18";

    #[test]
    fn the_steps_of_a_square_root_are_at_squares() {
        let found = edges(WIDE, |n| Reply::Answer(n.isqrt().to_string()));
        assert!(found.len() > 10, "{found:?}");
        for pair in found {
            let (low, high) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            assert_eq!((low + 1, high.isqrt().pow(2)), (high, high));
        }
    }

    #[test]
    fn an_answer_without_steps_has_no_edge() {
        assert!(edges(WIDE, |n| Reply::Answer(n.to_string())).is_empty());
        assert!(edges(WIDE, |_| Reply::Answer("yes".to_owned())).is_empty());
        assert!(edges(WIDE, |_| Reply::HasDecimals).is_empty());
    }

    #[test]
    fn an_input_that_the_reference_fails_on_is_kept() {
        let solve = |n| if n > 1000 { Reply::Failure } else { Reply::Answer(String::new()) };
        let found = edges(WIDE, solve);
        assert!(!found.is_empty() && found.iter().all(|own| own.len() == 1 && own[0] > 1000));
    }
}
