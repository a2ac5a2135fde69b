//! Names and draws a difference in white space, which nobody can see in the files themselves.

use anyhow::Result;

use super::Selected;
use crate::blob::Blob;
use crate::tokens::{Difference, is_space};
use crate::{diff, text};

/// How far from the difference a file is read.
const REACH: u64 = 4096;
const LINES_DRAWN: usize = 3;
const COLUMNS: usize = 64;
/// How many characters of a long line are kept before the difference.
const LEAD: usize = 32;
/// How many bytes a message quotes before the difference.
const QUOTED: usize = 12;

/// Two files that have the same tokens, and where their white space first differs.
pub struct Found {
    pub answer: Blob,
    pub output: Blob,
    pub difference: Difference,
}

/// One file around the difference.
struct Place {
    /// From the start of the line.
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Place {
    fn of(file: &Blob, offset: u64) -> Result<Self> {
        let start = offset.saturating_sub(REACH);
        let earlier = file.range(start, offset - start)?;
        let before = earlier.rsplit(|&byte| byte == b'\n').next().unwrap_or_default().to_vec();
        Ok(Self { before, after: file.range(offset, REACH)? })
    }

    /// The white space from the difference on.
    fn gap(&self) -> &[u8] {
        &self.after[..self.after.iter().take_while(|byte| is_space(byte)).count()]
    }

    fn newlines(&self) -> usize {
        memchr::memchr_iter(b'\n', self.gap()).count()
    }

    /// The white space at the difference, unless that is a newline.
    fn first_blank(&self) -> Option<u8> {
        self.gap().first().copied().filter(|&byte| byte != b'\n')
    }

    fn is_at_end(&self) -> bool {
        self.gap().len() == self.after.len() && (self.after.len() as u64) < REACH
    }

    fn is_at_line_start(&self) -> bool {
        self.before.iter().all(is_space)
    }

    /// A little of the line, on both sides of the difference.
    fn quoted(&self) -> String {
        let start = text::char_start(&self.before, self.before.len().saturating_sub(QUOTED));
        let rest = self.after.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let mark = if start > 0 { "…" } else { "" };
        format!("{mark}{}", text::one_line([&self.before[start..], rest].concat(), 2 * QUOTED))
    }

    fn drawn_lead(&self) -> String {
        let lead: Vec<char> = drawn(&self.before).chars().collect();
        let cut = lead.len().saturating_sub(LEAD);
        let mark = if cut > 0 { "…" } else { "" };
        format!("{mark}{}", String::from_iter(&lead[cut..]))
    }

    fn drawn_lines(&self, sign: char) -> Vec<String> {
        let mut lead = self.drawn_lead();
        let mut lines = Vec::new();
        for line in self.after.split_inclusive(|&byte| byte == b'\n').take(LINES_DRAWN) {
            let line = std::mem::take(&mut lead) + &drawn(line);
            lines.push(format!("{sign} {}", text::one_line(line, COLUMNS)));
        }
        if lines.is_empty() {
            let line = if lead.is_empty() { "(no more lines)" } else { &lead };
            lines.push(format!("{sign} {line}"));
        }
        lines
    }
}

impl Found {
    fn expected(&self) -> Result<Place> {
        Place::of(&self.answer, self.difference.expected.offset)
    }

    fn got(&self) -> Result<Place> {
        Place::of(&self.output, self.difference.got.offset)
    }

    fn line(&self) -> Result<usize> {
        Ok(1 + diff::newlines_before(&self.output, self.difference.got.offset)?)
    }
}

pub fn describe(selected: &Selected, found: &Found) -> Result<String> {
    let expected = found.expected()?;
    let got = found.got()?;
    let mistake = if expected.newlines() == got.newlines() {
        describe_blanks(&expected, &got)
    } else {
        describe_newlines(&expected, &got).to_owned()
    };
    let noun = if selected.is_partial { "extracted line" } else { "line" };
    Ok(format!("{noun} {}: {mistake}", found.line()?))
}

/// Also quotes both files at the difference.
pub fn describe_with_lines(selected: &Selected, found: &Found) -> Result<String> {
    let (expected, got) = (found.expected()?.quoted(), found.got()?.quoted());
    Ok(format!("{}: expected `{expected}`, got `{got}`", describe(selected, found)?))
}

fn describe_newlines(expected: &Place, got: &Place) -> &'static str {
    let is_missing = got.newlines() < expected.newlines();
    let is_whole_line = got.is_at_line_start() || got.newlines().min(expected.newlines()) > 0;
    match (is_whole_line, got.is_at_end(), is_missing) {
        (true, true, true) => "a blank line is missing at the end of the output",
        (true, true, false) => "there is an extra blank line at the end of the output",
        (true, false, true) => "a blank line is missing",
        (true, false, false) => "there is an extra blank line",
        (false, true, true) => "the newline at the end of the output is missing",
        (false, true, false) => "there is an extra newline at the end of the output",
        (false, false, true) => "a newline is missing",
        (false, false, false) => "there is an extra newline",
    }
}

fn describe_blanks(expected: &Place, got: &Place) -> String {
    let place = if got.newlines() > 0 || got.is_at_end() {
        " at the end of the line"
    } else if got.is_at_line_start() {
        " at the start of the line"
    } else {
        ""
    };
    match (expected.first_blank().map(name), got.first_blank().map(name)) {
        (Some(expected), Some(got)) => format!("there is a {got} in place of a {expected}{place}"),
        (Some(expected), None) => format!("a {expected} is missing{place}"),
        (None, Some(got)) => format!("there is an extra {got}{place}"),
        (None, None) => "the white space differs".to_owned(),
    }
}

fn name(blank: u8) -> &'static str {
    match blank {
        b' ' => "space",
        b'\t' => "tab",
        b'\r' => "carriage return (\\r)",
        0x0b => "vertical tab",
        _ => "form feed",
    }
}

/// In the form of [`diff::bounded`].
pub fn draw(found: &Found) -> Result<String> {
    let got = found.got()?;
    let legend = "- expected, + got; · space, → tab, ↵ newline";
    let mut shown = vec![format!("@@ line {} ({legend})", found.line()?)];
    shown.extend(found.expected()?.drawn_lines('-'));

    let mut got_lines = got.drawn_lines('+');
    got_lines.insert(1, format!("? {}^", " ".repeat(text::width(&got.drawn_lead()))));
    shown.extend(got_lines);
    Ok(shown.join("\n"))
}

fn drawn(bytes: &[u8]) -> String {
    let mut marked = Vec::new();
    for &byte in bytes {
        match byte {
            b' ' => marked.extend("·".bytes()),
            b'\t' => marked.extend("→".bytes()),
            b'\n' => marked.extend("↵".bytes()),
            b'\r' => marked.extend(b"\\r"),
            _ => marked.push(byte),
        }
    }
    text::printable(marked)
}
