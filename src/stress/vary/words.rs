//! New words, rows of a grid and lines of text.

use super::draft::{Draft, Reach};
use crate::stress::shape::format::{self, FieldId};
use crate::stress::shape::input::Token;
use crate::stress::shape::seen::MODEST;

impl Draft<'_> {
    /// The characters that the field may have.
    pub fn alphabet(&self, id: FieldId) -> Vec<char> {
        let seen = &self.shape.seen[id];
        let mut alphabet = seen.alphabet.clone();
        if self.reach >= Reach::Round {
            alphabet.extend(('!'..='~').filter(|letter| seen.expects(*letter)));
        }
        alphabet.into_iter().collect()
    }

    /// The word in this place, after one edit.
    pub fn changed_word(&mut self, id: FieldId, place: usize) -> Option<Token> {
        let seen = &self.shape.seen[id];
        if seen.has_keywords() {
            return self.rng.pick(&seen.values).cloned();
        }

        let alphabet = self.alphabet(id);
        let letter = *self.rng.pick(&alphabet)?;
        let mut letters = format::letters(self.case[id].get(place)?);
        let anywhere = self.rng.below(letters.len());
        let at = *self.rng.pick(&[0, letters.len().saturating_sub(1), anywhere, anywhere])?;
        let end = self.rng.between(at, letters.len());

        match self.rng.below(14) {
            0 => letters.insert(at, letter),
            1 => letters.push(letter),
            2 => drop(letters.drain(at..end)),
            3 => letters = letters[at..end].to_vec(),
            4 => letters[at..end].fill(letter),
            5 => letters.reverse(),
            6 => letters.sort_unstable(),
            7 => letters.extend_from_within(at..),
            8 => mirror(&mut letters),
            9 => letters = self.word_of_case()?,
            10 => {
                let string = self.rng.pick(&self.constants.strings)?;
                letters.splice(at..end.min(at + string.len()), string.iter().copied());
            }
            11 => {
                let palette = self.palette(id);
                letters = self.new_letters(id, &palette, letters.len());
            }
            _ => *letters.get_mut(at)? = letter,
        }

        letters.retain(|letter| alphabet.contains(letter));
        let (least, most) = self.lengths(id);
        while letters.len() < least {
            letters.push(*self.rng.pick(&alphabet)?);
        }
        letters.truncate(most);
        tidy_word(&letters)
    }

    pub fn fill_words(&mut self, id: FieldId) {
        let seen = &self.shape.seen[id];
        let palette = self.palette(id);
        for place in 0..self.case[id].len() {
            let word = if seen.has_keywords() && self.field(id).length.is_none() {
                self.rng.pick(&seen.values).cloned()
            } else {
                let length = self.case[id][place].len();
                tidy_word(&self.new_letters(id, &palette, length))
            };
            if let Some(word) = word {
                self.case[id][place] = word;
            }
        }
    }

    /// The letters to draw from: a few, or all. One of them may be far likelier than the others.
    pub fn palette(&mut self, id: FieldId) -> Vec<char> {
        let mut palette = self.alphabet(id);
        let in_source =
            |letter: &char| self.constants.strings.iter().flatten().any(|c| c == letter);
        if self.rng.one_in(4) && palette.iter().any(in_source) {
            palette.retain(in_source);
        }

        self.rng.shuffle(&mut palette);
        palette.truncate(*self.rng.pick(&[1, 2, 2, 3, 4, 128, 128, 128]).unwrap_or(&1));
        if self.rng.one_in(3)
            && let Some(&first) = palette.first()
        {
            palette.extend([first; 4]);
        }
        palette
    }

    /// `length` is kept if a count gives it.
    fn new_letters(&mut self, id: FieldId, palette: &[char], mut length: usize) -> Vec<char> {
        if self.field(id).length.is_none() {
            let (least, most) = self.lengths(id);
            let longest = if self.rng.one_in(4) { MODEST as usize } else { 8 };
            length = self.rng.between(least, most.min(longest));
        }
        (0..length).filter_map(|_| self.rng.pick(palette).copied()).collect()
    }

    fn lengths(&self, id: FieldId) -> (usize, usize) {
        let seen = &self.shape.seen[id];
        if self.field(id).length.is_some() {
            return (1, usize::MAX);
        }
        let (least, most) =
            if seen.has_fixed_length() { (seen.least, seen.most) } else { self.range(id) };
        (least.max(1) as usize, most.max(1) as usize)
    }

    /// One that the case has already, or a part of it.
    fn word_of_case(&mut self) -> Option<Vec<char>> {
        let field = self.pick_field(|field| !field.is_number())?;
        let letters = format::letters(self.rng.pick(&self.case[field])?);
        let cut = self.rng.below(letters.len());
        let parts = [&letters[..], &letters[..], &letters[..cut], &letters[cut..]];
        Some(self.rng.pick(&parts)?.to_vec())
    }
}

fn mirror(letters: &mut [char]) {
    for place in 0..letters.len() / 2 {
        letters[letters.len() - 1 - place] = letters[place];
    }
}

/// With single spaces, and none at the ends. None if nothing is left.
pub fn tidy_word(letters: &[char]) -> Option<Token> {
    let text = String::from_iter(letters);
    let words: Vec<&str> = text.split_ascii_whitespace().collect();
    if words.is_empty() { None } else { Some(Token::Word(words.join(" ").into())) }
}
