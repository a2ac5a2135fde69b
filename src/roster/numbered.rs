//! Names that differ only in a number: `ex01` and `ex02`, or the attempts `sub_9/` and `sub_10/`.

use super::version::runs;

/// A longer number is somebody's id or a year.
const MAX_EXERCISE_NUMBER: u64 = 999;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Token {
    Number(u64),
    Text(String),
}

/// A name as text and numbers, without separators. `Ex_01` and `ex1` are equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Numbered(Vec<Token>);

impl Numbered {
    pub fn of(name: &str) -> Self {
        let mut tokens = Vec::new();
        for run in runs(name) {
            let run = run.trim_matches([' ', '_', '-', '.']);
            if let Ok(number) = run.parse() {
                tokens.push(Token::Number(number));
            } else if !run.is_empty() {
                tokens.push(Token::Text(run.to_lowercase()));
            }
        }
        Self(tokens)
    }

    /// Whether it has both text and a number, as `ex01` does.
    pub fn is_in_a_series(&self) -> bool {
        (1..self.0.len()).contains(&self.numbers().len())
    }

    pub fn numbers(&self) -> Vec<u64> {
        let mut numbers = Vec::new();
        for token in &self.0 {
            if let Token::Number(number) = token {
                numbers.push(*number);
            }
        }
        numbers
    }

    pub fn contains(&self, part: &Self) -> bool {
        self.0.windows(part.0.len().max(1)).any(|window| window == part.0)
    }

    /// Whether it contains `exercise` with any number.
    pub fn contains_one_like(&self, exercise: &Self) -> bool {
        let is_small = |token: &Token| match token {
            Token::Number(number) => *number <= MAX_EXERCISE_NUMBER,
            Token::Text(_) => true,
        };
        let mut windows = self.0.windows(exercise.0.len().max(1));
        windows.any(|window| are_alike(window, &exercise.0) && window.iter().all(is_small))
    }

    /// Whether the two differ in nothing but numbers.
    pub fn is_like(&self, other: &Self) -> bool {
        are_alike(&self.0, &other.0)
    }
}

fn are_alike(first: &[Token], second: &[Token]) -> bool {
    let is_alike = |pair: (&Token, &Token)| match pair {
        (Token::Number(_), Token::Number(_)) => true,
        (left, right) => left == right,
    };
    first.len() == second.len() && first.iter().zip(second).all(is_alike)
}

pub fn differ_only_in_numbers(first: &str, second: &str) -> bool {
    // Most names differ in their letters, and that is seen without splitting them.
    letters(first).eq(letters(second)) && Numbered::of(first).is_like(&Numbered::of(second))
}

fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase())
}
