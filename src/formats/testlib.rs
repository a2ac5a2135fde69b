//! What a program's source shows of how it uses testlib, and a way to give a generator a seed.

use super::programs::Originals;
use crate::problem::{SEED_VARIABLE, Tool};

const HEADER: &str = "testlib.h";
/// Where `setSeed` starts, before it hashes the arguments.
const START: &str = "seed = 3905348978240129619LL;";

/// testlib seeds itself from the arguments alone. One more would do as a seed, but a generator
/// with an optional argument reads it as that, and makes tests of another kind.
///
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
    header_holds(generator, SEED_VARIABLE)
}

/// Whether a checker asks for `--group` or `--testset`. One with an older header fails on them.
pub fn reads_group(checker: &Tool) -> bool {
    let calls = ["group(", "testset(", "getGroup(", "getTestset("];
    mentions(checker, &["--group", "--testset"])
        || (mentions(checker, &calls) && header_holds(checker, "checker.setGroup"))
}

/// Whether it can end with `quitp`, or prints the same words itself.
pub fn gives_points(tool: &Tool) -> bool {
    mentions(tool, &["quitp", "(_points", "\"points ", "'points "])
}

/// Whether it can end with `_pc`, or prints the same words itself.
pub fn gives_parts(tool: &Tool) -> bool {
    mentions(tool, &["_pc(", "_partially", "partially correct ("])
}

fn header_holds(tool: &Tool, phrase: &str) -> bool {
    let Tool::Program(program) = tool else { return false };
    let header = program.source.as_ref().ok().and_then(|source| source.files.get(HEADER));
    header.is_some_and(|header| String::from_utf8_lossy(header).contains(phrase))
}

/// Whether the author's own code has one of the phrases, outside its comments.
fn mentions(tool: &Tool, phrases: &[&str]) -> bool {
    let Tool::Program(program) = tool else { return false };
    let Ok(source) = &program.source else { return false };
    source.own_code().filter(|(name, _)| !name.ends_with(HEADER)).any(|(_, text)| {
        let code = source.language.without_comments(&text);
        phrases.iter().any(|phrase| code.contains(phrase))
    })
}
