//! The moves among the first tails of a row, as bit masks.

use super::bits::Block;
use super::ranking::Ranking;

/// For each tail that fits in a block, the tails that reach it in one bite.
pub struct Parents {
    /// By a bite in the tail's first row.
    pub by_first_row: Vec<Block>,
    /// By any bite. The tail itself is included, so that a search for gaps moves past it.
    pub by_any_row: Vec<Block>,
}

impl Parents {
    /// For the tails from the row `top`.
    pub fn new(ranking: &Ranking, top: usize) -> Self {
        let tails = ranking.tails(top, ranking.longest(top)).min(Block::BITS);
        let mut by_first_row = vec![Block::default(); tails];
        let mut by_any_row = by_first_row.clone();
        for parent in 0..tails {
            by_any_row[parent].insert(parent);
            ranking.moves(top, &ranking.tail(top, parent), |bite, child| {
                by_any_row[child].insert(parent);
                if bite.row == 0 {
                    by_first_row[child].insert(parent);
                }
            });
        }
        Self { by_first_row, by_any_row }
    }
}
