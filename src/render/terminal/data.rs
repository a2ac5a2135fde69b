//! Lines that must keep their shape: test data, diffs, and messages with carets.

use anstyle::Style;

use super::screen::{BAD, DIM, GOOD, LABEL, PLAIN, Screen, WIDTH};
use crate::text;

/// How much of some data is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// So many lines, each cut to fit.
    Lines(usize),
    Whole,
}

impl Screen {
    pub(super) fn data(&mut self, indent: usize, label: &str, data: &str, extent: Extent) {
        self.beside(indent, label, data, extent, |_| PLAIN);
    }

    pub(super) fn diff(&mut self, indent: usize, diff: &str) {
        self.beside(indent, "diff", diff, Extent::Lines(16), |line| match line.chars().next() {
            Some('-') => GOOD,
            Some('+' | '?') => BAD,
            _ => PLAIN,
        });
    }

    /// Sentences are wrapped. Quoted source is not, so that carets stay under what they point at.
    pub(super) fn messages(&mut self, indent: usize, label: &str, messages: &str, extent: Extent) {
        let (messages, width) =
            (text::printable(messages).replace('\t', " "), WIDTH - indent - LABEL);
        let lines: Vec<&str> = messages.lines().collect();
        let (mut fitted, mut hidden) = (Vec::new(), 0);
        for (index, line) in lines.iter().enumerate().filter(|_| extent != Extent::Whole) {
            let below = lines.get(index + 1).and_then(|next| caret_in(next));
            let gutter = line
                .find('|')
                .filter(|bar| line[..*bar].chars().all(|c| c == ' ' || c.is_ascii_digit()));
            let (gutter, rest) = line.split_at(gutter.map_or(0, |bar| bar + 1));
            // Quoted lines all lose the same start, if their caret would be out of sight.
            if let Some(caret) = below.filter(|_| caret_in(line).is_none()) {
                hidden = if caret + 8 > width { caret - width / 2 } else { 0 };
            }
            let start = if below.is_some() && hidden > 0 { "…" } else { " " };
            let shifted: String =
                start.chars().take(hidden.min(1)).chain(rest.chars().skip(hidden)).collect();
            fitted.push(match (caret_in(line), below) {
                (None, None) if gutter.is_empty() => textwrap::fill(line, width),
                (Some(_), _) => textwrap::fill(&format!("{gutter}{shifted}"), width),
                _ => format!("{gutter}{shifted}"),
            });
        }
        self.data(
            indent,
            label,
            &if extent == Extent::Whole { messages.clone() } else { fitted.join("\n") },
            extent,
        );
    }

    fn beside(
        &mut self,
        indent: usize,
        label: &str,
        data: &str,
        extent: Extent,
        style: impl Fn(&str) -> Style,
    ) {
        let total = data.lines().count();
        let (shown, width) = match extent {
            Extent::Lines(most) => {
                (if total > most + 1 { most } else { total }, WIDTH - indent - LABEL)
            }
            Extent::Whole => (total, usize::MAX),
        };
        let note = match total - shown {
            0 => (total == 0).then(|| "(nothing)".to_owned()),
            _ if data.lines().last().is_some_and(|line| line.starts_with('…')) => {
                Some("…".to_owned())
            }
            rest => Some(format!("… {} more", text::count(rest, "line"))),
        };
        let lines = data.lines().take(shown).map(|line| (style(line), line));
        for (index, (style, line)) in
            lines.chain(note.as_deref().map(|note| (DIM, note))).enumerate()
        {
            self.plain(&" ".repeat(indent)).cell(DIM, if index == 0 { label } else { "" }, LABEL);
            self.styled(style, &text::one_line(line.replace('\u{a0}', "\\u{a0}"), width))
                .end_line();
        }
    }
}

/// The column of the first mark, if the line only points at the one above.
fn caret_in(line: &str) -> Option<usize> {
    let caret = line.find('^').or_else(|| line.find("~~"))?;
    line[..caret].chars().all(|c| " |~-_".contains(c)).then_some(caret)
}
