//! Compares an output with an answer, token by token, as the ICPC default output validator does.
//!
//! Two rules go further than that validator: other alphabets, and a tolerance inside a token.

pub mod letters;
mod number_format;
pub mod numerals;

use std::io::BufRead;

use anyhow::{Context, Result, bail};

pub use number_format::{Negative, NumberFormat};

use crate::blob::Blob;
use crate::text;

/// A longer token is compared in pieces, so that memory stays flat.
const PIECE: usize = 64 << 10;
/// Numbers of other lengths shift the rest of a token, so its pieces would not line up.
const PIECE_WITH_NUMBERS: usize = 64 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct TokenRules {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// If not, only A to Z have a letter case, and all else is compared byte for byte.
    pub knows_all_alphabets: bool,
    /// If set, the tolerance also covers numbers of this format inside a token, as in `(0.5,`.
    pub inner_numbers: Option<NumberFormat>,
}

/// Where an output first parts from the answer.
pub struct Difference {
    /// Counted from 1.
    token: usize,
    pub expected: Side,
    pub got: Side,
}

pub struct Side {
    /// None at the end of the file.
    pub token: Option<Vec<u8>>,
    /// Of the first byte that differs.
    pub offset: u64,
}

impl TokenRules {
    /// Of two settings of one tolerance, the later holds: groups add to a problem's flags.
    pub fn parse(flags: &[String]) -> Result<Self> {
        let mut rules = Self::default();
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut tolerance = || {
                let value = flags.next().and_then(|value| number(value.as_bytes()));
                let value = value.filter(|value| *value >= 0.0).map(Some);
                value.with_context(|| format!("{flag} needs a number that is not negative"))
            };
            match flag.as_str() {
                "case_sensitive" => rules.case_sensitive = true,
                "space_change_sensitive" => rules.space_change_sensitive = true,
                "float_absolute_tolerance" => rules.absolute_tolerance = tolerance()?,
                "float_relative_tolerance" => rules.relative_tolerance = tolerance()?,
                "float_tolerance" => {
                    rules.absolute_tolerance = tolerance()?;
                    rules.relative_tolerance = rules.absolute_tolerance;
                }
                _ => bail!("the default output validator has no flag {flag}"),
            }
        }
        Ok(rules)
    }

    pub fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.or(self.relative_tolerance).is_some()
    }

    /// In the tokens, whatever the white space.
    pub fn difference(&self, answer: &Blob, output: &Blob) -> Result<Option<Difference>> {
        self.compare(answer, output, false)
    }

    /// Whether the letter case of the tokens is wrong, and they are right in all else.
    pub fn differ_only_in_case(&self, answer: &Blob, output: &Blob) -> Result<bool> {
        let ignoring_case = Self { case_sensitive: false, knows_all_alphabets: true, ..*self };
        let respecting_case = Self { case_sensitive: true, ..ignoring_case };
        Ok(ignoring_case.difference(answer, output)?.is_none()
            && respecting_case.difference(answer, output)?.is_some())
    }

    /// In the tokens or in the white space between them.
    pub fn difference_with_spaces(
        &self,
        answer: &Blob,
        output: &Blob,
    ) -> Result<Option<Difference>> {
        self.compare(answer, output, true)
    }

    fn compare(&self, answer: &Blob, output: &Blob, spaces: bool) -> Result<Option<Difference>> {
        let longest = if self.inner_numbers.is_some() { PIECE_WITH_NUMBERS } else { PIECE };
        let (mut expected, mut got) =
            (Pieces::new(answer, longest)?, Pieces::new(output, longest)?);
        let mut token = 0;
        loop {
            expected.advance(spaces)?;
            got.advance(spaces)?;
            token += usize::from(!expected.continues);
            if expected.piece.is_empty() && got.piece.is_empty() {
                return Ok(None);
            }
            if expected.continues != got.continues || !self.agree(&expected.piece, &got.piece) {
                let shared = shared_start(&expected.piece, &got.piece);
                let (expected, got) = (expected.side(shared), got.side(shared));
                return Ok(Some(Difference { token, expected, got }));
            }
        }
    }

    pub fn agree(&self, expected: &[u8], got: &[u8]) -> bool {
        if expected == got {
            return true;
        }
        if !self.has_tolerance() {
            return self.is_same_text(expected, got);
        }

        let has_decimal_points = self.inner_numbers.is_none_or(|it| it.separator != Some(b'.'));
        if has_decimal_points
            && let Some(expected) = number(expected)
            && let Some(got) = number(got)
        {
            return self.is_close(expected, got);
        }
        match self.inner_numbers {
            Some(format) => self.inner_numbers_agree(expected, got, format),
            None => self.is_same_text(expected, got),
        }
    }

    pub fn is_same_text(&self, expected: &[u8], got: &[u8]) -> bool {
        if expected == got || (!self.case_sensitive && expected.eq_ignore_ascii_case(got)) {
            return true;
        }
        if !self.knows_all_alphabets || (expected.is_ascii() && got.is_ascii()) {
            return false;
        }
        let (Ok(expected), Ok(got)) = (str::from_utf8(expected), str::from_utf8(got)) else {
            return false;
        };
        if self.case_sensitive {
            letters::are_equal(expected, got)
        } else {
            letters::are_equal_in_any_case(expected, got)
        }
    }

    fn is_close(&self, expected: f64, got: f64) -> bool {
        let relative = self.relative_tolerance.map(|tolerance| tolerance * expected.abs());
        let mut tolerances = self.absolute_tolerance.into_iter().chain(relative);
        tolerances.any(|most| (got - expected).abs() <= most)
    }

    fn inner_numbers_agree(&self, expected: &[u8], got: &[u8], format: NumberFormat) -> bool {
        let is_same = |one: &[u8], other: &[u8]| self.is_same_text(one, other);
        let Some(pairs) = numerals::paired(expected, got, format, is_same) else { return false };

        pairs.iter().all(|(first, second)| {
            let (one, other) = (first.spelled(expected), second.spelled(got));
            // Two integers in a token are parts of a name or a date, and were not rounded.
            let is_token = first.literal.len() == expected.len();
            if first.is_integer() && second.is_integer() && !is_token {
                return one == other;
            }
            match (number(one.as_bytes()), number(other.as_bytes())) {
                (Some(one), Some(other)) => self.is_close(one, other),
                _ => one == other,
            }
        })
    }
}

