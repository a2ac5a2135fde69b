//! Positions and the moves between them.

use std::fmt;

/// Row lengths from the top: positive and non-increasing. The order is lexicographic.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(Vec<usize>);

/// A move: it takes this cell, counted from 0, with everything to its right and below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bite {
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The player to move loses.
    P,
    /// The player to move wins.
    N,
}

impl Position {
    /// `rows` must not rise. Trailing zeros are dropped.
    pub fn new(rows: impl IntoIterator<Item = usize>) -> Self {
        let rows: Vec<usize> = rows.into_iter().take_while(|&length| length > 0).collect();
        debug_assert!(rows.is_sorted_by(|upper, lower| upper >= lower));
        Self(rows)
    }

    pub fn rectangle(height: usize, width: usize) -> Self {
        Self::new(std::iter::repeat_n(width, height))
    }

    /// One row and one column, which share their first cell.
    pub fn hook(height: usize, width: usize) -> Self {
        Self::new((0..height).map(|row| if row == 0 { width } else { 1 }))
    }

    pub fn rows(&self) -> &[usize] {
        &self.0
    }

    /// The length of a row; 0 below the last.
    pub fn row(&self, row: usize) -> usize {
        self.0.get(row).copied().unwrap_or(0)
    }

    pub fn height(&self) -> usize {
        self.0.len()
    }

    pub fn width(&self) -> usize {
        self.row(0)
    }

    pub fn cells(&self) -> usize {
        self.0.iter().fold(0, |cells, &length| cells.saturating_add(length))
    }

    pub fn is_hook(&self) -> bool {
        self.row(1) <= 1
    }

    pub fn is_tall(&self) -> bool {
        self.height() > self.width()
    }

    /// The mirror image, which has the same outcome. It takes memory for each column.
    pub fn transposed(&self) -> Self {
        Self::new((0..self.width()).map(|column| self.0.partition_point(|&length| length > column)))
    }

    /// This position or its mirror image, whichever has fewer rows.
    pub fn laid_flat(&self) -> Self {
        if self.is_tall() { self.transposed() } else { self.clone() }
    }

    pub fn after(&self, bite: Bite) -> Self {
        let (kept, bitten) = self.0.split_at(bite.row.min(self.height()));
        Self::new(kept.iter().copied().chain(bitten.iter().map(|&length| length.min(bite.column))))
    }

    /// The smallest position that holds all of these.
    pub fn union<'a>(positions: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut rows = Vec::new();
        for position in positions {
            rows.resize(rows.len().max(position.height()), 0);
            for (longest, &length) in rows.iter_mut().zip(&position.0) {
                *longest = length.max(*longest);
            }
        }
        Self(rows)
    }

    /// A line of input, padded with `zeros` empty rows.
    pub fn line(&self, zeros: usize) -> String {
        format!("{self}{}\n", " 0".repeat(zeros))
    }
}

impl Bite {
    pub fn transposed(self) -> Self {
        Self { row: self.column, column: self.row }
    }
}

impl Outcome {
    pub fn p_if(mover_loses: bool) -> Self {
        if mover_loses { Self::P } else { Self::N }
    }

    pub fn line(self) -> &'static str {
        match self {
            Self::P => "P\n",
            Self::N => "N\n",
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.width())?;
        self.0.iter().skip(1).try_for_each(|length| write!(f, " {length}"))
    }
}

/// Every position of exactly `cells` cells, from one row to one column.
pub fn with_cells(cells: usize) -> impl Iterator<Item = Position> {
    std::iter::successors(Some(Position::new([cells])), |Position(rows)| {
        let shortened = rows.iter().rposition(|&length| length > 1)?;
        let length = rows[shortened] - 1;
        let spare: usize = rows[shortened..].iter().sum();
        let refilled = std::iter::repeat_n(length, spare / length).chain([spare % length]);
        Some(Position::new(rows[..shortened].iter().copied().chain(refilled)))
    })
}
