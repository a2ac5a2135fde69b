//! The teacher's decisions in words, the same in every report.

use crate::report::{ByContestant, Points, Report, Standing};

use super::score;

/// What was decided about the contestant, a clause each. The comment is not among them.
pub fn clauses(report: &Report, by_contestant: &ByContestant<'_>, name: &str) -> Vec<String> {
    let Some(decision) = by_contestant.decision(name) else { return Vec::new() };
    let mut clauses = Vec::new();
    if decision.contestant != name {
        clauses.push(format!(
            "graded with the partner {}",
            by_contestant.contestant(&decision.contestant).plain_name()
        ));
    } else if !decision.partners.is_empty() {
        let partners =
            decision.partners.iter().map(|it| by_contestant.contestant(it).plain_name().to_owned());
        clauses.push(format!("shared with {}", partners.collect::<Vec<String>>().join(" and ")));
    }
    clauses.extend(
        decision.entries.iter().map(|(problem, file)| format!("{file} is pinned for {problem}")),
    );
    for column in report.columns() {
        let Some(points) = decision.scores.get(column.name) else { continue };
        let raw = by_contestant
            .raw_points(name, &column)
            .map_or("not judged".to_owned(), |raw| format!("the tests gave {}", Points(raw)));
        let changed = if decision.changed.iter().any(|it| it == column.name) {
            "; the submission has changed since"
        } else {
            ""
        };
        clauses.push(format!("{} is set to {points} ({raw}{changed})", column.name));
    }
    clauses.extend(
        (decision.penalty_percent.0 > 0.0)
            .then(|| format!("a penalty of {}%", decision.penalty_percent)),
    );
    clauses
}

/// The raw total, the decision and the final grade.
pub fn summary(
    report: &Report,
    by_contestant: &ByContestant<'_>,
    standing: &Standing,
) -> Option<String> {
    let decision = by_contestant.decision(&standing.contestant)?;
    let (raw, total) =
        (score(standing.raw_total, Points(0.0)), score(standing.total, report.max_total()));
    let clauses = clauses(report, by_contestant, &standing.contestant)
        .into_iter()
        .map(|clause| clause + "; ");
    Some(
        format!(
            "raw score {raw}; {}final grade {total}. {}",
            clauses.collect::<String>(),
            decision.comment
        )
        .trim_end()
        .to_owned(),
    )
}

/// For the contestant. It says nothing of any test's data.
pub fn feedback_line(
    report: &Report,
    by_contestant: &ByContestant<'_>,
    standing: &Standing,
) -> String {
    let problems = report.columns().into_iter().map(|column| {
        let points = score(
            by_contestant.raw_points(&standing.contestant, &column).map(Points),
            column.worth(),
        );
        match by_contestant.find(&standing.contestant, column.name) {
            Some(submission) => {
                format!("{} {points}, {}.", column.name, submission.verdict.meaning())
            }
            None if by_contestant.unjudged(&standing.contestant, column.name).is_empty() => {
                format!("{} is missing.", column.name)
            }
            None => format!("{} was not judged.", column.name),
        }
    });
    problems
        .chain(summary(report, by_contestant, standing).map(|it| format!("Decided: {it}")))
        .collect::<Vec<String>>()
        .join(" ")
}
