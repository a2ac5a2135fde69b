//! A fingerprint of a source that names, comments and layout do not change.

use crate::fingerprint;
use crate::program::BuildInput;
use crate::program::lexer::{self, Kind};

/// Shorter programs come out the same by themselves.
const MIN_TOKENS: usize = 70;
/// Words that are no author's choice. All others count as one.
const KEPT: &[&str] = &[
    "if", "else", "elif", "for", "while", "do", "loop", "switch", "match", "case", "break",
    "continue", "return", "and", "or", "not", "in", "true", "false", "True", "False",
];

/// Empty if the program is too short to tell, and none if it has no source.
pub fn fingerprint(input: &BuildInput) -> Option<String> {
    let (mut files, mut length) = (Vec::new(), 0);
    for (_, text) in input.own_code() {
        let tokens = lexer::tokens(&text, &input.language.recipe.comments);
        let kept = tokens.into_iter().filter_map(|(kind, token)| match kind {
            Kind::Comment | Kind::Space => None,
            // Python's comments of several lines.
            Kind::Literal if token.starts_with("\"\"\"") || token.starts_with("'''") => None,
            Kind::Word if !token.starts_with(char::is_numeric) && !KEPT.contains(&token) => {
                Some("")
            }
            Kind::Literal => Some(token.trim_matches(['"', '\''])),
            _ => Some(token).filter(|token| *token != "\\"),
        });
        files.push(fingerprint::of_parts(kept.inspect(|_| length += 1)));
    }
    files.sort();
    (!files.is_empty())
        .then(|| if length < MIN_TOKENS { String::new() } else { fingerprint::of_parts(files) })
}
