//! Recognises an output that has the right numbers among other words, such as a prompt with a typo.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use crate::blob::Blob;
use crate::compare::{numbers_in, without_numbers};
use crate::problem::{ANSWER, Problem};
use crate::tokens::{self, TokenRules, letters};

/// How many of a problem's answers are read to learn which words change, and how much of each.
const MAX_ANSWERS: usize = 30;
const MAX_BYTES: u64 = 4096;
/// With no other answer to learn from, two wordings must be this alike, from 0 to 1.
const TYPO: f64 = 0.8;

pub fn has_same_numbers(rules: &TokenRules, answer: &Blob, output: &Blob) -> Result<bool> {
    Ok(rules.difference(&numbers_in(answer)?, &numbers_in(output)?)?.is_none())
}

/// Words can be the result too, as in `7 is not prime`. Such words are in some answers and not in
/// others, and the output must have them right.
pub fn differs_only_in_wording(
    problem: &Problem,
    rules: &TokenRules,
    answer: &Blob,
    output: &Blob,
) -> Result<bool> {
    if numbers_in(answer)?.is_empty() || !has_same_numbers(rules, answer, output)? {
        return Ok(false);
    }

    let expected = words(&answer.read()?);
    let got = words(&output.read()?);
    if expected.is_empty() {
        return Ok(false);
    }

    let answers = different_answers(problem)?;
    if answers.len() < 2 {
        return Ok(is_typo(&expected.join(" "), &got.join(" ")));
    }

    let mut vocabularies = vec![HashSet::from_iter(expected.clone())];
    vocabularies.extend(answers.iter().map(|other| HashSet::<String>::from_iter(words(other))));
    let is_result = |word: &&String| {
        let count = vocabularies.iter().filter(|known| known.contains(*word)).count();
        count > 0 && count < vocabularies.len()
    };
    Ok(expected.iter().filter(is_result).eq(got.iter().filter(is_result)))
}

fn different_answers(problem: &Problem) -> Result<BTreeSet<Vec<u8>>> {
    let mut answers = BTreeSet::new();
    for test in problem.tests.iter().take(MAX_ANSWERS) {
        if let Some(answer) = test.stored.get(ANSWER)
            && answer.len() <= MAX_BYTES
        {
            answers.insert(answer.read()?);
        }
    }
    Ok(answers)
}

/// In lower case.
fn words(text: &[u8]) -> Vec<String> {
    let text = without_numbers(text);
    tokens::split(&text).map(|word| letters::folded(&String::from_utf8_lossy(word))).collect()
}

fn is_typo(expected: &str, got: &str) -> bool {
    // The time for the distance grows with the product of the lengths.
    let is_short = expected.len().max(got.len()) <= 500;
    is_short && strsim::normalized_levenshtein(expected, got) >= TYPO
}