impl Difference {
    /// `noun` is what a token is called.
    pub fn describe(&self, noun: &str) -> String {
        let (expected, got) = (self.expected.token.as_deref(), self.got.token.as_deref());
        let shared = expected.zip(got).map_or(0, |(expected, got)| shared_start(expected, got));
        let shown = |token: &[u8]| match shared {
            ..20 => text::one_line(token, 24),
            _ => format!("…{}", text::one_line(&token[text::char_start(token, shared - 10)..], 24)),
        };
        let cause = match (expected.map(shown), got.map(shown)) {
            (Some(expected), Some(got)) => format!("expected {expected}, got {got}"),
            (Some(expected), None) => format!("expected {expected}, but the output ends"),
            (None, got) => format!("expected the end, got {}", got.unwrap_or_default()),
        };
        format!("{noun} {}: {cause}", self.token)
    }
}

fn shared_start(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}

/// Reads runs of white space and of other bytes.
struct Pieces<'a> {
    reader: Box<dyn BufRead + 'a>,
    /// Empty at the end.
    piece: Vec<u8>,
    /// It belongs to the same run as the piece before.
    continues: bool,
    end: u64,
    longest: usize,
}

impl<'a> Pieces<'a> {
    fn new(blob: &'a Blob, longest: usize) -> Result<Self> {
        Ok(Self { reader: blob.reader()?, piece: Vec::new(), continues: false, end: 0, longest })
    }

