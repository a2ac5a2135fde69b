//! Fills the grades into a copy of a teacher's own Moodle worksheet or Canvas export.

mod columns;
mod table;

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;

use self::columns::Columns;
use self::table::{Cell, Table};
use super::{csv, decisions};
use crate::report::{Contestant, Platform, Report, Standing};
use crate::text;

/// Opens the judge's part of a comment, by which a later grading finds it.
const COMMENT_MARK: &str = "[verdikt: ";

pub struct Gradebook {
    table: Table,
    platform: Platform,
    students: Vec<Student>,
    pub column: String,
    pub maximum: f64,
    decimal_comma: bool,
    lacks_comments: bool,
}

/// Where a line of feedback goes.
pub enum Comments<'a> {
    Nowhere,
    Usual,
    Column(&'a str),
}

pub struct Student {
    pub id: String,
    pub name: String,
    /// Whatever else could be a folder's name: an address, a login.
    aliases: Vec<String>,
    groups: Vec<String>,
    grade: Cell,
    comment: Option<Cell>,
    is_locked: bool,
    is_late: bool,
}

#[derive(Default)]
pub struct Filled {
    pub bytes: Vec<u8>,
    pub count: usize,
    /// Each with its old and new grade.
    pub replaced: Vec<String>,
    /// Whoever did not get a grade, and why.
    pub left_out: Vec<String>,
    /// What to know before uploading.
    pub advice: Vec<String>,
}

impl Student {
    /// Platforms reorder names and drop letters, so one word in common will do.
    fn could_be(&self, contestant: &str) -> bool {
        let letters = |name: &str| {
            name.nfkd()
                .filter(|c| c.is_alphabetic() || *c == ' ')
                .collect::<String>()
                .to_lowercase()
        };
        let (own, known) = (
            letters(contestant).replace(' ', ""),
            letters(&format!("{} {}", self.name, self.aliases.join(" "))),
        );
        let is_in_own = |word: &str| word.len() > 1 && own.contains(word);
        own.is_empty()
            || known.split(' ').any(|word| {
                is_in_own(word) || is_in_own(&word.replace(|c: char| !c.is_ascii(), ""))
            })
    }
}

impl Gradebook {
    pub fn parse(original: Vec<u8>, column: Option<&str>, comments: &Comments<'_>) -> Result<Self> {
        let table = Table::parse(original);
        let (header, body) = table.rows.split_first().context("it is empty")?;
        let Columns { platform, id, name, grade, maximum, groups } =
            Columns::find(header, body, column)?;
        let comment = match comments {
            Comments::Nowhere => None,
            Comments::Usual => columns::heading(header, "Feedback comments"),
            Comments::Column(name) => Some(columns::named(header, name)?),
        };
        ensure!(
            comment.is_none_or(|it| it > grade + 1),
            "the column for comments must be a later one than the grade and its maximum"
        );
        let unlocked = columns::heading(header, "Grade can be changed");
        let status = columns::heading(header, "Status");
        let student = |row: &Vec<Cell>| {
            // Moodle puts the word for participant before the number; spreadsheets add a fraction.
            let id = row.get(id)?.plain();
            let id = id
                .trim_start_matches(|c: char| platform == Platform::Moodle && !c.is_ascii_digit())
                .trim_end_matches(".0");
            let is_alias =
                |(index, _): &(usize, &Cell)| columns::heading(header, "Group") != Some(*index);
            Some(Student {
                id: Some(id.to_owned()).filter(|id| !id.is_empty())?,
                name: row.get(name)?.plain(),
                aliases: row
                    .iter()
                    .enumerate()
                    .take(grade.min(4))
                    .filter(is_alias)
                    .map(|(_, cell)| folded(&cell.plain()))
                    .collect(),
                groups: groups
                    .iter()
                    .filter_map(|index| row.get(*index))
                    .map(|cell| folded(&cell.plain()))
                    .collect(),
                is_locked: unlocked
                    .and_then(|index| row.get(index))
                    .is_some_and(|cell| cell.plain() == "No"),
                is_late: status
                    .and_then(|index| row.get(index))
                    .is_some_and(|cell| cell.plain().split([' ', ',']).any(|word| word == "late")),
                grade: row.get(grade)?.clone(),
                comment: comment.and_then(|index| row.get(index)).cloned(),
            })
        };
        Ok(Self {
            students: body.iter().filter_map(student).collect(),
            column: header[grade].plain(),
            maximum: maximum.number().unwrap_or_default(),
            decimal_comma: maximum.has_decimal_comma(),
            lacks_comments: matches!(comments, Comments::Usual)
                && comment.is_none()
                && columns::heading(header, "Identifier").is_none(),
            platform,
            table,
        })
    }

    /// The one student, or the members of the team. An id decides alone; only a contestant
    /// without one is matched by name.
    pub fn students_of(&self, contestant: &Contestant) -> Result<Vec<&Student>, String> {
        let (name, plain) = (&contestant.name, folded(contestant.plain_name()));
        let is_own = |student: &&Student| match &contestant.id {
            Some(id) => student.id == *id,
            None => student.id == *name || student.aliases.contains(&plain),
        };
        let own: Vec<&Student> = self.students.iter().filter(is_own).collect();
        // A team's number is unrelated to any participant's.
        let team: Vec<&Student> =
            self.students.iter().filter(|student| student.groups.contains(&plain)).collect();
        match own[..] {
            [student] if folded(&student.name) == plain => Ok(own),
            _ if !team.is_empty() => Ok(team),
            [student] if student.could_be(name) => Ok(own),
            [student] => Err(format!(
                "{name} has the id of {}, but another name, as a team would",
                student.name
            )),
            [] => Err(format!("{name} is not in the gradebook")),
            _ => Err(format!("{name} matches more than one row of the gradebook")),
        }
    }

