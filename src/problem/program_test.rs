//! Polygon's tests of the checker and of the validators. Only `verify` uses them.

use crate::blob::Blob;
use crate::notice::CheckerResult;

#[derive(Clone, Default)]
pub struct ProgramTests {
    pub of_checker: Vec<CheckerTest>,
    pub of_validators: Vec<ValidatorTest>,
    /// Those that cannot be run, each with the reason.
    pub unusable: Vec<(String, String)>,
}

#[derive(Clone)]
pub struct CheckerTest {
    pub number: usize,
    pub input: Blob,
    pub output: Blob,
    pub answer: Blob,
    pub expected: CheckerResult,
}

#[derive(Clone)]
pub struct ValidatorTest {
    pub number: usize,
    /// Its index in [`super::Problem::input_validators`].
    pub validator: usize,
    pub arguments: Vec<String>,
    pub input: Blob,
    pub is_valid: bool,
}
