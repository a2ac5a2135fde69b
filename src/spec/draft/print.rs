//! The text of a draft: a rule on each line, with its evidence as a comment.

use std::fmt;

use super::{Column, Draft, Standing, Values};
use crate::spec::layout::FieldId;

/// A weaker guess is not even shown as a comment.
const SHOWN_CHANCE: f64 = 0.4;
/// Longer rules do not push the comments of the others further out.
const WIDEST_ALIGNED: usize = 34;

impl Draft {
    pub fn picture(&self) -> &str {
        &self.picture.text
    }

    /// By a rule such as `len(s) == n`.
    pub(super) fn is_length_tied(&self, field: FieldId) -> bool {
        let start = format!("{} == ", self.columns[field].measure);
        let mut in_force = self.promises.iter().filter(|(_, standing)| *standing != Standing::Weak);
        in_force.any(|(promise, _)| promise.rule.starts_with(&start))
    }

    /// A length needs no bounds if its pattern decides it, or a rule.
    pub(super) fn fields_with_bounds(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        for (id, column) in self.columns.iter().enumerate() {
            let has_few_lengths =
                matches!(&column.values, Values::Words(ladder) if ladder.decides_length());
            if !column.measure.is_empty() && !self.is_length_tied(id) && !has_few_lengths {
                fields.push(id);
            }
        }
        fields
    }

    /// The fields that share one line of bounds.
    pub(super) fn groups(&self) -> Vec<Vec<FieldId>> {
        let mut groups: Vec<Vec<FieldId>> = Vec::new();
        for id in self.fields_with_bounds() {
            let column = &self.columns[id];
            let is_alike = |group: &&mut Vec<FieldId>| {
                let other = &self.columns[group[0]];
                other.bounds_around("") == column.bounds_around("")
                    && other.is_size == column.is_size
                    && other.standings == column.standings
            };
            match groups.iter_mut().find(is_alike) {
                Some(group) => group.push(id),
                None => groups.push(vec![id]),
            }
        }
        groups
    }

    /// Each with its comment.
    fn rules(&self) -> Vec<(String, String)> {
        let mut rules: Vec<(String, String)> = Vec::new();
        for group in self.groups() {
            let names: Vec<&str> =
                group.iter().map(|field| self.columns[*field].measure.as_str()).collect();
            let column = &self.columns[group[0]];
            rules.extend(
                column.bounds_around(&names.join(", ")).map(|rule| (rule, column.evidence())),
            );
        }

        let mut reals: Vec<((u32, u32), Vec<&str>)> = Vec::new();
        for column in &self.columns {
            match &column.values {
                Values::Integers => {}
                Values::Reals(least, most) => {
                    match reals.iter_mut().find(|(known, _)| *known == (*least, *most)) {
                        Some((_, names)) => names.push(&column.name),
                        None => reals.push(((*least, *most), vec![&column.name])),
                    }
                }
                Values::Words(ladder) => rules.push((
                    format!("{} is {}", column.name, ladder.patterns[ladder.chosen]),
                    String::new(),
                )),
            }
        }
        for ((least, most), names) in reals {
            let decimals = format!("decimals({})", names.join(", "));
            let rule = match least {
                0 => format!("{decimals} <= {most}"),
                _ if least == most => format!("{decimals} == {most}"),
                _ => format!("{least} <= {decimals} <= {most}"),
            };
            rules.push((rule, String::new()));
        }

        for (promise, standing) in &self.promises {
            let evidence = format!("holds in {}", promise.evidence);
            match standing {
                Standing::Weak if promise.chance < SHOWN_CHANCE => {
                    rules.push((format!("# {}", promise.rule), evidence + ", but may be chance"))
                }
                Standing::Weak => {}
                Standing::Confirmed => {
                    rules.push((promise.rule.clone(), "the validator requires it".to_owned()))
                }
                _ => rules.push((promise.rule.clone(), evidence)),
            }
        }
        rules
    }
}

impl Column {
    /// The limit, if it is a rule.
    pub(super) fn limit_in_force(&self) -> Option<&str> {
        self.limit
            .as_ref()
            .filter(|(_, standing)| *standing != Standing::Weak)
            .map(|(limit, _)| limit.as_str())
    }

    fn bounds_around(&self, names: &str) -> Option<String> {
        let [low, high] =
            self.bounds.map(|bound| bound.map(|number| shortened(number.to_string())));
        let high =
            self.limit_in_force().map(String::from).or(high.map(|high| format!("<= {high}")));
        match (low, high) {
            (None, None) => None,
            (Some(low), Some(high)) if high == format!("<= {low}") => {
                Some(format!("{names} == {low}"))
            }
            (Some(low), Some(high)) => Some(format!("{low} <= {names} {high}")),
            (Some(low), None) => Some(format!("{low} <= {names}")),
            (None, Some(high)) => Some(format!("{names} {high}")),
        }
    }

    fn evidence(&self) -> String {
        let text = match self.standings {
            [Standing::Confirmed, Standing::Confirmed] => "the validator's bounds",
            [Standing::FromTests, Standing::FromTests] => "the tests' range",
            _ => "at least: the validator may allow more",
        };
        text.to_owned()
    }
}

/// `200000` becomes `2*10^5`.
fn shortened(number: String) -> String {
    let start = number.trim_end_matches('0');
    match (start, number.len() - start.len()) {
        ("1" | "-1", zeros @ 4..) => format!("{start}0^{zeros}"),
        (_, zeros @ 5..) if !start.contains('.') => format!("{start}*10^{zeros}"),
        _ => number,
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}where", self.picture.text)?;
        let rules = self.rules();
        let lengths = rules.iter().map(|(rule, _)| rule.chars().count());
        let width = lengths.filter(|length| *length <= WIDEST_ALIGNED).max().unwrap_or(0);
        for (rule, comment) in rules {
            if comment.is_empty() {
                writeln!(out, "{rule}")?;
            } else {
                writeln!(out, "{rule:width$}   # {comment}")?;
            }
        }
        Ok(())
    }
}
