//! The rules of the game, played out. It shares no logic with the solvers that it tests.

use std::collections::HashMap;

use super::position::{Outcome, Position};
use crate::rng::Rng;

#[derive(Default)]
pub struct BruteForce {
    mover_wins: HashMap<Vec<usize>, bool>,
}

impl BruteForce {
    pub fn outcome(&mut self, position: &Position) -> Outcome {
        Outcome::p_if(!self.wins(position.rows()))
    }

    /// The (row, column) of each bite that leaves a P-position, in reading order.
    pub fn winning_bites(&mut self, rows: &[usize]) -> Vec<(usize, usize)> {
        cells(rows).filter(|&cell| !self.wins(&bitten(rows, cell))).collect()
    }

    pub fn wins(&mut self, rows: &[usize]) -> bool {
        if let Some(&known) = self.mover_wins.get(rows) {
            return known;
        }
        let wins = rows.is_empty() || cells(rows).any(|cell| !self.wins(&bitten(rows, cell)));
        self.mover_wins.insert(rows.to_vec(), wins);
        wins
    }
}

fn cells(rows: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    (0..rows.len()).flat_map(|row| (0..rows[row]).map(move |column| (row, column)))
}

pub fn bitten(rows: &[usize], (row, column): (usize, usize)) -> Vec<usize> {
    let cut =
        |(index, &length): (usize, &usize)| if index < row { length } else { length.min(column) };
    rows.iter().enumerate().map(cut).filter(|&length| length > 0).collect()
}

/// Any position that fits in the box.
pub fn random_position(rng: &mut Rng, height: usize, width: usize) -> Position {
    let mut rows: Vec<usize> = (0..height).map(|_| rng.between(0, width)).collect();
    rows.sort_unstable();
    Position::new(rows.into_iter().rev())
}
