//! Reports for a terminal of 80 columns. The styles are dropped when output is piped.

mod drawing;
mod screen;
mod submission;
mod tools;

pub use screen::Screen;

use self::screen::{BOLD, DIM, verdict_style};
use super::{flags, glyph, isolation, score, time, verdicts_in};
use crate::report::{Report, Verdict};
use crate::text;

const IGNORED_SHOWN: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Only the ranking and what needs attention.
    Brief,
    Grid,
    EveryTest,
}

impl Screen {
    pub fn report(&mut self, report: &Report, detail: Detail) {
        self.settings(report);
        if detail != Detail::Brief {
            for submission in &report.submissions {
                self.submission(report, submission, detail == Detail::EveryTest);
            }
            self.legend(report);
        }
        self.ignored(
            &report.ignored,
            if detail == Detail::EveryTest { usize::MAX } else { IGNORED_SHOWN },
        );
        if report.ranking.len() > 1 || report.columns().len() > 1 || detail == Detail::Brief {
            self.ranking(report);
        }
        let undecided = report.submissions.iter().filter(|it| it.has_judge_error());
        let undecided = undecided.map(|it| {
            format!(
                "{} could not be judged: {}",
                it.source,
                it.message.lines().next().unwrap_or_default()
            )
        });
        let interrupted =
            report.interrupted.then(|| "interrupted: these results are incomplete".to_owned());
        self.attention(
            "Needs attention",
            report
                .warnings
                .iter()
                .cloned()
                .chain(flags(report))
                .chain(undecided)
                .chain(interrupted),
        );
    }

    fn settings(&mut self, report: &Report) {
        for problem in &report.problems {
            let tests = text::count(
                problem.groups.iter().fold(0, |sum: usize, group| sum.saturating_add(group.tests)),
                "test",
            );
            let (cpu, memory) = (time(problem.limits.cpu_ms as f64), problem.limits.memory_mib);
            self.field(
                0,
                &problem.name,
                &format!("{tests} from {}; {cpu}, {memory} MiB", problem.tests),
            );
        }
        if let Some(isolation) = isolation(report) {
            self.field(0, "sandbox", &isolation);
        }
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

    pub fn ignored(&mut self, ignored: &[crate::report::Ignored], most: usize) {
        let lines = ignored.iter().take(most).map(|it| format!("{}: {}", it.path, it.reason));
        let rest = ignored.len().saturating_sub(most);
        self.list(
            "Not judged",
            BOLD,
            lines.chain((rest > 0).then(|| format!("and {rest} more; --verbose lists them"))),
        );
    }

    fn ranking(&mut self, report: &Report) {
        let (columns, by_contestant) = (report.columns(), report.by_contestant());
        let heading = |(name, weight, _): &(&str, f64, _)| {
            if *weight == 1.0 { (*name).to_owned() } else { format!("{name} x{weight}") }
        };
        // Past four problems only the totals fit.
        let columns = if columns.len() <= 4 { columns } else { Vec::new() };
        let longest =
            report.ranking.iter().map(|it| text::width(&it.contestant)).max().unwrap_or(0);
        let name_width = longest.clamp(10, 80 - 6 - 12 - 12 * columns.len());
        self.gap();
        self.cell(BOLD, "Rank", 6).cell(BOLD, "Contestant", name_width);
        for column in &columns {
            self.right(BOLD, &heading(column), 12);
        }
        self.right(BOLD, "Total", 12).end_line();
        for standing in &report.ranking {
            let rank = standing.rank.map_or("-".to_owned(), |rank| rank.to_string());
            self.right(DIM, &rank, 4).plain("  ").cell(
                Default::default(),
                &standing.contestant,
                name_width,
            );
            for (problem, ..) in &columns {
                match by_contestant.find(&standing.contestant, problem) {
                    None => self.right(DIM, "missing", 12),
                    Some(it) => self
                        .right(verdict_style(it.verdict), &it.verdict.to_string(), 5)
                        .right(Default::default(), &score(it.score, Default::default()), 7),
                };
            }
            self.right(BOLD, &score(standing.total, report.max_total()), 12).end_line();
        }
    }
}
