//! Numbers the positions inside a shape in lexicographic order.
//!
//! The rows from some row downwards are a *tail*, and tails are numbered in the same way. Two
//! facts carry the solvers: a rank is a sum of one term for each row, and the tails that fit under
//! a given length are the first ones.

use super::position::{Bite, Position};

pub struct Ranking {
    /// For each row and length, how many tails from that row start with a shorter length.
    shorter: Vec<Vec<usize>>,
}

impl Ranking {
    /// The count of positions must fit a `usize`, as it does once a budget has admitted `shape`.
    pub fn new(shape: &Position) -> Self {
        // Empty rows change no rank, and spare the sweep a special case.
        let height = shape.height().max(2);
        let mut ranking = Self { shorter: vec![Vec::new(); height] };
        for row in (0..height).rev() {
            let mut shorter = vec![0; shape.row(row) + 2];
            for length in 0..=shape.row(row) {
                shorter[length + 1] = shorter[length] + ranking.tails(row + 1, length);
            }
            ranking.shorter[row] = shorter;
        }
        ranking
    }

    pub fn height(&self) -> usize {
        self.shorter.len()
    }

    pub fn longest(&self, row: usize) -> usize {
        self.shorter[row].len() - 2
    }

    pub fn positions(&self) -> usize {
        self.tails(0, self.longest(0))
    }

    /// For each length up to one past the longest, how many tails from `row` start with less.
    pub fn shorter(&self, row: usize) -> &[usize] {
        &self.shorter[row]
    }

    /// How many tails from `row` fit under a row of `length`.
    pub fn tails(&self, row: usize, length: usize) -> usize {
        self.shorter.get(row).map_or(1, |shorter| shorter[length.min(self.longest(row)) + 1])
    }

    pub fn rank(&self, position: &Position) -> usize {
        self.shorter.iter().zip(position.rows()).map(|(shorter, &length)| shorter[length]).sum()
    }

    pub fn position(&self, rank: usize) -> Position {
        self.tail(0, rank)
    }

    /// The tail from `row` that has this rank.
    pub fn tail(&self, row: usize, mut rank: usize) -> Position {
        Position::new(self.shorter[row..].iter().map(|shorter| {
            let length = shorter.partition_point(|&count| count <= rank) - 1;
            rank -= shorter[length];
            length
        }))
    }

    /// Every bite in a tail from `top`, with the rank of the tail that it leaves.
    pub fn moves(&self, top: usize, tail: &Position, mut visit: impl FnMut(Bite, usize)) {
        let rows = || self.shorter[top..].iter().zip(tail.rows()).enumerate().rev();
        let whole: usize = rows().map(|(_, (shorter, &length))| shorter[length]).sum();
        // Going up a column, each bite takes what the one below took, and a piece of its own row.
        let mut left = vec![whole; tail.width()];
        for (row, (shorter, &length)) in rows() {
            for (column, left) in left[..length].iter_mut().enumerate() {
                *left -= shorter[length] - shorter[column];
                visit(Bite { row, column }, *left);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_follow_lexicographic_order_and_moves() {
        let shape = Position::new([7, 5, 5, 2, 1]);
        let ranking = Ranking::new(&shape);
        let positions: Vec<Position> =
            (0..ranking.positions()).map(|rank| ranking.position(rank)).collect();
        assert!(positions.is_sorted_by(|a, b| a < b));
        assert_eq!(positions.last(), Some(&shape));
        for (rank, position) in positions.iter().enumerate() {
            assert_eq!(ranking.rank(position), rank);
            let mut moves = 0;
            ranking.moves(0, position, |bite, left| {
                assert_eq!(positions[left], position.after(bite));
                moves += 1;
            });
            assert_eq!(moves, position.cells());
        }
    }
}
