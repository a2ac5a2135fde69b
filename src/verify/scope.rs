//! The part of a problem that `--submission` and `--test` choose.

use anyhow::{Result, bail};

use crate::judge::Task;
use crate::problem::{Example, Expectation, Problem, Rule, Scoring, TestInfo};
use crate::report::Verdict;
use crate::settings::Scheme;
use crate::text;

/// How many names an error lists if none is near the one that was given.
const LISTED_NAMES: usize = 6;

/// An empty list chooses everything.
#[derive(Clone, Default)]
pub struct Scope {
    /// Files or folders, relative to `submissions/`.
    pub submissions: Vec<String>,
    /// Tests or groups.
    pub tests: Vec<String>,
}

impl Scope {
    pub fn is_whole(&self) -> bool {
        self.submissions.is_empty() && self.tests.is_empty()
    }

    /// Whoever names only submissions does not want to wait for the validators.
    pub fn includes_data(&self) -> bool {
        self.submissions.is_empty() || !self.tests.is_empty()
    }

    /// Whether the problem has one of the chosen submissions, and one of the chosen tests.
    pub fn touches(&self, problem: &Problem) -> bool {
        let has_submission = self.submissions.is_empty()
            || problem.examples.iter().any(|example| self.includes_example(example));
        let has_test = self.tests.is_empty()
            || problem.can_make_tests_from_spec()
            || all_tests(problem).any(|test| self.includes_test(test));
        has_submission && has_test
    }

    pub(super) fn includes_example(&self, example: &Example) -> bool {
        self.submissions.is_empty() || self.submissions.iter().any(|path| is_at(example, path))
    }

    fn includes_test(&self, test: &TestInfo) -> bool {
        self.tests.is_empty() || self.tests.iter().any(|name| test.is_called(name))
    }

    /// Each name must match something in at least one of the problems.
    pub fn check_names(&self, problems: &[&Problem]) -> Result<()> {
        let examples: Vec<&Example> =
            problems.iter().flat_map(|problem| &problem.examples).collect();
        for path in &self.submissions {
            if !examples.iter().any(|example| is_at(example, path)) {
                let names: Vec<&str> =
                    examples.iter().map(|example| example.program.name.as_str()).collect();
                let folders = names.iter().filter_map(|name| Some(name.split_once('/')?.0));
                let hint = hint(relative(path), folders.chain(names.clone()).collect());
                bail!("no submission or folder of submissions is called `{path}`{hint}");
            }
        }

        // The tests of a spec have no names until they are made.
        if !problems.iter().any(|problem| problem.can_make_tests_from_spec()) {
            self.check_test_names(problems)?;
        }
        if !problems.iter().any(|problem| self.touches(problem)) {
            bail!("no problem has both one of these submissions and one of these tests");
        }
        Ok(())
    }

    pub(super) fn check_test_names(&self, problems: &[&Problem]) -> Result<()> {
        let tests: Vec<&TestInfo> =
            problems.iter().flat_map(|problem| all_tests(problem)).collect();
        for name in &self.tests {
            if !tests.iter().any(|test| test.is_called(name)) {
                let groups = tests.iter().map(|test| test.group.as_str());
                let names = tests.iter().map(|test| test.name.as_str());
                let hint = hint(name, groups.chain(names).collect());
                bail!("no test or group is called `{name}`{hint}");
            }
        }
        Ok(())
    }

    /// The time limit must be derived before this, since it depends on what is left out.
    pub(super) fn narrow(&self, mut task: Task) -> Task {
        task.problem.examples.retain(|example| self.includes_example(example));
        if self.tests.is_empty() {
            return task;
        }

        let Task { mut problem, mut tests, .. } = task;
        tests.retain(|test| self.includes_test(&test.info));
        problem.tests.retain(|test| self.includes_test(&test.info));
        problem.other_tests.retain(|test| self.includes_test(&test.info));
        if tests.is_empty() {
            problem.examples.clear();
        }
        // The package's own scores need whole groups.
        problem.scoring = Scoring::of(Scheme::Test, &problem.tests);
        Task::new(problem, tests)
    }
}

/// What can be expected of a submission when only some of its tests have run. A test that did not
/// run might have given the required verdict, or the missing points.
pub(super) fn on_some_tests(expectation: &Expectation) -> Expectation {
    let mut rules = Vec::new();
    for (index, rule) in expectation.rules.iter().enumerate() {
        let must_fail = rule.required.iter().flatten().any(|verdict| verdict.is_failure());
        if index == 0 && expectation.first_failure_decides && must_fail {
            // Any verdict is permitted after the first failure, which may be on another test.
            continue;
        }

        let mut permitted = rule.permitted.clone();
        if rule.overall.as_deref() == Some(&[Verdict::Ac]) {
            permitted = Some(vec![Verdict::Ac]);
        }
        rules.push(Rule { tests: rule.tests.clone(), permitted, ..Rule::default() });
    }
    Expectation { rules, ..Expectation::default() }
}

fn all_tests(problem: &Problem) -> impl Iterator<Item = &TestInfo> {
    problem.tests.iter().chain(&problem.other_tests).map(|test| &test.info)
}

fn is_at(example: &Example, path: &str) -> bool {
    let path = relative(path);
    !path.is_empty() && std::path::Path::new(&example.program.name).starts_with(path)
}

/// A shell completes the whole path, so that is accepted too.
fn relative(path: &str) -> &str {
    let inside = match path.rsplit_once("/submissions/") {
        Some((_, inside)) => inside,
        None => path.strip_prefix("submissions/").unwrap_or(path),
    };
    inside.trim_start_matches("./").trim_end_matches('/')
}

/// The nearest of the `known` names, or else the first few.
fn hint(name: &str, known: Vec<&str>) -> String {
    let mut seen = std::collections::HashSet::new();
    let known: Vec<&str> =
        known.into_iter().filter(|name| !name.is_empty() && seen.insert(*name)).collect();

    let suggestion = text::suggestion(name, known.iter().copied());
    if !suggestion.is_empty() {
        suggestion
    } else if known.is_empty() {
        "; there are none".to_owned()
    } else {
        format!("; there are {}", text::some_of(&known, LISTED_NAMES))
    }
}
