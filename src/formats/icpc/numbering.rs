//! The names that BAPCtools gives to numbered and counted tests.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::problem::{ANSWER, Generation, INPUT, TestFolder};
use crate::{files, migrations};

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

    // The order in which they are listed does not matter.
    let mut sorted = values.clone();
    sorted.sort_unstable();
    let is_consecutive = sorted.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    let width =
        values.iter().map(|it| it.to_string().len()).max().filter(|_| is_consecutive).unwrap_or(0);
    Ok(values.into_iter().map(|value| (format!("-{value:0width$}"), Some(value))).collect())
}

/// Finds the tests that are stored under an old name, and makes the loaded manifest know each by
/// its new name too.
pub fn find_renamed(
    declared: &BTreeMap<String, Option<Generation>>,
    stored: &mut TestFolder,
) -> BTreeMap<String, String> {
    let mut renamed = BTreeMap::new();
    for name in declared.keys() {
        let Some(old) = migrations::old_test_name(name) else { continue };
        let is_stored = stored.path.join(stored.file_name(name, INPUT)).exists();
        if is_stored || declared.contains_key(&old) || !stored.lists(&old, INPUT) {
            continue;
        }

        let files = [INPUT, ANSWER].map(|extension| {
            (stored.file_name(&old, extension), stored.file_name(name, extension))
        });
        let Some(manifest) = &mut stored.manifest else { continue };
        for (old_file, new_file) in files {
            if let Some(digest) = manifest.files.get(&old_file).cloned() {
                manifest.files.insert(new_file, digest);
            }
        }
        if let Some(digest) = manifest.answered.get(&old).cloned() {
            manifest.answered.insert(name.clone(), digest);
        }
        renamed.insert(old, name.clone());
    }
    renamed
}
