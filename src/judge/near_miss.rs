//! Finds near misses: rejected outputs that contain the right answer. The report names the
//! mistake, and the output stays rejected.

use anyhow::Result;

use super::extra_text::{has_extra_text, last_lines, lines};
use super::stack_trace;
use super::wording::{differs_only_in_wording, has_same_numbers};
use crate::blob::Blob;
use crate::compare::{Compare, Selected};
use crate::jury::Jury;
use crate::problem::{Checker, Problem, Test};
use crate::program::Run;
use crate::report::{ErrorExit, NearMiss, NearMissKind, Remedy};
use crate::tokens::{self, TokenRules, numerals};

/// Larger outputs are not searched.
const MAX_BYTES: u64 = 1 << 20;
/// The exceptions with which runtimes report that the input has ended.
const END_OF_INPUT: [&str; 3] = ["EOFError", "NoSuchElementException", "EOFException"];
const PUNCTUATION: &[u8] = b".,;:!?";

pub fn find(
    jury: &mut Jury<'_>,
    problem: &Problem,
    test: &Test,
    run: &Run,
) -> Result<Option<NearMissKind>> {
    let output = run.output(&problem.settings.named_files());
    if output.is_empty() {
        return Ok(find_misplaced_output(jury, test, run));
    }
    if output.len().max(test.answer.len()) > MAX_BYTES {
        return Ok(None);
    }

    let comparison = problem.comparison(test)?;
    let rules = comparison.tokens;
    let selected = comparison.select(&test.answer, &output)?;
    // Rules that ignore the case of A to Z only can reject a letter case too.
    if rules.differ_only_in_case(&selected.answer, &selected.output)?
        && comparison.token_difference(&selected)?.is_some()
    {
        return Ok(Some(NearMissKind::LetterCase));
    }

    let has_checker = !matches!(problem.checker, Checker::Tokens);
    if !has_checker && differs_only_in_white_space(&rules, &selected)? {
        return Ok(Some(NearMissKind::WhiteSpace));
    }

    let answer = selected.answer.read()?;
    let output = selected.output.read()?;
    let is_whole = !selected.is_partial;
    if is_whole && !repeats_input(test, &output)? && has_extra_text(&rules, &answer, &output) {
        return Ok(Some(NearMissKind::ExtraText));
    }

    if problem.checker.has_one_right_answer() {
        if is_nearly_equal(&rules, &answer, &output) {
            return Ok(Some(NearMissKind::Precision));
        }
    } else if ends_with_accepted_answer(jury, test, &answer, &output) {
        return Ok(Some(NearMissKind::ExtraText));
    }

    if !has_checker && differs_only_in_punctuation(&rules, &answer, &output) {
        return Ok(Some(NearMissKind::Punctuation));
    }
    if !has_checker
        && is_whole
        && differs_only_in_wording(problem, &rules, &selected.answer, &selected.output)?
    {
        return Ok(Some(NearMissKind::OtherWording));
    }
    Ok(None)
}

/// Adds the facts that decide which flags would forgive the near miss of one run.
pub fn with_remedy(
    kind: NearMissKind,
    problem: &Problem,
    test: &Test,
    run: &Run,
) -> Result<NearMiss> {
    let mut near_miss = NearMiss::new(kind, 1);
    if !run.outcome.succeeded() {
        let (exception, _) = stack_trace::last_error(&run.messages()?);
        let is_at_end = END_OF_INPUT.iter().any(|name| exception.ends_with(name));
        near_miss.error_exit =
            Some(if is_at_end { ErrorExit::ReadsPastInput } else { ErrorExit::Other });
    }
    near_miss.remedy = remedy(kind, problem, test, &run.output(&problem.settings.named_files()))?;
    Ok(near_miss)
}

fn remedy(kind: NearMissKind, problem: &Problem, test: &Test, output: &Blob) -> Result<Remedy> {
    // The rules of comparison do not apply where a checker decides.
    if !matches!(problem.checker, Checker::Tokens) {
        let needs_rule = matches!(kind, NearMissKind::ExtraText | NearMissKind::Precision);
        return Ok(if needs_rule { Remedy::NoFlag } else { Remedy::Usual });
    }

    let mut lenient = problem.comparison(test)?;
    let if_rejected = match kind {
        NearMissKind::ExtraText | NearMissKind::OtherWording => {
            lenient.mode = Compare::Numbers;
            Remedy::OnlyExtract
        }
        NearMissKind::LetterCase => {
            lenient.tokens.case_sensitive = false;
            lenient.tokens.knows_all_alphabets = true;
            Remedy::NoFlag
        }
        _ => return Ok(Remedy::Usual),
    };
    Ok(if lenient.check(&test.answer, output)?.accepted { Remedy::Usual } else { if_rejected })
}

/// For a rejected output. `It is positive` is near `It is positive.`, but `#..` is not near `#.`.
fn differs_only_in_punctuation(rules: &TokenRules, answer: &[u8], output: &[u8]) -> bool {
    let agree = |(expected, got)| rules.agree(without_last_mark(expected), without_last_mark(got));
    tokens::split(answer).count() == tokens::split(output).count()
        && tokens::split(answer).zip(tokens::split(output)).all(agree)
}

