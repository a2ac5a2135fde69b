//! When two texts are the same, in any alphabet.

use unicode_normalization::UnicodeNormalization;

const DOTLESS_I: char = 'ı';

/// An accent may be part of its letter, or follow it. Both look the same.
pub fn are_equal(one: &str, other: &str) -> bool {
    one.nfd().eq(other.nfd())
}

pub fn are_equal_in_any_case(one: &str, other: &str) -> bool {
    folded(one) == folded(other) || folded_as_turkish(one) == folded_as_turkish(other)
}

/// The same for all ways to write the text in upper and lower case.
pub fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for letter in text.nfd().flat_map(char::to_lowercase) {
        if letter == DOTLESS_I {
            // Its upper case is `I`, but it is another letter than `i`.
            folded.push(letter);
        } else {
            // The way through upper case makes `ss` of `ß`, and `σ` of `ς`.
            folded.extend(letter.to_uppercase().flat_map(char::to_lowercase));
        }
    }
    folded
}

/// Turkish pairs `I` with `ı`, and `İ` with `i`.
fn folded_as_turkish(text: &str) -> String {
    let composed: String = text.nfc().collect();
    folded(&composed.replace('I', "ı").replace('İ', "i"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_does_not_count_but_letters_and_accents_do() {
        for (one, other, is_equal) in [
            ("ÍMPAR", "ímpar", true),
            ("ÍMPAR", "i\u{301}mpar", true),
            ("ÍMPAR", "impar", false),
            ("ЧЁТНОЕ", "чётное", true),
            ("ΆΡΤΙΟΣ", "άρτιος", true),
            ("STRASSE", "Straße", true),
            ("STRAẞE", "straße", true),
            ("ÇİFT", "çift", true),
            ("HAYIR", "hayır", true),
            ("sır", "sir", false),
        ] {
            assert_eq!(are_equal_in_any_case(one, other), is_equal, "{one} {other}");
        }
    }
}
