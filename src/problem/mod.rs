//! A problem, as data: tests, the programs of its jury, limits and a way to score.
//!
//! Every format loads to the same [`Problem`]; `jury` performs its roles.

mod comparison;
mod expectation;
mod grades;
mod info;
mod manifest;
mod program_test;
pub mod scoring;
mod test;
mod tool;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

pub use expectation::{Expectation, Glob, Rule, TimeRole};
pub use grades::Grades;
pub use manifest::{Manifest, TestFolder};
pub use program_test::{CheckerTest, ProgramTests, ValidatorTest};
pub use scoring::{Award, PARTIAL_SCALE, Scoring, ScoringKind};
pub use test::*;
pub use tool::{Checker, InputValidator, JuryProgram, SpecFile, Tool};

pub use crate::settings::Protocol;

use crate::fingerprint;
use crate::notice::{Class, Kind, Notice, Package, TestData};
use crate::program::add_constants;
use crate::program::{BuildInput, CompileLimits, Files};
use crate::puzzles::Extras;
use crate::sandbox::{Limits, MIB};
use crate::settings::{Scheme, Settings};
use crate::spec::Constants;

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    pub settings: Settings,
    pub family: Family,
    /// The tests of a group are consecutive.
    pub tests: Vec<TestSpec>,
    /// Tests that earn no points: samples kept apart, and trials of the validators.
    pub other_tests: Vec<TestSpec>,
    /// Where the tests are stored, as the user gave it. None for those in the binary.
    pub location: Option<String>,
    /// Where the tests of `--more-tests` are stored, if it has any.
    pub more_tests: Option<String>,
    /// Of the stored tests, if they are not the author's own.
    pub seed: Option<u64>,
    /// If the tests are drawn afresh from `seed`: how many of them no seed changes.
    pub fixed_tests: Option<usize>,
    /// By `gen`, from its spec. There are fewer if fewer inputs exist.
    pub tests_asked_for: Option<usize>,
    /// Where the tests are stored, if that is a folder that `gen` can write.
    pub folder: Option<TestFolder>,
    /// For each test that is stored under an old name: that name, and today's.
    pub renamed_tests: BTreeMap<String, String>,

    pub generators: BTreeMap<String, Tool>,
    pub input_validators: Vec<InputValidator>,
    /// Only `verify` runs them.
    pub answer_validators: Vec<Tool>,
    /// False if an answer is only a hint for the checker.
    pub answers_are_outputs: bool,
    /// The first that can run here is the reference.
    pub references: Vec<Tool>,
    pub checker: Checker,
    /// The package's format says how tokens are compared.
    pub has_icpc_default_validator: bool,
    pub interactor: Option<(Tool, Protocol)>,
    pub examples: Vec<Example>,
    pub program_tests: ProgramTests,

    /// Whether the author or the user chose the output limit.
    pub states_output_limit: bool,
    pub time_rule: TimeRule,
    /// In place of the wall-clock limit that goes with the time limit.
    pub wall_limit: Option<Duration>,
    pub compile_memory: u64,
    pub checker_limits: Limits,
    /// Also of the input validators and the reference.
    pub generator_limits: Limits,
    pub scoring: Scoring,
    /// Files to lay over a submission, by the package format's language code, or `default`.
    pub includes: BTreeMap<String, Files>,

    /// Where its answers lie, which no program may see.
    pub private: Vec<PathBuf>,
    /// They have no subject yet, since the course file may still rename the problem.
    pub notices: Vec<Notice>,
}

#[derive(Clone, Copy)]
pub enum Family {
    /// The judge knows its mathematics: it can list its inputs, and explain its answers.
    BuiltIn(&'static dyn Extras),
    Custom,
}

/// A submission by the jury, with what it must get.
#[derive(Clone)]
pub struct Example {
    /// Its name starts with the folder or tag that it is filed under.
    pub program: std::sync::Arc<JuryProgram>,
    pub expectation: Expectation,
}

/// How the time limit relates to the jury's submissions.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    /// If not, the limit is a stand-in until it has been derived.
    pub is_stated: bool,
    /// The limit is at least this many times the slowest run that must be in time.
    pub multiplier: f64,
    /// What must be too slow takes at least this many times the limit.
    pub safety_margin: f64,
    /// Whether a limit without those margins is a fault of the package.
    pub is_binding: bool,
    /// A derived limit is a multiple of this many seconds.
    pub resolution: f64,
}

