//! Compiling, in the sandbox like everything else.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::compile_server::CompileServer;
use super::flags::has_word;
use super::runner::{FORK_SERVER_FOLDER, Fillings};
use super::steps::{Attempt, open_up, run_steps};
use super::{Build, BuildInput, CompileLimits, Machine, Program, jar, messages};
use crate::blame::Blame;
use crate::pool::lock;
use crate::sandbox::{Ending, Limit, MIB, Outcome, ulimit};

impl Machine {
    /// All that the compiler says when it looks for variables that are never set. It is empty if
    /// the language has no such check.
    pub fn check_for_unset_variables(
        &self,
        input: &BuildInput,
        limits: CompileLimits,
    ) -> Result<String> {
        let recipe = &input.language.recipe;
        if recipe.unset_variable_flags.is_empty() || !recipe.takes_flags() {
            return Ok(String::new());
        }
        let stated = self.flag_files(&input.language, &input.compile_flags)?;
        let last_flags = [&stated.words[..], &recipe.unset_variable_flags].concat();

        let _shared = self.share_cores();
        let mut said = String::new();
        for Way { steps, ref flags, left_out } in ways_to_compile(input)? {
            let fillings =
                Fillings { flags, last_flags: &last_flags, left_out, ..Fillings::default() };
            let (_, attempt) = attempt_build(self, input, steps, fillings, limits)?;
            ensure!(!attempt.is_disturbed(input), "the compiler was killed");
            said.push_str(&attempt.said);
            if attempt.failure.is_none() {
                break;
            }
        }
        Ok(said)
    }
}

struct Way<'a> {
    steps: &'a [Vec<String>],
    /// The language's own.
    flags: Vec<String>,
    /// Words of `steps` to go without.
    left_out: &'a [String],
}

/// The variant that applies, and then the usual way. If the user has stated flags, the last way is
/// the user's own command, so that the language's flags never cause a CE.
fn ways_to_compile(input: &BuildInput) -> Result<Vec<Way<'_>>> {
    let recipe = &input.language.recipe;
    let mut ways = Vec::new();
    if let Some(variant) = input.variant()? {
        let steps = variant.compile.as_ref().unwrap_or(&recipe.compile);
        let flags = variant.flags.as_ref().unwrap_or(&recipe.flags).clone();
        ways.push(Way { steps, flags, left_out: &[] });
    }
    ways.push(Way { steps: &recipe.compile, flags: recipe.flags.clone(), left_out: &[] });

    let left_out = &recipe.optional_flags;
    if !input.compile_flags.is_empty() && !left_out.is_empty() {
        let flags = recipe.flags.iter().filter(|flag| !left_out.contains(flag)).cloned().collect();
        ways.push(Way { steps: &recipe.compile, flags, left_out });
    }
    Ok(ways)
}

/// The language's flags, unless one of the others may turn a warning into an error.
fn safe_warnings<'a>(input: &'a BuildInput, flags: &[String]) -> &'a [String] {
    let is_strict =
        flags.iter().chain(&input.compile_flags.words).any(|flag| flag.contains("error"));
    if is_strict { &[] } else { &input.language.recipe.warning_flags }
}

