//! One submission: its grid, and its first failure in detail.

use super::data::Extent;
use super::screen::{BOLD, DIM, PLAIN, Screen, WIDTH, verdict_style};
use crate::render::words::{self, memory, time};
use crate::render::{Peaks, passed};
use crate::report::{Shrunk, TestDetail, Verdict};
use crate::text;
use crate::view::{SubmissionView, TestView};

/// Signs on a line.
const GRID: usize = 40;
const GROUP_NAME: usize = 10;
const LINES_OF_DATA: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Shown {
    /// A line for each test, and the compiler's warnings for an accepted program too.
    pub every_test: bool,
    /// All tests that are kept in detail, with all their data.
    pub every_detail: bool,
}

impl Screen {
    pub(super) fn submission(&mut self, submission: &SubmissionView<'_>, shown: Shown) {
        self.submission_heading(submission);
        for (group, tests) in &submission.groups {
            self.grid(group, tests, &passed(tests, submission));
            if shown.every_test {
                for test in tests {
                    self.test(test);
                }
            }
        }
        for note in &submission.notes {
            self.field(2, "note", &note.to_string());
        }

        if shown.every_detail {
            for detail in &submission.details {
                self.detail(&format!("Test {}", detail.test), detail, Extent::Whole);
            }
        } else if let Some(detail) = submission.first_failure() {
            self.detail(&format!("Test {}", detail.test), detail, Extent::Lines(LINES_OF_DATA));
        }
        if submission.first_failure().is_none() && !submission.message.is_empty() {
            self.paragraph(2, verdict_style(submission.verdict), &submission.message);
        }

        let wants_compiler = shown.every_test || submission.verdict != Verdict::Ac;
        if wants_compiler && !submission.compiler_output.is_empty() {
            let lines = if shown.every_test { 120 } else { 16 };
            self.messages(2, "compiler", submission.compiler_output, Extent::Lines(lines));
        }
        if let Some(diagnosis) = &submission.diagnosis {
            self.gap();
            self.diagnosis(2, diagnosis);
        }
        if let Some(shrunk) = &submission.shrunk {
            self.shrunk(shrunk, Extent::Lines(LINES_OF_DATA * 2));
        }
        if let Some(found) = &submission.counterexample {
            let extent = Extent::Lines(LINES_OF_DATA * 2);
            self.detail(words::COUNTEREXAMPLE_TITLE, found, extent);
            self.paragraph(2, DIM, words::COUNTEREXAMPLE_NOTE);
        }
    }

    fn submission_heading(&mut self, submission: &SubmissionView<'_>) {
        let SubmissionView { contestant, problem, source, language, verdict, .. } = submission;
        let score = words::score(submission.score, submission.max_score);
        let score_width = (score.len() + 1).clamp(14, 40);
        self.gap();
        self.cell(BOLD, &format!("{contestant}: {problem}"), WIDTH - 6 - score_width);
        if submission.may_be_other_file {
            self.right(BOLD, words::NOT_JUDGED, 6 + score_width).end_line();
        } else {
            self.right(verdict_style(*verdict), &verdict.to_string(), 6);
            self.right(BOLD, &score, score_width).end_line();
        }

        if language.is_empty() {
            self.paragraph(2, DIM, source);
        } else {
            self.paragraph(2, DIM, &format!("{source} ({language})"));
        }
    }

    fn grid(&mut self, group: &str, tests: &[TestView<'_>], passed: &str) {
        let name = if text::width(group) > GROUP_NAME { last_part(group) } else { group };
        let verdicts: Vec<Verdict> = tests.iter().map(|test| test.verdict).collect();
        let has_run = verdicts.iter().any(|verdict| *verdict != Verdict::Skip);

        for (line, signs) in verdicts.chunks(GRID).enumerate() {
            self.plain("  ").cell(PLAIN, if line == 0 { name } else { "" }, GROUP_NAME).plain(" ");
            self.signs(signs);
            if line == 0 && has_run {
                let peaks = Peaks::of_group(tests);
                self.right(PLAIN, passed, GRID - signs.len() + 8);
                self.right(DIM, &time(peaks.cpu_ms), 9).right(DIM, &memory(peaks.memory_kib), 10);
            }
            self.end_line();
        }
    }

    fn test(&mut self, test: &TestView<'_>) {
        self.plain("    ").cell(PLAIN, last_part(test.name), 14);
        self.right(verdict_style(test.verdict), &test.verdict.to_string(), 5);
        if test.verdict != Verdict::Skip {
            self.right(PLAIN, &time(test.cpu_ms), 9).right(PLAIN, &memory(test.memory_kib), 10);
        }
        let close_call = if test.close_call { "(close call) " } else { "" };
        self.hanging(2, 44, 44, DIM, &format!("{close_call}{}", test.message));
    }

    pub(super) fn shrunk(&mut self, shrunk: &Shrunk, extent: Extent) {
        self.detail(&words::shrunk_title(shrunk), &shrunk.failure, extent);
    }

    pub(super) fn detail(&mut self, title: &str, test: &TestDetail, extent: Extent) {
        self.gap();
        let heading = format!("{title}: {}", test.verdict.meaning());
        self.paragraph(2, verdict_style(test.verdict), &heading);
        if !test.message.is_empty() {
            self.paragraph(2, PLAIN, &test.message);
        }
        if test.verdict == Verdict::Je {
            return;
        }
        if !test.team_message.is_empty() && test.team_message != test.message {
            self.field(2, "hint", &test.team_message);
        }

        self.data(2, "input", &test.input, extent);
        // Where the two outputs would be cut to the same text, the diff says it all.
        let is_cut = extent != Extent::Whole;
        if !(is_cut && test.has_useful_diff() && start_of(&test.expected) == start_of(&test.got)) {
            self.outputs(test, extent);
        }
        if test.has_useful_diff() {
            self.diff(2, &test.diff);
        }
        if !test.stderr.is_empty() {
            let extent = if is_cut { Extent::Lines(24) } else { extent };
            self.messages(2, "stderr", &test.stderr, extent);
        }
        self.explanation(2, &test.explanation);
    }

    fn outputs(&mut self, test: &TestDetail, extent: Extent) {
        let is_interactive = !test.dialogue.is_empty();
        if is_interactive {
            self.data(2, "dialogue", &test.dialogue, Extent::Lines(16));
        } else {
            self.data(2, "expected", &test.expected, extent);
        }
        // An empty output is worth showing only if it is the wrong answer.
        if !test.got.is_empty() || (test.verdict == Verdict::Wa && !is_interactive) {
            self.data(2, "got", &test.got, extent);
        }
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// As much as a short report shows.
fn start_of(data: &str) -> Vec<String> {
    data.lines().take(LINES_OF_DATA).map(|line| text::one_line(line, 68)).collect()
}
