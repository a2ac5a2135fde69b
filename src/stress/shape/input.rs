//! An input as lines of tokens.

use std::fmt;
use std::rc::Rc;

#[derive(Clone)]
pub struct Input {
    pub lines: Vec<Vec<Token>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Token {
    Number(i64),
    Word(Rc<str>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: usize,
    pub token: usize,
}

/// Compared field by field. Every step of shrinking lowers it, so shrinking ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub tokens: usize,
    pub bytes: usize,
    magnitude: u128,
}

impl Token {
    /// `007` is a word, so that it is written back as it was.
    pub fn new(text: &str) -> Self {
        let number = text.parse::<i64>().ok().filter(|number| number.to_string() == text);
        number.map_or_else(|| Self::Word(text.into()), Self::Number)
    }

    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// In characters.
    pub fn len(&self) -> usize {
        match self {
            Self::Number(number) => {
                usize::from(*number < 0)
                    + number.unsigned_abs().checked_ilog10().unwrap_or(0) as usize
                    + 1
            }
            Self::Word(word) => word.chars().count(),
        }
    }
}

impl Input {
    pub fn new(text: &str) -> Self {
        Self {
            lines: text
                .lines()
                .map(|line| line.split_ascii_whitespace().map(Token::new).collect())
                .collect(),
        }
    }

    pub fn number(&self, place: Place) -> Option<i64> {
        self.lines.get(place.line)?.get(place.token)?.number()
    }

    /// The number, if it could count something.
    pub fn count(&self, place: Place) -> Option<usize> {
        self.number(place)?.try_into().ok()
    }

    pub fn set(&mut self, place: Place, number: i64) {
        self.lines[place.line][place.token] = Token::Number(number);
    }

    pub fn places(&self, line: usize) -> impl Iterator<Item = Place> + use<> {
        (0..self.lines[line].len()).map(move |token| Place { line, token })
    }

    pub fn size(&self) -> Size {
        let mut size = Size { tokens: 0, bytes: self.lines.len(), magnitude: 0 };
        for token in self.lines.iter().flatten() {
            size.tokens += 1;
            size.bytes += token.len();
            size.magnitude += match token {
                Token::Number(number) => u128::from(number.unsigned_abs()),
                Token::Word(word) => word.bytes().map(u128::from).sum(),
            };
        }
        size
    }
}

impl fmt::Display for Token {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Word(word) => out.write_str(word),
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in &self.lines {
            for (place, token) in line.iter().enumerate() {
                out.write_str(if place == 0 { "" } else { " " })?;
                token.fmt(out)?;
            }
            out.write_str("\n")?;
        }
        Ok(())
    }
}
