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
    pub maximum: Cell,
    /// Those that may hold a team's name.
    pub groups: Vec<usize>,
}

impl Columns {
    pub fn find(header: &Row, body: &[Row], chosen: Option<&str>) -> Result<Self> {
        let chosen = chosen.map(|name| named(header, name)).transpose()?;
        match heading(header, "ID").filter(|_| heading(header, "Section").is_some()) {
            Some(id) => canvas(header, body, id, chosen),
            None => moodle(header, body, chosen),
        }
    }
}

pub fn heading(header: &Row, name: &str) -> Option<usize> {
    header.iter().position(|cell| cell.plain().eq_ignore_ascii_case(name))
}

/// Canvas's number after the name may be left out.
pub fn named(header: &Row, name: &str) -> Result<usize> {
    let headings: Vec<String> = header.iter().map(Cell::plain).collect();
    let is_named = |index: &usize| {
        headings[*index] == name || headings[*index].starts_with(&format!("{name} ("))
    };
    match (0..header.len()).filter(is_named).collect::<Vec<usize>>()[..] {
        [index] => Ok(index),
        [] => bail!(
            "it has no column called {name}{}",
            text::suggestion(name, headings.iter().map(String::as_str))
        ),
        _ => bail!("it has more than one column called {name}"),
    }
}

fn canvas(header: &Row, body: &[Row], id: usize, chosen: Option<usize>) -> Result<Columns> {
    let maxima = body.iter().find(|row| row[0].plain().contains("Points Possible"));
    let maxima = maxima.context("it has no row of Points Possible to scale the grades to")?;
    let is_assignment = |index: &usize| {
        let has_id = header[*index]
            .plain()
            .strip_suffix(')')
            .is_some_and(|it| it.ends_with(|c: char| c.is_ascii_digit()));
        has_id || maxima[*index].number().is_some()
    };
    let assignments: Vec<usize> =
        (id + 1..header.len().min(maxima.len())).filter(is_assignment).collect();
    let names: Vec<String> = assignments.iter().map(|&index| header[index].plain()).collect();
    let grade = match (chosen, &assignments[..]) {
        (Some(index), _) if assignments.contains(&index) => index,
        (None, &[index]) => index,
        (_, []) => bail!("it has no assignment with points"),
        _ => bail!(
            "say which assignment to fill with --gradebook-column; there are {}",
            names.join(", ")
        ),
    };
    let has_points = maxima[grade].number().is_some_and(|points| points > 0.0);
    ensure!(
        has_points,
        "{} is worth no points: give it some in Canvas, and export again",
        header[grade].plain()
    );
    Ok(Columns {
        platform: Platform::Canvas,
        id,
        name: 0,
        grade,
        maximum: maxima[grade].clone(),
        groups: Vec::new(),
    })
}

/// The headings are in the site's language, but the maximum always follows the grade.
fn moodle(header: &Row, body: &[Row], chosen: Option<usize>) -> Result<Columns> {
    let constant = |index: usize| {
        let first =
            body.first()?.get(index).filter(|cell| cell.number().is_some_and(|it| it > 0.0))?;
        body.iter()
            .all(|row| row.get(index).is_some_and(|cell| cell.number() == first.number()))
            .then_some(first)
    };
    // Where everybody has the same grade, two such columns stand side by side.
    let is_maximum = |index: &usize| constant(*index).is_some() && constant(index + 1).is_none();
    let maxima: Vec<usize> = (2..header.len())
        .filter(is_maximum)
        .filter(|it| chosen.is_none_or(|grade| *it == grade + 1))
        .collect();
    ensure!(
        heading(header, "Scale").is_none(),
        "the assignment is graded on a scale of words, which is not supported"
    );
    let maximum = match (heading(header, "Maximum Grade"), &maxima[..]) {
        (Some(index), _) | (None, &[index]) => index,
        (None, []) => bail!(
            "it is neither a Moodle grading worksheet, with a Maximum Grade, nor a Canvas export"
        ),
        _ => bail!("say which column holds the grades with --gradebook-column"),
    };
    let (id, grade) = (
        heading(header, "Identifier").unwrap_or(0),
        chosen.or(heading(header, "Grade")).unwrap_or(maximum.saturating_sub(1)),
    );
    ensure!(grade != maximum && grade > id, "{} is not a column of grades", header[grade].plain());
    // With anonymous marking there are no names.
    let is_english = heading(header, "Identifier").is_some();
    Ok(Columns {
        platform: Platform::Moodle,
        name: heading(header, "Full name").unwrap_or(if is_english { id } else { 1 }),
        maximum: constant(maximum)
            .context("its Maximum Grade is not one number for everybody")?
            .clone(),
        groups: if is_english {
            Vec::from_iter(heading(header, "Group"))
        } else {
            (2..grade).collect()
        },
        id,
        grade,
    })
}
