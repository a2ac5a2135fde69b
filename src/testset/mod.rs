//! From a problem's declared tests and a seed to tests with their data.
//!
//! What is stored is used where it is current. The rest is generated, validated and solved on all
//! workers, through the cache.

mod cached;
mod write;

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};

pub use cached::rejection;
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
use crate::{interrupt, pool, text};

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
            .any(|(tool, role)| matches!(tool, Tool::Native(_)) && *role == Role::Generator)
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
        if answer.is_none() && stored.is_some() && (!is_new || self.is_stored(spec, &input)?) {
            answer = stored.cloned();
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
        })
    }

    fn is_stored(self, spec: &TestSpec, input: &Blob) -> Result<bool> {
        let Some(stored) = spec.stored.get(INPUT) else { return Ok(false) };
        let cleaned =
            cached::cleaned(&self.machine.cache, stored, self.problem.strictness.exact_data)?;
        Ok(cleaned.as_ref().unwrap_or(stored).digest()? == input.digest()?)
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
            (Seeding::Appended, Some(_)) => 3,
            _ => 0,
        };
        for arguments in (0..new_attempts).map(|attempt| call.arguments_for(seed, attempt)) {
            if let Generated::Files(files) = cached::generate(self.machine, jury, call, &arguments)?
                && self.rejection(jury, spec, &files[INPUT])?.is_none()
            {
                return Ok((files, arguments));
            }
        }
        // If no new seed gives a valid input, the author's own test is better than none.
        let seed = seed.filter(|_| call.seeding == Seeding::Direct);
        let mut failure = String::new();
        for arguments in (0..call.attempts).map(|attempt| call.arguments_for(seed, attempt)) {
            match cached::generate(self.machine, jury, call, &arguments)? {
                Generated::Files(files) => return Ok((files, arguments)),
                Generated::Failed(cause) => {
                    failure = format!("`{}` failed: {cause}", call.command(&arguments))
                }
            }
        }
        Err(Blame::Judge.error(failure))
    }

    fn rejection(
        self,
        jury: &mut Jury<'_>,
        spec: &TestSpec,
        input: &Blob,
    ) -> Result<Option<String>> {
        for validator in jury.validators() {
            if let Some(cause) = rejection(self.machine, jury, validator, &spec.info, input)? {
                return Ok(Some(format!("{} rejects it {cause}", validator.tool.name())));
            }
        }
        Ok(None)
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
            must_be_valid.then(|| self.rejection(jury, spec, input)).transpose()?.flatten()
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
        let own = spec.generation.as_ref().and_then(|plan| plan.solution.as_ref());
        let needs_none = self
            .problem
            .interactor
            .as_ref()
            .is_some_and(|(_, protocol)| *protocol == crate::problem::Protocol::Icpc);
        let solution = match own.map_or_else(|| jury.reference(), Ok) {
            _ if needs_none => return Ok(Some(Blob::default())),
            Err(_) if !is_new && !self.problem.checker.tools().is_empty() => return Ok(None),
            other => other?,
        };
        cached::solve(self.machine, jury, solution, &spec.info, input).map(Some)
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

    /// Runs each generator again on its largest test, where chance matters most.
    fn doubts_of_generators(
        self,
        juries: &mut [Jury<'_>],
        specs: &[&TestSpec],
        made: &[MadeTest],
    ) -> Result<Vec<String>> {
        let mut largest: BTreeMap<(&str, bool), (&GeneratorCall, &MadeTest)> = BTreeMap::new();
        for (spec, made) in specs.iter().zip(made).filter(|(_, made)| made.arguments.is_some()) {
            let plan = spec.generation.as_ref().filter(|plan| !plan.files.contains_key(INPUT));
            let Some(call) =
                plan.and_then(|it| it.call.as_ref()).filter(|it| it.seeding != Seeding::Direct)
            else {
                continue;
            };
            let takes_seed = matches!(call.seeding, Seeding::Hashed(_))
                || (self.seed.is_some() && !made.is_fixed);
            let known = largest.entry((&call.generator, takes_seed)).or_insert((call, made));
            if made.test.input.len() > known.1.test.input.len() {
                *known = (call, made);
            }
        }
        let doubts = pool::map(
            juries,
            &Vec::from_iter(largest),
            |jury, ((_, takes_seed), (call, made))| {
                let arguments = made.arguments.as_deref().unwrap_or_default();
                cached::doubt(
                    self.machine,
                    jury,
                    call,
                    arguments,
                    &made.new_files[INPUT],
                    *takes_seed,
                )
            },
        )?;
        Ok(doubts.into_iter().flatten().collect())
    }

    fn doubts_of_data(self, tests: &[MadeTest]) -> Vec<String> {
        let judged = || tests.iter().filter(|it| it.test.info.purpose == Purpose::Judging);
        let names = |holds: fn(&MadeTest) -> bool| -> Vec<&str> {
            judged().filter(|it| holds(it)).map(|it| it.test.info.name.as_str()).collect()
        };
        let mut doubts = Vec::new();
        let converted: usize = judged().map(|it| it.converted).sum();
        doubts.extend((converted > 0).then(|| {
            format!("converted {} with Windows line ends or a byte-order mark to clean text; --exact-data turns that off", text::count(converted, "test file"))
        }));
        let unanswered: Vec<String> =
            names(|it| it.test.lacks_answer).iter().map(|it| format!("{it}.ans")).collect();
        doubts.extend((!unanswered.is_empty()).then(|| {
            format!("answers are missing, with no reference to make them, so the checker gets empty files: {}", text::some_of(&unanswered, 3))
        }));
        let edited = names(|it| it.is_edited);
        doubts.extend((!edited.is_empty() && self.mode != Mode::Generate).then(|| {
            format!(
                "inputs were edited after `verdikt gen`, so the reference answers them afresh: {}",
                text::some_of(&edited, 3)
            )
        }));
        let empty = names(|it| it.test.answer.is_empty() && !it.test.lacks_answer);
        let is_odd = self.problem.checker.tools().is_empty()
            && self.problem.interactor.is_none()
            && empty.len() < judged().count();
        doubts.extend((!empty.is_empty() && is_odd).then(|| {
            format!(
                "some answers are empty files, so any output is wrong: {}",
                text::some_of(&empty, 3)
            )
        }));
        let with_settings = names(|it| it.arguments.is_some() && it.new_files.contains_key("yaml"));
        doubts.extend((!with_settings.is_empty() && self.mode != Mode::Generate).then(|| {
            format!(
                "settings that a generator writes count only after `verdikt gen`: {}",
                text::some_of(&with_settings, 3)
            )
        }));
        if judged().any(|it| it.arguments.is_some()) {
            let unusable = self.problem.input_validators.iter().filter(|it| !it.is_only_for_verify);
            let unusable =
                unusable.filter_map(|it| Some((it.tool.name(), it.tool.check_runnable().err()?)));
            doubts.extend(
                unusable.map(|(name, error)| {
                    format!("the input validator {name} is skipped: {error:#}")
                }),
            );
        }
        doubts
    }
}

fn link_of(spec: &TestSpec) -> Option<&String> {
    spec.generation.as_ref()?.link.as_ref()
}
