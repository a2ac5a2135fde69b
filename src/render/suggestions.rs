//! The lines of a course file that would settle some notices.
//!
//! Every line is a comment, so that pasting decides nothing. Each has its whole dotted key, so that it
//! means the same whichever other lines are in use.

use std::collections::BTreeMap;

use crate::gradesheet::Gradesheet;
use crate::notice::{Group, Help, Notice, Rule, Subject};
use crate::text;

pub const ADVICE: &str = "To decide, paste these lines at the top of a course file (--course). Then \
                          remove the first # from those that you want:";

/// For how many notices of one kind a short list has lines.
const FEW: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Short,
    Whole,
}

struct Lines<'a> {
    sheet: &'a Gradesheet<'a>,
    /// The values, by key.
    rules: BTreeMap<String, String>,
    /// The values, by contestant and key. The first for a key stays.
    decisions: BTreeMap<(String, String), String>,
}

pub fn lines_to_paste(sheet: &Gradesheet<'_>, groups: &[Group], length: Length) -> Vec<String> {
    let mut lines = Lines { sheet, rules: BTreeMap::new(), decisions: BTreeMap::new() };
    for group in groups {
        let wording = group.notices[0].wording();
        let is_about_many = group.is_large() || group.names().len() > 1;
        if let Some(rule) = wording.rule
            && (is_about_many || wording.help.is_none())
        {
            lines.add_rule(rule);
            continue;
        }
        let most = if length == Length::Short { FEW } else { usize::MAX };
        for notice in group.notices.iter().take(most) {
            lines.add_help(notice);
        }
    }
    lines.into_text()
}

impl Lines<'_> {
    fn add_rule(&mut self, rule: Rule) {
        let (key, value) = match &rule {
            Rule::IgnoreCase => ("ignore_case".to_owned(), "true"),
            Rule::IgnoreExitCode => ("ignore_exit_code".to_owned(), "true"),
            Rule::CompareNumbers => ("compare".to_owned(), r#""numbers""#),
            Rule::CompareExactly => ("compare".to_owned(), r#""exact"  # or "lines""#),
            Rule::Attempts => ("attempts".to_owned(), r#""latest"  # or "best""#),
            Rule::CompileFlags { language } => {
                (format!("compile_flags.{}", as_key(language)), r#"["-O0", "-Wall", "-Werror"]"#)
            }
            Rule::Late => ("late.percent".to_owned(), "10  # or percent_per_day"),
        };
        // A key may stand only once, so a second value for it goes into the line's comment.
        let line = self.rules.entry(key).or_default();
        if line.is_empty() {
            line.push_str(value);
        } else if !line.contains(value) {
            line.push_str(&format!("  # or {}", value.replace("  #", "")));
        }
    }

    fn add_help(&mut self, notice: &Notice) {
        match (&notice.subject, notice.wording().help) {
            (Subject::Submission { contestant, problem }, Some(help)) => {
                let (key, value) = match help {
                    Help::Pin { file } => ("entry", quoted(&file)),
                    Help::Score { worth } => ("score", format!("0  # choose up to {worth}")),
                    Help::Forgive { points } => {
                        ("score", format!("{}  # forgives the near miss", points.0))
                    }
                    Help::Partners | Help::Penalty => return,
                };
                self.add(contestant, format!("{key}.{}", as_key(problem)), &value);
            }
            (Subject::Contestants(names), Some(Help::Partners)) => {
                let Some((first, others)) = names.split_first() else { return };
                let ids: Vec<String> = others.iter().map(|name| quoted(self.id_of(name))).collect();
                let value = format!("[{}]  # only if they are a team", ids.join(", "));
                self.add(first, "partners".to_owned(), &value);
            }
            (Subject::Contestants(names), Some(Help::Penalty)) => {
                for name in names {
                    self.add(name, "penalty_percent".to_owned(), "0  # late");
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, contestant: &str, key: String, value: &str) {
        self.decisions.entry((contestant.to_owned(), key)).or_insert_with(|| value.to_owned());
    }

    /// The platform's id, or else the name.
    fn id_of<'n>(&'n self, name: &'n str) -> &'n str {
        self.sheet.row(name).and_then(|row| row.contestant.id.as_deref()).unwrap_or(name)
    }

    fn into_text(self) -> Vec<String> {
        let mut lines = Vec::new();
        for (key, value) in &self.rules {
            lines.push(format!("# {key} = {value}"));
        }
        for ((contestant, key), value) in &self.decisions {
            let table = format!("contestants.{}", as_key(self.id_of(contestant)));
            // TOML does not let a dotted key add to a table that has a heading.
            if self.sheet.row(contestant).is_some_and(|row| row.decision.is_some()) {
                lines.push(format!("# # add under [{table}]: {key} = {value}"));
            } else {
                lines.push(format!("# {table}.{key} = {value}"));
            }
        }
        lines
    }
}

/// A TOML string that is still the same name after it is copied from a terminal.
fn quoted(name: &str) -> String {
    let mut quoted = String::from('"');
    for c in name.chars() {
        let own = c.to_string();
        if matches!(c, '"' | '\\') {
            quoted += &format!("\\{c}");
        } else if (c.is_whitespace() && c != ' ') || text::printable(&own) != own {
            quoted += &format!("\\U{:08X}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}

fn as_key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { name.to_owned() } else { quoted(name) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::render::terminal::Screen;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_pasted_key_is_the_name(name in "[a\u{e9}\"\\\\ .\t\n\u{7f}\u{a0}\u{200f}\u{2028}]{0,8}") {
            let shown = Screen::unstyled(|screen| screen.say(&format!("{} = 1", as_key(&name))));
            prop_assume!(shown.lines().count() == 1);
            let table: toml::Table = toml::from_str(&shown).unwrap();
            prop_assert!(table.contains_key(&name), "{shown}");
        }
    }
}
