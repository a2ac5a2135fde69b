//! New numbers: those at which programs tend to go wrong.

use super::draft::Draft;
use crate::stress::shape::format::{self, FieldId};
use crate::stress::shape::input::Token;

/// So often a number is drawn again if it lies outside its range.
const TRIES: usize = 6;
/// A sum may be drawn for each value of a column, so it must be quick.
const MAX_SUMMED: usize = 30;

impl Draft<'_> {
    /// A number from `least` to `most`.
    pub fn number(&mut self, id: FieldId, (least, most): (i64, i64)) -> i64 {
        for _ in 0..TRIES {
            let Some(mut number) = self.special_number(id, least, most) else { continue };
            if least < 0 && self.rng.one_in(3) {
                number = number.saturating_neg();
            }
            if (least..=most).contains(&number) {
                return number;
            }
        }
        self.rng.between_signed(least, most)
    }

    fn special_number(&mut self, id: FieldId, least: i64, most: i64) -> Option<i64> {
        let unit = self.field(id).unit();
        let step = if self.rng.one_in(2) { unit } else { 1 };
        let nudge = *self.rng.pick(&[0, 0, -step, step])?;
        let largest = most.max(least.saturating_neg());

        let number = match self.rng.below(16) {
            0 | 1 => least.max(0).saturating_add(unit * self.rng.between_signed(0, 3)),
            2 => least.saturating_add(nudge),
            3 => most.saturating_add(nudge),
            4..=6 => self.number_of_case(id)?.saturating_add(nudge),
            7 => self.combination(id)?.saturating_add(nudge),
            8 | 9 => {
                let constant = self.rng.pick(&self.constants.numbers)? * unit as f64;
                (constant as i64).saturating_add(nudge)
            }
            10 => self.round_number(largest)?.saturating_add(nudge),
            11 => self.with_few_digits(largest)?,
            12 | 13 => self.of_any_size(largest),
            _ => self.rng.between_signed(least, most),
        };
        Some(number)
    }

    /// One that the case has already, in this column or in a like one.
    fn number_of_case(&mut self, id: FieldId) -> Option<i64> {
        let own = self.field(id);
        let mut from = id;
        if own.is_single || self.rng.one_in(2) {
            from = *self.rng.pick(&self.fields(|field| field.kind == own.kind))?;
        }
        self.rng.pick(&self.case[from])?.number()
    }

    fn combination(&mut self, id: FieldId) -> Option<i64> {
        let one = self.number_of_case(id)?;
        let other = self.number_of_case(id)?;
        match self.rng.below(6) {
            0 => one.checked_add(other),
            1 => one.checked_sub(other)?.checked_abs(),
            2 => one.checked_mul(other),
            3 => one.checked_mul(self.rng.between_signed(2, 5)),
            4 => Some(one / 2),
            _ => {
                let columns = self.fields(|field| field.is_plain_number() && !field.is_single);
                let column = &self.case[*self.rng.pick(&columns)?];
                let start = column.iter().take(MAX_SUMMED);
                start.filter_map(Token::number).try_fold(0, i64::checked_add)
            }
        }
    }

    /// A power, a square, or a digit with zeros after it.
    fn round_number(&mut self, most: i64) -> Option<i64> {
        let near = self.of_any_size(most).max(1);
        let power_of_ten = 10_i64.pow(near.ilog10());
        self.rng
            .pick(&[
                power_of_ten,
                1 << near.ilog2(),
                near.isqrt().pow(2),
                near - near % power_of_ten,
            ])
            .copied()
    }

    /// Such as 7777, 1001 or 9090.
    fn with_few_digits(&mut self, most: i64) -> Option<i64> {
        let length = self.of_any_size(most).max(1).ilog10();
        let first = self.rng.between_signed(1, 9);
        let any = self.rng.between_signed(0, 9);
        let digits = [first, *self.rng.pick(&[0, 0, 9, first, any])?];

        let mut number = first;
        for _ in 0..length {
            number = number.checked_mul(10)?.checked_add(*self.rng.pick(&digits)?)?;
        }
        Some(number)
    }

    /// From 0 to `most`, where short numbers are as likely as long ones.
    pub fn of_any_size(&mut self, most: i64) -> i64 {
        let bits = self.rng.between(0, most.max(1).ilog2() as usize);
        let least = 1_i64 << bits;
        self.rng.between_signed(least, least.saturating_mul(2)).min(most)
    }

    /// Fills a column in one style: all equal, a few values, rising, extreme, and so on.
    pub fn fill_numbers(&mut self, id: FieldId, range: (i64, i64)) {
        let (least, most) = range;
        let unit = self.field(id).unit();
        let palette = [(); 3].map(|()| self.number(id, range));
        let width = unit * *self.rng.pick(&[1, 2, 3, 5, 9, 20]).unwrap_or(&1);
        let low = least.max(-width).min(most);
        let style = self.rng.below(12);

        let mut numbers = Vec::new();
        for place in 0..self.case[id].len() as i64 {
            let number = match style {
                0 => palette[0],
                1 => palette[self.rng.below(2)],
                2 => palette[self.rng.below(3)],
                3 => palette[0].saturating_add(place * unit),
                4 => [least, most][self.rng.below(2)],
                5 => most.saturating_sub(self.rng.between_signed(0, 2)),
                6 => self.number(id, range),
                7 | 8 => self.rng.between_signed(least, most),
                _ => self.rng.between_signed(low, low.max(0).saturating_add(width)),
            };
            numbers.push(number.clamp(least, most));
        }

        match self.rng.below(10) {
            0 => numbers.sort_unstable(),
            1 => numbers.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        self.case[id] = format::column_of(numbers);
    }

    /// Changes all the numbers of one kind together, so that different fields get equal values.
    pub fn change_all_numbers(&mut self, id: FieldId) {
        let own = self.field(id);
        let mut fields = self.fields(|field| field.is_plain_number() && field.kind == own.kind);
        fields.retain(|field| *field == id || !self.shape.is_bound(*field));

        let mut values: Vec<Token> = Vec::new();
        for field in &fields {
            values.extend(self.case[*field].iter().cloned());
        }
        let range = self.range(id);
        let palette = [(); 3].map(|()| self.number(id, range));
        let colours = self.rng.between(1, 3);
        match self.rng.below(5) {
            0 => self.rng.shuffle(&mut values),
            1 if range.0 < 0 => {
                values.fill_with(|| Token::Number(self.rng.between_signed(range.0, -1)));
            }
            _ => values.fill_with(|| Token::Number(palette[self.rng.below(colours)])),
        }

        let mut values = values.iter().filter_map(Token::number);
        for field in fields {
            let (least, most) = self.range(field);
            let own = values.by_ref().take(self.case[field].len());
            self.case[field] = format::column_of(own.map(|value| value.clamp(least, most)));
        }
    }
}
