//! What the teacher should look into. Most of it follows from the grades.

use super::{Gradesheet, Work};
use crate::files;
use crate::notice::{Class, Entry, Help, Notice, Subject, UnjudgedFile};
use crate::report::{Attempt, Ignored, Points, Submission, Verdict};

impl Gradesheet<'_> {
    /// All that needs attention, the most urgent first.
    pub fn notices(&self) -> Vec<Notice> {
        let mut notices = self.report.notices.clone();
        for work in self.missing_then_submitted() {
            // Nothing is left to decide once the teacher has set the score, or a partner's counts.
            if self.cell_of(work).is_some_and(|cell| !cell.is_overridden()) {
                notices.extend(self.notices_of_choice(work));
                notices.extend(self.notices_of_results(work));
            }
        }
        self.add_copies(&mut notices);
        self.add_late(&mut notices);
        self.add_changed(&mut notices);
        self.add_guess_at_attempts(&mut notices);
        self.add_possible_rules(&mut notices);
        if self.report.interrupted {
            notices.push(Class::Interrupted.into());
        }
        notices.sort_by_cached_key(Notice::severity);
        notices
    }

    pub fn missing_then_submitted(&self) -> impl Iterator<Item = &Work<'_>> {
        let (submitted, missing) = self.work.split_at(self.report.submissions.len());
        missing.iter().chain(submitted)
    }

    /// Why what was judged may not be the real entry.
    pub fn notices_of_choice(&self, work: &Work<'_>) -> Vec<Notice> {
        let kinds = match work.submission {
            None => [self.nothing_judged(work), None],
            Some(submission) => [other_scores(work, submission), self.other_file(work, submission)],
        };
        let kinds = kinds.into_iter().flatten().chain(self.altered_notebook(work));
        kinds.map(|kind| about(work, kind)).collect()
    }

    fn altered_notebook(&self, work: &Work<'_>) -> Option<Entry> {
        let submission = work.submission?;
        Some(Entry::AlteredNotebookFails {
            source: submission.source.clone(),
            verdict: submission.verdict,
            dropped: work.altered?.dropped.clone(),
            help: Help::Score { worth: self.worth(work) },
        })
    }

    fn nothing_judged(&self, work: &Work<'_>) -> Option<Entry> {
        let first = work.holding.first()?;
        let best = work.holding.iter().find(|file| file.is_program).unwrap_or(first);
        Some(Entry::NothingJudged {
            contestant: work.contestant.to_owned(),
            problem: work.problem.to_owned(),
            files: work.holding.iter().map(unjudged).collect(),
            help: self.help_for(work, best),
        })
    }

    fn other_file(&self, work: &Work<'_>, submission: &Submission) -> Option<Entry> {
        let holding = work.holding.first();
        Some(Entry::OtherFileNotJudged {
            contestant: work.contestant.to_owned(),
            problem: work.problem.to_owned(),
            source: submission.source.clone(),
            verdict: submission.verdict,
            file: unjudged(holding.or(work.also_possible.first())?),
            help: holding.map(|file| self.help_for(work, file)),
        })
    }

    /// A program can be pinned. Anything else has to be read by the teacher.
    fn help_for(&self, work: &Work<'_>, file: &Ignored) -> Help {
        if file.is_program {
            Help::Pin { file: files::base_name(&file.path).to_owned() }
        } else {
            Help::Score { worth: self.worth(work) }
        }
    }

    fn worth(&self, work: &Work<'_>) -> Points {
        let column = self.columns.iter().find(|column| column.name == work.problem);
        column.map(|column| column.worth()).unwrap_or_default()
    }

    fn notices_of_results(&self, work: &Work<'_>) -> Vec<Notice> {
        let Some(submission) = work.submission else { return Vec::new() };
        let mut kinds = Vec::new();
        if let Some(file) = &submission.opened_file {
            kinds.push(Entry::MayNeedNamedFiles { file: file.clone() });
        }
        if submission.constant_output {
            kinds.push(Entry::ConstantOutput);
        }
        for &near_miss in &submission.near_misses {
            if self.has_rule_for(near_miss.kind, work.problem) {
                continue;
            }
            // One contestant alone is not a class, and has no course file.
            let is_class = self.rows.len() > 1;
            let help = is_class.then(|| help_for_near_misses(submission, self.worth(work)));
            kinds.push(Entry::MayForgiveNearMiss { near_miss, help });
        }
        if submission.has_judge_error() {
            let message = submission.message.lines().next().unwrap_or_default().to_owned();
            kinds.push(Entry::JudgeError {
                source: submission.source.clone(),
                message: message.into(),
            });
        }
        kinds.into_iter().map(|kind| about(work, kind)).collect()
    }

    fn add_changed(&self, notices: &mut Vec<Notice>) {
        for decision in &self.report.decisions {
            for problem in &decision.changed {
                let contestant = decision.contestant.clone();
                let kind = Entry::ChangedSinceScoreWasSet { contestant, problem: problem.clone() };
                notices.push(about(&Work::none(&decision.contestant, problem), kind));
            }
        }
    }
}

fn about(work: &Work<'_>, kind: Entry) -> Notice {
    let contestant = work.contestant.to_owned();
    Notice::from(kind).about(Subject::Submission { contestant, problem: work.problem.to_owned() })
}

fn unjudged(file: &Ignored) -> UnjudgedFile {
    UnjudgedFile { path: file.path.clone(), reason: file.reason.clone() }
}

/// If other files that could be the entry were judged too, and earned something else.
fn other_scores(work: &Work<'_>, submission: &Submission) -> Option<Entry> {
    let mut others = submission.rivals.clone();
    others.retain(|rival| rival.score != submission.score && rival.verdict != Verdict::Skip);
    let points = |attempt: &Attempt| attempt.score.unwrap_or_default().0;
    let best = others.iter().max_by(|a, b| points(a).total_cmp(&points(b)))?;
    let help =
        Help::Pin { file: without_shared_folders(&best.source, &submission.source).to_owned() };

    let Submission { verdict, max_score, .. } = *submission;
    Some(Entry::OtherFileScoresDifferently {
        contestant: submission.contestant.clone(),
        counted: Attempt::new(submission.source.clone(), verdict, work.score()),
        others,
        max_score,
        help,
    })
}

/// `kiwi/v2/sum.c` beside `kiwi/sum.c` gives `v2/sum.c`.
fn without_shared_folders<'a>(path: &'a str, other: &str) -> &'a str {
    let shared = path.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count();
    path.splitn(shared + 1, '/').last().unwrap_or_default()
}

/// Full points are suggested only if the checker itself has found every answer right.
fn help_for_near_misses(submission: &Submission, worth: Points) -> Help {
    let mut right = submission.tests.iter().filter(|test| test.verdict == Verdict::Ac).count();
    for near_miss in &submission.near_misses {
        if near_miss.kind.is_a_guess() {
            return Help::Score { worth };
        }
        right = right.saturating_add(near_miss.tests);
    }
    if right == submission.tests.len() {
        Help::Forgive { points: worth }
    } else {
        Help::Score { worth }
    }
}
