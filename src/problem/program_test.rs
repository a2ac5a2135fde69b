//! Polygon's tests of the checker and of the validators. Only `verify` uses them.

use crate::blob::Blob;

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

#[derive(Clone, Copy, PartialEq)]
pub enum CheckerResult {
    Accepts,
    /// As a wrong answer, or as a presentation error.
    Rejects,
    /// It crashes, or blames the jury.
    Fails,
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
