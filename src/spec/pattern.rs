//! The regular expression after `is`.

use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

/// Stands for a length without a bound.
pub const ANY_LENGTH: usize = usize::MAX / 4;
/// A pattern with no more words than this is a list of them.
const MAX_KEYWORDS: usize = 64;
/// In bytes, of the compiled form.
const MAX_SIZE: usize = 2 << 20;

#[derive(Clone, Debug)]
pub struct Pattern {
    pub piece: Piece,
    pub allows_space: bool,
    /// All its words, if there are few.
    pub keywords: Option<Vec<String>>,
    regex: Regex,
}

/// A part of a pattern, with the lengths that it can have.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub shortest: usize,
    pub longest: usize,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// One of these letters. Of a large class, only some are listed.
    Letter(Vec<char>),
    Sequence(Vec<Piece>),
    Either(Vec<Piece>),
    Repeated {
        piece: Box<Piece>,
        least: usize,
        most: usize,
    },
}

impl Pattern {
    /// The error says what is wrong with it.
    pub fn new(text: &str) -> Result<Self, String> {
        let hir = regex_syntax::parse(text).map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        })?;
        let piece = Piece::of(&hir).ok_or("it matches nothing that a line can hold")?;
        let regex = regex::RegexBuilder::new(&format!("^(?:{})$", without_count(&hir)))
            .size_limit(MAX_SIZE)
            .build()
            .map_err(
                |_| "it is too large; write + for a large count, and give the length with len()",
            )?;

        let mut pattern = Self { allows_space: piece.has_space(), keywords: None, piece, regex };
        if let Some(mut words) = pattern.piece.words() {
            words.retain(|word| pattern.matches(word));
            pattern.keywords = Some(words).filter(|words| !words.is_empty());
        }
        Ok(pattern)
    }

    /// The letters of a pattern such as `[.#]+`.
    pub fn repeated_letters(&self) -> Option<&[char]> {
        let Form::Repeated { piece, .. } = &self.piece.form else { return None };
        if let Form::Letter(letters) = &piece.form { Some(letters) } else { None }
    }

    pub fn matches(&self, word: &str) -> bool {
        (self.piece.shortest..=self.piece.longest).contains(&word.chars().count())
            && self.regex.is_match(word)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.regex.as_str() == other.regex.as_str() && self.piece == other.piece
    }
}

/// `[a-z]{1,200000}` would compile to as many states. If the length of the whole word decides the
/// count, `*` does as well.
fn without_count(hir: &Hir) -> Hir {
    let mut parts = match hir.kind() {
        HirKind::Concat(parts) => parts.clone(),
        _ => vec![hir.clone()],
    };
    let has_one_length = |hir: &Hir| Piece::of(hir).is_some_and(|it| it.shortest == it.longest);
    let mut varying = parts.iter().enumerate().filter(|(_, part)| !has_one_length(part));
    let place = match (varying.next(), varying.next()) {
        (Some((place, _)), None) => place,
        (None, _) => parts.len() - 1,
        _ => return hir.clone(),
    };
    if let HirKind::Repetition(repetition) = parts[place].kind()
        && has_one_length(&repetition.sub)
    {
        parts[place] = Hir::repetition(Repetition { min: 0, max: None, ..repetition.clone() });
    }
    Hir::concat(parts)
}

impl Piece {
    /// None if it matches nothing.
    fn of(hir: &Hir) -> Option<Self> {
        Some(match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => Self::sequence(Vec::new()),
            HirKind::Literal(literal) => {
                let text = String::from_utf8_lossy(&literal.0);
                Self::sequence(text.chars().map(|c| Self::letter(vec![c])).collect::<Option<_>>()?)
            }
            HirKind::Class(class) => Self::letter(letters_of(class))?,
            HirKind::Capture(capture) => Self::of(&capture.sub)?,
            HirKind::Concat(parts) => {
                Self::sequence(parts.iter().map(Self::of).collect::<Option<_>>()?)
            }
            HirKind::Alternation(parts) => {
                let pieces: Vec<Self> = parts.iter().filter_map(Self::of).collect();
                let shortest = pieces.iter().map(|piece| piece.shortest).min()?;
                let longest = pieces.iter().map(|piece| piece.longest).max()?;
                Self { shortest, longest, form: Form::Either(pieces) }
            }
            HirKind::Repetition(repetition) => {
                let piece = Box::new(Self::of(&repetition.sub)?);
                let least = repetition.min as usize;
                let most = repetition.max.map_or(ANY_LENGTH, |most| most as usize);
                Self {
                    shortest: piece.shortest.saturating_mul(least).min(ANY_LENGTH),
                    longest: piece.longest.saturating_mul(most).min(ANY_LENGTH),
                    form: Form::Repeated { piece, least, most },
                }
            }
        })
    }

    pub fn letter(mut letters: Vec<char>) -> Option<Self> {
        letters.retain(|letter| !matches!(letter, '\n' | '\r'));
        (!letters.is_empty()).then_some(Self {
            shortest: 1,
            longest: 1,
            form: Form::Letter(letters),
        })
    }

    fn sequence(pieces: Vec<Self>) -> Self {
        let (mut shortest, mut longest) = (0, 0);
        for piece in &pieces {
            shortest = ANY_LENGTH.min(shortest + piece.shortest);
            longest = ANY_LENGTH.min(longest + piece.longest);
        }
        Self { shortest, longest, form: Form::Sequence(pieces) }
    }

    fn has_space(&self) -> bool {
        match &self.form {
            Form::Letter(letters) => letters.contains(&' '),
            Form::Sequence(pieces) | Form::Either(pieces) => pieces.iter().any(Self::has_space),
            Form::Repeated { piece, .. } => piece.has_space(),
        }
    }

    /// None if there are many, or if it repeats.
    fn words(&self) -> Option<Vec<String>> {
        let mut words = Vec::new();
        match &self.form {
            Form::Letter(letters) => words.extend(letters.iter().map(char::to_string)),
            Form::Either(pieces) => {
                for piece in pieces {
                    words.extend(piece.words()?);
                }
            }
            Form::Sequence(pieces) => {
                words.push(String::new());
                for piece in pieces {
                    let endings = piece.words()?;
                    let starts = std::mem::take(&mut words);
                    for start in starts {
                        words.extend(endings.iter().map(|ending| format!("{start}{ending}")));
                    }
                    if words.len() > MAX_KEYWORDS {
                        return None;
                    }
                }
            }
            Form::Repeated { .. } => return None,
        }
        (words.len() <= MAX_KEYWORDS).then_some(words)
    }
}

/// Its printable ASCII letters, or if it has none, its first few.
fn letters_of(class: &Class) -> Vec<char> {
    let ranges: Vec<(char, char)> = match class {
        Class::Unicode(class) => class.iter().map(|it| (it.start(), it.end())).collect(),
        Class::Bytes(class) => {
            class.iter().map(|it| (it.start().into(), it.end().into())).collect()
        }
    };
    let all = || ranges.iter().flat_map(|(first, last)| *first..=*last);
    let is_small = all().nth(MAX_KEYWORDS).is_none();
    let mut letters: Vec<char> =
        all().take_while(char::is_ascii).filter(|c| matches!(c, ' '..='~')).collect();
    if is_small || letters.is_empty() {
        letters.extend(all().filter(|c| !c.is_ascii()).take(MAX_KEYWORDS));
    }
    letters
}
