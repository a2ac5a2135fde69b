//! A short diff of an answer and an output, around the place where they first part.

use std::time::Duration;

use anyhow::Result;
use similar::{ChangeTag, TextDiff};

use crate::blob::Blob;
use crate::text;
use crate::tokens::{Difference, Side};

const CONTEXT: usize = 2;
const LINES_COMPARED: usize = 200;
const LINES_SHOWN: usize = 12;
const COLUMNS: usize = 64;
/// How much of a long line is kept before the difference.
const LEAD: usize = 24;

/// `-` is expected, `+` is got, and a line that starts with `?` points at the first difference.
/// Empty if it would only repeat two short lines.
pub fn bounded(answer: &Blob, output: &Blob, difference: &Difference) -> Result<String> {
    let expected = Window::new(answer, &difference.expected)?;
    let got = Window::new(output, &difference.got)?;
    if expected.is_one_short_line && got.is_one_short_line {
        return Ok(String::new());
    }
    let first_line = line_at(answer, difference.expected.offset)? - expected.context.len();
    let mut shown = vec![format!("@@ line {first_line} (- expected, + got)")];
    shown.extend(expected.context.iter().map(|line| format!("  {line}")));
    let timeout = Duration::from_secs(1);
    let diff = TextDiff::configure().timeout(timeout).diff_lines(&expected.lines, &got.lines);
    let mut changes = diff.iter_all_changes();
    for change in changes.by_ref().take(LINES_SHOWN - expected.context.len()) {
        let sign = match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        shown.push(format!("{sign} {}", change.value().trim_end()));
        if change.tag() == ChangeTag::Insert && change.new_index() == Some(0) && got.column > 0 {
            shown.push(format!("? {}^", " ".repeat(got.column)));
        }
    }
    shown.extend(changes.next().map(|_| "  …".to_owned()));
    Ok(shown.join("\n"))
}

/// What is shown of one file.
struct Window {
    /// The lines before the difference.
    context: Vec<String>,
    /// From the line with the difference on.
    lines: String,
    /// Of the difference, in the first of `lines`.
    column: usize,
    is_one_short_line: bool,
}

impl Window {
    fn new(file: &Blob, side: &Side) -> Result<Self> {
        let start = side.offset.saturating_sub(4096);
        let bytes = file.range(start, 20_000)?;
        let (before, after) =
            bytes.split_at(text::char_start(&bytes, (side.offset - start) as usize));
        let mut earlier: Vec<&[u8]> = before.split(|&byte| byte == b'\n').collect();
        let lead = if side.token.is_some() { earlier.pop().unwrap_or_default() } else { &[] };
        let lead = lead.trim_ascii_start();
        let lead = match lead.len() > COLUMNS - LEAD {
            true => ["…".as_bytes(), &lead[text::char_start(lead, lead.len() - LEAD)..]].concat(),
            false => lead.to_vec(),
        };
        let rest = [&lead, after].concat();
        let context = shown_lines(earlier.into_iter().skip(usize::from(start > 0)));
        let lines = shown_lines(rest.split(|&byte| byte == b'\n').take(LINES_COMPARED));
        Ok(Self {
            is_one_short_line: file.len() <= COLUMNS as u64 && context.len() + lines.len() <= 1,
            context: context[context.len().saturating_sub(CONTEXT)..].to_vec(),
            lines: lines.into_iter().map(|line| line + "\n").collect(),
            column: text::width(&text::one_line(lead, COLUMNS)),
        })
    }
}

fn shown_lines<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    let lines = lines.map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    lines.map(|line| text::one_line(line, COLUMNS)).collect()
}

/// Counted from 1.
fn line_at(file: &Blob, offset: u64) -> Result<usize> {
    let is_after_last_line = offset == file.len() && file.tail(1)? != b"\n";
    Ok(1 + newlines_before(file, offset)? + usize::from(is_after_last_line))
}

pub fn newlines_before(file: &Blob, offset: u64) -> Result<usize> {
    let mut newlines = 0;
    let mut left = offset as usize;
    file.for_each_chunk(|chunk| {
        let before = &chunk[..chunk.len().min(left)];
        newlines += memchr::memchr_iter(b'\n', before).count();
        left -= before.len();
        Ok(left > 0)
    })?;
    Ok(newlines)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens::TokenRules;

    fn diff(answer: String, output: String) -> String {
        let (answer, output) = (answer.into_bytes().into(), output.into_bytes().into());
        let difference = TokenRules::default().difference(&answer, &output).unwrap().unwrap();
        bounded(&answer, &output, &difference).unwrap()
    }

    #[test]
    fn shows_the_first_difference_in_a_long_output() {
        assert_eq!(
            diff("N\n".repeat(1000) + "P\n", "N \r\n".repeat(1000) + "\x1b\n"),
            "@@ line 999 (- expected, + got)\n  N\n  N\n- P\n+ \\x1b"
        );
    }

    #[test]
    fn marks_a_late_difference_within_a_long_line() {
        let start = "10 ".repeat(9999);
        assert_eq!(
            diff(format!("{start}25 3\n"), format!("{start}26 3\n")),
            "@@ line 1 (- expected, + got)\n- …0 10 10 10 10 10 10 10 25 3\n\
             + …0 10 10 10 10 10 10 10 26 3\n?                          ^"
        );
    }

    #[test]
    fn stays_short_and_repeats_no_single_line() {
        assert_eq!(diff("P\n".into(), "x\n".repeat(100_000)).lines().count(), LINES_SHOWN + 2);
        assert_eq!(diff("1 2\n".into(), "1 3".into()), "");
    }
}
