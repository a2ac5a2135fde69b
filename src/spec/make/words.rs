//! Words that match a pattern and have a given length.

use std::sync::LazyLock;

use super::style::Style;
use crate::rng::Rng;
use crate::spec::layout::Field;
use crate::spec::pattern::{Form, Pattern, Piece};

/// How many different letters a column may use.
const ALPHABETS: [usize; 7] = [1, 2, 2, 3, 5, usize::MAX, usize::MAX];
/// One letter in so many is drawn freely, and the others are the alphabet's first.
const RARITIES: [usize; 6] = [1, 1, 1, 2, 4, 20];
const LONGEST_PERIOD: usize = 5;

/// For a word that no rule matches.
static LOWER_CASE: LazyLock<Option<Pattern>> = LazyLock::new(|| Pattern::new("[a-z]+").ok());

/// Which letters a column uses.
#[derive(Clone, Copy)]
pub struct Speller {
    alphabet: usize,
    /// Where in each class the alphabet starts.
    offset: usize,
    /// Its letters are not next to each other in the class.
    stride: usize,
    rarity: usize,
}

impl Speller {
    const ANY: Self = Self { alphabet: usize::MAX, offset: 0, stride: 1, rarity: 1 };

    pub fn new(rng: &mut Rng) -> Self {
        let alphabet = ALPHABETS[rng.below(ALPHABETS.len())];
        let offset = if rng.one_in(3) { 0 } else { rng.below(1 << 10) };
        let stride = if alphabet == usize::MAX { 1 } else { [1, 1, 1, 7, 25][rng.below(5)] };
        Self { alphabet, offset, stride, rarity: RARITIES[rng.below(RARITIES.len())] }
    }

    pub fn plain(rng: &mut Rng, field: &Field, length: usize) -> String {
        Self::ANY.word(rng, field, length)
    }

    /// It may not match the pattern, so the caller checks. `earlier` has the words so far, by field.
    pub fn styled(
        self,
        rng: &mut Rng,
        field: &Field,
        style: Style,
        length: usize,
        earlier: &[Vec<String>],
    ) -> String {
        let has_keywords = field.pattern().is_some_and(|pattern| pattern.keywords.is_some());
        let known = |rng: &mut Rng, among: usize| {
            let columns: Vec<&Vec<String>> = earlier
                .iter()
                .filter(|words| words.first().is_some_and(|it| !it.is_empty()))
                .collect();
            let words = rng.pick(&columns)?;
            let word = &words[rng.below(among.min(words.len()))];
            (!word.is_empty()).then(|| word.clone())
        };
        let reused = match style {
            Style::Equal => known(rng, 1),
            Style::Few if !rng.one_in(4) => known(rng, usize::MAX),
            Style::AllButOneEqual => known(rng, 1).map(|word| self.changed(rng, field, &word)),
            _ => None,
        };
        if let Some(word) = reused {
            return if has_keywords { word } else { self.fitted(rng, field, &word, length) };
        }

        let speller = match style {
            Style::Shuffled | Style::Repeated => Self::ANY,
            Style::Random if self.rarity == 1 => Self::ANY,
            Style::Lowest => Self { alphabet: 1, ..Self::ANY },
            Style::Highest => Self { alphabet: 1, offset: usize::MAX, ..Self::ANY },
            Style::Equal | Style::AllButOneEqual => Self { alphabet: 1, ..self },
            _ => Self { alphabet: self.alphabet.max(2), ..self },
        };
        let word = speller.word(rng, field, length);
        if has_keywords || matches!(style, Style::Random | Style::AnyMagnitude) {
            return word;
        }
        let mut letters: Vec<char> = word.chars().collect();
        let count = letters.len();
        match style {
            Style::Rising => letters.sort_unstable(),
            Style::Falling => letters.sort_unstable_by(|a, b| b.cmp(a)),
            Style::AllButOneEqual => return Self::ANY.changed(rng, field, &word),
            Style::Ends | Style::NearLow => {
                for index in 0..count / 2 {
                    letters[count - 1 - index] = letters[index];
                }
            }
            Style::Wide | Style::NearHigh => {
                let period = rng.between(2, LONGEST_PERIOD);
                for index in period..count {
                    letters[index] = letters[index - period];
                }
            }
            _ => {}
        }
        String::from_iter(letters)
    }

    /// The word, cut short or continued.
    pub fn fitted(self, rng: &mut Rng, field: &Field, word: &str, length: usize) -> String {
        let mut fitted: String = word.chars().take(length).collect();
        let count = fitted.chars().count();
        if count < length {
            fitted.extend(self.word(rng, field, length).chars().skip(count));
        }
        fitted
    }

