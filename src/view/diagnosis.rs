//! What may be shown of a `--debug` run on a secret test.
//!
//! A diagnosis is read from what the program printed, and a program can print its input. So none of
//! its text is passed on. The kind of error comes from the list below, and the line from the source.

use crate::report::{Diagnosis, SourceText};
use crate::text;

/// The usual errors of the languages and their checks.
const KNOWN_ERRORS: &[&str] = &[
    // The sanitizers, and the checks of C++'s library.
    "a bad memory access (SEGV)",
    "an abort",
    "an arithmetic error (FPE)",
    "attempt to dereference",
    "attempt to subscript container with out-of-bounds index",
    "division by zero",
    "global-buffer-overflow",
    "heap-buffer-overflow",
    "heap-use-after-free",
    "null pointer",
    "shift exponent",
    "signed integer overflow",
    "stack-buffer-overflow",
    "stack-overflow",
    "std::bad_alloc",
    "std::invalid_argument",
    "std::length_error",
    "std::out_of_range",
    // Rust and Go.
    "divide by zero",
    "nil pointer dereference",
    "out of bounds",
    "out of range",
    "stack overflow",
    "with overflow",
    // Python and JavaScript.
    "AssertionError",
    "AttributeError",
    "EOFError",
    "FileNotFoundError",
    "IndexError",
    "KeyError",
    "ModuleNotFoundError",
    "NameError",
    "OverflowError",
    "RangeError",
    "RecursionError",
    "ReferenceError",
    "TypeError",
    "UnboundLocalError",
    "ValueError",
    "ZeroDivisionError",
    // Java, Kotlin and C#.
    "ArithmeticException",
    "DivideByZeroException",
    "FormatException",
    "IndexOutOfBoundsException",
    "IndexOutOfRangeException",
    "InputMismatchException",
    "NoSuchElementException",
    "NullPointerException",
    "NullReferenceException",
    "NumberFormatException",
    "StackOverflowError",
    // Any language.
    "Assertion",
];

pub(super) fn of_secret_test(found: &Diagnosis, sources: &[SourceText]) -> Diagnosis {
    let mut shown = Diagnosis { test: found.test.clone(), ..Diagnosis::default() };
    if !found.variable.is_empty() {
        // The compiler found it, and has seen no test.
        shown.kind = Diagnosis::UNSET_VARIABLE.to_owned();
        shown.variable.clone_from(&found.variable);
    } else if !found.kind.is_empty() {
        let known = KNOWN_ERRORS.iter().filter(|known| found.kind.contains(**known));
        shown.kind = known.max_by_key(|known| known.len()).unwrap_or(&"an error").to_string();
    }

    if let Some(source) = sources.iter().find(|source| source.name == found.file)
        && let Some(number @ 1..) = found.line
        && let Some(line) = source.text.lines().nth(number - 1)
    {
        shown.file.clone_from(&source.name);
        shown.line = Some(number);
        shown.source_line = text::one_line(line.trim(), 200);
    }
    shown
}
