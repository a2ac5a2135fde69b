//! Guesses the pattern of a column of words.

use std::collections::BTreeSet;

use crate::spec::pattern::{ANY_LENGTH, Pattern};

const CLASSES: [(char, char); 3] = [('0', '9'), ('A', 'Z'), ('a', 'z')];
/// With so many different members, a class is taken to be allowed as a whole.
const ENOUGH_OF_CLASS: usize = 3;
const MOST_KEYWORDS: usize = 12;
const LONGEST_KEYWORD: usize = 20;
/// A longer word is a keyword only if the tests repeat it.
const USUAL_KEYWORD: usize = 6;
const MOST_RUNS: usize = 12;

/// Patterns that all match the words, from the narrowest to the widest.
#[derive(Clone)]
pub struct Ladder {
    pub patterns: Vec<String>,
    /// The place of the one that is the guess.
    pub chosen: usize,
    /// The first lists the words themselves.
    pub has_keywords: bool,
}

/// A line without the spaces around it.
pub const ANY_TEXT: &str = r"\S(.*\S)?";

impl Ladder {
    pub fn of_any_word(has_spaces: bool) -> Self {
        Self::of_pattern(if has_spaces { ANY_TEXT } else { r"\S+" })
    }

    pub fn of_pattern(pattern: &str) -> Self {
        Self { patterns: vec![pattern.to_owned()], chosen: 0, has_keywords: false }
    }

    /// Whether the chosen pattern allows only a few lengths.
    pub fn decides_length(&self) -> bool {
        Pattern::new(&self.patterns[self.chosen])
            .is_ok_and(|pattern| pattern.piece.longest < ANY_LENGTH)
    }
}

/// There is at least one word.
pub fn ladder(words: &[&str]) -> Ladder {
    let different: BTreeSet<&str> = words.iter().copied().collect();
    let letters: BTreeSet<char> = different.iter().flat_map(|word| word.chars()).collect();
    let mut patterns = Vec::new();

    let is_short =
        |word: &&str| word.len() <= LONGEST_KEYWORD && !word.contains(char::is_whitespace);
    let has_keywords = different.len() <= MOST_KEYWORDS && different.iter().all(is_short);
    if has_keywords {
        patterns
            .push(different.iter().map(|word| escaped(word)).collect::<Vec<String>>().join("|"));
    }
    let words_repeat = words.len() >= 2 * different.len()
        || letters.iter().all(|letter| !letter.is_alphanumeric());
    let is_list = has_keywords
        && words_repeat
        && (different.len() == 1 || different.iter().any(|word| word.len() > 1) || words.len() > 3);
    let is_grid = letters.len() <= ENOUGH_OF_CLASS
        && different.len() > 1
        && different.iter().any(|word| word.len() > letters.len());

    patterns.push(pattern(&different, usize::MAX));
    patterns.push(pattern(&different, ENOUGH_OF_CLASS));
    let letters_repeat = words.iter().map(|word| word.len()).sum::<usize>() > 4 * letters.len()
        && letters.len() <= 4;
    let chosen =
        if is_list && !is_grid { 0 } else { patterns.len() - 1 - usize::from(letters_repeat) };
    patterns.push(pattern(&different, 1));
    let spaces = if letters.contains(&' ') { "( [!-~]+)*" } else { "" };
    if letters.iter().all(|letter| letter.is_ascii_graphic() || *letter == ' ') {
        if letters.iter().all(|letter| letter.is_ascii_alphabetic() || *letter == ' ') {
            patterns.push(format!("[A-Za-z]+{}", spaces.replace("!-~", "A-Za-z")));
        }
        patterns.push(format!("[!-~]+{spaces}"));
    }

    let guess = patterns[chosen].clone();
    patterns.dedup();
    let chosen = patterns.iter().position(|pattern| *pattern == guess).unwrap_or(0);
    Ladder { patterns, chosen, has_keywords }
}

pub fn is_keyword(word: &str) -> bool {
    let is_plain = word.chars().all(|letter| letter.is_ascii_graphic() && letter != '\\');
    is_plain && (1..=LONGEST_KEYWORD).contains(&word.len())
}

pub fn may_be_keywords(words: &[&String]) -> bool {
    let has_repeats = BTreeSet::from_iter(words).len() < words.len();
    has_repeats || words.iter().all(|word| word.len() <= USUAL_KEYWORD)
}