impl TimeRule {
    pub fn limit_for(self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.multiplier / self.resolution).ceil().max(1.0);
        Duration::from_secs_f64((steps * self.resolution).min(Limits::MAX_SECONDS))
    }
}

impl Problem {
    /// With the token checker, and a point a test.
    pub fn new(name: String, tests: Vec<TestSpec>, settings: Settings) -> Self {
        let minute = Duration::from_secs(60);
        Self {
            scoring: Scoring::of(Scheme::Test, &tests),
            name,
            settings,
            family: Family::Custom,
            tests,
            other_tests: Vec::new(),
            location: None,
            more_tests: None,
            seed: None,
            fixed_tests: None,
            tests_asked_for: None,
            folder: None,
            renamed_tests: BTreeMap::new(),
            generators: BTreeMap::new(),
            input_validators: Vec::new(),
            answer_validators: Vec::new(),
            answers_are_outputs: true,
            references: Vec::new(),
            checker: Checker::Tokens,
            has_icpc_default_validator: false,
            interactor: None,
            examples: Vec::new(),
            program_tests: ProgramTests::default(),
            states_output_limit: false,
            time_rule: TimeRule {
                is_stated: true,
                multiplier: 2.0,
                safety_margin: 1.0,
                is_binding: false,
                resolution: 1.0,
            },
            wall_limit: None,
            compile_memory: CompileLimits::default().memory,
            checker_limits: Limits::new(minute, 2048 * MIB, 8 * MIB),
            generator_limits: Limits::new(minute, 2048 * MIB, 1024 * MIB),
            includes: BTreeMap::new(),
            private: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// For one run of a submission.
    pub fn limits(&self) -> Limits {
        let limits = self.settings.limits();
        Limits { wall: self.wall_limit.unwrap_or(limits.wall), ..limits }
    }

    pub fn compile_limits(&self) -> CompileLimits {
        CompileLimits { cpu: self.settings.compile_time_limit.0, memory: self.compile_memory }
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.family, Family::BuiltIn(_))
    }

    pub fn extras(&self) -> Option<&'static dyn Extras> {
        match self.family {
            Family::BuiltIn(extras) => Some(extras),
            Family::Custom => None,
        }
    }

    pub fn spec(&self) -> Option<&SpecFile> {
        self.input_validators.iter().find_map(|validator| match &validator.tool {
            Tool::Spec(file) => Some(&**file),
            _ => None,
        })
    }

    /// Whether a seed gives it new tests from its spec. If it has only samples, a draft from its
    /// validator will do.
    pub fn can_make_tests_from_spec(&self) -> bool {
        let has_generator = self.tests.iter().any(|test| test.generation.is_some());
        if self.is_built_in() || self.interactor.is_some() || has_generator {
            return false;
        }
        let has_only_samples = self.own_tests().all(|test| test.info.is_sample);
        let has_rules =
            self.spec().is_some() || (has_only_samples && !self.input_validators.is_empty());
        has_rules && (self.own_tests().next().is_none() || !self.references.is_empty())
    }

    /// Those of `--more-tests` must not change which other tests there are.
    pub fn own_tests(&self) -> impl Iterator<Item = &TestSpec> {
        self.tests.iter().filter(|test| !test.info.is_added)
    }

    /// The last group usually has the loosest limits.
    pub fn widest_test(&self) -> TestInfo {
        let last = self.tests.last().or(self.samples_apart().last());
        last.map(|test| test.info.clone()).unwrap_or_default()
    }

