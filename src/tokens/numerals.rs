//! Finds the numbers in a text, even where they touch words, as in `x=3,y=-0.5`.

use std::ops::Range;

use super::{Negative, NumberFormat};

/// How many bytes before and after its digits can change how a number is read.
pub const REACH: usize = 24;
const GROUP_DIGITS: usize = 3;
/// As in `EUR`.
const UNIT_LETTERS: usize = 3;
const BLANKS: [char; 4] = [' ', '\u{a0}', '\u{2009}', '\u{202f}'];
const APOSTROPHES: [char; 2] = ['\'', '’'];
const MINUSES: [char; 6] = ['-', '\u{2010}', '\u{2011}', '\u{2013}', '\u{2212}', '\u{ff0d}'];
const LONG_DASH: char = '\u{2014}';

/// Where a number stands in a text.
pub struct Numeral {
    /// With its marks, and without its exponent.
    pub digits: Range<usize>,
    pub decimal_mark: Option<usize>,
    /// With its exponent, and a minus just before it.
    pub literal: Range<usize>,
    /// With its sign, wherever that is.
    pub whole: Range<usize>,
    /// Where the minus or the opening bracket is.
    pub sign: Option<usize>,
}

impl Numeral {
    /// As a program would write it, such as `-1234.50`.
    pub fn spelled(&self, text: &[u8]) -> String {
        let mut spelled = String::with_capacity(self.literal.len() + 1);
        if self.sign.is_some() {
            spelled.push('-');
        }
        for (at, &byte) in (self.digits.start..).zip(&text[self.digits.start..self.literal.end]) {
            if Some(at) == self.decimal_mark {
                spelled.push('.');
            } else if byte.is_ascii_digit() || at >= self.digits.end {
                spelled.push(char::from(byte));
            }
        }
        spelled
    }

    pub fn is_integer(&self) -> bool {
        self.decimal_mark.is_none() && self.literal.end == self.digits.end
    }
}

pub fn all(text: &[u8], format: NumberFormat) -> impl Iterator<Item = Numeral> {
    std::iter::successors(next(text, 0, format), move |last| next(text, last.whole.end, format))
}

/// The first that starts at `from` or later.
pub fn next(text: &[u8], from: usize, format: NumberFormat) -> Option<Numeral> {
    let first_digit = (from..text.len()).find(|&at| is_digit(text, at))?;
    let (digits, decimal_mark) = formatted_digits(text, first_digit, format)
        .unwrap_or_else(|| plain_digits(text, from, first_digit));

    let mut literal = digits.clone();
    let exponent = digits.end + 1 + usize::from(is_one_of(text, digits.end + 1, b"+-"));
    if is_one_of(text, digits.end, b"eE") && is_digit(text, exponent) {
        literal.end = end_of_digits(text, exponent);
    }

    let mut numeral = Numeral { digits, decimal_mark, whole: literal.clone(), literal, sign: None };
    add_sign(&mut numeral, text, from, format);
    Some(numeral)
}

fn is_digit(text: &[u8], at: usize) -> bool {
    text.get(at).is_some_and(u8::is_ascii_digit)
}

fn is_one_of(text: &[u8], at: usize, bytes: &[u8]) -> bool {
    text.get(at).is_some_and(|own| bytes.contains(own))
}

fn end_of_digits(text: &[u8], start: usize) -> usize {
    (start..text.len()).find(|&at| !is_digit(text, at)).unwrap_or(text.len())
}

/// Whether one of the `marks` is at this place, and a digit follows it.
fn goes_on(text: &[u8], at: usize, marks: &[u8]) -> bool {
    is_one_of(text, at, marks) && is_digit(text, at + 1)
}

/// Whether a digit and one of the `marks` come just before `start`.
fn continues(text: &[u8], start: usize, marks: &[u8]) -> bool {
    start >= 2 && is_digit(text, start - 2) && is_one_of(text, start - 1, marks)
}

/// The digits, and the place of their decimal point.
fn plain_digits(text: &[u8], from: usize, start: usize) -> (Range<usize>, Option<usize>) {
    let end = end_of_digits(text, start);

    // The point belongs to `.5`, but not in `No.5` or `wait...5`.
    let follows_text =
        start >= 2 && (text[start - 2].is_ascii_alphanumeric() || text[start - 2] == b'.');
    if start > from && text[start - 1] == b'.' && !follows_text {
        return (start - 1..end, Some(start - 1));
    }
    if goes_on(text, end, b".") {
        // The points of a date such as `1.2.2024` are no decimal points.
        let end_of_fraction = end_of_digits(text, end + 1);
        if !continues(text, start, b".") && !goes_on(text, end_of_fraction, b".") {
            return (start..end_of_fraction, Some(end));
        }
    }
    (start..end, None)
}

