//! Fills the grades into a teacher's own Moodle worksheet or Canvas export.
//!
//! Only the grade cells are replaced, in the file's bytes, so that quoting, line ends and encoding
//! all stay as they were. That is why the cells are found by hand: a CSV reader hides where they lie.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

use crate::report::{Contestant, Report};
use crate::text;

pub struct Gradebook {
    /// UTF-16 is held as UTF-8 while it is edited.
    bytes: Vec<u8>,
    utf16: Option<fn(u16) -> [u8; 2]>,
    students: Vec<Student>,
    pub column: String,
    pub maximum: f64,
    decimal_comma: bool,
}

struct Student {
    id: String,
    name: String,
    /// Whatever else could be a folder's name: an address, a login.
    aliases: Vec<String>,
    grade: Range<usize>,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    pub count: usize,
    /// Whoever did not match, and why.
    pub left_out: Vec<String>,
}

#[derive(Clone, Default)]
struct Cell {
    text: String,
    span: Range<usize>,
}

type Row = Vec<Cell>;

impl Student {
    /// Platforms reorder names and drop letters, so one word in common will do.
    fn could_be(&self, contestant: &str) -> bool {
        let letters = |name: &str| -> String {
            name.nfkd()
                .filter(|c| c.is_ascii_alphabetic() || *c == ' ')
                .collect::<String>()
                .to_lowercase()
        };
        let (own, known) = (
            letters(contestant).replace(' ', ""),
            letters(&format!("{} {}", self.name, self.aliases.join(" "))),
        );
        own.is_empty() || known.split(' ').any(|word| word.len() > 1 && own.contains(word))
    }
}

impl Gradebook {
    pub fn parse(original: Vec<u8>, column: Option<&str>) -> Result<Self> {
        let encoding =
            text::announced_encoding(&original).filter(|it| [UTF_16LE, UTF_16BE].contains(it));
        let utf16 = encoding.map(|it| {
            if it == UTF_16LE { u16::to_le_bytes as fn(u16) -> [u8; 2] } else { u16::to_be_bytes }
        });
        let bytes = encoding.map_or(original.clone(), |it| {
            it.decode_without_bom_handling(&original).0.into_owned().into_bytes()
        });
        let tables = [b',', b';', b'\t'].map(|delimiter| rows(&bytes, delimiter));
        let table = tables
            .into_iter()
            .rev()
            .max_by_key(|table| table.first().map_or(0, Vec::len))
            .unwrap_or_default();
        let (header, body) = table.split_first().context("it is empty")?;
        let find = |name: &str| header.iter().position(|cell| cell.text.eq_ignore_ascii_case(name));
        let chosen = column.map(|name| choose_column(header, name)).transpose()?;
        let is_canvas = find("ID").is_some() && find("Section").is_some();
        let (grade, maximum) = if is_canvas {
            canvas_columns(header, body, chosen)?
        } else {
            moodle_columns(header, body, chosen)?
        };
        let (id, name) =
            if is_canvas { (find("ID"), Some(0)) } else { (find("Identifier"), find("Full name")) };
        let (id, name) = (id.unwrap_or(0), name.unwrap_or(1));
        let student = |row: &Row| {
            // Moodle puts the word for participant before the number; spreadsheets add a fraction.
            let id = row
                .get(id)?
                .text
                .trim_start_matches(|c: char| !is_canvas && !c.is_ascii_digit())
                .trim_end_matches(".0")
                .to_owned();
            let aliases = row.iter().take(grade.min(4)).map(|cell| folded(&cell.text)).collect();
            Some(Student {
                name: row.get(name)?.text.clone(),
                aliases,
                grade: row.get(grade)?.span.clone(),
                id,
            })
            .filter(|it| !it.id.is_empty())
        };
        Ok(Self {
            students: body.iter().filter_map(student).collect(),
            column: header[grade].text.clone(),
            maximum: number(&maximum).context("its maximum grade is not a number")?,
            decimal_comma: maximum.contains(','),
            bytes,
            utf16,
        })
    }

    pub fn fill(&self, report: &Report) -> Result<Filled> {
        let most = report.max_total().0;
        ensure!(most > 0.0, "the problems have no highest score to scale the grades from");
        let mut grades: Vec<Option<String>> = vec![None; self.students.len()];
        let mut is_matched = vec![false; self.students.len()];
        let mut left_out = Vec::new();
        let contestant = |name: &String| {
            report
                .contestants
                .iter()
                .find(|it| it.name == *name)
                .cloned()
                .unwrap_or(Contestant { name: name.clone(), id: None })
        };
        for standing in &report.ranking {
            let name = &standing.contestant;
            match (&self.rows_of(&contestant(name))[..], standing.total) {
                ([], _) => left_out.push(format!("{name} is not in the gradebook")),
                (&[row], _) if !self.students[row].could_be(name) => left_out.push(format!(
                    "{name} has the id of {}, but another name, as a team would",
                    self.students[row].name
                )),
                (&[row], _) if std::mem::replace(&mut is_matched[row], true) => {
                    grades[row] = None;
                    left_out.push(format!(
                        "{} matches more than one contestant, and is left as it was",
                        self.students[row].name
                    ));
                }
                (&[row], Some(total)) => {
                    grades[row] = Some(self.cell((total.0 / most).clamp(0.0, 1.0) * self.maximum))
                }
                ([_], None) => {
                    left_out.push(format!("{name} could not be judged, and is left as it was"))
                }
                _ => left_out.push(format!("{name} matches more than one row of the gradebook")),
            }
        }
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for ((student, grade), is_matched) in self.students.iter().zip(&grades).zip(is_matched) {
            if let Some(grade) = grade {
                let needs_quotes = self.bytes.get(student.grade.start) == Some(&b'"')
                    || (grade.contains(',') && self.bytes[..student.grade.start].ends_with(b","));
                let quote = if needs_quotes { "\"" } else { "" };
                bytes.extend(
                    [
                        &self.bytes[copied..student.grade.start],
                        format!("{quote}{grade}{quote}").as_bytes(),
                    ]
                    .concat(),
                );
                copied = student.grade.end;
            }
            left_out.extend(
                (!is_matched)
                    .then(|| format!("{} ({}) has no submission", student.name, student.id)),
            );
        }
        bytes.extend(&self.bytes[copied..]);
        if let Some(encode) = self.utf16 {
            bytes = String::from_utf8_lossy(&bytes).encode_utf16().flat_map(encode).collect();
        }
        Ok(Filled { bytes, count: grades.iter().flatten().count(), left_out })
    }

