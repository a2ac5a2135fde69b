//! From an input's text to the values of its fields.

use super::format::{Case, Count, FieldId, FieldKind, Format, Item, Role, Sample};
use super::input::{Input, Token};

struct Reader<'a> {
    format: &'a Format,
    lines: &'a [Vec<Token>],
    line: usize,
    token: usize,
    case: Case,
}

impl Format {
    /// None if the input does not have this format, or if one of its counts is wrong.
    pub fn read(&self, input: &Input) -> Option<Sample> {
        let mut sample = Sample::default();
        let mut lines = &input.lines[..];
        if self.frame.has_first_line {
            sample.first_line = lines.split_off_first()?.clone();
        }
        if self.frame.has_last_line {
            sample.last_line = lines.split_off_last()?.clone();
        }

        let mut reader = Reader { format: self, lines, line: 0, token: 0, case: Case::new() };
        loop {
            let start = reader.line;
            reader.case = vec![Vec::new(); self.fields.len()];
            reader.read_items(&self.items)?;
            sample.cases.push(std::mem::take(&mut reader.case));
            if reader.line >= lines.len() {
                break;
            }
            if !self.frame.has_several_cases || reader.line == start {
                return None;
            }
        }

        if let Some(token) = self.frame.case_count
            && sample.first_line.get(token)?.number()? != sample.cases.len() as i64
        {
            return None;
        }
        Some(sample)
    }
}

impl<'a> Reader<'a> {
    fn rest_of_line(&self) -> &'a [Token] {
        self.lines.get(self.line).map_or(&[], |line| &line[self.token..])
    }

    fn read_items(&mut self, items: &[Item]) -> Option<()> {
        for (place, item) in items.iter().enumerate() {
            match item {
                Item::Value(field) => self.read_value(*field)?,
                Item::Repeat(count, repeated) => {
                    let later = &items[place + 1..];
                    let values_after = later.iter().take_while(|one| matches!(one, Item::Value(_)));
                    self.read_repeat(*count, repeated, values_after.count())?;
                }
                Item::Choice(field, branches) => {
                    self.read_value(*field)?;
                    let chosen = self.case[*field].last()?;
                    let (_, branch) = branches.iter().find(|(value, _)| value == chosen)?;
                    self.read_items(branch)?;
                }
                Item::LineEnd => {
                    // An empty last line may be left out, as after a count of 0.
                    if !self.rest_of_line().is_empty() || self.line > self.lines.len() {
                        return None;
                    }
                    self.line += 1;
                    self.token = 0;
                }
            }
        }
        Some(())
    }

    fn read_repeat(&mut self, count: Count, items: &[Item], values_after: usize) -> Option<()> {
        if self.format.fields[count.field].role == Role::HiddenCount {
            let length = if matches!(items.last(), Some(Item::LineEnd)) {
                self.lines.len().checked_sub(self.line)?
            } else {
                self.rest_of_line().len().checked_sub(values_after)?
            };
            self.case[count.field].push(Token::Number(length as i64));
        }
        for _ in 0..count.length(&self.case)? {
            self.read_items(items)?;
        }
        Some(())
    }

    fn read_value(&mut self, id: FieldId) -> Option<()> {
        let field = &self.format.fields[id];
        let rest = self.rest_of_line();
        let value = if field.kind == FieldKind::Text {
            self.token += rest.len();
            let words: Vec<String> = rest.iter().map(Token::to_string).collect();
            Token::Word(words.join(" ").into())
        } else {
            self.token += 1;
            field.read(rest.first()?)?
        };

        if let Some(count) = field.length
            && count.length(&self.case)? != value.len()
        {
            return None;
        }
        self.case[id].push(value);
        Some(())
    }
}
