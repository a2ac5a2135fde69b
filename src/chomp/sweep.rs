//! The fast solver.

use std::collections::TryReserveError;

use super::bits::{Bits, Block};
use super::ranking::Ranking;

pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// Calls `found` with the rank of each P-position, in rising order.
pub fn p_ranks(
    ranking: &Ranking,
    progress: Progress,
    found: &mut dyn FnMut(usize) -> Result<(), TryReserveError>,
) -> Result<(), TryReserveError> {
    let height = ranking.height();
    let mut rows = Vec::new();
    for row in 0..height - 1 {
        let longest = ranking.longest(row).min(ranking.longest(0).saturating_sub(1));
        rows.push(Row {
            won: Bits::with_room_for(ranking.tails(row + 1, longest))?,
            ..Row::default()
        });
    }
    let parents: Vec<Parents> = (1..height - 1).map(|row| Parents::new(ranking, row)).collect();
    let mut depth = 0;
    rows[0].open(ranking, 0, ranking.longest(0));
    rows[0].next = 1;
    loop {
        let (above, rest) = rows.split_at_mut(depth);
        let row = &mut rest[0];
        if row.next > row.longest {
            if depth == 0 {
                progress(1.0);
                return Ok(());
            }
            depth -= 1;
            continue;
        }
        let length = row.next;
        row.next += 1;
        let offset = ranking.shorter(depth, length);
        let tails = ranking.tails(depth + 1, length);
        row.ties = ranking.shorter(depth + 1, length);
        row.start = offset;
        if let Some(parent) = above.last() {
            row.start += parent.start;
            while let Some(&tail) = parent.pending.get(row.inherited)
                && tail < offset + tails
            {
                row.absorb(tail - offset)?;
                row.inherited += 1;
            }
        }
        let start = row.start;
        if depth + 2 == height {
            let end = row.pending.first().map_or(tails, |&first| first);
            for from in (0..end).step_by(Block::BITS) {
                let mut won = Block::default();
                for row in &rows[..=depth] {
                    row.won.add_to(&mut won, start + from - row.start);
                }
                let gap = won.first_gap();
                if gap < Block::BITS {
                    if from + gap < end {
                        record(&mut rows[..=depth], start + from + gap)?;
                        found(start + from + gap)?;
                    }
                    break;
                }
            }
        } else if tails <= Block::BITS {
            let parents = &parents[depth];
            for &tail in &row.pending[row.spread_count..] {
                row.spread |= &parents.by_top_row[tail];
            }
            row.spread_count = row.pending.len();
            let mut won = row.spread;
            for row in &rows[..=depth] {
                row.won.add_to(&mut won, start - row.start);
            }
            loop {
                let gap = won.first_gap();
                if gap >= tails {
                    break;
                }
                won |= &parents.by_any_row[gap];
                record(&mut rows[..=depth], start + gap)?;
                found(start + gap)?;
            }
        } else {
            depth += 1;
            rows[depth].open(ranking, depth, length);
        }
    }
}

fn record(rows: &mut [Row], rank: usize) -> Result<(), TryReserveError> {
    for row in rows {
        if row.next <= row.longest {
            row.absorb(rank - row.start)?;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Row {
    next: usize,
    longest: usize,
    start: usize,
    ties: usize,
    won: Bits,
    pending: Vec<usize>,
    inherited: usize,
    spread: Block,
    spread_count: usize,
}

impl Row {
    fn open(&mut self, ranking: &Ranking, depth: usize, above: usize) {
        self.next = 0;
        self.longest = above.min(ranking.longest(depth));
        self.won.reset(
            ranking.tails(depth + 1, self.longest.min(ranking.longest(0).saturating_sub(1))),
        );
        self.pending.clear();
        self.inherited = 0;
        self.spread = Block::default();
        self.spread_count = 0;
    }

    fn absorb(&mut self, tail: usize) -> Result<(), TryReserveError> {
        self.won.insert(tail);
        if tail >= self.ties {
            if self.next == 1 {
                self.longest = 0;
            }
            self.pending.try_reserve(1)?;
            self.pending.push(tail);
        }
        Ok(())
    }
}

struct Parents {
    by_top_row: Vec<Block>,
    by_any_row: Vec<Block>,
}

impl Parents {
    fn new(ranking: &Ranking, top: usize) -> Self {
        let tails = ranking.tails(top, ranking.longest(top)).min(Block::BITS);
        let mut by_top_row = vec![Block::default(); tails];
        let mut by_any_row = by_top_row.clone();
        for parent in 0..tails {
            by_any_row[parent].insert(parent);
            ranking.moves(top, &ranking.tail(top, parent), |bite, child| {
                by_any_row[child].insert(parent);
                if bite.row == 0 {
                    by_top_row[child].insert(parent);
                }
            });
        }
        Self { by_top_row, by_any_row }
    }
}
