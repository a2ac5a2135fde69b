//! Makes a changed case follow the facts again: a permutation stays one, and a tree stays a tree.

use std::collections::BTreeSet;

use super::draft::Draft;
use crate::stress::shape::fact::{self, Fact};
use crate::stress::shape::format::{self, FieldId};
use crate::stress::shape::input::Token;

/// One repair can undo another, so they are repeated this often.
const ROUNDS: usize = 4;
/// So often a value is drawn again if another has it.
const TRIES: usize = 20;

impl Draft<'_> {
    /// Some facts may still be broken afterwards.
    pub fn repair(&mut self, facts: &[&Fact]) -> Option<()> {
        for _ in 0..ROUNDS {
            let mut has_changed = false;
            for fact in facts {
                if !fact.holds(&self.case) {
                    self.restore(fact)?;
                    self.fit()?;
                    has_changed = true;
                }
            }
            if !has_changed {
                break;
            }
        }
        Some(())
    }

    fn restore(&mut self, fact: &Fact) -> Option<()> {
        match *fact {
            Fact::Constant(field, ref value) => self.case[field].fill(value.clone()),
            Fact::Parity { field, is_odd } => self.set_parity(field, is_odd),
            Fact::AtMost { low, high, gap } => self.put_in_order(low, high, gap)?,
            Fact::PointsBack { field, first } => {
                for (value, most) in self.case[field].iter_mut().zip(first..) {
                    if value.number() > Some(most) {
                        *value = Token::Number(self.rng.between_signed(first, most));
                    }
                }
            }
            Fact::NotOwnPlace { field, first } => {
                let last = first + self.case[field].len() as i64 - 1;
                for (value, place) in self.case[field].iter_mut().zip(first..) {
                    if value.number() == Some(place) {
                        let other = self.rng.between_signed(first, last - 1);
                        *value = Token::Number(if other < place { other } else { other + 1 });
                    }
                }
            }
            Fact::Distinct(field) => self.make_distinct(field)?,
            Fact::Permutation { field, first } => {
                let mut places: Vec<usize> = (0..self.case[field].len()).collect();
                self.rng.shuffle(&mut places);
                places.sort_by_key(|place| self.case[field][*place].number());
                for (place, value) in places.into_iter().zip(first..) {
                    self.case[field][place] = Token::Number(value);
                }
            }
            Fact::Sorted { field, is_falling: false } => self.case[field].sort(),
            Fact::Sorted { field, is_falling: true } => self.case[field].sort_by(|a, b| b.cmp(a)),
            Fact::Sum { field, total } => {
                self.case[total] = format::column_of([fact::sum(&self.case[field])]);
            }
            Fact::Connected { from, to, vertices, first } => {
                self.connect(from, to, vertices, first)?
            }
            Fact::Differ(one, other) => self.separate(one, other, false),
            Fact::DistinctPairs(one, other) => self.separate(one, other, true),
            Fact::SameLength(one, other) => {
                let length = self.case[one].iter().chain(&self.case[other]).next()?.len();
                self.respell(one, |letters| repeat_to(letters, length));
                self.respell(other, |letters| repeat_to(letters, length));
            }
            Fact::Pattern(field, ref ranges) => self.follow_pattern(field, ranges),
            Fact::NoLeadingZero(field) => self.respell(field, |letters| {
                if let [first @ '0', _, ..] = &mut letters[..] {
                    *first = '1';
                }
            }),
            Fact::Once(field, letter) => self.keep_one(field, letter)?,
        }
        Some(())
    }

    /// The least value that a repair gives to this field.
    fn floor(&self, id: FieldId) -> i64 {
        self.shape.seen[id].least.min(1)
    }

    fn set_parity(&mut self, id: FieldId, is_odd: bool) {
        let mut numbers = format::numbers(&self.case[id]);
        for number in &mut numbers {
            if (*number % 2 != 0) != is_odd {
                *number += if *number > 1 { -1 } else { 1 };
            }
        }
        self.case[id] = format::column_of(numbers);
    }

    fn put_in_order(&mut self, low: FieldId, high: FieldId, gap: i64) -> Option<()> {
        let floor = self.floor(low);
        let are_alike = self.field(low).row == self.field(high).row
            && self.field(low).role == self.field(high).role;
        let mut highs = format::numbers(&self.case[high]);
        let mut lows = format::numbers(&self.case[low]);

        for (place, lower) in lows.iter_mut().enumerate() {
            let own_place = place.checked_rem(highs.len())?;
            let higher = &mut highs[own_place];
            if are_alike && *lower > *higher {
                std::mem::swap(lower, higher);
            }
            *higher = (*higher).max(floor.saturating_add(gap));
            let most = *higher - gap;
            if *lower > most {
                // Equal values stay equal.
                let choices = most.checked_sub(floor)?.checked_add(1)?;
                *lower = if are_alike { most } else { floor + lower.checked_sub(floor)? % choices };
            }
        }
        self.case[low] = format::column_of(lows);
        self.case[high] = format::column_of(highs);
        Some(())
    }

    fn make_distinct(&mut self, id: FieldId) -> Option<()> {
        let mut used = BTreeSet::new();
        let mut next_free = self.floor(id);
        for place in 0..self.case[id].len() {
            for _ in 0..TRIES {
                if !used.contains(&self.case[id][place]) {
                    break;
                }
                self.case[id][place] = if self.field(id).is_number() {
                    while used.contains(&Token::Number(next_free)) {
                        next_free += 1;
                    }
                    Token::Number(next_free)
                } else {
                    self.changed_word(id, place)?
                };
            }
            used.insert(self.case[id][place].clone());
        }
        Some(())
    }

    /// The first edges become a tree: a path, a star or any.
    fn connect(&mut self, from: FieldId, to: FieldId, vertices: FieldId, first: i64) -> Option<()> {
        let edges = self.case[from].len().min(self.case[to].len());
        let count = self.case[vertices].first()?.number()?.clamp(1, edges as i64 + 1);
        self.case[vertices] = format::column_of([count]);

        let mut labels: Vec<i64> = (first..first + count).collect();
        if self.rng.one_in(2) {
            self.rng.shuffle(&mut labels);
        }
        let style = self.rng.below(5);
        for child in 1..labels.len() {
            let parent = match style {
                0 => child - 1,
                1 => 0,
                _ => self.rng.below(child),
            };
            self.case[from][child - 1] = Token::Number(labels[parent]);
            self.case[to][child - 1] = Token::Number(labels[child]);
        }
        Some(())
    }

    /// Draws a pair again if its two values are equal or, with `are_unique`, if it has come before.
    fn separate(&mut self, one: FieldId, other: FieldId, are_unique: bool) {
        let mut pairs: Vec<(i64, i64)> = fact::pairs(&self.case, one, other).collect();
        let least = self.floor(one).min(self.floor(other));
        let most = pairs.iter().map(|(a, b)| *a.max(b)).fold(least.saturating_add(1), i64::max);

        let mut met = BTreeSet::new();
        for (a, b) in &mut pairs {
            for _ in 0..TRIES {
                let is_repeated = are_unique && met.contains(&((*a).min(*b), (*a).max(*b)));
                if a != b && !is_repeated {
                    break;
                }
                *a = self.rng.between_signed(least, most);
                *b = self.rng.between_signed(least, most);
            }
            met.insert(((*a).min(*b), (*a).max(*b)));
        }
        self.case[one] = format::column_of(pairs.iter().map(|(a, _)| *a));
        self.case[other] = format::column_of(pairs.iter().map(|(_, b)| *b));
    }

    fn respell(&mut self, id: FieldId, mut change: impl FnMut(&mut Vec<char>)) {
        for word in &mut self.case[id] {
            let mut letters = format::letters(word);
            change(&mut letters);
            *word = format::word_of(&letters);
        }
    }

    fn follow_pattern(&mut self, id: FieldId, ranges: &[(char, char)]) {
        for word in &mut self.case[id] {
            let mut letters = format::letters(word);
            letters.resize(ranges.len(), '\0');
            for (letter, &(low, high)) in letters.iter_mut().zip(ranges) {
                if !(low..=high).contains(letter) {
                    let choices: Vec<char> = (low..=high).collect();
                    *letter = *self.rng.pick(&choices).unwrap_or(&low);
                }
            }
            *word = format::word_of(&letters);
        }
    }

    fn keep_one(&mut self, id: FieldId, letter: char) -> Option<()> {
        let mut others = self.alphabet(id);
        others.retain(|other| {
            let fact = Fact::Once(id, *other);
            self.shape.facts.iter().all(|known| known.fact != fact)
        });
        let other = *self.rng.pick(&others)?;
        self.respell(id, |letters| {
            letters.iter_mut().filter(|own| **own == letter).for_each(|own| *own = other);
        });

        let place = self.rng.below(self.case[id].len());
        let mut letters = format::letters(self.case[id].get(place)?);
        let at = self.rng.below(letters.len());
        *letters.get_mut(at)? = letter;
        self.case[id][place] = format::word_of(&letters);
        Some(())
    }
}

fn repeat_to(letters: &mut Vec<char>, length: usize) {
    *letters = letters.iter().copied().cycle().take(length).collect();
}
