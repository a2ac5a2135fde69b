//! The format of the inputs, with a letter for each field.

use crate::stress::shape::format::{Count, FieldId, Format, Item};
use crate::stress::shape::layout::Scale;

const COUNTS: [&str; 5] = ["n", "m", "k", "q", "r"];
const VALUES: [&str; 10] = ["a", "b", "c", "d", "e", "f", "g", "h", "x", "y"];

pub fn name(format: &Format, id: FieldId) -> String {
    let is_count = format.fields[id].is_count();
    let place = format.fields[..id].iter().filter(|other| other.is_count() == is_count).count();
    let letters = if is_count { &COUNTS[..] } else { &VALUES };
    match letters.get(place) {
        Some(letter) => (*letter).to_owned(),
        None => format!("{}{place}", letters[0]),
    }
}

/// One line for each kind of line in the input, such as `n m`, `a (n times)` and `m lines: b c`.
pub fn lines(format: &Format) -> Vec<String> {
    let mut lines: Vec<String> = words(format, &format.items).lines().map(tidy).collect();
    if format.frame.has_several_cases {
        lines.insert(0, "several cases, each:".to_owned());
    }
    lines
}

fn tidy(line: &str) -> String {
    line.split_whitespace().collect::<Vec<&str>>().join(" ")
}

fn words(format: &Format, items: &[Item]) -> String {
    let mut text = String::new();
    for item in items {
        text += &match item {
            Item::Value(id) => match format.fields[*id].length {
                Some(count) => {
                    format!(" {} ({} characters)", name(format, *id), length(format, count))
                }
                None => format!(" {}", name(format, *id)),
            },
            Item::Repeat(count, row) if matches!(row.last(), Some(Item::LineEnd)) => {
                format!("{} lines: {}", length(format, *count), words(format, row))
            }
            Item::Repeat(count, list) => {
                format!("{} ({} times)", words(format, list), length(format, *count))
            }
            Item::Choice(_, branches) => {
                let branch =
                    |(value, rest): &(_, Vec<Item>)| format!("{value}{}", words(format, rest));
                branches.iter().map(branch).collect::<Vec<String>>().join(" or ")
            }
            Item::LineEnd => "\n".to_owned(),
        };
    }
    text
}

fn length(format: &Format, count: Count) -> String {
    let name = name(format, count.field);
    match count.scale {
        Scale::OneLess => format!("{name}-1"),
        Scale::OneMore => format!("{name}+1"),
        Scale::Twice => format!("2{name}"),
        Scale::PowerOfTwo => format!("2^{name}"),
        _ => name,
    }
}
