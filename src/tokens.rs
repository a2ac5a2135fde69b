//! Compares an output with an answer, token by token, as the ICPC default output validator does.

use std::io::BufRead;

use anyhow::{Context, Result, bail};

use crate::blob::Blob;
use crate::text;

/// A longer token is compared in pieces, so that memory stays flat.
const PIECE: usize = 64 << 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct TokenRules {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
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
        let ignoring_case = Self { case_sensitive: false, ..*self };
        let respecting_case = Self { case_sensitive: true, ..*self };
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
        let (mut expected, mut got) = (Pieces::new(answer)?, Pieces::new(output)?);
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
        match self.has_tolerance().then(|| number(expected)).flatten() {
            Some(expected) => number(got).is_some_and(|got| {
                let relative = self.relative_tolerance.map(|tolerance| tolerance * expected.abs());
                let mut tolerances = self.absolute_tolerance.into_iter().chain(relative);
                tolerances.any(|most| (got - expected).abs() <= most)
            }),
            None => !self.case_sensitive && expected.eq_ignore_ascii_case(got),
        }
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
}

impl<'a> Pieces<'a> {
    fn new(blob: &'a Blob) -> Result<Self> {
        Ok(Self { reader: blob.reader()?, piece: Vec::new(), continues: false, end: 0 })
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
            let room = &buffer[..buffer.len().min(PIECE - self.piece.len())];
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
            if (has_ended && !self.piece.is_empty()) || self.piece.len() == PIECE {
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
