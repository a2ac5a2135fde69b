//! Plain token mutation: the counts of a test stay, and some of its other values change.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use fs_err as fs;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};
use walkdir::WalkDir;

/// Larger tests are used only if there is no other, since each of their runs is slow.
const SMALL_BYTES: usize = 10_000;
const MOST_CHANGES: usize = 3;

type Lines = Vec<Vec<String>>;

pub struct Mutator {
    tests: Vec<Lines>,
    /// The lines and columns that are counts, in every test.
    counts: BTreeSet<(usize, usize)>,
    /// All the other tokens.
    values: Vec<String>,
    least: f64,
    most: f64,
}

impl Mutator {
    pub fn of_problem(folder: &Path) -> Result<Self> {
        let mut tests: Vec<Lines> = Vec::new();
        for input in small_inputs(folder)? {
            let words = |line: &str| line.split_whitespace().map(String::from).collect();
            tests.push(input.lines().map(words).collect());
        }

        let mut counts: BTreeSet<_> = places(&tests[0]).into_iter().collect();
        counts.retain(|place| tests.iter().all(|test| is_count(test, *place)));

        let mut values = Vec::new();
        for test in &tests {
            for (line, column) in places(test) {
                if !counts.contains(&(line, column)) {
                    values.push(test[line][column].clone());
                }
            }
        }
        let numbers: Vec<f64> = values.iter().filter_map(|value| number(value)).collect();
        let least = numbers.iter().copied().fold(f64::INFINITY, f64::min);
        let most = numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        Ok(Self { tests, counts, values, least, most })
    }

    pub fn input(&self, seed: u64) -> String {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let mut test = self.tests[below(rng, self.tests.len())].clone();
        let mut free = places(&test);
        free.retain(|place| !self.counts.contains(place));

        for _ in 0..=below(rng, MOST_CHANGES) {
            let chosen = below(rng, free.len());
            let Some(&(line, column)) = free.get(chosen) else { break };
            let beside = if below(rng, 2) == 0 { chosen + 1 } else { chosen + free.len() - 1 };
            let (near_line, near_column) = free[beside % free.len()];
            test[line][column] =
                self.changed(&test[line][column], &test[near_line][near_column], rng);
        }
        test.iter().map(|line| line.join(" ") + "\n").collect()
    }

    fn changed(&self, token: &str, neighbour: &str, rng: &mut Pcg64) -> String {
        let choice = below(rng, 3);
        if choice == 0 && number(token).is_some() == number(neighbour).is_some() {
            return neighbour.to_owned();
        }
        let Some(value) = number(token) else {
            return self.changed_word(token, rng);
        };

        let step = if below(rng, 2) == 0 { 1 } else { -1 };
        let share = rng.next_u64() as f64 / u64::MAX as f64;
        let decimals = token.split_once('.').map_or(0, |(_, digits)| digits.len());
        match (choice, token.parse::<i64>()) {
            (1, Ok(whole)) => whole.saturating_add(step).to_string(),
            (1, Err(_)) => format!("{:.decimals$}", value + step as f64),
            (_, Ok(_)) => {
                let drawn = self.least + share * (self.most - self.least + 1.0);
                (drawn.floor() as i64).to_string()
            }
            (_, Err(_)) => format!("{:.decimals$}", self.least + share * (self.most - self.least)),
        }
    }

    /// One character becomes one that some word of the tests has.
    fn changed_word(&self, word: &str, rng: &mut Pcg64) -> String {
        let other = &self.values[below(rng, self.values.len())];
        let source = if number(other).is_none() { other } else { word };
        let alphabet: Vec<char> = source.chars().collect();

        let mut characters: Vec<char> = word.chars().collect();
        let place = below(rng, characters.len());
        characters[place] = alphabet[below(rng, alphabet.len())];
        characters.into_iter().collect()
    }
}

/// At least one.
fn small_inputs(folder: &Path) -> Result<Vec<String>> {
    let data = folder.join("data");
    let mut inputs = Vec::new();
    for entry in WalkDir::new(if data.is_dir() { &data } else { folder }).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "in") {
            inputs.push(String::from_utf8_lossy(&fs::read(path)?).into_owned());
        }
    }
    ensure!(!inputs.is_empty(), "{} has no .in file", folder.display());

    inputs.sort_by_key(String::len);
    let limit = SMALL_BYTES.max(inputs[0].len());
    inputs.retain(|input| input.len() <= limit);
    Ok(inputs)
}

fn places(test: &Lines) -> Vec<(usize, usize)> {
    let mut places = Vec::new();
    for (line, tokens) in test.iter().enumerate() {
        places.extend((0..tokens.len()).map(|column| (line, column)));
    }
    places
}

/// Whether it is about the number of later lines, or the length of a later line or word.
fn is_count(test: &Lines, (line, column): (usize, usize)) -> bool {
    let token = test.get(line).and_then(|tokens| tokens.get(column));
    let Some(Ok(count)) = token.map(|token| token.parse::<usize>()) else {
        return false;
    };
    let later = &test[line + 1..];
    let counts_lines = !later.is_empty() && count.abs_diff(later.len()) <= 1;
    let counts_its_line = count > 0 && count == test[line].len() - column - 1;
    let has_length = |tokens: &Vec<String>| match tokens.as_slice() {
        [word] => count == 1 || count == word.len(),
        _ => count == tokens.len(),
    };
    counts_lines || counts_its_line || later.iter().any(has_length)
}

fn number(token: &str) -> Option<f64> {
    token.parse().ok().filter(|value: &f64| value.is_finite())
}

/// 0 if `bound` is.
fn below(rng: &mut Pcg64, bound: usize) -> usize {
    rng.next_u64() as usize % bound.max(1)
}
