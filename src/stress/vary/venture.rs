//! Changes that go well beyond the tests. They find much, but the problem may not allow them.

use super::draft::Draft;
use super::words::tidy_word;
use crate::stress::shape::format::{self, Field, FieldId, FieldKind, Role};
use crate::stress::shape::input::Token;

const BILLION: i64 = 1_000_000_000;
const LARGEST: i64 = BILLION * BILLION;
/// Of a decimal number. With more digits, right programs differ in how they round.
const LARGEST_DECIMAL: i64 = 1000;
/// A huge number has up to so many digits. Limits of 9 and 18 digits are the usual ones.
const HUGE_DIGITS: [u32; 12] = [3, 4, 5, 6, 8, 9, 9, 9, 12, 15, 18, 18];
const LONGEST: i64 = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum Venture {
    Zero,
    Negative,
    Huge,
    /// A long list or word.
    Long,
    Empty,
    Character,
    /// Gives up one thing that holds in all tests.
    BrokenFact,
}

impl Venture {
    /// The likelier a problem is to allow one, the more often it is here.
    pub const ALL: [Self; 12] = [
        Self::Huge,
        Self::Huge,
        Self::Huge,
        Self::Long,
        Self::Long,
        Self::Zero,
        Self::Zero,
        Self::Negative,
        Self::Character,
        Self::BrokenFact,
        Self::BrokenFact,
        Self::Empty,
    ];
}

impl Draft<'_> {
    /// None if the format has no place for it.
    pub fn venture(&mut self, venture: Venture, has_validator: bool) -> Option<()> {
        match venture {
            Venture::Zero => self.set_numbers(|_, _| (0, 0)),
            Venture::Negative => self.set_numbers(|draft, id| (-draft.range(id).1.max(1), -1)),
            Venture::Huge => {
                let digits = *self.rng.pick(&HUGE_DIGITS)?;
                self.set_numbers(|draft, id| draft.huge_range(id, digits, has_validator))
            }
            Venture::Long => self.lengthen(),
            Venture::Empty => {
                let id = self.pick_field(Field::is_count)?;
                let place = self.rng.below(self.case[id].len());
                self.set_count(id, place, 0)
            }
            Venture::Character => self.add_character(),
            Venture::BrokenFact => Some(()),
        }
    }

    /// Draws one number, one column or all numbers from the range that `range_of` gives.
    fn set_numbers(&mut self, range_of: impl Fn(&Self, FieldId) -> (i64, i64)) -> Option<()> {
        let id = self.pick_field(Field::is_plain_number)?;
        let range = range_of(self, id);
        match self.rng.below(4) {
            0 => self.fill_numbers(id, range),
            1 => {
                for other in self.fields(Field::is_plain_number) {
                    if other == id || !self.shape.is_bound(other) {
                        self.fill_numbers(other, range_of(self, other));
                    }
                }
            }
            _ => {
                let place = self.rng.below(self.case[id].len());
                let number = self.number(id, range);
                *self.case[id].get_mut(place)? = Token::Number(number);
            }
        }
        Some(())
    }

    fn huge_range(&self, id: FieldId, digits: u32, has_validator: bool) -> (i64, i64) {
        let field = self.field(id);
        let seen = &self.shape.seen[id];
        let largest_in_tests = self.shape.seen.iter().map(|other| other.most).max().unwrap_or(0);
        let limit = if has_validator || seen.most > i32::MAX.into() {
            LARGEST
        } else if field.kind != FieldKind::Integer {
            LARGEST_DECIMAL * field.unit()
        } else if largest_in_tests > i32::MAX.into() {
            // The problem needs 64 bits in one place, so it may need them here too.
            largest_in_tests
        } else if seen.most > 1_000_000 {
            i32::MAX.into()
        } else {
            BILLION
        };
        let most = 10_i64.saturating_pow(digits).saturating_mul(field.unit()).min(limit);
        (if seen.is_signed { -most } else { most / 10 }, most)
    }

    fn lengthen(&mut self) -> Option<()> {
        let is_free_word = |field: &Field| {
            !field.is_number() && field.length.is_none() && field.role == Role::Value
        };
        let id = self.pick_field(|field| field.is_count() || is_free_word(field))?;
        let place = self.rng.below(self.case[id].len());
        let most = *self.rng.pick(&[20, 40, 100, 100, 300, LONGEST])?;
        let length = self.number(id, (most / 4, most));
        if self.field(id).is_count() {
            return self.set_count(id, place, length);
        }

        let palette = self.palette(id);
        let letters: Vec<char> =
            (0..length).filter_map(|_| self.rng.pick(&palette).copied()).collect();
        *self.case[id].get_mut(place)? = tidy_word(&letters)?;
        Some(())
    }

    /// One that no test has: from the source, in the other case, or the next in the alphabet.
    fn add_character(&mut self) -> Option<()> {
        let id = self.pick_field(|field| !field.is_number() && field.role == Role::Value)?;
        let place = self.rng.below(self.case[id].len());
        let mut letters = format::letters(self.case[id].get(place)?);
        let at = self.rng.below(letters.len());
        let old = *letters.get(at)?;

        match self.rng.below(6) {
            0 => letters.clone_from(self.rng.pick(&self.constants.strings)?),
            1 | 2 => {
                let string = self.rng.pick(&self.constants.strings)?;
                letters[at] = *self.rng.pick(string)?;
            }
            3 if old.is_ascii_lowercase() => letters[at] = old.to_ascii_uppercase(),
            3 => letters[at] = old.to_ascii_lowercase(),
            4 => letters[at] = char::from_u32(u32::from(old) + 1).filter(char::is_ascii_graphic)?,
            _ => letters[at] = char::from(self.rng.between(33, 126) as u8),
        }
        self.case[id][place] = tidy_word(&letters)?;
        Some(())
    }
}
