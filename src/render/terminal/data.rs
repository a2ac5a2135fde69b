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
        let mut messages = text::printable(messages).replace('\t', " ");
        if extent != Extent::Whole {
            messages = fitted(&messages, WIDTH - indent - LABEL);
        }
        self.data(indent, label, &messages, extent);
    }

    /// The lines of `data`, with the label beside the first.
    fn beside(
        &mut self,
        indent: usize,
        label: &str,
        data: &str,
        extent: Extent,
        style_of: impl Fn(&str) -> Style,
    ) {
        let mut lines: Vec<(Style, String)> =
            data.lines().map(|line| (style_of(line), line.to_owned())).collect();
        let mut width = usize::MAX;
        if let Extent::Lines(most) = extent {
            width = WIDTH - indent - LABEL;
            // One more line takes no more room than saying that it is left out.
            if lines.len() > most + 1 {
                let rest = lines.split_off(most);
                // An excerpt that was cut before does not tell how many lines there were.
                let was_cut = rest.last().is_some_and(|(_, line)| line.starts_with('…'));
                let count = format!("… {} more", text::count(rest.len(), "line"));
                lines.push((DIM, if was_cut { "…".to_owned() } else { count }));
            }
        }
        if lines.is_empty() {
            lines.push((DIM, "(nothing)".to_owned()));
        }

        for (place, (style, line)) in lines.into_iter().enumerate() {
            self.plain(&" ".repeat(indent)).cell(DIM, if place == 0 { label } else { "" }, LABEL);
            let line = line.replace('\u{a0}', "\\u{a0}");
            self.styled(style, &text::one_line(line, width)).end_line();
        }
    }
}

fn fitted(messages: &str, width: usize) -> String {
    let lines: Vec<&str> = messages.lines().collect();
    let mut fitted = Vec::new();
    // Quoted lines all lose this much of their start, if their caret would be out of sight.
    let mut cut = 0;
    for (place, line) in lines.iter().enumerate() {
        let is_caret = caret_in(line).is_some();
        let caret_below = lines.get(place + 1).and_then(|next| caret_in(next));
        if let (Some(caret), false) = (caret_below, is_caret) {
            cut = if caret + 8 > width { caret - width / 2 } else { 0 };
        }

        let (gutter, code) = split_gutter(line);
        let mut shifted = gutter.to_owned();
        if cut > 0 {
            shifted.push(if caret_below.is_some() { '…' } else { ' ' });
        }
        shifted.extend(code.chars().skip(cut));

        fitted.push(if is_caret {
            textwrap::fill(&shifted, width)
        } else if caret_below.is_some() || !gutter.is_empty() {
            shifted
        } else {
            textwrap::fill(line, width)
        });
    }
    fitted.join("\n")
}

/// A compiler quotes a line after its number and a bar, as in `  12 | x = 1;`.
fn split_gutter(line: &str) -> (&str, &str) {
    match line.find('|') {
        Some(bar) if line[..bar].chars().all(|c| c == ' ' || c.is_ascii_digit()) => {
            line.split_at(bar + 1)
        }
        _ => ("", line),
    }
}

/// The column of the first mark, if the line only points at the one above.
fn caret_in(line: &str) -> Option<usize> {
    let caret = line.find('^').or_else(|| line.find("~~"))?;
    line[..caret].chars().all(|c| " |~-_".contains(c)).then_some(caret)
}
