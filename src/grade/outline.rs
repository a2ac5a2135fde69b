//! All of a report that does not come from judging.

use anyhow::Result;

use super::Grading;
use crate::course::{self, Course};
use crate::notice::{Class, Notice};
use crate::problem::Problem;
use crate::report::{FORMAT, Ignored, Missing, Points, ProblemInfo, Report};
use crate::settings::FailFast;

/// A problem that is worth this many times another is probably not meant to be.
const UNEVEN: f64 = 10.0;

impl Grading<'_> {
    /// `described` has each of the selected problems, as it was loaded for this grading.
    pub(super) fn outline(&self, described: Vec<(&Problem, ProblemInfo)>) -> Result<Report> {
        let request = self.request;
        let mut notices = self.selection.notices.clone();
        let mut problems = Vec::new();
        for (problem, info) in described {
            notices.extend(problem.named_notices());
            problems.push(info);
        }
        notices.extend_from_slice(&self.roster.notices);

        // The scores on only some tests are not grades, so they are not weighted.
        if request.only_tests.is_empty() {
            self.set_worth(&mut problems)?;
            notices.extend(uneven_worth(&problems));
            notices.extend(course::problems_without_points(&problems));
        }
        let left_out = self.selection.left_out(request);
        if !left_out.is_empty() {
            let problems = left_out.into_iter().map(String::from).collect();
            notices.push(Notice::problems_left_out(problems));
        }
        let missing = self.missing(&problems);
        problems.retain(has_tests);

        let course = request.course.as_ref();
        Ok(Report {
            format: FORMAT,
            judge: env!("CARGO_PKG_VERSION").to_owned(),
            title: course.and_then(|course| course.title.clone()),
            fail_fast: request.settings.fail_fast == Some(FailFast::All),
            skips_settled: request.settings.fail_fast == Some(FailFast::Score),
            max_timeouts: request.skipping().timeouts,
            only_tests: request.only_tests.clone(),
            settings: request.settings.record(),
            course_settings: course.map(Course::typed_settings),
            hide_tests: course.and_then(|course| course.hide_tests),
            shard: self.shard.clone(),
            contestants: self
                .roster
                .contestants
                .iter()
                .map(|work| work.contestant.clone())
                .collect(),
            problems,
            missing,
            ignored: self.ignored(),
            notices,
            ..Report::default()
        })
    }

    /// `--weight` outranks the course file.
    fn set_worth(&self, problems: &mut [ProblemInfo]) -> Result<()> {
        for (info, selected) in problems.iter_mut().zip(&self.selection.selected) {
            let mut weights = self.request.weights.iter();
            match weights.rfind(|(name, _)| name.eq_ignore_ascii_case(&info.name)) {
                Some(&(_, weight)) => {
                    info.weight = Points::new(weight);
                    info.has_stated_worth = true;
                }
                None => selected.worth.apply(info)?,
            }
        }
        Ok(())
    }

    fn missing(&self, problems: &[ProblemInfo]) -> Vec<Missing> {
        let mut missing = Vec::new();
        for work in &self.roster.contestants {
            for (place, problem) in problems.iter().enumerate() {
                if has_tests(problem) && !work.submissions.contains_key(&place) {
                    missing.push(Missing {
                        contestant: work.contestant.name.clone(),
                        problem: problem.name.clone(),
                        unjudged: work.unjudged.get(&place).cloned().unwrap_or_default(),
                    });
                }
            }
        }
        missing
    }

    fn ignored(&self) -> Vec<Ignored> {
        let mut ignored: Vec<Ignored> = self.roster.all_ignored().cloned().collect();
        if !self.request.only_contestants.is_empty() {
            ignored.retain(|file| file.contestant.is_some());
        }
        ignored.sort();
        ignored
    }
}

/// With `--test`, a problem may have none left.
fn has_tests(problem: &ProblemInfo) -> bool {
    !problem.groups.is_empty()
}

/// Among the problems whose worth nobody has stated.
fn uneven_worth(problems: &[ProblemInfo]) -> Option<Notice> {
    let mut worths: Vec<(String, Points)> = Vec::new();
    for problem in problems {
        if !problem.has_stated_worth && problem.max_score.0 > 0.0 {
            worths.push((problem.name.clone(), problem.max_score));
        }
    }
    worths.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0));

    let (least, most) = (worths.first()?.clone(), worths.last()?.clone());
    let is_uneven = most.1.0 >= UNEVEN * least.1.0;
    is_uneven.then(|| Class::UnevenWorth { most, least }.into())
}
