//! One submission: its grid, and its first failure in detail.

use super::screen::{BOLD, DIM, PLAIN, Screen, verdict_style, wrapped};
use crate::render::{accepted, glyph, memory, peaks, remarks, score, time};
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
        self.cell(BOLD, &format!("{contestant}: {problem}"), 60).right(
            verdict_style(*verdict),
            &verdict.to_string(),
            6,
        );
        self.right(BOLD, &score(submission.score, submission.max_score), 14).end_line();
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
        match submission.failures.first() {
            Some(failure) => {
                self.failure(&format!("Test {}", failure.test), failure, LINES_OF_DATA)
            }
            None if !submission.message.is_empty() => {
                self.paragraph(2, verdict_style(*verdict), &submission.message)
            }
            None => {}
        }
        if !submission.compiler_output.is_empty() && (every_test || *verdict == Verdict::Ce) {
            self.data(
                2,
                "compiler",
                &wrapped(&submission.compiler_output),
                if every_test { 120 } else { 16 },
            );
        }
        if let Some(shrunk) = &submission.shrunk {
            self.shrunk(shrunk, LINES_OF_DATA * 2);
        }
    }

    fn grid(&mut self, group: &str, tests: &[TestResult]) {
        let (cpu, kib) = peaks(tests);
        let name =
            if text::width(group) > 10 { group.rsplit('/').next().unwrap_or(group) } else { group };
        for (row, cells) in tests.chunks(GRID).enumerate() {
            self.plain("  ").cell(PLAIN, if row == 0 { name } else { "" }, 10).plain(" ");
            for run in cells.chunk_by(|a, b| a.verdict == b.verdict) {
                self.styled(
                    verdict_style(run[0].verdict),
                    &glyph(run[0].verdict).to_string().repeat(run.len()),
                );
            }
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

    pub fn shrunk(&mut self, shrunk: &Shrunk, most_lines: usize) {
        self.failure(&shrunk.title(), &shrunk.failure, most_lines);
    }

    fn failure(&mut self, title: &str, failure: &Failure, most_lines: usize) {
        self.gap();
        self.paragraph(
            2,
            verdict_style(failure.verdict),
            &format!("{title}: {}", failure.verdict.meaning()),
        );
        self.paragraph(2, PLAIN, &failure.message);
        if failure.verdict == Verdict::Je {
            return;
        }
        self.data(2, "input", &failure.input, most_lines);
        self.data(2, "expected", &failure.expected, most_lines);
        if failure.verdict == Verdict::Wa || !failure.got.is_empty() {
            self.data(2, "got", &failure.got, most_lines);
        }
        // A diff of one line with another adds nothing.
        if !failure.diff.is_empty()
            && failure.expected.lines().count().max(failure.got.lines().count()) > 1
        {
            self.data(2, "diff", &failure.diff, 14);
        }
        if !failure.stderr.is_empty() {
            self.data(2, "stderr", &wrapped(&failure.stderr), 24);
        }
        self.explanation(2, &failure.explanation);
    }
}
