//! What a sweep will take, known before it starts.

use super::bits::Block;
use super::position::Position;
use super::row::MERGED_TAILS;
use crate::puzzles::{Budget, SolveError};

/// No larger shape is swept, so that estimating is always instant.
pub const MOST_CELLS: usize = 1 << 22;

const MIB: f64 = (1 << 20) as f64;
const BILLION: f64 = 1e9;
const BLOCK_BITS: f64 = Block::BITS as f64;
const RANK_BYTES: f64 = size_of::<usize>() as f64;
/// Larger figures are written with an exponent.
const PLAINLY_WRITTEN: f64 = 1e15;

// The steps that each part of the sweep takes, fitted so that a step is about a nanosecond.
const STEPS_TO_GROW_A_ROW: f64 = 15.0;
const STEPS_TO_READ_A_BLOCK: f64 = 5.0;
const STEPS_TO_SOLVE_A_BLOCK: f64 = 40.0;
const STEPS_TO_RECORD_IN_A_ROW: f64 = 5.0;
const STEPS_TO_LIST_PARENTS: f64 = 1000.0;

// In a shape of n cells, at most about this many positions in n are P, and this many are kept as
// ties at one time. Both are measured, not proved.
const P_DENSITY: f64 = 3.5;
const TIE_DENSITY: f64 = 1.5;

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    bytes: f64,
    pub steps: f64,
    /// A generous guess at the count of P-positions.
    p_positions: f64,
    /// False if the shape is too large to rank. The figures are then lower bounds.
    is_feasible: bool,
}

/// The tails from some row that fit under some length, and the steps to sweep them once.
#[derive(Clone, Copy)]
struct Subtree {
    tails: f64,
    steps: f64,
}

impl Cost {
    /// `shape` is [laid flat](Position::laid_flat).
    pub fn of_sweep(shape: &Position) -> Self {
        if shape.cells() > MOST_CELLS {
            let width = MOST_CELLS / shape.height();
            let part = Position::new(shape.rows().iter().map(|&length| length.min(width)));
            return Self { is_feasible: false, ..Self::of_sweep(&part) };
        }
        let cells = shape.cells() as f64;
        let (mut bytes, mut steps) = (RANK_BYTES * cells, cells);
        let (mut lower_tails, mut most_ties) = (1.0, 0.0_f64);
        // From the bottom up: what lies below a row, for each length that it may have.
        let mut below = vec![Subtree { tails: 1.0, steps: 0.0 }];
        for (row, &longest) in shape.rows().iter().enumerate().rev() {
            let under = |length: usize| below[length.min(below.len() - 1)];
            // The ties of a row differ in what lies two rows down, save for those inherited.
            most_ties += lower_tails * (row + 1) as f64;
            lower_tails = under(longest).tails;
            let won = under(longest.min(shape.width() - 1)).tails;
            let in_block = lower_tails.min(BLOCK_BITS);
            bytes +=
                (won + lower_tails.min(MERGED_TAILS as f64) + 2.0 * in_block * BLOCK_BITS) / 8.0;
            steps += STEPS_TO_LIST_PARENTS * in_block;

            let mut sum = Subtree { tails: 0.0, steps: 0.0 };
            let subtrees = (0..=longest).map(|length| {
                sum.tails += under(length).tails;
                sum.steps += steps_for_length(under(length), shape.height() - row - 1);
                sum
            });
            below = subtrees.collect();
        }
        let whole = below[shape.width()];
        let positions_per_cell = whole.tails / cells.max(1.0);
        // A P-position is the only one with its lower rows.
        let p_positions = lower_tails.min(P_DENSITY * positions_per_cell);
        let recording = STEPS_TO_RECORD_IN_A_ROW * p_positions * shape.height() as f64;
        Self {
            bytes: bytes + RANK_BYTES * most_ties.min(TIE_DENSITY * positions_per_cell),
            steps: steps + whole.steps + recording,
            p_positions,
            is_feasible: whole.tails < (usize::MAX / 2) as f64,
        }
    }

