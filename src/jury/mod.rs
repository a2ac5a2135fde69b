//! Performs a problem's roles: generating, validating, solving and checking.
//!
//! Each role is the judge's own code or a sandboxed program, and nobody above this module needs to
//! know which. When a program of the jury fails, the blame is the judge's.

mod checker;
mod dialogue;
mod interactive;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

pub use interactive::Interaction;

use crate::blame::{Blame, Blaming};
use crate::blob::Blob;
use crate::cache::Key;
use crate::problem::{
    ANSWER, GeneratorCall, INPUT, InputValidator, JuryProgram, Problem, Protocol, Test, TestFiles,
    TestInfo, Tool,
};
use crate::program::{BuildInput, Machine, Run, Runner};
use crate::puzzles::{Budget, GeneratedTest};
use crate::sandbox::{Ending, Folder, Limits, MIB, NamedFiles, empty_folder, ulimit};
use crate::{files, fingerprint, pool, text};

/// One for each worker. It starts a program's sandbox when that is first needed, and keeps it.
pub struct Jury<'a> {
    machine: &'a Machine,
    problem: &'a Problem,
    /// What a native reference may take on.
    pub budget: Budget,
    /// The CPU time for a reference that is a program.
    pub reference_time: Duration,
    /// By the program's address.
    runners: HashMap<(usize, Role), ToolRunner>,
    /// A native generator makes all the tests of a seed at once.
    native_tests: Option<(u64, Vec<GeneratedTest>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Generator,
    InputValidator,
    Reference,
    Checker,
}

struct ToolRunner {
    runner: Runner,
    /// The working folder of those that are given files, or make them.
    work: Folder,
}

/// What became of a generator's run.
pub enum Generated {
    Files(TestFiles),
    /// It crashed or made nothing; another seed may do better.
    Failed(String),
}

