//! The tag `@EXPECTED_GRADES@ AC WA TLE`: a verdict for each group of secret tests.

use std::collections::BTreeMap;

use super::expectation::is_among;
use crate::report::{Submission, TestResult, Verdict};
use crate::text;

/// Whether a program runs out of time or of memory first depends on the machine. The tag calls the
/// second RTE.
const LIMITS: [Verdict; 3] = [Verdict::Tle, Verdict::Mle, Verdict::Rte];

#[derive(Clone)]
pub struct Grades(Vec<Verdict>);

impl Grades {
    /// `line` is what follows the tag. The first word that is no verdict ends the list.
    pub fn parse(line: &str) -> Self {
        let mut verdicts = Vec::new();
        for word in line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            verdicts.push(match word {
                "AC" => Verdict::Ac,
                "WA" => Verdict::Wa,
                "TLE" => Verdict::Tle,
                "RTE" => Verdict::Rte,
                "MLE" => Verdict::Mle,
                _ => break,
            });
        }
        Self(verdicts)
    }

    /// A group's grade is its first failure. A group that was skipped has no grade.
    pub(super) fn fault(&self, submission: &Submission) -> Option<String> {
        let groups = secret_groups(submission);
        if groups.len() != self.0.len() {
            return Some(format!(
                "@EXPECTED_GRADES@ has {}, but data/secret has {}",
                text::count(self.0.len(), "verdict"),
                text::count(groups.len(), "group")
            ));
        }

        let mut differences = Vec::new();
        for ((group, tests), &expected) in groups.iter().zip(&self.0) {
            let first_failure = tests.iter().find(|test| test.verdict.is_failure());
            let grade = match first_failure {
                Some(test) => test.verdict,
                None if tests.iter().all(|test| test.verdict == Verdict::Ac) => Verdict::Ac,
                None => continue,
            };
            let are_both_limits = LIMITS.contains(&grade) && LIMITS.contains(&expected);
            if !is_among(grade, &[expected]) && !are_both_limits {
                differences.push(format!("{group} gets {grade}, not {expected}"));
            }
        }
        if differences.is_empty() {
            return None;
        }
        Some(format!("it differs from @EXPECTED_GRADES@: {}", differences.join("; ")))
    }
}

/// The folders directly in data/secret, with their tests. `group10` comes after `group9`.
fn secret_groups(submission: &Submission) -> Vec<(&str, Vec<&TestResult>)> {
    let mut groups: BTreeMap<&str, Vec<&TestResult>> = BTreeMap::new();
    for test in &submission.tests {
        if let Some(path) = test.name.strip_prefix("secret/") {
            let group = path.split_once('/').map_or("secret", |(group, _)| group);
            groups.entry(group).or_default().push(test);
        }
    }

    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|&(name, _)| {
        let (word, rest) = name.split_at(name.find(char::is_numeric).unwrap_or(name.len()));
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        (word, digits.parse::<u64>().ok())
    });
    groups
}
