//! The set of stones: read as people type it, written as contestants are promised.

use std::fmt::Write;

use super::stone::{MAX_NUMBER, Stone};
use crate::puzzles::InputError;
use crate::text;

/// Keeps every index well within a `u32`.
const MAX_STONES: usize = 100_000_000;

/// One fact a line.
pub fn write(stones: &[Stone]) -> String {
    let mut facts = String::new();
    for stone in stones {
        let _ = writeln!(facts, "{stone}.");
    }
    facts
}

/// Reads facts such as `pedra(2,6).` and bare pairs such as `2 6`, among Prolog comments.
pub fn parse(text: &str) -> Result<Vec<Stone>, InputError> {
    let mut reader = Reader { text, rest: text };
    let mut stones = Vec::new();
    loop {
        reader.skip_layout()?;
        if reader.rest.is_empty() {
            return Ok(stones);
        }
        if stones.len() == MAX_STONES {
            return Err(reader.error(format!("there are more than {MAX_STONES} stones")));
        }
        stones.push(reader.stone()?);
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn stone(&mut self) -> Result<Stone, InputError> {
        if let Some(rest) = self.rest.strip_prefix("pedra") {
            self.rest = rest;
            self.fact()
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            self.bare_pair()
        } else {
            Err(self.expected("a stone such as `pedra(2,6).` or `2 6`"))
        }
    }

    fn fact(&mut self) -> Result<Stone, InputError> {
        self.symbol('(')?;
        let left = self.number()?;
        self.symbol(',')?;
        let right = self.number()?;
        self.symbol(')')?;
        self.symbol('.')?;
        Ok(Stone(left, right))
    }

    /// Both numbers share a line, so that a stray number cannot shift every later pair.
    fn bare_pair(&mut self) -> Result<Stone, InputError> {
        let left = self.number()?;
        let after_left = *self;
        if self.rest.starts_with('-') {
            return Err(self.expected("a space between the two numbers"));
        }
        self.skip_layout()?;
        let gap = &after_left.rest[..after_left.rest.len() - self.rest.len()];
        if self.rest.is_empty() || gap.contains('\n') {
            return Err(after_left.error(format!("a stone has two numbers, but {left} is alone")));
        }
        Ok(Stone(left, self.number()?))
    }

    fn symbol(&mut self, symbol: char) -> Result<(), InputError> {
        // What is missing belongs on the line where the fact broke off, not on the next one.
        let broke_off = *self;
        self.skip_layout()?;
        let mut rest = self.rest.chars();
        if rest.next() != Some(symbol) {
            return Err(broke_off.expected(&format!("`{symbol}`")));
        }
        self.rest = rest.as_str();
        Ok(())
    }

    fn number(&mut self) -> Result<u32, InputError> {
        let broke_off = *self;
        self.skip_layout()?;
        let digits = leading_digits(self.rest);
        if digits.is_empty() {
            return Err(match self.rest.strip_prefix('-').map(leading_digits) {
                None | Some("") => broke_off.expected("a number"),
                Some(digits) => self.error(format!("-{} is negative", text::one_line(digits, 24))),
            });
        }
        let Some(number) = digits.parse().ok().filter(|&number| number <= MAX_NUMBER) else {
            let shown = text::one_line(digits, 24);
            return Err(self.error(format!("{shown} is too large: the limit is {MAX_NUMBER}")));
        };
        self.rest = &self.rest[digits.len()..];
        Ok(number)
    }

    /// Skips white space and comments.
    fn skip_layout(&mut self) -> Result<(), InputError> {
        loop {
            self.rest = match self.rest.chars().next() {
                Some('%') => self.rest.split_once('\n').map_or("", |(_, rest)| rest),
                Some('/') if self.rest.starts_with("/*") => match self.rest[2..].split_once("*/") {
                    Some((_, rest)) => rest,
                    None => return Err(self.error("this comment is never closed".to_owned())),
                },
                Some(c) if c.is_whitespace() || c == '\u{feff}' => &self.rest[c.len_utf8()..],
                _ => return Ok(()),
            };
        }
    }

    fn expected(&self, wanted: &str) -> InputError {
        let found = match self.rest.lines().next().unwrap_or("").trim() {
            "" => "the end of the line".to_owned(),
            line => format!("`{}`", text::one_line(line, 24)),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }

    fn error(&self, cause: String) -> InputError {
        let read = &self.text[..self.text.len() - self.rest.len()];
        InputError { line: read.matches('\n').count() + 1, cause }
    }
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}
