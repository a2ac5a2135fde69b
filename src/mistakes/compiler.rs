//! Reads a compiler's first error, and tells its wording from the names and numbers in it.
//!
//! Only the first error counts, because later ones often follow from it.

use std::sync::LazyLock;

use super::Cause;
use crate::program::Pattern;
use crate::view::SubmissionView;
use crate::{files, text};

/// Stands where a name or a number was.
const GAP: &str = "…";
pub(super) const MESSAGE_COLUMNS: usize = 300;

/// Each captures an error's message. The first pattern that matches is used.
static ERRORS: LazyLock<[Pattern; 6]> = LazyLock::new(|| {
    [
        // The linker's last line only says that it has failed.
        r"((?:undefined reference to|multiple definition of) [^;\n]*)",
        r"(?m)^(\w+Error: .*)",
        // GHC starts its message on the next line.
        r"(?m)(?:^|[:)] )(?:fatal )?error(?:\[\w+\]| CS\d+)?:\s+(?:\[.*\]\s+)?(?:• )?(.+)",
        r"\) (?:Error|Fatal): (.+)",
        r"(?m)^\S+\.go:\d+(?::\d+)?: (.+)",
        r"(Syntax error: .+)",
    ]
    .map(Pattern::new)
});

/// A header, a package or a module was not found. The compiler says the same for a name that is
/// misspelt and for one that is not installed, so its own words are kept.
static MISSING_MODULE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(concat!(
        r"^\S+: No such file or directory|^'\S+' file not found",
        r"|^package \S+ (?:does not exist|is not in \w+)|^no required module provides package [^\s;:]+",
        r"|^(?:unresolved import|can't find crate for) `[^`]+`",
        r"|^Could not (?:find|load) module \S+|^Can't find unit \w+",
    ))
});

/// In these errors the name is the cause: a missing `main` and a call of `scanf_s` need other advice.
const ABOUT_A_NAME: [&str; 3] =
    ["undefined reference to ", "multiple definition of ", "implicit declaration of function "];

/// What follows one of these is about the place of the error, or is advice.
const TAILS: [&str; 7] = [
    " before ",
    " [-",
    "; did you mean",
    " (first use in",
    ", but argument ",
    " on line ",
    " (detected at",
];

/// Captures what differs between two programs with the same error. A quoted mark, as in
/// `expected ';'`, is part of the wording.
static PARTICULARS: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(concat!(
        r#"[‘`'"](?:[(){}\[\];,:=<>]+)[’`'"]|(?:\w'\w)"#,
        r#"|[‘`'"]([^’`'"]+)[’`'"]"#,
        r"|^(?:variable|method|class|constructor) ([\w$]+)|^(\w+) declared |: ([\w.]+)$|\b(\d+)\b",
    ))
});

/// Captures a file and a line: `a.c:12`, `a.cs(12,` or `"a.py", line 12`.
static PLACE: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r#"([^\s/":(]+\.\w+)(?::|\(|", line )(\d+)"#));

#[derive(Clone, Debug)]
pub struct CompileError {
    pub message: String,
    /// The number and the text of the line that it is about.
    pub line: Option<(usize, String)>,
}

pub(super) fn first_error(submission: &SubmissionView<'_>) -> CompileError {
    let output = submission.compiler_output;
    for pattern in ERRORS.iter() {
        let found = pattern.regex().ok().and_then(|regex| regex.captures(output)?.get(1));
        let Some(found) = found else { continue };

        // GHC and Python name the place before the message's line, and rustc after it.
        let line_start = output[..found.start()].rfind('\n').map_or(0, |end| end + 1);
        let (before, from_here) = output.split_at(line_start);
        let nearby = from_here.lines().take(2).chain(before.lines().rev().take(4));
        let line = nearby.into_iter().find_map(|line| source_line(line, submission));
        return CompileError { message: text::one_line(found.as_str(), MESSAGE_COLUMNS), line };
    }
    // The compiler may have exceeded a limit.
    CompileError { message: submission.message.clone(), line: None }
}

/// The line of the contestant's source that a line of the compiler's output names.
fn source_line(said: &str, submission: &SubmissionView<'_>) -> Option<(usize, String)> {
    let place = PLACE.regex().ok()?.captures(said)?;
    // A build replaces the marks in a file's name.
    let letters = |name: &str| files::base_name(name).replace(|c: char| !c.is_alphanumeric(), "");
    let mut sources = submission.sources.iter();
    let source = sources.find(|source| letters(&source.name) == letters(&place[1]))?;
    let number: usize = place[2].parse().ok()?;
    let line = source.text.lines().nth(number.checked_sub(1)?)?;
    Some((number, line.trim().to_owned()))
}

impl CompileError {
    pub(super) fn cause(&self) -> Cause {
        if let Some(words) = MISSING_MODULE.find_all(&self.message).first() {
            return Cause::MissingModule((*words).to_owned());
        }
        let wording: Vec<&str> = self.parts().into_iter().step_by(2).collect();
        Cause::CompileError(wording.join(GAP))
    }

    /// Wording and particulars by turns. The first and the last part are wording.
    fn parts(&self) -> Vec<&str> {
        let end = TAILS.iter().filter_map(|tail| self.message.find(tail)).min();
        let message = &self.message[..end.unwrap_or(self.message.len())];
        if ABOUT_A_NAME.iter().any(|start| message.starts_with(start)) {
            return vec![message];
        }

        let mut parts = Vec::new();
        let mut start = 0;
        for found in PARTICULARS.regex().into_iter().flat_map(|regex| regex.captures_iter(message))
        {
            if let Some(particular) = found.iter().skip(1).flatten().next() {
                parts.push(&message[start..particular.start()]);
                parts.push(particular.as_str());
                start = particular.end();
            }
        }
        parts.push(&message[start..]);
        parts
    }
}

/// The message of errors that have one cause, with a gap wherever they differ.
pub(super) fn shared_message<'a>(mut errors: impl Iterator<Item = &'a CompileError>) -> String {
    let mut shared = errors.next().map(CompileError::parts).unwrap_or_default();
    for error in errors {
        for (kept, part) in shared.iter_mut().zip(error.parts()) {
            if *kept != part {
                *kept = GAP;
            }
        }
    }
    shared.concat()
}
