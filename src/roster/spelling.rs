//! Takes a name apart into words, however it is spelt.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Puts a space before each run of capitals, so that `ChompTest` has two words.
pub fn with_word_breaks(name: &str) -> String {
    let mut spaced = String::new();
    let mut follows_capital = false;
    for character in name.chars() {
        if character.is_uppercase() && !follows_capital {
            spaced.push(' ');
        }
        spaced.push(character);
        follows_capital = character.is_uppercase();
    }
    spaced
}

/// In lower case, without accents.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).collect()
}

/// The runs of letters, and then the runs of digits.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let letters = text.split(|c: char| !c.is_alphabetic());
    let digits = text.split(|c: char| !c.is_numeric());
    letters.chain(digits).filter(|word| !word.is_empty())
}

/// Whether `name` contains `part` without cutting a number in two: `task1` is not in `task10`.
pub fn has_part(name: &str, part: &str) -> bool {
    let cuts_number = |before: &str, after: &str| {
        before.ends_with(|c: char| c.is_ascii_digit())
            && after.starts_with(|c: char| c.is_ascii_digit())
    };
    name.match_indices(part).any(|(start, _)| {
        !cuts_number(&name[..start], part) && !cuts_number(part, &name[start + part.len()..])
    })
}
