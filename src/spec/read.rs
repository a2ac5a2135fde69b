//! Reads an input by the layout. It forgives what people's own tests have: stray spaces, empty
//! lines, Windows line ends, and no newline at the end.

use super::Spec;
use super::evaluate::Evaluator;
use super::invalid::{Fault, Invalid};
use super::layout::{Block, Content, FieldId, Part, RepeatId, Until};
use super::number::{Decimal, NotDecimal};
use super::sample::{ABSENT, Place, Sample};

/// A repeat of nothing but empty lines has no more rows than this, or than the input has bytes.
const MAX_EMPTY_ROWS: usize = 1000;

struct Reader<'a> {
    spec: &'a Spec,
    sample: Sample,
    place: Place,
    /// What is left of the input, from the middle of a line on.
    rest: &'a str,
    /// Counted from 1.
    line: usize,
    rows_left: usize,
    /// A value whose line is wanted. Reading stops there.
    sought: Option<(FieldId, usize)>,
}

impl Spec {
    /// Checks the layout, but no rule.
    pub fn read(&self, text: &str) -> Result<Sample, Invalid> {
        let mut reader = Reader::new(self, text);
        match reader.whole() {
            Ok(()) => Ok(reader.sample),
            Err(fault) => Err(Invalid { line: reader.line, fault: *fault }),
        }
    }

    /// Where a value of an input that can be read stands.
    pub(super) fn line_of(&self, text: &str, field: FieldId, row: usize) -> usize {
        let mut reader = Reader { sought: Some((field, row)), ..Reader::new(self, text) };
        if reader.whole().is_err() { reader.line } else { 1 }
    }
}

/// The fault is boxed, so that the usual result is small.
type Read<T> = Result<T, Box<Fault>>;

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

impl<'a> Reader<'a> {
    fn new(spec: &'a Spec, text: &'a str) -> Self {
        Self {
            spec,
            sample: Sample::empty(spec),
            place: Place::default(),
            rest: text.strip_prefix('\u{feff}').unwrap_or(text),
            line: 1,
            rows_left: MAX_EMPTY_ROWS + spec.repeats.len() * text.len(),
            sought: None,
        }
    }

    fn whole(&mut self) -> Read<()> {
        self.blocks(&self.spec.blocks)?;
        self.skip_empty_lines();
        if self.rest.is_empty() {
            Ok(())
        } else {
            Err(Fault::ExtraLine(self.rest_of_line().into()).into())
        }
    }

    fn blocks(&mut self, blocks: &[Block]) -> Read<()> {
        for block in blocks {
            match block {
                Block::Line(parts) => self.line(parts)?,
                Block::Choice(choice, lines) => self.choice(*choice, lines)?,
                Block::Repeat(repeat, until, body) => {
                    self.repeat(*repeat, until, Self::is_at_end_of_input, |reader| {
                        reader.blocks(body)
                    })?;
                }
            }
        }
        Ok(())
    }

    fn line(&mut self, parts: &[Part]) -> Read<()> {
        let may_be_empty = self.may_be_empty(parts);
        if !may_be_empty {
            self.skip_empty_lines();
        }
        self.parts(parts)?;
        if self.is_at_end_of_line() {
            self.next_line();
        } else if !may_be_empty {
            return Err(Fault::ExtraValue(self.token().into()).into());
        }
        // Otherwise an empty line was left out, and this is the next one.
        Ok(())
    }

    fn may_be_empty(&self, parts: &[Part]) -> bool {
        parts.iter().all(|part| match part {
            Part::Value(field) => {
                self.spec.ranges[*field].low == 0 && self.spec.fields[*field].is_word()
            }
            Part::Text(_) => false,
            Part::Repeat(repeat, Until::Count, _) => self.rows_of(*repeat) == Ok(0),
            Part::Repeat(..) => true,
        })
    }

