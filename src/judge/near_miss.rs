//! Rejected outputs that hold the right answer after all. They are named, and stay rejected.

use std::collections::HashSet;

use anyhow::Result;

use crate::blob::Blob;
use crate::jury::Jury;
use crate::problem::{Problem, Test};
use crate::program::Run;
use crate::report::Slip;
use crate::tokens::{self, TokenRules};

/// Larger outputs are not searched.
const MAX_BYTES: u64 = 1 << 20;
/// A prompt or a label often ends in one of these, with no space after it.
const PROMPT_ENDS: &[u8] = b":=>?";

pub fn find(
    jury: &mut Jury<'_>,
    problem: &Problem,
    test: &Test,
    run: &Run,
) -> Result<Option<Slip>> {
    let output = run.output(&problem.named_files);
    if output.is_empty() {
        let written = run.written.as_ref().map(|(_, file)| (file, Slip::WrittenToFile));
        let elsewhere = written.into_iter().chain([
            (&run.stdout, Slip::PrintedInsteadOfWritten),
            (&run.stderr, Slip::OnStandardError),
        ]);
        return Ok(elsewhere
            .into_iter()
            .find(|(file, _)| is_accepted(jury, test, file))
            .map(|(_, slip)| slip));
    }
    if output.len().max(test.answer.len()) > MAX_BYTES {
        return Ok(None);
    }
    if jury.differs_only_in_case(test, &output)? {
        return Ok(Some(Slip::LetterCase));
    }
    let (rules, answer, output) = (jury.token_rules(test)?, test.answer.read()?, output.read()?);
    let is_echo = test.input.len() <= MAX_BYTES
        && tokens::split(&test.input.read()?).eq(tokens::split(&output));
    if !is_echo && has_extra_text(&rules, &answer, &output) {
        return Ok(Some(Slip::ExtraText));
    }
    if !problem.checker.has_one_right_answer() {
        let end = last_lines(&output, lines(&answer).count())
            .filter(|end| end.len() < output.trim_ascii().len());
        return Ok(end
            .filter(|end| is_accepted(jury, test, &end.clone().into()))
            .map(|_| Slip::ExtraText));
    }
    Ok(is_nearly_equal(&rules, &answer, &output).then_some(Slip::Precision))
}

fn is_accepted(jury: &mut Jury<'_>, test: &Test, output: &Blob) -> bool {
    !output.is_empty() && jury.check(test, output).is_ok_and(|ruling| ruling.accepted)
}

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

/// The end of the output, without a prompt before it.
fn last_lines(output: &[u8], count: usize) -> Option<Vec<u8>> {
    let mut last: Vec<&[u8]> = lines(output).rev().take(count).collect();
    let first = last.last_mut()?;
    *first = first.rsplit(|byte| b":?>".contains(byte)).next()?.trim_ascii();
    last.reverse();
    Some(last.join(&b'\n'))
}

