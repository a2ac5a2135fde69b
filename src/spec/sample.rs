//! The values of one input.

use std::fmt::Write;
use std::ops::Range;

use super::Spec;
use super::layout::{Block, FieldId, MAX_DEPTH, Options, Part, RepeatId, Until, WHOLE};
use crate::rng::Rng;

/// In place of a value whose line was not the one chosen.
pub const ABSENT: i64 = i64::MIN;

/// A column for each field, with a value for each row of the field's repeat.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// By field. Of a word, its length.
    pub numbers: Vec<Vec<i64>>,
    /// By field. Empty if the field is no word.
    pub words: Vec<Vec<String>>,
    /// By repeat: for each row of its parent, where its own rows end.
    pub ends: Vec<Vec<usize>>,
}

/// A row, with the rows around it: one for each depth.
pub type Place = [usize; MAX_DEPTH];

impl Sample {
    pub fn empty(spec: &Spec) -> Self {
        let mut ends = vec![Vec::new(); spec.repeats.len()];
        ends[WHOLE].push(1);
        let fields = spec.fields.len();
        Self { numbers: vec![Vec::new(); fields], words: vec![Vec::new(); fields], ends }
    }

    pub fn row_count(&self, repeat: RepeatId) -> usize {
        self.ends[repeat].last().copied().unwrap_or(0)
    }

    /// The rows of `repeat` in one row of its parent.
    pub fn list(&self, repeat: RepeatId, parent_row: usize) -> Range<usize> {
        self.rows_in(repeat, parent_row..parent_row + 1)
    }

    pub fn lists(&self, repeat: RepeatId) -> impl Iterator<Item = Range<usize>> {
        (0..self.ends[repeat].len()).map(move |parent_row| self.list(repeat, parent_row))
    }

    fn rows_in(&self, repeat: RepeatId, parent_rows: Range<usize>) -> Range<usize> {
        let end_before = |row: usize| if row == 0 { 0 } else { self.ends[repeat][row - 1] };
        end_before(parent_rows.start)..end_before(parent_rows.end)
    }

    /// The rows of `repeat` in one row of `outer`, which is the same repeat or one around it.
    pub fn rows_within(
        &self,
        spec: &Spec,
        repeat: RepeatId,
        outer: RepeatId,
        row: usize,
    ) -> Range<usize> {
        if repeat == outer || repeat == WHOLE {
            return row..row + 1;
        }
        self.rows_in(repeat, self.rows_within(spec, spec.repeats[repeat].parent, outer, row))
    }

    #[inline]
    pub fn place(&self, spec: &Spec, mut repeat: RepeatId, mut row: usize) -> Place {
        let mut place = Place::default();
        while repeat != WHOLE {
            place[spec.repeats[repeat].depth] = row;
            row = self.ends[repeat].partition_point(|end| *end <= row);
            repeat = spec.repeats[repeat].parent;
        }
        place
    }

    /// Without the absent ones.
    pub fn values(&self, field: FieldId) -> impl Iterator<Item = i64> {
        self.numbers[field].iter().copied().filter(|value| *value != ABSENT)
    }

    /// Whether something that stands in only some lines of a choice is there.
    pub fn has(&self, spec: &Spec, only_in: Option<&Options>, place: &Place) -> bool {
        only_in.is_none_or(|Options { choice, lines }| {
            lines.contains(&self.numbers[*choice][place[spec.fields[*choice].depth]])
        })
    }

    pub fn set_word(&mut self, field: FieldId, row: usize, word: String) {
        self.numbers[field][row] = word.chars().count() as i64;
        self.words[field][row] = word;
    }

    /// Each row of `repeat` becomes as many copies as `copies` says, with all that is in it. No
    /// count changes, so the result needs a repair.
    pub fn copy_rows(&mut self, spec: &Spec, repeat: RepeatId, copies: impl Fn(usize) -> usize) {
        let mut rows = Vec::new();
        let mut ends = Vec::new();
        for list in self.lists(repeat) {
            rows.extend(list.flat_map(|row| std::iter::repeat_n(row, copies(row))));
            ends.push(rows.len());
        }
        self.ends[repeat] = ends;
        self.take_rows(spec, repeat, &rows);
    }

    /// Within each list.
    pub fn shuffle_rows(&mut self, spec: &Spec, repeat: RepeatId, rng: &mut Rng) {
        let mut rows = Vec::from_iter(0..self.row_count(repeat));
        for list in self.lists(repeat) {
            rng.shuffle(&mut rows[list]);
        }
        self.take_rows(spec, repeat, &rows);
    }

    /// `rows` are the old places of the new rows.
    pub fn take_rows(&mut self, spec: &Spec, repeat: RepeatId, rows: &[usize]) {
        for field in spec.fields_of(repeat) {
            self.numbers[field] = rows.iter().map(|row| self.numbers[field][*row]).collect();
            if spec.fields[field].is_word() {
                self.words[field] =
                    rows.iter().map(|row| self.words[field][*row].clone()).collect();
            }
        }
        for inner in spec.repeats_in(repeat) {
            let mut inner_rows = Vec::new();
            let mut ends = Vec::new();
            for row in rows {
                inner_rows.extend(self.list(inner, *row));
                ends.push(inner_rows.len());
            }
            self.ends[inner] = ends;
            self.take_rows(spec, inner, &inner_rows);
        }
    }
}

impl Spec {
    /// With one space between values, and a newline after every line.
    pub fn write(&self, sample: &Sample) -> String {
        let mut writer =
            Writer { spec: self, sample, place: Place::default(), text: String::new() };
        writer.blocks(&self.blocks);
        writer.text
    }
}

struct Writer<'a> {
    spec: &'a Spec,
    sample: &'a Sample,
    place: Place,
    text: String,
}

impl Writer<'_> {
    fn blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            match block {
                Block::Line(parts) => self.line(parts),
                Block::Choice(choice, lines) => {
                    let chosen = self.sample.numbers[*choice][self.row_of(*choice)];
                    self.line(&lines[chosen as usize]);
                }
                Block::Repeat(repeat, until, body) => {
                    self.each_row(*repeat, |writer| writer.blocks(body));
                    if let Until::Line(_, tokens) = until {
                        self.text += &(tokens.join(" ") + "\n");
                    }
                }
            }
        }
    }

    fn line(&mut self, parts: &[Part]) {
        let start = self.text.len();
        self.parts(parts);
        if self.text.len() > start {
            // The space after the last value.
            self.text.pop();
        }
        self.text.push('\n');
    }

    fn parts(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Value(field) => self.value(*field),
                Part::Text(token) => self.text += &format!("{token} "),
                Part::Repeat(repeat, _, body) => {
                    self.each_row(*repeat, |writer| writer.parts(body))
                }
            }
        }
    }

    fn value(&mut self, id: FieldId) {
        let (field, row) = (&self.spec.fields[id], self.row_of(id));
        if field.is_word() {
            self.text += &self.sample.words[id][row];
        } else if field.decimals() == 0 {
            self.text += itoa::Buffer::new().format(self.sample.numbers[id][row]);
        } else {
            // Writing to a string cannot fail.
            let _ = write!(self.text, "{}", field.written(self.sample.numbers[id][row]));
        }
        self.text.push(' ');
    }

    fn row_of(&self, field: FieldId) -> usize {
        self.place[self.spec.fields[field].depth]
    }

    fn each_row(&mut self, repeat: RepeatId, write: impl Fn(&mut Self)) {
        let depth = self.spec.repeats[repeat].depth;
        for row in self.sample.list(repeat, self.place[depth - 1]) {
            self.place[depth] = row;
            write(self);
        }
    }
}
