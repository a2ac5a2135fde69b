//! Finds the line of a failure: the program runs again with its language's checks turned on, and
//! what it then says is read for the kind of error and the author's innermost frame.

use std::sync::LazyLock;

use anyhow::Result;

use super::TestRunner;
use crate::blame::Blame;
use crate::cache::Key;
use crate::problem::{Problem, Test};
use crate::program::{BuildInput, CompileLimits, Machine, Pattern};
use crate::report::Diagnosis;
use crate::sandbox::{Limits, MIB};
use crate::{files, text};

/// Each finds an error's kind, and perhaps `: ` and its details. The first that matches counts.
static KINDS: LazyLock<[Pattern; 9]> = LazyLock::new(|| {
    [
        r": runtime error: (.*)",
        // The checked containers of libstdc++ fold their messages.
        r"\nError: (attempt to (?:.+\n)+)",
        r"(Assertion .* failed)",
        r"terminate called after throwing an instance of '(.*(?:\n  what\(\).*)?)",
        r"ERROR: \w+Sanitizer: ([\w-]+)",
        r"panicked at .*:\n(.*)",
        r"(?m)^(?:panic|fatal error): (?:runtime error: )?(.*)",
        r"(?m)^(?:Exception in thread .*? |Unhandled exception\. )?((?:[\w$]+\.)*\w*(?:Error|Exception|Interrupt)\b.*)",
        r"(Runtime error \d+)",
    ]
    .map(Pattern::new)
});

/// It never changes a verdict: nothing is checked.
pub fn diagnose(
    machine: &Machine,
    problem: &Problem,
    mut input: BuildInput,
    test: &Test,
) -> Result<Diagnosis> {
    let recipe = &input.language.recipe;
    input.is_for_debugging = !recipe.debug_flags.is_empty() || !recipe.debug_environment.is_empty();
    let compile_limits =
        CompileLimits { cpu: problem.compile_limits.cpu * 4, ..problem.compile_limits };
    let identity = (
        machine.fingerprint(&input, compile_limits)?,
        &input.own_files,
        problem.limits,
        &problem.named_files,
    );
    let key = Key::new("diagnosis", &(identity, test.cache_key()));
    let diagnosis = machine.cache.remember(&key, || {
        let program = machine
            .build(&input, compile_limits)?
            .into_program("the build with checks", Blame::Judge)?;
        let mut runner = TestRunner::new(machine, problem, &program)?;
        if input.is_for_debugging {
            // Checks cost time and memory. Endless recursion must overflow the stack before that is gone.
            let Limits { cpu, memory, output, .. } = problem.limits;
            runner.limits =
                Limits { stack: memory, ..Limits::new(cpu * 5, memory * 4 + 512 * MIB, output) };
        }
        let run = runner.execute(test, &mut || {})?.run;
        let said = match run.stderr.len() {
            ..0x2_0000 => run.stderr.read()?,
            _ => [run.stderr.head(0x1_0000)?, run.stderr.tail(0x1_0000)?].concat(),
        };
        let mut diagnosis = read(&String::from_utf8_lossy(&said), &input);
        if diagnosis.kind.is_empty() && !run.outcome.succeeded() {
            diagnosis.kind = run.outcome.describe(&runner.limits);
        }
        Ok(diagnosis)
    })?;
    Ok(Diagnosis { test: test.info.name.clone(), ..diagnosis })
}

fn read(said: &str, input: &BuildInput) -> Diagnosis {
    let is_last = input.language.recipe.innermost_frame_last;
    let error = KINDS.iter().find_map(|pattern| {
        let found = pattern.find_all(said);
        if is_last { found.last() } else { found.first() }.copied()
    });
    let detail = text::one_line(
        error
            .unwrap_or_default()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace("' what():", ":"),
        300,
    );
    let mut diagnosis = Diagnosis { kind: kind_of(&detail), ..Diagnosis::default() };
    if detail != diagnosis.kind {
        diagnosis.detail = detail;
    }
    let frames = input.own_files.iter().flat_map(|(name, original)| {
        let own = files::base_name(name);
        said.match_indices(own).filter_map(move |(at, _)| {
            let is_whole = !said[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let path = said[..at].rsplit([' ', '"', '(', '\n']).next().unwrap_or_default();
            let is_library = ["/usr/", "/rustc/", "node:"].iter().any(|it| path.starts_with(it));
            let line = line_after(&said[at + own.len()..]).or_else(|| line_before(&said[..at]));
            Some((at, name, original, line.filter(|_| is_whole && !is_library)?))
        })
    });
    let frame = if is_last { frames.max() } else { frames.min() };
    if let Some((_, name, original, line)) = frame {
        let source = input.files.get(name).map(|content| text::decode(content)).unwrap_or_default();
        let source_line = source.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        diagnosis.source_line = text::one_line(source_line.trim(), 200);
        (diagnosis.file, diagnosis.line) = (original.clone(), Some(line));
    }
    diagnosis
}

/// The words before any of the test's data could come.
fn kind_of(error: &str) -> String {
    let kind = error
        .split([':', '\''])
        .enumerate()
        .take_while(|(place, _)| *place == 0 || error.starts_with("std::") && *place < 3);
    let kind = kind.map(|(_, part)| part).collect::<Vec<&str>>().join(":");
    let words = kind.split(", but").next().unwrap_or_default().split(' ').filter(|word| {
        !word.contains(|c: char| c.is_ascii_digit()) || error.starts_with("Runtime")
    });
    match words
        .collect::<Vec<&str>>()
        .join(" ")
        .trim()
        .trim_end_matches(" of type")
        .trim_end_matches(" for type")
    {
        "SEGV" => "a bad memory access (SEGV)".to_owned(),
        "FPE" => "an arithmetic error (FPE)".to_owned(),
        "ABRT" => "an abort".to_owned(),
        other => other.to_owned(),
    }
}

/// `a.c:12`, .NET's `a.cs:line 12`, and Python's `"a.py", line 12`.
fn line_after(rest: &str) -> Option<usize> {
    let rest = [":line ", ":", "\", line "].iter().find_map(|mark| rest.strip_prefix(mark))?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// Pascal's `line 12 of a.pas`.
fn line_before(start: &str) -> Option<usize> {
    start.trim_end_matches("./").strip_suffix(" of ")?.rsplit(' ').next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_pattern_compiles() {
        super::KINDS.iter().for_each(|pattern| _ = pattern.regex().unwrap());
    }
}