/// Whether each line of the answer is in the output, in order, with more besides: lines of its
/// own, or words on the same line. More numbers on the same line are just a wrong answer.
fn has_extra_text(rules: &TokenRules, answer: &[u8], output: &[u8]) -> bool {
    let vocabulary: HashSet<Vec<u8>> =
        tokens::split(answer).map(<[u8]>::to_ascii_lowercase).collect();
    let is_number = |token: &[u8]| tokens::number(token).is_some();
    let is_word = |token: &&[u8]| {
        !is_number(token) && token.len() > 1 && !vocabulary.contains(&token.to_ascii_lowercase())
    };
    // None if the line does not hold what is wanted, and else whether it holds nothing more.
    let holds = |line: &[u8], wanted: &[&[u8]]| {
        let agree = |got: &[&[u8]]| {
            got.len() == wanted.len() && wanted.iter().zip(got).all(|(a, b)| rules.agree(a, b))
        };
        if agree(&tokens::split(line).collect::<Vec<_>>()) {
            return Some(true);
        }
        let pieces = tokens::split(line)
            .flat_map(|it| it.split_inclusive(|byte| PROMPT_ENDS.contains(byte)));
        let pieces: Vec<&[u8]> = pieces.map(without_punctuation).collect();
        let (before, end) = pieces.split_at(pieces.len().saturating_sub(wanted.len()));
        // Before a word, another may be part of the answer, as in `not possible`.
        let is_label = |last: &&[u8]| {
            (is_word(last) && is_number(wanted[0]))
                || last.last().is_some_and(|byte| PROMPT_ENDS.contains(byte))
        };
        (agree(end) && before.last().is_none_or(is_label)).then_some(false)
    };
    let (mut got, mut all_are_bare, mut wanted) = (lines(output), true, Vec::new());
    for line in lines(answer) {
        wanted = tokens::split(line).collect();
        let Some(is_bare) = got.find_map(|line| holds(line, &wanted)) else { return false };
        all_are_bare &= is_bare;
    }
    // After a line with a label, one that looks like an answer is the answer.
    let is_like_answer =
        |line: &[u8]| tokens::split(line).map(is_number).eq(wanted.iter().map(|it| is_number(it)));
    let has_later_answer = got.any(|line| is_like_answer(line) && holds(line, &wanted).is_none());
    // Among many bare numbers a short answer turns up by chance.
    let is_telling = !all_are_bare
        || tokens::split(output).any(|it| is_word(&it))
        || is_at_an_end(answer, output);
    !vocabulary.is_empty()
        && is_telling
        && (all_are_bare || !has_later_answer)
        && tokens::split(output).ne(tokens::split(answer))
}

fn without_punctuation(token: &[u8]) -> &[u8] {
    let start = token.iter().take_while(|byte| b"[(".contains(byte)).count();
    let end = token.len()
        - token[start..].iter().rev().take_while(|byte| b".,;!)]".contains(byte)).count();
    &token[start..end]
}

fn is_at_an_end(answer: &[u8], output: &[u8]) -> bool {
    let (answer, output): (Vec<&[u8]>, Vec<&[u8]>) =
        (lines(answer).collect(), lines(output).collect());
    output.ends_with(&answer) || output.starts_with(&answer)
}

/// Whether only fractions differ, and by no more than rounding to two or more places would explain.
fn is_nearly_equal(rules: &TokenRules, answer: &[u8], output: &[u8]) -> bool {
    let places =
        |token: &[u8]| token.iter().skip_while(|byte| **byte != b'.').skip(1).count() as i32;
    let is_near = |(expected, got): (&[u8], &[u8])| {
        let has_fraction =
            [expected, got].iter().any(|it| it.iter().any(|byte| b".eE".contains(byte)));
        let numbers = tokens::number(expected).zip(tokens::number(got)).filter(|_| has_fraction);
        let rounding = 0.51 * 0.1_f64.powi(places(expected).min(places(got)).max(2));
        rules.agree(expected, got)
            || numbers.is_some_and(|(a, b)| (a - b).abs() <= rounding.max(1e-4 * a.abs()))
    };
    let pairs = || tokens::split(answer).zip(tokens::split(output));
    tokens::split(answer).count() == tokens::split(output).count()
        && pairs().all(is_near)
        && !pairs().all(|(a, b)| rules.agree(a, b))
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
            ("3", "1 2\n3", true),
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
        ] {
            assert_eq!(
                has_extra_text(&TokenRules::default(), answer.as_bytes(), output.as_bytes()),
                is_extra,
                "{output}"
            );
        }
    }

    #[test]
    fn rounding_is_told_from_a_wrong_number() {
        for (answer, output, is_near) in [
            ("0.333333", "0.33", true),
            ("3", "3.0", true),
            ("100000", "100001", false),
            ("0.5", "0.6", false),
            ("0.000001", "0.000009", false),
        ] {
            assert_eq!(
                is_nearly_equal(&TokenRules::default(), answer.as_bytes(), output.as_bytes()),
                is_near,
                "{output}"
            );
        }
    }
}
