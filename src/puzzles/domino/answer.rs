//! What a program prints: an order of the stones, or `false`.

use std::fmt::{self, Display};

use super::stone::{MAX_NUMBER, Stone};
use crate::{text, tokens};

/// In UTF-8.
const NO_BREAK_SPACE: [u8; 2] = [0xc2, 0xa0];

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Order(Vec<Stone>),
    Impossible,
}

impl Answer {
    /// Reads the answer for a set of `set_size` stones, or says what is wrong with its form.
    ///
    /// An overlong list is cut after one stone too many: that is enough to name a stone that is
    /// repeated or unknown, and it bounds the memory by the input.
    pub fn parse(output: &[u8], set_size: usize) -> Result<Self, String> {
        let mut reader = Reader { rest: output };
        let answer = if reader.take("false") || reader.take("no") {
            Self::Impossible
        } else {
            let order = reader.list(set_size + 1)?;
            if order.len() > set_size {
                return Ok(Self::Order(order));
            }
            Self::Order(order)
        };
        reader.take(".");
        reader.skip_space();
        if reader.rest.is_empty() { Ok(answer) } else { Err(reader.expected("nothing more")) }
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Order(order) = self else { return writeln!(f, "false") };
        f.write_str("L = [")?;
        for (index, stone) in order.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "," })?;
            stone.fmt(f)?;
        }
        f.write_str("]\n")
    }
}

struct Reader<'a> {
    rest: &'a [u8],
}

impl Reader<'_> {
    fn list(&mut self, at_most: usize) -> Result<Vec<Stone>, String> {
        if self.take("L") {
            self.require("=")?;
            self.require("[")?;
        } else if !self.take("[") {
            return Err(self.expected("a list of stones or `false`"));
        }
        let mut order = Vec::new();
        if self.take("]") {
            return Ok(order);
        }
        loop {
            order.push(self.stone()?);
            if order.len() == at_most || self.take("]") {
                return Ok(order);
            }
            if !self.take(",") {
                return Err(self.expected(&format!("`,` or `]` after stone {}", order.len())));
            }
        }
    }

    fn stone(&mut self) -> Result<Stone, String> {
        self.require("pedra")?;
        self.require("(")?;
        let left = self.number()?;
        self.require(",")?;
        let right = self.number()?;
        self.require(")")?;
        Ok(Stone(left, right))
    }

    fn number(&mut self) -> Result<u32, String> {
        self.skip_space();
        let length = self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (digits, rest) = self.rest.split_at(length);
        let append = |number: u32, digit: &u8| {
            number.saturating_mul(10).saturating_add(u32::from(digit - b'0'))
        };
        let number = digits.iter().fold(0, append);
        if digits.is_empty() || number > MAX_NUMBER {
            return Err(self.expected("the number of a stone"));
        }
        self.rest = rest;
        Ok(number)
    }

    #[inline]
    fn require(&mut self, token: &str) -> Result<(), String> {
        if self.take(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    #[inline]
    fn take(&mut self, token: &str) -> bool {
        self.skip_space();
        // `strip_prefix` calls `memcmp`, which is slow for so few bytes.
        let Some((start, rest)) = self.rest.split_at_checked(token.len()) else { return false };
        let is_next = token.bytes().zip(start).all(|(wanted, found)| wanted == *found);
        if is_next {
            self.rest = rest;
        }
        is_next
    }

    fn skip_space(&mut self) {
        loop {
            self.rest = match self.rest {
                [first, rest @ ..] if tokens::is_space(first) => rest,
                [first, second, rest @ ..] if [*first, *second] == NO_BREAK_SPACE => rest,
                _ => return,
            };
        }
    }

    fn expected(&self, wanted: &str) -> String {
        match self.rest.trim_ascii_end() {
            [] => format!("expected {wanted}, but the output ends"),
            found => format!("expected {wanted}, found `{}`", text::one_line(found, 24)),
        }
    }
}