    fn choice(&mut self, choice: FieldId, lines: &[Vec<Part>]) -> Read<()> {
        self.skip_empty_lines();
        let tokens: Vec<&str> = self.rest_of_line().split_ascii_whitespace().collect();
        let has_its_text = |parts: &Vec<Part>| {
            let before_repeats = parts.iter().take_while(|part| !matches!(part, Part::Repeat(..)));
            before_repeats.enumerate().all(|(index, part)| match part {
                Part::Text(text) => tokens.get(index) == Some(&text.as_str()),
                _ => true,
            })
        };
        let chosen =
            lines.iter().position(|parts| has_its_text(parts) && parts.len() == tokens.len());
        let Some(chosen) = chosen.or_else(|| lines.iter().position(has_its_text)) else {
            return Err(Fault::NoneOfTheLines(self.rest_of_line().into()).into());
        };
        self.sample.numbers[choice].push(chosen as i64);

        for (id, field) in self.spec.fields.iter().enumerate() {
            let is_of_choice =
                field.only_in.as_ref().is_some_and(|options| options.choice == choice);
            if is_of_choice && !self.sample.has(self.spec, field.only_in.as_ref(), &self.place) {
                self.sample.numbers[id].push(ABSENT);
                if field.is_word() {
                    self.sample.words[id].push(String::new());
                }
            }
        }
        for (id, repeat) in self.spec.repeats.iter().enumerate() {
            let is_of_choice =
                repeat.only_in.as_ref().is_some_and(|options| options.choice == choice);
            if is_of_choice && !self.sample.has(self.spec, repeat.only_in.as_ref(), &self.place) {
                let end = self.sample.row_count(id);
                self.sample.ends[id].push(end);
            }
        }
        self.line(&lines[chosen])
    }

