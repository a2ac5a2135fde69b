//! Makes numbers small and words plain.

use anyhow::Result;

use super::Shrinker;
use crate::spec::layout::FieldId;
use crate::spec::sample::ABSENT;

/// An input with more values than this is too large to lower them one by one.
const MOST_SINGLE_VALUES: usize = 60;

impl Shrinker<'_, '_> {
    /// Says whether the best has changed.
    pub(super) fn lower_values(&mut self) -> Result<bool> {
        let spec = self.maker.spec;
        let fields: Vec<FieldId> = (0..spec.fields.len())
            .filter(|field| spec.fields[*field].is_number() && spec.counted_by(*field).is_empty())
            .collect();
        let mut has_helped = self.rank(&fields)?;
        for &field in &fields {
            has_helped |= self.rank(&[field])?;
        }
        has_helped |= self.simplify_letters()?;

        let mut cells = Vec::new();
        for &field in &fields {
            cells.extend((0..self.best.numbers[field].len()).map(|row| (field, row)));
        }
        for (field, row) in cells.into_iter().take(MOST_SINGLE_VALUES) {
            while self.lower(&fields, field, row)? {
                has_helped = true;
            }
        }
        Ok(has_helped)
    }

    /// All values become 1, or else 1, 2, 3 and -1, -2, -3 in their old order.
    fn rank(&mut self, fields: &[FieldId]) -> Result<bool> {
        self.try_edits([false, true], |spec, rough, keeps_order| {
            let ratio = |field: FieldId, units: i64| spec.fields[field].ratio(units);
            let mut all: Vec<_> = fields
                .iter()
                .flat_map(|field| rough.values(*field).map(move |units| ratio(*field, units)))
                .collect();
            all.sort();
            all.dedup();
            let negative = all.partition_point(|value| value.sign() < 0) as i64;
            let up_to_zero = all.partition_point(|value| value.sign() <= 0) as i64;

            for &field in fields {
                let one = 10_i64.pow(spec.fields[field].decimals());
                for value in rough.numbers[field].iter_mut().filter(|value| **value != ABSENT) {
                    let place = all.partition_point(|other| *other < ratio(field, *value)) as i64;
                    let rank = if *value > 0 { place - up_to_zero + 1 } else { place - negative };
                    *value = one.saturating_mul(if keeps_order { rank } else { 1 });
                }
            }
        })
    }

    /// One value, together with those that equal it, and then alone.
    fn lower(&mut self, fields: &[FieldId], id: FieldId, row: usize) -> Result<bool> {
        let field = &self.maker.spec.fields[id];
        let Some(&old) = self.best.numbers[id].get(row).filter(|value| **value != ABSENT) else {
            return Ok(false);
        };
        let one = 10_i64.pow(field.decimals());

        // A zero makes a worse example than a 1, so it is never put in.
        let mut lower = vec![one, old.signum() * one, 2 * one, old.abs(), old / one * one];
        let mut step = old / 2;
        while step.abs() >= one {
            lower.push((old - step) / one * one);
            step /= 2;
        }
        lower.retain(|value| *value != 0 && *value != old && value.abs() <= old.abs());

        let ties = fields
            .iter()
            .flat_map(|field| self.best.values(*field))
            .filter(|value| *value == old)
            .count();
        let ways: &[bool] = if ties > 1 { &[true, false] } else { &[false] };
        let edits =
            ways.iter().flat_map(|with_ties| lower.iter().map(|value| (*with_ties, *value)));
        self.try_edits(edits, |_, rough, (with_ties, new)| {
            rough.numbers[id][row] = new;
            for &other in fields.iter().filter(|_| with_ties) {
                for value in rough.numbers[other].iter_mut().filter(|value| **value == old) {
                    *value = new;
                }
            }
        })
    }

    /// Each letter becomes the first of its kind that is not in use, or else the very first.
    fn simplify_letters(&mut self) -> Result<bool> {
        let mut used: Vec<char> =
            self.best.words.iter().flatten().flat_map(|word| word.chars()).collect();
        used.sort_unstable();
        used.dedup();

        let mut has_helped = false;
        for old in used.into_iter().filter(char::is_ascii_alphabetic) {
            let first = if old.is_ascii_lowercase() { 'a' } else { 'A' };
            let is_free = |letter: &char| {
                !self.best.words.iter().flatten().any(|word| word.contains(*letter))
            };
            let letters = [Some(first), (first..old).find(is_free)];
            has_helped |= self.try_edits(letters.into_iter().flatten(), |_, rough, new| {
                for word in rough.words.iter_mut().flatten() {
                    *word = word.replace(old, &new.to_string());
                }
            })?;
        }
        Ok(has_helped)
    }
}
