//! Puts the teacher's decisions into a report. The gradesheet then works out what follows from them.

use anyhow::{Result, ensure};

use super::teams::Team;
use super::{Course, Coverage, lock};
use crate::gradesheet::Gradesheet;
use crate::notice::{self, CourseFile, Notice, Subject};
use crate::report::{Contestant, Decision, Points, ProblemInfo, Report, Submission};
use crate::text;

/// For a score on a problem that has no highest score.
const ANY_SCORE: f64 = 1e15;

impl Course {
    /// For a report that was just judged with this file. `everybody` includes other shards.
    /// Those who handed in nothing get a row only if the report `takes_absent`.
    pub fn decide(
        &self,
        report: &mut Report,
        everybody: &[Contestant],
        takes_absent: bool,
    ) -> Result<()> {
        let mut notices = Vec::new();
        let mut teams = self.teams(everybody, Coverage::WholeClass, &mut notices)?;
        teams.retain(|team| {
            // A team goes where its members' work is.
            let is_among = |all: &[Contestant]| {
                all.iter().any(|one| team.members().any(|member| *member == one.name))
            };
            is_among(&report.contestants) || (takes_absent && !is_among(everybody))
        });
        self.set_decisions(report, teams, notices)
    }

    /// For stored results that are to be merged and revised, and so need not agree on decisions.
    pub fn discard_decisions(&self, part: &mut Report) {
        part.decisions.clear();
        part.late_rule = self.late_rule;
    }

    /// For stored results. It applies all that needs no judging, and names the rest.
    pub fn revise(&self, report: &mut Report, coverage: Coverage) -> Result<()> {
        report.title = self.title.clone().or(report.title.take());
        // Deleting the key shows nothing that was hidden.
        report.hide_tests = self.hide_tests.or(report.hide_tests.filter(|hides| *hides));
        report.notices.retain(|notice| notice.subject != Subject::CourseFile);

        self.change_to_latest_attempts(report);
        let mut notices: Vec<Notice> = Vec::new();
        for key in self.changed_settings(report) {
            notices.push(CourseFile::JudgedWithOtherSetting { key }.into());
        }
        for listed in &self.problems {
            let problem = listed.name.clone().unwrap_or_default();
            if let Some(info) = report.problems.iter_mut().find(|info| info.name == problem) {
                listed.worth.apply(info)?;
            } else {
                let suggestion = text::suggestion(&problem, report.problem_names());
                notices.push(CourseFile::ProblemNotInResults { problem, suggestion }.into());
            }
        }
        notices.extend(problems_without_points(&report.problems));

        let teams = self.teams(&report.contestants, coverage, &mut notices)?;
        self.set_decisions(report, teams, notices)
    }

    fn set_decisions(
        &self,
        report: &mut Report,
        teams: Vec<Team<'_>>,
        mut notices: Vec<Notice>,
    ) -> Result<()> {
        self.check_problems(&report.problem_names())?;
        report.late_rule = self.late_rule;
        report.decisions.clear();
        // An empty decision gives a row to somebody who has handed in nothing.
        for team in teams.iter().filter(|team| team.is_absent) {
            report
                .decisions
                .push(Decision { contestant: team.author.clone(), ..Decision::default() });
        }
        let undecided = Gradesheet::of(report);

        let mut decisions = Vec::new();
        for team in teams {
            let decision = self.decision(team, &undecided, &mut notices)?;
            notices.extend(partners_who_may_earn_more(&decision, &undecided));
            decisions.push(decision);
        }
        decisions.sort_by(|a, b| a.contestant.cmp(&b.contestant));
        notices.extend(removed_pins(report, &decisions));
        if let Err(error) = lock::compare(self.path(), &undecided, &mut decisions, &mut notices) {
            notices.push(CourseFile::UnusableLockFile { error: format!("{error:#}") }.into());
        }

        report.decisions = decisions;
        report.notices.extend(notices.into_iter().map(|notice| notice.about(Subject::CourseFile)));
        notice::remove_repeats(&mut report.notices);
        Ok(())
    }

