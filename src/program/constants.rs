//! The numbers and words in the programs' sources.

use std::sync::LazyLock;

use super::{BuildInput, Pattern, lexer};
use crate::spec::Constants;

const MAX_CONSTANTS: usize = 100;
/// A longer string is a message, and no part of an input.
const MAX_LETTERS: usize = 12;

static NUMBER: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r"\b([0-9]+(?:\.[0-9]+)?(?:e[0-9]+)?)"));

/// There is a limit, so add the most important source first.
pub fn add_constants(constants: &mut Constants, source: &BuildInput) {
    for (_, code) in source.own_code() {
        let code = source.language.without_comments(&code);
        for text in NUMBER.find_all(&code) {
            if let Ok(number) = text.parse() {
                add_new(&mut constants.numbers, number);
            }
        }
    }
    for word in string_literals(source) {
        let is_plain =
            word.chars().all(|letter| matches!(letter, ' '..='~') && !"%\\".contains(letter));
        if word.len() <= MAX_LETTERS && is_plain {
            add_new(&mut constants.words, word);
        }
    }
}

/// Each once, without its quotes.
pub fn string_literals(source: &BuildInput) -> Vec<String> {
    let mut literals = Vec::new();
    for (_, code) in source.own_code() {
        for (kind, token) in lexer::tokens(&source.language.without_comments(&code), &[]) {
            let text = token.trim_matches(['"', '\'']);
            if kind == lexer::Kind::Literal && !text.is_empty() {
                add_new(&mut literals, text.to_owned());
            }
        }
    }
    literals
}

fn add_new<T: PartialEq>(all: &mut Vec<T>, one: T) {
    if all.len() < MAX_CONSTANTS && !all.contains(&one) {
        all.push(one);
    }
}