/// Tries each way, so that what builds in either does.
pub(super) fn compile(
    machine: &Machine,
    input: &BuildInput,
    limits: CompileLimits,
) -> Result<Build> {
    if CompileServer::suits(input, limits) {
        let program = machine.empty_program(input)?;
        let shared = machine.under(&input.language, &input.compile_flags);
        if lock(&shared.compile_server).build(&machine.host, input, &program, limits) {
            return finish(input, program, String::new());
        }
    }

    let recipe = &input.language.recipe;
    let debug_flags = if input.is_for_debugging { &recipe.debug_flags[..] } else { &[] };
    let stated = machine.flag_files(&input.language, &input.compile_flags)?;
    let last_flags = [&stated.words, debug_flags].concat();

    let mut failure: Option<Build> = None;
    for Way { steps, ref flags, left_out } in ways_to_compile(input)? {
        let warnings =
            if has_word(steps, "{warnings}") { safe_warnings(input, flags) } else { &[] };
        let mut plain =
            Fillings { flags, last_flags: &last_flags, warnings, left_out, ..Fillings::default() };
        let can_use_prebuilt = failure.is_none() && has_word(steps, "{prebuilt}");
        let prebuilt = can_use_prebuilt.then(|| machine.prebuilt_for(input, flags)).flatten();
        let fillings = Fillings { prebuilt: prebuilt.as_ref().map(|it| it.folder.path()), ..plain };
        let (mut program, mut attempt) = attempt_build(machine, input, steps, fillings, limits)?;

        // Neither the prebuilt files nor a passing fault of the machine may cause a failure.
        if attempt.is_disturbed(input) || (attempt.is_plain_failure() && prebuilt.is_some()) {
            (program, attempt) = attempt_build(machine, input, steps, plain, limits)?;
        }
        // Nor may the warnings that only the judge has asked for.
        if !warnings.is_empty() && attempt.may_have_failed_by_warnings() {
            plain.warnings = &[];
            (program, attempt) = attempt_build(machine, input, steps, plain, limits)?;
        }

        let output = attempt.output();
        let reason = match &attempt.failure {
            None if has_product(&program) => return finish(input, program, output),
            None => "it compiles, but not to a program".to_owned(),
            Some(outcome) => {
                let is_short =
                    ["emory", "alloc", "reserve", "thread"].iter().any(|it| output.contains(it));
                ulimit::rule_out_unless(
                    outcome,
                    &limits.in_full(),
                    !is_short && matches!(outcome.ending, Ending::Exited(_)),
                )?;
                ensure!(
                    !attempt.is_disturbed(input),
                    "the compiler was killed, or failed for want of something on this machine\n{output}"
                );
                reason(outcome, limits)
            }
        };
        // The first way knows the most of the language. But its flags may cause warnings that the
        // user's own command does not give.
        let is_in_doubt = |first: &Build| messages::has_warning_as_error(&first.output);
        if failure.as_ref().is_none_or(|first| !left_out.is_empty() && is_in_doubt(first)) {
            failure = Some(Build { program: Err(reason), output });
        }
    }
    failure.ok_or_else(|| Blame::Judge.error("there is no way to compile it"))
}

fn finish(input: &BuildInput, program: Program, output: String) -> Result<Build> {
    let (recipe, folder) = (&input.language.recipe, program.folder.path());
    open_up(folder)?;
    if let Some(name) = &recipe.jar {
        jar::name_main_class(&folder.join(name), &input.entry)?;
    }
    remove_compiler_files(input, folder)?;

    let server = &recipe.fork_server;
    if server.is_stated() {
        // The server would import whatever a contestant had put there.
        let own = folder.join(FORK_SERVER_FOLDER);
        if own.exists() {
            if own.is_dir() { fs::remove_dir_all(own)? } else { fs::remove_file(own)? }
        }
        program
            .folder
            .write(&format!("{FORK_SERVER_FOLDER}/{}", server.script), &server.source()?)?;
    }
    Ok(Build { program: Ok(Arc::new(program)), output })
}

fn attempt_build(
    machine: &Machine,
    input: &BuildInput,
    steps: &[Vec<String>],
    fillings: Fillings<'_>,
    limits: CompileLimits,
) -> Result<(Program, Attempt)> {
    let program = machine.empty_program(input)?;
    for (name, content) in input.visible_files().chain(&program.flag_files.files) {
        program.folder.write(name, &content.clone().into())?;
    }
    let attempt = run_steps(machine, &program, steps, fillings, limits)?;
    Ok((program, attempt))
}

/// A library compiles well, but leaves nothing to run.
fn has_product(program: &Program) -> bool {
    let product = program.language.recipe.run[0].strip_prefix("{program}/");
    let Some(name) = product.filter(|name| !name.contains('{')) else { return true };
    let (path, mut magic) = (program.folder.path().join(name), [0; 4]);
    path.symlink_metadata().is_ok_and(|it| it.is_file())
        && fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && (magic == *b"\x7fELF" || magic.starts_with(b"#!"))
}

fn reason(outcome: &Outcome, limits: CompileLimits) -> String {
    match (outcome.exceeded, outcome.ending) {
        (Some(Limit::Cpu | Limit::Wall), _) => {
            format!("compiling took longer than the limit of {} s", limits.cpu.as_secs_f64())
        }
        (Some(Limit::Memory), _) => {
            format!("compiling took more than {} MiB of memory", limits.memory / MIB)
        }
        (Some(Limit::Output(_)), _) => "the compiler wrote too much".to_owned(),
        (None, Ending::Signalled(signal)) => format!("the compiler crashed with signal {signal}"),
        (None, _) => "it does not compile".to_owned(),
    }
}

/// `folder` has no links left, so no name leads out of it.
fn remove_compiler_files(input: &BuildInput, folder: &Path) -> Result<()> {
    for path in input.only_for_compiler().map(|name| folder.join(name)) {
        if path.is_file() {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
