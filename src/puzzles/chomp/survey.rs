//! All the P-positions in a box.

use std::io;

use super::cost::{Cost, MOST_CELLS};
use super::position::Position;
use super::ranking::Ranking;
use super::sweep::{self, Progress};
use crate::puzzles::{Budget, SolveError};

/// The P-positions inside a shape, in lexicographic order.
pub struct Survey {
    ranking: Ranking,
    ranks: Vec<usize>,
}

/// Counts the P-positions in a box without keeping them. `progress` hears fractions up to 1.
pub fn count(
    rows: usize,
    columns: usize,
    budget: &Budget,
    progress: Progress,
) -> Result<u64, SolveError> {
    let shape = flat_box(rows, columns);
    let cost = Cost::of_sweep(&shape);
    cost.admit(&format!("the {rows}x{columns} box"), budget)?;
    let mut count = 0;
    let swept = sweep::p_ranks(&Ranking::new(&shape), progress, &mut |found| {
        count += found.len() as u64;
        Ok(())
    });
    swept.map(|()| count).map_err(|_| cost.out_of_memory())
}

/// Finds the P-positions in a box, and keeps each in eight bytes.
pub fn survey(
    rows: usize,
    columns: usize,
    budget: &Budget,
    progress: Progress,
) -> Result<Survey, SolveError> {
    let subject = format!("listing the {rows}x{columns} box");
    let mut survey = Survey::inside(&flat_box(rows, columns), &subject, budget, progress)?;
    if rows > columns && columns > 0 {
        let upright = Ranking::new(&Position::rectangle(rows, columns));
        for rank in &mut survey.ranks {
            *rank = upright.rank(&survey.ranking.position(*rank).transposed());
        }
        survey.ranks.sort_unstable();
        survey.ranking = upright;
    }
    Ok(survey)
}

/// The box on its long side. One too large to sweep is cut down to one that is still too large.
fn flat_box(rows: usize, columns: usize) -> Position {
    let height = rows.min(columns).min(MOST_CELLS.isqrt() + 1);
    Position::rectangle(height, rows.max(columns))
}

impl Survey {
    pub(super) fn inside(
        shape: &Position,
        subject: &str,
        budget: &Budget,
        progress: Progress,
    ) -> Result<Self, SolveError> {
        let cost = Cost::of_sweep(shape).with_list();
        cost.admit(subject, budget)?;
        let ranking = Ranking::new(shape);
        let mut ranks = Vec::new();
        let swept = sweep::p_ranks(&ranking, progress, &mut |found| {
            ranks.try_reserve(found.len()).map(|()| ranks.extend(found))
        });
        swept.map_err(|_| cost.out_of_memory())?;
        Ok(Self { ranking, ranks })
    }

    pub fn count(&self) -> u64 {
        self.ranks.len() as u64
    }

    /// Visits the row lengths of each P-position, without trailing zeros, until `visit` fails.
    pub fn for_each(&self, visit: &mut dyn FnMut(&[u32]) -> io::Result<()>) -> io::Result<()> {
        let mut rows = Vec::new();
        self.positions().try_for_each(|position| {
            rows.clear();
            rows.extend(position.rows().iter().map(|&length| length as u32));
            visit(&rows)
        })
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = Position> {
        self.ranks.iter().map(|&rank| self.ranking.position(rank))
    }

    /// The P-position at `index` in lexicographic order.
    pub(super) fn get(&self, index: usize) -> Option<Position> {
        self.ranks.get(index).map(|&rank| self.ranking.position(rank))
    }

    /// Whether `position` is N, as far as this survey can tell.
    pub(super) fn proves_n(&self, position: &Position) -> bool {
        let fits = |row| position.row(row) <= self.ranking.longest(row);
        position.height() <= self.ranking.height()
            && (0..position.height()).all(fits)
            && self.ranks.binary_search(&self.ranking.rank(position)).is_err()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(rows: usize, columns: usize) -> Vec<Vec<u32>> {
        let mut listed = Vec::new();
        let survey = survey(rows, columns, &Budget::default(), &|_| ()).unwrap();
        survey
            .for_each(&mut |rows| {
                listed.push(rows.to_vec());
                Ok(())
            })
            .unwrap();
        assert_eq!(survey.count(), listed.len() as u64);
        assert_eq!(count(rows, columns, &Budget::default(), &|_| ()), Ok(survey.count()));
        listed
    }

    #[test]
    fn a_box_is_listed_upright_and_in_order() {
        assert_eq!(listed(2, 3), [&[1][..], &[2, 1], &[3, 2]]);
        assert_eq!(listed(3, 2), [&[1][..], &[2, 1], &[2, 2, 1]]);
        assert!(listed(9, 5).is_sorted());
    }

    #[test]
    fn degenerate_boxes_are_listed() {
        for (rows, columns, count) in
            [(0, 0, 0), (0, 5, 0), (5, 0, 0), (1, 1, 1), (1, 9, 1), (9, 1, 1)]
        {
            assert_eq!(listed(rows, columns).len(), count);
        }
    }

    #[test]
    fn vast_boxes_are_refused() {
        for (rows, columns) in [(30, 30), (usize::MAX, usize::MAX), (usize::MAX, 3)] {
            let refusal = count(rows, columns, &Budget::default(), &|_| ()).unwrap_err();
            assert!(refusal.to_string().contains("--max-memory"), "{refusal}");
            assert!(survey(rows, columns, &Budget::default(), &|_| ()).is_err());
        }
    }

    #[test]
    fn listing_stops_at_the_first_failure() {
        let mut visits = 0;
        let listing = survey(5, 5, &Budget::default(), &|_| ()).unwrap().for_each(&mut |_| {
            visits += 1;
            Err(io::ErrorKind::BrokenPipe.into())
        });
        assert_eq!((listing.unwrap_err().kind(), visits), (io::ErrorKind::BrokenPipe, 1));
    }
}
