//! What is judged against: tests, limits, a checker and a way to score.
//!
//! Built-in problems and imported packages are the same [`Problem`].

pub mod builtin;
mod data;
pub mod export;
pub mod icpc;
mod latex;
mod scoring;
pub mod testset;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::Result;
pub use data::Data;
pub use scoring::{Award, Scheme, Scoring};
pub use tokens::TokenRules;

use crate::fingerprint;
use crate::program::{CompileLimits, Draft, Files};
use crate::puzzle::{Budget, Judgement, Puzzle};
use crate::report::{Group, LimitsInfo, Points, ProblemInfo, Submission, Verdict};
use crate::sandbox::{Limits, MIB};

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    /// The tests of a group are consecutive.
    pub tests: Vec<Test>,
    /// Where the tests came from, in words.
    pub origin: String,
    pub seed: Option<u64>,
    /// A built-in problem's answers that somebody may have typed.
    pub has_own_answers: bool,
    pub limits: Limits,
    pub compile_limits: CompileLimits,
    pub checker: Checker,
    pub scoring: Scoring,
    /// Files to lay over a submission, by the package format's language code, or `default`.
    pub includes: BTreeMap<String, Files>,
}

#[derive(Clone)]
pub struct Test {
    pub name: String,
    pub group: String,
    pub input: Data,
    pub answer: Data,
    /// Contestants may see it.
    pub is_sample: bool,
    pub arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    pub award: Award,
}

#[derive(Clone)]
pub enum Checker {
    Puzzle(&'static dyn Puzzle),
    /// The package format's default output validator.
    Tokens,
    /// Programs that must all accept. An interactive one is alone.
    Validators {
        drafts: Vec<Draft>,
        interactive: bool,
        limits: Limits,
    },
}

impl Test {
    pub fn new(name: String, group: &str, input: Data, answer: Data) -> Self {
        let (group, arguments, checker_arguments) = (group.to_owned(), Vec::new(), Vec::new());
        Self {
            name,
            group,
            input,
            answer,
            is_sample: false,
            arguments,
            checker_arguments,
            award: Award::Ignored,
        }
    }

    /// Of all that decides a verdict on it. The name is no part of that.
    pub fn fingerprint(&self) -> String {
        let settings =
            format!("{:?} {:?} {:?}", self.arguments, self.checker_arguments, self.award);
        fingerprint::of_parts([self.input.fingerprint(), self.answer.fingerprint(), &settings])
    }
}

impl Problem {
    /// With the usual limits, and a point a test.
    fn new(name: String, tests: Vec<Test>, origin: String, checker: Checker) -> Self {
        Self {
            scoring: Scoring::of(Scheme::Test, &tests),
            limits: Limits::new(Duration::from_secs(2), 256 * MIB, 64 * MIB),
            compile_limits: CompileLimits::default(),
            includes: BTreeMap::new(),
            seed: None,
            has_own_answers: false,
            name,
            tests,
            origin,
            checker,
        }
    }

    pub fn puzzle(&self) -> Option<&'static dyn Puzzle> {
        match self.checker {
            Checker::Puzzle(puzzle) => Some(puzzle),
            _ => None,
        }
    }

    /// Only then does a diff with the jury's answer mean anything.
    pub fn has_one_right_answer(&self) -> bool {
        self.puzzle()
            .map_or(matches!(self.checker, Checker::Tokens), |puzzle| puzzle.has_one_right_answer())
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self.checker, Checker::Validators { interactive: true, .. })
    }

    /// Lays this problem's files for the draft's language over it.
    pub fn complete(&self, draft: &mut Draft) {
        let language = draft.language.clone();
        let codes = language.recipe.package_codes.iter().map(String::as_str);
        let mut codes = codes.chain([language.id.as_str(), "default"]);
        if let Some(included) = codes.find_map(|code| self.includes.get(code)) {
            draft.include(included);
        }
    }

    /// A warning for each answer that cost a submission a test, and that the solver contradicts.
    pub fn doubts(&self, submissions: &[Submission]) -> Vec<String> {
        let own = submissions.iter().filter(|it| self.has_own_answers && it.problem == self.name);
        let results = own.flat_map(|submission| submission.tests.iter().enumerate());
        let lost: BTreeSet<usize> =
            results.filter(|(_, it)| it.verdict == Verdict::Wa).map(|it| it.0).collect();
        let budget = Budget { memory_mib: 64, work: 1.0 };
        let doubts = lost
            .into_iter()
            .filter_map(|index| self.doubt(self.tests.get(index)?, &budget).ok()?);
        doubts.map(|doubt| format!("{}: {doubt}", self.name)).collect()
    }

    /// Says so if the test's answer is not the built-in solver's.
    pub fn doubt(&self, test: &Test, budget: &Budget) -> Result<Option<String>> {
        let Some(puzzle) = self.puzzle() else { return Ok(None) };
        let (input, answer) = (test.input.read()?, test.answer.read()?);
        let input = String::from_utf8_lossy(&input);
        let judgement = puzzle.check(&input, &puzzle.solve(&input, budget)?, &answer)?;
        let doubt = format!("the answer of test {} disagrees with the reference solver", test.name);
        Ok((judgement != Judgement::Accepted).then_some(doubt))
    }

    pub fn groups(&self) -> Vec<Group> {
        let runs = self.tests.chunk_by(|a, b| a.group == b.group);
        runs.map(|run| Group { name: run[0].group.clone(), tests: run.len() }).collect()
    }

    pub fn info(&self, weight: f64) -> ProblemInfo {
        let Limits { cpu, wall, memory, output, .. } = self.limits;
        ProblemInfo {
            name: self.name.clone(),
            seed: self.seed,
            tests: self.origin.clone(),
            tests_sha256: fingerprint::of_parts(self.tests.iter().map(Test::fingerprint)),
            limits: LimitsInfo {
                cpu_ms: cpu.as_millis() as u64,
                wall_ms: wall.as_millis() as u64,
                memory_mib: memory / MIB,
                output_mib: output / MIB,
            },
            scoring: self.scoring.name.to_owned(),
            max_score: Points::new(self.scoring.maximum),
            weight: Points::new(weight),
            groups: self.groups(),
        }
    }
}
