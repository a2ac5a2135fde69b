//! Finds a word or a number in the answers of which `--extract` compares only a part, and a
//! pattern that compares all of it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use regex_syntax::ast::{self, Ast};

use super::extract::Part;
use super::{Comparison, Extract, ambiguity};
use crate::tokens::NumberFormat;
use crate::tokens::numerals::{self, Numeral};

/// Scripts that put no spaces between words are left out, because their words cannot be seen.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let letter = r"[\pL\pM--\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]";
    Regex::new(&format!("{letter}+(?:['’-]{letter}+)*")).expect("the pattern is valid")
});

/// What a group could hold to match a whole word or number. The narrowest come first.
const WORD_PATTERNS: [&str; 4] = [r"\w+", r"\w[\w-]*", r"\S+", ".+"];
const NUMBER_PATTERNS: [&str; 5] =
    [r"-?\d+(?:\.\d+)?", r"-?\d+(?:[.,]\d+)*", r"(?:- ?)?\d+(?:[.,]\d+)*", r"\S*\d\S*", ".+"];

pub struct Cut {
    /// Its index among the answers.
    pub answer: usize,
    /// Of the whole word or number.
    pub place: Range<usize>,
    /// The first piece of it that is compared.
    pub piece: Range<usize>,
    /// Set if it is a number: the format in which it is one.
    pub format: Option<NumberFormat>,
    group: usize,
}

/// The parts that a pattern finds in one answer.
struct Coverage {
    parts: Vec<Part>,
    /// For each byte, the index of the outermost part that holds it.
    holders: Vec<Option<usize>>,
}

impl Coverage {
    fn of(extract: &Extract, answer: &str, is_any_case: bool) -> Self {
        let parts: Vec<Part> = extract.parts(answer, is_any_case).collect();
        let mut holders = vec![None; answer.len()];
        for (index, part) in parts.iter().enumerate().rev() {
            holders[part.range.clone()].fill(Some(index));
        }
        Self { parts, holders }
    }

    /// The first compared part of something that is made of the `needed` bytes, if it is cut.
    /// With `needs_one_part`, it is also cut if several compared parts share it.
    fn cutting_part(&self, needed: &[usize], needs_one_part: bool) -> Option<&Part> {
        let holders = || needed.iter().filter_map(|&at| self.holders[at]);
        let mut compared = holders().filter(|&index| self.parts[index].is_compared);
        let first = compared.next()?;
        let is_shared = needs_one_part && compared.any(|index| index != first);
        (is_shared || holders().count() < needed.len()).then(|| &self.parts[first])
    }
}

pub fn find(comparison: &Comparison<'_>, answers: &[String]) -> Option<Cut> {
    let extract = comparison.extract?;
    let formats = ambiguity::possible_formats(comparison.number_format, answers);
    let by_value = comparison.reads_numbers();

    for (index, answer) in answers.iter().enumerate() {
        let coverage = Coverage::of(extract, answer, comparison.extracts_any_case);
        let cut = |place: Range<usize>, part: &Part, format| {
            let piece = part.range.start.max(place.start)..part.range.end.min(place.end);
            Cut { answer: index, place, piece, format, group: part.group }
        };

        for word in WORD.find_iter(answer) {
            let letters = word.as_str().char_indices().filter(|(_, sign)| !"'’-".contains(*sign));
            let needed: Vec<usize> = letters.map(|(at, _)| word.start() + at).collect();
            if let Some(part) = coverage.cutting_part(&needed, false) {
                return Some(cut(word.range(), part, None));
            }
        }
        for &format in &formats {
            for numeral in numerals::all(answer.as_bytes(), format) {
                let needed = needed_bytes(&numeral, answer, by_value);
                if let Some(part) = coverage.cutting_part(&needed, by_value) {
                    return Some(cut(numeral.whole, part, Some(format)));
                }
            }
        }
    }
    None
}

/// As text, `3` and `05` still tell `3.05` from `3.5`. By their value they do not.
fn needed_bytes(numeral: &Numeral, answer: &str, by_value: bool) -> Vec<usize> {
    let is_needed = |at: &usize| by_value || answer.as_bytes()[*at].is_ascii_digit();
    let mut needed: Vec<usize> =
        (numeral.digits.start..numeral.literal.end).filter(is_needed).collect();
    if let Some(sign) = numeral.sign {
        // In `2024-01-05` and `COVID-19` it is a hyphen.
        let is_hyphen =
            sign < numeral.digits.start && answer[..sign].ends_with(char::is_alphanumeric);
        if !is_hyphen {
            needed.push(sign);
        }
    }
    needed
}

