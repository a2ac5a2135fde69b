//! What `check`, `run`, `stress`, `doctor` and `grade --dry-run` show.

use super::data::Extent;
use super::screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING, verdict_style};
use crate::gradesheet::Gradesheet;
use crate::judge::Evidence;
use crate::render::weak_tests;
use crate::render::words::{self, memory, time};
use crate::report::{Diagnosis, TestResult, Verdict};
use crate::ruling::Ruling;
use crate::stress::{Coverage, Finding};
use crate::text;

impl Screen {
    pub fn ruling(&mut self, ruling: &Ruling, evidence: &Evidence) {
        if ruling.accepted {
            self.verdict(Verdict::Ac, "", evidence);
        } else {
            self.verdict(Verdict::Wa, &ruling.message, evidence);
        }
    }

    pub fn verdict(&mut self, verdict: Verdict, message: &str, evidence: &Evidence) {
        self.styled(verdict_style(verdict), &verdict.to_string());
        self.plain(if message.is_empty() { "" } else { ":" }).hanging(1, 5, 4, PLAIN, message);
        if !evidence.diff.is_empty() {
            self.diff(0, &evidence.diff);
        }
        if !evidence.dialogue.is_empty() {
            self.data(0, "dialogue", &evidence.dialogue, Extent::Lines(16));
        }
        self.explanation(0, &evidence.explanation);
    }

    pub fn usage(&mut self, result: &TestResult) {
        let cpu = time(result.cpu_ms);
        let wall = time(result.wall_ms);
        let memory = memory(result.memory_kib);
        self.paragraph(0, DIM, &format!("{cpu} of CPU time, {wall} in all, {memory} of memory"));
    }

    pub fn diagnosis(&mut self, indent: usize, diagnosis: &Diagnosis) {
        self.field(indent, "debug", &words::diagnosis(diagnosis));
        if let Some(line) = diagnosis.line {
            self.data(indent, "", &format!("{line} | {}", diagnosis.source_line), Extent::Lines(1));
        }
        if !diagnosis.detail.is_empty() {
            self.field(indent, "", &diagnosis.detail);
        }
    }

    /// The command stays on one line, so that it can be copied.
    pub fn finding_of_stress(&mut self, finding: &Finding, command: &str) {
        let new = finding.what_is_new.join("; ");
        if finding.is_too_slow {
            self.detail(
                "One of the largest valid inputs",
                &finding.shrunk.failure,
                Extent::Lines(4),
            );
            self.gap();
            self.paragraph(2, WARNING, &format!("It has {new}."));
        } else if finding.breaks.is_empty() {
            self.shrunk(&finding.shrunk, Extent::Lines(24));
            if !new.is_empty() {
                self.gap();
                self.paragraph(
                    2,
                    WARNING,
                    &format!("Check that the problem allows this input: {new}."),
                );
            }
        } else {
            self.heading("Does your problem allow this input? If so, the program is wrong.");
            let rules = weak_tests::broken_rules(&finding.breaks);
            self.paragraph(
                2,
                WARNING,
                &format!("It {rules}{}{new}.", if new.is_empty() { "" } else { "; " }),
            );
            self.detail("On that input", &finding.shrunk.failure, Extent::Lines(24));
            self.gap();
            self.paragraph(2, DIM, weak_tests::HOW_TO_SETTLE);
        }
        self.heading("To repeat it");
        self.plain("  ").plain(command).end_line();
    }

    pub fn coverage(&mut self, coverage: &Coverage, unit: &str, seed: u64) {
        self.paragraph(0, GOOD, "No failure was found.");
        let runs = |count: usize| text::count(count, "run");
        if coverage.tests > 0 {
            self.field(2, "tests", &runs(coverage.tests));
        }
        if coverage.in_order > 0 {
            let mut covered = runs(coverage.in_order);
            if let Some(size) = coverage.complete_below.checked_sub(1) {
                covered += &format!(", covering every input of up to {}", text::count(size, unit));
            }
            self.field(2, "in order", &covered);
        }
        let inputs = |count: usize| text::count(count, "different input");
        if coverage.random > 0 {
            self.field(2, "random", &format!("{} from seed {seed}", inputs(coverage.random)));
        }
        if coverage.varied > 0 {
            let varied = inputs(coverage.varied);
            self.field(
                2,
                "varied",
                &format!("{varied} made from the spec or the tests, with seed {seed}"),
            );
        }
        if coverage.discarded > 0 {
            let invalid = text::count(coverage.discarded, "more input");
            self.field(2, "invalid", &format!("{invalid} could not be used"));
        }
        self.field(2, "largest", &format!("{} passed", text::count(coverage.largest, unit)));

        if coverage.too_large > 0 {
            let too_slow = format!(
                "{} exceeded the time or memory limit on {}, which is not counted as a bug",
                coverage.slow.name(),
                text::count(coverage.too_large, "large input")
            );
            self.field(2, "too slow", &too_slow);
        }
        if let Some((count, cause)) = &coverage.unusable {
            let inputs = text::count(*count, "input");
            self.paragraph(
                2,
                WARNING,
                &format!("{inputs} could not be used. For the first, {cause}"),
            );
        }
    }

    /// Which file would be judged for whom. The submissions are not judged yet.
    pub fn mapping(&mut self, sheet: &Gradesheet<'_>, is_verbose: bool) {
        let contestants = sheet.contestants.iter();
        for row in contestants.filter_map(|contestant| sheet.row(&contestant.name)) {
            let late = if row.contestant.late { ", late" } else { "" };
            self.paragraph(0, BOLD, &format!("{}{late}", row.name()));
            for cell in &row.cells {
                let problem = cell.column.name;
                let Some(submission) = cell.submission() else {
                    self.field(2, problem, words::absence(cell.tested));
                    continue;
                };
                self.field(2, problem, &format!("{} ({})", submission.source, submission.language));
                for path in &submission.companions {
                    self.field(2, "", &format!("with {path}"));
                }
                for note in &submission.notices {
                    self.field(2, "", &note.to_string());
                }
            }
        }
        self.ignored(sheet.ignored, usize::MAX);
        self.needs_attention(sheet, is_verbose);
    }

    /// A line of `doctor`: `works` is none for what is only absent.
    pub fn finding(&mut self, name: &str, works: Option<bool>, detail: &str) {
        let (style, word) = match works {
            Some(true) => (GOOD, "yes"),
            Some(false) => (BAD, "fails"),
            None => (DIM, "no"),
        };
        self.plain("  ").cell(PLAIN, name, 14).cell(style, word, 5);
        self.hanging(2, 23, 23, PLAIN, detail);
    }

    pub fn heading(&mut self, title: &str) {
        self.gap();
        self.paragraph(0, BOLD, title);
    }
}
