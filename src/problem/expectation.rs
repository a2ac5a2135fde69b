//! What a submission by the jury must get.

use anyhow::{Context, Result};

use super::{Grades, Scoring};
use crate::report::Verdict::{self, Ac, Rte, Tle};
use crate::report::{Submission, TestResult};

/// How a run bears on the time limit.
#[derive(Clone, Copy, PartialEq)]
pub enum TimeRole {
    MustBeInTime,
    MustBeTooSlow,
    Neither,
}

/// A pattern of paths, with `*`, `**`, `?`, `[a-z]` and `{one,other}`.
#[derive(Clone)]
pub struct Glob(String);

#[derive(Clone, Default)]
pub struct Rule {
    /// All tests, if none.
    pub tests: Option<Glob>,
    /// Every test gets one of these.
    pub permitted: Option<Vec<Verdict>>,
    /// Some test gets one of these.
    pub required: Option<Vec<Verdict>>,
    /// The submission as a whole gets one of these.
    pub overall: Option<Vec<Verdict>>,
    pub score: Option<(f64, f64)>,
    pub message: Option<String>,
    pub time_role: Option<TimeRole>,
}

#[derive(Clone, Default)]
pub struct Expectation {
    /// The first is that of the folder or tag.
    pub rules: Vec<Rule>,
    pub grades: Option<Grades>,
    /// It must earn some points, but not all.
    pub is_partial: bool,
    /// The first rule is met if the first failure is as it requires: judges of the legacy format
    /// stop there, so that is all that its juries ever checked.
    pub first_failure_decides: bool,
    /// A group need not go on after a time-out.
    pub may_stop_at_timeout: bool,
}

