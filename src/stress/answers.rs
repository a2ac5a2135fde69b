//! What an answer tells about its input, and about a program that differs from it.

use anyhow::Result;

use crate::blob::Blob;
use crate::compare::{numbers_in, without_numbers};
use crate::tokens;

/// Only the start of an answer is looked at.
const STUDIED_BYTES: u64 = 4 << 10;
/// So many tokens make the kind of an answer.
const TOKENS_OF_KIND: usize = 8;
/// A `float` and a `double` give results that differ by less than this share.
const FLOAT_ERROR: f64 = 1e-4;

/// Whether it has `nan` or `inf`.
pub fn is_undefined(answer: &Blob) -> Result<bool> {
    let start = answer.head(STUDIED_BYTES)?;
    Ok(tokens::split(&start).any(|token| matches!(token, b"nan" | b"-nan" | b"inf" | b"-inf")))
}

/// The same for answers that are alike, such as all those that are `YES` or one large number.
pub fn kind_of(answer: &Blob) -> Result<String> {
    let start = answer.head(STUDIED_BYTES)?;
    let mut words = Vec::new();
    for token in tokens::split(&start) {
        let word = match tokens::number(token) {
            Some(number) if number.abs() <= 3.0 => number.round().to_string(),
            Some(number) => format!("{}e{}", number.signum(), number.abs().log10().floor()),
            None => String::from_utf8_lossy(&token[..token.len().min(3)]).into_owned(),
        };
        if !words.contains(&word) {
            words.push(word);
        }
    }
    Ok(words[words.len().saturating_sub(TOKENS_OF_KIND)..].join(" "))
}

/// Whether the program may be as right as the reference: it only rounds in another way, or it has
/// a result that was too large for the reference's 32 bits.
pub fn is_excusable(answer: &Blob, output: &Blob) -> Result<bool> {
    let words = |text: &Blob| -> Result<Vec<u8>> {
        let without = without_numbers(&text.read()?);
        Ok(tokens::split(&without).flatten().copied().collect())
    };
    let expected = numbers_in(answer)?.read_text()?;
    let got = numbers_in(output)?.read_text()?;
    if expected.lines().count() != got.lines().count() || words(answer)? != words(output)? {
        return Ok(false);
    }

    let has_minus_zero = |text: &Blob| Ok::<_, anyhow::Error>(text.read_text()?.contains("-0.0"));
    if expected == got {
        return Ok(has_minus_zero(answer)? != has_minus_zero(output)?);
    }
    let last_place = last_decimal_place(&answer.read()?);
    let mut pairs = expected.lines().zip(got.lines());
    Ok(pairs.all(|(expected, got)| {
        expected == got || has_overflowed(expected, got) || is_rounded(expected, got, last_place)
    }))
}

/// 0.01 for `3.14`. None if there is no decimal number.
fn last_decimal_place(text: &[u8]) -> Option<f64> {
    let fractions = text.split(|byte| *byte == b'.').skip(1);
    let digits = fractions.map(|rest| rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    digits.filter(|digits| *digits > 0).min().map(|digits| 0.1_f64.powi(digits as i32))
}

fn is_rounded(expected: &str, got: &str, last_place: Option<f64>) -> bool {
    let (Ok(expected), Ok(got), Some(last_place)) =
        (expected.parse::<f64>(), got.parse::<f64>(), last_place)
    else {
        return false;
    };
    (expected - got).abs() <= (1.01 * last_place).max(FLOAT_ERROR * expected.abs())
}

fn has_overflowed(expected: &str, got: &str) -> bool {
    let [Ok(expected), Ok(got)] = [expected, got].map(str::parse::<f64>) else { return false };
    let limit = f64::from(u32::MAX) + 1.0;
    expected.abs() < limit && got.abs() > expected.abs() && (got - expected) % limit == 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blob(text: &'static str) -> Blob {
        text.as_bytes().into()
    }

    #[test]
    fn only_rounding_and_an_overflow_of_the_reference_are_excused() {
        for (answer, output, is_excused) in [
            ("2.68", "2.67", true),
            ("min: 123.449997", "min: 123.450000", true),
            ("-0.00", "0.00", true),
            ("-294967296", "4000000000", true),
            ("4000000000", "-294967296", false),
            ("2.68", "2.60", false),
            ("min: 1.50", "max: 1.50", false),
            ("100000", "100001", false),
            ("1 2", "1  2", false),
        ] {
            assert_eq!(is_excusable(&blob(answer), &blob(output)).unwrap(), is_excused, "{output}");
        }
    }
}
