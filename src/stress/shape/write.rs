//! From the values of the fields to an input's text. The counts decide how many values are used,
//! so they are right whatever was done to the columns.

use super::Shape;
use super::format::{self, Case, FieldId, Item, Role, Sample};
use super::input::{Input, Token};

/// Takes values from `given`, and starts a column again when it runs out.
struct Writer<'a> {
    shape: &'a Shape,
    given: &'a Case,
    used: Case,
    text: String,
    most_bytes: usize,
}

impl Shape {
    /// The case with exactly the values that its counts ask for. None if that cannot be written.
    pub fn fitted(&self, case: &Case, most_bytes: usize) -> Option<Case> {
        Some(self.write_case(case, most_bytes)?.used)
    }

    /// None if a count is negative, or if the text would be longer than `most_bytes`.
    pub fn write(&self, sample: &Sample, most_bytes: usize) -> Option<String> {
        let frame = self.format.frame;
        let mut text = String::new();
        if frame.has_first_line {
            let mut line = sample.first_line.clone();
            if let Some(token) = frame.case_count {
                *line.get_mut(token)? = Token::Number(sample.cases.len() as i64);
            }
            text += &Input { lines: vec![line] }.to_string();
        }
        for case in &sample.cases {
            text += &self.write_case(case, most_bytes.checked_sub(text.len())?)?.text;
        }
        if frame.has_last_line {
            text += &Input { lines: vec![sample.last_line.clone()] }.to_string();
        }

        if !self.format.ends_with_newline {
            text.pop();
        }
        (text.len() <= most_bytes).then_some(text)
    }

    fn write_case<'a>(&'a self, given: &'a Case, most_bytes: usize) -> Option<Writer<'a>> {
        let used = vec![Vec::new(); given.len()];
        let mut writer = Writer { shape: self, given, used, text: String::new(), most_bytes };
        writer.write_items(&self.format.items)?;
        Some(writer)
    }
}

impl Writer<'_> {
    fn write_items(&mut self, items: &[Item]) -> Option<()> {
        for item in items {
            match item {
                Item::Value(field) => self.write_value(*field)?,
                Item::Repeat(count, repeated) => {
                    if self.shape.format.fields[count.field].role == Role::HiddenCount {
                        let length = self.next_value(count.field)?;
                        self.used[count.field].push(length);
                    }
                    for _ in 0..count.length(&self.used)? {
                        self.write_items(repeated)?;
                    }
                }
                Item::Choice(field, branches) => {
                    self.write_value(*field)?;
                    let chosen = self.used[*field].last()?;
                    let (_, branch) = branches.iter().find(|(value, _)| value == chosen)?;
                    self.write_items(branch)?;
                }
                Item::LineEnd => self.text.push('\n'),
            }
            if self.text.len() > self.most_bytes {
                return None;
            }
        }
        Some(())
    }

    fn next_value(&self, field: FieldId) -> Option<Token> {
        let mut column = &self.given[field];
        if column.is_empty() {
            column = &self.shape.seen[field].values;
        }
        let place = self.used[field].len().checked_rem(column.len())?;
        Some(column[place].clone())
    }

    fn write_value(&mut self, id: FieldId) -> Option<()> {
        let field = &self.shape.format.fields[id];
        let mut value = self.next_value(id)?;
        if let Some(count) = field.length {
            let length = count.length(&self.used)?;
            if length > self.most_bytes {
                return None;
            }
            let letters: Vec<char> =
                format::letters(&value).into_iter().cycle().take(length).collect();
            value = format::word_of(&letters);
        }

        let written = field.write(&value);
        if written.is_empty() && field.kind != format::FieldKind::Text {
            return None;
        }
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push(' ');
        }
        self.text += &written;
        self.used[id].push(value);
        Some(())
    }
}
