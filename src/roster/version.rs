//! Which of two files is the later version, judging by their names.

use super::vocabulary::{BEFORE_VERSION, LATER};

/// A later version compares as greater. The fields are compared from first to last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// The highest index in [`LATER`] of any word in the name.
    latest_word: Option<usize>,
    /// How many words of [`LATER`] the name has: `final_final` is later than `final`.
    word_count: usize,
    /// The 2 of `sum_v2` or `sum_final2`.
    number: u64,
    /// The 2 of `sum (2)`, which a browser adds when a file is downloaded again.
    copy: u64,
}

impl Version {
    /// `name` is in lower case and has no extension.
    pub fn of(name: &str) -> Self {
        Self::with_other_numbers(name).0
    }

    pub fn with_other_numbers(name: &str) -> (Self, Vec<u64>) {
        let mut version = Self::default();
        let mut others = Vec::new();
        let mut last_word = "";
        let mut last_punctuation = "";

        for run in runs(name) {
            if let Ok(number) = run.parse::<u64>() {
                if last_punctuation.ends_with('(') {
                    version.copy = version.copy.max(number);
                } else if BEFORE_VERSION.contains(&last_word) || LATER.contains(&last_word) {
                    version.number = version.number.max(number);
                } else {
                    last_word = "";
                    others.push(number);
                }
            } else if run.starts_with(char::is_alphabetic) {
                last_word = run;
                last_punctuation = "";
                if let Some(index) = LATER.iter().position(|word| *word == run) {
                    version.word_count += 1;
                    version.latest_word = version.latest_word.max(Some(index));
                }
            } else {
                last_punctuation = run;
            }
        }
        (version, others)
    }
}

/// Runs of ASCII letters, of digits, and of anything else: `sum_v2` gives `sum`, `_`, `v`, `2`.
pub fn runs(name: &str) -> impl Iterator<Item = &str> {
    let are_alike = |left: &u8, right: &u8| {
        left.is_ascii_digit() == right.is_ascii_digit()
            && left.is_ascii_alphabetic() == right.is_ascii_alphabetic()
    };
    name.as_bytes().chunk_by(are_alike).map(|run| str::from_utf8(run).unwrap_or_default())
}
