//! Performs a problem's roles: generating, validating, solving and checking.
//!
//! Each role is the judge's own code or a sandboxed program, and nobody above this module needs to
//! know which. When a program of the jury fails, the blame is the judge's.

mod cached;
mod checker;
mod dialogue;
mod finished;
mod generator;
mod interactive;
mod reference;
mod testlib;
mod validator;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

pub use generator::Generated;
pub use interactive::Interaction;

use crate::blame::Blame;
use crate::problem::{Checker, JuryProgram, Problem, Tool};
use crate::program::{BuildInput, Machine, Run, Runner};
use crate::puzzles::{Budget, GeneratedTest};
use crate::sandbox::{Folder, Limits, ulimit};
use crate::{files, fingerprint, pool, text};

/// One for each worker. It starts a program's sandbox when that is first needed, and keeps it.
pub struct Jury<'a> {
    machine: &'a Machine,
    problem: &'a Problem,
    /// How much memory and work a native reference may use.
    pub budget: Budget,
    /// The CPU time for a generator, an input validator or a reference that is a program.
    pub patience: Duration,
    /// By the program's address.
    runners: HashMap<(usize, Role), ToolRunner>,
    /// A native generator makes all the tests of a seed at once.
    native_tests: Option<(u64, Vec<GeneratedTest>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Generator,
    InputValidator,
    AnswerValidator,
    Reference,
    Checker,
}

struct ToolRunner {
    runner: Runner,
    /// The working folder, for a tool that reads or writes files.
    work: Folder,
}

impl Role {
    fn noun(self) -> &'static str {
        match self {
            Self::Generator => "generator",
            Self::InputValidator => "input validator",
            Self::AnswerValidator => "answer validator",
            Self::Reference => "reference",
            Self::Checker => "output validator",
        }
    }
}

impl<'a> Jury<'a> {
    pub fn new(machine: &'a Machine, problem: &'a Problem) -> Self {
        Self {
            machine,
            problem,
            budget: Budget::default(),
            patience: problem.generator_limits.cpu,
            runners: HashMap::new(),
            native_tests: None,
        }
    }

    pub fn for_each_worker(machine: &'a Machine, problem: &'a Problem) -> Vec<Self> {
        Self::several(machine, problem, machine.jobs)
    }

    pub fn several(machine: &'a Machine, problem: &'a Problem, count: usize) -> Vec<Self> {
        (0..count).map(|_| Self::new(machine, problem)).collect()
    }

    /// Compiles the tools in parallel. Otherwise all workers would wait for each tool in turn.
    /// A failure is reported later, when the tool is used.
    pub fn build_all(&self, tools: &[(Tool, Role)]) {
        let build = |_: &mut (), (tool, role): &(Tool, Role)| {
            if let Tool::Program(program) = tool
                && let Ok(source) = source_of(self.problem, program, *role)
            {
                let _ = self.machine.build_for_jury(&source, self.problem.compile_limits());
            }
            Ok(crate::interrupt::check()?)
        };
        let _ = pool::map(&mut vec![(); self.machine.jobs], tools, build);
    }

    /// Everything that decides what `tool` does here.
    pub fn fingerprint(&self, tool: &Tool, role: Role) -> Result<String> {
        let Tool::Program(program) = tool else { return Ok(tool.text_fingerprint().to_owned()) };
        let problem = self.problem;
        let source = source_of(problem, program, role)?;
        let built = self.machine.fingerprint(&source, problem.compile_limits())?;
        let limits =
            if role == Role::Checker { problem.checker_limits } else { problem.generator_limits };
        Ok(fingerprint::of_value(&(built, limits)))
    }

    /// Everything of the problem that decides a verdict: its settings, checkers and interactor.
    pub fn verdict_fingerprint(&self) -> Result<String> {
        let settings = self.problem.settings.record().for_verdicts();
        Ok(fingerprint::of_value(&(settings, self.problem.limits(), self.checker_fingerprint()?)))
    }

    fn checker_fingerprint(&self) -> Result<String> {
        let Problem { checker, interactor, .. } = self.problem;
        let mut tools = Vec::new();
        if let Checker::Tools(checkers, protocol) = checker {
            for tool in checkers {
                tools.push((self.fingerprint(tool, Role::Checker)?, *protocol));
            }
        }
        if let Some((tool, protocol)) = interactor {
            tools.push((self.fingerprint(tool, Role::Checker)?, *protocol));
        }
        let is_icpc = self.problem.has_icpc_default_validator;
        Ok(fingerprint::of_value(&(tools, interactor.is_some(), is_icpc)))
    }

    fn runner(&mut self, program: &Arc<JuryProgram>, role: Role) -> Result<&mut ToolRunner> {
        Ok(match self.runners.entry((Arc::as_ptr(program).addr(), role)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => free.insert(start(self.machine, self.problem, program, role)?),
        })
    }
}

fn source_of(problem: &Problem, program: &JuryProgram, role: Role) -> Result<BuildInput> {
    let context = || format!("cannot run the {} {}", role.noun(), program.name);
    let mut source = program.runnable().with_context(context)?;
    if role == Role::Reference {
        problem.complete(&mut source);
    }
    Ok(source)
}

fn start(
    machine: &Machine,
    problem: &Problem,
    program: &JuryProgram,
    role: Role,
) -> Result<ToolRunner> {
    let build =
        machine.build_for_jury(&source_of(problem, program, role)?, problem.compile_limits())?;
    let built = build
        .into_program(&format!("the {} {} is broken", role.noun(), program.name), Blame::Judge)?;
    let work = machine.host.workspace.folder()?;
    let has_files = matches!(role, Role::Generator | Role::AnswerValidator | Role::Checker);
    let mut runner = built.start(&machine.host, has_files.then(|| work.path()))?;
    // Generators read their own path: BAPCtools' validation.h generates only if it holds this word.
    let own_name = text::file_name_for(files::base_name(&program.name));
    runner.alias = (role == Role::Generator).then(|| format!("generators/{own_name}"));
    Ok(ToolRunner { runner, work })
}

fn describe_failure(run: &Run, limits: &Limits) -> Result<String> {
    ulimit::rule_out(&run.outcome, limits)?;
    Ok(format!("{}\n{}", run.outcome.describe(limits), run.messages()?).trim_end().to_owned())
}
