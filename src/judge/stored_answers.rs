//! Finds wrong answers in a folder of tests that somebody has typed or edited.

use std::collections::BTreeSet;

use anyhow::Result;

use super::task::{SMALL_BUDGET, Task};
use crate::jury::Jury;
use crate::notice::{Notice, TestData};
use crate::problem::Test;
use crate::program::Machine;
use crate::report::{Submission, Verdict};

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