/// A pattern like the user's that cuts nothing, and matches in all the answers that theirs does.
pub fn repair(comparison: &Comparison<'_>, cut: &Cut, answers: &[String]) -> Option<Extract> {
    let own = comparison.extract?;
    let matches = |extract: &Extract, answer: &str| {
        extract.parts(answer, comparison.extracts_any_case).next().is_some()
    };

    for pattern in wider_patterns(own.pattern(), cut) {
        let Ok(wider) = pattern.parse::<Extract>() else { continue };
        if answers.iter().all(|answer| matches(&wider, answer) || !matches(own, answer))
            && find(&Comparison { extract: Some(&wider), ..*comparison }, answers).is_none()
        {
            return Some(wider);
        }
    }
    None
}

fn wider_patterns(pattern: &str, cut: &Cut) -> Vec<String> {
    let is_number = cut.format.is_some();
    let tree = ast::parse::Parser::new().parse(pattern).ok();
    let Some(inside) = tree.and_then(|tree| inside_of_group(&tree, cut.group)) else {
        let (before, after) = if is_number { ("-?", r"(?:[.,]\d+)*") } else { (r"\w*", r"\w*") };
        return vec![format!("{before}(?:{pattern}){after}"), format!(r"\S*(?:{pattern})\S*")];
    };

    // A `.*` before the group takes the start of the word or number.
    let before = pattern[..inside.start].replace(".*(", ".*?(");
    let after = &pattern[inside.end..];
    let contents: &[&str] = if is_number { &NUMBER_PATTERNS } else { &WORD_PATTERNS };
    let mut wider: Vec<String> = contents.iter().map(|it| format!("{before}{it}{after}")).collect();
    wider.push(format!(r"(\S*)(?:{pattern})(\S*)"));
    wider
}

fn inside_of_group(tree: &Ast, number: usize) -> Option<Range<usize>> {
    let among = |trees: &[Ast]| trees.iter().find_map(|tree| inside_of_group(tree, number));
    match tree {
        Ast::Group(group) if group.capture_index().map(|own| own as usize) == Some(number) => {
            Some(group.ast.span().start.offset..group.ast.span().end.offset)
        }
        Ast::Group(group) => inside_of_group(&group.ast, number),
        Ast::Repetition(repetition) => inside_of_group(&repetition.ast, number),
        Ast::Alternation(choice) => among(&choice.asts),
        Ast::Concat(sequence) => among(&sequence.asts),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_is_found_and_repaired() {
        for (pattern, answer, expected) in [
            ("Stadt: ([A-Za-z]+)", "Stadt: München", Some(r"Stadt: (\w+)")),
            (r"is (\w+)", "is Baden-Baden", Some(r"is (\w[\w-]*)")),
            ("[a-z]+$", "ímpar", Some(r"\w*(?:[a-z]+$)\w*")),
            (r"(\d+)", "x = -6", Some(r"(-?\d+(?:\.\d+)?)")),
            (r".*(\d+)", "Sum: 12", Some(r".*?(-?\d+(?:\.\d+)?)")),
            (r": ([\d.]+)", "Média: 3,05", Some(r": (-?\d+(?:[.,]\d+)*)")),
            (r"(-?\d+)", "x = - 6", Some(r"((?:- ?)?\d+(?:[.,]\d+)*)")),
            (r"\$([\d.]+)", "-$6.00", Some(r"(\S*)(?:\$([\d.]+))(\S*)")),
            (r"Stadt: (\w+)", "Stadt: München", None),
            (r"(\w)(?<skip>\w*)", "Yes", None),
            (r"\d+", "2024-01-05 1,2,3 12kg x1 3.05", None),
            ("答案是(.)", "答案是对", None),
        ] {
            let extract = pattern.parse().unwrap();
            let comparison = Comparison { extract: Some(&extract), ..Comparison::default() };
            let answers = [answer.to_owned()];
            let repaired =
                find(&comparison, &answers).map(|cut| repair(&comparison, &cut, &answers).unwrap());
            assert_eq!(repaired.as_ref().map(Extract::pattern), expected, "{pattern}");
        }
    }
}
