//! What `--compare numbers` keeps of a file.

use std::io::Write;

use anyhow::Result;

use super::spooled;
use crate::blob::Blob;
use crate::tokens::numerals::{self, REACH};
use crate::tokens::{self, NumberFormat};

/// With the numbers in the plain format.
pub fn numbers_in(file: &Blob) -> Result<Blob> {
    numbers_of_format(file, NumberFormat::PLAIN)
}

/// One on each line, written so that equal values are equal text.
pub fn numbers_of_format(file: &Blob, format: NumberFormat) -> Result<Blob> {
    spooled(|numbers| {
        // The part of the file that is in memory. Its numbers before `from` are written.
        let mut text = Vec::new();
        let mut from = 0;
        let mut kept = 0;
        file.for_each_chunk(|chunk| {
            text.extend_from_slice(chunk);
            // Otherwise a huge number would be searched again for each chunk.
            if text.len() >= 2 * kept {
                from =
                    write_numbers(&text, from, text.len().saturating_sub(REACH), format, numbers)?;
                let done = from.saturating_sub(REACH);
                text.drain(..done);
                from -= done;
                kept = text.len();
            }
            Ok(true)
        })?;
        write_numbers(&text, from, text.len(), format, numbers)?;
        Ok(())
    })
}

/// The text with a space in place of each number.
pub fn without_numbers(text: &[u8]) -> Vec<u8> {
    let mut rest = Vec::new();
    let mut from = 0;
    for numeral in numerals::all(text, NumberFormat::PLAIN) {
        rest.extend_from_slice(&text[from..numeral.literal.start]);
        rest.push(b' ');
        from = numeral.literal.end;
    }
    rest.extend_from_slice(&text[from..]);
    rest
}

/// Writes the numbers that end by `end`, and returns where the search must go on.
fn write_numbers(
    text: &[u8],
    mut from: usize,
    end: usize,
    format: NumberFormat,
    numbers: &mut dyn Write,
) -> Result<usize> {
    let mut unread = text.len();
    while let Some(numeral) = numerals::next(text, from, format) {
        if numeral.whole.end > end {
            unread = numeral.digits.start;
            break;
        }
        write_plainly(&numeral.spelled(text), numbers)?;
        from = numeral.whole.end;
    }
    // The sign of the next number may have been read already.
    Ok(from.max(unread.saturating_sub(2 * REACH)))
}

/// Works on the digits, because a float cannot tell long numbers apart.
fn write_plainly(number: &str, numbers: &mut dyn Write) -> Result<()> {
    if number.contains(['e', 'E']) {
        return match tokens::number(number.as_bytes()) {
            Some(value) if value == 0.0 || (1e-20..1e20).contains(&value.abs()) => {
                write_plainly(&value.to_string(), numbers)
            }
            Some(value) => Ok(writeln!(numbers, "{value:e}")?),
            None => Ok(writeln!(numbers, "{number}")?),
        };
    }

    let digits = number.trim_start_matches('-');
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let whole = whole.trim_start_matches('0');
    let fraction = fraction.trim_end_matches('0');

    let is_zero = whole.is_empty() && fraction.is_empty();
    let sign = if number.starts_with('-') && !is_zero { "-" } else { "" };
    let whole = if whole.is_empty() { "0" } else { whole };
    let point = if fraction.is_empty() { "" } else { "." };
    Ok(writeln!(numbers, "{sign}{whole}{point}{fraction}")?)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str, format: &str) -> String {
        let file = Blob::collect(text.as_bytes()).unwrap();
        let numbers = numbers_of_format(&file, format.parse().unwrap()).unwrap();
        numbers.read_text().unwrap().trim().replace('\n', " ")
    }

    #[test]
    fn points_and_signs_are_read_as_people_mean_them() {
        for (format, text, expected) in [
            ("1234.5", "1.2.2024 1.20.2024.", "1 2 2024 1 20 2024"),
            ("1234.5", "1.50. \u{2212}5 -\u{2212}.5 \u{2013}7", "1.5 -5 -0.5 -7"),
            ("1234.5", "1.00-2.00i", "1 -2"),
            ("1234.5", "-$6.00 $-6 -€6 -R$ 6 \u{2212}£6", "-6 -6 -6 -6 -6"),
            ("1234.5", "3,05 - 6 (7)", "3 5 6 7"),
            ("1234,5", "3,05 -0,50, 7.5 .5 1,2,3 1,0.5", "3.05 -0.5 7.5 0.5 1 2 3 1 0.5"),
            ("1,234.5", "1,234,567.80 1,23 0,123", "1234567.8 1 23 0 123"),
            ("1.234,5", "1.234 1.234,50 1.5 1.2.2024", "1234 1234.5 1.5 1 2 2024"),
            ("1 234,5", "1 234,5 1\u{a0}000 1 23", "1234.5 1000 1 23"),
            ("1'234.5", "1'234 1’000", "1234 1000"),
            ("- 1234.5", "- 6, - $6, -EUR 6, e-pin 6, --- 6", "-6 -6 -6 6 6"),
            ("(1,234.5)", "(6.00) ($1,000) f(6) (6, 7)", "-6 -1000 6 6 7"),
            ("1234,5-", "6,50- 7", "-6.5 7"),
        ] {
            assert_eq!(read(text, format), expected, "{format}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn a_number_is_the_same_wherever_a_chunk_ends(
            length in (128_usize << 10) - 60..128 << 10,
            text in "[-01.,$€e( )]{0,60}",
            format in prop::sample::select(&["1234.5", "- 1 234,5", "(1,234.5)", "1.234,5-"][..]),
        ) {
            prop_assert_eq!(read(&("\n".repeat(length) + &text), format), read(&text, format));
        }
    }
}
