//! The fast solver. It visits the positions in rank order, like an odometer of row lengths.
//!
//! Each [`Row`] keeps the set of tails below it that a bite in that row wins. A position that is in
//! no row's set is P, and joins them all. The sets forget a row's past whenever a row above grows,
//! so they take the room of a shape with one row fewer.
//!
//! The odometer stops short of the last rows. Up to 512 tails are solved at once in a [`Block`],
//! and a long last row is searched for its one P-position a word or a block at a time.

use std::collections::TryReserveError;

use super::bits::Block;
use super::parents::Parents;
use super::ranking::Ranking;
use super::row::{Above, Row};

/// Hears the fraction done, up to 1.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);
/// Hears the ranks of the P-positions, rising, a few at a time.
pub type Found<'a> = &'a mut dyn FnMut(&[usize]) -> Result<(), TryReserveError>;

const PROGRESS_REPORTS: usize = 1000;

pub fn p_ranks(ranking: &Ranking, progress: Progress, found: Found) -> Result<(), TryReserveError> {
    let last = ranking.height() - 1;
    let mut rows = (0..last).map(|row| Row::new(ranking, row)).collect::<Result<Vec<_>, _>>()?;
    let parents: Vec<Parents> = (1..last).map(|row| Parents::new(ranking, row)).collect();
    let mut fresh = Vec::new();
    let mut next_report = 0;

    // The empty position is N, so the first row starts at one cell.
    rows[0].open(1, ranking.longest(0));
    let mut depth = 0;
    loop {
        let (above, [row, below @ ..]) = rows.split_at_mut(depth) else { unreachable!() };
        if !row.can_grow() {
            if depth == 0 {
                progress(1.0);
                return Ok(());
            }
            depth -= 1;
            continue;
        }
        if let Some(next_row) = below.first_mut() {
            row.grow(above.last())?;
            if row.tails > Block::BITS {
                row.merge(above);
                next_row.open(0, row.length());
                depth += 1;
                continue;
            }
            solve_block(row, above, &parents[depth], &mut fresh);
            record(&mut rows[..=depth], &fresh)?;
        } else {
            solve_last_two_rows(row, above, &mut fresh)?;
            record(above, &fresh)?;
        }
        if let Some(&rank) = fresh.last() {
            if rank >= next_report {
                progress(rank as f64 / ranking.positions() as f64);
                next_report = rank + ranking.positions() / PROGRESS_REPORTS;
            }
            found(&fresh)?;
            fresh.clear();
        }
    }
}

#[inline(always)]
fn record(rows: &mut [Row], p_ranks: &[usize]) -> Result<(), TryReserveError> {
    if !p_ranks.is_empty() {
        for row in rows.iter_mut().filter(|row| row.can_grow()) {
            let start = row.start;
            row.record(p_ranks.iter().map(|rank| rank - start))?;
        }
    }
    Ok(())
}

/// Sieves the tails under `row`, which fit in a block.
#[inline(always)]
fn solve_block(row: &mut Row, above: &[Row], parents: &Parents, p_ranks: &mut Vec<usize>) {
    let mut won = row.cut_to_ties(&parents.by_first_row);
    won |= &row.won.block(0);
    won |= &Above::new(above).block(row.start);
    loop {
        let tail = won.first_gap();
        if tail >= row.tails {
            return;
        }
        won |= &parents.by_any_row[tail];
        p_ranks.push(row.start + tail);
    }
}

/// Runs through the lengths of `row`, the last but one. Under each, the shortest last row that no
/// other row wins is P, and every longer one can be bitten down to it.
#[inline(always)]
fn solve_last_two_rows(
    row: &mut Row,
    upper_rows: &[Row],
    p_ranks: &mut Vec<usize>,
) -> Result<(), TryReserveError> {
    let above = Above::new(upper_rows);
    while row.can_grow() {
        row.grow(upper_rows.last())?;
        // From the first tie on, a bite that cuts both rows wins.
        let end = row.ties.first().map_or(row.tails, |&tie| tie);
        let tail = first_gap(row, above, end);
        if tail < end {
            p_ranks.push(row.start + tail);
            if row.can_grow() {
                row.record(std::iter::once(tail))?;
            }
        }
    }
    Ok(())
}

