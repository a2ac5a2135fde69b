//! The format that a problem's inputs share, and an input as the values of its fields.
//!
//! ```text
//! 3 2        Value(n) Value(m) LineEnd
//! 5 1 7      Repeat(n) [Value(a)] LineEnd
//! 1 2        Repeat(m) [Value(u) Value(v) LineEnd]
//! 2 3
//! ```
//!
//! That input has the columns n = [3], m = [2], a = [5, 1, 7], u = [1, 2] and v = [2, 3].

use super::input::Token;
use super::layout::Scale;

/// An index into [`Format::fields`], and into the columns of a [`Case`].
pub type FieldId = usize;

pub struct Format {
    pub frame: Frame,
    /// Of one case.
    pub items: Vec<Item>,
    pub fields: Vec<Field>,
    pub ends_with_newline: bool,
}

/// What surrounds the cases of an input.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Frame {
    pub has_several_cases: bool,
    pub has_first_line: bool,
    /// Which token of the first line counts the cases.
    pub case_count: Option<usize>,
    /// A line such as `0 0` ends the input.
    pub has_last_line: bool,
}

pub enum Item {
    Value(FieldId),
    Repeat(Count, Vec<Item>),
    /// A value that says which items follow, as the type of a query does.
    Choice(FieldId, Vec<(Token, Vec<Item>)>),
    LineEnd,
}

/// A length that follows from the latest value of a field.
#[derive(Clone, Copy, PartialEq)]
pub struct Count {
    pub field: FieldId,
    pub scale: Scale,
}

pub struct Field {
    pub kind: FieldKind,
    pub role: Role,
    /// It has one value in each case.
    pub is_single: bool,
    /// Fields of the same row stand side by side, so their columns are equally long.
    pub row: usize,
    /// Of a word, in characters.
    pub length: Option<Count>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FieldKind {
    Integer,
    /// Its values are held as whole numbers of its last place. `is_padded` keeps zeros at the end.
    Decimal {
        places: u32,
        is_padded: bool,
    },
    Word,
    /// A whole line, with its spaces.
    Text,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value,
    Count,
    /// The length of something that the input does not count. It is not written.
    HiddenCount,
    Choice,
}

/// A column of values for each field.
pub type Case = Vec<Vec<Token>>;

/// One input.
#[derive(Clone, Default)]
pub struct Sample {
    pub first_line: Vec<Token>,
    pub cases: Vec<Case>,
    pub last_line: Vec<Token>,
}

impl Field {
    pub fn is_number(&self) -> bool {
        matches!(self.kind, FieldKind::Integer | FieldKind::Decimal { .. })
    }

    pub fn is_count(&self) -> bool {
        matches!(self.role, Role::Count | Role::HiddenCount)
    }

    /// A number that neither counts nor chooses.
    pub fn is_plain_number(&self) -> bool {
        self.is_number() && self.role == Role::Value
    }

    /// The value that stands for 1.
    pub fn unit(&self) -> i64 {
        match self.kind {
            FieldKind::Decimal { places, .. } => 10_i64.pow(places),
            _ => 1,
        }
    }

    /// None if the token cannot be a value of this field.
    pub fn read(&self, token: &Token) -> Option<Token> {
        match self.kind {
            FieldKind::Integer => token.number().map(Token::Number),
            FieldKind::Decimal { places, .. } => {
                read_decimal(&token.to_string(), places).map(Token::Number)
            }
            FieldKind::Word | FieldKind::Text => Some(Token::Word(token.to_string().into())),
        }
    }

    pub fn write(&self, value: &Token) -> String {
        let (FieldKind::Decimal { places, is_padded }, Token::Number(number)) = (self.kind, value)
        else {
            return value.to_string();
        };
        let sign = if *number < 0 { "-" } else { "" };
        let whole = (number / self.unit()).unsigned_abs();
        let fraction = (number % self.unit()).unsigned_abs();
        let text = format!("{sign}{whole}.{fraction:0width$}", width = places as usize);
        if is_padded { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
    }
}

/// `-1.5` is -150 with two places.
pub fn read_decimal(text: &str, places: u32) -> Option<i64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let width = places as usize;
    if digits.is_empty() || !is_digits(digits) || !is_digits(fraction) || fraction.len() > width {
        return None;
    }
    format!("{whole}{fraction:0<width$}").parse().ok()
}

/// The numbers of a column.
pub fn numbers(column: &[Token]) -> Vec<i64> {
    column.iter().filter_map(Token::number).collect()
}

pub fn column_of(numbers: impl IntoIterator<Item = i64>) -> Vec<Token> {
    numbers.into_iter().map(Token::Number).collect()
}

pub fn letters(word: &Token) -> Vec<char> {
    word.to_string().chars().collect()
}

pub fn word_of(letters: &[char]) -> Token {
    Token::Word(String::from_iter(letters).into())
}

impl Count {
    /// `case` holds the values up to the place where the length is needed.
    pub fn length(self, case: &Case) -> Option<usize> {
        let count = case[self.field].last()?.number()?;
        self.scale.length(count.try_into().ok()?)
    }
}
