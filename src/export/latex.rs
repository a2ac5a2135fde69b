//! The statements' Markdown as LaTeX, which the legacy package format asks for.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub fn from_markdown(markdown: &str) -> String {
    let mut latex = String::new();
    let mut is_verbatim = false;
    let mut is_first_cell = true;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        is_verbatim = matches!(event, Event::Start(Tag::CodeBlock(_)))
            || (is_verbatim && matches!(event, Event::Text(_)));
        latex += &match event {
            Event::Text(text) if is_verbatim => text.into_string(),
            Event::Text(text) => escaped(&text),
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code)),
            Event::SoftBreak | Event::HardBreak => "\n".to_owned(),
            Event::Start(Tag::Table(columns)) => {
                format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()))
            }
            Event::Start(Tag::TableCell) => {
                if std::mem::take(&mut is_first_cell) { "" } else { " & " }.to_owned()
            }
            Event::Start(tag) => opening(&tag).to_owned(),
            Event::End(tag) => {
                is_first_cell |= matches!(tag, TagEnd::TableHead | TagEnd::TableRow);
                closing(tag).to_owned()
            }
            _ => String::new(),
        };
    }
    latex
}

fn opening(tag: &Tag<'_>) -> &'static str {
    match tag {
        Tag::Heading { level: HeadingLevel::H1, .. } => "\\problemname{",
        Tag::Heading { .. } => "\\section*{",
        Tag::CodeBlock(_) => "\\begin{verbatim}\n",
        Tag::List(Some(_)) => "\\begin{enumerate}\n",
        Tag::List(None) => "\\begin{itemize}\n",
        Tag::Item => "\\item ",
        Tag::Emphasis => "\\emph{",
        Tag::Strong => "\\textbf{",
        _ => "",
    }
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::Paragraph => "\n\n",
        TagEnd::CodeBlock => "\\end{verbatim}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::Item => "\n",
        TagEnd::Emphasis | TagEnd::Strong => "}",
        TagEnd::TableHead => " \\\\ \\hline\n",
        TagEnd::TableRow => " \\\\\n",
        TagEnd::Table => "\\end{tabular}\n\n",
        _ => "",
    }
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' => "\\textbackslash{}".to_owned(),
        '^' | '~' => format!("\\{c}{{}}"),
        '<' | '>' | '|' => format!("${c}$"),
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_text_but_not_samples() {
        let latex = super::from_markdown(
            "# A\n\n10^9 `a_b`\n\n    50%\n\n| x | y |\n| - | - |\n| 1 | & |\n",
        );
        assert_eq!(
            latex,
            "\\problemname{A}\n\n10\\^{}9 \\texttt{a\\_b}\n\n\\begin{verbatim}\n50%\n\\end{verbatim}\n\n\
             \\begin{tabular}{ll}\nx & y \\\\ \\hline\n1 & \\& \\\\\n\\end{tabular}\n\n"
        );
    }
}
