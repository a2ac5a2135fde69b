//! Which rules the teacher has stated, and which ones the course may have.

use std::collections::BTreeMap;

use super::Gradesheet;
use crate::notice::{Class, Notice};
use crate::report::{NearMissKind, ProblemInfo, Verdict};

/// A rule is suggested only if it would change the verdict of at least so many programs.
const MANY: usize = 5;

impl Gradesheet<'_> {
    /// Whether the teacher has already decided what this kind of near miss earns.
    pub(super) fn has_rule_for(&self, kind: NearMissKind, problem: &str) -> bool {
        let keys: &[&str] = match kind {
            NearMissKind::LetterCase => &["compare", "extract", "ignore_case"],
            NearMissKind::Precision => &["compare", "extract", "float_tolerance"],
            NearMissKind::WhiteSpace
            | NearMissKind::ExtraText
            | NearMissKind::OtherWording
            | NearMissKind::Punctuation => &["compare", "extract"],
            NearMissKind::ExitCode => &["ignore_exit_code"],
            NearMissKind::PrintedInsteadOfWritten => &["output_file"],
            NearMissKind::WrittenToFile | NearMissKind::OnStandardError => &[],
        };
        let Some(problem) = self.report.problem(problem) else { return false };
        keys.iter().any(|key| self.is_stated(key, problem))
    }

    fn is_stated(&self, key: &str, problem: &ProblemInfo) -> bool {
        // Only the course file tells a stated `false` from the default.
        let own_key = format!("problems.{}.{key}", problem.name);
        let typed = self.report.course_settings.as_ref();
        typed.is_some_and(|typed| typed.contains_key(key) || typed.contains_key(&own_key))
            || problem.settings.has_value_for(key)
    }

    /// Numbered folders may be people and not attempts. If their scores differ, other notices say
    /// that a choice was made.
    pub(super) fn add_guess_at_attempts(&self, notices: &mut Vec<Notice>) {
        let mut contestants = Vec::new();
        for submission in &self.report.submissions {
            for attempt in submission.rivals.iter().filter(|rival| rival.is_earlier) {
                if attempt.score != submission.score {
                    return;
                }
                contestants.push(submission.contestant.clone());
            }
        }
        contestants.dedup();
        if contestants.len() > 1 {
            notices.push(Class::SeveralAttempts { contestants }.into());
        }
    }

    /// The defaults are lenient, and a teacher with no course file may not know that.
    pub(super) fn add_possible_rules(&self, notices: &mut Vec<Notice>) {
        if self.report.course_settings.is_some() {
            return;
        }

        let mut inexact = 0;
        let mut with_warnings: BTreeMap<&str, usize> = BTreeMap::new();
        for submission in self.report.submissions.iter().filter(|one| one.verdict == Verdict::Ac) {
            let Some(problem) = self.report.problem(&submission.problem) else { continue };
            if submission.is_inexact && !self.is_stated("compare", problem) {
                inexact += 1;
            }
            // Other compilers have other flags, and some talk even if all is well.
            let language = submission.language.as_str();
            if ["c", "cpp"].contains(&language)
                && !submission.compiler_output.is_empty()
                && !self.is_stated("compile_flags", problem)
            {
                *with_warnings.entry(language).or_default() += 1;
            }
        }

        if inexact >= MANY {
            notices.push(Class::AcceptsInexactOutputs { programs: inexact }.into());
        }
        let most = with_warnings.into_iter().max_by_key(|&(_, programs)| programs);
        if let Some((language, programs @ MANY..)) = most {
            notices.push(Class::AcceptsWarnings { programs, language: language.into() }.into());
        }
    }
}
