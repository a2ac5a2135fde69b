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
        let mut fitted = Vec::new();
        for (index, line) in lines.iter().enumerate().filter(|_| extent != Extent::Whole) {
            let (own, below) =
                (caret_in(line), lines.get(index + 1).and_then(|next| caret_in(next)));
            // Both lines lose the same start, if the caret would be out of sight.
            let line: String = match own.or(below).filter(|caret| caret + 8 > width) {
                Some(caret) => [if own.is_some() { ' ' } else { '…' }]
                    .into_iter()
                    .chain(line.chars().skip(caret - width / 2))
                    .collect(),
                None => (*line).to_owned(),
            };
            fitted.push(if own.is_none() && below.is_some() {
                line
            } else {
                textwrap::fill(&line, width)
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
            self.styled(style, &text::one_line(line, width)).end_line();
        }
    }
}

/// The column of the first mark, if the line only points at the one above.
fn caret_in(line: &str) -> Option<usize> {
    let caret = line.find('^').or_else(|| line.find("~~"))?;
    line[..caret].chars().all(|c| " |~-_".contains(c)).then_some(caret)
}