    /// An id decides alone. Only a contestant without one is matched by name.
    fn rows_of(&self, contestant: &Contestant) -> Vec<usize> {
        let name = folded(&contestant.name);
        let matches = |student: &Student| match &contestant.id {
            Some(id) => student.id == *id,
            None => student.id == contestant.name || student.aliases.contains(&name),
        };
        (0..self.students.len()).filter(|&row| matches(&self.students[row])).collect()
    }

    fn cell(&self, grade: f64) -> String {
        // Moodle skips a grade that rounding has put above the maximum.
        let grade = format!(
            "{:.2}",
            ((grade * 100.0).round() / 100.0).min((self.maximum * 100.0 + 1e-6).floor() / 100.0)
        );
        if self.decimal_comma { grade.replace('.', ",") } else { grade }
    }
}

fn choose_column(header: &Row, name: &str) -> Result<usize> {
    let is_named = |index: &usize| {
        header[*index].text == name || header[*index].text.starts_with(&format!("{name} ("))
    };
    match (0..header.len()).filter(is_named).collect::<Vec<usize>>()[..] {
        [index] => Ok(index),
        [] => bail!("it has no column called {name}"),
        _ => bail!("it has more than one column called {name}"),
    }
}

/// The grade's column, and the maximum as it is written.
fn canvas_columns(header: &Row, body: &[Row], chosen: Option<usize>) -> Result<(usize, String)> {
    let maxima = body
        .iter()
        .find(|row| row.first().is_some_and(|cell| cell.text.contains("Points Possible")));
    let maxima = maxima.context("it has no row of Points Possible to scale the grades to")?;
    let assignments: Vec<usize> = (0..header.len().min(maxima.len()))
        .filter(|&index| number(&maxima[index].text).is_some())
        .collect();
    let names = assignments
        .iter()
        .map(|&index| header[index].text.as_str())
        .collect::<Vec<&str>>()
        .join(", ");
    match (chosen, &assignments[..]) {
        (Some(index), _) if assignments.contains(&index) => Ok((index, maxima[index].text.clone())),
        (None, &[index]) => Ok((index, maxima[index].text.clone())),
        (_, []) => bail!("it has no assignment with points"),
        _ => bail!("say which assignment to fill with --gradebook-column; there are {names}"),
    }
}

/// The headings are in the site's language, but the maximum always follows the grade.
fn moodle_columns(header: &Row, body: &[Row], chosen: Option<usize>) -> Result<(usize, String)> {
    let find = |name: &str| header.iter().position(|cell| cell.text.eq_ignore_ascii_case(name));
    let constant = |index: usize| {
        let first = &body.first()?.get(index)?.text;
        let is_constant =
            body.iter().all(|row| row.get(index).is_some_and(|cell| cell.text == *first));
        number(first).filter(|_| is_constant).map(|_| first.clone())
    };
    let maximum = find("Maximum Grade")
        .or_else(|| (2..header.len()).rev().find(|&index| constant(index).is_some()));
    let maximum = maximum.context(
        "it is neither a Moodle grading worksheet, with a Maximum Grade, nor a Canvas export",
    )?;
    let grade = chosen.or(find("Grade")).unwrap_or(maximum.saturating_sub(1));
    Ok((grade, constant(maximum).context("its Maximum Grade is not one number for everybody")?))
}

fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok().filter(|number: &f64| *number > 0.0 && number.is_finite())
}

fn folded(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}

fn rows(bytes: &[u8], delimiter: u8) -> Vec<Row> {
    let first = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut start = first;
    let (mut rows, mut row, mut is_quoted) = (Vec::new(), Row::new(), false);
    for at in first..=bytes.len() {
        let byte = bytes.get(at).copied();
        is_quoted ^= byte == Some(b'"') && bytes[start] == b'"';
        if byte.is_some_and(|byte| is_quoted || ![delimiter, b'\r', b'\n'].contains(&byte)) {
            continue;
        }
        let raw = text::decode(&bytes[start..at]);
        let unquoted = raw
            .strip_prefix('"')
            .and_then(|it| it.strip_suffix('"'))
            .map(|it| it.replace("\"\"", "\""));
        row.push(Cell {
            text: unquoted.as_deref().unwrap_or(&raw).trim().replace('\u{a0}', " "),
            span: start..at,
        });
        start = at + 1;
        if byte != Some(delimiter) {
            rows.push(std::mem::take(&mut row));
        }
    }
    // Excel reads the delimiter from a first line such as `sep=;`.
    rows.retain(|row| {
        row.iter().any(|cell| !cell.text.is_empty() && !cell.text.starts_with("sep="))
    });
    rows
}
