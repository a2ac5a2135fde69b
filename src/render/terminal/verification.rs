//! What `verify` shows.

use super::screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING, WIDTH, verdict_style};
use crate::render::Peaks;
use crate::render::words::{memory, score, sign, time};
use crate::report::{Group, Submission, Verdict};
use crate::text;
use crate::verify::{ExampleResult, Finding, Verification};

/// Of the table's columns for the verdict, the score, the time, the memory and the mark.
const RESULT_WIDTH: usize = 37;

impl Screen {
    /// What follows the last row.
    pub fn verification_legend(&mut self, verification: &Verification) {
        if !verification.examples.is_empty() {
            let groups = &verification.problem.groups;
            let names: Vec<&str> = groups.iter().map(|group| group.name.as_str()).collect();
            self.end_line();
            self.field(0, "groups", &names.join(", "));
        }
        self.margin(verification);
    }

    /// The lists and the last line. A contest lists the notices of all its problems at its end.
    pub fn verification_findings(&mut self, verification: &Verification, is_in_contest: bool) {
        let [mut skipped, mut not_reached, mut errors, mut differences] = [const { Vec::new() }; 4];
        for finding in &verification.findings {
            match finding {
                Finding::Skipped(part) => skipped.push(part.to_string()),
                Finding::NotReached { submission } => not_reached.push(submission.clone()),
                Finding::Broken { error } => errors.push(error.clone()),
                Finding::Difference(difference) => differences.push(difference.to_string()),
                Finding::Notice(_) | Finding::Trials(_) => {}
            }
        }
        self.list("Skipped", BOLD, skipped);
        self.list("Not judged yet", BOLD, not_reached);
        if !is_in_contest {
            self.notes_and_warnings(&verification.notices());
        }

        let mut not_compiled = Vec::new();
        for example in &verification.examples {
            if let Some(fault) = &example.fault {
                differences.push(describe(example, fault));
            } else if example.compile_error.is_some() && !example.is_expected {
                not_compiled.push(describe(example, &example.submission.message));
            }
        }
        self.list("Not compiled", WARNING, not_compiled);
        errors.extend(judge_errors(&verification.examples));
        self.list("Could not be judged", WARNING, errors);
        self.list("Differences", BAD, differences);
        self.conclusion(&verification.summary());
    }

    pub fn what_is_verified(&mut self, verification: &Verification) {
        let problem = &verification.problem;
        let tests = text::count(problem.test_count(), "test");
        self.field(
            0,
            &problem.name,
            &format!("{tests} from {}; {}", problem.tests, problem.scoring),
        );
        let mut cpu = time(problem.limits.cpu_ms as f64);
        if !verification.has_time_limit {
            cpu = "no time limit was derived yet".to_owned();
        }
        self.field(0, "limits", &format!("{cpu}, {} MiB", problem.limits.memory_mib));

        if verification.validators.is_empty() {
            self.field(0, "inputs", "not validated");
        } else {
            self.field(
                0,
                "inputs",
                &format!("validated by {}", verification.validators.join(", ")),
            );
        }
        if verification.trials() > 0 {
            let tests = text::count(verification.trials(), "test");
            self.field(0, "trials", &format!("{tests} of the validators themselves"));
        }
    }

    /// A submission's row, with a sign for each group. `verification` has the rows before it.
    pub fn example_row(&mut self, verification: &Verification, example: &ExampleResult) {
        let groups = &verification.problem.groups;
        let groups_width = groups.len().clamp(6, 16);
        let name_width = WIDTH - groups_width - RESULT_WIDTH;
        let previous = verification.examples.last();
        if previous.is_none() {
            self.end_line();
            self.cell(BOLD, "Submission", name_width).plain(" ").cell(BOLD, "Groups", groups_width);
            self.right(BOLD, "Score", 13).right(BOLD, "Time", 8).right(BOLD, "Memory", 10);
            self.end_line();
        }

        let (folder, name) = folder_and_name(example);
        if folder != previous.map_or("", |previous| folder_and_name(previous).0) {
            let note = if example.is_expected { "" } else { " (nothing is expected of these)" };
            self.paragraph(0, DIM, &format!("{folder}/{note}"));
        }

        let groups = &groups[..groups.len().min(groups_width)];
        self.plain("  ").cell(PLAIN, name, name_width - 2).plain(" ");
        self.group_signs(groups, &example.submission);
        self.plain(&" ".repeat(groups_width - groups.len()));
        self.example_result(example);
    }

