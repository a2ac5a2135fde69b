//! The scoreboard for a spreadsheet.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;

use super::words;
use crate::gradesheet::{Cell, Conditions, Gradesheet, Hold, Row, Status};
use crate::notice::{Entry, Notice};
use crate::report::{Points, Verdict};
use crate::text;

/// The note for each submission that may be a copy, by contestant and problem.
type CopyNotes<'a> = HashMap<(&'a str, &'a str), &'static str>;

/// A problem's column holds what its tests gave, and `total` the final grade.
pub fn write(sheet: &Gradesheet<'_>, out: &mut dyn Write) -> Result<()> {
    // Without the mark, Excel reads the file in a legacy encoding.
    out.write_all("\u{feff}".as_bytes())?;
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    let has_decisions = sheet.rows.iter().any(Row::is_decided);

    let mut header = Vec::from(["rank", "contestant", "id"].map(String::from));
    header.extend(sheet.columns.iter().map(|column| inert(column.name)));
    header.extend(["total", "notes"].map(String::from));
    if has_decisions {
        header.extend(["raw total", "decision"].map(String::from));
    }
    writer.write_record(header)?;

    let copies = copy_notes(sheet);
    let for_everybody = notes_on_grading(&sheet.conditions);
    for row in &sheet.rows {
        let mut record = vec![
            row.rank.map(|rank| rank.to_string()).unwrap_or_default(),
            inert(row.name()),
            inert(row.contestant.id.as_deref().unwrap_or_default()),
        ];
        record.extend(row.cells.iter().map(raw_score));
        record.push(number(row.total));
        let notes = [notes_on_row(sheet, row, &copies), for_everybody.clone()].concat();
        record.push(inert(&notes.join(" / ")));
        if has_decisions {
            let decision = sheet.decided(row).map(|decided| words::decision(&decided));
            record.extend([number(row.raw_total), inert(&decision.unwrap_or_default())]);
        }
        writer.write_record(record)?;
    }
    Ok(writer.flush()?)
}

fn number(points: Option<Points>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}

/// A held grade is a word, so that no formula adds it up as a 0.
fn raw_score(cell: &Cell<'_>) -> String {
    match cell.tested {
        Status::Held(Hold::JudgeError) => Verdict::Je.to_string(),
        Status::Held(Hold::NotRun) => Verdict::Skip.to_string(),
        Status::Held(Hold::UnjudgedFile) | Status::Missing => words::absence(cell.tested).into(),
        Status::Scored(_) | Status::Overridden(_) => number(cell.work.score()),
    }
}

fn copy_notes<'a>(sheet: &Gradesheet<'a>) -> CopyNotes<'a> {
    let mut notes = CopyNotes::new();
    for copies in sheet.copies() {
        let note = if copies.are_identical() {
            "identical to another source"
        } else {
            "the same as another source but for names, comments and layout"
        };
        for submission in copies.by_problem.into_iter().flatten() {
            notes.insert((&submission.contestant, &submission.problem), note);
        }
    }
    notes
}

fn notes_on_grading(conditions: &Conditions<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    if !conditions.only_tests.is_empty() {
        notes.extend(words::skipped_tests(conditions).map(|tests| format!("skipped {tests}")));
    }
    if conditions.is_unconfined() {
        notes.push("judged without a sandbox".to_owned());
    }
    notes
}

fn notes_on_row(sheet: &Gradesheet<'_>, row: &Row<'_>, copies: &CopyNotes<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    if row.contestant.late {
        notes.push("late".to_owned());
    }
    for cell in &row.cells {
        let problem = cell.column.name;
        let mut own = notes_on_cell(sheet, cell);
        own.extend(copies.get(&(row.name(), problem)).map(|note| note.to_string()));
        notes.extend(own.into_iter().map(|note| format!("{problem}: {note}")));
    }
    notes
}

fn notes_on_cell(sheet: &Gradesheet<'_>, cell: &Cell<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    let Some(submission) = cell.submission() else {
        for file in &cell.work.holding {
            notes.push(format!("{} was not judged ({})", file.path, file.reason));
        }
        return notes;
    };

    if submission.verdict == Verdict::Ce {
        notes.push("does not compile".to_owned());
    }
    if submission.constant_output {
        notes.push("same answer on every test".to_owned());
    }
    notes.extend(sheet.notices_of_choice(&cell.work).iter().map(Notice::to_string));
    let skipped = submission.tests.iter().filter(|test| test.verdict == Verdict::Skip).count();
    if skipped > 0 {
        notes.push(format!("{} skipped", text::count(skipped, "test")));
    }
    for &near_miss in &submission.near_misses {
        notes.push(Notice::from(Entry::NearMiss(near_miss)).to_string());
    }
    notes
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
