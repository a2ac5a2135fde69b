//! Words that have a meaning in the names of files and folders.

use super::spelling::{fold, with_word_breaks, words};
use crate::files::stem;

pub const SEPARATORS: [char; 4] = [' ', '_', '-', '.'];

/// Words that mark a test, a draft or a tool, as in `sum_brute.py`.
pub const TEST_OR_DRAFT: &[&str] = &[
    "test",
    "tests",
    "testing",
    "unittest",
    "stress",
    "gen",
    "generator",
    "brute",
    "bruteforce",
    "naive",
    "slow",
    "draft",
    "old",
    "backup",
    "setup",
];

/// Words that mark an earlier version of the program itself.
pub const EARLIER: &[&str] = &["draft", "drafts", "old", "backup"];

/// Words that mark a later version, from the earliest to the latest.
pub const LATER: &[&str] =
    &["new", "updated", "corrected", "fix", "fixed", "last", "latest", "final"];

/// Words that say what a file is, not who wrote it. The lists above count as such too.
pub const GENERIC: &[&str] = &[
    "main",
    "solution",
    "solutions",
    "sol",
    "solve",
    "solver",
    "answer",
    "submission",
    "submissions",
    "entry",
    "program",
    "prog",
    "problem",
    "problems",
    "problema",
    "prob",
    "task",
    "exercise",
    "ex",
    "assignment",
    "homework",
    "hw",
    "lab",
    "project",
    "contest",
    "code",
    "source",
    "sources",
    "src",
    "lib",
    "include",
    "bin",
    "build",
    "out",
    "target",
    "debug",
    "release",
    "java",
    "cpp",
    "py",
    "python",
    "prolog",
    "rust",
    "my",
    "the",
    "copy",
    "of",
    "version",
    "v",
    "attempt",
    "try",
    "force",
    "fast",
    "util",
    "utils",
    "helper",
    "helpers",
    "common",
];

/// A number after one of these words is a version number, as in `sum_v2.py`.
pub const BEFORE_VERSION: &[&str] = &["v", "ver", "version", "attempt", "try", "rev"];

/// Whether the file is named as a test, a draft or a tool, or is in a folder of old files.
pub fn is_test_or_draft(path: &str) -> bool {
    let stem = stem(path);
    let both_spellings = fold(&format!("{stem} {}", with_word_breaks(stem)));
    if words(&both_spellings).any(|word| TEST_OR_DRAFT.contains(&word)) {
        return true;
    }

    let mut folders = path.rsplit('/').skip(1);
    folders.any(|folder| EARLIER.contains(&fold(folder).as_str()))
}

/// A short number such as `002`, or a number after the start of a generic word, such as `sub_30`.
pub fn is_attempt_name(name: &str) -> bool {
    let folded = fold(name);
    let start = folded.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = folded.len() - start.len();
    match start.trim_end_matches(SEPARATORS) {
        "" => (1..=3).contains(&digits),
        word => {
            digits > 0 && word.len() >= 3 && GENERIC.iter().any(|known| known.starts_with(word))
        }
    }
}

/// The numbers in a name: `chomp_3_12` gives 3 and 12.
pub fn numbers(stem: &str) -> Vec<u64> {
    stem.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// One character or two digits, as in `problem-A` and `task 12`. That is too short for an id.
pub fn is_short_label(word: &str) -> bool {
    word.chars().count() == 1 || (word.len() == 2 && word.parse::<u8>().is_ok())
}