    fn parts(&mut self, parts: &[Part]) -> Read<()> {
        for part in parts {
            match part {
                Part::Value(field) => self.value(*field)?,
                Part::Text(text) => {
                    let found = self.token();
                    if found != text {
                        return Err(Fault::OtherText {
                            expected: text.clone(),
                            found: found.into(),
                        }
                        .into());
                    }
                }
                Part::Repeat(repeat, until, body) => {
                    self.repeat(*repeat, until, Self::is_at_end_of_line, |reader| {
                        reader.parts(body)
                    })?;
                }
            }
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        repeat: RepeatId,
        until: &Until,
        is_at_end: fn(&mut Self) -> bool,
        read_row: impl Fn(&mut Self) -> Read<()>,
    ) -> Read<()> {
        let depth = self.spec.repeats[repeat].depth;
        let parent_row = self.place[depth - 1];
        // Another list with the same count may have been here first.
        let is_known = parent_row < self.sample.ends[repeat].len();
        let start = if is_known {
            self.sample.list(repeat, parent_row).start
        } else {
            self.sample.row_count(repeat)
        };
        let count = if let Until::Count = until { self.rows_of(repeat)? } else { usize::MAX };

        let mut rows = 0;
        loop {
            let is_over = match until {
                Until::Count => rows == count,
                Until::End(_) => is_at_end(self),
                Until::Line(_, tokens) => self.skip_last_line(tokens)?,
            };
            if is_over {
                break;
            }
            self.rows_left = self.rows_left.checked_sub(1).ok_or(Fault::TooManyEmptyRows)?;
            self.place[depth] = start + rows;
            read_row(self)?;
            rows += 1;
        }

        if !is_known {
            self.sample.ends[repeat].push(start + rows);
        }
        if let Until::End(counter) | Until::Line(counter, _) = until {
            self.sample.numbers[*counter].push(rows as i64);
        }
        Ok(())
    }

    fn rows_of(&self, repeat: RepeatId) -> Read<usize> {
        let count = &self.spec.repeats[repeat].count;
        let value = Evaluator::new(self.spec, &self.sample).value(count, &self.place);
        let rows = value.ok().and_then(|value| usize::try_from(value.floor()).ok());
        rows.ok_or_else(|| {
            let names = count
                .mentions()
                .fields
                .into_iter()
                .map(|field| self.spec.fields[field].name.clone());
            Fault::NegativeCount(names.collect()).into()
        })
    }

    /// Says whether the next line is the one that ends a repeat.
    fn skip_last_line(&mut self, tokens: &[String]) -> Read<bool> {
        if self.is_at_end_of_input() {
            return Err(Fault::NoLastLine(tokens.join(" ")).into());
        }
        let line = self.rest_of_line();
        let is_last = line.split_ascii_whitespace().eq(tokens);
        if is_last {
            self.rest = &self.rest[line.len()..];
            self.next_line();
        }
        Ok(is_last)
    }

    #[inline]
    fn value(&mut self, id: FieldId) -> Read<()> {
        let field = &self.spec.fields[id];
        if self.sought == Some((id, self.sample.numbers[id].len())) {
            return Err(Fault::Missing(field.name.clone()).into());
        }
        if field.is_word() {
            return self.word(id);
        }

        let token = self.token();
        let least = if let Content::Real { least_decimals, .. } = field.content {
            least_decimals
        } else {
            0
        };
        let number = Decimal::parse(token.as_bytes());
        if let Ok(number) = number
            && number.decimals >= least
            && let Some(units) = number.units_at(field.decimals())
        {
            self.sample.numbers[id].push(units);
            return Ok(());
        }

        let (name, found) = (field.name.clone(), token.to_owned());
        Err(Box::new(match number {
            _ if token.is_empty() => Fault::Missing(name),
            Err(NotDecimal::NoNumber) => Fault::NoNumber { name, found },
            Ok(number) if !(least..=field.decimals()).contains(&number.decimals) => {
                Fault::OtherDecimals { name, found, least, most: field.decimals() }
            }
            _ => Fault::TooManyDigits { name, found },
        }))
    }

    fn word(&mut self, id: FieldId) -> Read<()> {
        let field = &self.spec.fields[id];
        let word = match field.pattern() {
            Some(pattern) if pattern.allows_space => {
                let line = self.rest_of_line();
                self.rest = &self.rest[line.len()..];
                let whole = line.strip_suffix('\r').unwrap_or(line);
                if pattern.matches(whole) { whole } else { line.trim_ascii() }
            }
            _ => self.token(),
        };
        if word.is_empty() && self.spec.ranges[id].low > 0 {
            return Err(Fault::Missing(field.name.clone()).into());
        }
        self.sample.numbers[id].push(word.chars().count() as i64);
        self.sample.words[id].push(word.to_owned());
        Ok(())
    }

    /// Empty at the end of the line. One space after it is taken too, so that the rest of the line
    /// can be a value.
    #[inline]
    fn token(&mut self) -> &'a str {
        let bytes = self.rest.as_bytes();
        let start = bytes.iter().take_while(|byte| is_space(byte)).count();
        let end = start
            + bytes[start..].iter().take_while(|byte| !is_space(byte) && **byte != b'\n').count();
        let token = &self.rest[start..end];
        self.rest = &self.rest[end + usize::from(bytes.get(end) == Some(&b' '))..];
        token
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest.split_once('\n').map_or(self.rest, |(line, _)| line)
    }

    fn is_at_end_of_line(&mut self) -> bool {
        self.rest.bytes().find(|byte| !is_space(byte)).is_none_or(|byte| byte == b'\n')
    }

    fn is_at_end_of_input(&mut self) -> bool {
        self.skip_empty_lines();
        self.rest.is_empty()
    }

    /// From the end of a line.
    fn next_line(&mut self) {
        let spaces = self.rest.bytes().take_while(is_space).count();
        self.rest = self.rest.get(spaces + 1..).unwrap_or_default();
        self.line += 1;
    }

    fn skip_empty_lines(&mut self) {
        while !self.rest.is_empty() && self.is_at_end_of_line() {
            self.next_line();
        }
    }
}
