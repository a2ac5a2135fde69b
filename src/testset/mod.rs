//! From a problem's declared tests and a seed to tests with their data.
//!
//! What is stored is used where it is current. The rest is generated, validated and solved on all
//! workers, through the cache.

mod cached;
mod doubts;
mod write;

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};

pub use write::Destination;

use crate::blame::Blame;
use crate::blob::Blob;
use crate::jury::{Generated, Jury, Role};
use crate::problem::{
    ANSWER, GeneratorCall, INPUT, OUTPUT, Problem, Purpose, Seeding, Test, TestFiles, TestSpec,
    Tool,
};
use crate::program::Machine;
use crate::progress::Progress;
use crate::{interrupt, pool};

/// Authors only ever saw their own seed, so a new one may well give an invalid input.
const ATTEMPTS_WITH_NEW_SEED: u64 = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Makes what is missing, and what the seed changes.
    Judge,
    /// The same, but leaves it to the caller to validate the author's inputs.
    Verify,
    /// Makes all that can be made, and validates every input.
    Generate,
}

pub struct TestSet {
    pub tests: Vec<MadeTest>,
    pub warnings: Vec<String>,
    /// Of those that are judged, how many no seed changes.
    pub fixed: usize,
}

#[derive(Clone)]
pub struct MadeTest {
    /// With clean text.
    pub test: Test,
    /// What its checker is to be tried on.
    pub output: Option<Blob>,
    /// Those that were made and not found stored, byte for byte.
    new_files: TestFiles,
    link: Option<String>,
    /// The arguments that made it.
    arguments: Option<Vec<String>>,
    converted: usize,
    is_fixed: bool,
    /// Its input has changed since `gen` wrote its answer.
    is_edited: bool,
    /// The reference's output is wrong by the stored answer.
    is_disputed: bool,
}

#[derive(Clone, Copy)]
pub struct Maker<'a> {
    pub machine: &'a Machine,
    pub problem: &'a Problem,
    /// None for the author's own tests.
    pub seed: Option<u64>,
    pub mode: Mode,
}

