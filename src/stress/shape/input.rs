//! An input as lines of tokens.

use std::fmt;
use std::ops::Range;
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

/// Where a token is. Both indices start at 0.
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
    /// The sum of the numbers' absolute values and of the words' bytes.
    magnitude: u128,
}

impl Token {
    /// `007` is a word, so that it is written back as it was.
    pub fn new(text: &str) -> Self {
        match text.parse::<i64>() {
            Ok(number) if number.to_string() == text => Self::Number(number),
            _ => Self::Word(text.into()),
        }
    }

    pub fn number(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Word(_) => None,
        }
    }

    pub fn is_word(&self) -> bool {
        matches!(self, Self::Word(_))
    }

    /// In characters.
    pub fn len(&self) -> usize {
        match self {
            Self::Number(number) => {
                let digits = number.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1;
                if *number < 0 { digits + 1 } else { digits }
            }
            Self::Word(word) => word.chars().count(),
        }
    }
}

impl Input {
    pub fn new(text: &str) -> Self {
        let mut lines = Vec::new();
        for line in text.lines() {
            lines.push(line.split_ascii_whitespace().map(Token::new).collect());
        }
        Self { lines }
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

    /// The places in these lines that hold numbers.
    pub fn number_places(&self, lines: Range<usize>) -> Vec<Place> {
        let places = lines.flat_map(|line| self.places(line));
        places.filter(|place| self.number(*place).is_some()).collect()
    }

    /// The numbers at these places. Words are left out.
    pub fn numbers(&self, places: &[Place]) -> Vec<i64> {
        places.iter().filter_map(|place| self.number(*place)).collect()
    }

    pub fn set_all(&mut self, places: &[Place], numbers: &[i64]) {
        for (place, number) in places.iter().zip(numbers) {
            self.set(*place, *number);
        }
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
            for (index, token) in line.iter().enumerate() {
                if index > 0 {
                    out.write_str(" ")?;
                }
                token.fmt(out)?;
            }
            out.write_str("\n")?;
        }
        Ok(())
    }
}
