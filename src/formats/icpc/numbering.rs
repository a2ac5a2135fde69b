//! The names that BAPCtools gives to numbered and counted tests.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::files;

const MAX_COUNT: usize = 1000;

/// `number` comes with its width.
pub fn named(number: Option<(usize, usize)>, key: &str) -> Result<String> {
    let name = match number {
        Some((number, width)) if key.is_empty() => format!("{number:0width$}"),
        Some((number, width)) => format!("{number:0width$}-{key}"),
        None => key.to_owned(),
    };
    ensure!(
        files::stays_inside(&name) && !name.contains('/'),
        "`{name}` is no name for a test or a group"
    );
    Ok(name)
}

/// For each copy of a test, the ending of its name and its value of `{count}`.
pub fn counted(count: Option<&Value>) -> Result<Vec<(String, Option<i64>)>> {
    let Some(count) = count else { return Ok(vec![(String::new(), None)]) };
    let number = |text: &str| text.trim().parse::<i64>().ok();
    let values: Option<Vec<i64>> = match count {
        Value::Array(items) => items.iter().map(|item| number(item.as_str()?)).collect(),
        other => other.as_str().and_then(|text| {
            let (low, high) = text.split_once("..=").unwrap_or(("1", text));
            Some((number(low)?..=number(high)?).take(MAX_COUNT + 1).collect())
        }),
    };
    let values = values.filter(|values| (1..=MAX_COUNT).contains(&values.len()));
    let values = values.with_context(|| format!("`count` must be a number, a list or a range such as 1..=9, of at most {MAX_COUNT} tests"))?;
    let is_consecutive = values.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    let width =
        values.iter().map(|it| it.to_string().len()).max().filter(|_| is_consecutive).unwrap_or(0);
    Ok(values.into_iter().map(|value| (format!("-{value:0width$}"), Some(value))).collect())
}
