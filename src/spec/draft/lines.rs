//! The tests as lines of tokens, and whether a shape fits them.

use super::shape::{Count, Length, Shape};

/// A test without its empty lines.
pub struct Lines<'a> {
    text: &'a str,
    lines: Vec<Line>,
    /// The lines and places of numbers that are known to count nothing.
    pub plain_values: Vec<(usize, usize)>,
}

/// It is small, since a test can have millions.
struct Line {
    start: u32,
    width: u32,
    is_before_empty_line: bool,
}

/// A place in a test, between two lines.
#[derive(Clone)]
pub struct Cursor<'a> {
    test: &'a Lines<'a>,
    pub line: usize,
    /// The single values so far that are in sight: the line of each, and its place there.
    pub singles: Vec<(usize, usize)>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut lines: Vec<Line> = Vec::new();
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let width = line.split_ascii_whitespace().count() as u32;
            if width > 0 {
                lines.push(Line { start, width, is_before_empty_line: false });
            } else if let Some(last) = lines.last_mut() {
                last.is_before_empty_line = true;
            }
            start += line.len() as u32;
        }
        Self { text, lines, plain_values: Vec::new() }
    }

    pub fn start(&'a self) -> Cursor<'a> {
        Cursor { test: self, line: 0, singles: Vec::new() }
    }

    fn tokens(&self, line: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        let (start, width) = self.lines.get(line).map_or((0, 0), |line| (line.start, line.width));
        self.text[start as usize..].split_ascii_whitespace().take(width as usize)
    }
}

impl<'a> Cursor<'a> {
    pub fn lines_left(&self) -> usize {
        self.test.lines.len().saturating_sub(self.line)
    }

    /// Of the next line. It is 0 at the end.
    pub fn width(&self) -> usize {
        self.test.lines.get(self.line).map_or(0, |line| line.width as usize)
    }

    pub fn tokens(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.test.tokens(self.line)
    }

    pub fn follows_empty_line(&self) -> bool {
        self.line > 0 && self.test.lines[self.line - 1].is_before_empty_line
    }

    pub fn at(&self, line: usize) -> Self {
        Self { line, ..self.clone() }
    }

    /// With the first values of the next line in sight.
    pub fn seeing(&self, count: usize) -> Self {
        let mut cursor = self.clone();
        cursor.singles.extend((0..count).map(|index| (self.line, index)));
        cursor
    }

    pub fn value(&self, count: Count) -> Option<usize> {
        let single = |place: usize| {
            let (line, index) = *self.singles.get(place)?;
            if self.test.plain_values.contains(&(line, index)) {
                return None;
            }
            self.test.tokens(line).nth(index)?.parse::<i64>().ok().filter(|value| *value >= 0)
        };
        let value = match count {
            Count::Plus(place, offset) => single(place)?.checked_add(offset)?,
            Count::Twice(place, offset) => single(place)?.checked_mul(2)?.checked_add(offset)?,
            Count::PowerOfTwo(place) => 2_i64.checked_pow(single(place)?.try_into().ok()?)?,
            Count::Product(one, other) => single(one)?.checked_mul(single(other)?)?,
        };
        value.try_into().ok()
    }

    /// None if the shape does not fit. `work` counts the lines that it looks at.
    pub fn skip(&mut self, shape: &Shape, work: &mut usize) -> Option<()> {
        *work += 1;
        let (line, width) = (self.line, self.width());
        match shape {
            Shape::Line { before, list, after } => {
                self.singles.extend((0..*before).map(|index| (line, index)));
                let room = width.saturating_sub(before + after);
                let listed = match list {
                    None => 0,
                    Some((Length::Counted(count), group)) => {
                        self.value(*count)?.checked_mul(*group)?
                    }
                    Some((Length::Fixed(count), group)) => count * group,
                    Some((_, group)) => room / group * group,
                };
                if before + after == 0 && listed == 0 && !matches!(list, Some((Length::ToEnd, _))) {
                    return Some(());
                }
                (width > 0 && Some(width) == listed.checked_add(before + after)).then_some(())?;
                self.singles.extend((width - after..width).map(|index| (line, index)));
            }
            Shape::Text => (width > 0).then_some(())?,
            Shape::Empty => return Some(()),
            Shape::Choice(kinds) => {
                let first = self.tokens().next()?;
                kinds.iter().find(|(own, count)| own == first && count + 1 == width)?;
            }
            Shape::Repeat(length, body) => return self.skip_repeat(length, body, work),
        }
        self.line += 1;
        Some(())
    }

    fn skip_repeat(&mut self, length: &Length, body: &[Shape], work: &mut usize) -> Option<()> {
        let count =
            if let Length::Counted(count) = length { self.value(*count)? } else { usize::MAX };
        let in_sight = self.singles.len();
        for _ in 0..count {
            match length {
                Length::ToEnd if self.lines_left() == 0 => break,
                Length::Until(last) if self.tokens().eq(last.split(' ')) => {
                    self.line += 1;
                    break;
                }
                _ => {}
            }
            let start = self.line;
            for shape in body {
                self.skip(shape, work)?;
            }
            self.singles.truncate(in_sight);
            (self.line > start).then_some(())?;
        }
        Some(())
    }
}
