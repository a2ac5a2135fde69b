//! The package format's default output validator.

use anyhow::{Context, Result, bail};

use crate::diff::{is_space, tokens};
use crate::puzzle::Judgement;
use crate::text;

#[derive(Debug, Default)]
pub struct TokenRules {
    case_sensitive: bool,
    space_change_sensitive: bool,
    absolute_tolerance: Option<f64>,
    relative_tolerance: Option<f64>,
}

impl TokenRules {
    /// Of two settings of one tolerance, the later holds: groups add to a problem's flags.
    pub fn parse(flags: &[String]) -> Result<Self> {
        let mut rules = Self::default();
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut tolerance = || {
                let value = flags
                    .next()
                    .and_then(|value| number(value.as_bytes()))
                    .filter(|value| *value >= 0.0);
                value
                    .map(Some)
                    .with_context(|| format!("{flag} needs a number that is not negative"))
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

    pub fn check(&self, answer: &[u8], output: &[u8]) -> Judgement {
        let shown = |token: &[u8]| text::one_line(token, 24);
        let (mut expected, mut got) = (tokens(answer), tokens(output));
        let mut place: usize = 0;
        let cause = loop {
            place += 1;
            match (expected.next(), got.next()) {
                (Some(expected), Some(got)) if self.agree(expected, got) => {}
                (Some(expected), Some(got)) => {
                    break format!(
                        "token {place}: expected {}, got {}",
                        shown(expected),
                        shown(got)
                    );
                }
                (Some(expected), None) => {
                    break format!(
                        "token {place}: expected {}, but the output ends",
                        shown(expected)
                    );
                }
                (None, Some(got)) => {
                    break format!("token {place}: expected the end, got {}", shown(got));
                }
                (None, None)
                    if self.space_change_sensitive && !spacing(answer).eq(spacing(output)) =>
                {
                    break "the tokens are right, but the white space differs".to_owned();
                }
                (None, None) => return Judgement::Accepted,
            }
        };
        Judgement::Rejected(cause)
    }

    fn agree(&self, expected: &[u8], got: &[u8]) -> bool {
        let has_tolerance = self.absolute_tolerance.or(self.relative_tolerance).is_some();
        match has_tolerance.then(|| number(expected)).flatten() {
            Some(expected) => number(got).is_some_and(|got| {
                let relative = self.relative_tolerance.map(|tolerance| tolerance * expected.abs());
                self.absolute_tolerance
                    .into_iter()
                    .chain(relative)
                    .any(|most| (got - expected).abs() <= most)
            }),
            None if self.case_sensitive => expected == got,
            None => expected.eq_ignore_ascii_case(got),
        }
    }
}

/// Rust reads just the format's decimal numbers, and `inf` and `nan`, which are not finite.
pub(super) fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|value| value.is_finite())
}

/// Each run of white space, and an empty slice for each token.
fn spacing(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|a, b| is_space(a) == is_space(b))
        .map(|run| if is_space(&run[0]) { run } else { &[] })
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let judgement = rules(flags).unwrap().check(answer.as_bytes(), output.as_bytes());
            assert_eq!(
                judgement == Judgement::Accepted,
                accepted,
                "{flags}: {answer:?} {output:?}"
            );
        }
    }

    #[test]
    fn refuses_flags_that_it_cannot_honour() {
        for flags in ["exact", "float_tolerance", "float_tolerance -1", "float_tolerance nan"] {
            assert!(rules(flags).is_err(), "{flags}");
        }
    }
}
