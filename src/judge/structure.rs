//! A fingerprint of a source that stays the same when names, comments or layout change.
//!
//! It treats all names as one, so it only tells which sources the gradesheet has to compare.

use crate::fingerprint;
use crate::program::BuildInput;
use crate::program::lexer::{self, Kind};

/// Shorter programs are often the same by chance.
const MIN_TOKENS: usize = 70;
/// These words are part of the structure. All other words are treated as the same name.
const KEYWORDS: &[&str] = &[
    "if", "else", "elif", "for", "while", "do", "loop", "switch", "match", "case", "break",
    "continue", "return", "and", "or", "not", "in", "true", "false", "True", "False",
];

/// None if the program has no source, and empty if it is too short to compare.
pub fn fingerprint(input: &BuildInput) -> Option<String> {
    let mut file_fingerprints = Vec::new();
    let mut token_count = 0;
    for (_, text) in input.own_code() {
        let tokens = lexer::tokens(&text, &input.language.recipe.comments);
        let structure: Vec<&str> =
            tokens.into_iter().filter_map(|(kind, token)| normalize(kind, token)).collect();
        token_count += structure.len();
        file_fingerprints.push(fingerprint::of_parts(structure));
    }

    if file_fingerprints.is_empty() {
        return None;
    }
    if token_count < MIN_TOKENS {
        return Some(String::new());
    }
    file_fingerprints.sort();
    Some(fingerprint::of_parts(file_fingerprints))
}

/// What the token adds to the fingerprint, or none if it is ignored.
fn normalize(kind: Kind, token: &str) -> Option<&str> {
    match kind {
        Kind::Comment | Kind::Space => None,
        // Python uses these strings as comments.
        Kind::Literal if token.starts_with("\"\"\"") || token.starts_with("'''") => None,
        Kind::Literal => Some(token.trim_matches(['"', '\''])),
        Kind::Word if !token.starts_with(char::is_numeric) && !KEYWORDS.contains(&token) => {
            Some("")
        }
        // A backslash only continues a line.
        _ if token == "\\" => None,
        _ => Some(token),
    }
}
