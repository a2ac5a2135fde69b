//! Tests from a spec on which the class agrees against the reference. Nobody has read those tests,
//! and they are strong enough to find the reference's own errors.

use std::collections::HashMap;

use crate::judge::Task;
use crate::notice::{Class, Notice};
use crate::report::{Submission, Verdict};

/// Fewer programs than this may agree by chance.
const FEWEST_AGREEING: usize = 3;

/// One for the whole problem, about its first such test.
pub fn notice(task: &Task, submissions: &[Submission]) -> Option<Notice> {
    let problem = &task.problem;
    // A program that fails most tests says nothing of the reference.
    let passes_most = |submission: &&Submission| {
        let with = |verdict| submission.tests.iter().filter(|test| test.verdict == verdict).count();
        with(Verdict::Ac) > with(Verdict::Wa)
    };
    let own = submissions.iter().filter(|submission| submission.problem == problem.name);
    let voters: Vec<&Submission> = own.filter(passes_most).collect();

    let mut from_spec = problem.tests.iter().enumerate().filter(|(_, test)| test.is_from_spec());
    from_spec.find_map(|(index, test)| {
        let results = voters.iter().filter_map(|submission| submission.tests.get(index));
        let (mut asked, mut by_message) = (0, HashMap::new());
        for result in results.filter(|result| result.verdict != Verdict::Skip) {
            asked += 1;
            if result.verdict == Verdict::Wa {
                *by_message.entry(&result.message).or_insert(0) += 1;
            }
        }
        let agreeing = by_message.into_values().max()?;
        let is_disputed = agreeing >= FEWEST_AGREEING && 3 * agreeing >= 2 * asked;
        let kind = Class::ReferenceIsDisputed { test: test.info.name.clone(), agreeing, asked };
        is_disputed.then(|| Notice::from(kind).about_problem(&problem.name))
    })
}
