//! What `verify` shows.

use super::screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING, WIDTH, verdict_style};
use crate::judge::verify::{ExampleResult, Verification};
use crate::render::{glyph, memory, peaks, score, time};
use crate::report::{ProblemInfo, Verdict};
use crate::text;

impl Screen {
    pub fn verification(&mut self, verification: &Verification) {
        let problem = &verification.problem;
        let tests = text::count(problem.groups.iter().map(|group| group.tests).sum(), "test");
        self.field(
            0,
            &problem.name,
            &format!("{tests} from {}; {}", problem.tests, problem.scoring),
        );
        self.field(
            0,
            "limits",
            &format!("{}, {} MiB", time(problem.limits.cpu_ms as f64), problem.limits.memory_mib),
        );
        let validators = verification.validators.join(", ");
        self.field(
            0,
            "inputs",
            &if validators.is_empty() {
                "not validated".to_owned()
            } else {
                format!("validated by {validators}")
            },
        );
        if verification.validator_tests > 0 {
            self.field(
                0,
                "trials",
                &format!(
                    "{} of the validators themselves",
                    text::count(verification.validator_tests, "test")
                ),
            );
        }
        self.matrix(problem, &verification.examples);
        self.margin(verification);
        self.list(
            "Skipped",
            BOLD,
            verification.skipped.iter().map(|(name, reason)| format!("{name}: {reason}")),
        );
        self.attention("Warnings", verification.warnings.iter().cloned());
        let undecided = verification
            .examples
            .iter()
            .map(|example| &example.submission)
            .filter(|it| it.has_judge_error());
        self.attention(
            "Could not be judged",
            undecided.map(|it| format!("{}: {}", it.source, it.message)),
        );
        let unmet = verification.examples.iter().filter_map(|example| {
            Some(format!("{}: {}", example.submission.source, example.fault.as_ref()?))
        });
        self.list("Differences", BAD, verification.faults.iter().cloned().chain(unmet));
        self.gap();
        let unchecked = verification.unchecked();
        match verification.fault_count() {
            0 if verification.is_undecided() => {
                self.paragraph(0, WARNING, "Not all of it could be judged.")
            }
            0 if !unchecked.is_empty() => self.paragraph(
                0,
                WARNING,
                &format!("No difference was found, but {}.", unchecked.join(", and ")),
            ),
            0 if !verification.skipped.is_empty() => self.paragraph(
                0,
                WARNING,
                "What could be checked is as expected, but some was skipped.",
            ),
            0 => self.paragraph(0, GOOD, "All is as expected."),
            count => {
                self.paragraph(0, BAD, &format!("Found {}.", text::count(count, "difference")))
            }
        }
    }

    /// A row for each submission, and a column for each group with its first failure.
    fn matrix(&mut self, problem: &ProblemInfo, examples: &[ExampleResult]) {
        if examples.is_empty() {
            return;
        }
        let groups = problem.groups.len().clamp(6, 16);
        let name_width = WIDTH - groups - 37;
        self.gap();
        self.cell(BOLD, "Submission", name_width)
            .plain(" ")
            .cell(BOLD, "Groups", groups)
            .right(BOLD, "Score", 13);
        self.right(BOLD, "Time", 8).right(BOLD, "Memory", 10).end_line();
        let mut folder = "";
        for ExampleResult { submission, is_expected, fault } in examples {
            let (own_folder, name) =
                submission.source.split_once('/').unwrap_or(("", &submission.source));
            if std::mem::replace(&mut folder, own_folder) != own_folder {
                self.paragraph(
                    0,
                    DIM,
                    &format!(
                        "{folder}/{}",
                        if *is_expected { "" } else { " (nothing is expected of these)" }
                    ),
                );
            }
            self.plain("  ").cell(PLAIN, name, name_width - 2).plain(" ");
            let mut tests = submission.tests.iter();
            for group in problem.groups.iter().take(groups) {
                let verdicts: Vec<Verdict> =
                    tests.by_ref().take(group.tests).map(|test| test.verdict).collect();
                let verdict = verdicts
                    .iter()
                    .find(|it| it.is_failure())
                    .or(verdicts.first())
                    .unwrap_or(&submission.verdict);
                self.styled(verdict_style(*verdict), &glyph(*verdict).to_string());
            }
            let (cpu, kib) = peaks(&submission.tests);
            self.right(
                verdict_style(submission.verdict),
                &submission.verdict.to_string(),
                groups.saturating_sub(problem.groups.len()) + 4,
            );
            self.right(PLAIN, &score(submission.score, submission.max_score), 9)
                .right(PLAIN, &time(cpu), 8)
                .right(PLAIN, &memory(kib), 10);
            match (fault, *is_expected && !submission.has_judge_error()) {
                (Some(_), _) => self.styled(BAD, " FAIL"),
                (None, true) => self.styled(GOOD, " ok"),
                (None, false) => self,
            }
            .end_line();
        }
        let names: Vec<&str> = problem.groups.iter().map(|group| group.name.as_str()).collect();
        self.gap();
        self.field(0, "groups", &names.join(", "));
    }

    fn margin(&mut self, verification: &Verification) {
        let Some((slowest, name)) = &verification.slowest else { return };
        let factor = verification.problem.limits.cpu_ms as f64 / slowest.max(0.001);
        let slowest = time(*slowest).replace(' ', "\u{a0}");
        self.field(0, "margin", &format!("the limit is {factor:.1} times the slowest run that must be in time ({slowest}, {name})"));
    }
}
