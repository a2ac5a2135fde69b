//! Finds the numbers in a text, even where they touch words, as in `x=3,y=-0.5`.

use std::io::Write;
use std::ops::Range;

use anyhow::Result;

use super::spooled;
use crate::blob::Blob;
use crate::tokens;

const TYPESET_MINUS: &str = "\u{2212}";

/// One on each line, written so that equal values are equal text.
pub fn numbers_in(file: &Blob) -> Result<Blob> {
    spooled(|numbers| {
        // The bytes that could be parts of numbers, after the one byte that came before them.
        let mut run = Vec::new();
        file.for_each_chunk(|chunk| {
            for &byte in chunk {
                let may_belong = matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E')
                    || TYPESET_MINUS.as_bytes().contains(&byte);
                if !may_belong {
                    write_numbers(&run, numbers)?;
                    run.clear();
                }
                run.push(byte);
            }
            Ok(true)
        })?;
        write_numbers(&run, numbers)
    })
}

/// The text with a space in place of each number.
pub fn without_numbers(text: &[u8]) -> Vec<u8> {
    let mut rest = Vec::new();
    let mut from = 0;
    while let Some(number) = next_number(text, from) {
        rest.extend_from_slice(&text[from..number.start]);
        rest.push(b' ');
        from = number.end;
    }
    rest.extend_from_slice(&text[from..]);
    rest
}

fn write_numbers(text: &[u8], numbers: &mut dyn Write) -> Result<()> {
    let mut from = 0;
    while let Some(number) = next_number(text, from) {
        from = number.end;
        write_plainly(&str::from_utf8(&text[number])?.replace(TYPESET_MINUS, "-"), numbers)?;
    }
    Ok(())
}

fn next_number(text: &[u8], from: usize) -> Option<Range<usize>> {
    let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
    let is_one_of = |at: usize, bytes: &[u8]| text.get(at).is_some_and(|own| bytes.contains(own));
    let end_of_digits =
        |at: usize| (at..text.len()).find(|&at| !is_digit(at)).unwrap_or(text.len());
    let has_more_digits = |at: usize| is_one_of(at, b".") && is_digit(at + 1);

    let mut start = (from..text.len()).find(|&at| is_digit(at))?;
    let mut end = end_of_digits(start);

    // The point belongs to `.5`, but not in `No.5` or `wait...5`.
    let follows_text =
        start >= 2 && (text[start - 2].is_ascii_alphanumeric() || text[start - 2] == b'.');
    if start > from && text[start - 1] == b'.' && !follows_text {
        start -= 1;
    } else if has_more_digits(end) {
        // The points of a date such as `1.2.2024` are no decimal points.
        let end_of_fraction = end_of_digits(end + 1);
        let follows_point = start >= 2 && is_digit(start - 2) && has_more_digits(start - 1);
        if !follows_point && !has_more_digits(end_of_fraction) {
            end = end_of_fraction;
        }
    }

    for sign in ["-", TYPESET_MINUS] {
        if text[from..start].ends_with(sign.as_bytes()) {
            start -= sign.len();
            break;
        }
    }
    let exponent = end + 1 + usize::from(is_one_of(end + 1, b"+-"));
    if is_one_of(end, b"eE") && is_digit(exponent) {
        end = end_of_digits(exponent);
    }
    Some(start..end)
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
    use super::*;

    #[test]
    fn points_and_signs_are_read_as_people_mean_them() {
        for (text, expected) in [
            ("1.2.2024 1.20.2024.", "1 2 2024 1 20 2024"),
            ("1.50. \u{2212}5 -\u{2212}.5", "1.5 -5 -0.5"),
            ("1.00-2.00i", "1 -2"),
        ] {
            let numbers = numbers_in(&text.as_bytes().to_vec().into()).unwrap();
            assert_eq!(numbers.read_text().unwrap().trim().replace('\n', " "), expected);
        }
    }
}
