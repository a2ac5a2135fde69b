//! Runs a test's generator, and tries again with other seeds if that is needed.

use anyhow::Result;

use crate::blame::Blame;
use crate::jury::{Generated, Jury};
use crate::problem::{GeneratorCall, INPUT, Seeding, TestFiles, TestSpec};

/// The author has tried only their own seed, so a new one may well give an invalid input.
const ATTEMPTS_WITH_HASHED_SEED: u64 = 20;
/// For a command that has no place for a seed, so that one is added to it.
const ATTEMPTS_WITH_ADDED_SEED: u64 = 3;

pub struct GeneratedFiles {
    pub files: TestFiles,
    /// The arguments that made the files.
    pub arguments: Vec<String>,
}

pub fn generate(
    jury: &mut Jury<'_>,
    spec: &TestSpec,
    call: &GeneratorCall,
    seed: Option<u64>,
) -> Result<GeneratedFiles> {
    let seed = if spec.seeded_call().is_some() { seed } else { None };

    if call.seeding == Seeding::Direct {
        return first_that_runs(jury, call, seed);
    }
    if let Some(seed) = seed
        && let Some(generated) = first_valid(jury, spec, call, seed)?
    {
        return Ok(generated);
    }
    // Without a new seed that gives a valid input, the author's own test is used.
    first_that_runs(jury, call, None)
}

/// The first attempt with this seed that gives a valid input.
fn first_valid(
    jury: &mut Jury<'_>,
    spec: &TestSpec,
    call: &GeneratorCall,
    seed: u64,
) -> Result<Option<GeneratedFiles>> {
    let attempts = match call.seeding {
        Seeding::Hashed(_) => ATTEMPTS_WITH_HASHED_SEED.max(call.attempts),
        Seeding::Variable | Seeding::Appended => ATTEMPTS_WITH_ADDED_SEED,
        Seeding::None | Seeding::Direct => 0,
    };
    for attempt in 0..attempts {
        let arguments = call.arguments_for(Some(seed), attempt);
        if let Generated::Files(files) = jury.generate_cached(call, &arguments)?
            && jury.rejection_cached(&spec.info, &files[INPUT])?.is_none()
        {
            return Ok(Some(GeneratedFiles { files, arguments }));
        }
    }
    Ok(None)
}

/// The first attempt in which the generator makes an input. That input is not validated here.
fn first_that_runs(
    jury: &mut Jury<'_>,
    call: &GeneratorCall,
    seed: Option<u64>,
) -> Result<GeneratedFiles> {
    let mut last_failure = String::new();
    for attempt in 0..call.attempts {
        let arguments = call.arguments_for(seed, attempt);
        match jury.generate_cached(call, &arguments)? {
            Generated::Files(files) => return Ok(GeneratedFiles { files, arguments }),
            Generated::Failed(cause) => {
                last_failure = format!("`{}` failed: {cause}", call.command(&arguments));
            }
        }
    }
    Err(Blame::Judge.error(last_failure))
}
