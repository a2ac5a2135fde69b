//! The words for a class's mistakes, and the order in which they are shown.

use crate::gradesheet::Gradesheet;
use crate::mistakes::{Case, Cause, Mistake, Mistakes};
use crate::report::Verdict;
use crate::text;

pub const TITLE: &str = "What went wrong";
const NAMED_TESTS: usize = 4;
const INPUT_COLUMNS: usize = 20;

/// Mistakes under one heading, the largest first.
pub struct Section<'m, 'a> {
    /// None for the mistakes that occur in several problems.
    pub problem: Option<&'a str>,
    pub mistakes: Vec<&'m Mistake<'a>>,
}

/// A mistake that occurs in several problems is only in the first section. No section is empty.
pub fn sections<'m, 'a>(
    sheet: &Gradesheet<'a>,
    mistakes: &'m Mistakes<'a>,
) -> Vec<Section<'m, 'a>> {
    let shared = mistakes.across_problems.iter().collect();
    let mut sections = vec![Section { problem: None, mistakes: shared }];
    for (column, all) in sheet.columns.iter().zip(&mistakes.by_problem) {
        let own = all.iter().filter(|mistake| !mistakes.is_in_several_problems(mistake));
        sections.push(Section { problem: Some(column.name), mistakes: own.collect() });
    }
    sections.retain(|section| !section.mistakes.is_empty());
    sections
}

/// As the results file has it.
pub fn kind(mistake: &Mistake<'_>) -> &'static str {
    match mistake.cause {
        Cause::CompileError(_) => "compile_error",
        Cause::MissingModule(_) => "missing_module",
        Cause::NearMiss(_) => "near_miss",
        Cause::WrongAnswer { .. } => "wrong_answer",
        Cause::Crash(_) => "crash",
        Cause::Limit(Verdict::Mle) => "memory_limit",
        Cause::Limit(Verdict::Ole) => "output_limit",
        Cause::Limit(_) => "time_limit",
    }
}

pub fn summary(mistake: &Mistake<'_>) -> String {
    match &mistake.cause {
        Cause::CompileError(_) => mistake.compiler_message(),
        Cause::NearMiss(near_miss) => near_miss.meaning(),
        Cause::MissingModule(message) => message.clone(),
        Cause::WrongAnswer { tests, fails_all, outputs } => {
            let place = match tests.len() {
                2.. if *fails_all => "every test".to_owned(),
                1 => format!("test {}", tests[0]),
                _ => format!("tests {}", text::some_of(tests, NAMED_TESTS)),
            };
            let likeness =
                if outputs.is_some() { ", where these programs print alike" } else { "" };
            format!("a wrong answer on {place}{likeness}")
        }
        Cause::Crash(kind) if kind.is_empty() => Verdict::Rte.meaning().to_owned(),
        Cause::Crash(kind) => kind.clone(),
        Cause::Limit(verdict) => verdict.meaning().to_owned(),
    }
}

/// What happened to one of the programs, on one line. None if nothing of it may be shown.
pub fn example(case: &Case<'_>) -> Option<String> {
    if let Some(error) = &case.compile_error {
        return Some(match &error.line {
            Some((number, line)) => format!("line {number}: {line}"),
            None => error.message.clone(),
        });
    }

    let test = case.test.as_ref()?;
    let input = text::one_line(test.input.trim(), INPUT_COLUMNS);
    let place =
        if input.is_empty() { format!("test {}", test.test) } else { format!("input {input}") };
    Some(format!("{} ({place})", test.message))
}
