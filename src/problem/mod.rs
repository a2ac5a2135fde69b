//! A problem, as data: tests, the programs of its jury, limits and a way to score.
//!
//! Every format loads to the same [`Problem`]; `jury` performs its roles.

mod expectation;
mod manifest;
pub mod scoring;
mod test;
mod tool;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

pub use expectation::{Expectation, Glob, Rule, TimeRole};
pub use manifest::{Manifest, TestFolder};
pub use scoring::{Award, Scheme, Scoring};
pub use test::*;
pub use tool::{Checker, InputValidator, JuryProgram, Protocol, Tool};

use crate::fingerprint;
use crate::program::{BuildInput, CompileLimits, Files};
use crate::puzzles::Extras;
use crate::report::{Group, LimitsInfo, Points, ProblemInfo};
use crate::sandbox::{Limits, MIB, NamedFiles};

/// Ends the warning that `gen` is due.
pub const STALE: &str =
    "its generators or its reference have changed since `verdikt gen` wrote its tests";

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    /// The tests of a group are consecutive.
    pub tests: Vec<TestSpec>,
    /// Tests that earn no points: samples kept apart, and trials of the validators.
    pub other_tests: Vec<TestSpec>,
    /// Where the stored tests came from, in words.
    pub origin: String,
    /// Of the stored tests, if they are not the author's own.
    pub seed: Option<u64>,
    /// Where the tests are stored, if that is a folder that `gen` can write.
    pub folder: Option<TestFolder>,

    pub generators: BTreeMap<String, Tool>,
    pub input_validators: Vec<InputValidator>,
    /// The first that can run here is the reference.
    pub references: Vec<Tool>,
    pub checker: Checker,
    pub interactor: Option<(Tool, Protocol)>,
    pub extras: Option<&'static dyn Extras>,
    pub examples: Vec<Example>,

    pub limits: Limits,
    /// Whether the author or the user chose `limits.output`.
    pub states_output_limit: bool,
    pub time_rule: TimeRule,
    pub compile_limits: CompileLimits,
    pub checker_limits: Limits,
    /// Also of the input validators and the reference.
    pub generator_limits: Limits,
    pub named_files: NamedFiles,
    pub strictness: Strictness,
    pub scoring: Scoring,
    /// Files to lay over a submission, by the package format's language code, or `default`.
    pub includes: BTreeMap<String, Files>,

    /// Where its answers lie, which no program may see.
    pub private: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// A submission by the jury, with what it must get.
#[derive(Clone)]
pub struct Example {
    /// Its name starts with the folder or tag that it is filed under.
    pub program: std::sync::Arc<JuryProgram>,
    pub expectation: Expectation,
}

#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Strictness {
    /// Text saved on Windows is not converted.
    pub exact_data: bool,
    pub ignores_case: bool,
    pub ignores_exit_code: bool,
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
    /// With the usual limits, the token checker, and a point a test.
    pub fn new(name: String, origin: String, tests: Vec<TestSpec>) -> Self {
        let minute = Duration::from_secs(60);
        Self {
            scoring: Scoring::of(Scheme::Test, &tests),
            name,
            tests,
            other_tests: Vec::new(),
            origin,
            seed: None,
            folder: None,
            generators: BTreeMap::new(),
            input_validators: Vec::new(),
            references: Vec::new(),
            checker: Checker::Tokens,
            interactor: None,
            extras: None,
            examples: Vec::new(),
            limits: Self::usual_limits(),
            states_output_limit: false,
            time_rule: TimeRule {
                is_stated: true,
                multiplier: 2.0,
                safety_margin: 1.0,
                is_binding: false,
                resolution: 1.0,
            },
            compile_limits: CompileLimits::default(),
            checker_limits: Limits::new(minute, 2048 * MIB, 8 * MIB),
            generator_limits: Limits::new(minute, 2048 * MIB, 1024 * MIB),
            named_files: NamedFiles::default(),
            strictness: Strictness::default(),
            includes: BTreeMap::new(),
            private: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn usual_limits() -> Limits {
        Limits::new(Duration::from_secs(2), 256 * MIB, 64 * MIB)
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
        let Some(number) = seed.filter(|_| seed != self.seed) else { return };
        let stored = self.seed.map(|stored| format!("seed {stored}")).unwrap_or_default();
        self.origin = match self.origin.strip_suffix(&stored).filter(|_| !self.private.is_empty()) {
            Some(path) => format!("{}, seed {number}", path.trim_end_matches(", ")),
            None => format!("seed {number}"),
        };
        self.seed = seed;
        if fixed > 0 {
            self.origin += &format!(" (which cannot change {fixed} of them)");
        }
        if fixed == self.tests.len() {
            self.warnings.push(format!("{}: the seed changes none of its tests", self.name));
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

    /// Without `tests`, the hash of the tests is left empty.
    pub fn info(&self, tests: Option<&[Test]>) -> ProblemInfo {
        let Limits { cpu, wall, memory, output, .. } = self.limits;
        let runs = self.tests.chunk_by(|a, b| a.info.group == b.info.group);
        let hash = |tests: &[Test]| fingerprint::of_parts(tests.iter().map(|it| &it.fingerprint));
        ProblemInfo {
            name: self.name.clone(),
            seed: self.seed,
            tests: self.origin.clone(),
            tests_sha256: tests.map(hash).unwrap_or_default(),
            limits: LimitsInfo {
                cpu_ms: cpu.as_millis() as u64,
                wall_ms: wall.as_millis() as u64,
                memory_mib: memory / MIB,
                output_mib: output / MIB,
            },
            scoring: self.scoring.name.to_owned(),
            max_score: Points::new(self.scoring.maximum),
            weight: Points(1.0),
            points: None,
            groups: runs
                .map(|run| Group { name: run[0].info.group.clone(), tests: run.len() })
                .collect(),
            rules: self.rules(),
        }
    }

    /// What decides verdicts besides the tests and limits, where it is not the usual.
    fn rules(&self) -> Vec<String> {
        let Strictness { exact_data, ignores_case, ignores_exit_code } = self.strictness;
        let NamedFiles { input, output } = &self.named_files;
        let rules = [
            input.as_ref().map(|name| format!("input from {name}")),
            output.as_ref().map(|name| format!("output to {name}")),
            exact_data.then(|| "test data byte for byte".to_owned()),
            ignores_case.then(|| "letter case forgiven".to_owned()),
            ignores_exit_code.then(|| "exit codes forgiven".to_owned()),
        ];
        rules.into_iter().flatten().collect()
    }
}
