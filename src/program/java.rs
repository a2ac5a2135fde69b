//! Just enough of Java's syntax to name a file after its class, and to find `main`.

use super::lexer::{self, Kind, is_word_character};

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    /// The compiler wants the file named after it.
    pub public_class: Option<String>,
    /// With its package, as `java` wants it.
    pub main_class: Option<String>,
}

pub fn outline(source: &str) -> Outline {
    let tokens = lexer::tokens(source, &["//", "/* */"].map(String::from));
    let code = tokens.into_iter().filter(|(kind, _)| matches!(kind, Kind::Word | Kind::Mark));
    let tokens: Vec<&str> = code.map(|(_, token)| token).collect();
    let mut outline = Outline::default();
    let mut package = String::new();
    // For each open brace, the class that it opened.
    let mut open: Vec<Option<&str>> = Vec::new();
    let mut declared = None;
    let mut is_public = false;
    let mut best_main = None;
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
                // A helper may have a method called `main` too.
                let is_static = tokens[at.saturating_sub(4)..at].contains(&"static");
                let takes_strings =
                    ahead.iter().take_while(|it| **it != ")").any(|it| *it == "String");
                let rank = Some((is_static && takes_strings, open == [Some(usual)]));
                if rank > best_main {
                    best_main = rank;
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
