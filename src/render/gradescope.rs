//! One contestant's results, as a Gradescope autograder leaves them.

use std::io::Write;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::terminal::Screen;
use crate::report::{Points, Report, Verdict};
use crate::text::printable;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let by_contestant = report.by_contestant();
    let authors: Vec<_> = report
        .ranking
        .iter()
        .filter(|it| by_contestant.author(&it.contestant) == it.contestant)
        .collect();
    let [standing] = authors[..] else {
        bail!(
            "--gradescope is for one contestant, and there are {}: see --contestant and --layout",
            authors.len()
        )
    };
    let (name, mut tests) = (&standing.contestant, Vec::new());
    let status = |is_passed: bool| if is_passed { "passed" } else { "failed" };
    for column in report.columns() {
        let points = by_contestant.points(name, &column).map(Points::new);
        let submission = by_contestant.find(name, column.name);
        let outcome = submission.map_or("missing", |it| it.verdict.meaning());
        let mut problem = json!({ "name": printable(column.name), "status": status(submission.is_some_and(|it| it.verdict == Verdict::Ac)), "output": outcome });
        if standing.total.is_some() {
            (problem["score"], problem["max_score"]) = (json!(points), json!(column.worth()));
        }
        tests.push(problem);
        for test in submission.iter().flat_map(|it| &it.tests) {
            let output = format!("{}. {}", test.verdict.meaning(), test.message);
            let name = format!("{} {}", column.name, test.name);
            tests.push(json!({ "name": printable(name), "status": status(test.verdict == Verdict::Ac), "output": printable(output.trim_end()) }));
        }
    }
    // The usual format renders HTML, and this holds what a program printed.
    let mut results = json!({
        "output": Screen::unstyled(|screen| screen.feedback(report, &by_contestant, standing)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": Value::Array(tests),
    });
    // With no score at all, Gradescope reports a failure of the autograder, and not a 0.
    if let Some(total) = standing.total {
        results["score"] = json!(total);
    }
    serde_json::to_writer_pretty(&mut *out, &results)?;
    Ok(writeln!(out)?)
}
