//! Cuts one line of a spec into tokens. People paste bounds from statements, so it reads those too.

use super::Mistake;
use crate::spec::number::{Decimal, Ratio};

const MAX_TOKENS: usize = 400;
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// Each way to write a symbol, and the symbol. Longer ones come first.
#[rustfmt::skip]
const SYMBOLS: &[(&str, &str)] = &[
    ("<=", "<="), ("≤", "<="), ("⩽", "<="), (">=", ">="), ("≥", ">="), ("⩾", ">="), ("==", "=="),
    ("!=", "!="), ("≠", "!="), ("=", "=="), ("<", "<"), (">", ">"), ("**", "^"), ("^", "^"),
    ("*", "*"), ("×", "*"), ("·", "*"), ("⋅", "*"), ("-", "-"), ("−", "-"), ("–", "-"), ("+", "+"),
    ("/", "/"), ("%", "%"), ("(", "("), (")", ")"), ("[", "["), ("]", "]"), (",", ","), (":", ":"),
    ("|", "|"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Lexeme {
    Name(String),
    Number(Ratio),
    /// Without its quotes.
    Text(String),
    Symbol(&'static str),
    /// What follows `is`.
    Pattern(String),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub lexeme: Lexeme,
    /// In bytes of the line.
    pub start: usize,
    pub end: usize,
}

/// `is_rule` if the line is below `where`.
pub fn tokens(line: &str, is_rule: bool) -> Result<Vec<Token>, Mistake> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = 0;
    loop {
        let rest = line[start..].trim_start();
        let follows_space = start == 0 || start + rest.len() < line.len();
        start = line.len() - rest.len();
        let Some(first) = rest.chars().next() else { break };
        if first == '#' && follows_space {
            break;
        }
        if tokens.len() == MAX_TOKENS {
            return Err(Mistake::at(
                start,
                format!("a line may have {MAX_TOKENS} parts; split this one"),
            ));
        }

        let follows_is = tokens.last().is_some_and(|last| last.lexeme == Lexeme::Name("is".into()));
        let (lexeme, length) = if follows_is && is_rule {
            let pattern = pattern_at(rest);
            (Lexeme::Pattern(pattern.to_owned()), pattern.len())
        } else if SUPERSCRIPTS.contains(first) {
            tokens.push(Token { lexeme: Lexeme::Symbol("^"), start, end: start });
            superscript(rest)
        } else {
            lexeme_at(rest, first, is_rule).map_err(|message| Mistake::at(start, message))?
        };
        tokens.push(Token { lexeme, start, end: start + length });
        start += length;
    }
    Ok(tokens)
}

fn lexeme_at(rest: &str, first: char, is_rule: bool) -> Result<(Lexeme, usize), String> {
    if first.is_ascii_digit() {
        return number(rest, is_rule);
    }
    if first.is_alphabetic() || first == '_' {
        let is_in_name = |c: char| (c.is_alphanumeric() && !SUPERSCRIPTS.contains(c)) || c == '_';
        let length = rest.find(|c| !is_in_name(c)).unwrap_or(rest.len());
        return Ok((Lexeme::Name(rest[..length].to_owned()), length));
    }
    // Word processors curl the quotes.
    for (opening, closing) in [('"', '"'), ('\'', '\''), ('“', '”')] {
        if let Some(inside) = rest.strip_prefix(opening) {
            let (text, after) = inside.split_once(closing).ok_or("this quote is not closed")?;
            return Ok((Lexeme::Text(text.to_owned()), rest.len() - after.len()));
        }
    }
    match SYMBOLS.iter().find(|(written, _)| rest.starts_with(written)) {
        Some((written, symbol)) => Ok((Lexeme::Symbol(symbol), written.len())),
        None if first == '&' => Err("write `and`".to_owned()),
        None if first == '#' => Err("put a space before the `#` of a comment".to_owned()),
        None if is_rule => Err(format!("`{first}` has no meaning in a rule")),
        None => {
            Err(format!("`{first}` has no meaning here; text that stands for itself needs quotes"))
        }
    }
}

/// Such as `12`, `0.5`, `1e5`, `200,000` and `100 000`.
fn number(rest: &str, is_rule: bool) -> Result<(Lexeme, usize), String> {
    let digits_at = |from: usize| rest[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut length = digits_at(0);
    let mut digits = rest[..length].to_owned();
    while let Some(separator) = rest[length..].chars().next()
        && is_rule
        && ",_ \u{a0}\u{2009}\u{202f}".contains(separator)
        && digits_at(length + separator.len_utf8()) == 3
    {
        length += separator.len_utf8() + 3;
        digits += &rest[length - 3..length];
    }
    if rest[length..].starts_with('.') && digits_at(length + 1) > 0 {
        let end = length + 1 + digits_at(length + 1);
        digits += &rest[length..end];
        length = end;
    }

    let too_long = || "this number has more than 18 digits".to_owned();
    let Decimal { units, decimals } = Decimal::parse(digits.as_bytes()).map_err(|_| too_long())?;
    let mut value = Ratio::decimal(units, decimals);
    if let Some(after) = rest[length..].strip_prefix(['e', 'E']) {
        let first_digit = length + 1 + usize::from(after.starts_with(['-', '+']));
        let end = first_digit + digits_at(first_digit);
        if let Ok(exponent) = rest[length + 1..end].parse() {
            value = value * Ratio::whole(10).power(Ratio::whole(exponent)).ok_or_else(too_long)?;
            length = end;
        }
    }
    Ok((Lexeme::Number(value), length))
}

fn superscript(rest: &str) -> (Lexeme, usize) {
    let (mut value, mut length) = (0_i128, 0);
    for c in rest.chars() {
        let Some(digit) = SUPERSCRIPTS.chars().position(|own| own == c) else { break };
        value = value.saturating_mul(10).saturating_add(digit as i128);
        length += c.len_utf8();
    }
    (Lexeme::Number(Ratio::whole(value)), length)
}

/// It runs up to a comment, an `and`, an `or`, or a bracket that it has not opened.
fn pattern_at(rest: &str) -> &str {
    let (mut depth, mut is_in_class, mut is_escaped) = (0, false, false);
    for (index, c) in rest.char_indices() {
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '[' => is_in_class = true,
            ']' => is_in_class = false,
            _ if is_in_class => {}
            '(' => depth += 1,
            ')' if depth == 0 => return rest[..index].trim_end(),
            ')' => depth -= 1,
            _ if c.is_whitespace() && depth == 0 => {
                let after = rest[index..].trim_start();
                if ["#", "and ", "or "].iter().any(|start| after.starts_with(start)) {
                    return &rest[..index];
                }
            }
            _ => {}
        }
    }
    rest.trim_end()
}
