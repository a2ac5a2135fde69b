//! Why an input does not keep its spec.

use std::fmt;

use crate::text;

/// Of a value or a line in a message.
const SHOWN_COLUMNS: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Invalid {
    /// Of the input, counted from 1.
    pub line: usize,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    NotText,
    /// A field's name.
    Missing(String),
    ExtraValue(String),
    ExtraLine(String),
    NoLastLine(String),
    NoneOfTheLines(String),
    OtherText {
        expected: String,
        found: String,
    },
    NoNumber {
        name: String,
        found: String,
    },
    OtherDecimals {
        name: String,
        found: String,
        least: u32,
        most: u32,
    },
    TooManyDigits {
        name: String,
        found: String,
    },
    /// The names in the count.
    NegativeCount(Vec<String>),
    TooManyEmptyRows,
    /// Each value is a name or a total, and what it is in this input.
    Breaks {
        rule: String,
        values: Vec<(String, String)>,
    },
}

impl fmt::Display for Invalid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |found: &str| text::one_line(found, SHOWN_COLUMNS);
        let cause = match &self.fault {
            Fault::NotText => "it is not UTF-8 text".to_owned(),
            Fault::Missing(name) => format!("a value of {name} is missing"),
            Fault::ExtraValue(found) => format!("the line should end before `{}`", shown(found)),
            Fault::ExtraLine(found) => format!("the input should end before `{}`", shown(found)),
            Fault::NoLastLine(line) => format!("the input ends without the line `{line}`"),
            Fault::NoneOfTheLines(found) if found.is_empty() => "a line is missing".to_owned(),
            Fault::NoneOfTheLines(found) => {
                format!("`{}` is none of the lines that may stand here", shown(found))
            }
            Fault::OtherText { expected, found } if found.is_empty() => {
                format!("`{expected}` is missing")
            }
            Fault::OtherText { expected, found } => {
                format!("expected `{expected}`, got `{}`", shown(found))
            }
            Fault::NoNumber { name, found } => format!(
                "{name} = {} is no number (a word needs a rule such as `{name} is [a-z]+`)",
                shown(found)
            ),
            Fault::OtherDecimals { name, found, most: 0, .. } => format!(
                "{name} = {found} is no integer (a real number needs a rule such as `decimals({name}) <= 6`)"
            ),
            Fault::OtherDecimals { name, found, least: 0, most } => {
                format!("{name} = {found} breaks `decimals({name}) <= {most}`")
            }
            Fault::OtherDecimals { name, found, least, most } => {
                format!("{name} = {found} breaks `{least} <= decimals({name}) <= {most}`")
            }
            Fault::TooManyDigits { name, found } => format!(
                "{name} = {} has more than 18 digits (a longer number needs a rule such as `{name} is [0-9]+`)",
                shown(found)
            ),
            Fault::NegativeCount(names) => {
                format!("the count with {} is below 0", names.join(" and "))
            }
            Fault::TooManyEmptyRows => "a count is far larger than the input".to_owned(),
            Fault::Breaks { rule, values } if values.is_empty() => {
                format!("the list that starts here breaks `{rule}`")
            }
            Fault::Breaks { rule, values } => {
                let values: Vec<String> = values
                    .iter()
                    .map(|(name, value)| format!("{name} = {}", shown(value)))
                    .collect();
                let verb = if values.len() == 1 { "breaks" } else { "break" };
                format!("{} {verb} `{rule}`", values.join(" and "))
            }
        };
        write!(out, "line {}: {cause}", self.line)
    }
}
