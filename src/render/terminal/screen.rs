//! Text on its way to a terminal. All of it is made printable, and fitted to the width.

use anstyle::{AnsiColor, Style};

use crate::notice::Notice;
use crate::report::Verdict;
use crate::text;

pub const WIDTH: usize = 80;
pub const LABEL: usize = 10;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Wa => BAD,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => WARNING,
        Verdict::Rte | Verdict::Ce => AnsiColor::Magenta.on_default().bold(),
        Verdict::Skip => DIM,
        Verdict::Je => AnsiColor::Cyan.on_default().bold(),
    }
}

#[derive(Default)]
pub struct Screen(String);

impl Screen {
    /// The text that `draw` puts on an empty screen, with its styles.
    pub fn drawn(draw: impl FnOnce(&mut Self)) -> String {
        let mut screen = Self::default();
        draw(&mut screen);
        screen.0
    }

    pub fn unstyled(draw: impl FnOnce(&mut Self)) -> String {
        anstream::adapter::strip_str(&Self::drawn(draw)).to_string()
    }

    pub(super) fn styled(&mut self, style: Style, text: &str) -> &mut Self {
        self.0 += &format!("{style}{}{style:#}", text::printable(text).replace('\u{a0}', " "));
        self
    }

    pub(super) fn plain(&mut self, text: &str) -> &mut Self {
        self.styled(PLAIN, text)
    }

    /// Exactly `width` columns, cut short if need be.
    pub(super) fn cell(&mut self, style: Style, text: &str, width: usize) -> &mut Self {
        let text = text::one_line(text, width);
        self.styled(style, &text).plain(&" ".repeat(width.saturating_sub(text::width(&text))))
    }

    pub(super) fn right(&mut self, style: Style, text: &str, width: usize) -> &mut Self {
        let text = text::one_line(text, width);
        self.plain(&" ".repeat(width.saturating_sub(text::width(&text)))).styled(style, &text)
    }

    pub(super) fn end_line(&mut self) {
        self.0.truncate(self.0.trim_end_matches(' ').len());
        self.0.push('\n');
    }

    /// One empty line, unless there is one already.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    pub fn say(&mut self, text: &str) {
        self.paragraph(0, PLAIN, text);
    }

    pub(super) fn paragraph(&mut self, indent: usize, style: Style, text: &str) {
        self.hanging(indent, indent, indent, style, text);
    }

    /// Continues a line that has reached `column`, of which `pad` spaces are still to be put.
    pub(super) fn hanging(
        &mut self,
        mut pad: usize,
        column: usize,
        indent: usize,
        style: Style,
        text: &str,
    ) {
        let options = textwrap::Options::new(WIDTH.saturating_sub(column.max(indent)).max(20))
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            // A path stays whole, so that it can be copied.
            .break_words(false);
        for line in textwrap::wrap(&text::printable(text).replace('\t', "    "), options) {
            self.plain(&" ".repeat(pad)).styled(style, &line).end_line();
            pad = indent;
        }
    }

    /// A label, and wrapped text beside it.
    pub fn field(&mut self, indent: usize, label: &str, text: &str) {
        let width = (text::width(label) + 2).clamp(LABEL, 30);
        self.plain(&" ".repeat(indent)).cell(DIM, label, width - 1);
        self.hanging(1, indent + width, indent + width, PLAIN, text);
    }

    pub fn attention(&mut self, title: &str, notices: &[Notice]) {
        self.list(title, WARNING, notices.iter().map(Notice::to_string));
    }

    /// Nothing at all if there are no items.
    pub(super) fn list(
        &mut self,
        title: &str,
        style: Style,
        items: impl IntoIterator<Item = String>,
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.gap();
                self.paragraph(0, style, title);
            }
            self.hanging(2, 2, 4, PLAIN, &item);
        }
    }
}
