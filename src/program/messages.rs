//! What a compiler has said.

use crate::text;

/// How the compilers mark an error, in lower case.
const ERROR_MARKS: [&str; 4] = ["error: ", "error[", "error cs", "fatal: "];
/// A short report still shows an error that follows this many lines.
const LINES_BEFORE_ERROR: usize = 6;
/// rustc needs this many lines to show a place.
const LINES_OF_ERROR: usize = 5;

/// Cut short and safe to print. Many warnings do not push the first error out.
pub(super) fn excerpt(said: &str, has_failed: bool) -> String {
    let lines: Vec<&str> = said.lines().collect();
    let warning_lines = if has_failed { lines_of_leading_warnings(&lines) } else { 0 };
    if warning_lines <= LINES_BEFORE_ERROR {
        return text::excerpt(said, 60, 6000);
    }
    let (warnings, rest) = lines.split_at(warning_lines);
    let reordered = [rest, &["", "Warnings before the first error:"], warnings].concat();
    text::excerpt(reordered.join("\n"), 60, 6000)
}

/// The first error, with the lines that show its place.
pub fn first_error(said: &str) -> String {
    let lines: Vec<&str> = said.trim_end().lines().collect();
    // The linker's own error only says that it has failed.
    let is_cause = |line: &&str| is_error(line) || line.contains("undefined reference to");

    let shown = match lines.iter().position(is_cause) {
        // Python shows the place first.
        Some(last)
            if last + 1 == lines.len() && lines[..last].iter().all(|line| is_quote(line)) =>
        {
            &lines[last.saturating_sub(LINES_OF_ERROR - 1)..]
        }
        Some(first) => {
            let quotes = lines[first + 1..].iter().take_while(|line| is_quote(line)).count();
            &lines[first..=first + quotes]
        }
        None => &lines[..],
    };
    let shown = &shown[..shown.len().min(LINES_OF_ERROR)];
    text::excerpt(shown.join("\n").trim_end(), LINES_OF_ERROR, 1000)
}

/// Whether gcc or clang has turned a warning into an error.
pub(super) fn has_warning_as_error(said: &str) -> bool {
    said.lines().any(|line| is_error(line) && line.contains("[-W"))
}

/// Whether the linker has found all its files, and two of them define `main`.
pub(super) fn has_second_main(said: &str) -> bool {
    said.contains("multiple definition of `main'") && !said.contains("cannot find")
}

/// Up to the end of the last warning before the first error. What follows it leads to the error.
fn lines_of_leading_warnings(lines: &[&str]) -> usize {
    let Some(first_error) = lines.iter().position(|line| is_error(line)) else { return 0 };
    let before = &lines[..first_error];
    let Some(last_warning) = before.iter().rposition(|line| is_warning(line)) else { return 0 };

    let after = &before[last_warning + 1..];
    let details = after.iter().take_while(|line| is_quote(line) || line.contains("note: "));
    last_warning + 1 + details.count()
}

fn is_error(line: &str) -> bool {
    let lower = line.to_lowercase();
    !is_quote(line) && !is_warning(line) && ERROR_MARKS.iter().any(|mark| lower.contains(mark))
}

fn is_warning(line: &str) -> bool {
    !is_quote(line) && line.to_lowercase().contains("warning: ")
}

/// A line of the source, which is indented or has its number in front.
fn is_quote(line: &str) -> bool {
    line.chars().next().is_none_or(|first| first.is_whitespace() || first.is_ascii_digit())
}
