//! What `check`, `stress`, `verify`, `doctor` and `grade --dry-run` show.

use super::screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING, WIDTH, verdict_style};
use crate::explanation::Block;
use crate::judge::verify::{Trial, Verification};
use crate::problem::icpc::TimeRule;
use crate::puzzle::Judgement;
use crate::render::{glyph, memory, peaks, remarks, score, time};
use crate::report::{ProblemInfo, Report, Shrunk, Verdict};
use crate::stress::Coverage;
use crate::text;

impl Screen {
    pub fn judgement(&mut self, judgement: &Judgement, diff: Option<&str>, explanation: &[Block]) {
        let Judgement::Rejected(cause) = judgement else { return self.paragraph(0, GOOD, "AC") };
        self.styled(BAD, "WA").plain(":").hanging(1, 4, 4, PLAIN, cause);
        diff.into_iter().for_each(|diff| self.data(0, "diff", diff, 14));
        self.explanation(0, explanation);
    }

    /// The command stays on one line, so that it can be copied.
    pub fn finding_of_stress(&mut self, shrunk: &Shrunk, command: &str) {
        self.shrunk(shrunk, 24);
        self.heading("To repeat it");
        self.plain("  ").plain(command).end_line();
    }

    pub fn coverage(&mut self, coverage: &Coverage, unit: &str, seed: u64) {
        self.paragraph(0, GOOD, "No failure was found.");
        let whole = coverage
            .complete_below
            .checked_sub(1)
            .map(|size| format!(", covering every input of up to {}", text::count(size, unit)));
        self.field(
            2,
            "in order",
            &format!("{}{}", text::count(coverage.small, "run"), whole.unwrap_or_default()),
        );
        self.field(
            2,
            "random",
            &format!("{} from seed {seed}", text::count(coverage.random, "run")),
        );
        self.field(2, "largest", &format!("{} passed", text::count(coverage.largest, unit)));
        if coverage.too_slow > 0 {
            self.field(
                2,
                "too slow",
                &format!(
                    "{} passed the time or memory limit, which is not counted as a bug",
                    text::count(coverage.too_slow, "large input")
                ),
            );
        }
    }

    /// The report holds the submissions, not yet judged.
    pub fn mapping(&mut self, report: &Report) {
        let by_contestant = report.by_contestant();
        for contestant in &report.contestants {
            self.paragraph(0, BOLD, &contestant.name);
            for (problem, ..) in report.columns() {
                let Some(it) = by_contestant.find(&contestant.name, problem) else {
                    self.field(2, problem, "missing");
                    continue;
                };
                self.field(2, problem, &format!("{} ({})", it.source, it.language));
                let companions = it.companions.iter().map(|path| format!("with {path}"));
                companions.chain(remarks(it)).for_each(|line| self.field(2, "", &line));
            }
        }
        self.ignored(&report.ignored, usize::MAX);
        self.attention("Needs attention", report.warnings.iter().cloned());
    }

    /// A line of `doctor`: `works` is none for what is only absent.
    pub fn finding(&mut self, name: &str, works: Option<bool>, detail: &str) {
        let (style, word) =
            works.map_or((DIM, "no"), |works| if works { (GOOD, "yes") } else { (BAD, "fails") });
        self.plain("  ").cell(PLAIN, name, 13).cell(style, word, 5);
        self.hanging(2, 22, 22, PLAIN, detail);
    }

    pub fn heading(&mut self, title: &str) {
        self.gap();
        self.paragraph(0, BOLD, title);
    }

    pub fn verification(
        &mut self,
        problem: &ProblemInfo,
        verification: &Verification,
        rule: TimeRule,
        warnings: &[String],
    ) {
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
        self.matrix(problem, &verification.trials);
        self.margin(problem, verification, rule);
        self.list(
            "Skipped",
            BOLD,
            verification.skipped.iter().map(|(name, reason)| format!("{name}: {reason}")),
        );
        self.attention("Warnings", warnings.iter().cloned());
        let undecided = verification
            .trials
            .iter()
            .map(|trial| &trial.submission)
            .filter(|it| it.has_judge_error());
        self.attention(
            "Could not be judged",
            undecided.map(|it| format!("{}: {}", it.source, it.message)),
        );
        let unmet = verification.trials.iter().filter_map(|trial| {
            Some(format!("{}: {}", trial.submission.source, trial.fault.as_ref()?))
        });
        self.list("Differences", BAD, verification.faults.iter().cloned().chain(unmet));
        self.gap();
        match verification.fault_count() {
            0 if verification.is_undecided() => {
                self.paragraph(0, WARNING, "Not all of it could be judged.")
            }
            0 => self.paragraph(0, GOOD, "All is as expected."),
            count => {
                self.paragraph(0, BAD, &format!("Found {}.", text::count(count, "difference")))
            }
        }
    }

    /// A row for each submission, and a column for each group with its first failure.
    fn matrix(&mut self, problem: &ProblemInfo, trials: &[Trial]) {
        if trials.is_empty() {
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
        for Trial { submission, is_expected, fault } in trials {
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

    fn margin(&mut self, problem: &ProblemInfo, verification: &Verification, rule: TimeRule) {
        let Some((slowest, name)) = &verification.slowest else { return };
        let factor = problem.limits.cpu_ms as f64 / slowest.max(0.001);
        let advice = if factor < rule.multiplier {
            format!(", where {} is wanted", rule.multiplier)
        } else {
            String::new()
        };
        self.field(0, "margin", &format!("the limit is {factor:.1} times the slowest run that must be in time ({}, {name}){advice}", time(*slowest)));
    }
}
