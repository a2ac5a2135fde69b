//! Finds a variable that is used before it is set. No run-time check sees that, but a compiler can.

use std::sync::LazyLock;

use anyhow::Result;

use crate::cache::Key;
use crate::program::{BuildInput, CompileLimits, Machine, Pattern};
use crate::report::Diagnosis;
use crate::text;

/// As gcc and clang say it. It captures the file, the line and the variable.
static WARNING: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(concat!(
        r"^(?:\./)*(.+?):(\d+):(?:\d+:)? (?:warning|error): ",
        r"(?:variable )?[‘'](.+?)[’'] (?:is|may be) (?:used )?uninitialized",
    ))
});

/// The first such use in the author's own files. It comes from the source alone, and names no test.
pub fn find(
    machine: &Machine,
    input: &BuildInput,
    limits: CompileLimits,
) -> Result<Option<Diagnosis>> {
    let key = Key::new("unset variable", &(machine.fingerprint(input, limits)?, &input.own_files));
    machine.cache.remember(&key, || {
        let said = machine.check_for_unset_variables(input, limits)?;
        Ok(said.lines().find_map(|message| read(message, input)))
    })
}

fn read(message: &str, input: &BuildInput) -> Option<Diagnosis> {
    let found = WARNING.regex().ok()?.captures(message)?;
    let (file, original_file) = input.own_files.iter().find(|(file, _)| *file == found[1])?;
    let line: usize = found[2].parse().ok()?;

    let source = text::decode(input.files.get(file)?);
    let source_line = source.lines().nth(line.checked_sub(1)?)?;
    Some(Diagnosis {
        kind: Diagnosis::UNSET_VARIABLE.to_owned(),
        variable: text::one_line(&found[3], 80),
        file: original_file.clone(),
        line: Some(line),
        source_line: text::one_line(source_line.trim(), 200),
        ..Diagnosis::default()
    })
}
