//! What may be said of a whole grading: how it was judged, and on which tests.

use super::Secrets;
use crate::gradesheet::{Conditions, Gradesheet};
use crate::report::Points;

#[derive(Debug)]
pub struct Overview<'a> {
    pub conditions: Conditions<'a>,
    pub problems: Vec<ProblemOverview<'a>>,
}

#[derive(Debug)]
pub struct ProblemOverview<'a> {
    pub name: &'a str,
    /// Where the tests came from, with their seed. None if that is hidden.
    pub origin: Option<&'a str>,
    pub scoring: &'a str,
    pub rules: &'a [String],
    pub weight: Points,
}

impl<'a> Overview<'a> {
    pub fn of(sheet: &Gradesheet<'a>, secrets: Secrets) -> Self {
        let mut problems = Vec::new();
        for problem in sheet.problems {
            let is_shown = !secrets.hides_part_of(Some(problem));
            problems.push(ProblemOverview {
                name: &problem.name,
                origin: is_shown.then_some(&problem.tests),
                scoring: &problem.scoring,
                rules: &problem.rules,
                weight: problem.weight,
            });
        }
        Self { conditions: sheet.conditions, problems }
    }
}