impl Glob {
    pub fn new(pattern: &str) -> Result<Self> {
        fast_glob::validate(pattern).with_context(|| format!("`{pattern}` is not a pattern"))?;
        Ok(Self(pattern.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A pattern that matches a folder matches all that is in it.
    pub fn matches(&self, name: &str) -> bool {
        let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
        folders.chain([name]).any(|path| crate::text::glob_matches(&self.0, path))
    }
}

impl Rule {
    pub fn of_verdicts(permitted: &[Verdict], required: &[Verdict]) -> Self {
        let required = Some(required.to_vec()).filter(|it| !it.is_empty());
        Self { permitted: Some(permitted.to_vec()), required, ..Self::default() }
    }

    fn covers(&self, test: &str) -> bool {
        self.tests.as_ref().is_none_or(|tests| tests.matches(test))
    }

    fn role(&self) -> TimeRole {
        self.time_role.unwrap_or(match (&self.permitted, &self.required) {
            (Some(permitted), _) if !permitted.contains(&Tle) => TimeRole::MustBeInTime,
            (_, Some(required)) if *required == [Tle] => TimeRole::MustBeTooSlow,
            _ => TimeRole::Neither,
        })
    }

    fn fault(&self, submission: &Submission) -> Option<String> {
        let tests: Vec<&TestResult> = submission
            .tests
            .iter()
            .filter(|it| it.verdict != Verdict::Skip && self.covers(&it.name))
            .collect();
        if let Some(overall) = self.overall.as_ref().filter(|it| !is_among(submission.verdict, it))
        {
            return Some(format!("{}, where {} is expected", submission.verdict, either(overall)));
        }
        let among = |verdicts: &[Verdict], test: &TestResult| is_among(test.verdict, verdicts);
        if let Some(permitted) = &self.permitted
            && let Some(test) = tests.iter().find(|test| !among(permitted, test))
        {
            return Some(format!(
                "{} on test {}, where only {} is permitted",
                test.verdict,
                test.name,
                either(permitted)
            ));
        }
        if let Some(required) = &self.required
            && !tests.is_empty()
            && !tests.iter().any(|test| among(required, test))
        {
            return Some(format!("no test gave {}", either(required)));
        }
        if let Some(message) =
            self.message.as_ref().filter(|it| !tests.iter().any(|test| test.message.contains(*it)))
        {
            return Some(format!("no test's message holds \"{message}\""));
        }
        let (score, (least, most)) = submission.score.zip(self.score)?;
        (score.0 < least - 1e-6 || score.0 > most + 1e-6)
            .then(|| format!("its score of {score} is outside {least} to {most}"))
    }
}

impl Expectation {
    /// Whether anything at all is expected.
    pub fn is_stated(&self) -> bool {
        let states = |rule: &Rule| {
            rule.permitted.is_some()
                || rule.required.is_some()
                || rule.overall.is_some()
                || rule.score.is_some()
                || rule.message.is_some()
        };
        self.is_partial || self.grades.is_some() || self.rules.iter().any(states)
    }

    pub fn must_be_accepted(&self) -> bool {
        let is_only_ac = |verdicts: &Option<Vec<Verdict>>| verdicts.as_deref() == Some(&[Ac]);
        let mut for_all_tests = self.rules.iter().filter(|rule| rule.tests.is_none());
        for_all_tests.any(|rule| is_only_ac(&rule.permitted) || is_only_ac(&rule.overall))
    }

    pub fn time_role(&self, test: &str) -> TimeRole {
        let roles: Vec<TimeRole> =
            self.rules.iter().filter(|rule| rule.covers(test)).map(Rule::role).collect();
        let stated = [TimeRole::MustBeInTime, TimeRole::MustBeTooSlow]
            .into_iter()
            .find(|role| roles.contains(role));
        stated.unwrap_or(TimeRole::Neither)
    }

    /// How the submission's results depart from what is expected.
    pub fn fault(&self, submission: &Submission, scoring: &Scoring) -> Option<String> {
        let expects_it = |rule: &Rule| rule.overall.iter().flatten().any(|it| *it == Verdict::Ce);
        if submission.verdict == Verdict::Ce && !self.rules.iter().any(expects_it) {
            return Some(submission.message.clone());
        }
        if let Some(fault) = self.grades.as_ref().and_then(|grades| grades.fault(submission)) {
            return Some(fault);
        }
        if self.is_partial {
            let grade = scoring.grade(&submission.tests);
            let is_full = scoring.maximum > 0.0 && grade.points >= scoring.maximum - 1e-6;
            let earns_nothing = !grade.accepted && grade.points == 0.0;
            if is_full || earns_nothing {
                return Some(format!(
                    "it earns {}, and should earn some",
                    if is_full { "every point" } else { "no points" }
                ));
            }
        }
        let fails_as_filed = |rule: &Rule| {
            submission.verdict != Ac
                && rule.required.as_ref().is_some_and(|it| is_among(submission.verdict, it))
        };
        let usual_is_met =
            self.first_failure_decides && self.rules.first().is_some_and(fails_as_filed);
        self.rules.iter().skip(usize::from(usual_is_met)).find_map(|rule| rule.fault(submission))
    }
}

/// The ICPC format knows only four verdicts.
pub(super) fn is_among(verdict: Verdict, expected: &[Verdict]) -> bool {
    match verdict {
        Verdict::Mle => expected.contains(&Rte) || expected.contains(&Verdict::Mle),
        // Other judges reject such a program, kill it, or let it run out of time.
        Verdict::Ole => expected.iter().any(|it| it.is_failure()),
        other => expected.contains(&other),
    }
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(Verdict::to_string).collect::<Vec<String>>().join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_a_path_or_one_of_its_folders() {
        for (pattern, name, is_match) in [
            ("secret", "secret/large/1", true),
            ("secret/*", "secret/large/1", true),
            ("*/1", "secret/large/1", false),
            ("**/1", "secret/large/1", true),
            ("sec", "secret/1", false),
            ("{sample,secret}/0[1-3]?", "sample/02a", true),
            ("accepted/sum{,_fast}.{c,py}", "accepted/sum.py", true),
            ("accepted/sum{,_fast}.{c,py}", "accepted/sum_slow.py", false),
        ] {
            assert_eq!(Glob::new(pattern).unwrap().matches(name), is_match, "{pattern} {name}");
        }
        assert!(Glob::new("{sample").is_err());
    }
}
