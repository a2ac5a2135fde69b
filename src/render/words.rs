//! The words for grades, decisions and measures, the same in every format.

use crate::gradesheet::{Clause, Conditions, Decided, LatePenalty, Status};
use crate::notice::Group;
use crate::report::{Diagnosis, Points, Shrunk, Verdict};
use crate::text;
use crate::view::ContestantView;

pub const MISSING: &str = "missing";
pub const NOT_JUDGED: &str = "not judged";

/// One character for a grid, which says as much without colour.
pub fn sign(verdict: Verdict) -> char {
    match verdict {
        Verdict::Ac => '.',
        Verdict::Wa => 'W',
        Verdict::Tle => 'T',
        Verdict::Mle => 'M',
        Verdict::Ole => 'O',
        Verdict::Rte => 'R',
        Verdict::Ce => 'C',
        Verdict::Skip => '-',
        Verdict::Je => '!',
    }
}

pub fn time(milliseconds: f64) -> String {
    match milliseconds {
        ..9.95 => format!("{milliseconds:.1} ms"),
        ..999.5 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.2} s", milliseconds / 1e3),
    }
}

pub fn memory(kib: u64) -> String {
    // It was below what can be measured.
    if kib == 0 {
        return "tiny".to_owned();
    }
    let mib = kib as f64 / 1024.0;
    if mib < 99.95 { format!("{mib:.1} MiB") } else { format!("{mib:.0} MiB") }
}

/// A grade that is held is never shown as a number.
pub fn points(points: Option<Points>) -> String {
    points.map_or("?".to_owned(), |points| points.to_string())
}

/// "87/100", or "87" if the problem has no highest score.
pub fn score(earned: Option<Points>, most: Points) -> String {
    if most.0 > 0.0 { format!("{}/{most}", points(earned)) } else { points(earned) }
}

pub fn rank(rank: Option<usize>) -> String {
    rank.map_or("-".to_owned(), |rank| rank.to_string())
}

/// What stands in place of a verdict where there is no submission.
pub fn absence(tested: Status) -> &'static str {
    if tested == Status::Missing { MISSING } else { NOT_JUDGED }
}

pub fn clause(clause: &Clause) -> String {
    match clause {
        Clause::GradedWith(partner) => format!("graded with the partner {partner}"),
        Clause::SharedWith(partners) => format!("shared with {}", partners.join(" and ")),
        Clause::Pinned { problem, file } => format!("{file} is pinned for {problem}"),
        Clause::ScoreSet { problem, points, tested, has_changed } => {
            let raw = match tested.points() {
                Some(raw) if *tested != Status::Missing => format!("the tests gave {raw}"),
                _ => absence(*tested).to_owned(),
            };
            let changed = if *has_changed { "; the submission has changed since" } else { "" };
            format!("{problem} is set to {points} ({raw}{changed})")
        }
        Clause::Penalty { percent } => format!("a penalty of {percent}%"),
        Clause::Late(LatePenalty { delay_seconds, percent }) => {
            let late = match delay_seconds {
                Some(seconds) => format!("{} late", delay(*seconds)),
                None => "late".to_owned(),
            };
            match percent {
                None => format!("{late}, with a penalty that is still to be set"),
                Some(percent) if percent.0 > 0.0 => format!("{late}, so a penalty of {percent}%"),
                Some(_) => format!("{late}, which costs nothing"),
            }
        }
    }
}

/// "1 day 2 hours".
fn delay(mut seconds: u64) -> String {
    let mut parts = Vec::new();
    for (unit, length) in [("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1)] {
        if seconds >= length {
            parts.push(text::count((seconds / length) as usize, unit));
            seconds %= length;
        }
    }
    parts.join(" ")
}

/// The raw score, the decisions, the final grade and the teacher's comment.
pub fn decision(decided: &Decided) -> String {
    let mut parts = vec![format!("raw score {}", points(decided.raw_total))];
    parts.extend(decided.clauses.iter().map(clause));
    parts.push(format!("final grade {}", score(decided.total, decided.max_total)));
    format!("{}. {}", parts.join("; "), decided.comment).trim_end().to_owned()
}

/// All of a contestant's results on one line, for a gradebook's comment.
pub fn feedback_line(view: &ContestantView<'_>) -> String {
    let mut sentences = Vec::new();
    for problem in &view.problems {
        let name = problem.column.name;
        sentences.push(match (&problem.submission, problem.tested) {
            (Some(submission), Status::Scored(points)) => {
                let earned = score(Some(Points(points)), problem.column.worth());
                format!("{name} {earned}, {}.", submission.verdict.meaning())
            }
            (_, Status::Missing) => format!("{name} is {MISSING}."),
            _ => format!("{name} was {NOT_JUDGED}."),
        });
    }
    if let Some(decided) = &view.decided {
        sentences.push(format!("Decided: {}", decision(decided)));
    }
    sentences.join(" ")
}

/// What follows the first notice of a large group.
pub fn like_this(group: &Group) -> String {
    let count = group.notices.len();
    match &group.names()[..] {
        [] => format!("{count} like this"),
        names => format!("{count} like this: {}", text::some_of(names, 4)),
    }
}

/// Which tests were left out on purpose.
pub fn skipped_tests(conditions: &Conditions<'_>) -> Option<String> {
    let mut parts = Vec::new();
    if !conditions.only_tests.is_empty() {
        let tests = conditions.only_tests.join(", ");
        parts.push(format!("all tests but {tests}, so the scores are not grades"));
    }
    if conditions.skips_settled {
        parts.push("tests that could no longer change a score".to_owned());
    }
    if let Some(most) = conditions.max_timeouts {
        parts.push(format!("the rest of a group after {} in a row", text::count(most, "time-out")));
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}

pub fn isolation(conditions: &Conditions<'_>) -> Option<String> {
    Some(match conditions.isolation? {
        [] => "none (--no-sandbox): the programs could read the answers".to_owned(),
        mechanisms => mechanisms.join(", "),
    })
}

pub fn shrunk_title(shrunk: &Shrunk) -> String {
    let title = if shrunk.is_smallest {
        "The smallest failing input there is"
    } else if shrunk.is_unvalidated {
        "A failing input, unchecked because there is no input validator"
    } else if shrunk.is_unfinished {
        "A failing input, shrunk as far as time allowed"
    } else {
        "A failing input that could not be shrunk further"
    };
    format!("{title} ({})", shrunk.size)
}

pub const COUNTEREXAMPLE_TITLE: &str = "A failing input that does not count";
pub const COUNTEREXAMPLE_NOTE: &str = "This input is not among the tests, so it changes no score.";

pub fn diagnosis(diagnosis: &Diagnosis) -> String {
    match (diagnosis.kind.as_str(), diagnosis.line) {
        ("", _) => "the checks found no error".to_owned(),
        (_, Some(line)) if !diagnosis.variable.is_empty() => {
            let Diagnosis { variable, file, .. } = diagnosis;
            format!("`{variable}` may be used uninitialized (never set) at {file}:{line}")
        }
        (kind, Some(line)) => format!("{kind} at {}:{line}", diagnosis.file),
        (kind, None) => kind.to_owned(),
    }
}