fn without_last_mark(token: &[u8]) -> &[u8] {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    match token.split_last() {
        Some((mark, word)) if PUNCTUATION.contains(mark) && word.last().is_some_and(is_in_word) => {
            word
        }
        _ => token,
    }
}

/// For a rejected output. `Sum:5` is near `Sum: 5`, but `1 23` is not near `12 3`.
fn differs_only_in_white_space(rules: &TokenRules, selected: &Selected) -> Result<bool> {
    let Selected { answer, output, .. } = selected;
    if rules.difference(answer, output)?.is_none() {
        return Ok(rules.space_change_sensitive);
    }

    let joined = |file: &Blob| -> Result<Vec<u8>> {
        Ok(tokens::split(&file.read()?).flatten().copied().collect())
    };
    Ok(joined(answer)? == joined(output)? && has_same_numbers(rules, answer, output)?)
}

/// Looks for the right answer in the other places that the program wrote to.
fn find_misplaced_output(jury: &mut Jury<'_>, test: &Test, run: &Run) -> Option<NearMissKind> {
    if let Some((_, file)) = &run.written
        && is_accepted(jury, test, file)
    {
        Some(NearMissKind::WrittenToFile)
    } else if is_accepted(jury, test, &run.stdout) {
        Some(NearMissKind::PrintedInsteadOfWritten)
    } else if is_accepted(jury, test, &run.stderr) {
        Some(NearMissKind::OnStandardError)
    } else {
        None
    }
}

fn is_accepted(jury: &mut Jury<'_>, test: &Test, output: &Blob) -> bool {
    !output.is_empty() && jury.check(test, output).is_ok_and(|ruling| ruling.accepted)
}

/// A copy of the input may contain the answer by chance.
fn repeats_input(test: &Test, output: &[u8]) -> Result<bool> {
    if test.input.len() > MAX_BYTES {
        return Ok(false);
    }
    let input = test.input.read()?;
    Ok(tokens::split(&input).eq(tokens::split(output)))
}

/// Whether the checker accepts the end of the output, cut to as many lines as the answer has.
fn ends_with_accepted_answer(
    jury: &mut Jury<'_>,
    test: &Test,
    answer: &[u8],
    output: &[u8],
) -> bool {
    let Some(end) = last_lines(output, lines(answer).count()) else { return false };
    // More numbers before the answer are no prompt: they are a longer, wrong answer.
    let count_words =
        |text: &[u8]| tokens::split(text).filter(|token| tokens::number(token).is_none()).count();
    count_words(output) > count_words(&end) && is_accepted(jury, test, &end.into())
}

/// Whether the output differs from the answer, but only in how its numbers are rounded.
fn is_nearly_equal(rules: &TokenRules, answer: &[u8], output: &[u8]) -> bool {
    if tokens::split(answer).count() != tokens::split(output).count() {
        return false;
    }

    let mut differs = false;
    for (expected, got) in tokens::split(answer).zip(tokens::split(output)) {
        if rules.agree(expected, got) {
            continue;
        }
        if !has_other_rounding(rules, expected, got) {
            return false;
        }
        differs = true;
    }
    differs
}

/// Whether two tokens differ only in how their numbers are rounded, as `(0.33,` and `(0.333,` do.
fn has_other_rounding(rules: &TokenRules, expected: &[u8], got: &[u8]) -> bool {
    let is_same = |one: &[u8], other: &[u8]| rules.is_same_text(one, other);
    let format = rules.inner_numbers.unwrap_or_default();
    let Some(pairs) = numerals::paired(expected, got, format, is_same) else {
        return differs_by_rounding(expected, got);
    };

    let mut differs = false;
    for (first, second) in pairs {
        let (one, other) = (first.spelled(expected), second.spelled(got));
        if one != other && !differs_by_rounding(one.as_bytes(), other.as_bytes()) {
            return false;
        }
        differs |= one != other;
    }
    differs
}

/// Whether rounding to two or more decimal places, or a small relative error, explains the
/// difference. Two different integers are never close enough.
fn differs_by_rounding(expected: &[u8], got: &[u8]) -> bool {
    let is_decimal = |token: &[u8]| token.iter().any(|byte| b".eE".contains(byte));
    if !is_decimal(expected) && !is_decimal(got) {
        return false;
    }
    let Some(expected_value) = tokens::number(expected) else { return false };
    let Some(got_value) = tokens::number(got) else { return false };

    let places = decimal_places(expected).min(decimal_places(got)).max(2);
    let rounding_error = 0.51 * 0.1_f64.powi(places as i32);
    let relative_error = 1e-4 * expected_value.abs();
    (expected_value - got_value).abs() <= rounding_error.max(relative_error)
}

fn decimal_places(number: &[u8]) -> usize {
    match number.iter().position(|&byte| byte == b'.') {
        Some(point) => number.len() - point - 1,
        None => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_told_from_a_wrong_number() {
        for (answer, output, is_near) in [
            ("0.333333", "0.33", true),
            ("3", "3.0", true),
            ("(0.333, 3.000)", "(0.3333, 3.0000)", true),
            ("x=0.333", "y=0.3333", false),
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