/// A string in a validator's source may be a regular expression, or a set of letters. These are the
/// ones that match all the words.
pub fn patterns_from_hints(hints: &[String], words: &[&String]) -> Vec<String> {
    let repeat = if words.iter().all(|word| word.len() == 1) { "" } else { "+" };
    let as_class = |letters: &str| class([letters].into_iter(), usize::MAX) + repeat;
    let single_letters: String =
        hints.iter().filter(|hint| hint.len() == 1 && is_keyword(hint)).cloned().collect();

    let mut patterns = vec![as_class(&single_letters)];
    for hint in hints {
        if hint.contains(['[', '|']) {
            let line = hint.trim_start_matches('^').trim_end_matches('$').trim_end_matches(r"\n");
            patterns.push(line.to_owned());
        } else if is_keyword(hint) {
            patterns.push(as_class(hint));
        }
    }
    patterns.retain(|text| {
        Pattern::new(text).is_ok_and(|pattern| words.iter().all(|word| pattern.matches(word)))
    });
    patterns
}

/// A class with `enough` members stands for all its members.
fn pattern(words: &BTreeSet<&str>, enough: usize) -> String {
    if let Some(pattern) = by_runs(words, enough) {
        return pattern;
    }
    if words.iter().all(|word| !word.contains(' ')) {
        let is_one_letter = words.iter().all(|word| word.chars().count() == 1);
        return class(words.iter().copied(), enough) + if is_one_letter { "" } else { "+" };
    }

    let ends: BTreeSet<&str> = words.iter().filter_map(|line| line.rsplit(' ').next()).collect();
    let last = if ends.len() == 1 && words.len() > 1 { ends.first() } else { None };
    let parts = || words.iter().flat_map(|line| line.rsplit(' ').skip(usize::from(last.is_some())));
    let longest = parts().map(|part| part.chars().count()).max().unwrap_or(1).max(1);
    let word = format!("{}{{1,{longest}}}", class(parts(), enough));
    let gap = if parts().any(str::is_empty) { " +" } else { " " };
    match last {
        Some(last) => format!("({word}{gap})*{}", escaped(last)),
        None => format!("{word}({gap}{word})*"),
    }
}

/// For words such as `12:30` or `Anna`, which all have the same kinds of letter in the same order.
fn by_runs(words: &BTreeSet<&str>, enough: usize) -> Option<String> {
    let mut columns: Vec<(char, Vec<&str>)> = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let own = runs(word)?;
        if index == 0 {
            columns = own.iter().map(|(kind, _)| (*kind, Vec::new())).collect();
        }
        if own.len() < 2
            || !own.iter().map(|(kind, _)| kind).eq(columns.iter().map(|(kind, _)| kind))
        {
            return None;
        }
        for ((_, column), (_, run)) in columns.iter_mut().zip(own) {
            column.push(run);
        }
    }

    let has_one_word = words.len() == 1;
    let mut pattern = String::new();
    for (kind, runs) in columns {
        if has_one_word && !kind.is_alphanumeric() && runs[0].len() > 1 {
            return None;
        }
        let lengths: BTreeSet<usize> = runs.iter().map(|run| run.chars().count()).collect();
        pattern += &if kind.is_ascii_alphanumeric() {
            class(runs.into_iter(), enough)
        } else {
            escaped(&kind.to_string())
        };
        pattern += &match (lengths.first()?, lengths.last()?) {
            (1, 1) => String::new(),
            (least, most) if kind == '0' && least == most => format!("{{{most}}}"),
            (_, most) if kind == '0' => format!("{{1,{most}}}"),
            _ => "+".to_owned(),
        };
    }
    Some(pattern)
}

/// Each with the first member of its class, or else with its own letter. None if there are many.
fn runs(word: &str) -> Option<Vec<(char, &str)>> {
    let kind_of = |letter: char| {
        CLASSES
            .iter()
            .find(|(first, last)| (*first..=*last).contains(&letter))
            .map_or(letter, |(first, _)| *first)
    };
    let mut runs = Vec::new();
    let mut rest = word;
    while let Some(kind) = rest.chars().next().map(kind_of) {
        let (run, later) =
            rest.split_at(rest.find(|letter| kind_of(letter) != kind).unwrap_or(rest.len()));
        runs.push((kind, run));
        rest = later;
        if runs.len() > MOST_RUNS {
            return None;
        }
    }
    Some(runs)
}

fn class<'a>(words: impl Iterator<Item = &'a str>, enough: usize) -> String {
    let mut letters: BTreeSet<char> = words.flat_map(str::chars).collect();
    let mut class = String::new();
    for (first, last) in CLASSES {
        if letters.range(first..=last).count() >= enough {
            letters.retain(|letter| !(first..=last).contains(letter));
            class += &format!("{first}-{last}");
        }
    }
    format!("[{class}{}]", escaped(&String::from_iter(letters)))
}

pub fn escaped(text: &str) -> String {
    let one = |letter: char| match letter {
        _ if letter.is_control() || (letter.is_whitespace() && letter != ' ') => {
            format!("\\x{{{:x}}}", u32::from(letter))
        }
        _ => regex::escape(&letter.to_string()),
    };
    text.chars().map(one).collect()
}
