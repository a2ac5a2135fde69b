//! One submission: its grid, and its first failure in detail.

use super::data::Extent;
use super::screen::{BOLD, DIM, PLAIN, Screen, verdict_style};
use crate::render::{accepted, memory, peaks, remarks, score, time};
use crate::report::{Failure, Report, Shrunk, Submission, TestResult, Verdict};
use crate::text;

const GRID: usize = 40;
const LINES_OF_DATA: usize = 6;

impl Screen {
    pub(super) fn submission(
        &mut self,
        report: &Report,
        submission: &Submission,
        every_test: bool,
    ) {
        let Submission { contestant, problem, source, language, verdict, .. } = submission;
        self.gap();
        let points = score(submission.score, submission.max_score);
        let width = (points.len() + 1).clamp(14, 40);
        self.cell(BOLD, &format!("{contestant}: {problem}"), 74 - width).right(
            verdict_style(*verdict),
            &verdict.to_string(),
            6,
        );
        self.right(BOLD, &points, width).end_line();
        self.paragraph(
            2,
            DIM,
            &if language.is_empty() { source.clone() } else { format!("{source} ({language})") },
        );
        for (group, tests) in report.grouped(submission) {
            self.grid(group, tests);
            for test in tests.iter().filter(|_| every_test) {
                self.test(test);
            }
        }
        for remark in remarks(submission) {
            self.field(2, "note", &remark);
        }
        if report.only_tests.is_empty() {
            submission.failures.iter().take(1).for_each(|it| {
                self.failure(&format!("Test {}", it.test), it, Extent::Lines(LINES_OF_DATA))
            });
        } else {
            submission
                .details()
                .for_each(|it| self.failure(&format!("Test {}", it.test), it, Extent::Whole));
        }
        if submission.failures.is_empty() && !submission.message.is_empty() {
            self.paragraph(2, verdict_style(*verdict), &submission.message);
        }
        if !submission.compiler_output.is_empty() && (every_test || *verdict == Verdict::Ce) {
            self.messages(
                2,
                "compiler",
                &submission.compiler_output,
                Extent::Lines(if every_test { 120 } else { 16 }),
            );
        }
        if let Some(diagnosis) = &submission.diagnosis {
            self.gap();
            self.diagnosis(2, diagnosis);
        }
        if let Some(shrunk) = &submission.shrunk {
            self.shrunk(shrunk, Extent::Lines(LINES_OF_DATA * 2));
        }
    }

    fn grid(&mut self, group: &str, tests: &[TestResult]) {
        let (cpu, kib) = peaks(tests);
        let name =
            if text::width(group) > 10 { group.rsplit('/').next().unwrap_or(group) } else { group };
        for (row, cells) in tests.chunks(GRID).enumerate() {
            self.plain("  ").cell(PLAIN, if row == 0 { name } else { "" }, 10).plain(" ");
            self.signs(cells.iter().map(|test| test.verdict));
            if row == 0 && tests.iter().any(|test| test.verdict != Verdict::Skip) {
                self.right(
                    PLAIN,
                    &format!("{}/{}", accepted(tests), tests.len()),
                    GRID - cells.len() + 8,
                );
                self.right(DIM, &time(cpu), 9).right(DIM, &memory(kib), 10);
            }
            self.end_line();
        }
    }

    fn test(&mut self, test: &TestResult) {
        let name = test.name.rsplit('/').next().unwrap_or_default();
        self.plain("    ").cell(PLAIN, name, 14).right(
            verdict_style(test.verdict),
            &test.verdict.to_string(),
            5,
        );
        if test.verdict != Verdict::Skip {
            self.right(PLAIN, &time(test.cpu_ms), 9).right(PLAIN, &memory(test.memory_kib), 10);
        }
        self.hanging(
            2,
            44,
            44,
            DIM,
            &format!("{}{}", if test.close_call { "(close call) " } else { "" }, test.message),
        );
    }

    pub(super) fn shrunk(&mut self, shrunk: &Shrunk, extent: Extent) {
        self.failure(&shrunk.title(), &shrunk.failure, extent);
    }

    fn failure(&mut self, title: &str, failure: &Failure, extent: Extent) {
        self.gap();
        self.paragraph(
            2,
            verdict_style(failure.verdict),
            &format!("{title}: {}", failure.verdict.meaning()),
        );
        if !failure.message.is_empty() {
            self.paragraph(2, PLAIN, &failure.message);
        }
        if failure.verdict == Verdict::Je {
            return;
        }
        if !failure.team_message.is_empty() && failure.team_message != failure.message {
            self.field(2, "hint", &failure.team_message);
        }
        self.data(2, "input", &failure.input, extent);
        // Where the two would be cut to the same text, the diff says it all.
        let start = |data: &str| {
            data.lines()
                .take(LINES_OF_DATA)
                .map(|line| text::one_line(line, 68))
                .collect::<Vec<String>>()
        };
        let look_alike = extent != Extent::Whole
            && failure.has_telling_diff()
            && start(&failure.expected) == start(&failure.got);
        if failure.dialogue.is_empty() && !look_alike {
            self.data(2, "expected", &failure.expected, extent);
        } else if !look_alike {
            self.data(2, "dialogue", &failure.dialogue, Extent::Lines(16));
        }
        if ((failure.verdict == Verdict::Wa && failure.dialogue.is_empty())
            || !failure.got.is_empty())
            && !look_alike
        {
            self.data(2, "got", &failure.got, extent);
        }
        if failure.has_telling_diff() {
            self.diff(2, &failure.diff);
        }
        if !failure.stderr.is_empty() {
            self.messages(
                2,
                "stderr",
                &failure.stderr,
                if extent == Extent::Whole { extent } else { Extent::Lines(24) },
            );
        }
        self.explanation(2, &failure.explanation);
    }
}
