//! Reads what a crashed program wrote to standard error, to find the kind of error and the line
//! of the author's source where it happened.

use std::sync::LazyLock;

use crate::program::{BuildInput, Pattern};
use crate::report::Diagnosis;
use crate::{files, text};

/// A file whose path starts with one of these belongs to a library, whatever its name.
const LIBRARY_PATHS: [&str; 3] = ["/usr/", "/rustc/", "node:"];

/// Each captures the kind of an error, which may be followed by `: ` and details. The first
/// pattern that matches is used.
static ERROR_PATTERNS: LazyLock<[Pattern; 9]> = LazyLock::new(|| {
    [
        r": runtime error: (.*)",
        // The checked containers of libstdc++ break their messages over several lines.
        r"\nError: (attempt to (?:.+\n)+)",
        r"(Assertion .* failed)",
        r"terminate called after throwing an instance of '(.*(?:\n  what\(\).*)?)",
        r"ERROR: \w+Sanitizer: ([\w-]+)",
        r"panicked at .*:\n(.*)",
        r"(?m)^(?:panic|fatal error): (?:runtime error: )?(.*)",
        concat!(
            r"(?m)^(?:Exception in thread .*? |Unhandled exception\. )?",
            r"((?:[\w$]+\.)*\w*(?:Error|Exception|Interrupt)\b.*)",
        ),
        r"(Runtime error \d+)",
    ]
    .map(Pattern::new)
});

/// A place in one of the author's files. Frames are ordered as they were printed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Frame<'a> {
    /// Where in standard error the frame is.
    offset: usize,
    /// The file's name in the build.
    file: &'a str,
    /// The author's name for the file.
    original_file: &'a str,
    line: usize,
}

pub fn read(stderr: &str, input: &BuildInput) -> Diagnosis {
    let innermost_is_last = input.language.recipe.innermost_frame_last;

    let error = error_message(stderr, innermost_is_last);
    let mut diagnosis = Diagnosis { kind: kind_of(&error), ..Diagnosis::default() };
    if error != diagnosis.kind {
        diagnosis.detail = error;
    }

    let frames = own_frames(stderr, input).into_iter();
    let innermost = if innermost_is_last { frames.max() } else { frames.min() };
    if let Some(frame) = innermost {
        diagnosis.file = frame.original_file.to_owned();
        diagnosis.line = Some(frame.line);
        diagnosis.source_line = source_line(input, &frame);
    }
    diagnosis
}

/// The kind of the last error, such as `IndexError`, and its whole message. Both are empty if the
/// runtime has named no error.
pub fn last_error(stderr: &str) -> (String, String) {
    let message = error_message(stderr, true);
    (kind_of(&message), message)
}

/// The error's message on one line. It is empty if no pattern matches.
fn error_message(stderr: &str, innermost_is_last: bool) -> String {
    for pattern in ERROR_PATTERNS.iter() {
        let errors = pattern.find_all(stderr);
        let error = if innermost_is_last { errors.last() } else { errors.first() };
        if let Some(error) = error {
            let words: Vec<&str> = error.split_whitespace().collect();
            // C++ prints an exception's type and its message on separate lines.
            let message = words.join(" ").replace("' what():", ":");
            return text::one_line(message, 300);
        }
    }
    String::new()
}

/// The start of an error's message, without anything that could be data from the test.
fn kind_of(error: &str) -> String {
    // Details follow a colon or a quote, but the colons in `std::` are part of the kind.
    let part_count = if error.starts_with("std::") { 3 } else { 1 };
    let parts: Vec<&str> = error.split([':', '\'']).take(part_count).collect();
    let start = parts.join(":");
    let start = start.split(", but").next().unwrap_or_default();

    // Numbers may come from the test, except for the code in Pascal's `Runtime error 201`.
    let mut words: Vec<&str> = start.split(' ').collect();
    if !error.starts_with("Runtime") {
        words.retain(|word| !word.contains(|letter: char| letter.is_ascii_digit()));
    }

    let kind = words.join(" ");
    match kind.trim().trim_end_matches(" of type").trim_end_matches(" for type") {
        "SEGV" => "a bad memory access (SEGV)".to_owned(),
        "FPE" => "an arithmetic error (FPE)".to_owned(),
        "ABRT" => "an abort".to_owned(),
        other => other.to_owned(),
    }
}

/// Every place where standard error names one of the author's files together with a line.
fn own_frames<'a>(stderr: &str, input: &'a BuildInput) -> Vec<Frame<'a>> {
    let mut frames = Vec::new();
    for (file, original_file) in &input.own_files {
        let name = files::base_name(file);
        for (offset, _) in stderr.match_indices(name) {
            let before = &stderr[..offset];
            let after = &stderr[offset + name.len()..];
            if names_another_file(before) {
                continue;
            }
            if let Some(line) = line_after(after).or_else(|| line_before(before)) {
                frames.push(Frame { offset, file, original_file, line });
            }
        }
    }
    frames
}

/// Whether the text before a file's name makes it part of a longer name, or of a library's path.
fn names_another_file(before: &str) -> bool {
    let is_longer_name = before.ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
    let folder = before.rsplit([' ', '"', '(', '\n']).next().unwrap_or_default();
    is_longer_name || LIBRARY_PATHS.iter().any(|library| folder.starts_with(library))
}

/// The line number after a file's name: `a.c:12`, .NET's `a.cs:line 12`, or Python's
/// `"a.py", line 12`.
fn line_after(after: &str) -> Option<usize> {
    let rest = [":line ", ":", "\", line "].iter().find_map(|mark| after.strip_prefix(mark))?;
    let digits = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
    digits.parse().ok()
}

/// The line number before a file's name: Pascal's `line 12 of a.pas`.
fn line_before(before: &str) -> Option<usize> {
    let rest = before.trim_end_matches("./").strip_suffix(" of ")?;
    let last_word = rest.rsplit(' ').next()?;
    last_word.parse().ok()
}

fn source_line(input: &BuildInput, frame: &Frame<'_>) -> String {
    let Some(content) = input.files.get(frame.file) else { return String::new() };
    let source = text::decode(content);
    let line = source.lines().nth(frame.line.saturating_sub(1)).unwrap_or_default();
    text::one_line(line.trim(), 200)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_pattern_compiles() {
        for pattern in super::ERROR_PATTERNS.iter() {
            assert!(pattern.regex().is_ok());
        }
    }
}
