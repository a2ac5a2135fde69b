//! Small reports for tests that start no process.

use crate::report::{
    Contestant, Ignored, Missing, Points, ProblemInfo, Report, Submission, Verdict,
};

/// Of the problem `sum`, whose 4 tests are worth 10 points.
pub fn report(submissions: Vec<Submission>) -> Report {
    let sum = ProblemInfo {
        name: "sum".into(),
        max_score: Points(4.0),
        weight: Points(2.5),
        points: Some(Points(10.0)),
        ..ProblemInfo::default()
    };
    let contestants =
        submissions.iter().map(|submission| Contestant::named(submission.contestant.clone()));
    Report {
        problems: vec![sum],
        contestants: contestants.collect(),
        submissions,
        ..Report::default()
    }
}

pub fn submission(contestant: &str, verdict: Verdict, score: Option<f64>) -> Submission {
    Submission {
        contestant: contestant.into(),
        problem: "sum".into(),
        source: format!("{contestant}/sum.py"),
        verdict,
        score: score.map(Points),
        max_score: Points(4.0),
        ..Submission::default()
    }
}

/// A file in a language that cannot be judged.
pub fn ruby() -> Vec<Ignored> {
    vec![Ignored { path: "sum.rb".into(), reason: "Ruby".into(), ..Ignored::default() }]
}

pub fn add_missing(report: &mut Report, contestant: &str, unjudged: Vec<Ignored>) {
    report.contestants.push(Contestant::named(contestant.into()));
    report.missing.push(Missing { contestant: contestant.into(), problem: "sum".into(), unjudged });
}
