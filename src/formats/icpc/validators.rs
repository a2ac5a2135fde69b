//! A package's input and output validators.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::problem_yaml::ProblemYaml;
use crate::blob::Blob;
use crate::formats::Source;
use crate::formats::programs::{self, Hints};
use crate::notice::{Notice, Package};
use crate::problem::{Checker, InputValidator, JuryProgram, Problem, Protocol, Tool};
use crate::tokens::TokenRules;
use crate::{blame, files};

/// Of copies that editors and authors leave behind. What they hold does not matter.
const LEFTOVER_ENDINGS: [&str; 7] = [".template", ".bak", ".orig", ".old", ".rej", ".swp", ".tmp"];
/// Of programs that the format allows, whether or not they can run here.
const PROGRAM_EXTENSIONS: [&str; 38] = [
    "adb", "c", "C", "cc", "cpp", "cr", "cs", "cxx", "d", "dart", "erl", "ex", "f90", "fs", "go",
    "hs", "java", "jl", "js", "kt", "lisp", "lua", "ml", "nim", "pas", "php", "pl", "pm", "py",
    "py2", "rb", "rkt", "rs", "scala", "sh", "swift", "ts", "zig",
];

fn tool(source: &Source<'_>, settings: &ProblemYaml, path: &Path) -> Tool {
    let hints = Hints { constants: Some(&settings.constants), ..Hints::default() };
    Tool::Program(programs::at(files::name(path), path, &hints, &source.machine.languages))
}

fn format_validator(source: &Source<'_>, settings: &ProblemYaml, path: &Path) -> Tool {
    let hints =
        Hints { constants: Some(&settings.constants), is_validator: true, ..Hints::default() };
    Tool::Program(programs::at(files::name(path), path, &hints, &source.machine.languages))
}

/// The programs in a folder, without notes, headers and what somebody has built from them.
fn programs_in(source: &Source<'_>, folder: &str) -> Result<Vec<PathBuf>> {
    let is_clutter = |path: &PathBuf| {
        let name = files::name(path);
        name == "__pycache__"
            || [".md", ".txt", ".disabled", ".o", "~"].iter().any(|end| name.ends_with(end))
            || source.machine.languages.iter().any(|language| language.is_header(&name))
            || is_compiled(path)
    };
    Ok(files::list(&source.root.join(folder))?
        .into_iter()
        .filter(|path| !is_clutter(path))
        .collect())
}

fn is_compiled(path: &Path) -> bool {
    let start = || Blob::at(path).and_then(|file| file.head(4));
    path.is_file() && start().is_ok_and(|start| start == b"\x7fELF")
}

/// The compiled programs in a folder that have no source beside them. They are never run, and are
/// loaded only so that `verify` can name them.
fn executables_in(source: &Source<'_>, folder: &str) -> Result<Vec<Tool>> {
    let sources = programs_in(source, folder)?;

    let mut executables = Vec::new();
    for path in files::list(&source.root.join(folder))? {
        let name = files::name(&path);
        let has_source = sources.iter().any(|other| other.file_stem() == path.file_stem());
        let is_left_from_build = has_source || (name == "a.out" && !sources.is_empty());
        if is_compiled(&path) && !is_left_from_build {
            let reason = anyhow!("a compiled program, without its source");
            executables.push(Tool::Program(JuryProgram::new(name, Err(reason))));
        }
    }
    Ok(executables)
}

/// Grading does not need them, so a folder that cannot be read is no error here.
pub fn answer_validators(source: &Source<'_>, settings: &ProblemYaml) -> Vec<Tool> {
    let mut tools = Vec::new();
    for folder in ["answer_validators", "answer_format_validators"] {
        match (programs_in(source, folder), executables_in(source, folder)) {
            (Ok(paths), Ok(executables)) => {
                tools.extend(paths.iter().map(|path| format_validator(source, settings, path)));
                tools.extend(executables);
            }
            (Err(error), _) | (_, Err(error)) => {
                tools.push(Tool::Program(JuryProgram::new(folder.to_owned(), Err(error))));
            }
        }
    }
    tools
}

pub fn input_validators(
    source: &Source<'_>,
    settings: &ProblemYaml,
) -> Result<Vec<InputValidator>> {
    let mut validators = Vec::new();
    for folder in ["input_validators", "input_format_validators"] {
        for path in programs_in(source, folder)? {
            let tool = format_validator(source, settings, &path);
            validators.push(InputValidator { tool, accepts: &[42], is_only_for_verify: false });
        }
        for tool in executables_in(source, folder)? {
            validators.push(InputValidator { tool, accepts: &[42], is_only_for_verify: true });
        }
    }
    Ok(validators)
}

pub fn set_checker(
    source: &Source<'_>,
    settings: &ProblemYaml,
    problem: &mut Problem,
    notices: &mut Vec<Notice>,
) -> Result<()> {
    problem.has_icpc_default_validator = !settings.has_custom_validator;
    if settings.has_custom_validator {
        let mut tools = output_validators(source, settings, notices)?;
        if source.needs_own_checker() {
            check_loaded(&tools, settings)?;
        }
        if tools.is_empty() {
            let missing = Err(anyhow!("there is none"));
            tools.push(Tool::Program(JuryProgram::new("of the package".to_owned(), missing)));
        }
        if settings.is_interactive {
            problem.interactor = tools.pop().map(|tool| (tool, Protocol::Icpc));
        }
        problem.checker = Checker::Tools(tools, Protocol::Icpc);
    } else if source.needs_own_checker() {
        for test in problem.tests.iter().map(|test| &test.info) {
            TokenRules::parse(&test.checker_arguments)
                .with_context(|| format!("test {}", test.name))?;
        }
    }
    Ok(())
}

fn output_validators(
    source: &Source<'_>,
    settings: &ProblemYaml,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Tool>> {
    let whole = source.root.join("output_validator");
    let mut within = files::list(&whole)?;
    within.retain(|path| !is_leftover(path));
    match &within[..] {
        [] => {}
        [nested] if nested.is_dir() => return Ok(vec![tool(source, settings, nested)]),
        _ => return Ok(vec![tool(source, settings, &whole)]),
    }

    // All validators must accept. So one that cannot run is never skipped: it might reject.
    let mut tools = Vec::new();
    for path in programs_in(source, "output_validators")? {
        let tool = tool(source, settings, &path);
        let is_loaded = matches!(&tool, Tool::Program(program) if program.source.is_ok());
        if !is_leftover(&path) && (is_loaded || may_be_program(&path)) {
            tools.push(tool);
        } else {
            let file = format!("output_validators/{}", files::name(&path));
            notices.push(Package::NotAValidator { file }.into());
        }
    }
    Ok(tools)
}

fn is_leftover(path: &Path) -> bool {
    let name = files::name(path);
    LEFTOVER_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn may_be_program(path: &Path) -> bool {
    let Ok(originals) = programs::read(path, None) else { return true };
    originals.iter().any(|(name, content)| {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        content.starts_with(b"#!") || PROGRAM_EXTENSIONS.contains(&extension)
    })
}

fn check_loaded(tools: &[Tool], settings: &ProblemYaml) -> Result<()> {
    ensure!(!tools.is_empty(), "it needs an output validator of its own, and has none");
    for tool in tools {
        if let Tool::Program(program) = tool {
            blame::shared(&program.source)
                .with_context(|| format!("the output validator {}", program.name))?;
        }
    }
    ensure!(
        !settings.is_interactive || tools.len() == 1,
        "an interactive problem can have only one output validator"
    );
    Ok(())
}
