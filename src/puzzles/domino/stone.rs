//! A stone, and the numbers of a set renamed to 0, 1, 2...

use std::fmt;

use super::table::Table;

/// The largest number that the solver and the checker read. The tests stay far below it.
pub const MAX_NUMBER: u32 = 1_000_000_000;

/// The two numbers, in the order in which they were written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stone(pub u32, pub u32);

impl Stone {
    pub fn is_double(self) -> bool {
        self.0 == self.1
    }

    pub fn turned(self) -> Self {
        Self(self.1, self.0)
    }

    /// The same value for both ways of writing a stone.
    pub fn low_first(self) -> Self {
        Self(self.0.min(self.1), self.0.max(self.1))
    }

    pub fn numbers(self) -> [u32; 2] {
        [self.0, self.1]
    }

    pub fn map(self, mut rename: impl FnMut(u32) -> u32) -> Self {
        Self(rename(self.0), rename(self.1))
    }
}

impl fmt::Display for Stone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "pedra({},{})", self.0, self.1)
    }
}

/// The same value for every way of writing and ordering the same stones.
pub fn as_set(stones: &[Stone]) -> Vec<Stone> {
    let mut set: Vec<Stone> = stones.iter().map(|stone| stone.low_first()).collect();
    set.sort_unstable();
    set
}

/// A set in which each number is replaced by its rank, so that it can index a table.
pub struct Ranked {
    pub stones: Vec<Stone>,
    /// The number that each rank stands for, in rising order.
    pub numbers: Table<u32>,
}

impl Ranked {
    pub fn new(stones: &[Stone]) -> Self {
        let halves = || stones.iter().flat_map(|stone| stone.numbers());
        let largest = halves().max().unwrap_or(0);
        if largest as usize / 8 > stones.len() {
            return Self::by_sorting(stones);
        }
        let mut rank = Table::filled(largest + 1, 0);
        halves().for_each(|number| rank[number] = 1);
        let numbers: Table<u32> = (0..=largest).filter(|&number| rank[number] == 1).collect();
        (0..numbers.len()).for_each(|index| rank[numbers[index]] = index);
        let stones = stones.iter().map(|stone| stone.map(|number| rank[number])).collect();
        Self { stones, numbers }
    }

    /// For numbers too far apart to index a table themselves.
    fn by_sorting(stones: &[Stone]) -> Self {
        let mut halves: Vec<(u32, u32)> =
            stones.iter().flat_map(|stone| stone.numbers()).zip(0..).collect();
        halves.sort_unstable_by_key(|&(number, _)| number);
        let mut ranks = Table::filled(halves.len() as u32, 0);
        let mut numbers = Table::with_capacity(stones.len());
        for alike in halves.chunk_by(|a, b| a.0 == b.0) {
            let rank = numbers.push(alike[0].0);
            alike.iter().for_each(|&(_, position)| ranks[position] = rank);
        }
        let stones = ranks.items().chunks_exact(2).map(|pair| Stone(pair[0], pair[1])).collect();
        Self { stones, numbers }
    }
}
