//! What the [sweep](super::sweep) knows of one row, while the rows above it stay as they are.

use std::collections::TryReserveError;

use super::bits::{Bits, Block};
use super::ranking::Ranking;

/// Up to this many tails, a merged copy of the sets stays in the cache and so pays for itself.
pub const MERGED_TAILS: usize = 1 << 18;

#[derive(Default)]
pub struct Row<'a> {
    /// For each length, how many tails from this row start with a shorter one.
    shorter: &'a [usize],
    /// The same for the row below.
    shorter_below: &'a [usize],
    /// No longer row is ever recorded: a position that has one is left by no bite in this row.
    longest_recorded: usize,

    /// The lengths still to come.
    next_length: usize,
    last_length: usize,
    /// The rank of the first position with the present length, and the count of them.
    pub start: usize,
    pub tails: usize,

    /// The tails below that are won by a bite in this row which leaves them whole.
    pub won: Bits,
    /// The tails of `won` that start as long as this row then was, by length. A bite in this row
    /// leaves them from longer tails too, by cutting the row below.
    pub ties: Vec<usize>,
    /// How many ties of the row above have been taken over.
    inherited: usize,
    /// The tails in the first block that a bite in this row cuts to one of the first `spread` ties.
    cut_to_ties: Block,
    spread: usize,

    /// `won` with that of every row above, for the present length.
    merged: Bits,
    is_merged: bool,
}

impl<'a> Row<'a> {
    pub fn new(ranking: &'a Ranking, row: usize) -> Result<Self, TryReserveError> {
        let longest_recorded = ranking.longest(row).min(ranking.longest(0).saturating_sub(1));
        Ok(Self {
            shorter: ranking.shorter(row),
            shorter_below: ranking.shorter(row + 1),
            longest_recorded,
            won: Bits::with_room_for(ranking.tails(row + 1, longest_recorded))?,
            ..Self::default()
        })
    }

    /// Starts afresh, with the lengths from `first` to `last` that the shape allows.
    #[inline(always)]
    pub fn open(&mut self, first: usize, last: usize) {
        self.next_length = first;
        self.last_length = last.min(self.shorter.len() - 2);
        let recorded = self.last_length.min(self.longest_recorded);
        self.won.reset(self.shorter[recorded + 1] - self.shorter[recorded]);
        self.ties.clear();
        (self.inherited, self.spread, self.cut_to_ties) = (0, 0, Block::default());
    }

    pub fn length(&self) -> usize {
        self.next_length - 1
    }

    pub fn can_grow(&self) -> bool {
        self.next_length <= self.last_length
    }

    /// Takes the next length. The ties above that start with it act as P-positions from now on:
    /// whatever reaches one by a bite in this row reaches a true one by the bite just above.
    #[inline(always)]
    pub fn grow(&mut self, above: Option<&Row>) -> Result<(), TryReserveError> {
        let (offset, end) = (self.shorter[self.next_length], self.shorter[self.next_length + 1]);
        self.next_length += 1;
        (self.start, self.tails) = (offset, end - offset);
        if let Some(above) = above {
            self.start += above.start;
            let waiting = &above.ties[self.inherited..];
            if waiting.first().is_some_and(|&tie| tie < end) {
                let due = waiting.iter().take_while(|&&tie| tie < end);
                self.inherited += self.record(due.map(|tie| tie - offset))?;
            }
        }
        Ok(())
    }

    /// Notes that the present length over each of `tails`, one or more, is P. Returns their count.
    #[inline(always)]
    pub fn record(&mut self, tails: impl Iterator<Item = usize>) -> Result<usize, TryReserveError> {
        if self.length() == 0 {
            // Biting off the whole row wins at every other length.
            self.last_length = 0;
        }
        let first_tie = self.shorter_below.get(self.length()).copied().unwrap_or(usize::MAX);
        let mut count = 0;
        for tail in tails {
            self.won.insert(tail);
            if tail >= first_tie {
                // `try_reserve` is not inlined, so it is called only when it has work to do.
                if self.ties.len() == self.ties.capacity() {
                    self.ties.try_reserve(1)?;
                }
                self.ties.push(tail);
            }
            count += 1;
        }
        Ok(count)
    }

    /// The tails in the first block that a bite in this row cuts to a tie.
    #[inline(always)]
    pub fn cut_to_ties(&mut self, parents_by_first_row: &[Block]) -> Block {
        for &tie in &self.ties[self.spread..] {
            self.cut_to_ties |= &parents_by_first_row[tie];
        }
        self.spread = self.ties.len();
        self.cut_to_ties
    }

    /// Lets the rows below read one set in place of one for each row above them.
    #[inline(always)]
    pub fn merge(&mut self, above: &[Row]) {
        self.is_merged = self.tails <= MERGED_TAILS && !above.is_empty();
        if self.is_merged {
            let above = Above::new(above);
            self.merged.fill(self.tails, |tail| {
                let mut won = self.won.block(tail);
                won |= &above.block(self.start + tail);
                won
            });
        }
    }
}

/// The positions that the upper rows win without cutting the present one, by rank.
#[derive(Clone, Copy)]
pub struct Above<'a> {
    nearest: Option<(&'a Bits, usize)>,
    farther: &'a [Row<'a>],
}

impl<'a> Above<'a> {
    #[inline(always)]
    pub fn new(rows: &'a [Row<'a>]) -> Self {
        match rows {
            [] => Self { nearest: None, farther: &[] },
            [.., row] if row.is_merged => {
                Self { nearest: Some((&row.merged, row.start)), farther: &[] }
            }
            [farther @ .., row] => Self { nearest: Some((&row.won, row.start)), farther },
        }
    }

    #[inline(always)]
    pub fn word(self, rank: usize) -> u64 {
        let nearest = self.nearest.map_or(0, |(won, start)| won.word(rank - start));
        self.farther.iter().fold(nearest, |won, row| won | row.won.word(rank - row.start))
    }

    #[inline(always)]
    pub fn block(self, rank: usize) -> Block {
        let Some((nearest, start)) = self.nearest else { return Block::default() };
        let mut won = nearest.block(rank - start);
        for row in self.farther {
            won |= &row.won.block(rank - row.start);
        }
        won
    }
}