    /// Moodle marks lateness in the worksheet, and not in the download.
    pub fn mark_late(&self, contestants: &mut [Contestant]) {
        for contestant in contestants {
            contestant.late |=
                self.students_of(contestant).is_ok_and(|own| own.iter().any(|it| it.is_late));
        }
    }

    /// `earlier` is the copy that this one replaces, which the teacher may have edited.
    pub fn fill(&self, report: &Report, earlier: Option<&Self>) -> Result<Filled> {
        let (most, by_contestant) = (report.max_total().0, report.by_contestant());
        ensure!(most > 0.0, "the problems have no highest score to scale the grades from");
        let (mut filled, mut matches) = (Filled::default(), HashMap::<&str, Vec<_>>::new());
        for standing in &report.ranking {
            match self.students_of(&by_contestant.contestant(&standing.contestant)) {
                Ok(students) => {
                    students.iter().for_each(|it| matches.entry(&it.id).or_default().push(standing))
                }
                Err(cause) => filled.left_out.push(cause),
            }
        }
        let mut changes = Vec::new();
        for Student { id, name, grade, comment, is_locked, .. } in &self.students {
            let old = grade.plain();
            let (standing, total) = match matches.get(id.as_str()).map_or(&[][..], Vec::as_slice) {
                [standing @ Standing { total: Some(total), .. }] => (standing, total),
                others => {
                    filled.left_out.push(match others.len() {
                        0 => format!("{name} ({id}) has no submission in these results"),
                        1 => format!(
                            "{} could not be judged, and is left as it was",
                            others[0].contestant
                        ),
                        _ => format!(
                            "{name} matches more than one contestant, and is left as it was"
                        ),
                    });
                    continue;
                }
            };
            let new = self.grade(total.0 / most);
            if grade.number().is_none() && !["", "-"].contains(&old.as_str()) {
                filled.left_out.push(format!(
                    "{name} ({id}) is marked {old}, which stays; the grade would be {new}"
                ));
                continue;
            }
            if *is_locked {
                filled
                    .left_out
                    .push(format!("{name} ({id}) is locked in Moodle; the grade would be {new}"));
                continue;
            }
            let copied = earlier
                .iter()
                .flat_map(|it| &it.students)
                .find(|it| it.id == *id)
                .map(|it| it.grade.plain());
            filled.replaced.extend(
                copied
                    .filter(|it| *it != old && *it != new)
                    .map(|it| format!("{name} ({id}): {it}, in the earlier copy, becomes {new}")),
            );
            let differs =
                grade.number().is_some_and(|old| Ok(old) != new.replace(',', ".").parse());
            filled.replaced.extend(differs.then(|| format!("{name} ({id}): {old} becomes {new}")));
            filled.count += 1;
            changes.push((grade, new));
            changes.extend(comment.as_ref().map(|cell| {
                (
                    cell,
                    with_feedback(
                        &cell.text,
                        &decisions::feedback_line(report, &by_contestant, standing),
                    ),
                )
            }));
        }
        Ok(Filled { bytes: self.table.with_cells(changes), advice: self.advice(), ..filled })
    }

    fn grade(&self, share: f64) -> String {
        // Moodle skips a grade that rounding has put above the maximum.
        let hundredths = (share.clamp(0.0, 1.0) * self.maximum * 100.0)
            .round()
            .min((self.maximum * 100.0 + 1e-6).floor());
        let grade = format!("{:.2}", hundredths / 100.0);
        if self.decimal_comma { grade.replace('.', ",") } else { grade }
    }

    fn advice(&self) -> Vec<String> {
        let oddities = Some(self.table.oddities().join(" and ")).filter(|it| !it.is_empty());
        let advice = match self.platform {
            Platform::Canvas => vec![
                Some("Canvas takes every column as it stands, so an old export undoes later marking of other assignments: use a fresh one, or delete their columns.".to_owned()),
                oddities.map(|it| format!("The file is {it}; Canvas reads UTF-8, with commas or semicolons.")),
            ],
            _ => vec![
                Some("Moodle skips stale rows: those that were graded or given feedback after this worksheet was downloaded. Use a fresh one, or tick \"Allow updating records that have been modified more recently\". Upload it before any feedback files.".to_owned()),
                oddities.map(|it| format!("The file is {it}: say so in the upload form.")),
                self.lacks_comments.then(|| "No feedback was added: name the column for it with --gradebook-comments.".to_owned()),
            ],
        };
        advice.into_iter().flatten().collect()
    }
}

/// Keeps all that the teacher wrote. Moodle shows the cell as HTML.
fn with_feedback(comment: &str, line: &str) -> String {
    let line = maud::html! { (csv::inert(&line.replace('[', "(").replace(']', ")"))) }
        .into_string()
        .replace("&quot;", "\"");
    let earlier = comment
        .split_once(COMMENT_MARK)
        .and_then(|(before, rest)| Some((before, rest.split_once(']')?.1)));
    match earlier {
        Some((before, after)) => format!("{before}{COMMENT_MARK}{line}]{after}"),
        None if comment.is_empty() => format!("{COMMENT_MARK}{line}]"),
        None => format!("{comment} {COMMENT_MARK}{line}]"),
    }
}

/// In a download, Moodle writes spaces for a name's underscores, and drops what a file name cannot hold.
fn folded(name: &str) -> String {
    text::composed(name)
        .to_lowercase()
        .replace('_', " ")
        .replace(['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/', '*', '?'], "")
}