    /// With a letter more, less or changed, or with two neighbours swapped.
    pub fn with_typo(self, rng: &mut Rng, field: &Field, word: &str) -> String {
        let mut letters: Vec<char> = word.chars().collect();
        let (count, index) = (letters.len(), rng.below(letters.len()));
        match rng.below(4) {
            0 if count > 1 => drop(letters.remove(index)),
            1 if count > 1 => letters.swap(index, if index == 0 { 1 } else { index - 1 }),
            2 => {
                let place = rng.below(count + 1);
                let other = self.word(rng, field, place + 1).chars().nth(place);
                letters.splice(place..place, other);
            }
            _ => return self.changed(rng, field, word),
        }
        String::from_iter(letters)
    }

    /// A text of that length, with the word in it. It stands more often at an end.
    pub fn around(self, rng: &mut Rng, field: &Field, word: &str, length: usize) -> String {
        let mut letters: Vec<char> = self.word(rng, field, length).chars().collect();
        let room = letters.len().saturating_sub(word.chars().count());
        let start = [0, room, rng.below(room + 1), rng.below(room + 1)][rng.below(4)];
        letters.splice(start..letters.len() - (room - start), word.chars());
        String::from_iter(letters)
    }

    /// With one other letter, more often at an end.
    pub fn changed(self, rng: &mut Rng, field: &Field, word: &str) -> String {
        let mut letters: Vec<char> = word.chars().collect();
        let index = [0, letters.len().saturating_sub(1), rng.below(letters.len())][rng.below(3)];
        let other = Self::ANY.word(rng, field, letters.len().min(index + 2)).chars().nth(index);
        if let (Some(letter), Some(other)) = (letters.get_mut(index), other) {
            *letter = other;
        }
        String::from_iter(letters)
    }

    fn word(self, rng: &mut Rng, field: &Field, length: usize) -> String {
        let Some(pattern) = field.pattern().or(LOWER_CASE.as_ref()) else { return String::new() };
        if let Some(keyword) = pattern.keywords.as_ref().and_then(|all| rng.pick(all)) {
            return keyword.clone();
        }
        let mut word = String::with_capacity(length);
        self.spell(rng, &pattern.piece, length, &mut word);
        word
    }

    /// Adds about `length` letters, and says how many.
    fn spell(self, rng: &mut Rng, piece: &Piece, length: usize, word: &mut String) -> usize {
        let length = length.clamp(piece.shortest, piece.longest);
        match &piece.form {
            Form::Letter(letters) => {
                let is_free = self.rarity == 1 || rng.one_in(self.rarity);
                let choices = if is_free { self.alphabet.min(letters.len()) } else { 1 };
                let step = rng.below(choices) * self.stride;
                let start = if self.offset == usize::MAX { letters.len() - 1 } else { self.offset };
                word.push(letters[(start + step) % letters.len()]);
                1
            }
            Form::Either(pieces) => {
                let fitting: Vec<&Piece> = pieces
                    .iter()
                    .filter(|one| (one.shortest..=one.longest).contains(&length))
                    .collect();
                let chosen = rng.pick(&fitting).copied().unwrap_or(&pieces[0]);
                self.spell(rng, chosen, length, word)
            }
            Form::Sequence(pieces) => {
                let mut done = 0;
                for (index, own) in pieces.iter().enumerate() {
                    let later = &pieces[index + 1..];
                    let room = later.iter().fold(0, |sum, it| it.longest.saturating_add(sum));
                    let needed = later.iter().fold(0, |sum, it| it.shortest.saturating_add(sum));
                    let share =
                        share_of(rng, length.saturating_sub(done), needed, room, 1 + later.len());
                    done += self.spell(rng, own, share, word);
                }
                done
            }
            Form::Repeated { piece: own, least, most } => {
                let fewest = length.div_ceil(own.longest.max(1)).max(*least);
                let count = rng.between(fewest, (length / own.shortest.max(1)).min(*most));
                let mut done = 0;
                for later in (0..count).rev() {
                    let (needed, room) =
                        (own.shortest.saturating_mul(later), own.longest.saturating_mul(later));
                    let share = share_of(rng, length.saturating_sub(done), needed, room, 1 + later);
                    done += self.spell(rng, own, share, word);
                }
                done
            }
        }
    }
}

/// The letters for the first of so many `parts`, if the later ones take from `needed` to `room`.
fn share_of(rng: &mut Rng, length: usize, needed: usize, room: usize, parts: usize) -> usize {
    let (least, most) = (length.saturating_sub(room), length.saturating_sub(needed));
    if least >= most { most } else { rng.between(least, most.min(least + 2 * length / parts)) }
}
