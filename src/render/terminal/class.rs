//! A whole grading, for the teacher.

use std::collections::BTreeSet;

use super::screen::{BOLD, DIM, PLAIN, Screen, WIDTH, verdict_style};
use super::submission::Shown;
use crate::gradesheet::Gradesheet;
use crate::render::changes::{Change, Changes};
use crate::render::{verdicts_in, words};
use crate::report::{Ignored, Points, ProblemInfo, Submission, TestResult, Verdict};
use crate::text;
use crate::view::{Secrets, SubmissionView};

/// Signs on a line of the overview. A submission has at most two such lines.
const SIGNS: usize = 50;
/// Of a list that is too long, so many items are shown.
const FEW: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Only the ranking, the class's mistakes, weak tests and what needs attention.
    Brief,
    /// A line or two for each submission.
    Overview,
    Grid,
    EveryTest,
}

impl Screen {
    pub fn report(&mut self, sheet: &Gradesheet<'_>, detail: Detail) {
        let is_verbose = detail == Detail::EveryTest;
        self.settings(sheet, is_verbose);
        self.submissions(sheet, detail);
        let most_ignored = match detail {
            Detail::EveryTest => usize::MAX,
            Detail::Brief | Detail::Overview => 5,
            Detail::Grid => 20,
        };
        self.ignored(sheet.ignored, most_ignored);

        // One submission's own heading has its score already.
        let is_weighted = sheet.columns.iter().any(|column| column.weight != 1.0);
        let is_one_score = sheet.rows.len() <= 1 && sheet.columns.len() <= 1 && !is_weighted;
        if !is_one_score || detail == Detail::Brief {
            self.ranking(sheet);
        }
        self.decisions(sheet);
        if sheet.rows.len() > 1 {
            self.mistakes(sheet, is_verbose);
        }
        self.weak_tests(sheet, is_verbose);
        self.needs_attention(sheet, is_verbose);
        self.closing_notes(sheet, detail);
    }

    fn settings(&mut self, sheet: &Gradesheet<'_>, is_verbose: bool) {
        if let Some(title) = sheet.conditions.title {
            self.paragraph(0, BOLD, title);
        }
        for problems in sheet.problems.chunk_by(are_alike) {
            if problems.len() > FEW && !is_verbose {
                let names: Vec<&str> = problems.iter().map(|problem| &*problem.name).collect();
                let tests = text::count(problems.iter().map(ProblemInfo::test_count).sum(), "test");
                let rules = limits_and_rules(&problems[0]);
                self.field(0, "problems", &format!("{}: {tests}; {rules}", names.join(", ")));
                continue;
            }
            for problem in problems {
                let tests = text::count(problem.test_count(), "test");
                let rules = limits_and_rules(problem);
                self.field(0, &problem.name, &format!("{tests} from {}; {rules}", problem.tests));
            }
        }

        if let Some(isolation) = words::isolation(&sheet.conditions) {
            self.field(0, "sandbox", &isolation);
        }
        if let Some(tests) = words::skipped_tests(&sheet.conditions) {
            self.field(0, "skipped", &tests);
        }
        if let Some(shard) = sheet.conditions.shard {
            self.field(0, "shard", &format!("{} of {}", shard.index, shard.count));
        }
    }

    fn submissions(&mut self, sheet: &Gradesheet<'_>, detail: Detail) {
        match detail {
            Detail::Brief => return,
            Detail::Overview => {
                for column in &sheet.columns {
                    self.overview(sheet, column.name);
                }
            }
            Detail::Grid | Detail::EveryTest => {
                let every_test = detail == Detail::EveryTest;
                let shown =
                    Shown { every_test, every_detail: !sheet.conditions.only_tests.is_empty() };
                for work in &sheet.work {
                    let Some(mut view) = SubmissionView::for_teacher(sheet, work, Secrets::Shown)
                    else {
                        continue;
                    };
                    // For a class, each failing input is shown once, further down.
                    if sheet.rows.len() > 1 && !every_test {
                        view.counterexample = None;
                    }
                    self.submission(&view, shown);
                }
            }
        }
        self.legend(verdicts_in(sheet));
    }

    fn overview(&mut self, sheet: &Gradesheet<'_>, problem: &str) {
        let submissions = sheet.submissions().filter(|one| one.problem == problem);
        let most_tests = submissions.map(|one| one.tests.len()).max().unwrap_or(0);
        let tests_per_sign = most_tests.div_ceil(2 * SIGNS).max(1);
        if tests_per_sign > 1 {
            self.heading(&format!("{problem} (a sign for each {tests_per_sign} tests)"));
        } else {
            self.heading(problem);
        }
        for work in sheet.work.iter().filter(|work| work.problem == problem) {
            if let Some(submission) = work.submission {
                self.overview_row(submission, work.score(), tests_per_sign);
            }
        }
    }