    /// Each group shows its first failure.
    fn group_signs(&mut self, groups: &[Group], submission: &Submission) {
        let mut tests = submission.tests.iter();
        for group in groups {
            let verdicts: Vec<Verdict> =
                tests.by_ref().take(group.tests).map(|test| test.verdict).collect();
            let failure = verdicts.iter().find(|verdict| verdict.is_failure());
            let verdict = *failure.or(verdicts.first()).unwrap_or(&submission.verdict);
            self.styled(verdict_style(verdict), &sign(verdict).to_string());
        }
    }

    fn example_result(&mut self, example: &ExampleResult) {
        let submission = &example.submission;
        let peaks = Peaks::of(submission.tests.iter().map(|test| (test.cpu_ms, test.memory_kib)));
        self.right(verdict_style(submission.verdict), &submission.verdict.to_string(), 4);
        self.right(PLAIN, &score(submission.score, submission.max_score), 9);
        self.right(PLAIN, &time(peaks.cpu_ms), 8).right(PLAIN, &memory(peaks.memory_kib), 10);
        if example.fault.is_some() {
            self.styled(BAD, " FAIL");
        } else if example.is_expected && example.is_whole && !submission.has_judge_error() {
            self.styled(GOOD, " ok");
        }
        self.end_line();
    }

    fn margin(&mut self, verification: &Verification) {
        let Some((slowest_ms, name)) = &verification.slowest else { return };
        let factor = verification.problem.limits.cpu_ms as f64 / slowest_ms.max(0.001);
        let slowest = time(*slowest_ms).replace(' ', "\u{a0}");
        let mut margin = format!(
            "the limit is {factor:.1} times the slowest run that must be in time \
             ({slowest}, {name})"
        );
        if verification.is_interrupted || !verification.scope.is_whole() {
            margin += ", of those that ran";
        }
        self.field(0, "margin", &margin);
    }
}

fn folder_and_name(example: &ExampleResult) -> (&str, &str) {
    let source = &example.submission.source;
    source.split_once('/').unwrap_or(("", source))
}

/// What is wrong with a submission, and what else is known of the cause.
fn describe(example: &ExampleResult, fault: &str) -> String {
    let mut words = format!("{}: {fault}", example.submission.source);
    if let Some(error) = example.compile_error.as_ref().filter(|error| !error.is_empty()) {
        words += &format!("\n{error}");
    }

    if let Some(rerun) = &example.with_pypy {
        words += &format!("\nThat is with CPython. With PyPy it gets {}", rerun.verdict);
        if rerun.verdict == Verdict::Ac {
            let peaks = Peaks::of(rerun.tests.iter().map(|test| (test.cpu_ms, test.memory_kib)));
            words += &format!(", in {}; --language pypy chooses PyPy.", time(peaks.cpu_ms));
        } else {
            words += &format!(" ({}).", rerun.message);
        }
    }
    words
}

/// A broken checker gives every submission the same error, which is shown once.
fn judge_errors(examples: &[ExampleResult]) -> Vec<String> {
    let mut errors: Vec<(&str, Vec<&str>)> = Vec::new();
    for ExampleResult { submission, .. } in examples {
        if !submission.has_judge_error() {
            continue;
        }
        match errors.iter_mut().find(|(message, _)| *message == submission.message) {
            Some((_, sources)) => sources.push(&submission.source),
            None => errors.push((&submission.message, vec![&submission.source])),
        }
    }
    errors.iter().map(|(message, sources)| format!("{}: {message}", sources.join(", "))).collect()
}
