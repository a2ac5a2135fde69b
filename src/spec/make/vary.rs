//! Small changes to a sample. They stay near an input that is known to be valid, and so often keep
//! promises that the spec does not state.

use super::style::Style;
use super::words::Speller;
use super::{Maker, Recipe, Size};
use crate::rng::Rng;
use crate::spec::layout::{FieldId, WHOLE};
use crate::spec::sample::{ABSENT, Sample};

const MOST_CHANGES: usize = 3;

impl Maker<'_> {
    pub fn vary(&self, sample: &Sample, rng: &mut Rng) -> Option<Sample> {
        let mut rough = sample.clone();
        for _ in 0..rng.between(1, MOST_CHANGES) {
            let field = rng.pick(&self.columns)?.field;
            let row = rng.below(rough.numbers[field].len());
            if rough.numbers[field].get(row).is_some_and(|value| *value != ABSENT) {
                self.change(&mut rough, field, row, rng);
            }
        }
        self.repair(&rough, rng)
    }

    /// With one of its lists repeated, until it is as long as the recipe allows.
    pub(super) fn enlarge(
        &self,
        sample: &Sample,
        recipe: &Recipe,
        rng: &mut Rng,
    ) -> Option<Sample> {
        let counts = self.columns.iter().filter(|column| !column.counted.is_empty());
        let field = rng.pick(&Vec::from_iter(counts))?.field;
        let mut rough = sample.clone();
        let count = rough.numbers[field].first_mut()?;
        *count = self.spec.ranges[field].clamp(recipe.largest_count.max(*count));
        self.tile(&rough, rng)
    }

    fn change(&self, rough: &mut Sample, id: FieldId, row: usize, rng: &mut Rng) {
        let (spec, field) = (self.spec, &self.spec.fields[id]);
        match rng.below(8) {
            0 if field.repeat != WHOLE => {
                let copies = 2 * rng.below(2);
                rough.copy_rows(spec, field.repeat, |own| if own == row { copies } else { 1 });
                spec.recount(rough, field.repeat);
            }
            1 if field.repeat != WHOLE => rough.shuffle_rows(spec, field.repeat, rng),
            _ if field.is_word() => {
                let word = self.other_word(rough, id, row, rng);
                rough.set_word(id, row, word);
            }
            _ => rough.numbers[id][row] = self.other_number(rough, id, row, rng),
        }
    }

    fn other_number(&self, rough: &Sample, id: FieldId, row: usize, rng: &mut Rng) -> i64 {
        let (field, old) = (&self.spec.fields[id], rough.numbers[id][row]);
        let one = 10_i64.pow(field.decimals());
        let fresh = |rng: &mut Rng| {
            let recipe = Recipe {
                style: Style::Special,
                largest_value: i64::MAX,
                ..Recipe::random(Size::Small, rng)
            };
            let sample = self.make_once(&recipe, rng, None).ok()?;
            rng.pick(&sample.numbers[id]).copied().filter(|value| *value != ABSENT)
        };
        match rng.below(8) {
            0 => old.saturating_add(one),
            1 => old.saturating_sub(one),
            2 => [0, one, -old, old / 2][rng.below(4)],
            3..=5 => {
                let alike = self.spec.fields.iter().zip(&rough.numbers);
                let alike = alike
                    .filter(|(other, _)| other.is_number() && other.decimals() == field.decimals());
                let columns: Vec<&Vec<i64>> = alike.map(|(_, column)| column).collect();
                let tie = rng.pick(&columns).and_then(|column| rng.pick(column));
                tie.copied().filter(|value| *value != ABSENT).unwrap_or(old)
            }
            _ => fresh(rng).unwrap_or(old),
        }
    }

    fn other_word(&self, rough: &Sample, id: FieldId, row: usize, rng: &mut Rng) -> String {
        let old = &rough.words[id][row];
        match rng.below(8) {
            0 => old.chars().rev().collect(),
            1 | 2 => {
                let words: Vec<&String> =
                    rough.words.iter().filter_map(|column| rng.pick(column)).collect();
                rng.pick(&words).map_or(old, |word| word).clone()
            }
            _ => Speller::new(rng).with_typo(rng, &self.spec.fields[id], old),
        }
    }
}
