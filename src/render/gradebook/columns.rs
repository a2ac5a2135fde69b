//! Which columns of a Moodle worksheet or a Canvas export hold what.

use anyhow::{Context, Result, bail, ensure};

use super::table::{Cell, Row};
use crate::report::Platform;
use crate::text;

pub struct Columns {
    pub platform: Platform,
    pub id: usize,
    pub name: usize,
    pub grade: usize,
    /// The highest grade.
    pub maximum: Cell,
    /// Those that may hold a team's name.
    pub possible_groups: Vec<usize>,
    // The last three are known only by their English headings.
    pub group: Option<usize>,
    pub status: Option<usize>,
    pub can_be_changed: Option<usize>,
}

impl Columns {
    /// `chosen` is the heading of the column of grades, if the user has named one.
    pub fn find(header: &Row, body: &[Row], chosen: Option<&str>) -> Result<Self> {
        let chosen = chosen.map(|name| named(header, name)).transpose()?;
        match (heading(header, "ID"), heading(header, "Section")) {
            (Some(id), Some(_)) => canvas(header, body, id, chosen),
            _ => moodle(header, body, chosen),
        }
    }
}

pub fn heading(header: &Row, name: &str) -> Option<usize> {
    header.iter().position(|cell| cell.plain().eq_ignore_ascii_case(name))
}

/// Canvas's number after the name may be left out.
pub fn named(header: &Row, name: &str) -> Result<usize> {
    let headings: Vec<String> = header.iter().map(Cell::plain).collect();
    let mut found = Vec::new();
    for (column, heading) in headings.iter().enumerate() {
        if heading == name || heading.starts_with(&format!("{name} (")) {
            found.push(column);
        }
    }
    match found[..] {
        [column] => Ok(column),
        [] => {
            let suggestion = text::suggestion(name, headings.iter().map(String::as_str));
            bail!("it has no column called {name}{suggestion}")
        }
        _ => bail!("it has more than one column called {name}"),
    }
}

fn canvas(header: &Row, body: &[Row], id: usize, chosen: Option<usize>) -> Result<Columns> {
    let maxima = body.iter().find(|row| row[0].plain().contains("Points Possible"));
    let maxima = maxima.context("it has no row of Points Possible to scale the grades to")?;

    let mut assignments = Vec::new();
    for column in id + 1..header.len().min(maxima.len()) {
        if ends_with_number(&header[column].plain()) || maxima[column].number().is_some() {
            assignments.push(column);
        }
    }
    let grade = match (chosen, &assignments[..]) {
        (Some(column), _) if assignments.contains(&column) => column,
        (None, &[column]) => column,
        (_, []) => bail!("it has no assignment with points"),
        _ => {
            let names: Vec<String> = assignments.iter().map(|&one| header[one].plain()).collect();
            let names = names.join(", ");
            bail!("say which assignment to fill with --gradebook-column; there are {names}")
        }
    };
    ensure!(
        maxima[grade].number().is_some_and(|points| points > 0.0),
        "{} is worth no points: give it some in Canvas, and export again",
        header[grade].plain()
    );

    Ok(Columns {
        platform: Platform::Canvas,
        id,
        name: 0,
        grade,
        maximum: maxima[grade].clone(),
        possible_groups: Vec::new(),
        group: None,
        status: None,
        can_be_changed: None,
    })
}

/// As in `Lab 3 (4711)`.
fn ends_with_number(heading: &str) -> bool {
    heading.strip_suffix(')').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()))
}

/// The headings are in the site's language, but the maximum always follows the grade.
fn moodle(header: &Row, body: &[Row], chosen: Option<usize>) -> Result<Columns> {
    ensure!(
        heading(header, "Scale").is_none(),
        "the assignment is graded on a scale of words, which is not supported"
    );
    let maximum = match heading(header, "Maximum Grade") {
        Some(column) => column,
        None => column_of_maximum(header, body, chosen)?,
    };
    let identifier = heading(header, "Identifier");
    let id = identifier.unwrap_or(0);
    let grade = chosen.or(heading(header, "Grade")).unwrap_or(maximum.saturating_sub(1));
    ensure!(grade != maximum && grade > id, "{} is not a column of grades", header[grade].plain());

    let group = heading(header, "Group");
    let maximum = same_number_in(body, maximum);
    Ok(Columns {
        platform: Platform::Moodle,
        id,
        // With anonymous marking there are no names.
        name: heading(header, "Full name").or(identifier).unwrap_or(1),
        grade,
        maximum: maximum.context("its Maximum Grade is not one number for everybody")?.clone(),
        possible_groups: match identifier {
            Some(_) => Vec::from_iter(group),
            None => (2..grade).collect(),
        },
        group,
        status: heading(header, "Status"),
        can_be_changed: heading(header, "Grade can be changed"),
    })
}

/// For headings in another language: the column that has the same number for everybody.
fn column_of_maximum(header: &Row, body: &[Row], grade: Option<usize>) -> Result<usize> {
    let mut found = Vec::new();
    for column in 2..header.len() {
        // Where everybody has the same grade, two such columns stand side by side.
        let is_last =
            same_number_in(body, column).is_some() && same_number_in(body, column + 1).is_none();
        if is_last && grade.is_none_or(|grade| column == grade + 1) {
            found.push(column);
        }
    }
    match found[..] {
        [column] => Ok(column),
        [] => bail!(
            "it is neither a Moodle grading worksheet, with a Maximum Grade, nor a Canvas export"
        ),
        _ => bail!("say which column holds the grades with --gradebook-column"),
    }
}

/// The column's first cell, if every row has the same number above 0 there.
fn same_number_in(body: &[Row], column: usize) -> Option<&Cell> {
    let first = body.first()?.get(column)?;
    let number = first.number().filter(|number| *number > 0.0)?;
    let is_same = |row: &Row| row.get(column).and_then(Cell::number) == Some(number);
    body.iter().all(is_same).then_some(first)
}