/// None if the digits and marks here are not one number of this format, as in `1,2,3`.
fn formatted_digits(
    text: &[u8],
    start: usize,
    format: NumberFormat,
) -> Option<(Range<usize>, Option<usize>)> {
    let follows_point = start > 0 && text[start - 1] == b'.';
    if format.has_plain_digits() || continues(text, start, b".,") {
        return None;
    }

    let mut end = end_of_digits(text, start);
    if let Some(separator) = format.separator
        && end - start <= GROUP_DIGITS
        && text[start] != b'0'
    {
        while let Some(group) = after_separator(text, end, separator)
            && end_of_digits(text, group) == group + GROUP_DIGITS
        {
            end = group + GROUP_DIGITS;
        }
    }

    // A point that parts no groups is a decimal point in any format.
    let mut decimal_mark = None;
    if goes_on(text, end, &[format.decimal_mark, b'.']) {
        decimal_mark = Some(end);
        end = end_of_digits(text, end + 1);
    }
    let may_be_fraction = follows_point && end == end_of_digits(text, start);
    if may_be_fraction || goes_on(text, end, b".,") {
        return None;
    }
    Some((start..end, decimal_mark))
}

fn after_separator(text: &[u8], at: usize, separator: u8) -> Option<usize> {
    let found = text_after(text, at).chars().next()?;
    let is_separator = match separator {
        b' ' => BLANKS.contains(&found),
        b'\'' => APOSTROPHES.contains(&found),
        _ => found == char::from(separator),
    };
    is_separator.then_some(at + found.len_utf8())
}

fn text_after(text: &[u8], at: usize) -> &str {
    let near = &text[at..text.len().min(at + REACH)];
    near.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

fn text_before(text: &[u8], from: usize, at: usize) -> &str {
    match text[from.max(at.saturating_sub(REACH))..at].utf8_chunks().last() {
        Some(chunk) if chunk.invalid().is_empty() => chunk.valid(),
        _ => "",
    }
}

fn add_sign(numeral: &mut Numeral, text: &[u8], from: usize, format: NumberFormat) {
    let before = text_before(text, from, numeral.digits.start);
    let origin = numeral.digits.start - before.len();
    let lead = without_currency(before);

    if let Some(rest) = lead.strip_suffix(MINUSES) {
        numeral.sign = Some(origin + rest.len());
        if lead.len() == before.len() {
            numeral.literal.start = origin + rest.len();
        }
    } else if format.negative == Some(Negative::Apart) {
        numeral.sign = before_distant_minus(lead).map(|rest| origin + rest.len());
    } else if format.negative == Some(Negative::Brackets) {
        let after = text_after(text, numeral.literal.end);
        let is_unit = |sign: char| is_currency(sign) || sign == '%' || BLANKS.contains(&sign);
        if let Some(rest) = lead.strip_suffix('(')
            && !rest.ends_with(char::is_alphanumeric)
            && let Some(tail) = after.trim_start_matches(is_unit).strip_prefix(')')
        {
            numeral.sign = Some(origin + rest.len());
            numeral.whole.end += after.len() - tail.len();
        }
    } else if format.negative == Some(Negative::Trailing) {
        let after = text_after(text, numeral.literal.end);
        if let Some(tail) = after.strip_prefix(MINUSES)
            && tail.chars().next().is_none_or(char::is_whitespace)
        {
            numeral.sign = Some(numeral.literal.end);
            numeral.whole.end += after.len() - tail.len();
        }
    }

    if let Some(sign) = numeral.sign {
        numeral.whole.start = numeral.whole.start.min(sign);
    }
}

fn is_currency(sign: char) -> bool {
    matches!(sign, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20c0}' | '＄' | '￡' | '￥')
}

/// Takes `$`, `€ ` or `R$ ` from the end.
fn without_currency(text: &str) -> &str {
    match text.trim_end_matches(BLANKS).strip_suffix(is_currency) {
        Some(rest) => rest.trim_end_matches(|letter: char| letter.is_ascii_uppercase()),
        None => text,
    }
}

/// What comes before the minus of `- `, `-EUR ` or `-Rs. `.
fn before_distant_minus(text: &str) -> Option<&str> {
    let text = text.trim_end_matches(BLANKS);
    let unit_end = text.strip_suffix('.').unwrap_or(text);
    let lead = unit_end.trim_end_matches(char::is_alphabetic);
    let letters = unit_end[lead.len()..].chars().count();

    let is_dash = |sign: char| MINUSES.contains(&sign) || sign == LONG_DASH;
    let rest = lead.strip_suffix(is_dash)?;
    let is_in_word = letters > 0 && rest.ends_with(char::is_alphanumeric);
    let is_in_ruler = rest.ends_with(is_dash);
    (letters <= UNIT_LETTERS && !is_in_word && !is_in_ruler).then_some(rest)
}

/// The numbers of two texts side by side, if `is_same` holds for all the text around them.
pub fn paired(
    one: &[u8],
    other: &[u8],
    format: NumberFormat,
    is_same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Vec<(Numeral, Numeral)>> {
    let mut pairs = Vec::new();
    let mut others = all(other, format);
    let (mut one_from, mut other_from) = (0, 0);
    for first in all(one, format) {
        let second = others.next()?;
        if !is_same(&one[one_from..first.literal.start], &other[other_from..second.literal.start]) {
            return None;
        }
        (one_from, other_from) = (first.literal.end, second.literal.end);
        pairs.push((first, second));
    }
    is_same(&one[one_from..], &other[other_from..]).then_some(pairs)
}
