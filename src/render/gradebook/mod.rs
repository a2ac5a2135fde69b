//! A teacher's own Moodle worksheet or Canvas export, into a copy of which the grades are filled.

mod columns;
mod delay;
mod fill;
mod student;
mod table;

use anyhow::{Context, Result, ensure};

use self::columns::Columns;
use self::student::{Student, folded};
use self::table::Table;
use crate::notice::Upload;
use crate::report::{Contestant, Lateness, Platform};

pub struct Gradebook {
    table: Table,
    pub platform: Platform,
    students: Vec<Student>,
    /// The heading of the column of grades.
    pub column: String,
    pub maximum: f64,
    decimal_comma: bool,
    /// The headings are not in English, so the column for comments may have been overlooked.
    lacks_comments: bool,
}

/// Where a line of feedback goes.
pub enum Comments<'a> {
    Nowhere,
    Usual,
    Column(&'a str),
}

impl Gradebook {
    pub fn parse(original: Vec<u8>, column: Option<&str>, comments: &Comments<'_>) -> Result<Self> {
        let table = Table::parse(original);
        let (header, body) = table.rows.split_first().context("it is empty")?;
        let columns = Columns::find(header, body, column)?;
        let comment = match comments {
            Comments::Nowhere => None,
            Comments::Usual => columns::heading(header, "Feedback comments"),
            Comments::Column(name) => Some(columns::named(header, name)?),
        };
        ensure!(
            comment.is_none_or(|comment| comment > columns.grade + 1),
            "the column for comments must come after the grade and its maximum"
        );

        let is_english = columns::heading(header, "Identifier").is_some();
        Ok(Self {
            platform: columns.platform,
            students: body.iter().filter_map(|row| Student::read(row, &columns, comment)).collect(),
            column: header[columns.grade].plain(),
            maximum: columns.maximum.number().unwrap_or_default(),
            decimal_comma: columns.maximum.has_decimal_comma(),
            lacks_comments: matches!(comments, Comments::Usual) && comment.is_none() && !is_english,
            table,
        })
    }

    /// The one student, or the members of the team. An id decides alone; only a contestant
    /// without one is matched by name.
    pub fn students_of(&self, contestant: &Contestant) -> Result<Vec<&Student>, Upload> {
        let name = &contestant.name;
        let plain = folded(contestant.plain_name());
        let matches = |student: &&Student| match &contestant.id {
            Some(id) => student.id == *id,
            None => student.id == *name || student.aliases.contains(&plain),
        };
        let found: Vec<&Student> = self.students.iter().filter(matches).collect();
        // A team's number is unrelated to any participant's.
        let team: Vec<&Student> =
            self.students.iter().filter(|student| student.groups.contains(&plain)).collect();

        match found[..] {
            [student] if folded(&student.name) == plain => Ok(found),
            _ if !team.is_empty() => Ok(team),
            [student] if student.could_be(name) => Ok(found),
            [student] => Err(Upload::IdWithOtherName {
                contestant: name.clone(),
                student: student.name.clone(),
            }),
            [] => Err(Upload::NotInGradebook { contestant: name.clone() }),
            _ => Err(Upload::SeveralRows { contestant: name.clone() }),
        }
    }

    /// Whether any of the contestants is a group of the worksheet, and not a student.
    pub fn has_teams(&self, contestants: &[Contestant]) -> bool {
        contestants.iter().any(|contestant| {
            let name = folded(contestant.plain_name());
            self.students.iter().any(|student| student.groups.contains(&name))
        })
    }

    /// Moodle marks lateness in the worksheet, and not in the download.
    pub fn lateness_of(&self, contestant: &Contestant) -> Lateness {
        let students = self.students_of(contestant).unwrap_or_default();
        students.iter().map(|student| student.lateness).fold(Lateness::Unknown, delay::of_team)
    }
}