/// The first tail under `row` that is in no row's set, or any number from `end` on if none is.
#[inline(always)]
fn first_gap(row: &Row, above: Above, end: usize) -> usize {
    // Most searches end in the first words, where a whole block would be wasted.
    const NEAR: usize = 128;
    for tail in (0..NEAR).step_by(64) {
        let won = row.won.word(tail) | above.word(row.start + tail);
        if won != u64::MAX || tail + 64 >= end {
            return tail + won.trailing_ones() as usize;
        }
    }
    for tail in (NEAR..end).step_by(Block::BITS) {
        let mut won = row.won.block(tail);
        won |= &above.block(row.start + tail);
        if !won.is_full() {
            return tail + won.first_gap();
        }
    }
    end
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::puzzles::chomp::brute_force::{BruteForce, random_position};
    use crate::puzzles::chomp::position::{self, Outcome, Position};
    use crate::puzzles::chomp::row::MERGED_TAILS;
    use crate::puzzles::chomp::sieve;
    use crate::rng::Rng;

    fn swept(ranking: &Ranking, progress: Progress) -> Vec<usize> {
        let mut ranks = Vec::new();
        let mut keep = |found: &[usize]| {
            ranks.extend(found);
            Ok(())
        };
        p_ranks(ranking, progress, &mut keep).unwrap();
        ranks
    }

    fn assert_agrees_with_the_sieve(shape: &Position) {
        let ranking = Ranking::new(shape);
        assert!(swept(&ranking, &|_| ()) == sieve::p_ranks(&ranking), "inside {shape}");
    }

    #[test]
    fn the_sieve_agrees_with_brute_force() {
        let mut brute_force = BruteForce::default();
        for shape in [Position::rectangle(8, 8), Position::new([30, 25, 9, 2])] {
            let ranking = Ranking::new(&shape);
            let is_p = |&rank: &usize| brute_force.outcome(&ranking.position(rank)) == Outcome::P;
            let expected: Vec<usize> = (0..ranking.positions()).filter(is_p).collect();
            assert_eq!(sieve::p_ranks(&ranking), expected);
        }
    }

    #[test]
    fn agrees_with_the_sieve_inside_every_small_shape() {
        (0..=16)
            .flat_map(position::with_cells)
            .for_each(|shape| assert_agrees_with_the_sieve(&shape));
    }

    #[test]
    #[ignore = "slow without optimisation; .ci/run runs it"]
    fn agrees_with_the_sieve_inside_random_shapes() {
        let mut rng = Rng::new(0, "shapes");
        for (height, width) in [(2, 2000), (3, 400), (4, 110), (5, 50), (7, 24), (12, 12), (30, 5)]
        {
            for _ in 0..12 {
                assert_agrees_with_the_sieve(&random_position(&mut rng, height, width));
            }
        }
    }

    #[test]
    fn agrees_with_the_sieve_where_sets_are_too_large_to_merge() {
        let shape = Position::rectangle(13, 12);
        assert!(Ranking::new(&shape).tails(3, 12) > MERGED_TAILS);
        assert_agrees_with_the_sieve(&shape);
    }

    #[test]
    fn progress_rises_to_one() {
        let heard = Mutex::new(Vec::new());
        swept(&Ranking::new(&Position::rectangle(12, 12)), &|done| {
            heard.lock().unwrap().push(done)
        });
        let heard = heard.into_inner().unwrap();
        assert!(heard.is_sorted() && (100..=PROGRESS_REPORTS + 2).contains(&heard.len()));
        assert_eq!(heard.last(), Some(&1.0));
    }
}
