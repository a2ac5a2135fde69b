//! A whole class: everybody's verdicts in short, and the ranking.

use super::screen::{BOLD, DIM, PLAIN, Screen, WIDTH, verdict_style};
use crate::render::{glyph, score};
use crate::report::{Column, Points, Report, Standing, Submission, Verdict};
use crate::text;

/// Signs on a line. A submission has at most two.
const SIGNS: usize = 50;

impl Screen {
    pub(super) fn overview(&mut self, report: &Report) {
        for column in report.columns() {
            let own: Vec<&Submission> =
                report.submissions.iter().filter(|it| it.problem == column.name).collect();
            let per_sign =
                own.iter().map(|it| it.tests.len().div_ceil(2 * SIGNS)).max().unwrap_or(0).max(1);
            self.heading(&if per_sign > 1 {
                format!("{} (a sign for each {per_sign} tests)", column.name)
            } else {
                column.name.to_owned()
            });
            own.iter().for_each(|submission| self.strip(submission, per_sign));
        }
    }

    fn strip(&mut self, submission: &Submission, per_sign: usize) {
        let Submission { contestant, verdict, tests, .. } = submission;
        self.plain("  ").cell(PLAIN, contestant, 16).right(
            verdict_style(*verdict),
            &verdict.to_string(),
            5,
        );
        self.right(PLAIN, &score(submission.score, Points(0.0)), 6).plain(" ");
        let signs = tests.chunks(per_sign).map(|tests| {
            tests.iter().find(|it| it.verdict.is_failure()).unwrap_or(&tests[0]).verdict
        });
        for (row, signs) in signs.collect::<Vec<Verdict>>().chunks(SIGNS).enumerate() {
            self.plain(&" ".repeat(if row == 0 { 0 } else { WIDTH - SIGNS }))
                .signs(signs.iter().copied())
                .end_line();
        }
        if tests.is_empty() {
            self.styled(DIM, &text::one_line(&submission.message, SIGNS)).end_line();
        }
        let shrunk = submission
            .shrunk
            .iter()
            .map(|it| format!("fails on: {}", it.failure.input.replace('\n', " / ")));
        for finding in submission
            .diagnosis
            .iter()
            .filter(|it| !it.kind.is_empty())
            .map(|it| it.summary())
            .chain(shrunk)
        {
            self.plain("    ").styled(DIM, &text::one_line(finding, WIDTH - 4)).end_line();
        }
    }

    pub(super) fn signs(&mut self, verdicts: impl Iterator<Item = Verdict>) -> &mut Self {
        for run in verdicts.collect::<Vec<Verdict>>().chunk_by(|a, b| a == b) {
            self.styled(verdict_style(run[0]), &glyph(run[0]).to_string().repeat(run.len()));
        }
        self
    }

    /// The points are as they count, so a row adds up. A star marks a decision.
    pub(super) fn ranking(&mut self, report: &Report) {
        let (columns, by_contestant, most) =
            (report.columns(), report.by_contestant(), report.max_total());
        let star = |is_decided: bool| if is_decided { "*" } else { "" };
        let total = |it: &Standing| {
            format!(
                "{}{}",
                star(it.raw_total.is_some_and(|raw| Some(raw) != it.total)),
                score(it.total, most)
            )
        };
        let points = |name: &str, column: &Column<'_>| {
            let is_decided = by_contestant.decided_points(name, column.name).is_some();
            format!(
                "{}{}",
                star(is_decided),
                score(by_contestant.points(name, column).map(Points), Points(0.0))
            )
        };
        let widest = |of: &dyn Fn(&Standing) -> String| {
            report.ranking.iter().map(|it| text::width(&of(it))).max().unwrap_or(0)
        };
        let total_width = (widest(&total) + 2).clamp(12, 40);
        let width = columns
            .iter()
            .map(|column| widest(&|it| points(&it.contestant, column)) + 6)
            .max()
            .unwrap_or(0)
            .max(12);
        // Where the problems do not fit, the totals do.
        let shown =
            if 16 + total_width + width * columns.len() > WIDTH { &[][..] } else { &columns[..] };
        let name_width = widest(&|it| it.contestant.clone())
            .clamp(10, WIDTH - 6 - total_width - width * shown.len());
        self.gap();
        self.cell(BOLD, "Rank", 6).cell(BOLD, "Contestant", name_width);
        shown.iter().for_each(|column| _ = self.plain(" ").right(BOLD, column.name, width - 1));
        self.right(BOLD, "Total", total_width).end_line();
        for standing @ Standing { contestant: name, rank, .. } in &report.ranking {
            self.right(DIM, &rank.map_or("-".to_owned(), |rank| rank.to_string()), 4)
                .plain("  ")
                .cell(PLAIN, name, name_width);
            for column in shown {
                match by_contestant.find(name, column.name) {
                    Some(it) => self
                        .right(verdict_style(it.verdict), &it.verdict.to_string(), 5)
                        .right(PLAIN, &points(name, column), width - 5),
                    None if by_contestant.decided_points(name, column.name).is_some() => {
                        self.right(PLAIN, &points(name, column), width)
                    }
                    None => self.right(
                        DIM,
                        crate::render::absence(&by_contestant, name, column.name),
                        width,
                    ),
                };
            }
            self.right(BOLD, &total(standing), total_width).end_line();
        }
    }
}
