//! What a checker makes of an output.

/// Its messages are single lines that are safe to print.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ruling {
    pub accepted: bool,
    pub message: String,
    /// The message is not for contestants, since it may give the answer away.
    pub is_for_judges: bool,
    /// What the jury's checker wants the contestant to read.
    pub team_message: String,
    /// The checker's own points, in place of the test's.
    pub points: Option<f64>,
    /// The default comparison accepts the output, which is not the answer byte for byte.
    pub is_inexact: bool,
}

impl Ruling {
    pub fn accepted() -> Self {
        Self { accepted: true, ..Self::default() }
    }

    pub fn rejected(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}
