//! Asks a validator which words it allows.

use anyhow::Result;

use super::asking::Answer;
use super::probe::Prober;
use super::words::{self, Ladder};
use super::{Draft, Standing, Values};
use crate::spec::layout::FieldId;
use crate::spec::number::Decimal;
use crate::spec::{Sample, Side};

/// So many inputs with a wider pattern must be accepted.
const ACCEPTANCES: usize = 3;
/// So many of the validator's strings are tried as keywords.
const MOST_KEYWORD_HINTS: usize = 20;
/// No integer of 64 bits has so many.
const LONG_NUMBER_DIGITS: i64 = 20;

impl Draft {
    fn samples(&self) -> Vec<Sample> {
        let Some(spec) = self.spec() else { return Vec::new() };
        self.starts.iter().filter_map(|text| spec.read(text).ok()).collect()
    }

    /// A reference has the pattern and the lengths of what it refers to.
    pub(super) fn copy_from_sources(&mut self) {
        for field in 0..self.columns.len() {
            let Some(source) = self.columns[field].refers_to else { continue };
            let source = self.columns[source].clone();
            let column = &mut self.columns[field];
            (column.values, column.bounds) = (source.values, source.bounds);
            (column.standings, column.tested) = (source.standings, source.tested);
        }
    }

    fn with_pattern(&self, field: FieldId, pattern: String) -> Self {
        let mut changed = self.clone();
        if let Values::Words(ladder) = &mut changed.columns[field].values {
            ladder.patterns[ladder.chosen] = pattern;
        }
        changed
    }
}

impl Prober<'_, '_> {
    /// Words that only name those of an earlier list, as the ends of an edge may, cannot be probed
    /// on their own.
    pub fn free_references(&mut self) {
        let samples = self.draft.samples();
        for field in 0..self.draft.columns.len() {
            let is_listed_in = |source: &FieldId| {
                let rule = format!("distinct({})", self.draft.columns[*source].name);
                let has_all = |Sample { words, .. }: &Sample| {
                    words[field].iter().all(|word| word.is_empty() || words[*source].contains(word))
                };
                self.draft.promises.iter().any(|(promise, _)| promise.rule == rule)
                    && samples.iter().all(has_all)
            };
            let has_words = samples.iter().any(|sample| !sample.words[field].is_empty());
            if has_words && let Some(source) = (0..field).find(is_listed_in) {
                let column = &mut self.draft.columns[field];
                column.values = Values::Words(Ladder::of_any_word(false));
                (column.refers_to, column.bounds) = (Some(source), [None; 2]);
                self.asker.favour_repeats();
            }
        }
    }

    pub fn widen_pattern(&mut self, field: FieldId, hints: &[String]) -> Result<()> {
        let Values::Words(ladder) = self.draft.columns[field].values.clone() else { return Ok(()) };
        if self.draft.columns[field].refers_to.is_some() {
            return Ok(());
        }
        let samples = self.draft.samples();
        let mut tested = Vec::from_iter(samples.iter().flat_map(|sample| &sample.words[field]));
        tested.retain(|word| !word.is_empty());

        // The rows of a map are no keywords, however few there are.
        let is_in_list = samples.iter().any(|sample| sample.words[field].len() > 1);
        if ladder.patterns.len() > 1 && is_in_list && self.draft.is_length_tied(field) {
            self.draft.columns[field].choose_pattern(1);
        }

        let mut has_hinted_pattern = false;
        for pattern in words::patterns_from_hints(hints, &tested) {
            let looser = self.draft.with_pattern(field, pattern);
            if looser.accepts_starts() && self.ask(&looser, 1)? == Answer::Accepted {
                (*self.draft, has_hinted_pattern) = (looser, true);
            }
        }
        for wider in 1..ladder.patterns.len() {
            let mut looser = self.draft.clone();
            looser.columns[field].choose_pattern(wider);
            // One other word shows that the tests' words are no list of keywords.
            let is_list = ladder.has_keywords && wider == 1 && !has_hinted_pattern;
            let is_doubted = is_list && !words::may_be_keywords(&tested);
            match self.ask(&looser, if is_doubted { 1 } else { ACCEPTANCES })? {
                Answer::Accepted => (*self.draft, has_hinted_pattern) = (looser, false),
                Answer::Impossible if !has_hinted_pattern => *self.draft = looser,
                _ => {}
            }
        }
        if has_hinted_pattern { Ok(()) } else { self.add_keywords(field, hints) }
    }

    /// The samples need not have all the keywords that the validator names.
    fn add_keywords(&mut self, field: FieldId, hints: &[String]) -> Result<()> {
        for word in hints.iter().filter(|hint| words::is_keyword(hint)).take(MOST_KEYWORD_HINTS) {
            let Values::Words(Ladder { has_keywords: true, chosen: 0, patterns }) =
                &self.draft.columns[field].values
            else {
                break;
            };
            let list = format!("{}|{}", patterns[0], words::escaped(word));
            let looser = self.draft.with_pattern(field, list);
            if self.asker.allows_word(self.draft, field, word)? {
                *self.draft = looser;
            }
        }
        Ok(())
    }

    /// A number that may have hundreds of digits is a word to a spec.
    pub fn try_long_number(&mut self, field: FieldId) -> Result<()> {
        let column = &self.draft.columns[field];
        let (Values::Integers, Standing::Open, false, Some(low @ 0..=1)) = (
            &column.values,
            column.standings[1],
            column.is_size,
            column.bounds[0].map(|low| low.units),
        ) else {
            return Ok(());
        };

        let as_number = self.draft.clone();
        let column = &mut self.draft.columns[field];
        let pattern = if low == 0 { "0|[1-9][0-9]*" } else { "[1-9][0-9]*" };
        column.values = Values::Words(Ladder::of_pattern(pattern));
        (column.measure, column.is_size) = (format!("len({})", column.name), true);
        column.bounds =
            [1, LONG_NUMBER_DIGITS - 1].map(|units| Some(Decimal { units, decimals: 0 }));
        let name = column.name.clone();
        self.draft.promises.retain(|(promise, _)| !promise.mentions(&name));

        let beyond = self.find_bound(field, Side::High);
        let digits = self.draft.columns[field].bounds[1].map_or(0, |high| high.units);
        if !matches!(beyond, Ok(Answer::Rejected)) || digits <= LONG_NUMBER_DIGITS {
            *self.draft = as_number;
        }
        beyond.map(drop)
    }
}
