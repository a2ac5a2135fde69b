//! Tries the user's rule of comparison on the problem's own answers, before anybody is graded.
//!
//! It is an error if the rule may misread an answer. The error shows that answer, and what to
//! state so that grading can go on.

use std::ops::Range;

use anyhow::{Result, bail};

use crate::blob::Blob;
use crate::compare::ambiguity::{self, Ambiguity};
use crate::compare::cuts::{self, Cut};
use crate::compare::{Compare, Comparison, as_text, ignored_words};
use crate::notice::{Notice, TestData};
use crate::problem::{Problem, Test};
use crate::tokens::{self, Negative, NumberFormat, numerals};
use crate::{interrupt, text};

/// How much of each answer is studied.
const STUDIED_BYTES: u64 = 64 << 10;
/// How much of a line an error shows before the place that it is about, and in all.
const LEAD_BYTES: usize = 30;
const COLUMNS: usize = 72;

/// The starts of the answers that the rule applies to.
#[derive(Default)]
struct Answers {
    tests: Vec<String>,
    texts: Vec<String>,
}

pub fn check(problem: &mut Problem, tests: &[Test]) -> Result<()> {
    // Tests differ only in a package's flags, and those select nothing.
    let Some(first) = tests.first() else { return Ok(()) };
    let comparison = problem.comparison(first)?;
    if !comparison.selects_parts() && !comparison.reads_numbers() {
        return Ok(());
    }

    let mut answers = Answers::default();
    let mut compared_whole = Vec::new();
    for test in tests {
        interrupt::check()?;
        if comparison.selects_parts() && comparison.parts_of(&test.answer)?.is_empty() {
            compared_whole.push(test.info.name.clone());
        } else {
            answers.tests.push(test.info.name.clone());
            answers.texts.push(studied_start(&test.answer)?);
        }
    }
    if let Some(extract) = comparison.extract
        && answers.tests.is_empty()
    {
        let wanted = if comparison.mode == Compare::Numbers { "no number" } else { "nothing" };
        bail!("--extract `{}` finds {wanted} to compare in any answer", extract.pattern());
    }

    if let Some(cut) = cuts::find(&comparison, &answers.texts) {
        bail!(describe_cut(&comparison, &cut, &answers)?);
    }
    if let Some(question) = question_about_numbers(&comparison, &answers)? {
        bail!(question);
    }

    let notices = notices(&comparison, &answers, compared_whole);
    problem.notices.extend(notices);
    Ok(())
}

/// It ends at white space, so that no word or number is cut.
fn studied_start(answer: &Blob) -> Result<String> {
    let mut start = answer.head(STUDIED_BYTES)?;
    if answer.len() > STUDIED_BYTES {
        let last_newline = memchr::memrchr(b'\n', &start);
        let end = last_newline.or_else(|| start.iter().rposition(tokens::is_space));
        start.truncate(end.unwrap_or(0));
    }
    Ok(as_text(&start))
}

fn notices(
    comparison: &Comparison<'_>,
    answers: &Answers,
    compared_whole: Vec<String>,
) -> Vec<Notice> {
    let has_pattern = comparison.extract.is_some();
    let mut notices = Vec::new();
    if !compared_whole.is_empty() {
        notices.push(TestData::ComparedWhole { tests: compared_whole, has_pattern }.into());
    }
    if comparison.selects_parts()
        && let Some(ignored) = ignored_words::find(comparison, &answers.texts)
    {
        let word = text::one_line(text::composed(&ignored.word), COLUMNS);
        let with = answers.tests[ignored.with].clone();
        let without = answers.tests[ignored.without].clone();
        notices.push(TestData::WordsNotCompared { word, with, without, has_pattern }.into());
    }
    notices
}

/// The message for a number that can be read in several ways, if there is one.
fn question_about_numbers(
    comparison: &Comparison<'_>,
    answers: &Answers,
) -> Result<Option<String>> {
    if !comparison.reads_numbers() {
        return Ok(None);
    }

    let mut texts = answers.texts.clone();
    if comparison.extract.is_some() {
        let only_pattern = Comparison { mode: Compare::Tokens, ..*comparison };
        for text in &mut texts {
            *text = only_pattern.parts_of(&text.as_bytes().to_vec().into())?.read_text()?;
        }
    }
    let Some(Ambiguity { answer, place, formats }) = ambiguity::find(comparison, &texts) else {
        return Ok(None);
    };

    let number = &texts[answer][place.clone()];
    let mut lines = vec![
        format!(
            "`{}` in the answer of test {} can be read in more than one way:",
            text::one_line(number, COLUMNS),
            answers.tests[answer]
        ),
        format!("    {}", line_at(&texts[answer], &place)),
        "Add the flag that reads it as you mean it (in a course file, `number_format`):".to_owned(),
    ];
    for format in formats {
        let found = numerals::all(number.as_bytes(), format);
        let values: Vec<String> = found.map(|it| it.spelled(number.as_bytes())).collect();
        let values = text::one_line(values.join(" and "), COLUMNS);
        lines.push(format!("    {:<30} reads {values}", format_flag(format)));
    }
    Ok(Some(lines.join("\n")))
}

fn describe_cut(comparison: &Comparison<'_>, cut: &Cut, answers: &Answers) -> Result<String> {
    let answer = &answers.texts[cut.answer];
    let mut lines = vec![
        format!(
            "--extract cuts `{}` out of `{}` in the answer of test {}:",
            text::one_line(&answer[cut.piece.clone()], COLUMNS),
            text::one_line(&answer[cut.place.clone()], COLUMNS),
            answers.tests[cut.answer]
        ),
        format!("    {}", line_at(answer, &cut.place)),
    ];

    let mut question = None;
    if let Some(wider) = cuts::repair(comparison, cut, &answers.texts) {
        lines.push("This pattern compares all of it:".to_owned());
        lines.push(format!("    --extract {}", quoted(&text::printable(wider.pattern()))));
        question =
            question_about_numbers(&Comparison { extract: Some(&wider), ..*comparison }, answers)?;
    } else {
        lines.push("Make the pattern match all of it, or leave out --extract.".to_owned());
    }

    let usual = comparison.number_format.unwrap_or_default();
    if cut.format.is_some_and(|format| format != usual) {
        let flag = format_flag(usual.with(Negative::Touching));
        lines.push(format!("If it is not one number, keep your pattern and add {flag}."));
    } else {
        let example = r"(\w)(?<skip>\w*)";
        lines.push(format!(
            "To leave a part out on purpose, match it with a group named skip, as in {example}."
        ));
    }
    lines.extend(question.map(|question| format!("With the new pattern, {question}")));
    Ok(lines.join("\n"))
}

fn format_flag(format: NumberFormat) -> String {
    format!("--number-format {}", quoted(&format.to_string()))
}

/// For a shell.
fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

fn line_at(answer: &str, place: &Range<usize>) -> String {
    let line_start = answer[..place.start].rfind('\n').map_or(0, |newline| newline + 1);
    let start = line_start.max(answer.floor_char_boundary(place.start.saturating_sub(LEAD_BYTES)));
    let mark = if start > line_start { "…" } else { "" };
    format!("{mark}{}", text::one_line(answer[start..].lines().next().unwrap_or_default(), COLUMNS))
}
