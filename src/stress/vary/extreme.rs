//! Inputs in which one field has a given size, to ask a validator whether it allows that.

use super::Varier;
use super::draft::{Draft, Reach};
use crate::stress::shape::fact::Fact;
use crate::stress::shape::format::{self, FieldId, Sample};
use crate::stress::shape::input::Token;
use crate::stress::shape::seen::size_of;

/// No such input is longer.
const MAX_BYTES: usize = 24 << 20;

/// What is done to the rest of the input. A validator may accept the size in only one of these.
#[derive(Clone, Copy)]
pub enum Way {
    FirstValue,
    LastValue,
    AllValues,
    /// The other counts get the same value, as when a graph needs an edge for each vertex.
    EqualCounts,
    /// The other counts are 1, as when the area of a grid is limited.
    SmallCounts,
    /// The other counts are as in the largest test, and the columns get new values.
    LargeCounts,
}

impl Way {
    pub const FOR_VALUES: [Self; 3] = [Self::FirstValue, Self::LastValue, Self::AllValues];
    pub const FOR_COUNTS: [Self; 4] =
        [Self::FirstValue, Self::EqualCounts, Self::SmallCounts, Self::LargeCounts];
}

impl Varier<'_> {
    /// The tests, cut down to one small case each.
    pub fn small_tests(&self) -> Vec<Sample> {
        let mut tests = self.tests.clone();
        for test in &mut tests {
            test.cases.truncate(1);
        }
        tests
    }

    /// `base`, with a number or the length of a word set to `size`. None if that cannot be made.
    pub fn with_size(&mut self, base: &Sample, id: FieldId, size: i64, way: Way) -> Option<String> {
        let Self { shape, constants, lessons, rng, .. } = self;
        let case = base.cases.first()?.clone();
        let mut draft = Draft {
            shape,
            constants,
            lessons,
            rng,
            reach: Reach::Tests,
            most_bytes: MAX_BYTES,
            case,
        };
        draft.set_size(id, size, way)?;
        draft.fit()?;
        if matches!(way, Way::LargeCounts) {
            for other in draft.fields(|field| !field.is_count() && !field.is_single) {
                draft.fill(other);
            }
            draft.fit()?;
        }

        let mut facts = Vec::new();
        for known in shape.facts.iter().filter(|known| !known.is_habit) {
            let is_in_the_way = match known.fact {
                Fact::Constant(field, _) => field == id,
                _ => !known.is_rule() && matches!(way, Way::AllValues),
            };
            if !is_in_the_way {
                facts.push(&known.fact);
            }
        }
        draft.repair(&facts)?;

        // A repair may have changed it.
        if !draft.case[id].iter().any(|value| size_of(value) == size) {
            return None;
        }
        shape.write(&Sample { cases: vec![draft.case], ..base.clone() }, MAX_BYTES)
    }
}

impl Draft<'_> {
    fn set_size(&mut self, id: FieldId, size: i64, way: Way) -> Option<()> {
        let mut value = Token::Number(size);
        if !self.field(id).is_number() {
            let length = usize::try_from(size).ok().filter(|length| *length <= self.most_bytes)?;
            let mut letters = format::letters(self.case[id].first()?);
            letters.retain(|letter| *letter != ' ');
            value = format::word_of(&Vec::from_iter(letters.into_iter().cycle().take(length)));
        }

        for other in self.fields(|field| field.is_single) {
            let count = match way {
                Way::EqualCounts => size,
                Way::SmallCounts => 1,
                Way::LargeCounts => self.shape.seen[other].most,
                _ => break,
            };
            if self.field(other).is_count() || self.shape.is_bound(other) {
                self.case[other] = format::column_of([count]);
            }
        }
        match way {
            Way::AllValues => self.case[id].fill(value),
            Way::LastValue => *self.case[id].last_mut()? = value,
            _ => *self.case[id].first_mut()? = value,
        }
        Some(())
    }
}