    /// Problems that are not in the results are passed over.
    fn decision(
        &self,
        team: Team<'_>,
        undecided: &Gradesheet<'_>,
        notices: &mut Vec<Notice>,
    ) -> Result<Decision> {
        let Team { author, partners, decisions: stated, .. } = team;
        let cell = |problem: &str| undecided.row(&author)?.cell(problem);
        let penalty = stated.penalty_percent.as_ref().map(|percent| Points(*percent.get_ref()));
        let mut decision = Decision {
            contestant: author.clone(),
            partners,
            penalty_percent: penalty,
            comment: stated.comment.clone(),
            ..Decision::default()
        };

        for (key, &score) in &stated.score {
            let problem = key.get_ref();
            let Some(column) = cell(problem).map(|cell| cell.column) else { continue };
            let most = if column.max_score.0 > 0.0 { column.worth().0 } else { ANY_SCORE };
            ensure!(
                (0.0..=most).contains(&score),
                "{}: the score must be from 0 to {most}, what {problem} is worth",
                self.text.place(key)
            );
            decision.scores.insert(problem.clone(), Points(score));
        }

        for (key, file) in &stated.entry {
            let problem = key.get_ref();
            let Some(cell) = cell(problem) else { continue };
            if cell.submission().is_some_and(|submission| is_file(submission, file)) {
                decision.entries.insert(problem.clone(), file.clone());
            } else {
                decision.pending_entries.insert(problem.clone(), file.clone());
                let place = self.text.place(key);
                notices.push(CourseFile::PinNotJudged { place, file: file.clone() }.into());
            }
        }
        Ok(decision)
    }
}

/// Where some problems have `points`, the others have probably been forgotten.
pub fn problems_without_points(problems: &[ProblemInfo]) -> Vec<Notice> {
    let mut notices = Vec::new();
    if problems.iter().all(|problem| problem.points.is_none()) {
        return notices;
    }
    for info in problems {
        if !info.has_stated_worth {
            let kind =
                CourseFile::NoPoints { problem: info.name.clone(), max_score: info.max_score };
            notices.push(Notice::from(kind).about(Subject::CourseFile));
        }
    }
    notices
}

/// A pin may give only the end of a path: `sum.py` stands for `kiwi/src/sum.py`.
fn is_file(submission: &Submission, pinned: &str) -> bool {
    let source = format!("/{}", text::composed(&submission.source));
    submission.pinned_as.as_deref() == Some(pinned)
        || source.ends_with(&format!("/{}", text::composed(pinned)))
}

fn partners_who_may_earn_more(decision: &Decision, undecided: &Gradesheet<'_>) -> Vec<Notice> {
    let mut notices = Vec::new();
    let Some(author) = undecided.row(&decision.contestant) else { return notices };
    for partner in decision.partners.iter().filter_map(|name| undecided.row(name)) {
        for (counted, own) in author.cells.iter().zip(&partner.cells) {
            let problem = counted.column.name;
            let may_earn_more = match (counted.tested.points(), own.tested.points()) {
                (Some(counted), Some(own)) => own > counted,
                (Some(_), None) => true,
                (None, _) => false,
            };
            if may_earn_more && !decision.scores.contains_key(problem) {
                let kind = CourseFile::PartnerMayEarnMore {
                    partner: partner.name().to_owned(),
                    author: author.name().to_owned(),
                    problem: problem.to_owned(),
                };
                notices.push(kind.into());
            }
        }
    }
    notices
}

/// Submissions that were judged for a pin which the file no longer has.
fn removed_pins(report: &Report, decisions: &[Decision]) -> Vec<Notice> {
    let mut notices = Vec::new();
    for submission in report.submissions.iter().filter(|one| one.pinned_as.is_some()) {
        let decision = decisions.iter().find(|one| one.contestant == submission.contestant);
        if !decision.is_some_and(|decision| decision.entries.contains_key(&submission.problem)) {
            notices.push(CourseFile::PinRemoved { source: submission.source.clone() }.into());
        }
    }
    notices
}
