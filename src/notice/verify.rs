//! What `verify` finds to be wrong, and what it cannot check.

use std::fmt;

use super::Notice;
use crate::text;

#[derive(Clone, Debug)]
pub enum Difference {
    InputRejected {
        validator: String,
        test: String,
        cause: String,
    },
    InvalidInputAccepted {
        test: String,
    },
    /// `cause` is about the first of the `tests`.
    AnswersRejected {
        validator: String,
        tests: Vec<String>,
        cause: String,
    },
    InvalidAnswerAccepted {
        test: String,
    },
    InvalidOutputAccepted {
        test: String,
    },
    ValidOutputRejected {
        test: String,
        message: String,
    },
    MissingFile {
        test: String,
        extension: &'static str,
    },
    /// With no `rejection`, the validator has accepted an invalid test.
    ValidatorTestFails {
        validator: String,
        number: usize,
        rejection: Option<String>,
    },
    CheckerTestFails {
        number: usize,
        got: CheckerResult,
        expected: CheckerResult,
        message: String,
    },
    SolutionsDisagree {
        solutions: Vec<String>,
    },
    InputNotAnswered,
    /// What is only a warning elsewhere.
    Binding(Notice),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckerResult {
    Accepts,
    /// As a wrong answer, or as a presentation error.
    Rejects,
    /// It crashes, or blames the jury.
    Fails,
}

/// What was not checked.
#[derive(Clone, Debug)]
pub enum Skipped {
    InputValidator {
        name: String,
        cause: String,
    },
    AnswerValidator {
        name: String,
        cause: String,
    },
    AnswerValidatorOfInteractive {
        name: String,
    },
    /// A submission or another part, as the package names it.
    Part {
        name: String,
        cause: String,
    },
    NotAProgram {
        file: String,
    },
    Group {
        name: String,
    },
    ValidatorTests,
    CheckerTests {
        cause: String,
    },
    DamagedInputs {
        cause: String,
    },
    DamagedOutputs {
        cause: String,
    },
    Search {
        cause: String,
    },
    Bounds {
        cause: String,
    },
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InputRejected { validator, test, cause } => {
                write!(out, "{validator} rejects the input of test {test} {cause}")
            }
            Self::InvalidInputAccepted { test } => write!(out, "no input validator rejects {test}"),
            Self::AnswersRejected { validator, tests, cause } => {
                let Some((first, others)) = tests.split_first() else { return Ok(()) };
                write!(out, "{validator} rejects the answer of test {first} {cause}")?;
                if !others.is_empty() {
                    write!(out, "; it also rejects {}", text::some_of(others, 3))?;
                }
                Ok(())
            }
            Self::InvalidAnswerAccepted { test } => write!(out, "no validator rejects {test}.ans"),
            Self::InvalidOutputAccepted { test } => write!(out, "the checker accepts {test}.out"),
            Self::ValidOutputRejected { test, message } => {
                write!(out, "the checker rejects {test}.out: {message}")
            }
            Self::MissingFile { test, extension } => write!(out, "{test}.{extension} is missing"),
            Self::ValidatorTestFails { validator, number, rejection: Some(cause) } => {
                write!(out, "{validator} rejects validator test {number}, which is valid {cause}")
            }
            Self::ValidatorTestFails { validator, number, rejection: None } => {
                write!(out, "{validator} accepts validator test {number}, which is invalid")
            }
            Self::CheckerTestFails { number, got, expected, message } => {
                let colon = if message.is_empty() { "" } else { ": " };
                write!(out, "checker test {number} gives {got}, where {expected} is expected")?;
                write!(out, "{colon}{message}")
            }
            Self::SolutionsDisagree { solutions } => {
                let solutions = solutions.join(", ");
                write!(
                    out,
                    "the reference disagrees with {solutions} on a valid input, shown above"
                )
            }
            Self::InputNotAnswered => {
                out.write_str("the reference or the checker fails on a valid input, shown above")
            }
            Self::Binding(notice) => notice.fmt(out),
        }
    }
}

impl fmt::Display for CheckerResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Accepts => "AC",
            Self::Rejects => "WA",
            Self::Fails => "a failure",
        })
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InputValidator { name, cause } => write!(out, "input validator {name}: {cause}"),
            Self::AnswerValidator { name, cause } => {
                write!(out, "answer validator {name}: {cause}")
            }
            Self::AnswerValidatorOfInteractive { name } => {
                write!(out, "answer validator {name}: the problem is interactive")
            }
            Self::Part { name, cause } => write!(out, "{name}: {cause}"),
            Self::NotAProgram { file } => write!(out, "{file}: not a program"),
            Self::Group { name } => {
                write!(out, "data/{name}: no validator here can check these tests")
            }
            Self::ValidatorTests => write!(out, "validator tests: their validator cannot run here"),
            Self::CheckerTests { cause } => write!(out, "checker tests: {cause}"),
            Self::DamagedInputs { cause } => {
                write!(out, "invalid inputs for the validators: {cause}")
            }
            Self::DamagedOutputs { cause } => write!(out, "wrong outputs for the checker: {cause}"),
            Self::Search { cause } => write!(out, "the search for inputs: {cause}"),
            Self::Bounds { cause } => write!(out, "the study of what the tests reach: {cause}"),
        }
    }
}
