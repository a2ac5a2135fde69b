//! A problem that is ready for judging: it has its tests' data, and limits that fit them.

use std::collections::HashMap;
use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::{Excerpts, manifest_check, rule_check};
use crate::cache::Key;
use crate::explanation::Explanation;
use crate::notice::TestData;
use crate::problem::{Problem, Test};
use crate::program::Machine;
use crate::progress::Progress;
use crate::puzzles::Budget;
use crate::report::Submission;
use crate::sandbox::MIB;
use crate::settings::Mebibytes;
use crate::testset::from_spec::{self, USUAL_COUNT};
use crate::testset::{Maker, Mode};

/// Lets a built-in solver solve any generated test, but never makes a report wait long.
pub(super) const SMALL_BUDGET: Budget = Budget { memory_mib: 64, work: 2.0 };

pub struct Task {
    pub problem: Problem,
    /// One for each test that the problem declares.
    pub tests: Vec<Test>,
    pub excerpts: Excerpts,
    /// Whether somebody may have typed or edited the answers.
    pub(super) has_typed_answers: bool,
    /// The results from which the time limit was derived, by the name of the jury's submission.
    pub timing_results: HashMap<String, Submission>,
    /// One for each test, made when it is first needed.
    explanations: Vec<OnceLock<Explanation>>,
}

impl Task {
    pub fn new(problem: Problem, tests: Vec<Test>) -> Self {
        let explanations = tests.iter().map(|_| OnceLock::new()).collect();
        Self {
            problem,
            tests,
            excerpts: Excerpts::Short,
            has_typed_answers: false,
            timing_results: HashMap::new(),
            explanations,
        }
    }

    /// Reads or makes the tests. With a `seed`, they are the tests of that seed.
    pub fn load(
        machine: &Machine,
        mut problem: Problem,
        seed: Option<u64>,
        mode: Mode,
        progress: &dyn Progress,
    ) -> Result<Self> {
        if let Some(seed) = seed.filter(|seed| Some(*seed) != problem.seed)
            && problem.can_make_tests_from_spec()
        {
            let name = problem.name.clone();
            let tests = from_spec::make(machine, &mut problem, seed, USUAL_COUNT, progress);
            problem.tests.extend(tests.context(name)?);
            problem.rescore();
        }
        let maker = Maker { machine, problem: &problem, seed: seed.or(problem.seed), mode };
        let set = maker.make(&problem.tests, progress)?;
        let tests: Vec<Test> = set.tests.into_iter().map(|made| made.test).collect();
        problem.notices.extend(set.notices);
        problem.note_seed(seed, set.fixed);

        let has_typed_answers = manifest_check::compare(&mut problem, &tests)?;
        fit_output_limit(&mut problem, &tests);
        rule_check::check(&mut problem, &tests).with_context(|| problem.name.clone())?;
        Ok(Self { has_typed_answers, ..Self::new(problem, tests) })
    }

    /// A proof of a test's right answer. It is empty if the problem cannot give one quickly.
    pub(super) fn explanation(&self, machine: &Machine, index: usize) -> &Explanation {
        self.explanations[index].get_or_init(|| {
            let Some(extras) = self.problem.extras() else { return Explanation::new() };
            let test = &self.tests[index];
            let key = Key::new("explanation", &(&self.problem.name, &test.fingerprint));
            let explain = || Ok(extras.explain(&test.input.read_text()?, &SMALL_BUDGET)?);
            machine.cache.remember(&key, explain).unwrap_or_default()
        })
    }
}

/// If an answer is larger than the output limit, every right output would be OLE. So the limit is
/// raised, unless somebody chose it.
fn fit_output_limit(problem: &mut Problem, tests: &[Test]) {
    let Some(largest) = tests.iter().max_by_key(|test| test.answer.len()) else { return };
    let output = problem.limits().output;
    if largest.answer.len() <= output || problem.interactor.is_some() {
        return;
    }

    let test = largest.info.name.clone();
    let notice = if problem.states_output_limit {
        TestData::AnswerOverOutputLimit { test, limit_mib: output / MIB }
    } else {
        let raised = Mebibytes::holding(2 * largest.answer.len());
        problem.settings.output_limit = raised;
        TestData::OutputLimitRaised { test, from_mib: output / MIB, to_mib: raised.0 }
    };
    problem.notices.push(notice.into());
}
