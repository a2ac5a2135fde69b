//! What a sample submission's folder, and submissions.yaml, say that it must get.

use anyhow::{Context, Result, bail};
use globset::{GlobBuilder, GlobMatcher};
use serde_json::Value;

use super::settings::Version;
use super::yaml::Yaml;
use crate::problem::{Problem, Scoring};
use crate::report::Verdict::{self, Ac, Rte, Tle, Wa};
use crate::report::{Submission, TestResult};

const ANY: &[Verdict] = &[Ac, Wa, Tle, Rte];
const RULE_KEYS: &str = "permitted required score message use_for_time_limit";
const OTHER_KEYS: &str = "language entrypoint authors model_solution";

/// How a run bears on the time limit.
#[derive(Clone, Copy, PartialEq)]
pub enum TimeRole {
    MustBeInTime,
    MustBeTooSlow,
    Neither,
}

#[derive(Clone, Default)]
struct Rule {
    /// All tests, if none.
    tests: Option<GlobMatcher>,
    permitted: Option<Vec<Verdict>>,
    required: Option<Vec<Verdict>>,
    score: Option<(f64, f64)>,
    message: Option<String>,
    time_role: Option<TimeRole>,
}

pub struct Expectation {
    version: Version,
    /// It must earn some points, but not all.
    is_partial: bool,
    rules: Vec<Rule>,
}

pub struct Expectations {
    version: Version,
    entries: Vec<(GlobMatcher, Yaml, Vec<Rule>)>,
}

impl Expectations {
    pub fn new(settings: &Yaml, version: Version, warnings: &mut Vec<String>) -> Result<Self> {
        let mut entries = Vec::new();
        for pattern in settings.0.keys() {
            let section = settings.section(pattern)?;
            let mut rules = vec![Rule::parse(&section, None).with_context(|| pattern.clone())?];
            for tests in section.unknown_keys(&format!("{RULE_KEYS} {OTHER_KEYS}")) {
                let mut rule = Rule::parse(&section.section(tests)?, Some(glob(tests)?))
                    .with_context(|| pattern.clone())?;
                if rule.score.take().is_some() {
                    warnings.push(format!(
                        "the score of {pattern} on {tests} is not checked: only totals are"
                    ));
                }
                rules.push(rule);
            }
            entries.push((glob(pattern)?, section, rules));
        }
        Ok(Self { version, entries })
    }

    fn matching(&self, name: &str) -> impl Iterator<Item = &(GlobMatcher, Yaml, Vec<Rule>)> {
        self.entries.iter().filter(move |(pattern, ..)| matches(pattern, name))
    }

    pub fn language_and_entry(&self, name: &str) -> (Option<String>, Option<String>) {
        let find = |key: &str| self.matching(name).find_map(|(_, section, _)| section.text(key));
        (find("language"), find("entrypoint"))
    }

    pub fn of(&self, name: &str) -> Expectation {
        let folder = name.split('/').next().unwrap_or_default();
        let mut usual = Rule::of_folder(folder, self.version);
        let mut rules = Vec::new();
        for (pattern, _, own) in self.matching(name) {
            rules.extend(own.iter().cloned());
            // A key that is just the folder's name overrides its default, key by key.
            if let (true, Some(own)) = (pattern.glob().glob() == folder, own.first()) {
                usual.permitted = usual.permitted.filter(|_| own.permitted.is_none());
                usual.required = usual.required.filter(|_| own.required.is_none());
                usual.time_role = own.time_role;
            }
        }
        rules.insert(0, usual);
        Expectation {
            version: self.version,
            is_partial: ["partially_accepted", "partial"].contains(&folder),
            rules,
        }
    }
}

