//! What `check`, `run`, `stress`, `doctor` and `grade --dry-run` show.

use super::data::Extent;
use super::screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING, verdict_style};
use crate::judge::Evidence;
use crate::render::{absence, memory, remarks, time};
use crate::report::{Diagnosis, Report, Shrunk, TestResult, Verdict};
use crate::ruling::Ruling;
use crate::stress::Coverage;
use crate::text;

impl Screen {
    pub fn ruling(&mut self, ruling: &Ruling, evidence: &Evidence) {
        let (verdict, message) = if ruling.accepted {
            (Verdict::Ac, "")
        } else {
            (Verdict::Wa, ruling.message.as_str())
        };
        self.verdict(verdict, message, evidence);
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
        let (cpu, wall) = (time(result.cpu_ms), time(result.wall_ms));
        self.paragraph(
            0,
            DIM,
            &format!("{cpu} of CPU time, {wall} in all, {} of memory", memory(result.memory_kib)),
        );
    }

    pub fn diagnosis(&mut self, indent: usize, diagnosis: &Diagnosis) {
        self.field(indent, "debug", &diagnosis.summary());
        if let Some(line) = diagnosis.line {
            self.data(indent, "", &format!("{line} | {}", diagnosis.source_line), Extent::Lines(1));
        }
        if !diagnosis.detail.is_empty() {
            self.field(indent, "", &diagnosis.detail);
        }
    }

    /// The command stays on one line, so that it can be copied.
    pub fn finding_of_stress(&mut self, shrunk: &Shrunk, command: &str) {
        self.shrunk(shrunk, Extent::Lines(24));
        self.heading("To repeat it");
        self.plain("  ").plain(command).end_line();
    }

    pub fn coverage(&mut self, coverage: &Coverage, unit: &str, seed: u64) {
        self.paragraph(0, GOOD, "No failure was found.");
        let whole = coverage
            .complete_below
            .checked_sub(1)
            .map(|size| format!(", covering every input of up to {}", text::count(size, unit)));
        let runs = |count: usize| text::count(count, "run");
        let fields = [
            ("tests", (coverage.tests > 0).then(|| runs(coverage.tests))),
            (
                "in order",
                (coverage.small > 0).then(|| runs(coverage.small) + &whole.unwrap_or_default()),
            ),
            ("random", Some(format!("{} from seed {seed}", runs(coverage.random)))),
            ("largest", Some(format!("{} passed", text::count(coverage.largest, unit)))),
            (
                "too slow",
                (coverage.too_slow > 0).then(|| {
                    format!(
                        "{} exceeded the time or memory limit on {}, which is not counted as a bug",
                        coverage.slow_one,
                        text::count(coverage.too_slow, "large input")
                    )
                }),
            ),
        ];
        fields
            .iter()
            .filter_map(|(label, text)| Some((label, text.as_ref()?)))
            .for_each(|(label, text)| self.field(2, label, text));
        if let Some((count, cause)) = &coverage.unusable {
            self.paragraph(
                2,
                WARNING,
                &format!(
                    "{} could not be used. For the first, {cause}",
                    text::count(*count, "input")
                ),
            );
        }
    }

    /// The report holds the submissions, not yet judged.
    pub fn mapping(&mut self, report: &Report) {
        let by_contestant = report.by_contestant();
        for contestant in &report.contestants {
            self.paragraph(
                0,
                BOLD,
                &format!("{}{}", contestant.name, if contestant.late { ", late" } else { "" }),
            );
            for problem in report.columns().iter().map(|column| column.name) {
                let Some(it) = by_contestant.find(&contestant.name, problem) else {
                    self.field(2, problem, absence(&by_contestant, &contestant.name, problem));
                    continue;
                };
                self.field(2, problem, &format!("{} ({})", it.source, it.language));
                let companions = it.companions.iter().map(|path| format!("with {path}"));
                companions.chain(remarks(it)).for_each(|line| self.field(2, "", &line));
            }
        }
        self.ignored(&report.ignored, usize::MAX);
        self.needs_attention(report);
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
}
