//! A student's row in a gradebook, and whether a contestant is that student.

use unicode_normalization::UnicodeNormalization;

use super::columns::Columns;
use super::delay;
use super::table::{Cell, Row};
use crate::report::{Lateness, Platform};
use crate::text;

/// The first columns of a row tell who it is, and so does an address in a later one.
const ALIAS_COLUMNS: usize = 4;

pub struct Student {
    pub id: String,
    pub name: String,
    /// Whatever else could be a folder's name, such as an address or a login. All are folded.
    pub(super) aliases: Vec<String>,
    /// Folded.
    pub(super) groups: Vec<String>,
    pub(super) grade: Cell,
    pub(super) comment: Option<Cell>,
    pub(super) is_locked: bool,
    pub(super) lateness: Lateness,
}

impl Student {
    /// None for a row that is no student's, such as Canvas's "Points Possible".
    pub(super) fn read(row: &Row, columns: &Columns, comment: Option<usize>) -> Option<Self> {
        let text = |column: Option<usize>| Some(row.get(column?)?.plain());

        // Moodle puts the word for participant before the number; spreadsheets add a fraction.
        let id = row.get(columns.id)?.plain();
        let mut id = id.trim_end_matches(".0");
        if columns.platform == Platform::Moodle {
            id = id.trim_start_matches(|c: char| !c.is_ascii_digit());
        }
        if id.is_empty() {
            return None;
        }

        let mut aliases = Vec::new();
        for (column, cell) in row.iter().enumerate().take(columns.grade) {
            let is_alias = column < ALIAS_COLUMNS || cell.text.contains('@');
            if is_alias && Some(column) != columns.group {
                aliases.push(folded(&cell.plain()));
            }
        }
        let groups = columns.possible_groups.iter().filter_map(|&column| text(Some(column)));
        Some(Self {
            id: id.to_owned(),
            name: row.get(columns.name)?.plain(),
            aliases,
            groups: groups.map(|group| folded(&group)).collect(),
            grade: row.get(columns.grade)?.clone(),
            comment: comment.and_then(|column| row.get(column)).cloned(),
            is_locked: text(columns.can_be_changed).as_deref() == Some("No"),
            lateness: delay::read(&text(columns.status).unwrap_or_default()),
        })
    }

    /// As messages name a row.
    pub(super) fn name_and_id(&self) -> String {
        format!("{} ({})", self.name, self.id)
    }

    /// Platforms reorder names and drop letters, so one word in common is enough.
    pub(super) fn could_be(&self, contestant: &str) -> bool {
        let contestant = letters(contestant).replace(' ', "");
        if contestant.is_empty() {
            return true;
        }
        let is_in_name = |word: &str| word.len() > 1 && contestant.contains(word);
        let known = letters(&format!("{} {}", self.name, self.aliases.join(" ")));
        known
            .split(' ')
            .any(|word| is_in_name(word) || is_in_name(&word.replace(|c: char| !c.is_ascii(), "")))
    }
}

/// In lower case, without accents, and with nothing else but spaces.
fn letters(name: &str) -> String {
    name.nfkd().filter(|c| c.is_alphabetic() || *c == ' ').collect::<String>().to_lowercase()
}

/// In a download, Moodle writes spaces for a name's underscores, and drops what a file name cannot
/// hold.
pub(super) fn folded(name: &str) -> String {
    text::composed(name)
        .to_lowercase()
        .replace('_', " ")
        .replace(['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/', '*', '?'], "")
}
