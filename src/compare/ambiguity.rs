//! Finds a number in the answers that people read in more than one way, such as `3,05` or `- 6`.
//!
//! Nothing is guessed. Each format is tried, and if one reads the answers differently, the user
//! has to choose.

use std::ops::Range;

use super::{Compare, Comparison};
use crate::tokens::numerals::{self, Numeral};
use crate::tokens::{Negative, NumberFormat};

const NO_BREAK_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];

pub struct Ambiguity {
    /// Its index among the answers.
    pub answer: usize,
    pub place: Range<usize>,
    /// The formats to choose from. The last one is how the answers are read without a choice.
    pub formats: Vec<NumberFormat>,
}

/// `answers` hold only the text in which numbers are searched for.
pub fn find(comparison: &Comparison<'_>, answers: &[String]) -> Option<Ambiguity> {
    // Where tokens are compared, spaces part them, and a distant sign is compared as text.
    let compares_tokens = comparison.mode != Compare::Numbers;

    let usual = comparison.number_format.unwrap_or_default();
    if comparison.number_format.is_none() {
        let mut others = formats_that_join_most(answers);
        others.retain(|format| !compares_tokens || format.separator != Some(b' '));
        if let Some(ambiguity) = between(others, usual, answers) {
            return Some(ambiguity);
        }
    }
    if usual.negative.is_some() || compares_tokens {
        return None;
    }
    let usual = usual.with(Negative::Touching);
    Negative::UNUSUAL.into_iter().find_map(|sign| between(vec![usual.with(sign)], usual, answers))
}

/// All the formats that the answers may have, given what the user has stated.
pub(super) fn possible_formats(
    stated: Option<NumberFormat>,
    answers: &[String],
) -> Vec<NumberFormat> {
    let mut formats = vec![stated.unwrap_or_default()];
    if stated.is_none() {
        formats.extend(formats_that_join_most(answers));
    }
    if formats[0].negative.is_none() {
        for format in formats.clone() {
            formats.extend(Negative::UNUSUAL.map(|sign| format.with(sign)));
        }
    }
    formats
}

/// The first number that the first of the `others` reads differently.
fn between(
    mut others: Vec<NumberFormat>,
    usual: NumberFormat,
    answers: &[String],
) -> Option<Ambiguity> {
    let (answer, numeral) = first_difference(*others.first()?, usual, answers)?;
    others.push(usual);
    Some(Ambiguity { answer, place: numeral.whole, formats: others })
}

fn first_difference(
    format: NumberFormat,
    usual: NumberFormat,
    answers: &[String],
) -> Option<(usize, Numeral)> {
    for (index, answer) in answers.iter().enumerate() {
        let text = answer.as_bytes();
        for (own, other) in numerals::all(text, format).zip(numerals::all(text, usual)) {
            if own.whole != other.whole || own.decimal_mark != other.decimal_mark {
                return Some((index, own));
            }
        }
    }
    None
}

/// The formats that find the fewest numbers, if that is fewer than the plain format finds. Of those
/// that read the answers alike, only the simplest is kept.
fn formats_that_join_most(answers: &[String]) -> Vec<NumberFormat> {
    let count = |format: NumberFormat| -> usize {
        answers.iter().map(|answer| numerals::all(answer.as_bytes(), format).count()).sum()
    };

    let mut fewest = count(NumberFormat::PLAIN);
    let mut best: Vec<NumberFormat> = Vec::new();
    for format in NumberFormat::UNUSUAL {
        if !may_fit(format, answers) {
            continue;
        }
        let found = count(format);
        let is_new = |known: &NumberFormat| first_difference(format, *known, answers).is_some();
        if found < fewest {
            fewest = found;
            best = vec![format];
        } else if found == fewest && !best.is_empty() && best.iter().all(is_new) {
            best.push(format);
        }
    }
    best
}

fn may_fit(format: NumberFormat, answers: &[String]) -> bool {
    let has = |marks: &[char]| answers.iter().any(|answer| answer.contains(marks));
    if format.decimal_mark == b',' && format.separator != Some(b'.') && !has(&[',']) {
        return false;
    }
    // `12 345` is two numbers, if the answers have lists such as `12 34` too.
    format.separator != Some(b' ')
        || has(&NO_BREAK_SPACES)
        || !answers.iter().any(|answer| has_list(answer.as_bytes(), format))
}

/// Whether only a space parts two numbers.
fn has_list(text: &[u8], format: NumberFormat) -> bool {
    let mut neighbours = numerals::all(text, format).zip(numerals::all(text, format).skip(1));
    neighbours.any(|(first, second)| &text[first.whole.end..second.whole.start] == b" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_choice_is_between_the_formats_that_fit() {
        for (answers, expected) in [
            ("Média: 3,05|7,50", "1234,5 or 1234.5"),
            ("1,234", "1234,5 or 1,234.5 or 1234.5"),
            ("1,234|1,234,567", "1,234.5 or 1234.5"),
            ("3,50|1.234,50", "1.234,5 or 1234.5"),
            ("Total: 12 345|Total: 7", "1 234.5 or 1234.5"),
            ("1 2|1\u{202f}234", "1 234.5 or 1234.5"),
            ("x = - 6", "- 1234.5 or -1234.5"),
            ("(6.00)", "(1234.5) or -1234.5"),
            ("6.00-", "1234.5- or -1234.5"),
            ("12 345|12 34", ""),
            ("1,2,3|1, 2|0.5,0.7|(1, 2)", ""),
            ("1.234|1.2.2024|2024-01-05|-$6.00|f(6)|--- 6", ""),
        ] {
            let answers: Vec<String> = answers.split('|').map(String::from).collect();
            let comparison = Comparison { mode: Compare::Numbers, ..Comparison::default() };
            let formats = find(&comparison, &answers).map(|it| it.formats).unwrap_or_default();
            let formats: Vec<String> = formats.into_iter().map(String::from).collect();
            assert_eq!(formats.join(" or "), expected, "{answers:?}");
        }
    }
}
