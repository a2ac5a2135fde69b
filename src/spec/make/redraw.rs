//! The builder's steps that draw until the rules are kept: words, values that repeat earlier ones,
//! and rows that must differ.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Stuck;
use super::builder::{Builder, TRIES, on_step};
use super::column::Column;
use super::manner::Manner;
use super::style::{Position, Style};
use super::words::Speller;
use crate::spec::layout::FieldId;
use crate::spec::sample::{ABSENT, Place};

/// How many mistakes a known word gets.
const TYPOS: [usize; 6] = [0, 1, 1, 1, 2, 2];
const DRAWS_PER_ROW: usize = 2;
const TRIES_TO_REPEAT: usize = 12;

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
        if self.try_earlier_word(column, manner, &place)
            || self.try_known_word(column, manner, &place, length as usize)
        {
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

    /// A value of the manner's source that stands before this place, in the same test case.
    pub fn earlier_row(
        &mut self,
        column: &Column<'_>,
        manner: &Manner,
        place: &Place,
    ) -> Option<(FieldId, usize)> {
        let (spec, source) = (self.spec, manner.source?);
        let (ours, theirs) = (&spec.fields[column.field], &spec.fields[source]);
        let mut case = spec.repeats[theirs.repeat].parent;
        while !spec.is_within(ours.repeat, case) {
            case = spec.repeats[case].parent;
        }
        let case_row = place[spec.repeats[case].depth];
        let mut rows = self.sample.rows_within(spec, theirs.repeat, case, case_row);
        if spec.is_within(ours.repeat, theirs.repeat) {
            rows.end = place[theirs.depth];
        }
        // In a choice of lines, many rows lack it.
        for _ in 0..TRIES.min(4 * rows.len()) {
            let row = rows.start + self.rng.below(rows.len());
            if self.sample.numbers[source][row] != ABSENT {
                return Some((source, row));
            }
        }
        None
    }

    fn try_earlier_word(&mut self, column: &Column<'a>, manner: &Manner, place: &Place) -> bool {
        for _ in 0..TRIES_TO_REPEAT {
            let Some((source, row)) = self.earlier_row(column, manner, place) else { break };
            if self.try_word(column, place, self.sample.words[source][row].clone())
                && self.order_pair(column.field, source, place)
            {
                return true;
            }
        }
        false
    }

    /// Two names in a row may be an edge. In a fixed order, different rows are different edges. False
    /// if they are the same name.
    fn order_pair(&mut self, id: FieldId, source: FieldId, place: &Place) -> bool {
        let (before, field) = (id.saturating_sub(1), &self.spec.fields[id]);
        let other = &self.spec.fields[before];
        let is_alike = other.is_word() && other.pattern() == field.pattern();
        if before <= source || other.repeat != field.repeat || field.only_in.is_some() || !is_alike
        {
            return true;
        }
        let row = place[field.depth];
        let mut pair = [before, id].map(|own| self.sample.words[own][row].clone());
        pair.sort();
        let are_different = pair[0] != pair[1];
        for (own, word) in [before, id].into_iter().zip(pair) {
            self.sample.set_word(own, row, word);
        }
        are_different
    }

    /// Whether the word, with its own length, keeps the rules in this place.
    fn try_word(&mut self, column: &Column<'a>, place: &Place, word: String) -> bool {
        if !self.allowed_again(column, place).contains(word.chars().count() as i64) {
            return false;
        }
        self.sample.set_word(column.field, place[self.spec.fields[column.field].depth], word);
        self.is_word_allowed(column, place)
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
        self.try_word(column, place, word)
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
        let mut seen = HashSet::with_capacity(rows.len());
        // A long list that leaves too little room is given up early.
        let mut draws = 0..TRIES * TRIES + DRAWS_PER_ROW * rows.len();
        let depends_on_row = field.is_word() || !column.row_bounds.is_empty();
        let mut last_allowed = None;
        for row in rows.clone() {
            let place = self.sample.place(self.spec, field.repeat, row);
            let mut attempts = 0..TRIES;
            while self.sample.numbers[id][row] != ABSENT {
                // Two rows with one hash only cost another draw.
                let mut key = DefaultHasher::new();
                for &own in fields {
                    (self.sample.numbers[own][row], self.sample.words[own].get(row)).hash(&mut key);
                }
                let is_allowed = if field.is_word() {
                    self.is_word_allowed(column, &place)
                } else {
                    self.keeps_conditions(column, &place)
                };
                if is_allowed && seen.insert(key.finish()) {
                    break;
                }
                let attempt = draws.next().and(attempts.next()).ok_or(Stuck::NoValue(id))?;
                let may_repeat = field.is_word() && fields.len() > 1 && attempt < TRIES / 2;
                if may_repeat && self.try_earlier_word(column, manner, &place) {
                    continue;
                }
                let at = Position { index: 0, length: rows.len(), odd_one: 0, column: 0 };
                let allowed = match last_allowed {
                    Some(allowed) if !depends_on_row => allowed,
                    _ => *last_allowed.insert(self.allowed_again(column, &place)),
                };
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
