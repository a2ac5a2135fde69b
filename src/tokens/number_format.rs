//! The value of `--number-format`: the number 1234.5, written as the answers would write it.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct NumberFormat {
    /// What parts groups of three digits.
    pub separator: Option<u8>,
    pub decimal_mark: u8,
    /// None if the user has not said it. A minus that touches its number is a sign in any format.
    pub negative: Option<Negative>,
}

/// How a negative number is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Negative {
    /// `-6` and `-$6`
    Touching,
    /// `- 6` and `-EUR 6`
    Apart,
    /// `(6)`
    Brackets,
    /// `6-`
    Trailing,
}

impl Negative {
    pub const UNUSUAL: [Self; 3] = [Self::Apart, Self::Brackets, Self::Trailing];
}

impl NumberFormat {
    pub const PLAIN: Self = Self::new(None, b'.');
    /// All other ways to write the digits. The simplest come first.
    pub const UNUSUAL: [Self; 8] = [
        Self::new(None, b','),
        Self::new(Some(b','), b'.'),
        Self::new(Some(b'.'), b','),
        Self::new(Some(b' '), b'.'),
        Self::new(Some(b' '), b','),
        Self::new(Some(b'\''), b'.'),
        Self::new(Some(b'\''), b','),
        Self::new(Some(b'_'), b'.'),
    ];

    const fn new(separator: Option<u8>, decimal_mark: u8) -> Self {
        Self { separator, decimal_mark, negative: None }
    }

    pub fn with(self, negative: Negative) -> Self {
        Self { negative: Some(negative), ..self }
    }

    pub fn has_plain_digits(self) -> bool {
        Self { negative: None, ..self } == Self::PLAIN
    }
}

impl Default for NumberFormat {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl fmt::Display for NumberFormat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = String::from_iter(self.separator.map(char::from));
        let digits = format!("1{separator}234{}5", char::from(self.decimal_mark));
        match self.negative {
            None => write!(out, "{digits}"),
            Some(Negative::Touching) => write!(out, "-{digits}"),
            Some(Negative::Apart) => write!(out, "- {digits}"),
            Some(Negative::Brackets) => write!(out, "({digits})"),
            Some(Negative::Trailing) => write!(out, "{digits}-"),
        }
    }
}

impl FromStr for NumberFormat {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        for digits in [Self::PLAIN].into_iter().chain(Self::UNUSUAL) {
            let mut formats = vec![digits, digits.with(Negative::Touching)];
            formats.extend(Negative::UNUSUAL.map(|negative| digits.with(negative)));
            if let Some(format) = formats.into_iter().find(|format| format.to_string() == text) {
                return Ok(format);
            }
        }
        bail!(
            "expected the number 1234.5 or -1234.5 as the answers would write it, \
             such as `1234,5`, `1,234.5`, `- 1234.5` or `(1.234,5)`"
        )
    }
}

impl TryFrom<String> for NumberFormat {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<NumberFormat> for String {
    fn from(format: NumberFormat) -> Self {
        format.to_string()
    }
}
