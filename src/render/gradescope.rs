//! One contestant's results, as a Gradescope autograder leaves them.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::terminal::Screen;
use super::words;
use crate::report::{Points, Verdict};
use crate::text::printable;
use crate::view::{ContestantView, ProblemView};

pub fn write(view: &ContestantView<'_>, out: &mut dyn Write) -> Result<()> {
    let mut tests = Vec::new();
    for problem in &view.problems {
        tests.push(whole_problem(problem, view.total.is_some()));
        for test in problem.submission.iter().flat_map(|submission| submission.tests()) {
            let name = format!("{} {}", problem.column.name, test.name);
            let output = format!("{}. {}", test.verdict.meaning(), test.message);
            tests.push(entry(&name, test.verdict == Verdict::Ac, output.trim_end()));
        }
    }

    // The usual format renders HTML, and this holds what a program printed.
    let mut results = json!({
        "output": Screen::unstyled(|screen| screen.feedback(view)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    });
    // With no score at all, Gradescope reports a failure of the autograder, and not a 0.
    if let Some(total) = view.total {
        results["score"] = json!(total);
    }
    serde_json::to_writer_pretty(&mut *out, &results)?;
    Ok(writeln!(out)?)
}

/// Gradescope adds up the scores of the entries, so there are none unless there is a total.
fn whole_problem(problem: &ProblemView<'_>, has_total: bool) -> Value {
    let name = problem.column.name;
    let mut whole = match &problem.submission {
        Some(submission) if !submission.may_be_other_file => {
            entry(name, submission.verdict == Verdict::Ac, submission.verdict.meaning())
        }
        _ => entry(name, false, words::absence(problem.tested)),
    };
    if has_total {
        whole["score"] = json!(problem.status.points().map(|points| Points::new(points.0)));
        whole["max_score"] = json!(problem.column.worth());
    }
    whole
}

fn entry(name: &str, is_passed: bool, output: &str) -> Value {
    let status = if is_passed { "passed" } else { "failed" };
    json!({ "name": printable(name), "status": status, "output": printable(output) })
}
