//! The plain solver, kept as the oracle of the [sweep](super::sweep).
//!
//! Moves lead to lower ranks, so the lowest unmarked rank is P. Mark all that reach it in one move,
//! and go on.

use super::position::Position;
use super::ranking::Ranking;

/// The ranks of the P-positions, rising.
pub fn p_ranks(ranking: &Ranking) -> Vec<usize> {
    let mut sieve = Sieve { ranking, won: vec![false; ranking.positions()] };
    let mut found = Vec::new();
    for rank in 1..ranking.positions() {
        if !sieve.won[rank] {
            found.push(rank);
            sieve.mark_parents(&ranking.position(rank), rank);
        }
    }
    found
}

struct Sieve<'a> {
    ranking: &'a Ranking,
    won: Vec<bool>,
}

impl Sieve<'_> {
    fn mark_parents(&mut self, position: &Position, rank: usize) {
        for row in 0..self.ranking.height() {
            let above = if row == 0 { usize::MAX } else { position.row(row - 1) };
            self.regrow(position, rank, row, position.row(row) + 1, above);
        }
    }

    /// Gives `row` each length allowed, then does the same for the rows that the bite also cut.
    fn regrow(&mut self, position: &Position, rank: usize, row: usize, least: usize, most: usize) {
        let cut = position.row(row);
        for length in least..=most.min(self.ranking.longest(row)) {
            let rank = rank - self.ranking.shorter(row)[cut] + self.ranking.shorter(row)[length];
            self.won[rank] = true;
            if row + 1 < self.ranking.height() && position.row(row + 1) == cut {
                self.regrow(position, rank, row + 1, cut + 1, length);
            }
        }
    }
}
