//! Recognises an output that is the right answer plus prompts, labels or debugging lines.

use std::collections::HashSet;

use crate::tokens::{self, TokenRules, letters};

/// A prompt or a label often ends in one of these, with no space after it.
const PROMPT_ENDS: &[u8] = b":=>?";

struct Matcher<'a> {
    rules: &'a TokenRules,
    /// In lower case.
    answer_tokens: HashSet<String>,
    /// Some line of the answer is a single word, such as `YES`.
    has_one_word_line: bool,
}

/// Whether the output has every line of the answer, in order, and also some extra text. That can
/// be whole lines, or words before the answer. More numbers, or more lines like the answer's own,
/// are just a wrong answer.
pub fn has_extra_text(rules: &TokenRules, answer: &[u8], output: &[u8]) -> bool {
    let answer_tokens: HashSet<String> = tokens::split(answer).map(in_lower_case).collect();
    if answer_tokens.is_empty() || tokens::split(output).eq(tokens::split(answer)) {
        return false;
    }
    let has_one_word_line = lines(answer).any(is_one_word);
    let matcher = Matcher { rules, answer_tokens, has_one_word_line };

    let mut answer_lines = lines(answer).map(|line| tokens::split(line).collect::<Vec<_>>());
    let mut wanted = answer_lines.next();
    for line in lines(output) {
        if wanted.as_ref().is_some_and(|wanted| matcher.ends_with(line, wanted)) {
            wanted = answer_lines.next();
        } else if !matcher.is_remark(line) {
            return false;
        }
    }
    wanted.is_none()
}

impl Matcher<'_> {
    /// Whether the line cannot be taken for one more line of the answer.
    fn is_remark(&self, line: &[u8]) -> bool {
        if self.has_one_word_line && is_one_word(line) {
            return false;
        }
        tokens::split(line).any(|token| !is_number(token) && !self.is_in_answer(token))
    }

    fn is_in_answer(&self, token: &[u8]) -> bool {
        self.answer_tokens.contains(&in_lower_case(token))
    }

    /// Whether the line is the `wanted` tokens, perhaps with a label or punctuation, as in
    /// `The sum is 3.`
    fn ends_with(&self, line: &[u8], wanted: &[&[u8]]) -> bool {
        let line_tokens: Vec<&[u8]> = tokens::split(line).collect();
        if self.agree(wanted, &line_tokens) {
            return true;
        }

        // `sum=3.` becomes `sum=` and `3`.
        let mut pieces = Vec::new();
        for token in line_tokens {
            let parts = token.split_inclusive(|byte| PROMPT_ENDS.contains(byte));
            pieces.extend(parts.map(without_punctuation));
        }

        let (before, end) = pieces.split_at(pieces.len().saturating_sub(wanted.len()));
        self.agree(wanted, end) && before.last().is_none_or(|last| self.is_label(last, wanted))
    }

    fn agree(&self, wanted: &[&[u8]], got: &[&[u8]]) -> bool {
        wanted.len() == got.len()
            && wanted.iter().zip(got).all(|(wanted, got)| self.rules.agree(wanted, got))
    }

    /// Whether `piece`, which comes just before the `wanted` tokens, is the end of a label.
    fn is_label(&self, piece: &[u8], wanted: &[&[u8]]) -> bool {
        if piece.last().is_some_and(|byte| PROMPT_ENDS.contains(byte)) {
            return true;
        }
        // A word before another word may be part of the answer, as in `not possible`.
        self.is_extra_word(piece) && wanted.first().is_some_and(|first| is_number(first))
    }

    /// Whether the token is a word that the answer does not have.
    fn is_extra_word(&self, token: &[u8]) -> bool {
        !is_number(token) && token.len() > 1 && !self.is_in_answer(token)
    }
}

fn in_lower_case(token: &[u8]) -> String {
    letters::folded(&String::from_utf8_lossy(token))
}

fn is_number(token: &[u8]) -> bool {
    tokens::number(token).is_some()
}

/// A prompt such as `Name:` does not count.
fn is_one_word(line: &[u8]) -> bool {
    let is_prompt = line.last().is_some_and(|byte| PROMPT_ENDS.contains(byte));
    tokens::split(line).count() == 1 && !is_number(line) && !is_prompt
}

fn without_punctuation(mut token: &[u8]) -> &[u8] {
    while let [b'[' | b'(', rest @ ..] = token {
        token = rest;
    }
    while let [rest @ .., b'.' | b',' | b';' | b'!' | b')' | b']'] = token {
        token = rest;
    }
    token
}

/// The lines that are not blank, trimmed.
pub fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

/// The last `count` lines of the output, without any prompt at the start of the first of them.
pub fn last_lines(output: &[u8], count: usize) -> Option<Vec<u8>> {
    let mut last: Vec<&[u8]> = lines(output).rev().take(count).collect();
    last.reverse();

    let first = last.first_mut()?;
    let after_prompt = first.rsplit(|byte| b":?>".contains(byte)).next()?;
    *first = after_prompt.trim_ascii();
    Some(last.join(&b'\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extra_text_is_told_from_a_wrong_answer() {
        for (answer, output, is_extra) in [
            ("3", "Enter two numbers: 3", true),
            ("3", "a? b? The sum is 3", true),
            ("3", "sum=3", true),
            ("3", "> 3", true),
            ("1 2\n3", "debug: n = 2\n1 2\nnext\n3\ndone", true),
            ("3", "1 2\n3", false),
            ("1\n2\n3", "0\n1\n2\n3", false),
            ("6 is the median", "6 is the median\n8 is the median", false),
            ("YES", "YES\nNO", false),
            ("YES", "Number:\nYES", true),
            ("3", "The sum is 3.", true),
            ("1 2", "[1, 2]", true),
            ("possible", "not possible", false),
            ("possible", "debug: possible\nimpossible", false),
            ("3", "debug 3\n-1", false),
            ("3", "1 2 3", false),
            ("3", "1\n3\n5", false),
            ("3", "The sum is 4", false),
            ("3", "13", false),
            ("P", "N P", false),
            ("", "hello", false),
            // A vertical tab makes a line that has no tokens.
            ("\x0b\n3", "hello\n4", false),
        ] {
            assert_eq!(
                has_extra_text(&TokenRules::default(), answer.as_bytes(), output.as_bytes()),
                is_extra,
                "{output}"
            );
        }
    }
}
