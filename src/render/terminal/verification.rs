//! What `verify` shows.

use super::screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING, WIDTH, verdict_style};
use crate::judge::verify::{ExampleResult, Verification};
use crate::render::Peaks;
use crate::render::words::{memory, score, sign, time};
use crate::report::{Group, ProblemInfo, Submission, Verdict};
use crate::text;

/// Of the table's columns for the verdict, the score, the time, the memory and the mark.
const RESULT_WIDTH: usize = 37;

impl Screen {
    pub fn verification_rows(&mut self, verification: &Verification) {
        self.what_is_verified(verification);
        self.examples(&verification.problem, &verification.examples);
        self.margin(verification);
    }

    /// The lists and the last line.
    pub fn verification_findings(&mut self, verification: &Verification) {
        let skipped = verification.skipped.iter().map(|(name, reason)| format!("{name}: {reason}"));
        self.list("Skipped", BOLD, skipped);
        self.attention("Warnings", &verification.notices);

        let mut undecided = Vec::new();
        let mut differences = verification.faults.clone();
        for ExampleResult { submission, fault, .. } in &verification.examples {
            if submission.has_judge_error() {
                undecided.push(format!("{}: {}", submission.source, submission.message));
            }
            if let Some(fault) = fault {
                differences.push(format!("{}: {fault}", submission.source));
            }
        }
        self.list("Could not be judged", WARNING, undecided);
        self.list("Differences", BAD, differences);
        self.conclusion(verification);
    }

    fn what_is_verified(&mut self, verification: &Verification) {
        let problem = &verification.problem;
        let tests = text::count(problem.test_count(), "test");
        self.field(
            0,
            &problem.name,
            &format!("{tests} from {}; {}", problem.tests, problem.scoring),
        );
        let cpu = time(problem.limits.cpu_ms as f64);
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
        if verification.validator_tests > 0 {
            let tests = text::count(verification.validator_tests, "test");
            self.field(0, "trials", &format!("{tests} of the validators themselves"));
        }
    }

    fn conclusion(&mut self, verification: &Verification) {
        self.gap();
        let differences = verification.fault_count();
        let unchecked = verification.unchecked();
        if differences > 0 {
            self.paragraph(0, BAD, &format!("Found {}.", text::count(differences, "difference")));
        } else if verification.is_undecided() {
            self.paragraph(0, WARNING, "Not all of it could be judged.");
        } else if !unchecked.is_empty() {
            let unchecked = unchecked.join(", and ");
            self.paragraph(0, WARNING, &format!("No difference was found, but {unchecked}."));
        } else if !verification.skipped.is_empty() {
            let conclusion = "What could be checked is as expected, but some was skipped.";
            self.paragraph(0, WARNING, conclusion);
        } else {
            self.paragraph(0, GOOD, "All is as expected.");
        }
    }

    /// A row for each submission, and a sign for each group.
    fn examples(&mut self, problem: &ProblemInfo, examples: &[ExampleResult]) {
        if examples.is_empty() {
            return;
        }
        let groups_width = problem.groups.len().clamp(6, 16);
        let name_width = WIDTH - groups_width - RESULT_WIDTH;
        self.gap();
        self.cell(BOLD, "Submission", name_width).plain(" ").cell(BOLD, "Groups", groups_width);
        self.right(BOLD, "Score", 13).right(BOLD, "Time", 8).right(BOLD, "Memory", 10).end_line();

        let groups = &problem.groups[..problem.groups.len().min(groups_width)];
        let mut last_folder = "";
        for example in examples {
            let source = &example.submission.source;
            let (folder, name) = source.split_once('/').unwrap_or(("", source));
            if folder != last_folder {
                let note = if example.is_expected { "" } else { " (nothing is expected of these)" };
                self.paragraph(0, DIM, &format!("{folder}/{note}"));
                last_folder = folder;
            }
            self.plain("  ").cell(PLAIN, name, name_width - 2).plain(" ");
            self.group_signs(groups, &example.submission);
            self.plain(&" ".repeat(groups_width - groups.len()));
            self.example_result(example);
        }

        let names: Vec<&str> = problem.groups.iter().map(|group| group.name.as_str()).collect();
        self.gap();
        self.field(0, "groups", &names.join(", "));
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
        } else if example.is_expected && !submission.has_judge_error() {
            self.styled(GOOD, " ok");
        }
        self.end_line();
    }

    fn margin(&mut self, verification: &Verification) {
        let Some((slowest_ms, name)) = &verification.slowest else { return };
        let factor = verification.problem.limits.cpu_ms as f64 / slowest_ms.max(0.001);
        let slowest = time(*slowest_ms).replace(' ', "\u{a0}");
        let margin = format!(
            "the limit is {factor:.1} times the slowest run that must be in time ({slowest}, {name})"
        );
        self.field(0, "margin", &margin);
    }
}
