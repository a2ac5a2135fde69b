//! Finds a word that is not compared although it may be the result, as `not` in `8 is not prime`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{Compare, Comparison, without_numbers};
use crate::tokens::letters;

/// A relation, as in `3 < 5`, is a result too.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\pL[\pL\pM]*|[<>=≤≥≠]+").expect("the pattern is valid"));

/// A word that is in some answers only. A word in all of them is a prompt or a label.
pub struct IgnoredWord {
    pub word: String,
    /// The index of an answer that has it, and of one that does not.
    pub with: usize,
    pub without: usize,
}

pub fn find(comparison: &Comparison<'_>, answers: &[String]) -> Option<IgnoredWord> {
    let (first, others) = answers.split_first()?;
    let first = ignored_words(comparison, first);
    for (index, other) in (1..).zip(others) {
        let other = ignored_words(comparison, other);
        if let Some(word) = other.difference(&first).next() {
            return Some(IgnoredWord { word: word.clone(), with: index, without: 0 });
        }
        if let Some(word) = first.difference(&other).next() {
            return Some(IgnoredWord { word: word.clone(), with: 0, without: index });
        }
    }
    None
}

fn ignored_words(comparison: &Comparison<'_>, answer: &str) -> BTreeSet<String> {
    let mut rest = answer.as_bytes().to_vec();
    if let Some(extract) = comparison.extract {
        for part in extract.parts(answer, comparison.extracts_any_case) {
            // What the user skips by name needs no warning.
            if comparison.mode != Compare::Numbers || !part.is_compared {
                rest[part.range].fill(b' ');
            }
        }
    }
    let rest = without_numbers(&rest);
    let rest = String::from_utf8_lossy(&rest);
    WORD.find_iter(&rest).map(|word| letters::folded(word.as_str())).collect()
}
