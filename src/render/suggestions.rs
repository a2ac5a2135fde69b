//! The lines of a course file that would settle some notices.

use std::collections::{BTreeMap, HashSet};

use crate::gradesheet::Gradesheet;
use crate::notice::{Help, Notice, Subject};
use crate::text;

struct Tables<'a> {
    sheet: &'a Gradesheet<'a>,
    /// By the table's heading, and then by key.
    lines: BTreeMap<String, BTreeMap<String, String>>,
    /// Each contestant's files that are pinned so far.
    pinned: HashSet<(String, String)>,
}

/// Together they are valid TOML. A line that is unlikely to be right as it stands is a comment.
pub fn lines_to_paste(sheet: &Gradesheet<'_>, notices: &[Notice]) -> Vec<String> {
    let mut tables = Tables { sheet, lines: BTreeMap::new(), pinned: HashSet::new() };
    for notice in notices {
        match (&notice.subject, notice.wording().help) {
            (Subject::Submission { contestant, problem }, Some(help)) => {
                tables.add_for_problem(contestant, problem, help);
            }
            (Subject::Contestants(names), Some(Help::Partners)) => tables.add_partners(names),
            (Subject::Contestants(names), Some(Help::Penalty)) => {
                for name in names {
                    tables.add(name, "penalty", "penalty_percent = 0  # late".to_owned());
                }
            }
            _ => {}
        }
    }

    let mut lines = Vec::new();
    for (heading, table) in tables.lines {
        lines.push(heading);
        lines.extend(table.into_values());
    }
    lines
}

impl Tables<'_> {
    fn add_for_problem(&mut self, contestant: &str, problem: &str, help: Help) {
        let entry = format!("entry.{}", as_key(problem));
        let score = format!("score.{}", as_key(problem));
        match help {
            Help::Pin { file, is_likely } => {
                // One file is hardly the work for two problems.
                let is_first = self.pinned.insert((contestant.to_owned(), file.clone()));
                let start = if is_likely && is_first { "" } else { "# " };
                self.add(contestant, &entry, format!("{start}{entry} = {}", quoted(&file)));
            }
            Help::Score { worth } => {
                self.add(contestant, &score, format!("# {score} = 0  # up to {worth}"));
            }
            Help::Forgive { points } => {
                let line = format!("{score} = {}  # forgives the near miss", points.0);
                self.add(contestant, &score, line);
            }
            Help::Partners | Help::Penalty => {}
        }
    }

    fn add_partners(&mut self, names: &[String]) {
        let Some((first, others)) = names.split_first() else { return };
        let partners: Vec<String> = others.iter().map(|name| quoted(self.id_of(name))).collect();
        self.add(first, "partners", format!("# partners = [{}]", partners.join(", ")));
    }

    fn add(&mut self, contestant: &str, key: &str, line: String) {
        let mut heading = format!("[contestants.{}]", as_key(self.id_of(contestant)));
        if self.sheet.row(contestant).is_some_and(|row| row.decision.is_some()) {
            heading += "  # the file has this table: add the lines there";
        }
        self.lines.entry(heading).or_default().insert(key.to_owned(), line);
    }

    /// The platform's id, or else the name.
    fn id_of<'n>(&'n self, name: &'n str) -> &'n str {
        self.sheet.row(name).and_then(|row| row.contestant.id.as_deref()).unwrap_or(name)
    }
}

fn quoted(text: &str) -> String {
    // JSON's strings are TOML's too, and are always on one line.
    serde_json::Value::from(text::printable(text)).to_string()
}

fn as_key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { name.to_owned() } else { quoted(name) }
}
