//! Solving a test with a reference solution.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::{Jury, Role, describe_failure, start};
use crate::blame::{Blame, Blaming};
use crate::blob::Blob;
use crate::problem::{JuryProgram, Protocol, Test, TestInfo, Tool};
use crate::sandbox::{Limits, MIB};

/// How a solution failed on an input.
pub struct Unsolved {
    pub cause: String,
    pub is_over_a_limit: bool,
}

/// An answer, and what it cost.
pub struct Solved {
    pub answer: Blob,
    pub cpu: Duration,
    pub memory: u64,
}

impl Solved {
    /// Where no program's run was measured.
    fn free(answer: Blob) -> Self {
        Self { answer, cpu: Duration::ZERO, memory: 0 }
    }
}

impl<'a> Jury<'a> {
    /// The first of the problem's references that can run here.
    pub fn reference(&self) -> Result<&'a Tool> {
        let references = &self.problem.references;
        let runnable = references.iter().find(|tool| tool.check_runnable().is_ok());
        runnable.or(references.first()).with_context(|| {
            format!(
                "{} has no reference solution: give one with --reference, \
                 or add an accepted submission",
                self.problem.name
            )
        })
    }

    /// Whether the reference is a built-in solver. Its answers are known to be right, while a
    /// program by the problem's author may be wrong.
    pub fn has_exact_solver(&self) -> bool {
        matches!(self.problem.references[..], [Tool::Native(_)])
    }

    pub fn solve(&mut self, solution: &Tool, test: &TestInfo, input: &Blob) -> Result<Blob> {
        match self.try_solve(solution, test, input)? {
            Ok(solved) => Ok(solved.answer),
            Err(unsolved) => Err(Blame::Judge.error(unsolved.cause)),
        }
    }

    /// The answer, or how the solution failed on this input.
    pub fn try_solve(
        &mut self,
        solution: &Tool,
        test: &TestInfo,
        input: &Blob,
    ) -> Result<Result<Solved, Unsolved>> {
        match solution {
            Tool::Native(puzzle) => {
                let answer = puzzle.solve(&input.read_text()?, &self.budget).blame(Blame::User)?;
                Ok(Ok(Solved::free(answer.into_bytes().into())))
            }
            Tool::Spec(file) => bail!("{} is no solution", file.name),
            Tool::Program(program) => self.run_reference(program, test, input),
        }
    }

    fn run_reference(
        &mut self,
        program: &Arc<JuryProgram>,
        test: &TestInfo,
        input: &Blob,
    ) -> Result<Result<Solved, Unsolved>> {
        let problem = self.problem;
        let limits = self.reference_limits();
        let failed = |cause: &str, is_over_a_limit: bool| Unsolved {
            cause: format!("the reference {} failed: {cause}", program.name),
            is_over_a_limit,
        };

        let (run, answer) = match &problem.interactor {
            Some((_, Protocol::Icpc)) => return Ok(Ok(Solved::free(Blob::default()))),
            Some(_) => {
                let mut runner = start(self.machine, problem, program, Role::Reference)?.runner;
                let test = Test::new(test.clone(), input.clone(), Some(Blob::default()))?;
                let (run, transcript) = self.transcript(&mut runner, &test, limits)?;
                let Some(transcript) = transcript else {
                    return Ok(Err(failed("the interactor rejects it", false)));
                };
                (run, transcript)
            }
            None => {
                let runner = &mut self.runner(program, Role::Reference)?.runner;
                let run = runner.run(
                    &test.arguments,
                    input,
                    limits,
                    &problem.settings.named_files(),
                    &mut || {},
                )?;
                let output = run.output(&problem.settings.named_files());
                (run, output)
            }
        };

        if !run.outcome.succeeded() {
            let cause = describe_failure(&run, &limits)?;
            return Ok(Err(failed(&cause, run.outcome.exceeded.is_some())));
        }
        let answer = Blob::collect(answer.reader()?)?;
        Ok(Ok(Solved { answer, cpu: run.outcome.cpu, memory: run.outcome.memory }))
    }

    fn reference_limits(&self) -> Limits {
        let generous = self.problem.generator_limits;
        // A runtime sizes its heap by the limit, and should have at least what submissions have.
        let memory = self.problem.limits().memory.max(generous.memory).min(1 << 40);
        Limits::new(self.patience, memory, generous.output - MIB)
    }
}
