//! What a sweep will take, known before it starts.

use super::bits::Block;
use super::position::Position;
use crate::puzzle::{Budget, SolveError};

const MIB: f64 = (1 << 20) as f64;
const BILLION: f64 = 1e9;
/// No larger shape is swept, so that estimating is always instant.
pub const MOST_CELLS: usize = 1 << 22;

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub bytes: f64,
    /// Weighted so that a step takes about a nanosecond.
    pub steps: f64,
    /// A generous guess at the count of P-positions.
    pub p_positions: f64,
    /// False if the shape is too large to rank. The figures are then lower bounds.
    pub is_feasible: bool,
}

impl Cost {
    pub fn of_sweep(shape: &Position) -> Self {
        if shape.cells() > MOST_CELLS {
            let width = MOST_CELLS / shape.height();
            let part = Position::new(shape.rows().iter().map(|&length| length.min(width)));
            return Self { is_feasible: false, ..Self::of_sweep(&part) };
        }
        let block = Block::BITS as f64;
        let mut bytes = 8.0 * shape.cells() as f64;
        let mut steps = 4.0 * shape.cells() as f64;
        // From the bottom row up: what lies below a row, for each length that it may have.
        let mut below = vec![Subtree { tails: 1.0, steps: 0.0 }];
        let mut lower_tails = 1.0;
        for (row, &longest) in shape.rows().iter().enumerate().rev() {
            let under = |length: usize| below[length.min(below.len() - 1)];
            lower_tails = under(longest).tails;
            bytes += under(longest.min(shape.width() - 1)).tails / 8.0;
            bytes += 2.0 * lower_tails.min(block) * block / 8.0;
            steps += 400.0 * lower_tails.min(block);

            let block_steps = 20.0 + 8.0 * row as f64;
            let is_last = row + 1 == shape.height();
            let mut sum = Subtree { tails: 0.0, steps: 0.0 };
            let subtrees = (0..=longest).map(|length| {
                sum.tails += under(length).tails;
                sum.steps += under(length).steps;
                if is_last || sum.tails <= block {
                    sum.steps = (sum.tails / block).ceil() * block_steps;
                }
                sum
            });
            below = subtrees.collect();
        }
        let whole = below[shape.width()];
        // A P-position is the only one with its lower rows.
        let p_positions = lower_tails.min(whole.tails / 128.0 + 1e5);
        Self {
            bytes: bytes + 2.0 * p_positions,
            steps: steps + whole.steps + 10.0 * p_positions * shape.height() as f64,
            p_positions,
            is_feasible: whole.tails < (usize::MAX / 2) as f64,
        }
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

    /// Refuses `subject` if it is past the budget, and says what would admit it.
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
        Err(SolveError::TooLarge(if self.is_feasible && self.bytes / MIB < PLAINLY_WRITTEN {
            format!("{subject} needs about {needs}; allow that with {flags}")
        } else {
            format!(
                "{subject} needs at least {needs}, past what --max-memory and --max-work can allow"
            )
        }))
    }

    pub fn out_of_memory(&self) -> SolveError {
        let mib = rounded_up(self.bytes / MIB);
        SolveError::TooLarge(format!("the table needs about {mib} MiB, which the system refused"))
    }
}

#[derive(Clone, Copy)]
struct Subtree {
    tails: f64,
    steps: f64,
}

const PLAINLY_WRITTEN: f64 = 1e15;

fn rounded_up(amount: f64) -> String {
    if amount < PLAINLY_WRITTEN {
        format!("{}", amount.ceil())
    } else {
        format!("{:.1e}", amount.min(1e300))
    }
}