    fn advance(&mut self, keeps_spaces: bool) -> Result<()> {
        let mut last = self.piece.last().map(is_space);
        self.piece.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            let Some(is_white) = buffer.first().map(is_space) else { return Ok(()) };
            if self.piece.last().is_some_and(|byte| is_space(byte) != is_white) {
                return Ok(());
            }
            let room = &buffer[..buffer.len().min(self.longest - self.piece.len())];
            let length = room.iter().position(|byte| is_space(byte) != is_white);
            let (length, has_ended) = (length.unwrap_or(room.len()), length.is_some());
            if self.piece.is_empty() {
                self.continues = last.replace(is_white) == Some(is_white);
            }
            if keeps_spaces || !is_white {
                self.piece.extend_from_slice(&room[..length]);
            }
            self.reader.consume(length);
            self.end += length as u64;
            if (has_ended && !self.piece.is_empty()) || self.piece.len() == self.longest {
                return Ok(());
            }
        }
    }

    fn side(self, shared: usize) -> Side {
        let offset = self.end - (self.piece.len() - shared) as u64;
        Side { token: Some(self.piece).filter(|piece| !piece.is_empty()), offset }
    }
}

/// The white space that parts tokens: ASCII's, with the vertical tab.
pub fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

pub fn split(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(is_space).filter(|token| !token.is_empty())
}

/// Rust reads just the format's decimal numbers, and `inf` and `nan`, which are not finite.
pub fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::compare::Comparison;
    use crate::ruling::Ruling;

    fn check(tokens: TokenRules, answer: &Blob, output: &Blob) -> Ruling {
        Comparison { tokens, ..Comparison::default() }.check(answer, output).unwrap()
    }

    fn blob(text: &str) -> Blob {
        Blob::collect(text.as_bytes()).unwrap()
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn streaming_agrees_with_splitting(
            length in PIECE - 3..PIECE + 2,
            answer in "[ab \n]{0,5}",
            output in "[ab \n]{0,5}",
        ) {
            let [answer, output] = [answer, output].map(|end| "a".repeat(length) + &end);
            let ruling = check(TokenRules::default(), &blob(&answer), &blob(&output));
            prop_assert_eq!(ruling.accepted, answer.split_whitespace().eq(output.split_whitespace()));
        }
    }

    #[test]
    fn a_late_difference_in_a_token_is_shown() {
        let [answer, output] = ["1", "2"].map(|end| blob(&("9".repeat(99) + end)));
        let ruling = check(TokenRules::default(), &answer, &output);
        assert_eq!(ruling.message, "token 1: expected …99999999991, got …99999999992");
    }

    fn rules(flags: &str) -> Result<TokenRules> {
        TokenRules::parse(&flags.split_whitespace().map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn follows_the_specification() {
        for (flags, answer, output, accepted) in [
            ("", "Yes 1\n", " yes\x0b1\r\n\n", true),
            ("", "1", "1.0", false),
            ("", "1", "1 1", false),
            ("", "1 1", "1", false),
            ("", "a", "a\0b", false),
            ("case_sensitive", "Yes", "yes", false),
            ("space_change_sensitive", "a b\n", "A b\n", true),
            ("space_change_sensitive", "a b\n", "a b", false),
            ("space_change_sensitive", "a ", " a", false),
            ("float_tolerance 1e-3", "1 x", "+1.0005E0 X", true),
            ("float_tolerance 1e-3", "0.5 5", ".5 5.", true),
            ("float_tolerance 1e-3", "1", "nan", false),
            ("float_tolerance 1e-3", "1", "inf", false),
            ("float_tolerance 1e-3", "1", "0x1", false),
            ("float_tolerance 1e-3", "nan", "NaN", true),
            ("float_absolute_tolerance 0.5", "1000", "1001", false),
            ("float_relative_tolerance 0.01", "-1000", "-1009", true),
            ("float_relative_tolerance 0.01", "0", "0.001", false),
            (
                "float_relative_tolerance 0.01 float_absolute_tolerance 0.01",
                "0 1000",
                "0.001 1001",
                true,
            ),
        ] {
            let ruling = check(rules(flags).unwrap(), &blob(answer), &blob(output));
            assert_eq!(ruling.accepted, accepted, "{flags}: {answer:?} {output:?}");
        }
    }

    #[test]
    fn refuses_flags_that_it_cannot_honour() {
        for flags in ["exact", "float_tolerance", "float_tolerance -1", "float_tolerance nan"] {
            assert!(rules(flags).is_err(), "{flags}");
        }
    }
}
