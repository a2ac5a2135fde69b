//! The builder's steps that draw until the rules are kept: words, and rows that must differ.

use std::collections::HashSet;

use super::Stuck;
use super::builder::{Builder, Manner, TRIES, on_step};
use super::column::Column;
use super::style::{Position, Style};
use super::words::Speller;
use crate::spec::sample::{ABSENT, Place};

/// How many mistakes a known word gets.
const TYPOS: [usize; 6] = [0, 1, 1, 1, 2, 2];

impl<'a> Builder<'a> {
    pub fn add_word(
        &mut self,
        column: &Column<'a>,
        manner: &Manner,
        row: usize,
    ) -> Result<(), Stuck> {
        let (id, field) = (column.field, &self.spec.fields[column.field]);
        self.sample.words[id].push(String::new());
        let length = self.sample.numbers[id][row];
        if length == ABSENT {
            return Ok(());
        }

        let place = self.sample.place(self.spec, field.repeat, row);
        if self.try_known_word(column, manner, &place, length as usize) {
            return Ok(());
        }
        let old_word =
            self.origin(column, row).map(|(rough, old_row)| rough.words[id][old_row].as_str());
        let word = match old_word {
            Some(word) => manner.speller.fitted(self.rng, field, word, length as usize),
            None => manner.speller.styled(
                self.rng,
                field,
                manner.style,
                length as usize,
                &self.sample.words,
            ),
        };
        self.sample.set_word(id, row, word);
        for _ in 0..TRIES {
            if self.is_word_allowed(column, &place) {
                return Ok(());
            }
            let word = Speller::plain(self.rng, field, length as usize);
            self.sample.set_word(id, row, word);
        }
        Err(Stuck::NoValue(id))
    }

    /// One of the sources' words, or a word that is nearly one. It stands alone, or within a text of
    /// this `length`.
    fn try_known_word(
        &mut self,
        column: &Column<'a>,
        manner: &Manner,
        place: &Place,
        length: usize,
    ) -> bool {
        let Some(mut word) = self.rng.pick(&manner.known_words).cloned() else { return false };
        let field = &self.spec.fields[column.field];
        if self.rng.one_in(4) {
            return false;
        }
        // Among many words, a program may look for several, so most of those stay right.
        let is_kept = field.depth > 0 && !self.rng.one_in(3);
        let typos = if is_kept { 0 } else { TYPOS[self.rng.below(TYPOS.len())] };
        for _ in 0..typos {
            word = manner.speller.with_typo(self.rng, field, &word);
        }
        if !is_kept && !self.rng.one_in(3) {
            word = manner.speller.around(self.rng, field, &word, length);
        }
        if !self.allowed_again(column, place).contains(word.chars().count() as i64) {
            return false;
        }
        self.sample.set_word(column.field, place[field.depth], word);
        self.is_word_allowed(column, place)
    }

    fn is_word_allowed(&self, column: &Column<'a>, place: &Place) -> bool {
        let (id, field) = (column.field, &self.spec.fields[column.field]);
        let word = &self.sample.words[id][place[field.depth]];
        let is_tidy = word.trim_ascii().len() == word.len()
            && (field.takes_rest_of_line() || !word.is_empty());
        is_tidy
            && field.pattern().is_none_or(|pattern| pattern.matches(word))
            && self.keeps_conditions(column, place)
    }

    /// Draws again each row that is the same as an earlier one in all these fields.
    pub fn redraw_repeats(
        &mut self,
        column: &Column<'a>,
        manner: &Manner,
        fields: &[usize],
        rows: std::ops::Range<usize>,
    ) -> Result<(), Stuck> {
        let (id, field) = (column.field, &self.spec.fields[column.field]);
        let mut seen = HashSet::new();
        for row in rows.clone() {
            let place = self.sample.place(self.spec, field.repeat, row);
            let mut attempts = 0..TRIES;
            while self.sample.numbers[id][row] != ABSENT {
                let key = fields.iter().map(|own| {
                    (self.sample.numbers[*own][row], self.sample.words[*own].get(row).cloned())
                });
                let is_allowed = if field.is_word() {
                    self.is_word_allowed(column, &place)
                } else {
                    self.keeps_conditions(column, &place)
                };
                if is_allowed && seen.insert(key.collect::<Vec<_>>()) {
                    break;
                }
                let attempt = attempts.next().ok_or(Stuck::NoValue(id))?;
                let at = Position { index: 0, length: rows.len(), odd_one: 0, column: 0 };
                let allowed = self.allowed_again(column, &place);
                let value = match attempt {
                    ..4 => self.wish(column, manner, Style::Random, allowed, at),
                    _ if field.is_word() => allowed.clamp(self.sample.numbers[id][row] + 1),
                    _ => self.rng.between_signed(allowed.low, allowed.high),
                };
                self.sample.numbers[id][row] = on_step(column, allowed, value);
                if field.is_word() {
                    let word = Speller::plain(self.rng, field, value.max(0) as usize);
                    self.sample.set_word(id, row, word);
                }
            }
        }
        Ok(())
    }
}
