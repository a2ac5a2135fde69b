//! The scoreboard for a spreadsheet.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;

use super::{absence, attention, decisions, skipping};
use crate::report::{ByContestant, Column, Points, Report, Verdict};
use crate::text;

/// A problem's column holds what its tests gave, and `total` the final grade.
pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    // Without the mark, Excel reads the file in a legacy encoding.
    out.write_all("\u{feff}".as_bytes())?;
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    let (columns, by_contestant, is_decided) =
        (report.columns(), report.by_contestant(), !report.decisions.is_empty());
    let mut header = Vec::from(["rank", "contestant", "id"].map(String::from));
    header.extend(columns.iter().map(|column| inert(column.name)));
    header.extend(
        ["total", "notes", "raw total", "decision"]
            .map(String::from)
            .into_iter()
            .take(if is_decided { 4 } else { 2 }),
    );
    writer.write_record(header)?;
    let mut likeness = HashMap::new();
    for copies in attention::copies(report) {
        let note = if copies.are_identical {
            "identical to another source"
        } else {
            "the same as another source but for names, comments and layout"
        };
        likeness.extend(
            copies
                .submissions
                .iter()
                .map(|it| ((it.contestant.as_str(), it.problem.as_str()), note)),
        );
    }
    let number =
        |points: Option<Points>| points.map(|points| points.to_string()).unwrap_or_default();
    for standing in &report.ranking {
        let (name, contestant) =
            (standing.contestant.as_str(), by_contestant.contestant(&standing.contestant));
        let rank = standing.rank.map(|rank| rank.to_string()).unwrap_or_default();
        let mut row = vec![rank, inert(name), inert(&contestant.id.unwrap_or_default())];
        row.extend(columns.iter().map(|column| match by_contestant.find(name, column.name) {
            None => absence(&by_contestant, name, column.name).to_owned(),
            Some(it) if it.score.is_some() => number(it.score),
            Some(it) => if it.has_judge_error() { Verdict::Je } else { Verdict::Skip }.to_string(),
        }));
        let mut notes: Vec<String> = Vec::from_iter(contestant.late.then(|| "late".to_owned()));
        for column in &columns {
            let copied = likeness.get(&(name, column.name)).map(|note| (*note).to_owned());
            notes.extend(
                notes_on(&by_contestant, name, column)
                    .into_iter()
                    .chain(copied)
                    .map(|note| format!("{}: {note}", column.name)),
            );
        }
        notes.extend(
            skipping(report)
                .filter(|_| !report.only_tests.is_empty())
                .map(|it| format!("skipped {it}")),
        );
        notes.extend(report.is_unconfined().then(|| "judged without a sandbox".to_owned()));
        row.extend([number(standing.total), inert(&notes.join(" / "))]);
        if is_decided {
            let decision = decisions::summary(report, &by_contestant, standing);
            row.extend([
                number(if decision.is_some() { standing.raw_total } else { standing.total }),
                inert(&decision.unwrap_or_default()),
            ]);
        }
        writer.write_record(row)?;
    }
    Ok(writer.flush()?)
}

fn notes_on(by_contestant: &ByContestant<'_>, name: &str, column: &Column<'_>) -> Vec<String> {
    let Some(submission) = by_contestant.find(name, column.name) else {
        return by_contestant
            .unjudged(name, column.name)
            .iter()
            .map(|it| format!("{} was not judged ({})", it.path, it.reason))
            .collect();
    };
    let skipped = submission.tests.iter().filter(|test| test.verdict == Verdict::Skip).count();
    let notes = [
        (submission.verdict == Verdict::Ce).then(|| "does not compile".to_owned()),
        submission.constant_output.then(|| "same answer on every test".to_owned()),
        submission.rivals_warning(),
        submission.unjudged_warning(),
        (skipped > 0).then(|| format!("{} skipped", text::count(skipped, "test"))),
    ];
    notes
        .into_iter()
        .flatten()
        .chain(submission.near_misses.iter().map(|it| it.describe()))
        .collect()
}

/// Text that no spreadsheet takes for a formula, even one that splits cells at semicolons.
pub(super) fn inert(text: &str) -> String {
    let starts_formula = |piece: &str| {
        piece
            .trim_start_matches([' ', '"', '\u{a0}', '\u{3000}'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let line = text::one_line(text, 1000);
    line.split_inclusive(';')
        .map(|piece| if starts_formula(piece) { format!("'{piece}") } else { piece.to_owned() })
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_name_becomes_a_formula() {
        for (name, cell) in
            [("=1+1", "'=1+1"), ("\t@x", "' @x"), ("a;-2", "a;'-2"), ("team-07", "team-07")]
        {
            assert_eq!(super::inert(name), cell);
        }
    }
}
