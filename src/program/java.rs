//! Just enough of Java's syntax to name a file after its class, and to find `main`.

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    /// The compiler wants the file named after it.
    pub public_class: Option<String>,
    /// With its package, as `java` wants it.
    pub main_class: Option<String>,
}

pub fn outline(source: &str) -> Outline {
    let tokens = tokens(source);
    let mut outline = Outline::default();
    let mut package = String::new();
    // For each open brace, the class that it opened.
    let mut open: Vec<Option<&str>> = Vec::new();
    let mut declared = None;
    let mut is_public = false;
    for (at, &token) in tokens.iter().enumerate() {
        let ahead = &tokens[at + 1..];
        let after_dot = at > 0 && tokens[at - 1] == ".";
        match (token, ahead) {
            ("package", _) if package.is_empty() => {
                package =
                    ahead.iter().take_while(|&&part| part != ";").copied().chain(["."]).collect();
            }
            ("public", _) if open.is_empty() => is_public = true,
            ("class" | "interface" | "enum" | "record", [name, ..])
                if !after_dot && is_word(name) =>
            {
                declared = Some(*name);
                if open.is_empty() && std::mem::take(&mut is_public) {
                    outline.public_class.get_or_insert_with(|| (*name).to_owned());
                }
            }
            ("{", _) => open.push(declared.take()),
            ("}", _) => drop(open.pop()),
            (";", _) => declared = None,
            ("void", ["main", "(", ..]) if !open.is_empty() => {
                let usual = outline.public_class.as_deref().unwrap_or("Main");
                if outline.main_class.is_none() || open == [Some(usual)] {
                    let classes: Vec<&str> = open.iter().flatten().copied().collect();
                    outline.main_class = Some(format!("{package}{}", classes.join("$")));
                }
            }
            _ => {}
        }
    }
    outline
}

fn is_word(token: &str) -> bool {
    token.starts_with(is_word_character)
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Words and single marks, without comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some((start, end)) = SKIPPED.iter().find(|(start, _)| rest.starts_with(start)) {
            rest = after(&rest[start.len()..], end, first != '/');
            continue;
        }
        let word = rest.find(|c: char| !is_word_character(c)).unwrap_or(rest.len());
        let (token, tail) = rest.split_at(word.max(first.len_utf8()));
        tokens.extend((!first.is_whitespace()).then_some(token));
        rest = tail;
    }
    tokens
}

fn after<'a>(text: &'a str, end: &str, has_escapes: bool) -> &'a str {
    let mut characters = text.char_indices();
    while let Some((at, c)) = characters.next() {
        if let Some(rest) = text[at..].strip_prefix(end) {
            return rest;
        }
        if has_escapes && c == '\\' {
            characters.next();
        }
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sees_past_comments_literals_and_helpers() {
        let source = r#"package a.b; // public class Wrong {
            class Reader { char c = '{'; String s = "\" void main("; Object o = Reader.class; }
            public final class Solução { /* } */ static class Inner { public static void main(String[] a) {} } }"#;
        let expected = Outline {
            public_class: Some("Solução".into()),
            main_class: Some("a.b.Solução$Inner".into()),
        };
        assert_eq!(outline(source), expected);
    }

    #[test]
    fn any_prefix_of_a_source_has_an_outline() {
        let source = "package é; public class É { \"\\é\" 'x' /* é */ void main( } } }";
        for (end, _) in source.char_indices() {
            let class = outline(&source[..end]).public_class;
            assert_eq!(class.is_some(), source[..end].contains('É'));
        }
    }
}