impl Role {
    fn noun(self) -> &'static str {
        match self {
            Self::Generator => "generator",
            Self::InputValidator => "input validator",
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
            reference_time: problem.generator_limits.cpu,
            runners: HashMap::new(),
            native_tests: None,
        }
    }

    pub fn for_each_worker(machine: &'a Machine, problem: &'a Problem) -> Vec<Self> {
        (0..machine.jobs).map(|_| Self::new(machine, problem)).collect()
    }

    /// Compiles side by side what would otherwise keep all workers waiting in turn. A failure
    /// shows when the program is used.
    pub fn build_all(&self, tools: &[(Tool, Role)]) {
        let build = |_: &mut (), (tool, role): &(Tool, Role)| {
            if let Tool::Program(program) = tool
                && let Ok(source) = source_of(self.problem, program, *role)
            {
                let _ = self.machine.build_for_jury(&source, self.problem.compile_limits);
            }
            Ok(crate::interrupt::check()?)
        };
        let _ = pool::map(&mut vec![(); self.machine.jobs], tools, build);
    }

    /// Everything that decides what `tool` does here.
    pub fn fingerprint(&self, tool: &Tool, role: Role) -> Result<String> {
        let Tool::Program(program) = tool else { return Ok(tool.name().to_owned()) };
        let Problem { compile_limits, checker_limits, generator_limits, .. } = self.problem;
        let built =
            self.machine.fingerprint(&source_of(self.problem, program, role)?, *compile_limits)?;
        Ok(fingerprint::of_value(&(
            built,
            if role == Role::Checker { checker_limits } else { generator_limits },
        )))
    }

    /// Everything that decides how outputs are judged.
    pub fn checking_fingerprint(&self) -> Result<String> {
        let Problem { checker, interactor, named_files, strictness, .. } = self.problem;
        let tools = checker.tools().iter().chain(interactor.iter().map(|(tool, _)| tool));
        let tools =
            tools.map(|tool| self.fingerprint(tool, Role::Checker)).collect::<Result<Vec<_>>>()?;
        let protocols =
            (checker::protocol(checker), interactor.as_ref().map(|(_, protocol)| protocol));
        Ok(fingerprint::of_value(&(tools, protocols, named_files, strictness)))
    }

    pub fn generator(&self, call: &GeneratorCall) -> Result<&'a Tool> {
        let (generators, name) = (&self.problem.generators, &call.generator);
        let suggestion = || text::suggestion(name, generators.keys().map(String::as_str));
        generators
            .get(name)
            .with_context(|| format!("there is no generator {name}{}", suggestion()))
    }

    /// The first of the problem's references that can run here.
    pub fn reference(&self) -> Result<&'a Tool> {
        let references = &self.problem.references;
        let runnable = references.iter().find(|tool| tool.check_runnable().is_ok());
        runnable.or(references.first()).with_context(|| {
            format!("{} has no reference solution: give one with --reference, or add an accepted submission", self.problem.name)
        })
    }

    pub fn generate(&mut self, call: &GeneratorCall, arguments: &[String]) -> Result<Generated> {
        let program = match self.generator(call)? {
            Tool::Program(program) => program,
            Tool::Native(puzzle) => {
                let [seed, index] = arguments else {
                    bail!("a built-in generator takes a seed and an index")
                };
                let (seed, index): (u64, usize) = (seed.parse()?, index.parse()?);
                if self.native_tests.as_ref().is_none_or(|(known, _)| *known != seed) {
                    let key = Key::new("tests", &(puzzle.name(), seed));
                    let tests = self.machine.cache.remember(&key, || puzzle.generate(seed));
                    self.native_tests = Some((seed, tests.blame(Blame::Judge)?));
                }
                let test = self.native_tests.as_ref().and_then(|(_, tests)| tests.get(index));
                let GeneratedTest { input, answer } =
                    test.context("there is no such test")?.clone();
                let files = [(INPUT, input), (ANSWER, answer)]
                    .map(|(name, text)| (name.into(), text.into_bytes().into()));
                return Ok(Generated::Files(files.into()));
            }
        };
        let limits = self.problem.generator_limits;
        let ToolRunner { runner, work } = self.runner(program, Role::Generator)?;
        empty_folder(work.path()).blame(Blame::Judge)?;
        let (settings, arguments) = GeneratorCall::split(arguments);
        runner.environment = settings.to_vec();
        let run =
            runner.run(arguments, &Blob::default(), limits, &NamedFiles::default(), &mut || {})?;
        if !run.outcome.succeeded() {
            let failure = describe_failure(&run, &limits)?;
            return if run.outcome.exceeded.is_some() {
                Err(Blame::Judge.error(failure))
            } else {
                Ok(Generated::Failed(failure))
            };
        }
        // The copies outlive the folder's emptying, and small ones hold no descriptor.
        let mut files = TestFiles::new();
        for name in files::list(work.path())?.iter().map(|path| files::name(path)) {
            let extension = name
                .strip_prefix("testcase.")
                .or((Some(&name) == call.output_file.as_ref()).then_some(INPUT));
            if let Some((extension, file)) = extension.zip(work.read(&name)) {
                files.insert(extension.to_owned(), Blob::collect(file.reader()?)?);
            }
        }
        if !files.contains_key(INPUT) && call.output_file.is_none() && !run.stdout.is_empty() {
            files.insert(INPUT.to_owned(), Blob::collect(run.stdout.reader()?)?);
        }
        Ok(if files.contains_key(INPUT) {
            Generated::Files(files)
        } else {
            Generated::Failed("it made no input".into())
        })
    }

    /// Why the validator rejects the input, if it does.
    pub fn validate(
        &mut self,
        validator: &InputValidator,
        test: &TestInfo,
        input: &Blob,
    ) -> Result<Option<String>> {
        let program = match &validator.tool {
            Tool::Native(puzzle) => {
                return Ok(puzzle.tidy(&input.read_text()?).err().map(|it| format!("at {it}")));
            }
            Tool::Program(program) => program,
        };
        let (limits, arguments) =
            (self.problem.generator_limits, test.arguments_of_validator(&program.name));
        let runner = &mut self.runner(program, Role::InputValidator)?.runner;
        let run = runner.run(&arguments, input, limits, &NamedFiles::default(), &mut || {})?;
        if run.outcome.exceeded.is_some() || run.outcome.may_be_disturbed() {
            let cause = run.outcome.describe(&limits);
            return Err(
                Blame::Judge.error(format!("the input validator {} failed: {cause}", program.name))
            );
        }
        if matches!(run.outcome.ending, Ending::Exited(code) if validator.accepts.contains(&code)) {
            return Ok(None);
        }
        ulimit::rule_out(&run.outcome, &limits)?;
        let said = text::one_line(
            [run.stdout.tail(200)?, run.stderr.tail(200)?].concat().trim_ascii(),
            200,
        );
        let advice = if run.outcome.succeeded() { ", where 42 means valid" } else { "" };
        Ok(Some(
            format!("({}{advice}) {said}", run.outcome.describe(&limits)).trim_end().to_owned(),
        ))
    }

    /// The validators that decide whether an input may be used, as far as they can run here.
    pub fn validators(&self) -> Vec<&'a InputValidator> {
        let own = self.problem.input_validators.iter().filter(|it| !it.is_only_for_verify);
        own.filter(|it| it.tool.check_runnable().is_ok()).collect()
    }

    /// The first rejection by one of [`Jury::validators`].
    pub fn rejection(&mut self, test: &TestInfo, input: &Blob) -> Result<Option<String>> {
        for validator in self.validators() {
            if let Some(cause) = self.validate(validator, test, input)? {
                return Ok(Some(format!("{} rejects it {cause}", validator.tool.name())));
            }
        }
        Ok(None)
    }

    /// A typed input in the strict format that contestants are promised, where a validator can mend it.
    pub fn tidy(&self, input: &Blob) -> Result<Option<Blob>> {
        let Some(InputValidator { tool: Tool::Native(puzzle), .. }) =
            self.problem.input_validators.first()
        else {
            return Ok(None);
        };
        let tidy = puzzle.tidy(&input.read_text()?).blame(Blame::User)?;
        Ok(Some(tidy.into_bytes().into()))
    }

    pub fn solve(&mut self, solution: &Tool, test: &TestInfo, input: &Blob) -> Result<Blob> {
        self.try_solve(solution, test, input)?.map_err(|cause| Blame::Judge.error(cause))
    }

    /// The answer, or how the solution failed on this input.
    pub fn try_solve(
        &mut self,
        solution: &Tool,
        test: &TestInfo,
        input: &Blob,
    ) -> Result<Result<Blob, String>> {
        let (problem, machine) = (self.problem, self.machine);
        let program = match solution {
            Tool::Program(program) => program,
            Tool::Native(puzzle) => {
                let answer = puzzle.solve(&input.read_text()?, &self.budget).blame(Blame::User)?;
                return Ok(Ok(answer.into_bytes().into()));
            }
        };
        let generous = problem.generator_limits;
        // A runtime sizes its heap by the limit, and should have at least what submissions have.
        let limits = Limits::new(
            self.reference_time,
            problem.limits.memory.max(generous.memory).min(1 << 40),
            generous.output - MIB,
        );
        let (run, answer) = match &problem.interactor {
            Some((_, Protocol::Icpc)) => return Ok(Ok(Blob::default())),
            Some(_) => {
                let mut runner = start(machine, problem, program, Role::Reference)?.runner;
                let test = Test::new(test.clone(), input.clone(), Some(Blob::default()))?;
                let (run, transcript) = self.transcript(&mut runner, &test, limits)?;
                (run, transcript.ok_or("the interactor rejects it"))
            }
            None => {
                let runner = &mut self.runner(program, Role::Reference)?.runner;
                let run =
                    runner.run(&test.arguments, input, limits, &problem.named_files, &mut || {})?;
                let output = run.output(&problem.named_files);
                (run, Ok(output))
            }
        };
        let cause = match answer {
            Ok(answer) if run.outcome.succeeded() => {
                return Ok(Ok(Blob::collect(answer.reader()?)?));
            }
            Ok(_) => describe_failure(&run, &limits)?,
            Err(cause) => cause.to_owned(),
        };
        Ok(Err(format!("the reference {} failed: {cause}", program.name)))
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
        machine.build_for_jury(&source_of(problem, program, role)?, problem.compile_limits)?;
    let built = build
        .into_program(&format!("the {} {} is broken", role.noun(), program.name), Blame::Judge)?;
    let work = machine.host.workspace.folder()?;
    let has_files = matches!(role, Role::Generator | Role::Checker);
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
