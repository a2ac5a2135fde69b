//! The numbers and strings in the programs' sources. Bugs often lie right beside them.

use std::sync::LazyLock;

use crate::program::{BuildInput, Pattern, lexer};

const MAX_CONSTANTS: usize = 100;
/// A longer string is a message, and no part of an input.
const MAX_LETTERS: usize = 12;

static NUMBER: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(r"\b(\d+(?:\.\d+)?(?:e\d+)?)"));

#[derive(Default)]
pub struct Constants {
    pub numbers: Vec<f64>,
    pub strings: Vec<Vec<char>>,
}

impl Constants {
    /// There is a limit, so add the most important source first.
    pub fn add(&mut self, source: &BuildInput) {
        for (_, code) in source.own_code() {
            let code = source.language.without_comments(&code);
            for text in NUMBER.find_all(&code) {
                if let Ok(number) = text.parse() {
                    add_new(&mut self.numbers, number);
                }
            }

            for (kind, token) in lexer::tokens(&code, &[]) {
                let letters: Vec<char> = token.trim_matches(['"', '\'']).chars().collect();
                let is_plain =
                    |letter: &char| letter.is_ascii_graphic() && !"%\\".contains(*letter);
                if kind == lexer::Kind::Literal
                    && (1..=MAX_LETTERS).contains(&letters.len())
                    && letters.iter().all(is_plain)
                {
                    add_new(&mut self.strings, letters);
                }
            }
        }
    }
}

fn add_new<T: PartialEq>(all: &mut Vec<T>, one: T) {
    if all.len() < MAX_CONSTANTS && !all.contains(&one) {
        all.push(one);
    }
}