impl Maker<'_> {
    pub fn make(self, specs: &[TestSpec], progress: &dyn Progress) -> Result<TestSet> {
        let (links, own): (Vec<&TestSpec>, Vec<&TestSpec>) =
            specs.iter().partition(|it| link_of(it).is_some());
        let mut juries = Jury::for_each_worker(self.machine, self.problem);
        let tools = self.needed_tools(&juries[0], &own);
        if tools
            .iter()
            .any(|(tool, role)| *role == Role::Generator && Jury::makes_all_tests_at_once(tool))
        {
            juries.truncate(1);
        }
        progress.start(
            if tools.is_empty() { "Reading" } else { "Generating" },
            "tests",
            specs.len(),
        );
        juries[0].build_all(&tools);
        let context = |spec: &TestSpec| {
            let can_do_without = self.mode == Mode::Judge
                && self.seed.is_none()
                && spec.stored.len() < 2
                && self.problem.extras.is_none();
            let advice = if can_do_without {
                ", which is not stored whole (--no-generate leaves such tests out)"
            } else {
                ""
            };
            format!("{}: test {}{advice}", self.problem.name, spec.info.name)
        };
        let made = pool::map(&mut juries, &own, |jury, spec| {
            interrupt::check()?;
            self.make_one(jury, spec)
                .with_context(|| context(spec))
                .inspect(|_| progress.advance(1))
        })?;
        let mut warnings = self.doubts_of_generators(&mut juries, &own, &made)?;
        let mut by_name: HashMap<String, MadeTest> =
            made.into_iter().map(|it| (it.test.info.name.clone(), it)).collect();
        let linked = pool::map(&mut juries, &links, |jury, spec| {
            self.make_link(jury, spec, &by_name)
                .with_context(|| context(spec))
                .inspect(|_| progress.advance(1))
        })?;
        by_name.extend(linked.into_iter().map(|it| (it.test.info.name.clone(), it)));
        let tests: Vec<MadeTest> =
            specs.iter().filter_map(|spec| by_name.get(&spec.info.name).cloned()).collect();
        warnings.extend(self.doubts_of_data(&tests));
        let fixed = tests
            .iter()
            .filter(|it| it.is_fixed && it.test.info.purpose == Purpose::Judging)
            .count();
        let warnings =
            warnings.iter().map(|warning| format!("{}: {warning}", self.problem.name)).collect();
        Ok(TestSet { tests, warnings, fixed })
    }

    /// Whether what is stored of the test cannot be used.
    fn must_generate(self, spec: &TestSpec) -> bool {
        let is_reseeded = self.seed != self.problem.seed && spec.seeded_call().is_some();
        spec.generation.is_some()
            && (self.mode == Mode::Generate || is_reseeded || !spec.stored.contains_key(INPUT))
    }

    fn needed_tools(self, jury: &Jury<'_>, specs: &[&TestSpec]) -> Vec<(Tool, Role)> {
        let made = || specs.iter().filter(|spec| self.must_generate(spec));
        let calls = made().filter_map(|spec| spec.generation.as_ref()?.call.as_ref());
        let generators: BTreeMap<&str, &Tool> =
            calls.filter_map(|it| jury.generator(it).ok()).map(|it| (it.name(), it)).collect();
        let mut tools: Vec<(Tool, Role)> =
            generators.into_values().map(|it| (it.clone(), Role::Generator)).collect();
        let is_any_made = made().next().is_some();
        if is_any_made || self.mode == Mode::Generate {
            tools
                .extend(jury.validators().iter().map(|it| (it.tool.clone(), Role::InputValidator)));
        }
        let lacks_answer = |spec: &&TestSpec| {
            spec.info.purpose == Purpose::Judging && !spec.stored.contains_key(ANSWER)
        };
        if self.problem.interactor.is_none() && (is_any_made || specs.iter().any(lacks_answer)) {
            tools.extend(jury.reference().ok().map(|it| (it.clone(), Role::Reference)));
        }
        tools
    }

    fn make_one(self, jury: &mut Jury<'_>, spec: &TestSpec) -> Result<MadeTest> {
        let (info, mut new_files, mut arguments) = (&spec.info, TestFiles::new(), None);
        let mut is_fixed = spec.seeded_call().is_none();
        if let Some(plan) = spec.generation.as_ref().filter(|_| self.must_generate(spec)) {
            if let Some(call) = &plan.call {
                let (files, used) = self.generate(jury, spec, call)?;
                is_fixed |= self.seed.is_some() && used == call.arguments_for(None, 0);
                (new_files, arguments) = (files, Some(used));
            }
            new_files.extend(plan.files.clone());
        }
        let mut converted = 0;
        let mut clean = |file: &Blob| -> Result<Blob> {
            refuse_pointer(file)?;
            let is_exact =
                self.problem.strictness.exact_data || info.purpose == Purpose::InvalidInput;
            let cleaned = cached::cleaned(&self.machine.cache, file, is_exact)?;
            converted += usize::from(cleaned.is_some());
            Ok(cleaned.unwrap_or_else(|| file.clone()))
        };
        let raw =
            new_files.get(INPUT).or(spec.stored.get(INPUT)).context("it has no input")?.clone();
        let mut input = clean(&raw)?;
        if let Some(path) = raw.path().filter(|_| !self.problem.strictness.exact_data) {
            input = jury.tidy(&input).with_context(|| path.display().to_string())?.unwrap_or(input);
        }
        let is_new = new_files.contains_key(INPUT);
        if self.mode == Mode::Generate || (is_new && self.mode == Mode::Judge) {
            self.require_valid(jury, spec, &input, arguments.as_deref())?;
        }
        // An answer that `gen` wrote is made again, since the reference may have changed.
        let is_ours = self.mode == Mode::Generate
            && self.problem.folder.as_ref().is_some_and(|it| it.lists(&info.name, ANSWER));
        let answered = self
            .problem
            .folder
            .as_ref()
            .and_then(|it| it.manifest.as_ref()?.answered.get(&info.name));
        let is_edited = !is_new
            && !self.problem.strictness.exact_data
            && answered.is_some_and(|it| input.digest().is_ok_and(|now| now != it));
        let stored = spec.stored.get(ANSWER).filter(|_| !is_ours && !is_edited);
        let mut answer = new_files.get(ANSWER).cloned();
        let mut is_disputed = false;
        if let (None, Some(stored)) = (&answer, stored)
            && (!is_new || self.is_stored(spec, &input)?)
        {
            is_disputed = self.is_disputed(jury, spec, &input, stored)?;
            // A generated test's answer is the reference's; a typed test's is the author's.
            answer = Some(stored.clone()).filter(|_| !(is_disputed && is_new));
        }
        if answer.is_none()
            && info.purpose != Purpose::InvalidInput
            && info.purpose != Purpose::Other
        {
            answer = self.solve(jury, spec, &input, is_new)?;
            new_files.extend(answer.clone().map(|answer| (ANSWER.to_owned(), answer)));
        }
        let answer = answer.as_ref().map(&mut clean).transpose()?;
        let output = new_files.get(OUTPUT).or(spec.stored.get(OUTPUT)).cloned();
        let test = Test::new(info.clone(), input, answer)?;
        Ok(MadeTest {
            test,
            output,
            new_files,
            link: None,
            arguments,
            converted,
            is_fixed,
            is_edited,
            is_disputed,
        })
    }

    /// Only `gen` asks: the reference may have changed since another tool wrote the answer.
    fn is_disputed(
        self,
        jury: &mut Jury<'_>,
        spec: &TestSpec,
        input: &Blob,
        stored: &Blob,
    ) -> Result<bool> {
        let is_asked = self.mode == Mode::Generate
            && spec.info.purpose == Purpose::Judging
            && self.problem.interactor.is_none();
        if !is_asked {
            return Ok(false);
        }
        let solution = solution_of(jury, spec).ok().filter(|it| it.check_runnable().is_ok());
        let Some(solution) = solution else { return Ok(false) };
        let output = jury.solve_cached(solution, &spec.info, input)?;
        if output.digest()? == stored.digest()? {
            return Ok(false);
        }
        let test = Test::new(spec.info.clone(), input.clone(), Some(self.cleaned(stored)?))?;
        Ok(!jury.check(&test, &output)?.accepted)
    }

    fn is_stored(self, spec: &TestSpec, input: &Blob) -> Result<bool> {
        let Some(stored) = spec.stored.get(INPUT) else { return Ok(false) };
        Ok(self.cleaned(stored)?.digest()? == input.digest()?)
    }

    fn cleaned(self, stored: &Blob) -> Result<Blob> {
        let cleaned =
            cached::cleaned(&self.machine.cache, stored, self.problem.strictness.exact_data)?;
        Ok(cleaned.unwrap_or_else(|| stored.clone()))
    }

    /// The files, and the arguments that made them.
    fn generate(
        self,
        jury: &mut Jury<'_>,
        spec: &TestSpec,
        call: &GeneratorCall,
    ) -> Result<(TestFiles, Vec<String>)> {
        let seed = self.seed.filter(|_| spec.seeded_call().is_some());
        let new_attempts = match (&call.seeding, seed) {
            (Seeding::Hashed(_), Some(_)) => ATTEMPTS_WITH_NEW_SEED.max(call.attempts),
            (Seeding::Variable | Seeding::Appended, Some(_)) => 3,
            _ => 0,
        };
        for arguments in (0..new_attempts).map(|attempt| call.arguments_for(seed, attempt)) {
            if let Generated::Files(files) = jury.generate_cached(call, &arguments)?
                && jury.rejection_cached(&spec.info, &files[INPUT])?.is_none()
            {
                return Ok((files, arguments));
            }
        }
        // If no new seed gives a valid input, the author's own test is better than none.
        let seed = seed.filter(|_| call.seeding == Seeding::Direct);
        let mut failure = String::new();
        for arguments in (0..call.attempts).map(|attempt| call.arguments_for(seed, attempt)) {
            match jury.generate_cached(call, &arguments)? {
                Generated::Files(files) => return Ok((files, arguments)),
                Generated::Failed(cause) => {
                    failure = format!("`{}` failed: {cause}", call.command(&arguments))
                }
            }
        }
        Err(Blame::Judge.error(failure))
    }

    fn require_valid(
        self,
        jury: &mut Jury<'_>,
        spec: &TestSpec,
        input: &Blob,
        arguments: Option<&[String]>,
    ) -> Result<()> {
        let must_be_valid = spec.info.purpose == Purpose::Judging;
        let Some(cause) =
            must_be_valid.then(|| jury.rejection_cached(&spec.info, input)).transpose()?.flatten()
        else {
            return Ok(());
        };
        let call = spec.generation.as_ref().and_then(|plan| plan.call.as_ref()).zip(arguments);
        let origin = call
            .map(|(call, arguments)| format!(" from `{}`", call.command(arguments)))
            .unwrap_or_default();
        Err(Blame::Judge.error(format!("the input{origin} is invalid: {cause}")))
    }

    /// None if there is no reference, but a checker that may need no answer.
    fn solve(
        self,
        jury: &mut Jury<'_>,
        spec: &TestSpec,
        input: &Blob,
        is_new: bool,
    ) -> Result<Option<Blob>> {
        let needs_none = self
            .problem
            .interactor
            .as_ref()
            .is_some_and(|(_, protocol)| *protocol == crate::problem::Protocol::Icpc);
        let solution = match solution_of(jury, spec) {
            _ if needs_none => return Ok(Some(Blob::default())),
            Err(_) if !is_new && !self.problem.checker.tools().is_empty() => return Ok(None),
            other => other?,
        };
        jury.solve_cached(solution, &spec.info, input).map(Some)
    }

    fn make_link(
        self,
        jury: &mut Jury<'_>,
        spec: &TestSpec,
        made: &HashMap<String, MadeTest>,
    ) -> Result<MadeTest> {
        let link = link_of(spec).cloned();
        let target = link
            .as_ref()
            .and_then(|it| made.get(it))
            .context("the test that it includes is left out")?;
        let Test { input, answer, lacks_answer, .. } = target.test.clone();
        if self.mode == Mode::Generate {
            self.require_valid(jury, spec, &input, None)?;
        }
        let new_files =
            [(INPUT.to_owned(), input.clone()), (ANSWER.to_owned(), answer.clone())].into_iter();
        let new_files = new_files
            .map(|(name, file)| {
                (name.clone(), target.new_files.get(&name).cloned().unwrap_or(file))
            })
            .collect();
        let test = Test::new(spec.info.clone(), input, (!lacks_answer).then_some(answer))?;
        Ok(MadeTest { test, new_files, link, converted: 0, ..target.clone() })
    }
}

fn solution_of<'a>(jury: &Jury<'a>, spec: &'a TestSpec) -> Result<&'a Tool> {
    spec.generation
        .as_ref()
        .and_then(|plan| plan.solution.as_ref())
        .map_or_else(|| jury.reference(), Ok)
}

/// A clone made without Git LFS has a few lines in place of each large file.
fn refuse_pointer(file: &Blob) -> Result<()> {
    const START: &[u8] = b"version https://git-lfs.github.com/spec/";
    let is_pointer = (100..1024).contains(&file.len()) && file.head(START.len() as u64)? == START;
    ensure!(!is_pointer, "a file of it is only a Git LFS pointer: run `git lfs pull`");
    Ok(())
}

fn link_of(spec: &TestSpec) -> Option<&String> {
    spec.generation.as_ref()?.link.as_ref()
}