    fn overview_row(
        &mut self,
        submission: &Submission,
        score: Option<Points>,
        tests_per_sign: usize,
    ) {
        let Submission { contestant, verdict, tests, .. } = submission;
        self.plain("  ").cell(PLAIN, contestant, 16);
        self.right(verdict_style(*verdict), &verdict.to_string(), 5);
        self.right(PLAIN, &words::points(score), 6).plain(" ");

        let verdicts: Vec<Verdict> = tests.chunks(tests_per_sign).map(first_failure).collect();
        for (line, verdicts) in verdicts.chunks(SIGNS).enumerate() {
            if line > 0 {
                self.plain(&" ".repeat(WIDTH - SIGNS));
            }
            self.signs(verdicts).end_line();
        }
        if tests.is_empty() {
            self.styled(DIM, &text::one_line(&submission.message, SIGNS)).end_line();
        }

        let mut findings = Vec::new();
        if let Some(diagnosis) = &submission.diagnosis
            && !diagnosis.kind.is_empty()
        {
            findings.push(words::diagnosis(diagnosis));
        }
        if let Some(shrunk) = &submission.shrunk {
            findings.push(format!("fails on: {}", shrunk.failure.input.replace('\n', " / ")));
        }
        for finding in findings {
            self.plain("    ").styled(DIM, &text::one_line(finding, WIDTH - 4)).end_line();
        }
    }

    pub(super) fn signs(&mut self, verdicts: &[Verdict]) -> &mut Self {
        for alike in verdicts.chunk_by(|a, b| a == b) {
            let signs = words::sign(alike[0]).to_string().repeat(alike.len());
            self.styled(verdict_style(alike[0]), &signs);
        }
        self
    }

    pub(super) fn legend(&mut self, verdicts: BTreeSet<Verdict>) {
        if verdicts.iter().all(|verdict| *verdict == Verdict::Ac) {
            return;
        }
        let mut entries = Vec::new();
        for verdict in verdicts {
            // The no-break spaces keep each sign with its meaning.
            let entry = format!("{} {}", words::sign(verdict), verdict.meaning());
            entries.push(entry.replace(' ', "\u{a0}"));
        }
        self.gap();
        self.paragraph(0, DIM, &entries.join("   "));
    }

    pub(super) fn ignored<'a>(
        &mut self,
        files: impl IntoIterator<Item = &'a Ignored>,
        most: usize,
    ) {
        let mut lines: Vec<String> =
            files.into_iter().map(|file| format!("{}: {}", file.path, file.reason)).collect();
        if lines.len() > most {
            let rest = lines.split_off(FEW).len();
            lines.push(format!("and {rest} more; --verbose lists them"));
        }
        self.list("Not judged", BOLD, lines);
    }

    fn decisions(&mut self, sheet: &Gradesheet<'_>) {
        let mut lines = Vec::new();
        for row in &sheet.rows {
            if let Some(decided) = sheet.decided(row) {
                lines.push(format!("{}: {}", row.name(), words::decision(&decided)));
            }
        }
        self.list("Decisions", BOLD, lines);
    }

    fn closing_notes(&mut self, sheet: &Gradesheet<'_>, detail: Detail) {
        if sheet.conditions.cached_tests > 0 || detail == Detail::Overview {
            self.gap();
        }
        if sheet.conditions.cached_tests > 0 {
            let tests = sheet.submissions().flat_map(|submission| &submission.tests);
            let run = tests.filter(|test| test.verdict != Verdict::Skip).count();
            let share =
                format!("{} of {}", sheet.conditions.cached_tests, text::count(run, "result"));
            let note = format!("{share} came from the cache; --no-cache runs them afresh.");
            self.paragraph(0, DIM, &note);
        }
        if detail == Detail::Overview {
            let note =
                "To see one in full, grade with --contestant NAME, and --test NAME for a test.";
            self.paragraph(0, DIM, note);
        }
    }

    pub fn changes(&mut self, file: &str, changes: &Changes, is_verbose: bool) {
        self.heading(&format!("Changes since {file}"));
        let others = if is_verbose { &changes.same_grade[..] } else { &[] };
        for Change { summary, details } in changes.new_grade.iter().chain(others) {
            self.hanging(2, 2, 4, PLAIN, summary);
            for detail in details {
                self.hanging(4, 4, 6, PLAIN, detail);
            }
        }

        if changes.new_grade.is_empty() {
            self.paragraph(2, PLAIN, "No grade has changed.");
        }
        if changes.still_full > 0 {
            let contestants = text::count(changes.still_full, "contestant");
            self.paragraph(2, DIM, &format!("Still full marks, of a new maximum: {contestants}."));
        }
        if !is_verbose && !changes.same_grade.is_empty() {
            let contestants = text::count(changes.same_grade.len(), "contestant");
            let note = format!("The same grade with other results: {contestants}; see --verbose.");
            self.paragraph(2, DIM, &note);
        }
        if changes.unchanged > 0 {
            let contestants = text::count(changes.unchanged, "contestant");
            self.paragraph(2, DIM, &format!("No change at all: {contestants}."));
        }
    }
}

/// Whether one line can describe both. A seed must always be shown.
fn are_alike(one: &ProblemInfo, other: &ProblemInfo) -> bool {
    one.limits == other.limits && one.rules == other.rules && one.seed.or(other.seed).is_none()
}

fn limits_and_rules(problem: &ProblemInfo) -> String {
    let cpu = words::time(problem.limits.cpu_ms as f64);
    let mut parts = vec![format!("{cpu}, {} MiB", problem.limits.memory_mib)];
    parts.extend_from_slice(&problem.rules);
    parts.join("; ")
}

/// The verdict that stands for several tests. There is at least one.
fn first_failure(tests: &[TestResult]) -> Verdict {
    tests.iter().find(|test| test.verdict.is_failure()).unwrap_or(&tests[0]).verdict
}
