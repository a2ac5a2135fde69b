//! Positions whose outcome is a theorem, whatever their size.

use super::position::{Outcome, Position};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClosedForm {
    Empty,
    Hook,
    TwoRows,
    SquareFrame,
    Rectangle,
    LongFirstRow,
}

/// The theorem that settles a position [laid flat](Position::laid_flat), if there is one.
pub fn settle(flat: &Position) -> Option<(ClosedForm, Outcome)> {
    let (height, width) = (flat.height(), flat.width());
    Some(if height == 0 {
        (ClosedForm::Empty, Outcome::N)
    } else if flat.is_hook() {
        (ClosedForm::Hook, Outcome::p_if(height == width))
    } else if height == 2 {
        (ClosedForm::TwoRows, Outcome::p_if(width == flat.row(1) + 1))
    } else if height == width {
        (ClosedForm::SquareFrame, Outcome::N)
    } else if flat.row(height - 1) == width {
        (ClosedForm::Rectangle, Outcome::N)
    } else if width > longest_losing_first_row(flat) {
        (ClosedForm::LongFirstRow, Outcome::N)
    } else {
        return None;
    })
}

/// Above these lower rows, any longer first row is N, and a bite in that row wins.
///
/// Each of the m lower cells is a winning bite under at most one length of the first row. So one
/// of the m + 1 shortest lengths is P or has a winning bite in the first row, and every longer
/// row can be bitten to the same P-position.
pub fn longest_losing_first_row(position: &Position) -> usize {
    position.row(1).saturating_add(position.cells() - position.width()).max(1)
}

impl ClosedForm {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Empty => "The opponent has just taken the last cell.",
            Self::Hook => "A hook is P exactly when its arms are equal.",
            Self::TwoRows => {
                "Two rows, or two columns, are P exactly when the first is longer by one cell."
            }
            Self::SquareFrame => {
                "The first row and column are equally long, so the bite at row 2, column 2 leaves \
                 a hook with equal arms, which is P."
            }
            Self::Rectangle => {
                "Every rectangle but the single cell is N: if taking the far corner loses, the \
                 reply that beats it wins as a first move."
            }
            Self::LongFirstRow => {
                "The first row, or column, is so much longer than the rest that some bite in it \
                 must win."
            }
        }
    }
}
