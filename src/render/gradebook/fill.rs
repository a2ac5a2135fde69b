//! Puts the grades, and a line of feedback, into a copy of the gradebook.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::{Gradebook, Student};
use crate::gradesheet::{Gradesheet, Row};
use crate::notice::{Notice, Upload};
use crate::render::{csv, words};
use crate::report::Platform;
use crate::view::{ContestantView, Secrets};

/// Opens the judge's part of a comment, by which a later grading finds it.
const COMMENT_MARK: &str = "[verdikt: ";

#[derive(Default)]
pub struct Filled {
    pub bytes: Vec<u8>,
    pub count: usize,
    /// Each with its old and new grade.
    pub replaced: Vec<Notice>,
    /// Whoever did not get a grade, and why.
    pub left_out: Vec<Notice>,
    /// What to know before uploading.
    pub advice: Vec<Notice>,
}

impl Gradebook {
    /// `earlier` is the copy that this one replaces, which the teacher may have edited.
    pub fn fill(&self, sheet: &Gradesheet<'_>, earlier: Option<&Self>) -> Result<Filled> {
        ensure!(
            sheet.max_total.0 > 0.0,
            "the problems have no highest score to scale the grades from"
        );
        let mut filled = Filled { advice: self.advice(), ..Filled::default() };

        let mut rows_by_id: HashMap<&str, Vec<&Row<'_>>> = HashMap::new();
        for row in &sheet.rows {
            match self.students_of(&row.contestant) {
                Ok(students) => {
                    for student in students {
                        rows_by_id.entry(&student.id).or_default().push(row);
                    }
                }
                Err(cause) => filled.left_out.push(cause.into()),
            }
        }

        let mut changes = Vec::new();
        for student in &self.students {
            let rows = rows_by_id.get(student.id.as_str()).map_or(&[][..], Vec::as_slice);
            let (row, grade) = match self.grade_of(student, rows, sheet) {
                Ok(found) => found,
                Err(cause) => {
                    filled.left_out.push(cause.into());
                    continue;
                }
            };
            filled.count += 1;
            filled.replaced.extend(replaced_grades(student, &grade, earlier));
            changes.push((&student.grade, grade));
            if let Some(comment) = &student.comment {
                let line =
                    words::feedback_line(&ContestantView::of(sheet, row, Secrets::AllButSamples));
                changes.push((comment, with_feedback(&comment.text, &line)));
            }
        }
        filled.bytes = self.table.with_cells(changes);
        Ok(filled)
    }

    /// The student's row of the gradesheet and the text for the cell, or why the cell stays.
    /// `rows` are all that match the student.
    fn grade_of<'r>(
        &self,
        student: &Student,
        rows: &[&'r Row<'r>],
        sheet: &Gradesheet<'_>,
    ) -> Result<(&'r Row<'r>, String), Upload> {
        let row = match rows {
            [row] => row,
            [] => return Err(Upload::NoSubmission { student: student.name_and_id() }),
            _ => return Err(Upload::SeveralContestants { student: student.name.clone() }),
        };
        let Some(total) = row.total else {
            return Err(Upload::GradeHeld { contestant: row.name().to_owned() });
        };

        let grade = self.scaled(total.0 / sheet.max_total.0);
        let mark = student.grade.plain();
        if student.grade.number().is_none() && !["", "-"].contains(&mark.as_str()) {
            return Err(Upload::MarkStays { student: student.name_and_id(), mark, grade });
        }
        if student.is_locked {
            return Err(Upload::Locked { student: student.name_and_id(), grade });
        }
        Ok((row, grade))
    }

    fn scaled(&self, share: f64) -> String {
        let hundredths = (share.clamp(0.0, 1.0) * self.maximum * 100.0).round();
        // Moodle skips a grade that rounding has put above the maximum.
        let most = (self.maximum * 100.0 + 1e-6).floor();
        let grade = format!("{:.2}", hundredths.min(most) / 100.0);
        if self.decimal_comma { grade.replace('.', ",") } else { grade }
    }

    fn advice(&self) -> Vec<Notice> {
        let oddities = self.table.oddities();
        let mut advice = Vec::new();
        if self.platform == Platform::Canvas {
            advice.push(Upload::CanvasTakesEveryColumn);
            if !oddities.is_empty() {
                advice.push(Upload::UnusualForCanvas { oddities });
            }
        } else {
            advice.push(Upload::MoodleSkipsStaleRows);
            if !oddities.is_empty() {
                advice.push(Upload::UnusualForMoodle { oddities });
            }
            if self.lacks_comments {
                advice.push(Upload::NoCommentColumn);
            }
        }
        advice.into_iter().map(Notice::from).collect()
    }
}

/// The other grades that the student has, in the earlier copy and in the gradebook.
fn replaced_grades(student: &Student, grade: &str, earlier: Option<&Gradebook>) -> Vec<Notice> {
    let mut replaced = Vec::new();
    let name = || student.name_and_id();
    let in_gradebook = student.grade.plain();

    let copied = earlier.and_then(|copy| copy.students.iter().find(|one| one.id == student.id));
    if let Some(old) = copied.map(|copied| copied.grade.plain())
        && old != in_gradebook
        && old != grade
    {
        replaced
            .push(Upload::EditedCopyReplaced { student: name(), old, new: grade.into() }.into());
    }
    if let Some(number) = student.grade.number()
        && Ok(number) != grade.replace(',', ".").parse()
    {
        let notice =
            Upload::GradeReplaced { student: name(), old: in_gradebook, new: grade.into() };
        replaced.push(notice.into());
    }
    replaced
}

/// Keeps all that the teacher wrote. Moodle shows the cell as HTML.
fn with_feedback(comment: &str, line: &str) -> String {
    let line = csv::inert(&line.replace('[', "(").replace(']', ")"));
    let line = maud::html! { (line) }.into_string().replace("&quot;", "\"");

    if let Some((before, rest)) = comment.split_once(COMMENT_MARK)
        && let Some((_, after)) = rest.split_once(']')
    {
        return format!("{before}{COMMENT_MARK}{line}]{after}");
    }
    let space = if comment.is_empty() { "" } else { " " };
    format!("{comment}{space}{COMMENT_MARK}{line}]")
}
