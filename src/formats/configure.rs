//! Makes a problem follow its settings: the user's checker, reference, tolerance and scoring.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::programs::Hints;
use super::{input_spec, programs, testlib};
use crate::notice::Package;
use crate::problem::{
    Award, Checker, InputValidator, PARTIAL_SCALE, Problem, Protocol, Scoring, ScoringKind, Tool,
};
use crate::program::Languages;
use crate::settings::{Options, Scheme};
use crate::{blame, files};

/// `problem.settings` are already resolved from `options` and the package's own.
pub(super) fn configure(
    problem: &mut Problem,
    options: &Options,
    languages: &Languages,
) -> Result<()> {
    problem.time_rule.is_stated |= options.time_limit.is_some();
    problem.states_output_limit |= options.output_limit.is_some();
    check_named_files(problem)?;
    languages.check_compile_flags(&problem.settings.compile_flags)?;

    let settings = problem.settings.clone();
    if let Some(reference) = &settings.reference {
        let tool = own_tool(&reference.path, problem, languages)?;
        set_reference(problem, tool);
    }
    if let Some(validator) = &settings.validator {
        let tool = own_program(
            &validator.path,
            &Hints { is_validator: true, ..Hints::default() },
            problem,
            languages,
        )?;
        tool.check_runnable()?;
        // It takes the place of the problem's programs, and applies on top of a spec.
        problem.input_validators.retain(|known| matches!(known.tool, Tool::Spec(_)));
        problem.program_tests.of_validators.clear();
        problem.input_validators.push(InputValidator::of_user(tool));
    }
    if let Some(spec) = &settings.spec {
        input_spec::add(problem, &spec.path)?;
    }
    if let Some(checker) = &settings.checker {
        ensure!(problem.interactor.is_none(), "it is interactive, so --checker does not apply");
        let tool = own_tool(&checker.path, problem, languages)?;
        set_checker(problem, tool);
    } else {
        ensure!(settings.checker_protocol.is_none(), "--checker-protocol needs --checker");
    }
    if let Some(tolerance) = settings.float_tolerance {
        set_tolerance(problem, tolerance)?;
    }
    if settings.compare.is_some() {
        require_no_checker(problem, "--compare")?;
    }
    if settings.extract.is_some() {
        require_no_checker(problem, "--extract")?;
    }
    set_scoring(problem);
    name_partial_scale(problem);
    Ok(())
}

/// Judges differ on what `_pc(n)` is worth, and no package says which one it was written for.
fn name_partial_scale(problem: &mut Problem) {
    let Checker::Tools(checkers, Protocol::Testlib) = &problem.checker else { return };
    let interactor = problem.interactor.iter().map(|(tool, _)| tool);
    for tool in checkers.iter().chain(interactor) {
        if testlib::gives_parts(tool) {
            let program = tool.name().to_owned();
            problem.notices.push(Package::PartialScale { program, scale: PARTIAL_SCALE }.into());
        }
    }
}

/// A program that the user named. It is refused at once if it cannot be used.
pub fn own_tool(path: &Path, problem: &mut Problem, languages: &Languages) -> Result<Tool> {
    own_program(path, &Hints::default(), problem, languages)
}

fn own_program(
    path: &Path,
    hints: &Hints<'_>,
    problem: &mut Problem,
    languages: &Languages,
) -> Result<Tool> {
    let program = programs::at(files::name(path), path, hints, languages);
    blame::shared(&program.source).with_context(|| format!("cannot use {}", path.display()))?;
    problem.private.push(path.to_owned());
    Ok(Tool::Program(program))
}

fn check_named_files(problem: &Problem) -> Result<()> {
    let input = &problem.settings.input_file;
    let output = &problem.settings.output_file;
    for name in input.iter().chain(output) {
        ensure!(
            files::stays_inside(name) && !name.contains('/'),
            "an input or output file needs a plain name, with no folder"
        );
        ensure!(problem.interactor.is_none(), "an interactive problem has no input or output file");
    }
    ensure!(input.is_none() || input != output, "the input and output files need different names");
    Ok(())
}

fn set_reference(problem: &mut Problem, tool: Tool) {
    problem.references = vec![tool];
    for test in problem.tests.iter_mut().chain(&mut problem.other_tests) {
        if let Some(generation) = &mut test.generation {
            generation.solution = None;
        }
    }
}

fn set_checker(problem: &mut Problem, tool: Tool) {
    let protocol = problem.settings.checker_protocol.unwrap_or_else(|| {
        let (protocol, is_sure) = programs::protocol_of(&tool);
        if !is_sure {
            let checker = tool.name().to_owned();
            let guess = Package::GuessedProtocol { checker, protocol: protocol.name() };
            problem.notices.push(guess.into());
        }
        protocol
    });
    problem.settings.checker_protocol = Some(protocol);
    // A Polygon package has chosen its arguments for this checker already.
    let keeps_arguments = matches!(problem.checker, Checker::Tools(_, Protocol::Testlib));
    problem.checker = Checker::Tools(vec![tool], protocol);

    // Where each test is worth a point, the checker may give a part of it.
    let gives_parts = problem.scoring.kind == ScoringKind::ByTest;
    problem.scoring.takes_points |= gives_parts;
    for test in &mut problem.tests {
        if !keeps_arguments {
            test.info.checker_arguments.clear();
        }
        if gives_parts {
            test.info.award = Award::UpTo(1.0);
        }
    }
}

fn require_no_checker(problem: &Problem, flag: &str) -> Result<()> {
    ensure!(problem.interactor.is_none(), "it is interactive, so {flag} does not apply");
    let compares_tokens = matches!(problem.checker, Checker::Tokens);
    ensure!(compares_tokens, "it has a checker, so {flag} does not apply");
    Ok(())
}

fn set_tolerance(problem: &mut Problem, tolerance: f64) -> Result<()> {
    require_no_checker(problem, "--float-tolerance")?;
    for test in &mut problem.tests {
        test.info.checker_arguments.extend(["float_tolerance".to_owned(), tolerance.to_string()]);
    }
    Ok(())
}

fn set_scoring(problem: &mut Problem) {
    if let Some(scheme) = problem.settings.scoring {
        problem.scoring = Scoring::of(scheme, &problem.tests);
    } else if problem.scoring.kind == ScoringKind::ByTest && !problem.scoring.takes_points {
        // To state what the problem does anyway must give the same record.
        problem.settings.scoring = Some(Scheme::Test);
    }
}
