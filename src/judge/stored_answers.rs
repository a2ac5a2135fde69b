//! Finds wrong answers in a folder of tests that somebody has typed or edited.

use std::collections::BTreeSet;

use anyhow::Result;

use super::task::{SMALL_BUDGET, Task};
use crate::jury::Jury;
use crate::notice::{Notice, TestData};
use crate::problem::{ANSWER, INPUT, Manifest, Problem, Test, TestFolder};
use crate::program::Machine;
use crate::report::{Submission, Verdict};

/// Warns if a folder of tests differs from its manifest. Returns whether somebody may have typed
/// or edited its answers.
pub fn compare_with_manifest(problem: &mut Problem, tests: &[Test]) -> Result<bool> {
    let has_more_tests = problem.more_tests.is_some();
    let Some(folder) = problem.folder.as_ref().filter(|folder| folder.is_own()) else {
        return Ok(has_more_tests);
    };
    let Some(manifest) = &folder.manifest else { return Ok(true) };

    // `--test` adds the samples that are kept apart, which are not in the folder.
    let is_apart = |test: &Test| problem.samples_apart().any(|it| it.info.name == test.info.name);
    let stored: Vec<&Test> =
        tests.iter().filter(|test| !test.info.is_added && !is_apart(test)).collect();
    let changed = changed_files(folder, manifest, &stored)?;
    if let Some(first) = changed.first() {
        let folder = folder.path.display().to_string();
        let notice =
            TestData::DiffersFromManifest { folder, files: changed.len(), first: first.clone() };
        problem.notices.push(notice.into());
    }
    Ok(has_more_tests || !changed.is_empty())
}

/// The files that were edited or added since the manifest was written, and then those removed.
fn changed_files(folder: &TestFolder, manifest: &Manifest, tests: &[&Test]) -> Result<Vec<String>> {
    let mut not_seen = manifest.files.clone();
    let mut changed = Vec::new();
    for test in tests {
        for (extension, file) in [(INPUT, &test.input), (ANSWER, &test.answer)] {
            let name = folder.file_name(&test.info.name, extension);
            let listed_digest = not_seen.remove(&name);
            if listed_digest.as_deref() != Some(file.digest()?) {
                changed.push(name);
            }
        }
    }
    changed.extend(not_seen.into_keys());
    Ok(changed)
}

impl Task {
    /// A warning for each typed answer that gave a submission WA, and that the solver finds wrong.
    pub fn check_typed_answers(
        &self,
        machine: &Machine,
        submissions: &[Submission],
    ) -> Vec<Notice> {
        let mut notices = Vec::new();
        if !self.has_typed_answers {
            return notices;
        }

        let mut jury = Jury::new(machine, &self.problem);
        jury.budget = SMALL_BUDGET;
        for index in self.tests_with_wrong_answer(submissions) {
            // A test that is too hard for the budget gives an error, and no warning.
            if let Some(test) = self.tests.get(index)
                && let Ok(Some(disagreement)) = compare_with_solver(&mut jury, test)
            {
                notices.push(disagreement.about_problem(&self.problem.name));
            }
        }
        notices
    }

    /// The indices of the tests on which some submission to this problem got WA.
    fn tests_with_wrong_answer(&self, submissions: &[Submission]) -> BTreeSet<usize> {
        let mut indices = BTreeSet::new();
        for submission in submissions {
            if submission.problem != self.problem.name {
                continue;
            }
            for (index, result) in submission.tests.iter().enumerate() {
                if result.verdict == Verdict::Wa {
                    indices.insert(index);
                }
            }
        }
        indices
    }
}

/// A notice if the problem has an exact solver, and by that the test's answer is wrong.
pub fn compare_with_solver(jury: &mut Jury<'_>, test: &Test) -> Result<Option<Notice>> {
    if !jury.has_exact_solver() {
        return Ok(None);
    }

    let answer = jury.solve(jury.reference()?, &test.info, &test.input)?;
    let solved = Test { answer, ..test.clone() };
    if jury.check(&solved, &test.answer)?.accepted {
        return Ok(None);
    }
    Ok(Some(TestData::SolverDisagrees { test: test.info.name.clone() }.into()))
}
