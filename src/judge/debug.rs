//! Finds the line where a program fails, by running it again with its language's debugging checks.

use anyhow::Result;

use super::{TestRunner, stack_trace, unset_variable};
use crate::blame::Blame;
use crate::blob::Blob;
use crate::cache::Key;
use crate::problem::{Problem, Test};
use crate::program::{BuildInput, CompileLimits, Machine};
use crate::report::Diagnosis;
use crate::sandbox::{Limits, MIB};

/// How many bytes are read from each end of a long standard error.
const STDERR_END_BYTES: u64 = 64 << 10;

/// The output of this run is not checked, and it never changes a verdict.
pub fn diagnose(
    machine: &Machine,
    problem: &Problem,
    mut input: BuildInput,
    test: &Test,
) -> Result<Diagnosis> {
    let recipe = &input.language.recipe;
    input.is_for_debugging = !recipe.debug_flags.is_empty() || !recipe.debug_environment.is_empty();
    let compile_limits = generous_compile_limits(problem);

    let built = machine.fingerprint(&input, compile_limits)?;
    let program = (built, &input.own_files, problem.limits(), &problem.settings.named_files());
    let key = Key::new("diagnosis", &(program, test.cache_key()));
    let diagnosis = machine
        .cache
        .remember(&key, || run_with_checks(machine, problem, &input, compile_limits, test))?;

    Ok(Diagnosis { test: test.info.name.clone(), ..diagnosis })
}

/// For a program that passed every test, which it may have done by luck.
pub fn diagnose_source(
    machine: &Machine,
    problem: &Problem,
    input: &BuildInput,
) -> Result<Option<Diagnosis>> {
    unset_variable::find(machine, input, generous_compile_limits(problem))
}

fn generous_compile_limits(problem: &Problem) -> CompileLimits {
    CompileLimits { cpu: problem.compile_limits().cpu * 4, ..problem.compile_limits() }
}

fn run_with_checks(
    machine: &Machine,
    problem: &Problem,
    input: &BuildInput,
    compile_limits: CompileLimits,
    test: &Test,
) -> Result<Diagnosis> {
    let build = machine.build(input, compile_limits)?;
    let program = build.into_program("the build with checks", Blame::Judge)?;

    let mut runner = TestRunner::new(machine, problem, &program)?;
    if input.is_for_debugging {
        runner.limits = debugging_limits(problem.limits());
    }
    let run = runner.execute(test, &mut || {})?.run;

    let stderr = both_ends(&run.stderr)?;
    let mut diagnosis = stack_trace::read(&String::from_utf8_lossy(&stderr), input);
    if !diagnosis.kind.is_empty() {
        return Ok(diagnosis);
    }

    if !run.outcome.succeeded() {
        diagnosis.kind = run.outcome.describe(&runner.limits);
    }
    // A variable and its line say more than an exit code or a timeout does.
    match unset_variable::find(machine, input, compile_limits)? {
        Some(unset) => Ok(Diagnosis { detail: diagnosis.kind, ..unset }),
        None => Ok(diagnosis),
    }
}

/// The checks need more time and memory. The stack stays smaller than the memory, so that endless
/// recursion shows as a stack overflow.
fn debugging_limits(usual: Limits) -> Limits {
    let generous = Limits::new(usual.cpu * 5, usual.memory * 4 + 512 * MIB, usual.output);
    Limits { stack: usual.memory, ..generous }
}

fn both_ends(stderr: &Blob) -> Result<Vec<u8>> {
    if stderr.len() < 2 * STDERR_END_BYTES {
        return stderr.read();
    }
    Ok([stderr.head(STDERR_END_BYTES)?, stderr.tail(STDERR_END_BYTES)?].concat())
}