impl Rule {
    fn of_folder(folder: &str, version: Version) -> Self {
        let is_legacy = version == Version::Legacy;
        let (permitted, required): (&[Verdict], &[Verdict]) = match folder {
            "accepted" => (&[Ac], &[Ac]),
            "wrong_answer" => (&[Ac, Wa], &[Wa]),
            "time_limit_exceeded" => (if is_legacy { &[Ac, Wa, Tle] } else { &[Ac, Tle] }, &[Tle]),
            "run_time_error" | "runtime_error" => {
                (if is_legacy { ANY } else { &[Ac, Rte] }, &[Rte])
            }
            "rejected" => (ANY, &[Wa, Tle, Rte]),
            "brute_force" => (&[Ac, Tle, Rte], &[Tle, Rte]),
            _ => return Self::default(),
        };
        // The legacy version derives the limit from the accepted submissions alone.
        let time_role = (is_legacy && folder == "wrong_answer").then_some(TimeRole::Neither);
        Self {
            permitted: Some(permitted.to_vec()),
            required: Some(required.to_vec()),
            time_role,
            ..Self::default()
        }
    }

    fn parse(section: &Yaml, tests: Option<GlobMatcher>) -> Result<Self> {
        let verdict = |word: &String| {
            ANY.iter()
                .copied()
                .find(|it| it.to_string() == *word)
                .with_context(|| format!("{word} is not AC, WA, TLE or RTE"))
        };
        let verdicts = |key: &str| {
            section.get(key).map(|_| section.words(key).iter().map(verdict).collect()).transpose()
        };
        let bounds: Result<Vec<f64>, _> =
            section.words("score").iter().map(|word| word.parse()).collect();
        let score = match bounds.as_deref() {
            Ok([]) => None,
            Ok([exact]) => Some((*exact, *exact)),
            Ok([least, most]) => Some((*least, *most)),
            _ => bail!("`score` must be a number, or a pair of them"),
        };
        let time_role = section.get("use_for_time_limit").and_then(|value| match value.as_str() {
            Some("lower") => Some(TimeRole::MustBeInTime),
            Some("upper") => Some(TimeRole::MustBeTooSlow),
            _ => (*value == Value::Bool(false)).then_some(TimeRole::Neither),
        });
        Ok(Self {
            tests,
            permitted: verdicts("permitted")?,
            required: verdicts("required")?,
            score,
            message: section.text("message"),
            time_role,
        })
    }

    fn covers(&self, test: &str) -> bool {
        self.tests.as_ref().is_none_or(|tests| matches(tests, test))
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
                || rule.score.is_some()
                || rule.message.is_some()
        };
        self.is_partial || self.rules.iter().any(states)
    }

    /// Whether the rest of a group can change nothing once one of its tests is too slow.
    pub fn is_settled_by_a_timeout(&self, problem: &Problem) -> bool {
        let [usual] = &self.rules[..] else { return false };
        let is_settled = if self.is_partial {
            problem.scoring.ignores_rest_of_group()
        } else {
            usual.role() == TimeRole::MustBeTooSlow
        };
        self.version == Version::Legacy && is_settled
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
        if submission.verdict == Verdict::Ce {
            return Some(submission.message.clone());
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
        // Legacy judges stop at the first failure, so that is all that juries ever checked.
        let fails_as_filed = |rule: &Rule| {
            submission.verdict != Ac
                && rule.required.as_ref().is_some_and(|it| is_among(submission.verdict, it))
        };
        let usual_is_met =
            self.version == Version::Legacy && self.rules.first().is_some_and(fails_as_filed);
        self.rules.iter().skip(usize::from(usual_is_met)).find_map(|rule| rule.fault(submission))
    }
}

/// Expectations know only four verdicts.
fn is_among(verdict: Verdict, expected: &[Verdict]) -> bool {
    match verdict {
        Verdict::Mle => expected.contains(&Rte),
        // Other judges reject such a program, kill it, or let it run out of time.
        Verdict::Ole => expected.iter().any(|it| it.is_failure()),
        other => expected.contains(&other),
    }
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(Verdict::to_string).collect::<Vec<String>>().join(" or ")
}

fn glob(pattern: &str) -> Result<GlobMatcher> {
    Ok(GlobBuilder::new(pattern)
        .literal_separator(true)
        .empty_alternates(true)
        .build()?
        .compile_matcher())
}

/// A pattern that matches a folder matches all that is in it.
fn matches(pattern: &GlobMatcher, name: &str) -> bool {
    std::path::Path::new(name)
        .ancestors()
        .any(|path| !path.as_os_str().is_empty() && pattern.is_match(path))
}