    /// With the room to keep every P-position.
    pub fn with_list(self) -> Self {
        Self { bytes: self.bytes + RANK_BYTES * self.p_positions, ..self }
    }

    /// The cost of one sweep after another.
    pub fn then(self, next: Self) -> Self {
        Self { bytes: self.bytes.max(next.bytes), steps: self.steps + next.steps, ..self }
    }

    pub fn fits(&self, budget: &Budget) -> bool {
        self.is_feasible && self.fits_memory(budget) && self.fits_work(budget)
    }

    fn fits_memory(&self, budget: &Budget) -> bool {
        self.bytes <= budget.memory_mib as f64 * MIB
    }

    fn fits_work(&self, budget: &Budget) -> bool {
        self.steps <= budget.work * BILLION
    }

    /// Refuses `subject` if it exceeds the budget, and says what would admit it.
    pub fn admit(&self, subject: &str, budget: &Budget) -> Result<(), SolveError> {
        if self.fits(budget) {
            return Ok(());
        }
        let (mib, billions) = (rounded_up(self.bytes / MIB), rounded_up(self.steps / BILLION));
        let needs = format!("{mib} MiB and {billions} billion steps");
        let memory = format!("--max-memory {mib}");
        let work = format!("--max-work {billions}");
        let flags = match (self.fits_memory(budget), self.fits_work(budget)) {
            (false, false) => format!("{memory} {work}"),
            (false, true) => memory,
            (true, _) => work,
        };
        let message = if self.is_feasible {
            format!("{subject} needs about {needs}; allow that with {flags}")
        } else {
            format!(
                "{subject} needs at least {needs}, and no --max-memory or --max-work allows it: \
                 a table covers at most {MOST_CELLS} cells and 2^{} positions",
                usize::BITS - 1
            )
        };
        Err(SolveError::TooLarge(message))
    }

    pub fn out_of_memory(&self) -> SolveError {
        let mib = rounded_up(self.bytes / MIB);
        SolveError::TooLarge(format!("the table needs about {mib} MiB, which the system refused"))
    }
}

/// The steps for one length of a row that has `under` it `rows_below` rows.
fn steps_for_length(under: Subtree, rows_below: usize) -> f64 {
    let reading = |tails: f64| STEPS_TO_GROW_A_ROW + STEPS_TO_READ_A_BLOCK * tails / BLOCK_BITS;
    match rows_below {
        0 => 0.0,
        1 => reading(under.tails),
        _ if under.tails <= BLOCK_BITS => STEPS_TO_SOLVE_A_BLOCK,
        _ => reading(under.tails) + under.steps,
    }
}

fn rounded_up(amount: f64) -> String {
    if amount < PLAINLY_WRITTEN {
        format!("{}", amount.ceil())
    } else {
        format!("{:.1e}", amount.min(1e300))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_budget_admits_what_the_manual_promises() {
        let fits = |(rows, columns)| {
            Cost::of_sweep(&Position::rectangle(rows, columns)).with_list().fits(&Budget::default())
        };
        assert!(
            [(16, 16), (18, 18), (10, 29), (6, 100), (4, 500), (3, 10_000)].into_iter().all(fits)
        );
        assert!(![(19, 19), (3, 100_000)].into_iter().any(fits));
    }

    #[test]
    fn the_guess_at_p_positions_is_generous() {
        for (rows, columns) in [(13, 13), (8, 20), (5, 50), (3, 600)] {
            let guess = Cost::of_sweep(&Position::rectangle(rows, columns)).p_positions;
            let count =
                crate::puzzles::chomp::count(rows, columns, &Budget::default(), &|_| ()).unwrap();
            assert!(
                (1.0..3.0).contains(&(guess / count as f64)),
                "{rows}x{columns}: {guess} for {count}"
            );
        }
    }
}
