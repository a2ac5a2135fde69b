//! Lets a seed reach a testlib generator without changing its arguments.
//!
//! testlib seeds itself from the arguments alone. One more would do as a seed, but a generator
//! with an optional argument reads it as that, and makes tests of another kind.

use super::programs::Originals;
use crate::problem::{SEED_VARIABLE, Tool};

const HEADER: &str = "testlib.h";
/// Where `setSeed` starts, before it hashes the arguments.
const START: &str = "seed = 3905348978240129619LL;";

/// With the variable unset, the header does what it did before.
pub fn add_seed_variable(originals: &mut Originals) {
    let hashing = format!(
        "{START} for (const char *c = std::getenv(\"{SEED_VARIABLE}\"); c && *c; c++) seed = seed * multiplier + *c + addend;"
    );
    for (_, header) in originals.iter_mut().filter(|(name, _)| name == HEADER) {
        *header = String::from_utf8_lossy(header).replace(START, &hashing).into_bytes();
    }
}

pub fn reads_seed_variable(generator: &Tool) -> bool {
    let Tool::Program(program) = generator else { return false };
    let header = program.source.as_ref().ok().and_then(|source| source.files.get(HEADER));
    header.is_some_and(|it| String::from_utf8_lossy(it).contains(SEED_VARIABLE))
}
