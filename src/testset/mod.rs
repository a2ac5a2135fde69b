//! From a problem's declared tests and a seed to tests with their data.
//!
//! Stored files are used if they are up to date. The rest is generated, validated and solved on
//! all workers, through the cache. For each test, `plan` decides what to do, and `perform` does it.

pub mod answers;
mod clean;
mod compare;
mod destination;
pub mod drafting;
pub mod from_spec;
mod generate;
mod notices;
mod perform;
mod plan;
mod staging;
mod write;

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};

pub use destination::Destination;
pub use staging::{restore_folder, restore_subfolders};

use self::perform::History;
use self::plan::Plan;
use crate::blob::Blob;
use crate::jury::{Jury, Role};
use crate::notice::{Notice, Package};
use crate::problem::{ANSWER, INPUT, Problem, Purpose, Test, TestFiles, TestSpec, Tool};
use crate::program::Machine;
use crate::progress::Progress;
use crate::{interrupt, pool};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Makes the tests that are not stored or that the seed changes, and validates their inputs.
    Judge,
    /// Makes the same tests, but leaves it to the caller to validate the author's inputs.
    Verify,
    /// Makes every test that can be made, and validates every input.
    Generate,
}

pub struct TestSet {
    pub tests: Vec<MadeTest>,
    pub notices: Vec<Notice>,
    /// How many of the judged tests a seed does not change.
    pub fixed: usize,
}

impl TestSet {
    /// Whether a generator or the reference has made any file of it.
    pub fn has_new_files(&self) -> bool {
        self.tests.iter().any(|made| !made.history.new_files.is_empty())
    }
}

#[derive(Clone)]
pub struct MadeTest {
    /// Its input and its answer are cleaned.
    pub test: Test,
    /// An output that the checker must accept or reject, if the test is for testing the checker.
    pub output: Option<Blob>,
    history: History,
}

impl MadeTest {
    fn is_judged(&self) -> bool {
        self.test.info.purpose == Purpose::Judging
    }

    /// The two files to write: a new one as it was made, and a stored one in its cleaned form.
    fn input_and_answer(&self) -> TestFiles {
        let mut files = TestFiles::new();
        for (extension, cleaned) in [(INPUT, &self.test.input), (ANSWER, &self.test.answer)] {
            let file = self.history.new_files.get(extension).unwrap_or(cleaned);
            files.insert(extension.to_owned(), file.clone());
        }
        files
    }
}

#[derive(Clone, Copy)]
pub struct Maker<'a> {
    pub machine: &'a Machine,
    pub problem: &'a Problem,
    /// None for the author's own tests.
    pub seed: Option<u64>,
    pub mode: Mode,
}

impl<'a> Maker<'a> {
    pub fn make(self, specs: &[TestSpec], progress: &dyn Progress) -> Result<TestSet> {
        // A link shares the files of another test, so links are made last.
        let mut plans = Vec::new();
        let mut links = Vec::new();
        for spec in specs {
            match spec.generation.as_ref().and_then(|generation| generation.link.as_ref()) {
                Some(target) => links.push((spec, target)),
                None => plans.push(Plan::new(self.problem, spec, self.mode, self.seed)),
            }
        }

        for spec in self.problem.tests.iter().chain(&self.problem.other_tests) {
            let name = &spec.info.name;
            let is_included = links.iter().any(|(_, target)| *target == name);
            if is_included && specs.iter().all(|own| own.info.name != *name) {
                plans.push(Plan::new(self.problem, spec, self.mode, self.seed));
            }
        }

        let tools = self.needed_tools(&plans);
        let stage = if tools.is_empty() { "Reading" } else { "Generating" };
        progress.start(stage, "tests", specs.len());
        let mut juries = self.juries(&tools);
        juries[0].build_all(&tools);

        let made = pool::map(&mut juries, &plans, |jury, plan| {
            interrupt::check()?;
            let made = self.perform(jury, plan).with_context(|| self.error_context(plan.spec))?;
            progress.advance(1);
            Ok(made)
        })?;
        let mut notices = self.check_generators(&mut juries, &plans, &made)?;

        let mut made = by_name(made);
        let linked = pool::map(&mut juries, &links, |jury, &(spec, target)| {
            let context = || self.error_context(spec);
            let target = made.get(target).context("it includes another test, which is left out");
            let linked = self.link(jury, spec, target.with_context(context)?);
            let linked = linked.with_context(context)?;
            progress.advance(1);
            Ok(linked)
        })?;
        made.extend(by_name(linked));

        let tests: Vec<MadeTest> =
            specs.iter().filter_map(|spec| made.get(&spec.info.name).cloned()).collect();
        let fixed = tests.iter().filter(|made| made.is_judged() && made.history.is_fixed).count();

        notices.extend(self.check_data(&tests));
        if let Some(error) = tests.iter().find_map(|made| made.history.checker_error.clone()) {
            notices.push(Package::AnswersNotChecked { error: error.into() }.into());
        }
        Ok(TestSet { tests, notices, fixed })
    }

    /// The tools that the plans are likely to run, so that they can be compiled in parallel.
    fn needed_tools(self, plans: &[Plan<'_>]) -> Vec<(Tool, Role)> {
        let jury = Jury::new(self.machine, self.problem);
        let mut tools = Vec::new();

        let mut generators = BTreeMap::new();
        for generation in plans.iter().filter_map(|plan| plan.generation) {
            if let Some(call) = &generation.call
                && let Ok(generator) = jury.generator(call)
            {
                generators.insert(generator.name(), generator);
            }
        }
        for generator in generators.into_values() {
            tools.push((generator.clone(), Role::Generator));
        }

        let is_any_generated = plans.iter().any(|plan| plan.generation.is_some());
        if is_any_generated || self.mode == Mode::Generate {
            for validator in jury.validators() {
                tools.push((validator.tool.clone(), Role::InputValidator));
            }
        }

        let is_any_answer_missing = plans.iter().any(|Plan { spec, .. }| {
            spec.info.purpose == Purpose::Judging && !spec.stored.contains_key(ANSWER)
        });
        if (is_any_generated || is_any_answer_missing)
            && self.problem.interactor.is_none()
            && let Ok(reference) = jury.reference()
        {
            tools.push((reference.clone(), Role::Reference));
        }
        tools
    }

    /// One jury for each worker that can be of use. There is always at least one.
    fn juries(self, tools: &[(Tool, Role)]) -> Vec<Jury<'a>> {
        let one_is_enough = tools
            .iter()
            .any(|(tool, role)| *role == Role::Generator && Jury::makes_all_tests_at_once(tool));
        // Hashing stored files disturbs no program, so `--jobs` does not hold it back.
        let workers = if tools.is_empty() { pool::cores() } else { self.machine.jobs };
        Jury::several(self.machine, self.problem, if one_is_enough { 1 } else { workers })
    }

    /// Names the test in an error, and says how to judge without it if that is possible.
    fn error_context(self, spec: &TestSpec) -> String {
        let mut context = format!("{}: test {}", self.problem.name, spec.info.name);

        let lacks_a_file = spec.stored.len() < 2;
        let is_built_in = self.problem.is_built_in();
        if self.mode == Mode::Judge && self.seed.is_none() && lacks_a_file && !is_built_in {
            context +=
                ", whose input or answer is not stored (--no-generate leaves such tests out)";
        }
        context
    }
}

fn by_name(tests: Vec<MadeTest>) -> HashMap<String, MadeTest> {
    tests.into_iter().map(|made| (made.test.info.name.clone(), made)).collect()
}