    /// After tests were added, they count as they would if they were the problem's own.
    pub fn rescore(&mut self) {
        let scoring = match self.scoring.kind {
            ScoringKind::ByTest => Scoring::of(Scheme::Test, &self.tests),
            ScoringKind::ByGroup => Scoring::of(Scheme::Group, &self.tests),
            ScoringKind::PassFail => Scoring::pass_fail(self.tests.len()),
            // Only the author knows which of the package's groups an input belongs to.
            ScoringKind::ByPackage => {
                self.notices.push(Class::MoreTestsEarnNothing.into());
                return;
            }
        };
        self.scoring = Scoring { takes_points: self.scoring.takes_points, ..scoring };
    }

    /// Those in the reference's source.
    pub fn constants(&self) -> Constants {
        let mut constants = Constants::default();
        if let Some(Tool::Program(reference)) = self.references.first()
            && let Ok(source) = &reference.source
        {
            add_constants(&mut constants, source);
        }
        constants
    }

    /// The samples that earn no points, and so are not among `tests`.
    pub fn samples_apart(&self) -> impl Iterator<Item = &TestSpec> {
        self.other_tests.iter().filter(|test| test.info.is_sample)
    }

    /// Each with this problem as its subject.
    pub fn named_notices(&self) -> Vec<Notice> {
        self.notices.iter().map(|notice| notice.clone().about_problem(&self.name)).collect()
    }

    /// Whether `gen` would now write other tests than those that are stored.
    pub fn has_stale_tests(&self) -> bool {
        self.notices.iter().any(is_about_stale_tests)
    }

    /// For `gen`, which is about to make them current.
    pub fn forget_stale_tests(&mut self) {
        self.notices.retain(|notice| !is_about_stale_tests(notice));
    }

    /// Makes it a contestant's program, which is compiled with the flags that the user has stated,
    /// and prints in the encoding of the stored tests.
    pub fn add_compile_flags(&self, input: &mut BuildInput) {
        if let Some(flags) = self.settings.compile_flags.get(&input.language.id) {
            input.compile_flags.clone_from(flags);
        }
        input.match_encoding(self.tests.iter().flat_map(|test| test.stored.values()));
    }

    /// Lays this problem's files for the program's language over it.
    pub fn complete(&self, input: &mut BuildInput) {
        let language = input.language.clone();
        let codes = language.recipe.package_codes.iter().map(String::as_str);
        let mut codes = codes.chain([language.id.as_str(), "default"]);
        if let Some(included) = codes.find_map(|code| self.includes.get(code)) {
            input.include(included);
        }
    }

    /// Records that the tests are those of `seed`, which leaves `fixed` of them as they were.
    pub fn note_seed(&mut self, seed: Option<u64>, fixed: usize) {
        if seed.is_none() || seed == self.seed {
            return;
        }
        self.seed = seed;
        self.fixed_tests = Some(fixed);
        if fixed == self.tests.len() && !self.can_make_tests_from_spec() {
            self.notices.push(TestData::SeedChangesNothing.into());
        }
    }

    /// Changes whenever `gen` might write other tests, whatever the toolchains.
    pub fn generation_fingerprint(&self) -> String {
        let plans = self.tests.iter().filter_map(|test| test.generation.as_ref());
        let literals = |plan: &Generation| -> Vec<String> {
            let in_memory = plan.files.values().filter(|file| file.path().is_none());
            in_memory.filter_map(|file| Some(file.digest().ok()?.to_owned())).collect()
        };
        let plans: Vec<_> = plans.map(|plan| (&plan.call, literals(plan))).collect();
        let tools = self.generators.values().chain(self.references.first());
        fingerprint::of_value(&(plans, tools.map(Tool::text_fingerprint).collect::<Vec<_>>()))
    }
}

fn is_about_stale_tests(notice: &Notice) -> bool {
    matches!(
        notice.kind,
        Kind::Package(Package::StaleTests) | Kind::TestData(TestData::GenWasStopped)
    )
}
