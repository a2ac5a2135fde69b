//! Splits a source into tokens, well enough to see past comments and strings in any language.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// One character.
    Mark,
    Literal,
    Comment,
    Space,
}

const QUOTES: [&str; 4] = ["\"\"\"", "'''", "\"", "'"];

/// Each of `comments` is what opens one, and then what closes it, unless the line's end does.
pub fn tokens<'a>(mut rest: &'a str, comments: &[String]) -> Vec<(Kind, &'a str)> {
    let comments: Vec<(&str, &str)> = comments
        .iter()
        .filter(|it| !it.trim().is_empty())
        .map(|it| it.split_once(' ').unwrap_or((it, "")))
        .collect();
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let run = |holds: fn(char) -> bool| rest.find(|c: char| !holds(c)).unwrap_or(rest.len());
        let (kind, length) = match comments.iter().find(|(open, _)| rest.starts_with(open)) {
            Some((_, "")) => (Kind::Comment, run(|c| c != '\n')),
            Some((open, close)) => {
                let end = rest[open.len()..].find(close).map(|at| open.len() + at + close.len());
                (Kind::Comment, end.unwrap_or(rest.len()))
            }
            None if first.is_whitespace() => (Kind::Space, run(char::is_whitespace)),
            None if is_word_character(first) => (Kind::Word, run(is_word_character)),
            None => literal(rest).map_or((Kind::Mark, first.len_utf8()), |it| (Kind::Literal, it)),
        };
        let (token, tail) = rest.split_at(length.max(first.len_utf8()));
        tokens.push((kind, token));
        rest = tail;
    }
    tokens
}

/// Comments become spaces, and lines keep their numbers.
pub fn without_comments(source: &str, comments: &[String]) -> String {
    let kept = tokens(source, comments).into_iter().map(|(kind, token)| match kind {
        Kind::Comment => format!(" {}", "\n".repeat(token.matches('\n').count())).into(),
        _ => std::borrow::Cow::Borrowed(token),
    });
    kept.collect()
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The length of the literal at the start. A quote that its line does not close starts none.
fn literal(text: &str) -> Option<usize> {
    let quote = QUOTES.iter().find(|quote| text.starts_with(**quote))?;
    let mut characters = text.char_indices().skip(quote.len()).take(4096);
    while let Some((at, c)) = characters.next() {
        match c {
            _ if text[at..].starts_with(quote) => return Some(at + quote.len()),
            '\n' if quote.len() == 1 => return None,
            '\\' => drop(characters.next()),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn comments() -> [String; 2] {
        ["//", "/* */"].map(String::from)
    }

    #[test]
    fn a_comment_mark_in_a_literal_starts_no_comment() {
        assert_eq!(
            without_comments("a(\"//\", '\"') /* b\n*/ c // d", &comments()),
            "a(\"//\", '\"')  \n c  "
        );
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn the_tokens_are_the_whole_source(source in "[/*\"'\\\\é a\n]{0,20}") {
            let joined: String = tokens(&source, &comments()).iter().map(|it| it.1).collect();
            prop_assert_eq!(joined, source);
        }
    }
}
