//! One case of a new input, while it is being changed.

use super::constants::Constants;
use super::lessons::Lessons;
use crate::rng::Rng;
use crate::stress::shape::Shape;
use crate::stress::shape::format::{self, Case, Field, FieldId, Role};
use crate::stress::shape::input::Token;
use crate::stress::shape::seen::MODEST;

/// The largest count of a case that is made from nothing. Most bugs show on small inputs.
const SCALES: [i64; 12] = [2, 3, 3, 4, 4, 5, 5, 6, 8, 10, 16, 30];

/// How far the values may lie from those of the tests.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Reach {
    /// Within the tests' ranges.
    Tests,
    /// Also the values from 1 to 10.
    Near,
    /// Up to the next power of ten, where the limit probably is.
    Round,
    /// As far as any input that the validator has accepted.
    Accepted,
}

pub struct Draft<'a> {
    pub shape: &'a Shape,
    pub constants: &'a Constants,
    pub lessons: &'a Lessons,
    pub rng: &'a mut Rng,
    pub reach: Reach,
    pub most_bytes: usize,
    pub case: Case,
}

impl<'a> Draft<'a> {
    pub fn field(&self, id: FieldId) -> &'a Field {
        &self.shape.format.fields[id]
    }

    /// One of the fields that are `wanted`. One that is the same in all tests is seldom picked.
    pub fn pick_field(&mut self, wanted: impl Fn(&Field) -> bool) -> Option<FieldId> {
        let mut fields: Vec<FieldId> = self.fields(wanted);
        let is_constant = |field: &FieldId| self.shape.seen[*field].values.len() == 1;
        if !fields.iter().all(is_constant) && !self.rng.one_in(4) {
            fields.retain(|field| !is_constant(field));
        }
        self.rng.pick(&fields).copied()
    }

    pub fn fields(&self, wanted: impl Fn(&Field) -> bool) -> Vec<FieldId> {
        (0..self.case.len()).filter(|id| wanted(self.field(*id))).collect()
    }

    /// The least and the most that a number, a count or the length of a word may be.
    pub fn range(&self, id: FieldId) -> (i64, i64) {
        let seen = &self.shape.seen[id];
        let unit = self.field(id).unit();
        // Tests that are all large say nothing about the least count.
        if seen.least > MODEST / 4 && (self.field(id).is_count() || self.shape.is_bound(id)) {
            return (1, seen.most);
        }
        let most = match self.reach {
            Reach::Tests => return (seen.least, seen.most),
            Reach::Accepted => return self.lessons.range(id),
            Reach::Near => seen.most.max(10 * unit),
            Reach::Round => seen.likely_limit(self.field(id)),
        };
        let least = if seen.is_signed { seen.least.min(-most) } else { seen.least.min(1) };
        (least, most)
    }

    /// Gives each column as many values as the counts ask for.
    pub fn fit(&mut self) -> Option<()> {
        self.case = self.shape.fitted(&self.case, self.most_bytes)?;
        Some(())
    }

    /// One small change. `other` is another input's case, to take values from.
    pub fn change(&mut self, other: &Case) -> Option<()> {
        let id = self.pick_field(|_| true)?;
        let field = self.field(id);
        match self.rng.below(12) {
            0 => self.case[id].clone_from(&other[id]),
            1 => self.copy_row(id),
            2 | 3 if field.is_plain_number() => self.change_all_numbers(id),
            _ if field.is_count() => return self.resize(id),
            4..=7 if !field.is_single => self.change_column(id),
            _ => self.change_one(id),
        }
        self.fit()
    }

    /// Forgets the values, and makes a small case from nothing.
    pub fn start_afresh(&mut self) -> Option<()> {
        let scale = *self.rng.pick(&SCALES)?;
        for id in self.fields(|_| true) {
            if self.field(id).is_count() || self.shape.is_bound(id) {
                let (least, most) = self.range(id);
                let least = least.max(0);
                let most = most.min(scale).max(least);
                let length = if self.field(id).is_single { 1 } else { scale };
                let counts = (0..length).map(|_| self.rng.between_signed(least, most));
                self.case[id] = format::column_of(counts);
            }
        }
        // The choices decide how long the later columns are.
        for id in self.fields(|field| !field.is_count()) {
            self.fit()?;
            if !self.shape.is_bound(id) {
                self.fill(id);
            }
        }
        self.fit()
    }

    fn resize(&mut self, id: FieldId) -> Option<()> {
        let (least, most) = self.range(id);
        let place = self.rng.below(self.case[id].len());
        let old = self.case[id].get(place)?.number()?;
        let count = match self.rng.below(8) {
            0 => least,
            1 => old - 1,
            2 => old + 1,
            3 => self.rng.between_signed(least, most.min(MODEST)),
            _ => self.rng.between_signed(least, least.saturating_add(6)),
        };
        self.set_count(id, place, count.clamp(least, most))
    }

    /// The columns that grow repeat their values, or get new ones.
    pub fn set_count(&mut self, id: FieldId, place: usize, count: i64) -> Option<()> {
        let bytes = |column: &Vec<Token>| column.iter().map(Token::len).sum::<usize>();
        let before: Vec<usize> = self.case.iter().map(bytes).collect();
        *self.case[id].get_mut(place)? = Token::Number(count);
        self.fit()?;

        for other in self.fields(|field| !field.is_count()) {
            if bytes(&self.case[other]) > before[other] && !self.rng.one_in(4) {
                self.fill(other);
                self.fit()?;
            }
        }
        Some(())
    }

    pub fn new_value(&mut self, id: FieldId, place: usize) -> Option<Token> {
        let field = self.field(id);
        if field.role == Role::Choice {
            self.rng.pick(&self.shape.seen[id].values).cloned()
        } else if field.is_number() {
            Some(Token::Number(self.number(id, self.range(id))))
        } else {
            self.changed_word(id, place)
        }
    }

    fn change_one(&mut self, id: FieldId) {
        let length = self.case[id].len();
        let place = match self.rng.below(4) {
            0 => 0,
            1 => length.saturating_sub(1),
            _ => self.rng.below(length),
        };
        if place < length
            && let Some(value) = self.new_value(id, place)
        {
            self.case[id][place] = value;
        }
    }

    fn change_column(&mut self, id: FieldId) {
        let column = &mut self.case[id];
        let place = self.rng.below(column.len());
        match self.rng.below(8) {
            0 => column.sort(),
            1 => column.reverse(),
            2 => self.rng.shuffle(column),
            3 => {
                let run = self.rng.between(place, column.len());
                if let Some(value) = column.get(place).cloned() {
                    column[place..run].fill(value);
                }
            }
            _ => self.fill(id),
        }
    }

    /// New values for the whole column.
    pub fn fill(&mut self, id: FieldId) {
        let field = self.field(id);
        if field.is_plain_number() {
            self.fill_numbers(id, self.range(id));
        } else if field.role == Role::Choice {
            for place in 0..self.case[id].len() {
                if let Some(value) = self.new_value(id, place) {
                    self.case[id][place] = value;
                }
            }
        } else {
            self.fill_words(id);
        }
    }

    /// Makes two rows equal, such as two points or two edges.
    fn copy_row(&mut self, id: FieldId) {
        let row = self.field(id).row;
        let from = self.rng.below(self.case[id].len());
        let to = self.rng.below(self.case[id].len());
        for other in self.fields(|field| field.row == row) {
            let column = &mut self.case[other];
            if from.max(to) < column.len() {
                column[to] = column[from].clone();
            }
        }
    }
}
