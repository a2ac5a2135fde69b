//! What the tests show of one field.

use std::collections::BTreeSet;

use super::format::{Case, Field, FieldId};
use super::input::Token;

/// Numbers and counts up to this are seldom forbidden.
pub const MODEST: i64 = 100;
const MAX_VALUES: usize = 64;
/// With so many different letters or digits, the others of their class are expected too.
const OPEN_CLASS: usize = 4;

#[derive(Default)]
pub struct Seen {
    /// Of the numbers, or of the lengths of the words.
    pub least: i64,
    pub most: i64,
    /// The first few different values.
    pub values: Vec<Token>,
    pub occurrences: usize,
    pub alphabet: BTreeSet<char>,
    /// It has negative numbers, or a field beside it has.
    pub is_signed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Lower,
    Upper,
    Digit,
    Other,
}

impl Class {
    pub fn of(letter: char) -> Self {
        match letter {
            'a'..='z' => Self::Lower,
            'A'..='Z' => Self::Upper,
            '0'..='9' => Self::Digit,
            _ => Self::Other,
        }
    }
}

/// For each field.
pub fn learn(fields: &[Field], cases: &[&Case]) -> Vec<Seen> {
    (0..fields.len()).map(|field| Seen::of(field, cases)).collect()
}

/// Numbers that stand side by side and are of one size probably have one range. In the tests
/// `1 2 3` and `6 2 1`, the second number may be 6 too.
pub fn share_ranges(fields: &[Field], all: &mut [Seen]) {
    let ranges: Vec<(i64, i64)> = all.iter().map(|seen| (seen.least, seen.most)).collect();
    for (id, field) in fields.iter().enumerate().filter(|(_, field)| field.is_plain_number()) {
        let seen = &mut all[id];
        let (own_least, own_most) = ranges[id];
        for (other, &(least, most)) in fields.iter().zip(&ranges) {
            if !other.is_plain_number() || other.row != field.row || other.kind != field.kind {
                continue;
            }
            seen.is_signed |= least < 0;
            let do_overlap = least <= own_most && own_least <= most;
            if do_overlap && most / 10 <= own_most {
                seen.most = seen.most.max(most);
                // A 0 may be allowed in one place and not in the next.
                seen.least = seen.least.min(if least == 0 { 1 } else { least });
            }
        }
    }
}

impl Seen {
    fn of(field: FieldId, cases: &[&Case]) -> Self {
        let mut seen = Self::default();
        for value in cases.iter().flat_map(|case| &case[field]) {
            let size = size_of(value);
            if seen.occurrences == 0 {
                seen.least = size;
                seen.most = size;
            }
            seen.least = seen.least.min(size);
            seen.most = seen.most.max(size);
            seen.occurrences += 1;

            if seen.values.len() < MAX_VALUES && !seen.values.contains(value) {
                seen.values.push(value.clone());
            }
            if let Token::Word(word) = value {
                seen.alphabet.extend(word.chars());
            }
        }
        seen
    }

    /// Up to this, a number or a length is probably allowed.
    pub fn likely_limit(&self, field: &Field) -> i64 {
        // A word often has to fit a small buffer.
        if !field.is_number() {
            return (self.most + self.most / 4).max(10);
        }
        // Limits are usually round.
        let largest = self.most.max(self.least.saturating_neg());
        let mut limit = MODEST * field.unit();
        while limit < largest {
            limit = limit.saturating_mul(10);
        }
        limit
    }

    /// Whether words seem to have one length only.
    pub fn has_fixed_length(&self) -> bool {
        self.least == self.most && (self.occurrences > 2 || self.most == 1)
    }

    /// Whether a few words come again and again, as `add` and `remove` do.
    pub fn has_keywords(&self) -> bool {
        self.most > 1 && self.values.len() <= 8 && self.occurrences >= 3 * self.values.len()
    }

    /// Whether a character is probably allowed, though no test may have it.
    pub fn expects(&self, letter: char) -> bool {
        let class = Class::of(letter);
        let own = self.alphabet.iter().filter(|seen| Class::of(**seen) == class).count();
        let needed = if class == Class::Other { 2 * OPEN_CLASS } else { OPEN_CLASS };
        self.alphabet.contains(&letter) || (own >= needed && letter.is_ascii_graphic())
    }
}

/// A number itself, or the length of a word.
pub fn size_of(value: &Token) -> i64 {
    value.number().unwrap_or_else(|| value.len() as i64)
}
