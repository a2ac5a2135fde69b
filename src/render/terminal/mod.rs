//! Reports for a terminal of 80 columns. The styles are dropped when output is piped.

mod class;
mod data;
mod drawing;
mod screen;
mod submission;
mod tools;
mod verification;

pub use screen::Screen;

use self::screen::{BOLD, DIM, PLAIN};
use super::attention::Attention;
use super::changes::Change;
use super::{absence, decisions, glyph, isolation, score, skipping, time, verdicts_in};
use crate::report::{ByContestant, Ignored, Report, Standing, Verdict};
use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Only the ranking and what needs attention.
    Brief,
    /// A line or two for each submission.
    Overview,
    Grid,
    EveryTest,
}

impl Screen {
    pub fn report(&mut self, report: &Report, detail: Detail) {
        self.settings(report);
        match detail {
            Detail::Brief => {}
            Detail::Overview => self.overview(report),
            _ => report
                .submissions
                .iter()
                .for_each(|it| self.submission(report, it, detail == Detail::EveryTest)),
        }
        if detail != Detail::Brief {
            self.legend(report);
        }
        self.ignored(
            &report.ignored,
            match detail {
                Detail::EveryTest => usize::MAX,
                Detail::Overview => 5,
                _ => 20,
            },
        );
        let is_weighted = report.columns().iter().any(|column| column.weight != 1.0);
        if report.ranking.len() > 1
            || report.columns().len() > 1
            || is_weighted
            || detail == Detail::Brief
        {
            self.ranking(report);
        }
        let by_contestant = report.by_contestant();
        let decided = report.ranking.iter().filter_map(|it| {
            Some(format!("{}: {}", it.contestant, decisions::summary(report, &by_contestant, it)?))
        });
        self.list("Decisions", BOLD, decided);
        self.needs_attention(report);
        let tests: usize = report
            .submissions
            .iter()
            .flat_map(|it| &it.tests)
            .filter(|it| it.verdict != Verdict::Skip)
            .count();
        let notes = [
            (report.cached_tests > 0).then(|| {
                format!(
                    "{} of {} came from the cache; --no-cache runs them afresh.",
                    report.cached_tests,
                    text::count(tests, "result")
                )
            }),
            (detail == Detail::Overview).then(|| {
                "To see one in full, grade with --contestant NAME, and --test NAME for a test."
                    .to_owned()
            }),
        ];
        for (place, note) in notes.into_iter().flatten().enumerate() {
            if place == 0 {
                self.gap();
            }
            self.paragraph(0, DIM, &note);
        }
    }

    pub(super) fn needs_attention(&mut self, report: &Report) {
        let attention = Attention::of(report);
        let lines = attention.lines_to_paste();
        self.attention("Needs attention", attention.items);
        if !lines.is_empty() {
            self.gap();
            self.paragraph(
                2,
                DIM,
                "To decide, paste what you agree with into a course file (--course):",
            );
            lines.iter().for_each(|line| self.plain("    ").plain(line).end_line());
        }
    }

    /// All that one contestant is told. It names nobody else but partners.
    pub fn feedback(
        &mut self,
        report: &Report,
        by_contestant: &ByContestant<'_>,
        standing: &Standing,
    ) {
        let name = &standing.contestant;
        report.title.iter().for_each(|title| self.paragraph(0, BOLD, title));
        self.field(0, "total", &score(standing.total, report.max_total()));
        decisions::summary(report, by_contestant, standing)
            .iter()
            .for_each(|summary| self.field(0, "decided", summary));
        for column in report.columns() {
            match by_contestant.find(name, column.name) {
                Some(submission) => self.submission(report, submission, false),
                None => self.heading(&format!(
                    "{}: {}",
                    column.name,
                    absence(by_contestant, name, column.name)
                )),
            }
        }
        self.legend(report);
        let own = report
            .ignored
            .iter()
            .filter(|it| it.contestant.as_deref() == Some(by_contestant.author(name)));
        self.ignored(&own.cloned().collect::<Vec<Ignored>>(), usize::MAX);
    }

    pub fn changes(&mut self, file: &str, changes: &[Change]) {
        self.heading(&format!("Changes since {file}"));
        for Change { summary, details } in changes {
            self.hanging(2, 2, 4, PLAIN, summary);
            details.iter().for_each(|detail| self.hanging(4, 4, 6, PLAIN, detail));
        }
        if changes.is_empty() {
            self.paragraph(2, PLAIN, "Nobody has changed.");
        }
    }

    fn settings(&mut self, report: &Report) {
        report.title.iter().for_each(|title| self.paragraph(0, BOLD, title));
        for problem in &report.problems {
            let tests = text::count(
                problem.groups.iter().fold(0, |sum: usize, group| sum.saturating_add(group.tests)),
                "test",
            );
            let (cpu, memory) = (time(problem.limits.cpu_ms as f64), problem.limits.memory_mib);
            let rules: String = problem.rules.iter().map(|rule| format!("; {rule}")).collect();
            self.field(
                0,
                &problem.name,
                &format!("{tests} from {}; {cpu}, {memory} MiB{rules}", problem.tests),
            );
        }
        isolation(report).iter().for_each(|isolation| self.field(0, "sandbox", isolation));
        skipping(report).iter().for_each(|skipped| self.field(0, "skipped", skipped));
        if let Some(shard) = &report.shard {
            self.field(0, "shard", &format!("{} of {}", shard.index, shard.count));
        }
    }

    fn legend(&mut self, report: &Report) {
        let verdicts = verdicts_in(&report.submissions);
        if verdicts.iter().any(|verdict| *verdict != Verdict::Ac) {
            // The no-break spaces keep each sign with its meaning.
            let entries = verdicts
                .into_iter()
                .map(|it| format!("{} {}", glyph(it), it.meaning()).replace(' ', "\u{a0}"));
            self.gap();
            self.paragraph(0, DIM, &entries.collect::<Vec<String>>().join("   "));
        }
    }

    fn ignored(&mut self, ignored: &[Ignored], most: usize) {
        let lines = ignored.iter().take(most).map(|it| format!("{}: {}", it.path, it.reason));
        let rest = ignored.len().saturating_sub(most);
        self.list(
            "Not judged",
            BOLD,
            lines.chain((rest > 0).then(|| format!("and {rest} more; --verbose lists them"))),
        );
    }
}
